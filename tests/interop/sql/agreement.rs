//! SQL beside the loader.

use item_core::{ItemData, Registry, StateModule, StateModules, Tag};
use item_model::{Envelope, Json};
use item_schema::Contract;
use item_tests::{exported, tree};

use crate::tools::Database;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[allow(clippy::duplicated_attributes, reason = "clippy takes the two `to` for one")]
#[item(version = 3)]
#[item(migrate(
    to = 2,
    rename("old.inner.count", "stats.deep.count"),
    rename("grid[][].w", "grid[][].weight"),
    add("grid[][].lit", false),
    replace("moods[]", "Sad", "Calm"),
    remove("old")
))]
#[item(migrate(
    to = 3,
    replace("stats.deep.count", 15, 16),
    replace("tag", "Old.Kin", "New.Kin"),
    replace("note", null, "none"),
    replace("note", "Draft", "final"),
    remove("grid[][].junk.x"),
    rename("Label", "label")
))]
pub struct Gadget {
    stats: Option<Stats>,
    grid: Option<Vec<Option<Vec<Option<Cell>>>>>,
    moods: Option<Vec<Mood>>,
    tag: Option<Tag>,
    note: Option<String>,
    label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Stats {
    deep: Option<Deep>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Deep {
    count: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Cell {
    weight: Option<u8>,
    lit: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
enum Mood {
    Calm,
    Wild,
}

pub const MIGRATES: &[&str] = &[
    r#"{"moods": ["EÉtat::Sad"]}"#,
    r#"{}"#,
    r#"{"old": {"inner": {"count": 15.0, "other": 1}}, "unknown": [1.10, 1e40]}"#,
    r#"{"old": {"inner": {"count": "15"}}, "stats": null}"#,
    r#"{"old": {"inner": {"count": null}}, "stats": {"deep": null, "kept": 1}}"#,
    r#"{"old": {"inner": null}, "stats": null, "grid": null, "moods": null}"#,
    r#"{"OLD": {"Inner": {"COUNT": 3}}, "Stats": {"DEEP": {}}}"#,
    r#"{"old": {"EOld::inner": {"count": 3}}}"#,
    r#"{"old": {"EOld::inner": {"count": 3}, "second": 1}}"#,
    r#"{"schemaVersion": 1.0, "EKey::note": "Draft"}"#,
    r#"{"grid": [[{"w": 1}, null, {"W": 2, "Lit": true}, {"lit": null}], [], null, [{}]]}"#,
    r#"{"grid": [[{"junk": {"x": 1, "y": 2}}, {"junk": null}]]}"#,
    r#"{"grid": [], "moods": []}"#,
    r#"{"moods": ["Wild", "Sad", "sAD", "EMood::sad"]}"#,
    r#"{"moods": ["::Sad", "a b::Sad", "A::B::Sad", "xSad", null, 1, ["Sad"]]}"#,
    r#"{"tag": "oLD.kIN", "note": null, "Label": "a"}"#,
    r#"{"tag": "Old.\u212Ain", "note": "draft", "label": "a"}"#,
    r#"{"tag": "Old.K\u0130n", "note": "Draft"}"#,
    r#"{"SchemaVersion": "2", "stats": {"deep": {"count": 15}}, "moods": ["Sad"]}"#,
    r#"{"schemaVersion": 2, "stats": {"deep": {"count": "015"}}}"#,
];

pub const STICKS: &[&str] = &[
    r#"{"old": 1}"#,
    r#"{"old": {"inner": ["count"]}}"#,
    r#"{"old": {"inner": {"count": 1}}, "stats": {"deep": {"Count": null}}}"#,
    r#"{"old": {"inner": {"count": 1}}, "stats": []}"#,
    r#"{"old": {}, "Old": {}}"#,
    r#"{"grid": {}}"#,
    r#"{"grid": [{"w": 1}]}"#,
    r#"{"grid": [[{"w": 1}, "w"]]}"#,
    r#"{"grid": [[{"w": 1, "weight": 2}]]}"#,
    r#"{"moods": ["Sad"], "grid": [[{"junk": 1}]]}"#,
    r#"{"moods": "Sad"}"#,
    r#"{"schemaVersion": 1, "SchemaVersion": 1}"#,
    r#"{"schemaVersion": 1.5}"#,
    r#"{"schemaVersion": null}"#,
    r#"{"schemaVersion": 0}"#,
    r#"{"schemaVersion": 1e30}"#,
    r#"[]"#,
];

/// The list as the loader's own steps leave it, or `None` if they cannot apply.
fn migrated(registry: &Registry, list: &str) -> Option<Json> {
    let [raw]: [&serde_json::value::RawValue; 1] = serde_json::from_str(list).unwrap();
    let entry = Envelope::open(raw);
    let (version, mut data) =
        entry.version.zip(entry.data).filter(|_| entry.problems.first_fatal().is_none())?;
    for migration in
        &registry.types().next().unwrap().described().migrations[version as usize - 1..]
    {
        migration.steps.iter().try_for_each(|step| step.apply(&mut data)).ok()?;
    }
    Some(Json::array([Envelope::seal("Gadget", 3, data, entry.others)]))
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_step_does_in_sql_what_it_does_in_the_loader() {
    let registry = Registry::builder().module::<Gadget>().build().unwrap();
    let list = |data: &&str| format!(r#"[{{"StructName": "Gadget", "Data": {data}}}]"#);
    let lists: Vec<String> = MIGRATES.iter().chain(STICKS).map(list).collect();
    let database = Database::new("agreement");
    database.store(&lists);
    database.apply(&Contract::read(exported(&registry)).unwrap());
    database.query("CALL items_migrate()");

    let load = |list: &str| StateModules::from_json_with(&registry, list).unwrap();
    let mut stuck = Vec::new();
    for (index, (before, after)) in lists.iter().zip(database.lists()).enumerate() {
        let expected = migrated(&registry, before);
        assert_eq!(expected.is_some(), index < MIGRATES.len(), "{before}");
        // The steps apply to some that the game then holds, since they are invalid.
        let expected = expected.filter(|_| load(before).get::<Gadget>().is_some());
        stuck.extend(expected.is_none().then(|| (index + 1).to_string()));
        assert_eq!(tree(&after), expected.unwrap_or_else(|| tree(before)), "{before}");
        assert_eq!(load(&after).get::<Gadget>(), load(before).get::<Gadget>(), "{before}");
    }
    assert_eq!(database.query("SELECT handle FROM items_stuck ORDER BY 1"), stuck.join("\n"));
}
