//! The ids that a save of one release can have.

use std::collections::BTreeMap;
use std::path::PathBuf;

use item_core::__internal::DefinitionFiles;
use item_core::{CatalogError, DefinitionId};
use item_model::Json;

/// Abstract definitions are left out, since no item has their ids.
#[derive(Default)]
pub(super) struct Release {
    /// By each id and alias.
    names: BTreeMap<DefinitionId, usize>,
    definitions: Vec<Written>,
}

/// A definition as its file has it.
pub(super) struct Written {
    pub id: DefinitionId,
    pub file: PathBuf,
    json: String,
}

impl Release {
    pub(super) fn of(files: &DefinitionFiles) -> Result<Release, CatalogError> {
        let mut release = Release::default();
        for (index, one) in files.list()?.into_iter().filter(|one| !one.is_abstract).enumerate() {
            let names = one.aliases.into_iter().chain([one.id.clone()]);
            release.names.extend(names.map(|name| (name, index)));
            release.definitions.push(Written { id: one.id, file: one.file, json: one.json });
        }
        Ok(release)
    }

    /// The definition with that id or alias.
    pub(super) fn get(&self, name: &DefinitionId) -> Option<&Written> {
        self.names.get(name).map(|index| &self.definitions[*index])
    }

    /// Each id and alias with its definition, in rising order.
    pub(super) fn names(&self) -> impl Iterator<Item = (&DefinitionId, &Written)> {
        self.names.iter().map(|(name, index)| (name, &self.definitions[*index]))
    }
}

impl Written {
    /// The definition without its aliases. `None` if nothing else is left.
    pub(super) fn content(&self) -> Option<Json> {
        let mut json = Json::parse(&self.json).ok()?;
        json.remove("aliases");
        (!json.members().is_empty()).then_some(json)
    }
}
