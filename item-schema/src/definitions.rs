//! Validates definition files from the contract alone, with the catalog's own reader.

#[doc(hidden)]
mod compare;
mod release;
mod retired;
mod rewrite;
mod toml;

use std::path::Path;

use item_core::__internal::{DefinitionFiles, FragmentType, Unstated};
use item_core::CatalogError;
use item_model::Role;

use self::compare::IdReport;
use self::release::Release;
pub use self::rewrite::migrate_definitions;
use crate::contract::History;
use crate::{Contract, Error};

impl Contract {
    /// Validates a folder of definition files as [`Catalog::load`](item_core::Catalog::load) does, and
    /// counts the definitions that are not abstract.
    ///
    /// Only the game can validate a `foreign` value, or a fragment at a version that a hook migrates.
    ///
    /// # Errors
    ///
    /// With everything that is wrong in the files.
    pub fn validate_definitions(&self, dir: impl AsRef<Path>) -> Result<usize, CatalogError> {
        let types = self.fragment_types(|_| Unstated::Newest);
        DefinitionFiles::read(dir.as_ref()).catalog(&types).map(|catalog| catalog.len())
    }

    fn fragment_types(&self, unstated: impl Fn(&History) -> Unstated) -> Vec<FragmentType<'_>> {
        let types = self.live(Role::Fragment).map(|history| {
            let (version, layout) = history.latest();
            FragmentType::new(
                &history.name,
                version,
                layout,
                &history.migrations,
                unstated(history),
            )
        });
        types.collect()
    }

    /// What has become of the ids in `against`, which is a folder of definitions or a git revision
    /// that has `dir`. The inner error is what is wrong in the files of `dir`.
    ///
    /// It is for the `items` command, and no part of the public interface.
    #[doc(hidden)]
    pub fn check_definition_ids(
        dir: &Path,
        against: &str,
    ) -> Result<Result<IdReport, CatalogError>, Error> {
        let (current, retired) = (Release::read(dir, None)?, retired::read(dir)?);
        let released = match Path::new(against).is_dir() {
            true => Release::read(against.as_ref(), None)?,
            false => Release::read(dir, Some(against))?,
        };
        let released = released.map_err(|error| {
            Error::file(against.as_ref(), format_args!("its definitions cannot be read:\n{error}"))
        })?;
        Ok(current.map(|current| compare::compare(&released, &current, &retired)))
    }
}
