//! Code from a contract.

mod model;
mod names;
mod output;
mod sql;

pub use self::output::{Changes, Generated};
pub use self::sql::{Table, sql};
