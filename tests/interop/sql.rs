//! What `items gen sql` gives, run in PostgreSQL.

pub mod agreement;
mod backfill;
mod conformance;
mod deployment;
mod limits;
mod names;
mod rules;
mod views;

use std::fs;

use item_schema::Contract;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::tools::Database;

fn example() -> Contract {
    Contract::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../schemas")).unwrap()
}

/// A relic at version 1.
fn old_relic() -> Value {
    json!({"StructName": "RelicState", "Data": {"schemaVersion": 1, "state": "Dormant", "desire": 7,
        "debugNote": "x", "echoMods": [{"rolledModifier": {"tier": 2}}]}})
}

/// What `old_relic` migrates to.
fn new_relic() -> Value {
    json!({"StructName": "RelicState", "Data": {"schemaVersion": 3, "state": "Sealed",
        "progress": {"value": 7, "target": 100},
        "echoMods": [{"rolledModifier": {"tier": 2}, "bIsActive": true}]}})
}

fn with(mut entry: Value, key: &str, value: Value) -> Value {
    entry["Data"][key] = value;
    entry
}

/// A table of these lists, with the contract's SQL applied.
fn prepared(name: &str, contract: &Contract, lists: &[Value]) -> Database {
    let database = Database::new(name);
    database.store(&lists.iter().map(Value::to_string).collect::<Vec<_>>());
    database.apply(contract);
    database
}

fn stored(database: &Database) -> Vec<Value> {
    database.lists().iter().map(|list| serde_json::from_str(list).unwrap()).collect()
}

/// The rows of a query, as objects.
fn rows(database: &Database, query: &str) -> Value {
    let all = database.query(&format!("SELECT coalesce(jsonb_agg(r), '[]') FROM ({query}) AS r"));
    serde_json::from_str(&all).unwrap()
}

/// The error of a script that must fail.
fn refusal(database: &Database, script: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, script).unwrap();
    let output = database.psql().arg("-f").arg(file.path()).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// A contract written by hand.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    fn write(&self, file: &str, json: &Value) -> &Folder {
        let path = self.0.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, json.to_string()).unwrap();
        self
    }

    fn version(&self, name: &str, version: u8, mut properties: Value) -> &Folder {
        properties["schemaVersion"] = json!({"type": "integer", "const": version});
        let keys = properties.as_object().unwrap().iter();
        let required: Vec<&String> = keys
            .filter(|(_, schema)| schema.get("default").is_none())
            .map(|(key, _)| key)
            .collect();
        let schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": name,
            "type": "object", "properties": properties, "required": required,
            "additionalProperties": false});
        self.write(&format!("modules/{name}/v{version}.schema.json"), &schema)
    }

    fn steps(&self, name: &str, to: u8, steps: Value) -> &Folder {
        self.write(&format!("modules/{name}/v{to}.migration.json"), &json!({"steps": steps}))
    }

    fn contract(&self) -> Contract {
        item_schema::testing::read_unproved(self.0.path()).unwrap()
    }
}
