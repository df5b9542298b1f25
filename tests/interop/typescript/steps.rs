//! Steps at their edges, and the migrations that only the game can run.

use std::fs;

use item_schema::Contract;
use item_tests::{list_of, tree};
use serde_json::json;

use super::compiled;
use super::handwritten::folder;

/// A module `M` whose first version takes any value at each key, with these steps to version 2.
fn contract(steps: Option<&str>) -> Contract {
    let optional = |schema| json!({"if": {"type": "null"}, "else": schema});
    let count = optional(json!({"type": "integer", "minimum": 0, "maximum": 255}));
    let mood = optional(json!({"type": "string", "enum": ["Calm", "Wild"]}));
    let any = json!({"default": null});
    let first =
        json!({"old": any, "new": any, "grid": any, "notes": any, "count": any, "mood": any});
    let mut second = first.clone();
    (second["count"], second["mood"]) = (count, mood);
    let folder = folder("M", [first, second], &json!({}));
    if let Some(steps) = steps {
        let file = folder.path().join("modules/M/v2.migration.json");
        fs::write(file, format!(r#"{{"steps": [{steps}]}}"#)).unwrap();
    }
    item_schema::testing::read_unproved(folder).unwrap()
}

const STEPS: &str = r#"
    {"op": "rename", "from": "old.inner.n", "to": "new.deep.n"},
    {"op": "rename", "from": "grid[][].w", "to": "grid[][].weight"},
    {"op": "add", "path": "grid[][].lit", "value": {"__proto__": [1.0]}},
    {"op": "replace", "path": "count", "old": 15, "new": 16, "as": "integer"},
    {"op": "replace", "path": "mood", "old": "Sad", "new": "Calm", "as": "variant"},
    {"op": "replace", "path": "notes[]", "old": "Draft", "new": null},
    {"op": "remove", "path": "old.junk"}"#;

const MIGRATES: &[&str] = &[
    r#""count": 15.0, "mood": "EMood::sAD", "unknown": [1.10, 1e40]"#,
    r#""COUNT": "15", "Mood": "wild""#,
    r#""count": "14", "notes": ["Draft", "draft", 1]"#,
    r#""old": {"inner": {"n": null}, "junk": 1}, "new": null"#,
    r#""OLD": {"EOld::Inner": {"N": 3}}, "New": {"DEEP": {"kept": 1}}"#,
    r#""old": {"EOld::inner": {"n": 3}, "second": 1}, "grid": null"#,
    r#""grid": [[{"w": 1}, null, {"W": 2, "Lit": true}, {"lit": null}], [], null, [{}]]"#,
];

const STICKS: &[&str] = &[
    r#""old": 1"#,
    r#""old": {}, "Old": {}"#,
    r#""old": {"inner": {"n": 1}}, "new": {"deep": {"N": null}}"#,
    r#""old": {"inner": {"n": 1}}, "new": []"#,
    r#""grid": [{"w": 1}]"#,
    r#""grid": [[{"w": 1}, "w"]]"#,
    r#""count": "015""#,
    r#""mood": "a b::Sad""#,
];

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn steps_do_what_they_do_in_the_loader_and_a_hook_or_gap_stops_the_entry() {
    let declared = contract(Some(STEPS));
    let (hooked, gapped) = (contract(Some(r#"{"op": "hook", "name": "split"}"#)), contract(None));
    let project = compiled([("declared", &declared), ("hooked", &hooked), ("gapped", &gapped)]);

    let lists: Vec<String> = MIGRATES.iter().chain(STICKS).map(|keys| list_of("M", keys)).collect();
    for (index, (list, outcome)) in
        lists.iter().zip(project.relay("declared", "Open", &lists)).enumerate()
    {
        let migrates = index < MIGRATES.len();
        let expected = declared.migrate(list).unwrap();
        assert_eq!(expected.unmigrated().is_empty(), migrates, "{list}");
        assert_eq!(outcome.entries[0].status, if migrates { "read" } else { "carried" }, "{list}");
        // The reader fills in the optional keys.
        let [written, expected] = [&*outcome.written.unwrap(), expected.json()].map(|list| {
            let keys = ["old", "new", "grid", "notes", "count", "mood"];
            tree(&keys.iter().fold(list.replace(": ", ":").replace(", ", ","), |list, key| {
                list.replace(&format!(r#","{key}":null"#), "")
            }))
        });
        assert_eq!(written, expected, "{list}");
    }

    let old = [list_of("M", "")];
    for (folder, rule, words) in
        [("hooked", "hook", "\"split\""), ("gapped", "migration", "version 2")]
    {
        let outcome = project.relay(folder, "Strict", &old).remove(0);
        let entry = &outcome.entries[0];
        assert_eq!((entry.status.as_str(), entry.rule.as_str()), ("carried", rule));
        assert!(entry.message.contains(words), "{entry:?}");
        assert_eq!(outcome.written.as_ref(), old.first());
    }
}
