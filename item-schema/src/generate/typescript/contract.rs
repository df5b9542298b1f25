//! `contract.ts`: the versions and migrations of every module, as data for the reader.

use item_core::__internal::{Matching, Role, Step, Turn};
use rayon::prelude::*;

use super::shapes::{schema, shapes};
use super::text::{json_literal, literal};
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
            (json_literal(&schema(layout, number)), json_literal(&shapes(layout)));
        format!("    {number}: {{\n      schema: {schema},\n      shapes: {shapes},\n    }},\n")
    });
    let migrations = history.migrations.iter().map(|migration| {
        let steps = migration.steps.iter().map(|each| format!("      {},\n", step(each)));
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

/// The `Step` in `shape.ts`.
fn step(step: &Step) -> String {
    let (op, arguments) = match step {
        Step::Rename { from, to } => {
            let ((at, from), (_, to)) = (from.split_at_element(), to.split_at_element());
            ("rename", format!("at: {}, from: {}, to: {}", route(at), keys(&from), keys(&to)))
        }
        Step::Add { path, value } => {
            let (at, key) = path.split_last_key().expect("the route of an `add` ends in a key");
            let (at, key, value) = (route(at), literal(key), json_literal(value));
            ("add", format!("at: {at}, key: {key}, value: {value}"))
        }
        Step::Replace { path, old, new, matching } => {
            let matching = literal(match matching {
                Matching::Exact => "exact",
                Matching::Tag => "tag",
                Matching::Variant => "variant",
                Matching::Integer => "integer",
            });
            let (at, old, new) = (route(&path.0), json_literal(old), json_literal(new));
            ("replace", format!("at: {at}, old: {old}, new: {new}, matching: {matching}"))
        }
        Step::Remove { path } => {
            let (at, rest) = path.split_at_element();
            ("remove", format!("at: {}, keys: {}", route(at), keys(&rest)))
        }
        Step::Hook { name, .. } => ("hook", format!("name: {}", literal(name))),
    };
    format!("{{ op: \"{op}\", {arguments} }}")
}

fn route(turns: &[Turn]) -> String {
    array(turns.iter().map(|turn| match turn {
        Turn::Key(key) => literal(key),
        Turn::Each => "null".to_owned(),
    }))
}

fn keys(keys: &[&str]) -> String {
    array(keys.iter().map(|key| literal(key)))
}

fn array(elements: impl Iterator<Item = String>) -> String {
    format!("[{}]", elements.collect::<Vec<_>>().join(", "))
}
