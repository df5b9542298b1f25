//! `contract.ts`: the versions and migrations of every module, as data for the reader.

use item_model::Role;
use rayon::prelude::*;

use super::shapes::schema;
use super::text::{inline, json_literal, literal};
use crate::Contract;
use crate::contract::History;

const HEAD: &str = r#"import type { History } from "./shape.js";

/** Every module, by its `StructName`. */
export const contract = new Map<string, History>();
"#;

pub(super) fn file(contract: &Contract) -> String {
    let modules: Vec<&History> = contract.live(Role::Module).collect();
    HEAD.to_owned() + &modules.into_par_iter().map(module).collect::<String>()
}

fn module(history: &History) -> String {
    let versions = history.versions.iter().map(|(&number, layout)| {
        let (schema, shapes) =
            (json_literal(&schema(layout, number)), json_literal(&layout.to_table()));
        format!("    {number}: {{\n      schema: {schema},\n      shapes: {shapes},\n    }},\n")
    });
    let migrations = history.migrations.iter().map(|migration| {
        let steps =
            migration.operations().map(|each| format!("      {},\n", inline(&each.to_table())));
        format!("    {}: [\n{}    ],\n", migration.to, steps.collect::<String>())
    });
    let block = |lines: String| if lines.is_empty() { lines } else { format!("\n{lines}  ") };
    format!(
        "\ncontract.set({}, {{\n  newest: {},\n  versions: {{{}}},\n  migrations: {{{}}},\n}});\n",
        literal(&history.name),
        history.latest().0,
        block(versions.collect()),
        block(migrations.collect()),
    )
}
