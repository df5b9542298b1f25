use std::collections::HashMap;

use item_model::Scope;

use super::model::Model;

/// The types that `index.ts` exports for every contract.
const RESERVED: [&str; 7] = [
    "Finding",
    "ModuleData",
    "ModuleEntry",
    "ModuleError",
    "RawJson",
    "ReadOptions",
    "StateModule",
];

/// The identifier of each type, by its key.
pub(crate) fn type_names<'a>(model: &'a Model<'_>) -> HashMap<&'a str, String> {
    model.identifiers(&mut Scope::new(RESERVED))
}
