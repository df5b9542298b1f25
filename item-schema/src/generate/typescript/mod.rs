//! Types, and a reader and writer of lists, for TypeScript.

mod contract;
mod fragments;
mod occasions;
mod shapes;
mod text;
mod types;

use super::Generated;
use crate::Contract;
use crate::names::model::Model;

/// The files that are the same for every contract.
const TEMPLATES: &[(&str, &str)] = &templates!(
    ".ts": "catalog", "clash", "codec", "conversions", "decode", "down", "edit", "edits", "encode", "finding",
    "functions", "hooks", "index", "json", "lenient", "lineage", "merge", "migrate", "nearest", "number",
    "pairing", "parse", "parsed", "pattern", "read", "rule-check", "rule-context", "rule-value",
    "rules", "schema", "shape", "spelling", "time", "tree", "unknown-keys", "view", "write"
);

/// A folder of source files, whose `index.ts` exports all that is public.
pub fn typescript(contract: &Contract) -> Generated {
    let mut files = Generated::new("typescript", ("// ", "\n"));
    let model = Model::new(contract);
    files.add(
        "types.ts",
        &(types::file(&model) + occasions::export(contract, &model) + &fragments::export(&model)),
    );
    files.add("fragments.ts", &fragments::file(&model));
    files.add("occasions.ts", &occasions::file(contract));
    files.add("contract.ts", &contract::file(contract));
    for (name, text) in TEMPLATES {
        files.add(&format!("{name}.ts"), text);
    }
    files
}
