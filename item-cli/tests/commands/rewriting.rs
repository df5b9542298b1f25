//! `items migrate --definitions`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, items_in};

const V1: &str = r#"{"type": "object", "required": ["time"], "properties": {
    "time": {"type": "integer", "minimum": 0, "maximum": 1000},
    "smoke": {"type": "string", "default": ""},
    "note": {"type": "string", "default": ""},
    "sparks": {"type": "array", "default": [], "items": {"type": "object", "required": ["hot"],
        "properties": {"hot": {"type": "boolean"}}}}}}"#;

const STEPS: &str = r#"{"steps": [
    {"op": "scale", "path": "time", "by": 1000},
    {"op": "rename", "from": "smoke", "to": "fumes"},
    {"op": "rename", "from": "sparks[].hot", "to": "sparks[].isHot"},
    {"op": "remove", "path": "note"}]}"#;

fn write(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

/// Fuel at version 1 in `old`, at version 2 in `schemas`, and one file of definitions.
fn folder(name: &str, definitions: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let v2 = V1.replace("1000", "1000000").replace("smoke", "fumes").replace("hot", "isHot");
    let v2 = v2.replace(r#""note": {"type": "string", "default": ""},"#, "");
    for (path, text) in [
        ("old/fragments/Fuel/v1.schema.json", V1),
        ("schemas/fragments/Fuel/v1.schema.json", V1),
        ("schemas/fragments/Fuel/v2.schema.json", &v2),
        ("schemas/fragments/Fuel/v2.migration.json", STEPS),
        (&format!("items/{name}"), definitions),
    ] {
        write(&folder.path().join(path), text);
    }
    folder
}

/// The outcome, and the file afterwards.
fn migrate(name: &str, definitions: &str, options: &[&str]) -> (Outcome, String) {
    let folder = folder(name, definitions);
    let run = |arguments: &[&str]| items_in(folder.path(), arguments, "");
    let outcome = run(&[&["migrate", "--definitions", "items"], options].concat());
    if outcome.status == 0 {
        assert_eq!(run(&["validate", "--definitions", "items"]).status, 0);
        let again = run(&[&["migrate", "--definitions", "items"], options].concat());
        assert_eq!(again.out, "0 fragments rewritten\n");
    }
    (outcome, fs::read_to_string(folder.path().join("items").join(name)).unwrap())
}

const BEFORE: &str = r#"# Things that burn.
[log.fragments]
Fuel = { time = 90, smoke = 'grey' } # a guess

[coal.fragments.Fuel] # the best
time   = 0x10 # tuned in play
# Keep it dark.
smoke = "black" # not grey
note = "old" # ask art
[[coal.fragments.Fuel.sparks]]
hot = true # always

[coke]
extends = "coal"
fragments.Fuel.sparks = [
    # None at all.
]

[peat]
fragments.Fuel.schemaVersion = 1
fragments.Fuel.time = 2 # slow

[moss.fragments]
Fuel = {
    time = 4, # damp
    smoke = "white",
}
"#;

const AFTER: &str = r#"# Things that burn.
[log.fragments]
Fuel = { time = 90000, fumes = "grey", schemaVersion = 2 } # a guess

[coal.fragments.Fuel] # the best
time   = 16000 # tuned in play
# Keep it dark.
# not grey
fumes = "black"
# ask art
schemaVersion = 2
[[coal.fragments.Fuel.sparks]]
# always
isHot = true

[coke]
extends = "coal"
fragments.Fuel.sparks = [
    # None at all.
]

[peat]
fragments.Fuel.schemaVersion = 2
fragments.Fuel.time = 2000 # slow

[moss.fragments]
Fuel = {
    time = 4000, # damp
    fumes = "white",
    schemaVersion = 2,
}
"#;

#[test]
fn toml_keeps_its_layout_its_line_ends_and_every_comment() {
    for end in ["\n", "\r\n"] {
        let (outcome, text) = migrate("a.toml", &BEFORE.replace('\n', end), &["--from", "old"]);
        assert_eq!(
            outcome.out,
            crate::native("wrote: items/a.toml\n4 fragments rewritten\n"),
            "{outcome:?}"
        );
        assert_eq!(text, AFTER.replace('\n', end));
    }
}

#[test]
fn json_changes_only_in_its_old_fragments() {
    let file = |fuel| {
        format!("{{\n  \"log\": {{ \"fragments\": {{\n    \"fuel\"{fuel}}} }},\n  \"ash\":{{}}\n}}")
    };
    let (_, text) = migrate("a.json", &file(r#" : {"time":90}"#), &["--from", "old"]);
    assert_eq!(text, file(r#": {"time": 90000, "schemaVersion": 2}"#));
}

#[test]
fn what_could_be_at_two_versions_is_not_guessed() {
    let file =
        "log.fragments.Fuel = { time = 90 }\nash.fragments.Fuel = { time = 1, smoke = '' }\n";
    let (outcome, text) = migrate("a.toml", file, &[]);
    assert!(
        outcome.out.contains(r#"log.Fuel: it has no `schemaVersion`, and `scale("time", 1000)`"#)
    );
    assert!(outcome.out.ends_with("1 problem, so nothing was written\n"), "{outcome:?}");
    assert_eq!((outcome.status, &*text), (1, file));

    // Only version 1 has `smoke`.
    let (_, text) = migrate("a.toml", file.split_once('\n').unwrap().1, &[]);
    assert_eq!(text, "ash.fragments.Fuel = { time = 1000, fumes = \"\", schemaVersion = 2 }\n");
}

#[test]
fn files_that_are_written_for_the_newest_schemas_only_get_their_version() {
    let file = "log.fragments.Fuel = { time = 90 }\nash.fragments.Fuel = { time = 0 }\n";
    let (_, text) = migrate("a.toml", file, &["--from", "schemas"]);
    assert_eq!(text, file.replace("90", "90, schemaVersion = 2"));
}

/// Migrates a fragment `F` in which `step` had the default 5, and now has 1. Gives the outcome, and the values in effect.
fn with_new_default(definitions: &str) -> (Outcome, Value) {
    let schema = |default: u8| {
        let step = json!({"type": "integer", "minimum": 0, "maximum": 9, "default": default});
        let part = json!({"type": "object", "properties": {"step": step}});
        let stats = json!({"type": "object", "additionalProperties": part, "default": {}});
        let bonus = json!({"anyOf": [part, {"type": "null"}], "default": null});
        json!({"type": "object", "properties": {"step": step, "stats": stats, "bonus": bonus}})
            .to_string()
    };
    let steps = ["step", "stats[*].step", "bonus.step"]
        .map(|path| json!({"op": "add", "path": path, "value": 5}));
    let folder = TempDir::new().unwrap();
    for (path, text) in [
        ("old/fragments/F/v1.schema.json", schema(5)),
        ("schemas/fragments/F/v1.schema.json", schema(5)),
        ("schemas/fragments/F/v2.schema.json", schema(1)),
        ("schemas/fragments/F/v2.migration.json", json!({"steps": steps}).to_string()),
        ("items/a.toml", definitions.to_owned()),
    ] {
        write(&folder.path().join(path), &text);
    }
    let run = |line: &str| items_in(folder.path(), &Vec::from_iter(line.split(' ')), "");
    let outcome = run("migrate --definitions items --from old");
    run("gen catalog --definitions items --out out");
    let catalog = fs::read_to_string(folder.path().join("out/catalog.json")).unwrap_or_default();
    (outcome, catalog.parse().unwrap_or_default())
}

#[test]
fn an_override_gets_an_added_key_exactly_where_it_inherits_none() {
    let parent = "a.fragments.F = { step = 7, stats.x.step = 8 }\n";
    let child = "[b]\nextends = 'a'\nfragments.F = { stats = { x = {}, y = {} }, bonus = {} }\n";
    let (outcome, catalog) = with_new_default(&format!("{parent}{child}"));
    assert_eq!(outcome.status, 0, "{outcome:?}");
    let own = &catalog["definitions"]["b"]["fragments"]["F"];
    let steps =
        [own, &own["stats"]["x"], &own["stats"]["y"], &own["bonus"]].map(|own| &own["step"]);
    assert_eq!(steps, [7, 8, 5, 5], "{catalog}");
}

#[test]
fn a_value_that_would_change_by_way_of_without_is_refused() {
    let (outcome, _) =
        with_new_default("a.fragments.F.step = 7\n[b]\nextends = 'a'\nwithout = ['F.step']\n");
    assert!(outcome.status > 0 && outcome.errors.contains(r#""step":1} and not {"#), "{outcome:?}");
}
