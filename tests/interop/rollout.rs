//! Three builds of a client play at once against the example backend, on PostgreSQL.
//!
//! From `old` to `middle` there is a rename, a scale and a split. `new` adds a module, a variant and two keys.

use std::thread;

use serde_json::{Value, json};

use crate::backend::Backend;
use crate::tools::Database;

const ROUNDS: u32 = 15;

/// Stands in for `FJsonObjectConverter`. It drops what it does not know, keeps its defaults for what is missing, and echoes the version.
struct Game<'a> {
    backend: &'a Backend,
    build: &'static str,
    /// A default value of each of its structs. A list has one element, which is the default of each.
    structs: Value,
}

/// An item in a game's memory.
struct Item {
    handle: u32,
    sent: String,
    modules: Value,
}

fn import(default: &Value, json: &Value) -> Value {
    match (default, json) {
        (Value::Object(fields), _) => {
            fields.iter().map(|(key, default)| (key.clone(), import(default, &json[key]))).collect()
        }
        (Value::Array(one), _) => {
            json.as_array().into_iter().flatten().map(|json| import(&one[0], json)).collect()
        }
        (_, Value::Null) => default.clone(),
        _ => json.clone(),
    }
}

impl Game<'_> {
    fn all(backend: &Backend) -> [Game<'_>; 3] {
        let binding = json!({"schemaVersion": 2, "owner": "", "windowMs": 0});
        let note = json!({"schemaVersion": 1, "text": ""});
        let old = json!({
            "Binding": {"schemaVersion": 1, "owner": "", "window": 0, "debug": 0},
            "Gear": {"schemaVersion": 1, "quality": "Plain", "level": 1, "mods": [{"id": "", "tier": 0}], "note": null},
        });
        let middle = json!({
            "Binding": binding, "Note": note,
            "Kit": {"schemaVersion": 2, "quality": "Plain", "level": 1, "mods": [{"id": "", "rank": 0}]},
        });
        let new = json!({
            "Binding": binding, "Note": note, "Crafted": {"schemaVersion": 1, "by": ""},
            "Kit": {"schemaVersion": 2, "quality": "Plain", "level": 1, "mods": [{"id": "", "rank": 0, "locked": false}], "glow": 0},
        });
        [("old", old), ("middle", middle), ("new", new)].map(|(build, structs)| Game {
            backend,
            build,
            structs,
        })
    }

    fn load(&self, handle: u32) -> Item {
        let (status, answer) =
            self.backend.request("GET", &format!("/clients/{}/items/{handle}", self.build), "");
        assert_eq!(status, 200, "{answer}");
        self.item(handle, &answer)
    }

    fn item(&self, handle: u32, answer: &Value) -> Item {
        let sent = answer["modules"].as_str().unwrap().to_owned();
        let list: Vec<Value> = serde_json::from_str(&sent).unwrap();
        let modules = list.iter().filter_map(|entry| {
            let name = entry["StructName"].as_str()?;
            Some((name, import(self.structs.get(name)?, &entry["Data"])))
        });
        Item { handle, modules: modules.collect(), sent }
    }

    /// Gives the rule of each flag.
    fn save(&self, item: &mut Item) -> Vec<String> {
        let modules = item.modules.as_object().unwrap().iter();
        let list: Value =
            modules.map(|(name, data)| json!({"structName": name, "data": data})).collect();
        let body = json!({"sent": item.sent, "modules": list.to_string()});
        let (status, answer) = self
            .backend
            .post(&format!("/clients/{}/items/{}", self.build, item.handle), &body.to_string());
        assert_eq!(status, 200, "{answer}");
        *item = self.item(item.handle, &answer);
        answer["flags"]
            .as_array()
            .unwrap()
            .iter()
            .map(|flag| flag["rule"].as_str().unwrap().to_owned())
            .collect()
    }
}

fn row(quality: &str, [window, level, glow, rank]: [u32; 4], note: &str) -> Value {
    let mods = json!([{"id": "fire", "rank": rank, "locked": true}, {"id": "frost", "rank": 1, "locked": false}]);
    json!([
        {"StructName": "Binding", "Data": {"schemaVersion": 2, "owner": "Ada", "windowMs": window}},
        {"StructName": "Kit", "Data": {"schemaVersion": 2, "quality": quality, "level": level, "mods": mods, "glow": glow}},
        {"StructName": "Note", "Data": {"schemaVersion": 1, "text": note}},
        {"StructName": "Crafted", "Data": {"schemaVersion": 1, "by": "Bo"}},
        {"StructName": "Future", "Data": {"schemaVersion": 3, "n": 1}},
    ])
}

#[test]
#[ignore = "needs .NET and PostgreSQL"]
fn each_edit_of_three_builds_arrives_and_nothing_else_changes() {
    let database = Database::new("rollout");
    let oldest = json!([{"StructName": "Binding", "Data": {"schemaVersion": 1, "owner": "Ada", "window": 5}}]);
    let (plain, mythic) =
        (row("Plain", [7_200_500, 1, 0, 2], "Mine"), row("Mythic", [1500, 90, 3, 2], "Mine"));
    database.store(&[&plain, &mythic, &oldest].map(Value::to_string));
    let stored =
        |handle: usize| serde_json::from_str::<Value>(&database.lists()[handle - 1]).unwrap();
    let program = Backend::built_on("Rollout", &item_tests::clients::contract());
    let backend = Backend::on(&program, &database);
    let games = Game::all(&backend);
    let [old, middle, new] = &games;

    // To load and save changes nothing.
    for (game, handle) in games.iter().flat_map(|game| [1, 2, 3].map(|handle| (game, handle))) {
        assert_eq!(game.save(&mut game.load(handle)), [""; 0]);
    }
    assert_eq!([1, 2, 3].map(stored), [plain, mythic, oldest]);

    // Each counts in a key of its own on one item, and is never told of the others' saves but by its own.
    thread::scope(|scope| {
        for (game, module, key) in
            [(old, "Gear", "level"), (middle, "Binding", "windowMs"), (new, "Kit", "glow")]
        {
            scope.spawn(move || {
                let mut item = game.load(1);
                for _ in 0..ROUNDS {
                    item.modules[module][key] =
                        json!(item.modules[module][key].as_u64().unwrap() + 1);
                    assert_eq!(game.save(&mut item), [""; 0]);
                }
            });
        }
    });
    let counted = |rank| [7_200_500 + ROUNDS, 1 + ROUNDS, ROUNDS, rank];
    assert_eq!(stored(1), row("Plain", counted(2), "Mine"));

    // Support changes a row while the old build has it, and that build edits through the rename and the split.
    let mut item = old.load(1);
    database.query(r#"UPDATE persistence_items SET state_modules = jsonb_set(state_modules, '{1,Data,quality}', '"Fine"') WHERE handle = 1"#);
    item.modules["Gear"]["mods"][0]["tier"] = json!(9);
    item.modules["Gear"]["note"]["text"] = json!("Ours");
    assert_eq!(old.save(&mut item), [""; 0]);
    assert_eq!(stored(1), row("Fine", counted(9), "Ours"));

    // The new variant hides the gear from the old build, which can neither lose nor replace it.
    let mut item = old.load(2);
    assert_eq!(
        item.modules,
        json!({"Binding": {"schemaVersion": 1, "owner": "Ada", "window": 2, "debug": 0}})
    );
    item.modules["Binding"]["window"] = json!(60);
    item.modules["Gear"] = import(&old.structs["Gear"], &json!({}));
    assert_eq!(old.save(&mut item), ["hidden"]);
    assert_eq!(stored(2), row("Mythic", [60_000, 90, 3, 2], "Mine"));

    // The new build edits a row of version 1, which is scaled once.
    let mut item = new.load(3);
    item.modules["Binding"]["owner"] = json!("Bo");
    assert_eq!(new.save(&mut item), [""; 0]);
    assert_eq!(stored(3)[0]["Data"], json!({"schemaVersion": 2, "owner": "Bo", "windowMs": 5000}));

    assert_eq!(backend.request("GET", "/clients/older/items/1", "").0, 404);
    assert_eq!(backend.post("/clients/old/items/1", r#"{"modules": "[]"}"#).0, 400);
    assert_eq!(backend.post("/clients/old/items/1", r#"{"sent": "[]", "modules": "null"}"#).0, 400);
}
