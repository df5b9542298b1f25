//! `items history`, `items audit` and `items repair`, on a folder of saves.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use item_core::Handle;
use item_inventory::__internal::{history_in, holders_in, owners_in, story_in};
use item_inventory::history::{Archive, Holder, Record};
use item_inventory::{OwnerId, SaveFolder};
use item_model::time::{parse_date, parse_instant};
use serde::Serialize;

use crate::output::{Format, Output, counted, inert, printable};
use crate::{Failure, Status, complain};

#[derive(clap::Args)]
struct Folder {
    /// The folder of saves
    #[arg(long, value_name = "DIR")]
    saves: PathBuf,
}

/// Refuses a path that would pass for a folder with nothing wrong in it.
fn verify_has_saves(dir: &Path) -> Result<(), Failure> {
    dir.read_dir().map_err(Failure::of_file(dir))?;
    match owners_in(dir)?.is_empty() {
        true => {
            Err(Failure::of_file(dir)(io::Error::other("there is no save here, such as `7.json`")))
        }
        false => Ok(()),
    }
}

/// Takes the folder's lock, and so fails while a game has it.
pub fn open(dir: &Path) -> Result<SaveFolder, Failure> {
    verify_has_saves(dir)?;
    Ok(SaveFolder::open(dir)?)
}

fn owner(text: &str) -> Result<OwnerId, std::num::ParseIntError> {
    text.parse().map(OwnerId::new)
}

fn time(text: &str) -> Result<SystemTime, &'static str> {
    let nanos =
        parse_instant(text).or_else(|| parse_date(text).map(|days| days * 86_400 * 1_000_000_000));
    let micros = nanos.ok_or(
        "expected a day in UTC such as 2026-01-31, or a time such as 2026-01-31T12:00:00Z",
    )? / 1000;
    Ok(UNIX_EPOCH + Duration::from_micros(micros.max(0) as u64))
}

fn listed(holders: &[Holder]) -> String {
    Vec::from_iter(holders.iter().map(Holder::to_string)).join(" and ")
}

/// Print what has happened to an item or an owner; the game can be running
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items history 1042 --saves saves\n  items history --owner 7 --since 2026-01-31 --saves saves"
)]
pub struct History {
    /// The item's handle
    #[arg(required_unless_present = "owner", conflicts_with_all = ["owner", "since", "until"])]
    handle: Option<Handle>,

    /// What this owner has got, lost and changed, instead
    #[arg(long, value_parser = owner, allow_negative_numbers = true)]
    owner: Option<OwnerId>,

    /// From this day or time on
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "1970-01-01", hide_default_value = true)]
    since: SystemTime,

    /// Before this day or time
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "9999-12-31", hide_default_value = true)]
    until: SystemTime,

    #[command(flatten)]
    folder: Folder,

    /// How to print the records
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Story<'a> {
    records: &'a [Record],
    #[serde(skip_serializing_if = "Option::is_none")]
    holders: Option<&'a [Holder]>,
}

impl History {
    pub fn run(self) -> Result<Status, Failure> {
        let (dir, mut out) = (&self.folder.saves, Output::new());
        verify_has_saves(dir)?;
        let (records, holders) = match self.handle {
            Some(item) => (story_in(dir, item)?, Some(holders_in(dir, item)?)),
            None => (
                history_in(
                    dir,
                    self.owner.expect("clap demands one of the two"),
                    self.since..self.until,
                )?,
                None,
            ),
        };
        if self.format == Format::Json {
            return out
                .json(&Story { records: &records, holders: holders.as_deref() })
                .map(|()| Status::Fine);
        }
        records.iter().try_for_each(|record| writeln!(out, "{}", inert(&record.to_string())))?;
        match holders.as_deref() {
            None => writeln!(out, "{}", counted(records.len() as u64, "record"))?,
            Some([]) => writeln!(out, "now: in no save")?,
            Some(holders) => writeln!(out, "now: with {}", listed(holders))?,
        }
        out.flush().map(|()| Status::Fine)
    }
}

/// Compare what is stored with the history, and sum the sources and sinks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  items audit --saves saves")]
pub struct Audit {
    #[command(flatten)]
    folder: Folder,

    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Audit {
    pub fn run(self) -> Result<Status, Failure> {
        let mut folder = open(&self.folder.saves)?;
        let is_first = !self.folder.saves.join("history").exists();
        let (audit, mut out) = (folder.audit()?, Output::new());
        if self.format == Format::Json {
            out.json(&audit)?;
        } else {
            let flows = audit.flows.iter().map(|own| {
                let cause = if own.cause.is_empty() { "no cause" } else { &own.cause };
                format!(
                    "flow: {}, {cause}: {} created, {} destroyed",
                    own.definition, own.created, own.destroyed
                )
            });
            let differences = audit.differences.iter().map(|own| {
                format!(
                    "difference: owner {} has {} {}, and the history gives {}",
                    own.owner, own.stored, own.definition, own.expected
                )
            });
            let doubled = audit
                .doubled
                .iter()
                .map(|(item, holders)| format!("doubled: item {item} is with {}", listed(holders)));
            flows
                .chain(differences)
                .chain(doubled)
                .try_for_each(|line| writeln!(out, "{}", printable(&line)))?;
            if is_first {
                writeln!(
                    out,
                    "there was no history, so what is stored now is the starting balance"
                )?;
            }
            writeln!(
                out,
                "{}, {} doubled",
                counted(audit.differences.len() as u64, "difference"),
                counted(audit.doubled.len() as u64, "item")
            )?;
        }
        out.flush().map(|()| if audit.is_balanced() { Status::Fine } else { Status::InputAtFault })
    }
}

/// Put right what a history or an audit has shown
#[derive(clap::Args)]
#[command(after_help = "Example:\n  items repair restore 1042 --saves saves --note ticket-88")]
pub struct Repair {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
struct Item {
    /// The item's handle
    handle: Handle,

    #[command(flatten)]
    folder: Folder,

    /// Why, for the record
    #[arg(long)]
    note: String,

    /// Who does it, as an owner's number, for the record
    #[arg(long, value_name = "OWNER", value_parser = owner, allow_negative_numbers = true)]
    by: Option<OwnerId>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Send a destroyed item back to its owner, with its state and contents
    #[command(after_help = "Example:\n  items repair restore 1042 --saves saves --note ticket-88")]
    Restore(Item),
    /// Take one owner's copy of a doubled item out of its save
    #[command(
        after_help = "Example:\n  items repair remove-copy 1042 --owner 7 --saves saves --note ticket-89"
    )]
    RemoveCopy {
        #[command(flatten)]
        item: Item,
        /// Whose copy
        #[arg(long, value_parser = owner, allow_negative_numbers = true)]
        owner: OwnerId,
    },
    /// Take what an owner has now as right, so that the audit has no difference for it
    #[command(after_help = "Example:\n  items repair accept --owner 7 --saves saves")]
    Accept {
        #[command(flatten)]
        folder: Folder,
        /// Who
        #[arg(long, value_parser = owner, allow_negative_numbers = true)]
        owner: OwnerId,
    },
}

impl Repair {
    pub fn run(self) -> Result<Status, Failure> {
        let done = match self.command {
            Command::Restore(Item { handle, folder, note, by }) => open(&folder.saves)?
                .restore(handle, by, &note)
                .map(|owner| format!("item {handle} is on its way to owner {owner}"))
                .map_err(Failure::from),
            Command::RemoveCopy { item: Item { handle, folder, note, by }, owner } => {
                open(&folder.saves)?
                    .remove_copy(handle, owner, by, &note)
                    .map(|()| format!("owner {owner} no longer has item {handle}"))
                    .map_err(Failure::from)
            }
            Command::Accept { folder, owner } => open(&folder.saves)?
                .accept(owner)
                .map(|()| format!("owner {owner} has no difference"))
                .map_err(Failure::from),
        };
        let mut out = Output::new();
        match done {
            Ok(words) => writeln!(out, "{words}").and_then(|()| out.flush()).map(|()| Status::Fine),
            Err(error) => {
                complain(error);
                Ok(Status::InputAtFault)
            }
        }
    }
}
