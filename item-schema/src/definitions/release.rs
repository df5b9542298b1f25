//! The ids that a save of one release can have.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use item_core::__internal::DefinitionFiles;
use item_core::{CatalogError, DefinitionId};
use item_model::Json;

use crate::{Contract, Error};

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
    /// Reads a folder as it is, or as a git revision has it. The inner error is what is wrong in
    /// its files.
    pub(super) fn read(
        dir: &Path,
        revision: Option<&str>,
    ) -> Result<Result<Release, CatalogError>, Error> {
        dir.read_dir().map_err(Error::io(dir))?;
        let files = match revision {
            None => DefinitionFiles::read_if_any(dir),
            Some(revision) => {
                let (shown, files) =
                    Contract::files_in_revision(dir, revision, DefinitionFiles::includes)?;
                DefinitionFiles::new(
                    files.into_iter().map(|(path, bytes)| (shown.join(path), bytes)),
                )
            }
        };
        Ok(files.list().map(|listed| {
            let mut release = Release::default();
            for (index, one) in listed.into_iter().filter(|one| !one.is_abstract).enumerate() {
                let names = one.aliases.into_iter().chain([one.id.clone()]);
                release.names.extend(names.map(|name| (name, index)));
                release.definitions.push(Written { id: one.id, file: one.file, json: one.json });
            }
            release
        }))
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
