//! Warnings that come from comparing a contract with the bundle files in its folder.

use std::path::Path;

use item_model::{Json, NAME_KEY};

use super::rule::Rule;
use crate::contract::STRICT_BUNDLE;
use crate::finding::Finding;
use crate::{Contract, files};

impl Contract {
    /// A warning for each bundle in the folder that does not say what the version files do.
    pub(super) fn stale_bundles(&self) -> impl Iterator<Item = Finding> {
        let message = "this is stale, so a backend would validate against other rules than the game's; run `items gen bundles`";
        let derived = self.derived_files(&self.dir).into_iter();
        derived.filter(|(path, json)| path.exists() && !files::holds(path, json)).map(
            move |(path, _)| {
                let finding = Rule::BundleStale.finding(&path.display().to_string(), message);
                Finding { file: Some(path), ..finding }
            },
        )
    }

    /// Warns of each retired module that the strict bundle in `dir` still has. An export has no
    /// other way to tell that the name has just been retired.
    pub(crate) fn newly_retired(&self, dir: &Path) -> Vec<Finding> {
        let path = dir.join(STRICT_BUNDLE);
        let read = || files::parse(&path, &files::read(&path).ok()?).ok();
        let Some(bundle) = (!self.retired.is_empty()).then(read).flatten() else {
            return Vec::new();
        };
        let keys = ["items", "properties", NAME_KEY, "enum"];
        let names = keys.iter().try_fold(&bundle, |json, key| json.get(key));
        let names = names.map_or(&[][..], Json::elements).iter().filter_map(Json::as_str);
        let retired = names.filter(|name| self.is_retired(name)).filter_map(|name| self.find(name));
        retired.map(super::retirement).collect()
    }
}
