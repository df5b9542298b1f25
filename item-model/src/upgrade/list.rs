//! Upgrades each entry of a list.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::value::RawValue;

use super::{Upgrade, clash};
use crate::envelope::Envelope;
use crate::format::{DATA_KEY, MAX_ENTRIES, VERSION_KEY};
use crate::json::{Json, Members, Segment};
use crate::lineage::Lineage;
use crate::list::{ListError, split};
use crate::problem::{Problem, ProblemKind, Problems};

/// The reader of a list: the game, which makes values of the entries, or a tool, which writes them out again.
pub trait Destination {
    /// The reader's description of one module or fragment.
    type Type: Copy;
    /// What the reader makes of an entry.
    type Value;

    /// The type that has or had that name, in any ASCII case.
    fn find(&self, name: &str) -> Option<Self::Type>;

    /// The names and versions of a type.
    fn lineage(&self, of: Self::Type) -> Lineage<'_>;

    /// The migrations and target layout for data at `version`, which is not past the newest.
    fn upgrade(&self, of: Self::Type, version: u8) -> Option<Upgrade<'_>>;

    /// Makes a value of an upgraded entry.
    fn finish(&self, of: Self::Type, entry: Upgraded) -> Result<Self::Value, Problem>;

    /// An optional short cut to an entry's name and value. It may answer only for an entry that has its module's newest
    /// name and splits nothing off.
    fn read_quickly(&self, _entry: &RawValue) -> Option<(String, Self::Value)> {
        None
    }
}

/// An entry in canonical spelling.
pub struct Upgraded {
    /// Its version before the upgrade.
    pub from: u8,
    /// Its version now.
    pub to: u8,
    /// Its data, without the version.
    pub data: Json,
    /// The keys beside `StructName` and `Data`.
    pub others: Members,
    /// Whether `data` or `others` has a key that the layout does not know.
    pub has_unknown_keys: bool,
}

/// Why an entry is left unread and unchanged.
#[derive(Debug)]
pub enum Unread {
    /// There is no type of its name.
    Unknown,
    /// Its version is past the newest.
    Newer {
        /// The entry's version.
        version: u32,
        /// The type's newest version.
        newest: u8,
    },
    /// The reader has no migration from this version.
    NoUpgrade(u8),
    /// Something inside it is wrong.
    Invalid(Problem),
    /// An earlier entry, readable or not, has its name.
    Duplicate,
    /// It would give the module of this name, which another entry gives with a different value.
    Clash(String),
}

/// An entry of the upgraded list. One input entry may give several, or none if it only repeats another.
pub struct Outcome<'a, T> {
    /// The index of the input entry.
    pub index: usize,
    /// The text of the input entry. A split-off part whose module is unknown gets a text of its own.
    pub raw: Cow<'a, str>,
    /// The `StructName` in that text, if it has one.
    pub name: Option<String>,
    /// Its value, or why there is none.
    pub value: Result<T, Unread>,
    /// For an unread entry of a known type, the newest names of that type and of the modules that could be split off
    /// it.
    pub stands_for: Vec<String>,
}

/// One module that an entry gives: its own, or one that is split off it.
pub(super) struct Member<T> {
    /// The newest name of the module.
    pub name: String,
    /// `None` for a part whose module is unknown or retired. Such a part stays at version 1.
    pub of: Option<T>,
    pub entry: Upgraded,
}

pub(super) struct Reading<'a, D: Destination> {
    pub raw: &'a RawValue,
    pub name: Option<String>,
    pub state: State<D>,
}

pub(super) enum State<D: Destination> {
    Finished(D::Value),
    Upgraded(Vec<Member<D::Type>>),
    Unread(Unread),
}

/// Upgrades each entry of a list. One that cannot be read never spoils another.
pub fn upgrade_list<'a, D: Destination>(
    text: &'a str,
    destination: &D,
) -> Result<Vec<Outcome<'a, D::Value>>, ListError> {
    let mut names = HashSet::new();
    let readings = split(text)?.into_iter().map(|raw| {
        let (name, state) = match destination.read_quickly(raw) {
            Some((name, value)) => (Some(name), State::Finished(value)),
            None => read(raw, destination),
        };
        let is_first = name.as_ref().is_none_or(|name| names.insert(name.to_ascii_lowercase()));
        Reading {
            raw,
            name,
            state: if is_first { state } else { State::Unread(Unread::Duplicate) },
        }
    });
    let mut readings: Vec<Reading<'_, D>> = readings.collect();
    clash::settle(&mut readings, destination);

    let (mut room, mut outcomes) = (MAX_ENTRIES - readings.len(), Vec::new());
    for (index, Reading { raw, name, state }) in readings.into_iter().enumerate() {
        let own = |value, stands_for| Outcome {
            index,
            raw: raw.get().into(),
            name: name.clone(),
            value,
            stands_for,
        };
        let unread = match state {
            State::Finished(value) => {
                outcomes.push(own(Ok(value), Vec::new()));
                continue;
            }
            State::Upgraded(members) if members.len() > room + 1 => Unread::Invalid(Problem::new(
                format!("at most {MAX_ENTRIES} entries in the list"),
                "more, once this one is split",
            )),
            State::Upgraded(members) => {
                let finished = members.into_iter().map(|Member { name, of, entry }| match of {
                    Some(of) => Ok(own(Ok(destination.finish(of, entry)?), Vec::new())),
                    None => Ok(Outcome {
                        raw: Envelope::seal(&name, 1, entry.data, entry.others).to_string().into(),
                        name: Some(name),
                        ..own(Err(Unread::Unknown), Vec::new())
                    }),
                });
                match finished.collect::<Result<Vec<_>, Problem>>() {
                    Ok(mut finished) => {
                        room -= finished.len().saturating_sub(1);
                        outcomes.append(&mut finished);
                        continue;
                    }
                    Err(problem) => Unread::Invalid(problem),
                }
            }
            State::Unread(unread) => unread,
        };
        let stands_for = stands_for(raw, name.as_deref(), &unread, destination);
        outcomes.push(own(Err(unread), stands_for));
    }
    Ok(outcomes)
}

pub(super) fn lineage_of<'d>(destination: &'d impl Destination, name: &str) -> Option<Lineage<'d>> {
    destination.find(name).map(|of| destination.lineage(of))
}

fn stands_for(
    raw: &RawValue,
    name: Option<&str>,
    unread: &Unread,
    destination: &impl Destination,
) -> Vec<String> {
    let Some(lineage) = name.and_then(|name| lineage_of(destination, name)) else {
        return Vec::new();
    };
    let find = |name: &str| lineage_of(destination, name);
    let mut parts = lineage.parts_after(0, &find);
    if !parts.is_empty() {
        // A repeat of a name is never read, and so splits nothing off.
        let is_repeat = matches!(unread, Unread::Duplicate);
        let version = if is_repeat { u32::MAX } else { Envelope::open(raw).version.unwrap_or(1) };
        parts = lineage.parts_after(version.try_into().unwrap_or(u8::MAX), &find);
    }
    [lineage.name].into_iter().chain(parts).map(str::to_owned).collect()
}

pub(super) fn read<D: Destination>(raw: &RawValue, destination: &D) -> (Option<String>, State<D>) {
    let envelope = Envelope::open(raw);
    let (name, mut members) = (envelope.name.clone(), Vec::new());
    match upgrade_entry(envelope, destination, &mut members) {
        Ok(()) => (name, State::Upgraded(members)),
        Err(unread) => (name, State::Unread(unread)),
    }
}

fn upgrade_entry<D: Destination>(
    entry: Envelope,
    destination: &D,
    members: &mut Vec<Member<D::Type>>,
) -> Result<(), Unread> {
    let Envelope { name, version, data, others, mut problems } = entry;
    let found =
        name.as_ref().map(|name| destination.find(name).ok_or(Unread::Unknown)).transpose()?;
    if let (Some(name), Some(of), Some(version)) = (&name, found, version) {
        let (first, newest) = destination.lineage(of).versions_of(name).into_inner();
        if version > newest.into() {
            return Err(Unread::Newer { version, newest });
        }
        if version < first.into() {
            let expected = format!("a version from {first}, at which it got this name");
            let problem = Problem::new(expected, version.to_string());
            return Err(Unread::Invalid(problem.under(Segment::Key(VERSION_KEY.to_owned()))));
        }
    }
    let check = |problems: &Problems| {
        problems.first_fatal().cloned().map(Unread::Invalid).map_or(Ok(()), Err)
    };
    check(&problems)?;
    let (Some(of), Some(Ok(from)), Some(mut data)) = (found, version.map(u8::try_from), data)
    else {
        unreachable!("an envelope has a fatal problem for each part that it lacks")
    };

    let upgrade = destination.upgrade(of, from).ok_or(Unread::NoUpgrade(from))?;
    let parts = problems.under(DATA_KEY, |problems| upgrade.run_apart(&mut data, problems));
    check(&problems)?;
    let to = upgrade.migrations.last().map_or(from, |migration| migration.to);
    let has_unknown_keys = problems.count(ProblemKind::UnknownKey) > 0;
    let entry = Upgraded { from, to, data, others, has_unknown_keys };
    members.push(Member { name: destination.lineage(of).name.to_owned(), of: Some(of), entry });
    parts.into_iter().try_for_each(|(name, data)| upgrade_part(name, data, destination, members))
}

/// If a part cannot be read, neither can the entry that it is split off.
fn upgrade_part<D: Destination>(
    name: String,
    data: Json,
    destination: &D,
    members: &mut Vec<Member<D::Type>>,
) -> Result<(), Unread> {
    let known = lineage_of(destination, &name).map(|lineage| lineage.name);
    let newest_name = known.unwrap_or(&name);
    if members.iter().any(|member| member.name.eq_ignore_ascii_case(newest_name)) {
        return Err(Unread::Invalid(Problem::new("one of each module", format!("{name} twice"))));
    }
    if known.is_none() {
        let entry = Upgraded { from: 1, to: 1, data, others: Vec::new(), has_unknown_keys: true };
        members.push(Member { name, of: None, entry });
        return Ok(());
    }
    let (others, problems) = (Vec::new(), Problems::default());
    let entry =
        Envelope { name: Some(name.clone()), version: Some(1), data: Some(data), others, problems };
    upgrade_entry(entry, destination, members).map_err(|unread| {
        let mut problem = match unread {
            Unread::Invalid(problem) => problem,
            _ => Problem::new("a migration from version 1", "none"),
        };
        problem.expected += &format!(" (in the {name} that is split off)");
        Unread::Invalid(problem)
    })
}
