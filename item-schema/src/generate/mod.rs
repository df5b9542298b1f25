//! Code from a contract.

mod bundles;
mod csharp;
pub(crate) mod identifiers;
mod markdown;
mod model;
mod openapi;
mod output;
mod rust;
mod sql;
mod typescript;
mod unreal;

pub use self::bundles::{adjustments, bundles};
pub use self::csharp::csharp;
pub use self::markdown::markdown;
pub use self::openapi::openapi;
pub use self::output::{Changes, Generated};
pub use self::rust::{generate_rust, generate_rust_except, rust, rust_except};
pub use self::sql::{Table, sql, sql_with_rollback};
pub use self::typescript::typescript;
pub use self::unreal::{Header, unreal};
