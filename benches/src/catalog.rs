//! Loading definitions. Each extends one of ten, and has four fragments of its own.

use std::fs;
use std::path::Path;

use item_core::Catalog;
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use crate::measure::{Table, Target, race_parts, time};

const PER_FILE: usize = 1_000;

fn folder(definitions: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    let write = |name: &str, definitions: Map<String, Value>| {
        let text = serde_json::to_string_pretty(&definitions).unwrap();
        fs::write(folder.path().join(format!("{name}.json")), text).unwrap();
    };
    let base = |number| {
        let fragments = json!({
            "Display": {"category": format!("Category.Number{number}")},
            "Durability": {"max": 100},
            "Size": {"shape": ["#", "#"]},
        });
        (format!("base_{number}"), json!({"abstract": true, "fragments": fragments}))
    };
    write("bases", (0..10).map(base).collect());
    let definition = |number: usize| {
        let fragments = json!({
            "Display": {"name": format!("Item {number}"), "description": "One of very many."},
            "Stack": {"max": number % 64 + 1},
            "Weight": {"weight": (number % 100) as f64 / 10.0},
            "Value": {"prices": {"Currency.Gold": number % 1000}},
        });
        let extends = format!("base_{}", number % 10);
        (format!("item_{number}"), json!({"extends": extends, "fragments": fragments}))
    };
    for first in (0..definitions).step_by(PER_FILE) {
        write(&first.to_string(), (first..first + PER_FILE).map(definition).collect());
    }
    folder
}

fn parse(folder: &Path) -> Vec<Value> {
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    files.map(|file| serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap()).collect()
}

pub fn run(table: &mut Table) {
    let (small, large) = (folder(10_000), folder(100_000));
    assert_eq!(Catalog::load(&large).unwrap().len(), 100_000);
    let [ours, floor, tenth] = race_parts(
        10,
        [
            &mut || time(|| Catalog::load(&large).unwrap()),
            &mut || time(|| parse(large.path())),
            &mut || time(|| Catalog::load(&small).unwrap()),
        ],
    );
    let work = "load 100,000 definitions";
    table.ratio(work, ours, ("parsing to `Value`", floor), Target::AtMost(3.0));
    table.ratio(work, ours, ("10,000", tenth), Target::AtMost(12.0));
}
