//! What designers run on a folder of definitions.

mod checks;
mod merging;
mod page;
mod sheets;
mod workbooks;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, SCHEMAS, items_in};

const BASE: &str = r#"# The armoury.
[weapon]
abstract = true
[weapon.fragments]
Display = { category = "Weapon" }
Durability = { max = 100 } # a season's use
Equipment = { slots = ["Slot.MainHand"] }
Value = { prices = { Gold = 10, Gems = 1 } }

[sword]
extends = "weapon"
[sword.fragments]
display = { Name = "Sword" }
Value = { prices = { Gold = 25 } }

[axe]
extends = "weapon"
fragments.Display.name = "Axe"

[arrow.fragments]
Display = { name = "Arrow" }
Stack = { max = 64 }
Weight = { weight = 0.1 }
"#;

/// A folder with `items/base.toml`.
struct Desk(TempDir);

impl Desk {
    fn new(base: &str) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.write("items/base.toml", base);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Gives the desk schemas of its own, with this version of a fragment whose keys are `properties`.
    fn fragment(&self, name: &str, version: u8, mut properties: Value) {
        properties["schemaVersion"] = json!({"type": "integer", "const": version});
        let schema = json!({
            "$schema": "http://json-schema.org/draft-07/schema#", "title": name, "type": "object",
            "properties": properties, "required": ["schemaVersion"], "additionalProperties": false,
        });
        self.write(&format!("schemas/fragments/{name}/v{version}.schema.json"), schema.to_string());
    }

    fn base(&self) -> String {
        self.read("items/base.toml")
    }

    fn run(&self, command: &str) -> Outcome {
        let schemas = if self.path("schemas").exists() { "schemas" } else { SCHEMAS };
        let arguments = Vec::from_iter(command.split(' ').chain([
            "--definitions",
            "items",
            "--schemas",
            schemas,
        ]));
        let outcome = items_in(self.0.path(), &arguments, "");
        Outcome { out: outcome.out.replace(&crate::native("items/"), "items/"), ..outcome }
    }

    #[track_caller]
    fn ok(&self, command: &str) -> String {
        let outcome = self.run(command);
        assert_eq!(outcome.status, 0, "{outcome:#?}");
        outcome.out
    }

    /// It must fail, leave the file as it was, and print each of `parts`.
    #[track_caller]
    fn refuses(&self, command: &str, parts: &[&str]) {
        let (before, outcome) = (self.base(), self.run(command));
        let printed = format!("{}{}", outcome.out, outcome.errors);
        assert!(
            outcome.status != 0 && parts.iter().all(|part| printed.contains(part)),
            "{printed}"
        );
        assert_eq!(self.base(), before);
    }

    /// The value in effect at a JSON Pointer into a definition's fragments.
    fn value(&self, id: &str, pointer: &str) -> Value {
        let shown: Value =
            serde_json::from_str(&self.ok(&format!("show {id} --format json"))).unwrap();
        shown[id]["fragments"].pointer(pointer).cloned().unwrap_or_default()
    }

    /// Types into a CSV file that was exported, and has no comma in a field.
    fn type_in(&self, file: &str, cells: &[(&str, &str, &str)]) {
        let text = self.read(file);
        let mut rows = Vec::from_iter(
            text.trim_start_matches('\u{feff}').lines().map(|line| Vec::from_iter(line.split(','))),
        );
        for (id, header, value) in cells {
            let width = rows[0].len();
            let column = rows[0].iter().position(|own| own == header).unwrap_or(width);
            rows.iter_mut().for_each(|row| row.resize(width.max(column + 1), ""));
            rows[0][column] = header;
            if rows.iter().all(|row| row[0] != *id) {
                rows.push([vec![*id], vec![""; rows[0].len() - 1]].concat());
            }
            rows.iter_mut().find(|row| row[0] == *id).unwrap()[column] = value;
        }
        self.write(file, String::from_iter(rows.iter().map(|row| row.join(",") + "\r\n")));
    }

    /// Exports, types and applies.
    #[track_caller]
    fn edit(&self, cells: &[(&str, &str, &str)]) -> String {
        self.ok("sheet export a.csv");
        self.type_in("a.csv", cells);
        self.ok("sheet apply a.csv")
    }
}
