//! Code from a contract.

mod output;

pub use self::output::{Changes, Generated};
