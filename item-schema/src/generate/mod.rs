//! Code from a contract.

mod csharp;
mod model;
mod names;
mod output;
mod sql;

pub use self::csharp::csharp;
pub use self::output::{Changes, Generated};
pub use self::sql::{Table, sql};
