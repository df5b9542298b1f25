//! The files at the top of a schema folder, from the version files below it.

use std::path::Path;

use super::Changes;
use crate::{Contract, Error, files};

/// Brings the bundles in `dir` up to date, or with `is_check` only tells which are not.
///
/// # Errors
///
/// If a file cannot be written.
pub fn bundles(contract: &Contract, dir: &Path, is_check: bool) -> Result<Changes, Error> {
    let mut stale = contract.derived_files(dir);
    stale.retain(|path, json| !files::holds(path, json));
    if !is_check {
        files::write_all(&stale)?;
    }
    Ok(Changes { written: stale.into_keys().collect(), removed: Vec::new() })
}
