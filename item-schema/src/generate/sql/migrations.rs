//! A function for each module that has a past, and the ones that take a list apart.

use std::collections::BTreeSet;

use item_model::{Json, Migration, VERSION_KEY};

use super::Target;
use super::names::identifiers;
use super::steps::{Steps, Variables, give_up};
use super::text::{Code, comment, identifier, literal, text_array};
use crate::contract::History;

pub(super) fn file(target: &Target<'_>, modules: &[&History]) -> String {
    let changed: Vec<&History> =
        modules.iter().copied().filter(|history| history.latest().0 > 1).collect();
    let names: Vec<&str> = changed.iter().map(|history| history.name.as_str()).collect();
    let names = identifiers("items_steps_", &names, &[]);

    let (mut functions, mut dispatch) = (String::new(), Code::new());
    for (history, name) in changed.iter().zip(&names) {
        let name = identifier(name);
        functions += &function(target, history, &format!("{}{name}", target.schema));
        dispatch.open(format!("IF module = {} THEN", literal(&history.name.to_ascii_lowercase())));
        dispatch.line(format!("RETURN {}{name}(data, version::integer);", target.body_schema));
        dispatch.close("END IF;");
    }
    let versions = modules
        .iter()
        .map(|history| (history.name.to_ascii_lowercase(), Json::integer(history.latest().0)));
    let versions: Vec<String> =
        Json::Object(versions.collect()).pretty().lines().map(literal).collect();
    target.fill(
        include_str!("templates/migrations.sql"),
        &[
            ("functions", &functions),
            ("dispatch", &dispatch.finish()),
            // String constants on successive lines are one. Module names need no escapes.
            ("versions", &versions.join("\n        ")),
            ("usual_keys", &modules.iter().map(|history| usual_keys(history)).collect::<String>()),
            ("names", &text_array(&names)),
        ],
    )
}

fn usual_keys(history: &History) -> String {
    let fields = history.versions.values().flat_map(|layout| layout.fields());
    let keys = fields.map(|field| &*field.key).filter(|key| !key.eq_ignore_ascii_case(VERSION_KEY));
    let keys: BTreeSet<&str> = keys.chain([VERSION_KEY]).collect();
    let module = literal(&history.name.to_ascii_lowercase());
    format!("        WHEN module = {module} THEN {}\n", text_array(keys))
}

fn function(target: &Target<'_>, history: &History, name: &str) -> String {
    let (mut code, mut variables) = (Code::new(), Variables::new());
    let older = 1..history.latest().0;
    for version in older.clone().filter(|version| history.runnable_from(*version).is_empty()) {
        let obstacle = obstacle(history, version);
        code.gap();
        code.line(comment(&format!("SQL stops at version {version}: {obstacle}.")));
        code.open(format!("IF version = {version} THEN"));
        code.line(give_up(&obstacle));
        code.close("END IF;");
    }
    for migration in older.filter_map(|version| history.runnable_from(version).first()) {
        code.gap();
        code.open(format!("IF version = {} THEN", migration.to - 1));
        let schema = &target.body_schema;
        Steps { code: &mut code, variables: &mut variables, schema, history, migration }.write();
        code.gap();
        code.line(format!("version := {};", migration.to));
        code.close("END IF;");
    }
    let variables: String =
        variables.iter().map(|(name, kind)| format!("    {name} {kind};\n")).collect();
    target.fill(
        include_str!("templates/module.sql"),
        &[
            ("heading", &comment(&history.name)),
            ("name", name),
            ("variables", &variables),
            ("body", &code.finish()),
        ],
    )
}

/// Why no migration can run on an entry at `version`.
fn obstacle(history: &History, version: u8) -> String {
    let latest = history.latest().0;
    let found =
        (version + 1..=latest).find_map(|to| match history.migration_to(to).map(Migration::hook) {
            None => Some(format!("the contract has no migration to version {to}")),
            Some(Some(hook)) => {
                Some(format!("version {to} needs the hook `{hook}`, which only the game can run"))
            }
            Some(None) => None,
        });
    found.expect("an unbroken chain to the latest version is runnable")
}
