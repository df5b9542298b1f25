//! What `items gen catalog` writes, in each language that loads it.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use item_core::Catalog;
use item_schema::definitions::Definitions;
use item_schema::{Contract, generate};
use tempfile::TempDir;

use crate::python::Packages;
use crate::tools::{Database, run};
use crate::typescript::project::Project;

const FILES: [(&str, &str); 3] = [
    (
        "items.toml",
        "[weapon]\nabstract = true\nfragments.Value.prices.Gold = 12.5\n[iron_sword]\nextends = 'weapon'\naliases = ['sword']\nfragments.Display = { name = \"Sword\", description = \"It's $$ \\\\ sharp\" }",
    ),
    (
        "pt.toml",
        "language = 'pt'\n[text.sword]\n'Display.name' = { text = 'Espada', source = 'Sword' }\n'Display.description' = { text = 'Velha', source = 'Old' }",
    ),
    (
        "de.toml",
        "language = 'de-AT'\ntext.iron_sword.'Display.name' = { text = 'Schwert', source = 'Sword' }",
    ),
];

/// The id and the price of `sword`, its name in `pt_BR`, `de-at` and `de`, and its description in `pt`.
const EXPECTED: &str = "iron_sword|12.5|Espada|Schwert|Sword|It's $$ \\ sharp";

static EXAMPLE: LazyLock<Contract> = LazyLock::new(|| Contract::read("../schemas").unwrap());

fn generated(name: &str) -> String {
    let folder = TempDir::new().unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let files = generate::catalog(&Definitions::read(&EXAMPLE, &folder).unwrap()).unwrap();
    files.files().find(|(own, _)| *own == name).unwrap().1.to_owned()
}

/// `load` gives what a program prints for a catalog, which is the message if it refuses that.
pub fn assert_loads(load: impl Fn(&str) -> String) {
    let json = generated("catalog.json");
    assert_eq!(load(&json).trim_end(), EXPECTED);
    assert_eq!(
        load(&json.replace(r#""fragments":{"#, r#""fragments":{"Newer":{"a":1},"#)).trim_end(),
        EXPECTED
    );
    assert!(
        load(&json.replace(r#""Value":1"#, r#""Value":2"#))
            .contains("the catalog has version 2, and this code 1")
    );
    assert!(load(&json.replace("12.5", "true")).contains("iron_sword.Value"));
    assert!(load("[]").contains("not what `items gen catalog` writes"));
}

#[test]
fn the_game_has_the_same_texts() {
    let catalog = Catalog::from_files(FILES).unwrap();
    let asked = [("name", "pt_BR"), ("name", "de-at"), ("name", "de"), ("description", "pt")];
    let texts = asked
        .map(|(key, language)| catalog.text("sword", &format!("Display.{key}"), language).unwrap());
    assert_eq!(format!("iron_sword|12.5|{}", texts.join("|")), EXPECTED);
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn typescript_loads_it() {
    let project = Project::new("module");
    project.generate("items", &EXAMPLE);
    project.write("main.ts", include_str!("typescript/catalog.ts"));
    project.compile(serde_json::json!({}));
    assert_loads(|json| run(&mut project.node("main.js"), json));
}

#[test]
#[ignore = "needs Python and the wheel"]
fn python_loads_it() {
    let packages = Packages::new([("example", &*EXAMPLE)]);
    assert_loads(|json| {
        run(Command::arg(&mut packages.python(), "interop/python/catalog.py"), json)
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn sql_joins_it_and_replaces_no_table_of_the_users() {
    let (database, script) = (Database::new("catalog"), generated("catalog.sql"));
    database.query(&script.repeat(2));
    let text = |key, language| format!("items_catalog_text(id, 'Display.{key}', '{language}')");
    let texts = [
        text("name", "pt_BR"),
        text("name", "de-at"),
        text("name", "de"),
        text("description", "pt"),
    ]
    .join(", ");
    assert_eq!(database.query(&format!("SELECT definition, fragments #> '{{Value,prices,Gold}}', {texts} FROM items_catalog WHERE id = 'sword'")), EXPECTED);

    database.query("COMMENT ON TABLE items_catalog IS 'Ours'");
    let refusal = database.psql().args(["-c", &script]).output().unwrap();
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("is in the way"));
}
