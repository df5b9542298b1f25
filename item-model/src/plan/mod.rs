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
    /// Runs a function of the game's on the whole data.
    Call {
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
}
