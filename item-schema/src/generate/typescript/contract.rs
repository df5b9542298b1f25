//! `contract.ts`: the versions and migrations of every module, as data for the reader.

use std::collections::BTreeSet;

use item_model::{Json, Layout, Migration, PathPattern, Role, Text};
use rayon::prelude::*;

use super::shapes::schema;
use super::text::{inline, json_literal, literal};
use crate::Contract;
use crate::contract::History;
use crate::generate::views;
use crate::rules::{MAX_CHARACTERS, MAX_ROUNDS};

const HEAD: &str = r#"import type { History, Known, Rules } from "./shape.js";

/** Every module, by its newest `StructName`. */
export const contract = new Map<string, History>();
"#;

const RELATED: &str = "
/** Each name that `was` or `split` can make or change, with its newest. Of two that clash, the first is read. */
export const related: readonly (readonly [string, string])[] = ";

const REWRITES: &str = r"
/** For each string with other spellings, patterns and their replacements. `\U` asks for upper case, `\Y` for years as days. */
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
        "{HEAD}{modules}{RELATED}{related};\n{REWRITES}{rewrites};\n{PLAIN_PATTERNS}[\n{plain}];\n{}{}",
        clients(contract),
        rules(contract)
    )
}

fn clients(contract: &Contract) -> String {
    let (views, builds) = views::views(contract);
    let views = views.iter().map(|view @ views::View { history, known, table }| {
        let own = (!view.knows_its_version())
            .then(|| format!("    version: {},\n", version(&known.layout, known.version)));
        let (module, way) = (literal(&history.name), inline(table));
        format!("\n  {{\n    module: {module},\n    way: {way},\n{}  }},", own.unwrap_or_default())
    });
    let builds = builds.iter().map(|(name, views)| format!("\n  [{}, {views:?}],", literal(name)));
    format!(
        "
/** What the client builds know of modules. */
export const views: readonly Known[] = [{}
];

/** Each client build, with the indexes of its views. */
export const clients = new Map<string, readonly number[]>([{}
]);
",
        views.collect::<String>(),
        builds.collect::<String>(),
    )
}

pub(super) fn version(layout: &Layout, number: u8) -> String {
    let (schema, shapes) =
        (json_literal(&schema(layout, number)), json_literal(&layout.to_table()));
    format!("{{\n      schema: {schema},\n      shapes: {shapes},\n    }}")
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
    let versions = history.versions.iter();
    let versions =
        versions.map(|(&number, layout)| format!("    {number}: {},\n", version(layout, number)));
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
    let write =
        views::written(contract, history).map(|way| format!("  write: {},\n", inline(&way)));
    let hooks = Some(views::hooks(&history.migrations)).filter(|names| !names.is_empty());
    let hooks = hooks.map(|names| format!("  hooks: {},\n", inline(&Json::array(names))));
    let stray = history.versions.keys().filter_map(|&number| {
        let paths = Some(history.stray_keys(number).paths()).filter(|paths| !paths.is_empty())?;
        Some((number.to_string(), Json::array(paths.iter().map(PathPattern::to_table))))
    });
    let stray = Some(Vec::from_iter(stray)).filter(|rows| !rows.is_empty());
    let stray = stray.map(|rows| format!("  strayKeys: {},\n", inline(&Json::Object(rows))));
    let lineage: String = [changes, write, hooks, stray].into_iter().flatten().collect();
    format!(
        "\ncontract.set({0}, {{\n  name: {0},\n  newest: {1},\n  versions: {{{2}}},\n  migrations: {{{3}}},\n{lineage}}});\n",
        literal(&history.name),
        history.latest().0,
        block(versions.collect()),
        block(migrations.collect()),
    )
}
