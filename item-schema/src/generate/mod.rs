//! Code from a contract.

mod output;
mod sql;

pub use self::output::{Changes, Generated};
pub use self::sql::{Table, sql};
