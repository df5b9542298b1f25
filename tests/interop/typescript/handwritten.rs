//! What a schema written by hand can say, and a derive cannot.

use std::fs;

use item_schema::{Contract, Validator};
use item_tests::by_hand::{self, BY_HAND};
use item_tests::list_of;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::compiled;

/// A contract of one module, with these optional properties at each version from 1.
pub fn folder<const N: usize>(name: &str, versions: [Value; N], definitions: &Value) -> TempDir {
    let folder = TempDir::new().unwrap();
    let dir = folder.path().join("modules").join(name);
    fs::create_dir_all(&dir).unwrap();
    for (version, mut properties) in (1..).zip(versions) {
        properties["schemaVersion"] = json!({"type": "integer", "const": version});
        let schema = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": name,
            "type": "object",
            "properties": properties,
            "required": ["schemaVersion"],
            "additionalProperties": false,
            "definitions": definitions,
        });
        fs::write(dir.join(format!("v{version}.schema.json")), schema.to_string()).unwrap();
    }
    folder
}

fn optional(definition: &str) -> Value {
    json!({"if": {"type": "null"}, "else": {"$ref": format!("#/definitions/{definition}")}})
}

#[test]
fn proto_is_refused_as_a_key_of_a_schema() {
    let key = json!({"__proto__": {"type": ["boolean", "null"]}});
    let foreign = json!({"item.foreign.F": {"type": "object", "properties": key}});
    for folder in [
        folder("M", [key], &json!({})),
        folder("M", [json!({"f": optional("item.foreign.F")})], &foreign),
    ] {
        let error = Contract::read(folder).unwrap_err().to_string();
        assert!(error.contains(r#""__proto__" cannot be a key"#), "{error}");
    }
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn sets_and_foreign_values_get_the_validators_verdicts() {
    let set = |items| json!({"type": "array", "items": items, "uniqueItems": true});
    let definitions = json!({
        "Größe": set(json!({"type": "integer", "minimum": 0, "maximum": u64::MAX})),
        "constructor": set(json!({"type": "string", "enum": ["a", "b"]})),
        "item.foreign.Bag": set(json!({})),
        "item.foreign.One": {"const": {"a": 1}},
    });
    let properties = json!({
        "longs": optional("Gr%C3%B6%C3%9Fe"),
        "letters": optional("constructor"),
        "bag": optional("item.foreign.Bag"),
        "one": optional("item.foreign.One"),
    });
    let contract = Contract::read(folder("__proto__", [properties], &definitions)).unwrap();
    let cases = [
        (r#""longs":[9007199254740992,9007199254740993]"#, true),
        (r#""longs":[9007199254740993,9007199254740993.0]"#, false),
        (r#""letters":["a","b"]"#, true),
        (r#""letters":["a","a"]"#, false),
        (r#""bag":[{"valueOf":1},{"valueOf":2.0},12345678901234567890]"#, true),
        (r#""bag":[{"a":1,"b":2},{"b":2,"a":1.0}]"#, false),
        (r#""one":{"a":1}"#, true),
        (r#""one":{"valueOf":1}"#, false),
    ];
    let lists = cases.map(|(keys, _)| list_of("__proto__", keys));
    let outcomes = compiled([("odd", &contract)]).relay("odd", "Strict", &lists);
    for (((keys, is_valid), list), outcome) in cases.into_iter().zip(lists).zip(outcomes) {
        assert_eq!(Validator::new(&contract).validate(list).is_valid(), is_valid, "{keys}");
        assert_eq!(outcome.entries[0].status == "read", is_valid, "{keys}: {outcome:?}");
        assert!(outcome.written.unwrap().contains(keys));
    }
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn files_in_other_dialects_get_the_validators_verdicts() {
    let lists = by_hand::lists();
    let outcomes = compiled([("by_hand", &*BY_HAND)]).relay("by_hand", "Strict", &lists);
    let written = outcomes.into_iter().map(|outcome| {
        outcome.written.filter(|_| outcome.entries.iter().all(|entry| entry.status != "invalid"))
    });
    by_hand::assert_judged_alike(&lists, written);
}
