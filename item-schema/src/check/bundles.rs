//! Warnings that come from the bundles as they lie in a folder.

use std::path::Path;

use item_model::{Json, NAME_KEY};

use crate::contract::STRICT_BUNDLE;
use crate::report::{Change, Report, Rule};
use crate::{Contract, files};

/// Adds a warning for each bundle in `dir` that does not say what the version files do.
pub fn warn_of_stale_bundles(contract: &Contract, dir: &Path, report: &mut Report) {
    for (path, json) in contract.derived_files(dir) {
        if path.exists() && !files::holds(&path, &json) {
            let message = "this is stale, so a backend would validate against other rules than the game's; run `items gen bundles`";
            report.changes.push(Change::new(
                Rule::BundleStale,
                &path.display().to_string(),
                message,
            ));
        }
    }
}

impl Contract {
    /// Warns of each retired module that the strict bundle in `dir` still has. An export has no
    /// other way to tell that the name has just been retired.
    pub(crate) fn newly_retired(&self, dir: &Path) -> Vec<Change> {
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
