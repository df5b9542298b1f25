//! The backfill at the limit of a list's size. The corpus has the limit of nesting.

use serde_json::{Value, json};

use super::{Folder, prepared, rows, stored};

const MAX_BYTES: usize = 16 << 20;

#[test]
#[ignore = "needs PostgreSQL"]
fn an_entry_that_would_take_its_list_past_16_mib_stays_and_stops_nothing() {
    let text = json!({"type": "string"});
    let folder = Folder::new();
    folder.version("Note", 1, json!({"a": text})).version("Note", 2, json!({"a": text, "b": text}));
    folder.steps("Note", 2, json!([{"op": "add", "path": "b", "value": ""}]));
    folder.version("Flag", 1, json!({})).version("Flag", 2, json!({})).steps("Flag", 2, json!([]));

    let list = |note: Value, flag: u8| {
        json!([{"StructName": "Note", "Data": note},
               {"StructName": "Flag", "Data": {"schemaVersion": flag}}])
    };
    let old = |text: &str| json!({"schemaVersion": 1, "a": text});
    let new = |text: &str| json!({"schemaVersion": 2, "a": text, "b": ""});
    // The game loads the text that `jsonb` prints, which has a space after each comma and colon.
    let bare = list(new(""), 2).to_string();
    let room = MAX_BYTES - bare.len() - bare.matches([',', ':']).count();
    let (fits, too_long) = ("x".repeat(room), "x".repeat(room + 1));

    let lists = [&*too_long, &fits, ""].map(|text| list(old(text), 1));
    let database = prepared("size", &folder.contract(), &lists);
    database.query(&format!(
        "ALTER TABLE persistence_items ADD CHECK (octet_length(state_modules::text) <= {MAX_BYTES});
         CALL items_migrate()"
    ));

    let expected = [old(&too_long), new(&fits), new("")].map(|note| list(note, 2));
    // `assert_eq!` would print them.
    assert!(stored(&database) == expected);
    assert_eq!(
        rows(&database, "SELECT handle, entry, module FROM items_stuck"),
        json!([{"handle": 1, "entry": 0, "module": "Note"}])
    );
    assert_eq!(database.query("TABLE items_remaining"), "");
}
