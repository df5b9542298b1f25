//! Migrate, then normalize: what every reader in Rust does with data that is not current.

use std::collections::HashSet;

use serde_json::value::RawValue;

use crate::envelope::Envelope;
use crate::format::{DATA_KEY, ENTRY_DEPTH, MAX_DEPTH};
use crate::json::{Json, Members};
use crate::list::{ListError, split};
use crate::plan::{Operation, PathPattern, PatternSegment};
use crate::problem::{Problem, ProblemKind, Problems};
use crate::shape::Layout;
use crate::step::Migration;

/// Some migrations, and the layout that they lead to.
#[derive(Clone, Copy)]
pub struct Upgrade<'a> {
    /// In order. There may be none.
    pub migrations: &'a [Migration],
    /// What the result has to fit.
    pub layout: &'a Layout,
}

impl Upgrade<'_> {
    /// Migrates and normalizes an entry's data. After a fatal problem it may be half done.
    pub fn run(self, data: &mut Json, problems: &mut Problems) {
        self.run_where(|_| true, data, problems);
    }

    /// As `run`, for data that overrides other data key by key. A key that it lacks is inherited, so
    /// none is filled in, except inside a list, which overrides as a whole.
    pub fn run_on_override(self, data: &mut Json, problems: &mut Problems) {
        let is_in_list = |path: &PathPattern| path.0.contains(&PatternSegment::Each);
        let applies =
            |one: &Operation| !matches!(one, Operation::Fill { path, .. } if !is_in_list(path));
        self.run_where(applies, data, problems);
    }

    fn run_where(
        self,
        applies: impl Fn(&Operation) -> bool,
        data: &mut Json,
        problems: &mut Problems,
    ) {
        for Migration { to, steps } in self.migrations {
            for step in steps {
                let mut operations = step.plan().filter(|one| applies(one));
                if let Err(mut problem) = operations.try_for_each(|one| one.apply(data)) {
                    problem.expected +=
                        &format!(" (for `{}`, on the way to version {to})", step.to_rust());
                    if problem.kind != ProblemKind::Refused {
                        problem.kind = ProblemKind::Stuck;
                    }
                    return problems.push(problem);
                }
            }
        }
        self.layout.normalize(&self.layout.root, data, problems);
        // A step can move a value deeper, and what loads must be possible to save.
        if !self.migrations.is_empty() && data.depth() > MAX_DEPTH - ENTRY_DEPTH {
            let expected = format!("at most {MAX_DEPTH} levels of nesting");
            problems.push(Problem::new(expected, "more, once migrated"));
        }
    }
}

/// Whoever reads a list: the game, which makes values of it, or a tool, which writes it out again.
pub trait Destination {
    /// What it knows of one module or fragment.
    type Type: Copy;
    /// What it makes of an entry.
    type Value;

    /// The type of that name, in any ASCII case, and its newest version.
    fn find(&self, name: &str) -> Option<(Self::Type, u8)>;

    /// What can be run on data at `version`, which is not past the newest.
    fn upgrade(&self, of: Self::Type, version: u8) -> Option<Upgrade<'_>>;

    /// Takes an entry that has been upgraded.
    fn finish(&self, of: Self::Type, entry: Upgraded) -> Result<Self::Value, Problem>;

    /// The name and value of an entry that needs no upgrade, if there is a faster way to them.
    fn read_current(&self, _entry: &RawValue) -> Option<(String, Self::Value)> {
        None
    }
}

/// An entry in canonical spelling.
pub struct Upgraded {
    /// The version that it came at.
    pub from: u8,
    /// The version that it is at now.
    pub to: u8,
    /// Its data, without the version.
    pub data: Json,
    /// The keys beside `StructName` and `Data`.
    pub others: Members,
    /// Whether either of those has a key that the layout does not.
    pub has_unknown_keys: bool,
}

/// Why an entry stays as it came.
#[derive(Debug)]
pub enum Unread {
    /// There is no type of its name.
    Unknown,
    /// Its version is past the newest.
    Newer {
        /// The entry's.
        version: u32,
        /// The type's.
        newest: u8,
    },
    /// Nothing can be run on its version.
    NoUpgrade(u8),
    /// Something inside it is wrong.
    Invalid(Problem),
    /// An earlier entry, readable or not, has its name.
    Duplicate,
}

/// What became of one entry.
pub struct Outcome<'a, T> {
    /// The entry as it came.
    pub raw: &'a RawValue,
    /// Its `StructName`, if it has one.
    pub name: Option<String>,
    /// Its value, or why there is none.
    pub value: Result<T, Unread>,
}

/// Upgrades each entry of a list. One that cannot be read never spoils another.
pub fn upgrade_list<'a, D: Destination>(
    text: &'a str,
    destination: &D,
) -> Result<Vec<Outcome<'a, D::Value>>, ListError> {
    let mut names = HashSet::new();
    let outcomes = split(text)?.into_iter().map(|raw| {
        let (name, value) = match destination.read_current(raw) {
            Some((name, value)) => (Some(name), Ok(value)),
            None => {
                let envelope = Envelope::open(raw);
                (envelope.name.clone(), upgrade_entry(envelope, destination))
            }
        };
        let is_first = name.as_ref().is_none_or(|name| names.insert(name.to_ascii_lowercase()));
        Outcome { raw, name, value: if is_first { value } else { Err(Unread::Duplicate) } }
    });
    Ok(outcomes.collect())
}

fn upgrade_entry<D: Destination>(entry: Envelope, destination: &D) -> Result<D::Value, Unread> {
    let Envelope { name, version, data, others, mut problems } = entry;
    let found = name.map(|name| destination.find(&name).ok_or(Unread::Unknown)).transpose()?;
    if let Some(((_, newest), version)) = found.zip(version)
        && version > newest.into()
    {
        return Err(Unread::Newer { version, newest });
    }
    let check = |problems: &Problems| {
        problems.first_fatal().cloned().map(Unread::Invalid).map_or(Ok(()), Err)
    };
    check(&problems)?;
    let (Some((of, _)), Some(Ok(from)), Some(mut data)) = (found, version.map(u8::try_from), data)
    else {
        unreachable!("an envelope has a fatal problem for each part that it lacks")
    };

    let upgrade = destination.upgrade(of, from).ok_or(Unread::NoUpgrade(from))?;
    problems.under(DATA_KEY, |problems| upgrade.run(&mut data, problems));
    check(&problems)?;
    let to = upgrade.migrations.last().map_or(from, |migration| migration.to);
    let has_unknown_keys = problems.count(ProblemKind::UnknownKey) > 0;
    destination
        .finish(of, Upgraded { from, to, data, others, has_unknown_keys })
        .map_err(Unread::Invalid)
}
