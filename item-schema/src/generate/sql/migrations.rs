//! A function for each module that has migrations, and the functions that apply them to a list.

use std::collections::{BTreeMap, BTreeSet};

use item_model::{Json, Migration, Role, VERSION_KEY, part_key};

use super::down::{Goal, normalized};
use super::function::{Function, Variables, drop_stale};
use super::readers::Readers;
use super::steps::{Steps, give_up};
use super::text::{Code, comment, identifier, json, json_lines, literal, text_array};
use super::{MARK, Target, quick, stray_keys};
use crate::Contract;
use crate::contract::History;
use crate::names::sql::identifiers;

/// The name of each module's migration function, by the module's newest name.
type Functions<'a> = BTreeMap<&'a str, String>;

/// The last query of `items_obstacles`, if a module has `write`.
const STAYS: &str = "    RETURN QUERY
    SELECT (stay ->> 0)::integer, ${body_schema}items_entry_name(list -> (stay ->> 0)::integer), stay ->> 1
    FROM jsonb_array_elements(${body_schema}items_write_list(list, true)) AS stay
    WHERE (stay ->> 0)::integer <> ALL (listed);
";

pub(super) fn file(target: &Target<'_>, contract: &Contract) -> String {
    let modules: Vec<&History> = contract.live(Role::Module).collect();
    let changed: Vec<&History> =
        modules.iter().copied().filter(|history| history.latest().0 > 1).collect();
    let names: Vec<&str> = changed.iter().map(|history| history.name.as_str()).collect();
    let names: Functions<'_> =
        names.iter().copied().zip(identifiers("items_steps_", &names, &[])).collect();

    let (mut functions, mut dispatch, mut ranges) = (String::new(), Code::new(), Code::new());
    let mut readers = Readers::new(target, "items_migrate", MARK);
    for history in changed {
        functions += &function(target, contract, history, &names, &mut readers);
        let name = identifier(&names[&*history.name]);
        let own = history.lineage().names();
        let folded: Vec<String> =
            own.iter().map(|(name, _)| literal(&name.to_ascii_lowercase())).collect();
        dispatch.open(format!("IF module IN ({}) THEN", folded.join(", ")));
        dispatch.line(format!("RETURN {}{name}(data, version::integer);", target.body_schema));
        dispatch.close("END IF;");
        for ((_, versions), name) in own.iter().zip(&folded).filter(|_| own.len() > 1) {
            let (first, last) = (versions.start(), versions.end());
            ranges.line(format!(
                "ELSIF module = {name} AND version NOT BETWEEN {first} AND {last} THEN"
            ));
            ranges.line(format!(
                "    {}",
                give_up(&format!(
                    "schemaVersion: this name has the versions from {first} to {last}"
                ))
            ));
        }
        stray_keys::branches(&mut ranges, history);
    }
    let versions = modules.iter().flat_map(|history| {
        history.names().map(|name| (name.to_ascii_lowercase(), Json::integer(history.latest().0)))
    });
    let related = contract.related_names().into_iter();
    let related: Vec<_> = related
        .map(|(name, newest)| (name.to_ascii_lowercase(), newest.to_ascii_lowercase().into()))
        .collect();

    let with_layouts = modules.iter().filter(|history| {
        history.latest().0 > 1
            || related.iter().any(|(name, _)| name.eq_ignore_ascii_case(&history.name))
    });
    let layouts: String = with_layouts
        .map(|history| layout_cases(history, &target.body_schema, &mut readers))
        .collect();

    let goal = Goal::of_write(contract);
    let (written, mut names) = (
        if goal.is_empty() { Default::default() } else { goal.functions(target) },
        Vec::from_iter(names.into_values()),
    );
    names.extend(written.names);
    names.extend(readers.functions.names);
    let migrated = match goal.is_empty() {
        true => include_str!("templates/migrated.sql"),
        false => include_str!("templates/migrated_and_written.sql"),
    };
    let resting = json(&goal.resting());
    target.fill(
        include_str!("templates/migrations.sql"),
        &[
            ("functions", &(readers.functions.code + &functions + &written.code)),
            ("dispatch", &dispatch.finish()),
            ("ranges", &ranges.finish_lines()),
            ("versions", &json_lines(&Json::Object(versions.collect()))),
            ("layouts", &layouts),
            ("usual_keys", &modules.iter().map(|history| usual_keys(history)).collect::<String>()),
            ("related", &text_array(related.iter().map(|(name, _)| name))),
            ("lineages", &json_lines(&Json::Object(related))),
            ("migrated", &target.fill(migrated, &[("resting", &resting)])),
            ("resting", &resting),
            ("stays", &target.fill(if goal.is_empty() { "" } else { STAYS }, &[])),
            ("drop_stale", &drop_stale(target, MARK, &names, &[])),
        ],
    )
}

fn usual_keys(history: &History) -> String {
    let fields = history.versions.values().flat_map(|layout| layout.fields());
    let keys = fields.map(|field| &*field.key).filter(|key| !key.eq_ignore_ascii_case(VERSION_KEY));
    let keys: BTreeSet<&str> = keys.chain([VERSION_KEY]).collect();
    let names: Vec<String> =
        history.names().map(|name| literal(&name.to_ascii_lowercase())).collect();
    format!("        WHEN module IN ({}) THEN {}\n", names.join(", "), text_array(keys))
}

fn function(
    target: &Target<'_>,
    contract: &Contract,
    history: &History,
    names: &Functions<'_>,
    readers: &mut Readers<'_>,
) -> String {
    let (mut code, mut variables) = (Code::new(), Variables::default());
    let (older, schema) = (1..history.latest().0, &target.body_schema);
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
        let layouts = history.versions.range(migration.to - 1..=migration.to);
        let mut steps = Steps {
            code: &mut code,
            variables: &mut variables,
            schema,
            layouts: layouts.map(|(_, layout)| &**layout).collect(),
            operations: migration.operations().collect(),
            way: format!("on the way to version {}", migration.to),
            slots: Vec::new(),
        };
        steps.begin();
        steps.take_out();
        for step in &migration.steps {
            steps.write(&step.to_rust(), step.plan());
            if let Some(name) = step.part() {
                take_part(&mut steps, name, contract.module(name).ok(), names, readers);
            }
        }
        steps.stamp(migration.to);
        if history.runnable_from(migration.to).is_empty() {
            validate(&mut steps, history, migration.to, "data", readers);
        }
        code.gap();
        code.line(format!("version := {};", migration.to));
        code.close("END IF;");
    }
    let mut result = "data".to_owned();
    if history.changes_entries() {
        variables.declare("parts", "jsonb := '[]'");
        let names = history.lineage().names();
        let cases = names.iter().map(|(name, versions)| {
            format!("WHEN version >= {} THEN {}", versions.start(), literal(name))
        });
        let name = format!("CASE {} END", cases.collect::<Vec<_>>().join(" "));
        result = format!(
            "jsonb_build_object(\n        'StructName', {name},\n        'Data', {result}\n    ) || parts"
        );
    }
    code.gap();
    code.line(format!("RETURN {result};"));
    let (heading, name) = (&history.name, &names[&*history.name]);
    Function { heading, name, parameters: "data jsonb, version integer", variables, code }
        .definition(target, MARK)
}

/// Writes code that leaves the entry unchanged unless the object in `variable` is valid at its new version.
fn validate(
    steps: &mut Steps<'_>,
    history: &History,
    version: u8,
    variable: &str,
    readers: &mut Readers<'_>,
) {
    let (code, schema) = (&mut *steps.code, steps.schema);
    code.gap();
    let Some(layout) = history.versions.get(&version) else {
        return code
            .line(give_up(&format!("the contract has no version {version} of {}", history.name)));
    };
    let place = format!(", at version {version} of {}", history.name);
    let reading = readers.call(layout, &format!("{variable} - {}", literal(VERSION_KEY)), false);
    steps.variables.declare("problem", "text");
    code.line(comment(
        "Only valid data gets the version. The path passes most of it, and quickly.",
    ));
    code.open(format!(
        "IF ({}) IS NOT TRUE THEN",
        quick::condition(layout, None, variable, &[VERSION_KEY], schema)
    ));
    code.line(format!("problem := {schema}items_data_problem({reading});"));
    code.open("IF problem IS NOT NULL THEN");
    code.line(format!("RETURN to_jsonb(problem || {});", literal(&place)));
    code.close("END IF;");
    code.close("END IF;");
}

/// The cases of `items_normalized_at`: each version at which SQL can leave an entry of this module.
fn layout_cases(history: &History, schema: &str, readers: &mut Readers<'_>) -> String {
    let module = literal(&history.name.to_ascii_lowercase());
    let stops =
        history.versions.iter().filter(|(version, _)| history.runnable_from(**version).is_empty());
    let cases = stops.map(|(version, layout)| {
        let call = normalized(layout, schema, readers);
        format!("    IF module = {module} AND version = {version} THEN\n        RETURN to_jsonb({call});\n    END IF;\n")
    });
    cases.collect()
}

/// Writes code that makes an entry of the data that a split has moved aside. `part` is its module, unless that
/// is retired.
fn take_part(
    steps: &mut Steps<'_>,
    name: &str,
    part: Option<&History>,
    names: &Functions<'_>,
    readers: &mut Readers<'_>,
) {
    steps.variables.declare("part", "jsonb");
    steps.take(&part_key(name), "part");
    let code = &mut *steps.code;
    code.open("IF part <> 'null' THEN");
    code.open(format!("IF NOT {}items_is_part(part) THEN", steps.schema));
    code.line(give_up(&format!(
        "expected an object without {VERSION_KEY:?} to split off as {name}, {}",
        steps.way
    )));
    code.close("END IF;");
    let entry =
        |data: &str| format!("jsonb_build_object('StructName', {}, 'Data', {data})", literal(name));
    match part.filter(|part| !part.runnable_from(1).is_empty()) {
        None => {
            if let Some(part) = part {
                validate(steps, part, 1, "part", readers);
            }
            let entry = entry(r#"part || '{"schemaVersion": 1}'"#);
            steps.code.line(format!("parts := parts || {entry};"));
        }
        Some(part) => {
            let function = identifier(&names[&*part.name]);
            code.line(format!("part := {}{function}(part, 1);", steps.schema));
            code.open("IF jsonb_typeof(part) = 'string' THEN");
            code.line("RETURN part;");
            code.close("END IF;");
            code.line(format!(
                "parts := parts || CASE jsonb_typeof(part) WHEN 'array' THEN part ELSE {} END;",
                entry("part")
            ));
        }
    }
    steps.code.close("END IF;");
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
