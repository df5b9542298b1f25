//! Code from a contract, as `items gen` writes it.
//!
//! ```no_run
//! use item_schema::{Contract, generate};
//!
//! generate::rust(&Contract::read("schemas")?, &[])?.write("src".as_ref())?;
//! # Ok::<(), item_schema::Error>(())
//! ```

/// The name and text of each of these files, in the folder `templates` beside the caller.
#[cfg(feature = "generate")]
macro_rules! templates {
    ($extension:literal: $($name:literal),*) => {
        [$(($name, include_str!(concat!("templates/", $name, $extension)))),*]
    };
}

#[cfg(feature = "generate")]
mod bundles;
#[cfg(all(feature = "generate", feature = "definitions"))]
mod catalog;
#[cfg(feature = "generate")]
mod csharp;
#[cfg(feature = "generate")]
mod markdown;
#[cfg(feature = "generate")]
mod openapi;
mod output;
#[cfg(feature = "generate")]
mod python;
mod rust;
#[cfg(feature = "generate")]
mod sql;
#[cfg(feature = "generate")]
mod typescript;
#[cfg(feature = "generate")]
mod unreal;
#[cfg(feature = "generate")]
mod views;

#[cfg(all(feature = "generate", feature = "definitions"))]
pub use self::catalog::{catalog, editor};
pub use self::output::{Changes, Generated};
pub(crate) use self::rust::build_script;
pub use self::rust::rust;
#[cfg(feature = "generate")]
pub use self::{
    bundles::bundles,
    csharp::csharp,
    markdown::markdown,
    openapi::openapi,
    python::{python, python_types},
    sql::{Table, sql, sql_with_rollback},
    typescript::typescript,
    unreal::{Header, unreal},
};

/// JSON has no comments, so the generator's mark is the first key.
#[cfg(feature = "generate")]
const JSON_COMMENT: (&str, &str) = (r#"{ "x-generated": ""#, r#"","#);
