//! Migrate, then normalize: what every reader in Rust does with data that is not current.

mod clash;
mod destination;
mod entry;
mod list;

pub use self::destination::{Destination, Unread, Upgraded};
pub use self::list::{Outcome, upgrade_list};
use crate::format::{ENTRY_DEPTH, MAX_DEPTH, VERSION_KEY};
use crate::json::{Json, excerpt};
use crate::plan::part_key;
use crate::problem::{Problem, ProblemKind, Problems};
use crate::shape::Layout;
use crate::step::{Migration, Step};

/// The name of a module that has been split off, and its data at version 1.
type Part = (String, Json);

/// Some migrations, and the layout that they lead to.
#[derive(Clone, Copy)]
pub struct Upgrade<'a> {
    /// In order. There may be none.
    pub migrations: &'a [Migration],
    /// What the result has to fit.
    pub layout: &'a Layout,
}

impl Upgrade<'_> {
    /// Migrates and normalizes an entry's data. After a fatal problem, the data may be partly changed. Split-off parts
    /// stay in the data, under the keys that [`Layout::attach`] adds.
    pub fn run(self, data: &mut Json, problems: &mut Problems) {
        self.run_with(Step::apply, data, problems);
    }

    /// As `run`, but takes the split-off parts out of the data.
    fn run_apart(self, data: &mut Json, problems: &mut Problems) -> Vec<Part> {
        let mut parts = Vec::new();
        let apply = |step: &Step, data: &mut Json| {
            step.apply(data)?;
            take_part(step, data).map(|part| parts.extend(part))
        };
        self.run_with(apply, data, problems);
        parts
    }

    /// As `run`, for data that overrides other data key by key.
    pub fn run_on_override(self, data: &mut Json, problems: &mut Problems) {
        let apply = |step: &Step, data: &mut Json| {
            step.plan().filter(|one| one.applies_to_override()).try_for_each(|one| one.apply(data))
        };
        self.run_with(apply, data, problems);
    }

    fn run_with(
        self,
        mut apply: impl FnMut(&Step, &mut Json) -> Result<(), Problem>,
        data: &mut Json,
        problems: &mut Problems,
    ) {
        for Migration { to, steps } in self.migrations {
            for step in steps {
                if let Err(mut problem) = apply(step, data) {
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

fn take_part(step: &Step, data: &mut Json) -> Result<Option<Part>, Problem> {
    let Some(name) = step.part() else { return Ok(None) };
    match data.remove(&part_key(name)) {
        None | Some(Json::Null) => Ok(None),
        Some(Json::Object(members))
            if members.iter().all(|(key, _)| !key.eq_ignore_ascii_case(VERSION_KEY)) =>
        {
            Ok(Some((name.to_owned(), Json::Object(members))))
        }
        Some(other) => {
            Err(Problem::new(format!("an object without {VERSION_KEY:?}"), excerpt(&other)))
        }
    }
}
