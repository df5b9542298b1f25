//! `contract.ts`: the versions and migrations of every module, as data for the reader.

use std::collections::BTreeSet;

use item_model::{Downgrade, Json, Migration, Role, Text};
use rayon::prelude::*;

use super::shapes::schema;
use super::text::{inline, json_literal, literal};
use crate::Contract;
use crate::contract::History;
use crate::rules::{MAX_CHARACTERS, MAX_ROUNDS};

const HEAD: &str = r#"import type { History, Rules } from "./shape.js";

/** Every module, by its newest `StructName`. */
export const contract = new Map<string, History>();
"#;

const RELATED: &str = "
/** Each name that `was` or `split` can make or change, with its newest. Of two that clash, the first is read. */
export const related: readonly (readonly [string, string])[] = ";

const REWRITES: &str = r"
/** For each string that Unreal spells otherwise, patterns and their replacements. `\U` asks for upper case. */
export const rewrites: Readonly<Record<string, readonly (readonly [string, string])[]>> = ";

const PLAIN_PATTERNS: &str = "
/** The patterns of the library's own strings, which take linear time in any engine. */
export const plainPatterns: readonly string[] = ";

pub(super) fn file(contract: &Contract) -> String {
    let modules: Vec<&History> = contract.live(Role::Module).collect();
    let related =
        contract.related_names().into_iter().map(|(name, newest)| Json::array([name, newest]));
    let modules: String =
        modules.into_par_iter().map(|history| module(contract, history)).collect();
    let rewrites = Text::ALL.iter().filter_map(|text| {
        let pairs = text.rule().unreal.as_ref()?.rewrites.iter();
        Some((text.name(), Json::array(pairs.map(|&(pattern, with)| Json::array([pattern, with])))))
    });
    let (related, rewrites) = (inline(&Json::array(related)), inline(&Json::object(rewrites)));
    let plain = BTreeSet::from_iter(Text::ALL.iter().map(|text| (text.rule().pattern)()));
    let plain: String = plain.iter().map(|pattern| format!("  {},\n", literal(pattern))).collect();
    format!(
        "{HEAD}{modules}{RELATED}{related};\n{REWRITES}{rewrites};\n{PLAIN_PATTERNS}[\n{plain}];\n{}",
        rules(contract)
    )
}

fn rules(contract: &Contract) -> String {
    let rows = contract.rules.rules.iter().map(|rule| {
        format!("\n    {},", inline(&rule.to_table(|pattern| pattern.as_str().to_owned())))
    });
    let modules = contract.rules.modules.iter().map(|named| {
        Json::object([("name", named.name.as_str().into()), ("isOld", named.is_old.into())])
    });
    format!(
        "
/** What `rules.toml` says. */
export const rules: Rules = {{
  maxRounds: {MAX_ROUNDS},
  maxCharacters: {MAX_CHARACTERS},
  modules: {},
  all: [{}
  ],
}};
",
        inline(&Json::array(modules)),
        rows.collect::<String>(),
    )
}

fn module(contract: &Contract, history: &History) -> String {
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
    let changes = history.migrations.iter().filter_map(|migration: &Migration| {
        let (was, parts) = (migration.former_name(), Json::array(migration.parts()));
        (was.is_some() || !parts.elements().is_empty()).then(|| {
            Json::object([
                ("to", Json::integer(migration.to)),
                ("was", was.map_or(Json::Null, Json::from)),
                ("parts", parts),
            ])
        })
    });
    let changes = history
        .changes_entries()
        .then(|| format!("  changes: {},\n", inline(&Json::array(changes))));
    let write = contract
        .written(history)
        .map(Downgrade::to_table)
        .map(|way| format!("  write: {},\n", inline(&way)));
    let lineage: String = changes.into_iter().chain(write).collect();
    format!(
        "\ncontract.set({0}, {{\n  name: {0},\n  newest: {1},\n  versions: {{{2}}},\n  migrations: {{{3}}},\n{lineage}}});\n",
        literal(&history.name),
        history.latest().0,
        block(versions.collect()),
        block(migrations.collect()),
    )
}
