//! Validates definition files from the contract alone, with the catalog's own reader.

use std::path::Path;

use item_core::__internal::{DefinitionFiles, FragmentType, Unstated};
use item_core::CatalogError;
use item_model::Role;

use crate::Contract;
use crate::contract::History;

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
        DefinitionFiles::read(dir.as_ref()).check(&types)
    }

    pub(crate) fn fragment_types(
        &self,
        unstated: impl Fn(&History) -> Unstated,
    ) -> Vec<FragmentType<'_>> {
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
}
