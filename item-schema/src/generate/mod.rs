//! Code from a contract.

mod model;
mod names;
mod output;
mod sql;
mod typescript;

pub use self::output::{Changes, Generated};
pub use self::sql::{Table, sql};
pub use self::typescript::typescript;
