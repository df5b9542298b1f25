//! Search paths, dumps, rights and row-level security, and the index beside running saves.

use std::process::Command;

use item_schema::generate::Table;
use serde_json::json;

use super::backfill::writer;
use super::{Folder, example, new_relic, old_relic, prepared, refusal, stored, with};
use crate::tools::{Database, run, script};

/// A role that may use the schema, and has its name.
struct Role<'a> {
    database: &'a Database,
    name: String,
}

impl Role<'_> {
    fn new(database: &Database) -> Role<'_> {
        let name = database.query("SELECT current_schema()");
        database.query(&format!("CREATE ROLE {name}; GRANT USAGE ON SCHEMA {name} TO {name}"));
        Role { database, name }
    }

    fn query(&self, sql: &str) -> String {
        self.database.query(&format!("SET ROLE {};\n{sql}", self.name))
    }
}

impl Drop for Role<'_> {
    fn drop(&mut self) {
        let sql = format!("DROP OWNED BY {0}; DROP ROLE {0}", self.name);
        _ = self.database.psql().args(["-c", &sql]).output();
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_views_and_functions_work_under_any_search_path() {
    let unreal = json!([{"structName": "relicstate", "data": {"State": "E::awakened", "Desire": "7"}},
        {"StructName": "CorruptedState", "Data": {"CorruptedMod": {"VALUE": 1.5}}}]);
    let lists = [json!([old_relic()]), unreal, json!([with(old_relic(), "echoMods", json!(3))])];
    let database = prepared("path", &example(), &lists);
    let schema = database.query("SELECT current_schema()");
    let views = database.query("SELECT viewname FROM pg_views WHERE schemaname = current_schema()");
    let mut queries: Vec<String> =
        views.lines().map(|view| format!("TABLE {schema}.{view};")).collect();
    queries.push(format!("SELECT {schema}.items_migrate_list('{}');", lists[1]));
    let queries = queries.concat();
    let elsewhere = |sql: &str| database.query(&format!("SET search_path = '';\n{sql}"));
    assert_eq!(elsewhere(&queries), database.query(&queries));

    elsewhere(&format!("CALL {schema}.items_migrate(2)"));
    assert_eq!(stored(&database)[0], json!([new_relic()]));
    assert_eq!(database.query("SELECT count(*) FROM items_remaining"), "0");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_table_may_be_further_along_the_path_than_the_functions_whose_schema_has_any_name() {
    let database = Database::new("further");
    database.store(&[json!([old_relic()]).to_string()]);
    let schema = database.query("SELECT current_schema()");
    let odd = format!(r#""{schema} A.'""\ $$""#);
    let functions = script(&example(), &Table::default());
    let count = database.query(&format!(
        "CREATE SCHEMA {odd}; SET search_path = {odd}, {schema};\n{functions}
         SET search_path = ''; CALL {odd}.items_migrate();
         SELECT count(state) FROM {odd}.items_relic_state; DROP SCHEMA {odd} CASCADE"
    ));
    assert_eq!((&*count, stored(&database)), ("1", vec![json!([new_relic()])]));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_dump_with_a_materialized_view_restores() {
    let database = prepared("dump", &example(), &[json!([old_relic()])]);
    database.query("CREATE MATERIALIZED VIEW report AS TABLE items_relic_state");
    let (schema, before) =
        (database.query("SELECT current_schema()"), database.query("TABLE report"));
    let url = std::env::var("DATABASE_URL").unwrap();
    let dump = run(Command::new("pg_dump").args(["--schema", &schema, &url]), "");

    database.query(&format!("DROP SCHEMA {schema} CASCADE;\n{dump}"));
    assert!(before.starts_with("1|Sealed|7|100|"), "{before}");
    assert_eq!(database.query("TABLE report"), before);
    database.query("CALL items_migrate()");
    assert_eq!(stored(&database), [json!([new_relic()])]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn views_apply_row_level_security_unless_they_are_given_the_owners_rights() {
    let flag = json!({"type": "boolean", "default": false});
    let folder = Folder::new();
    folder.version("Rune", 1, json!({"lit": flag})).version("Seal", 1, json!({}));
    let list = ["Rune", "Seal", "Late"].map(|name| json!({"StructName": name, "Data": {}}));
    let database = prepared("policies", &folder.contract(), &[json!(list), json!(list)]);
    let reader = Role::new(&database);
    database.query(
        "ALTER TABLE persistence_items ENABLE ROW LEVEL SECURITY;
         CREATE POLICY first ON persistence_items USING (handle = 1);
         GRANT SELECT ON persistence_items, items_rune, items_seal TO PUBLIC",
    );
    assert_eq!(reader.query("SELECT count(*) FROM items_rune"), "1");
    let table = Table { owner_rights: true, ..Table::default() };
    database.query(&script(&folder.contract(), &table));
    assert_eq!(reader.query("SELECT count(*) FROM items_rune"), "2");
    database.query("ALTER VIEW items_seal SET (security_barrier)");

    // One view is made anew, one is replaced, and one is new.
    folder.version("Rune", 2, json!({"glows": flag})).version("Late", 1, json!({}));
    folder.steps("Rune", 2, json!([{"op": "rename", "from": "lit", "to": "glows"}]));
    database.apply(&folder.contract());
    database.query("GRANT SELECT ON items_late TO PUBLIC");
    for view in ["items_rune", "items_seal", "items_late"] {
        assert_eq!(reader.query(&format!("SELECT handle FROM {view}")), "1", "{view}");
    }
    let options = "SELECT reloptions FROM pg_class WHERE oid = 'items_seal'::regclass";
    assert_eq!(database.query(options), "{security_barrier=true,security_invoker=true}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_view_that_is_made_anew_keeps_its_owner() {
    let folder = Folder::new();
    folder.version("Rune", 1, json!({"lit": {"type": "boolean"}}));
    let database = prepared("owner", &folder.contract(), &[]);
    let owner = Role::new(&database);
    database.query(&format!("ALTER VIEW items_rune OWNER TO {}", owner.name));
    folder.version("Rune", 2, json!({})).steps("Rune", 2, json!([{"op": "remove", "path": "lit"}]));
    database.apply(&folder.contract());
    let found =
        "SELECT relowner::regrole, relnatts FROM pg_class WHERE oid = 'items_rune'::regclass";
    assert_eq!(database.query(found), format!("{}|1", owner.name));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_role_that_may_only_update_the_table_can_run_the_backfill() {
    let database = prepared("rights", &example(), &[json!([old_relic()])]);
    let operator = Role::new(&database);
    database.query("GRANT SELECT, UPDATE ON persistence_items TO PUBLIC");
    operator.query("CALL items_migrate()");
    assert_eq!(stored(&database), [json!([new_relic()])]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_index_whose_build_was_stopped_is_built_again_while_saves_go_on() {
    let database = Database::new("invalid_index");
    database.store(&["[]".to_owned(), "[]".to_owned()]);
    let index = "persistence_items_state_modules_gin";
    let failing =
        format!("CREATE UNIQUE INDEX CONCURRENTLY {index} ON persistence_items (state_modules)");
    refusal(&database, &failing);
    let indexes = "SELECT indexrelid::regclass, indisvalid FROM pg_index
                   WHERE indrelid = 'persistence_items'::regclass AND NOT indisprimary";
    assert_eq!(database.query(indexes), format!("{index}|f"));

    // The drop waits for a long transaction. Another save must not queue up behind it.
    let mut long = writer(&database, "LOCK persistence_items IN ROW EXCLUSIVE MODE");
    std::thread::scope(|scope| {
        let applying = scope.spawn(|| database.apply(&example()));
        let is_waiting = "SELECT count(*) > 0 FROM pg_locks AS held JOIN pg_locks AS awaited USING (pid)
                          WHERE held.relation = 'persistence_items'::regclass AND NOT awaited.granted";
        while database.query(is_waiting) == "f" && !applying.is_finished() {}
        let save = "BEGIN; LOCK persistence_items IN ROW EXCLUSIVE MODE NOWAIT; COMMIT";
        let saved = database.psql().args(["-c", save]).status().unwrap();
        drop(long.stdin.take());
        assert!(long.wait().unwrap().success() && saved.success());
    });
    assert_eq!(database.query(indexes), format!("{index}|t"));
}
