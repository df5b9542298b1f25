//! A contract as files in memory, for a program that carries its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use item_model::{Json, decode};

use super::{Build, Contract, RESTRICTED_FILE, WRITE_FILE, folder};
use crate::Error;
use crate::compile::version_schema;
use crate::error::RETIRED_FILE;
use crate::rules::RULES_FILE;

impl Contract {
    /// As [`read`](Contract::read), from the text of each file by its path in the folder, such as
    /// `modules/Relic/v1.schema.json`.
    ///
    /// # Errors
    ///
    /// As for `read`.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl Into<PathBuf>, impl Into<Vec<u8>>)>,
    ) -> Result<Contract, Error> {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes.into()));
        let contract =
            folder::parse(Path::new("schemas"), &files.collect())?.with_checked_rules()?;
        contract.prove()?;
        Ok(contract)
    }

    /// The files that [`from_files`](Contract::from_files) needs to give this contract, the same on every system.
    pub(crate) fn to_files(&self) -> BTreeMap<String, String> {
        let mut files =
            vec![(RETIRED_FILE.into(), Json::array(self.retired.iter().map(String::as_str)))];
        for history in self.types.values() {
            files.extend(history.versions.iter().map(|(&version, layout)| {
                (
                    history.version_path(version),
                    version_schema(history.name_at(version), version, layout, false),
                )
            }));
            files.extend(
                history
                    .migrations
                    .iter()
                    .map(|one| (history.migration_path(one.to), one.to_json())),
            );
        }
        let writes =
            self.types.values().filter_map(|one| Some((&*one.name, Json::integer(one.write?))));
        files.push((WRITE_FILE.into(), Json::object(writes)));
        files.push((RESTRICTED_FILE.into(), self.restricted_file()));
        files.extend(self.builds.iter().map(|build| (Build::path(&build.name), build.to_json())));
        let texts = files.into_iter().map(|(path, json): (PathBuf, Json)| {
            (
                Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/"),
                json.to_string(),
            )
        });
        let rules = self.rules_file.as_ref().and_then(|file| decode(&file.bytes).ok());
        texts.chain(rules.map(|text| (RULES_FILE.to_owned(), text.replace("\r\n", "\n")))).collect()
    }
}
