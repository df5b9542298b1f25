//! Validates each entry as it is stored, for the view `items_invalid`.

use item_model::Json;

use super::Target;
use super::layouts::table;
use super::text::json;
use crate::Contract;

pub(super) fn functions(target: &Target<'_>, contract: &Contract) -> String {
    let modules = contract.module_names().into_iter().map(|(name, history)| {
        let versions = history.versions_named(name);
        let layouts = versions.map(|(version, layout)| (version.to_string(), table(layout)));
        (name.to_ascii_lowercase(), Json::Object(layouts.collect()))
    });
    let layouts = json(&Json::Object(modules.collect()));
    target.fill(include_str!("templates/invalid.sql"), &[("layouts", &layouts)])
}
