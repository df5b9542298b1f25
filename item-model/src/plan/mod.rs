//! The plan: the operations that steps are lowered to. Rust, C# and TypeScript interpret them, SQL compiles them, and
//! the check evaluates them on shapes. None of those sees a declared step.

mod counting;
mod function;
mod matching;
mod number;
mod pattern;
mod run;
mod table;

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

pub use self::counting::Counting;
pub use self::function::{Function, TAG_KEY, Target};
pub use self::matching::Matching;
pub(crate) use self::number::ANY_INTEGER;
pub use self::number::Rounding;
pub use self::pattern::{PathPattern, PatternSegment};
pub use self::table::needs_bigint;
use crate::json::Json;
use crate::problem::Problem;

/// A `with` function, on an entry's data.
pub type Hook = fn(&mut Json) -> Result<(), Problem>;

type AnyHook = dyn Fn(&mut Json) -> Result<(), Problem> + Send + Sync;

/// The function of a hook: a [`Hook`] of the game's, or one that a program has supplied.
#[derive(Clone)]
pub struct Callback(Arc<AnyHook>);

impl Callback {
    /// Wraps a function.
    pub fn new(
        function: impl Fn(&mut Json) -> Result<(), Problem> + Send + Sync + 'static,
    ) -> Callback {
        Callback(Arc::new(function))
    }
}

impl fmt::Debug for Callback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Callback")
    }
}

// The library keeps nothing that a panic in the function could leave half changed.
impl UnwindSafe for Callback {}
impl RefUnwindSafe for Callback {}

/// A primitive of the plan. It applies at every place that its path matches. A null or missing value
/// on the path is skipped, and one of the wrong type is an error.
#[derive(Clone, Debug)]
pub enum Operation {
    /// Takes a key out, and puts its value under another.
    Move {
        /// The key to move.
        from: PathPattern,
        /// A free key in the same list element, or `None` to drop the value. Objects that are null
        /// or missing on this path are made.
        to: Option<PathPattern>,
    },
    /// Sets a key where it is missing.
    Fill {
        /// The key to set.
        path: PathPattern,
        /// The value for a missing key.
        value: Json,
    },
    /// Replaces one scalar with another.
    Replace {
        /// The place of the value.
        path: PathPattern,
        /// The value to look for.
        old: Json,
        /// Which spellings of it are found.
        matching: Matching,
        /// The replacement.
        new: Json,
    },
    /// Replaces a value with the result of a function on it.
    Compute {
        /// The place of the value.
        path: PathPattern,
        /// The function.
        function: Function,
    },
    /// Runs a function of the game's on the whole data of a module.
    Call {
        /// The path to that data. It is empty, except for a part inside the module that it was split off.
        at: Vec<PatternSegment>,
        /// The function's path in Rust.
        name: String,
        /// The function. `None` outside the game.
        function: Option<Callback>,
    },
}

impl Operation {
    /// The path of the values that it reads. `None` for a call.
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

/// The temporary key to which `split` moves its object. The reader of the list takes the object from there, and makes
/// it an entry of the module `name`.
pub fn part_key(name: &str) -> String {
    format!("{PART_PREFIX}{name}")
}

const PART_PREFIX: &str = "$split ";

/// Whether [`part_key`] made this key.
pub fn is_part_key(key: &str) -> bool {
    key.starts_with(PART_PREFIX)
}
