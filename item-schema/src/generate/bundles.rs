//! The files at the top of a schema folder, from the version files below it.

use std::path::{Path, PathBuf};

use item_model::Adjustment;

use super::Changes;
use crate::{Contract, Error, files};

/// Brings the bundles in `dir` up to date, or with `is_check` only tells which are not.
pub fn bundles(contract: &Contract, dir: &Path, is_check: bool) -> Result<Changes, Error> {
    let mut stale = contract.derived_files(dir);
    stale.retain(|path, json| !files::holds(path, json));
    if !is_check {
        files::write_all(&stale)?;
    }
    Ok(Changes { written: stale.into_keys().collect(), removed: Vec::new() })
}

/// Where the bundles differ from what a version file that was written by hand says.
pub fn adjustments(contract: &Contract) -> &[(PathBuf, Adjustment)] {
    &contract.adjustments
}
