//! Tools for the definition files that designers write.

mod compare;
mod release;
mod retired;
mod rewrite;
mod toml;

use std::path::Path;

use item_core::__internal::Written;
use item_model::Json;

use self::release::Release;
pub use self::rewrite::migrate;
use crate::{Error, Finding, Report, files};

/// A fragment, and what is to stand in its place.
struct Revision<'a> {
    old: &'a Written,
    name: &'a str,
    data: &'a Json,
    renames: &'a [(String, String)],
}

/// Finds what has become of the ids of a release, as `items check --definitions` does. `release` is
/// another folder of definitions, or a git revision that has `dir`. A mistake in the files of `dir` is a finding.
///
/// # Errors
///
/// If `dir` or the release cannot be read, or both are the same folder.
pub fn check(dir: impl AsRef<Path>, release: &str) -> Result<Report, Error> {
    let dir = dir.as_ref();
    files::verify_differs(dir, release.as_ref())?;
    let (current, retired) = (Release::read(dir, None)?, retired::read(dir)?);
    let released = match Path::new(release).is_dir() {
        true => Release::read(release.as_ref(), None)?,
        false => Release::read(dir, Some(release))?,
    };
    let released = released.map_err(|error| {
        Error::file(release.as_ref(), format_args!("its definitions cannot be read:\n{error}"))
    })?;
    Ok(match current {
        Ok(current) => compare::compare(&released, &current, &retired),
        Err(error) => Report::of(error.problems().iter().map(Finding::from).collect()),
    })
}
