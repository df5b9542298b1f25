//! What steps and layouts are lowered to. Rust, C# and TypeScript interpret it, SQL compiles it, and
//! the check evaluates it on shapes. None of them knows a declared step.

mod function;
mod pattern;
mod run;
mod table;

pub use self::function::{ANY_INTEGER, Function, Rounding, Target};
pub use self::pattern::{PathPattern, PatternSegment};
pub use self::table::needs_bigint;
use crate::json::Json;
use crate::problem::Problem;
use crate::spelling::Matching;

/// A `with` function, on an entry's data.
pub type Hook = fn(&mut Json) -> Result<(), Problem>;

/// A primitive of the plan. It applies at every place that its path matches. A null or missing value
/// on the path is skipped, and one of the wrong type is an error.
#[derive(Clone, Debug)]
pub enum Operation {
    /// Takes a key out, and puts its value under another.
    Move {
        /// It ends in a key.
        from: PathPattern,
        /// A free key in the same list element, or `None` to drop the value. Objects that are null
        /// or missing on this path are made.
        to: Option<PathPattern>,
    },
    /// Sets a key where it is missing.
    Fill {
        /// It ends in a key.
        path: PathPattern,
        /// What the key gets.
        value: Json,
    },
    /// Puts one scalar for another.
    Replace {
        /// The place of the value.
        path: PathPattern,
        /// What is looked for.
        old: Json,
        /// Which spellings of it are found.
        matching: Matching,
        /// What takes its place.
        new: Json,
    },
    /// Puts what a function gives for a value in its place.
    Compute {
        /// The place of the value.
        path: PathPattern,
        /// One that every runtime has.
        function: Function,
    },
    /// Runs a function of the game's on the whole data of a module.
    Call {
        /// Where that data is. Empty, but for a part that lies inside the module it was split from.
        at: Vec<PatternSegment>,
        /// Its path in Rust.
        name: String,
        /// Only the game has it.
        function: Option<Hook>,
    },
}

impl Operation {
    /// The path that it looks for.
    pub fn path(&self) -> Option<&PathPattern> {
        match self {
            Operation::Move { from: path, .. }
            | Operation::Fill { path, .. }
            | Operation::Replace { path, .. }
            | Operation::Compute { path, .. } => Some(path),
            Operation::Call { .. } => None,
        }
    }

    /// Whether it runs on data that overrides other data key by key. A key that such data lacks is
    /// inherited, so none is filled in, except inside a list, which overrides as a whole.
    pub fn applies_to_override(&self) -> bool {
        !matches!(self, Operation::Fill { path, .. } if !path.0.contains(&PatternSegment::Each))
    }

    /// The same operation on data that lies under `key`.
    #[must_use]
    pub(crate) fn under(mut self, key: &str) -> Operation {
        let paths = match &mut self {
            Operation::Move { from, to } => {
                vec![Some(&mut from.0), to.as_mut().map(|to| &mut to.0)]
            }
            Operation::Fill { path, .. }
            | Operation::Replace { path, .. }
            | Operation::Compute { path, .. } => vec![Some(&mut path.0)],
            Operation::Call { at, .. } => vec![Some(at)],
        };
        paths
            .into_iter()
            .flatten()
            .for_each(|path| path.insert(0, PatternSegment::Key(key.to_owned())));
        self
    }
}

/// The key to which `split` moves its object. Whoever reads the list takes it from there, and makes
/// it an entry of the module `name`.
pub fn part_key(name: &str) -> String {
    format!("{PART_PREFIX}{name}")
}

const PART_PREFIX: &str = "$split ";

/// Whether [`part_key`] made this key.
pub fn is_part_key(key: &str) -> bool {
    key.starts_with(PART_PREFIX)
}
