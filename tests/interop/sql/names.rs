//! Tables, keys and values of any name.

use item_schema::generate::Table;
use serde_json::{Value, json};

use super::{Folder, example, new_relic, old_relic, prepared, rows};
use crate::tools::{Database, script};

const ODD: &str = "a'b\"c\\ $$ $q$ ${key} -- /* /*schema*/ :x %s;\n\r\\q é\\";

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

#[test]
#[ignore = "needs PostgreSQL"]
fn quotes_and_comment_marks_stay_text_under_either_string_setting() {
    let [old, new, added] = ["old", "new", "added"].map(|key| format!("{key}{ODD}"));
    let text =
        json!({"type": "string", "pattern": "^[^\\x00]*$", "description": ODD, "default": ODD});
    let folder = Folder::new();
    let steps = json!([
        {"op": "rename", "from": old, "to": new},
        {"op": "replace", "path": new, "old": ODD, "new": new},
        {"op": "add", "path": added, "value": {ODD: ODD}},
    ]);
    folder.version("Odd", 2, json!({&new: text, "missing": text})).steps("Odd", 2, steps);
    folder.version("Hooked", 2, json!({})).steps("Hooked", 2, json!([{"op": "hook", "name": ODD}]));

    let names = ["table", "column", "key"].map(|name| format!("{name}{ODD}"));
    let [table, column, key] = names.clone();
    let script = script(&folder.contract(), &Table { table, column, key, ..Table::default() });
    let [table, column, key] = names.map(|name| quoted(&name));
    let hooked = json!({"StructName": "Hooked", "Data": {}});
    let list = json!([{"StructName": "Odd", "Data": {&old: ODD}}, hooked]);
    for setting in ["on", "off"] {
        let database = Database::new(&format!("odd_{setting}"));
        database.query(&format!(
            "CREATE TABLE {table} ({key} int PRIMARY KEY, {column} jsonb);
             INSERT INTO {table} VALUES (1, $list${list}$list$);
             SET standard_conforming_strings = {setting};\n{script}\nCALL items_migrate();"
        ));
        let data = json!({"schemaVersion": 2, &new: new, &added: {ODD: ODD}});
        assert_eq!(
            rows(&database, &format!("SELECT {column} AS list FROM {table}")),
            json!([{"list": [{"StructName": "Odd", "Data": data}, hooked]}])
        );
        let query =
            "SELECT missing, col_description('items_odd'::regclass, 2) AS docs FROM items_odd";
        assert_eq!(rows(&database, query), json!([{"missing": ODD, "docs": ODD}]));
        let stuck = rows(&database, "SELECT reason FROM items_stuck");
        assert!(stuck[0]["reason"].as_str().unwrap().contains(ODD), "{stuck}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_table_in_another_schema_is_migrated_by_a_key_of_any_type() {
    for kind in ["uuid", "text"] {
        let (home, elsewhere) = (Database::new(kind), Database::new(&format!("{kind}_caller")));
        let schema = home.query("SELECT current_schema()");
        home.query(&format!(
            "CREATE TABLE gear (head {kind} PRIMARY KEY, changed jsonb);
             INSERT INTO gear SELECT md5(n::text)::{kind}, '[{}]' FROM generate_series(1, 7) AS n",
            old_relic()
        ));
        // The columns are named as the procedure's variables are.
        let table = Table {
            table: format!("{schema}.gear"),
            column: "changed".into(),
            key: "head".into(),
            ..Table::default()
        };
        elsewhere.query(&script(&example(), &table));
        elsewhere.query(&format!("CALL {schema}.items_migrate(3)"));
        assert_eq!(
            rows(&home, "SELECT changed, count(*) FROM gear GROUP BY 1"),
            json!([{"changed": [new_relic()], "count": 7}])
        );
        assert_eq!(
            elsewhere.query(&format!("SELECT count(state) FROM {schema}.items_relic_state")),
            "7"
        );
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn long_and_colliding_names_each_get_a_view_and_a_column() {
    let long = "x".repeat(70);
    let modules = [&format!("{long}a"), &format!("{long}b"), "MaxHp", "Max_Hp", "Stuck"];
    let keys = [&format!("{long}a"), &format!("{long}b"), "maxHp", "max_hp", "handle"];
    let flag = json!({"type": "boolean", "default": false});
    let folder = Folder::new();
    for (module, key) in modules.iter().zip(keys) {
        folder.version(module, 2, keys.iter().map(|key| (*key, flag.clone())).collect());
        folder.steps(module, 2, json!([{"op": "add", "path": key, "value": true}]));
    }
    let list: Value = modules.iter().map(|name| json!({"StructName": name, "Data": {}})).collect();
    let database = prepared("collide", &folder.contract(), &[list]);
    let views = database.query(
        "SELECT quote_ident(viewname) FROM pg_views
         WHERE schemaname = current_schema() AND viewname NOT IN ('items_stuck', 'items_remaining', 'items_versions', 'items_violations', 'items_invalid')",
    );
    let mut found: Vec<String> =
        views.lines().map(|view| database.query(&format!("TABLE {view}"))).collect();
    found.sort();
    assert_eq!(found, ["1|f|f|f|f|t", "1|f|f|f|t|f", "1|f|f|t|f|f", "1|f|t|f|f|f", "1|t|f|f|f|f"]);
}
