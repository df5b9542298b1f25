//! Definition files, as the game reads them and as a designer checks them from the contract.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use item_core::{Catalog, CatalogError, DefinitionId, Fragment, Registry, Tag};
use item_schema::Contract;
use item_tests::exported;
use serde_json::json;
use tempfile::TempDir;

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Blade {
    #[item(max = 100)]
    edge: u8,
    #[item(default)]
    runes: Vec<String>,
    #[item(default)]
    bonuses: BTreeMap<Tag, f64>,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Recipe {
    needs: Vec<DefinitionId>,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(version = 2, migrate(to = 2, rename("hp", "health")))]
struct Food {
    health: u16,
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    Registry::builder().fragment::<Blade>().fragment::<Recipe>().fragment::<Food>().build().unwrap()
});

static SCHEMAS: LazyLock<Contract> = LazyLock::new(|| Contract::read(exported(&REGISTRY)).unwrap());

/// Loads a folder of these files, and asserts that the contract alone gives the same verdict.
#[track_caller]
fn judge(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Catalog, CatalogError> {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }
    let loaded = Catalog::load_with(&REGISTRY, &folder);
    assert_eq!(SCHEMAS.validate_definitions(&folder), loaded.clone().map(|all| all.len()));
    loaded
}

#[track_caller]
fn load(toml: &str) -> Catalog {
    judge(&[("items.toml", toml)]).unwrap()
}

/// Each as `line:column: message`.
#[track_caller]
fn problems(name: &str, text: &str) -> Vec<String> {
    let error = judge(&[(name, text)]).unwrap_err();
    let lines = error.problems().iter().map(|problem| {
        let (line, column) = problem.position().unwrap_or_default();
        format!("{line}:{column}: {}", problem.message())
    });
    lines.collect()
}

const FAMILY: &str = r#"
[weapon]
abstract = true
fragments.Blade = { runes = ["a", "b"], bonuses = { Fire = 1, Frost = 2 } }
fragments.Food = { health = 1 }

[sword]
extends = "weapon"
fragments.Blade = { edge = 7, runes = ["c"], bonuses = { Frost = 3.5 } }

[dagger]
extends = "sword"
without = ["Food"]
"#;

#[test]
fn a_child_overrides_structs_and_maps_by_key_and_lists_whole() {
    let catalog = load(FAMILY);
    let bonuses = [("Fire", 1.0), ("Frost", 3.5)].map(|(tag, own)| (tag.parse().unwrap(), own));
    let blade = Blade { edge: 7, runes: vec!["c".to_owned()], bonuses: bonuses.into() };
    let [sword, dagger] = ["sword", "dagger"].map(|id| catalog.get(id).unwrap());
    assert_eq!((sword.blade(), sword.food()), (Some(&blade), Some(&Food { health: 1 })));
    assert_eq!((dagger.blade(), dagger.food()), (Some(&blade), None));
}

#[test]
fn an_abstract_definition_may_lack_keys_and_is_no_item() {
    let catalog = load(FAMILY);
    assert!(catalog.get("weapon").is_none() && catalog.is_abstract("weapon"));
    assert_eq!(
        catalog.iter().map(|one| one.id().as_str()).collect::<Vec<_>>(),
        ["dagger", "sword"]
    );
}

#[test]
fn format_order_and_folders_make_no_difference() {
    let children = json!({
        "$schema": "../schemas/definitions.schema.json",
        "dagger": {"extends": "sword", "without": ["Food"]},
        "sword": {
            "fragments": {"Blade": {"bonuses": {"Frost": 3.5}, "edge": 7, "runes": ["c"]}},
            "extends": "weapon",
        },
    });
    let split = judge(&[
        ("a.json", &*children.to_string()),
        ("z/deep/base.TOML", FAMILY.split("[sword]").next().unwrap()),
        ("notes.txt", "not a definition"),
        (".hidden/draft.toml", "[["),
        ("definitions.schema.json", r#"{"type": "object"}"#),
    ]);
    assert!(split.unwrap().iter().eq(load(FAMILY).iter()));
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_catalog() {
    let windows = format!("\u{feff}{}", FAMILY.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shouted = FAMILY.replace("Blade", "BLADE").replace("extends", "Extends");
    let respelled = shouted.replace("edge = 7", "Edge = 7.0");
    for bytes in [windows.into_bytes(), utf16, respelled.into_bytes()] {
        assert!(judge(&[("items.toml", bytes)]).unwrap().iter().eq(load(FAMILY).iter()));
    }
}

#[test]
fn a_fragment_is_at_the_current_version_unless_it_says_otherwise() {
    let catalog = load(
        "new.fragments.Food = { health = 5 }\nold.fragments.Food = { schemaVersion = 1, hp = 5 }",
    );
    assert!(catalog.iter().map(|one| one.food()).eq([Some(&Food { health: 5 }); 2]));
}

#[test]
fn every_mistake_is_reported_once_in_one_run() {
    let file = r#"[sword]
fragments.Blad = { edge = 1 }
[axe]
fragments.Blade = { edge = 101, rune = [] }
[club]
extends = "swrd"
[stew]
fragments.Recipe = { needs = ["axe", "axes", "base"] }
fragments.Food = { schemaVersion = 3 }
[base]
abstract = true
without = ["Food"]
[spear]
extend = "axe"
fragments.Blade = {}
[child]
extends = "axe"
"#;
    assert_eq!(
        problems("items.toml", file),
        [
            r#"2:11: sword.Blad: no such fragment; did you mean "Blade"?"#,
            "4:21: axe.Blade.edge: expected an integer from 0 to 100, found 101",
            r#"4:33: axe.Blade.rune: unknown key; did you mean "runes"?"#,
            r#"6:1: club.extends: no definition is named "swrd"; did you mean "sword"?"#,
            r#"8:38: stew.Recipe.needs[1]: no definition is named "axes"; did you mean "axe"?"#,
            r#"8:46: stew.Recipe.needs[2]: no item is a "base", since that is abstract"#,
            "9:20: stew.Food.schemaVersion: expected a version up to 2, found 3",
            "12:12: base.without: it inherits no Food",
            r#"14:1: spear.extend: unknown key; did you mean "extends"?"#,
            "15:11: spear.Blade.edge: expected an integer from 0 to 100, found no such key",
        ]
    );
}

#[test]
fn a_cycle_is_reported_once_with_its_members() {
    let file = "a.extends = 'b'\nb.extends = 'a'\nc.extends = 'a'\nd.extends = 'd'";
    assert_eq!(
        problems("items.toml", file),
        [
            "1:3: a.extends: this is a cycle: a extends b extends a",
            "4:3: d.extends: this is a cycle: d extends d"
        ]
    );
}

#[test]
fn a_long_line_of_ancestors_needs_no_stack() {
    let line = |number: u32| format!("d{number}.extends = 'd{}'\n", number + 1);
    let file = (0..20_000).map(line).collect::<String>() + "d20000.fragments.Food.health = 3";
    assert_eq!(load(&file).get("d0").unwrap().food(), Some(&Food { health: 3 }));
}

#[test]
fn a_repeated_id_names_the_other_file() {
    let error = judge(&[("a.toml", "[sword]"), ("b.json", r#"{"sword": {}}"#)]).unwrap_err();
    let [problem] = error.problems() else { panic!("{error}") };
    assert!(problem.file().ends_with("b.json") && problem.message().ends_with("a.toml"), "{error}");
    assert_eq!(problems("items.json", r#"{"sword": {}, "sword": {}}"#).len(), 1);
}

#[test]
fn an_alias_means_its_definition_in_every_look_up() {
    let file = r#"
        base = { abstract = true, aliases = ["old_base"], fragments.Food.health = 1 }
        pie = { extends = "old_base", aliases = ["tart", "flan"] }
        feast = { extends = "tart", fragments.Recipe.needs = ["flan"] }
    "#;
    let catalog = judge(&[("items.toml", file), ("retired.txt", "cake")]).unwrap();
    for name in ["pie", "tart", "flan"] {
        assert_eq!(catalog.get(name).unwrap().id().as_str(), "pie");
    }
    let feast = catalog.get("feast").unwrap();
    assert_eq!(feast.food(), Some(&Food { health: 1 }));
    assert_eq!(feast.recipe().unwrap().needs[0].as_str(), "pie");
    assert!(catalog.is_abstract("old_base") && catalog.get("old_base").is_none());
    assert_eq!((catalog.len(), catalog.iter().len()), (2, 2));
}

#[test]
fn an_id_in_a_fragment_follows_an_alias_wherever_it_stands() {
    #[derive(Clone, Debug, PartialEq, Fragment)]
    #[item(register = false)]
    struct Menu {
        #[item(default = DefinitionId::new("tart").unwrap())]
        special: DefinitionId,
        side: Option<DefinitionId>,
        dishes: BTreeSet<DefinitionId>,
        prices: BTreeMap<DefinitionId, u8>,
        note: String,
    }
    let registry = Registry::builder().fragment::<Menu>().build().unwrap();
    let load = |prices: &str| {
        let file = format!(
            "pie.aliases = ['tart', 'flan']
            lunch.fragments.Menu = {{ side = 'flan', dishes = ['pie', 'tart'], prices.pie = 1, note = 'tart' }}
            dinner = {{ extends = 'lunch', fragments.Menu.prices = {prices} }}"
        );
        Catalog::from_files_with(&registry, [("items.toml", file)])
    };
    let (catalog, pie) = (load("{ flan = 2 }").unwrap(), || DefinitionId::new("pie").unwrap());
    let (dishes, prices) = ([pie()].into(), [(pie(), 2)].into());
    let due = Menu { special: pie(), side: Some(pie()), dishes, prices, note: "tart".to_owned() };
    assert_eq!(catalog.get("dinner").unwrap().get(), Some(&due));

    let error = load("{ flan = 2, pie = 3 }").unwrap_err().to_string();
    assert!(
        error.contains("prices.flan: this is an alias of pie, which another key means too"),
        "{error}"
    );
}

#[test]
fn a_wrong_alias_is_reported_where_it_stands() {
    let file = r#"a.aliases = ["a", "b", "x", "x"]
b.aliases = ["x"]
c.aliases = "y"
d = { aliases = ["z"], extends = "z" }
e.aliases = [""]
"#;
    let found = problems("items.toml", file);
    let expected = [
        r#"1:14: a.aliases: "a" is this definition's own id"#,
        r#"1:19: a.aliases: "b" is the id of a definition in "#,
        r#"1:29: a.aliases: "x" is listed twice"#,
        r#"2:14: b.aliases: "x" is also an alias of a in "#,
        r#"3:3: c.aliases: expected a list of ids, found "y""#,
        "4:24: d.extends: this is a cycle: d extends d",
        "5:14: e.aliases: ",
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    assert!(found.iter().zip(expected).all(|(one, start)| one.starts_with(start)), "{found:#?}");
}

#[test]
fn a_problem_prints_its_line_with_a_mark() {
    let file = "{\r\n  \"épée\": {\"fragments\": {\"Blade\": {\"edge\": \"sharp\"}}}\r\n}";
    let error = Catalog::from_files_with(&REGISTRY, [("items.json", file)]).unwrap_err();
    let printed = r#"items.json:2:36: épée.Blade.edge: expected an integer from 0 to 100, found "sharp"
  |   "épée": {"fragments": {"Blade": {"edge": "sharp"}}}
  |                                    ^"#;
    assert_eq!(error.to_string(), printed);
}

#[test]
fn a_broken_file_hides_no_problem_in_another_and_causes_none() {
    let files = [("a.toml", "[weapon\n"), ("b.toml", "sword.extends = 'weapon'\naxe.abstract = 1")];
    let error = judge(&files).unwrap_err();
    let messages: Vec<_> = error.problems().iter().map(|problem| problem.message()).collect();
    assert!(messages[0] == "this `[` is never closed", "{error}");
    assert_eq!(messages[1..], ["axe.abstract: expected true or false, found 1"]);
}

#[test]
fn what_is_no_catalog_says_why() {
    for (name, text, cause) in [
        ("items.json", "[]", "expected an object with a key for each definition"),
        ("items.json", "{\"a\": {},}", "not JSON: trailing comma"),
        ("items.toml", "a.fragments.Blade.edge = nan", "a number must be finite"),
        ("items.toml", "a.fragments.Blade.runes = [2020-01-01]", "put it in quotes"),
        ("items.toml", "a.Blade.edge = 1", "a fragment goes under `fragments`"),
        ("items.txt", "[a]", "there is no `.json` or `.toml` file here"),
    ] {
        let found = problems(name, text);
        assert!(found.len() == 1 && found[0].contains(cause), "{text}: {found:?}");
    }
}

#[test]
fn the_editors_schema_takes_partial_fragments_and_refuses_typos() {
    let schema = fs::read(exported(&REGISTRY).path().join("definitions.schema.json")).unwrap();
    let schema = jsonschema::draft7::new(&serde_json::from_slice(&schema).unwrap()).unwrap();
    let takes = |definition| schema.is_valid(&json!({"$schema": "x", "sword": definition}));
    assert!(takes(json!({"extends": "a", "without": ["Food"], "fragments": {"Blade": {}}})));
    assert!(takes(json!({"aliases": ["a", "b"]})) && !takes(json!({"aliases": "a"})));
    assert!(!takes(json!({"extend": "a"})));
    assert!(!takes(json!({"without": ["Fod"]})));
    assert!(!takes(json!({"fragments": {"Blad": {}}})));
    assert!(!takes(json!({"fragments": {"Blade": {"edge": 101}}})));
    assert!(!takes(json!({"fragments": {"Blade": {"rune": []}}})));
}

#[test]
fn an_abstract_definition_may_only_lack_keys_of_a_map() {
    #[derive(Clone, Debug, PartialEq, Fragment)]
    #[item(register = false)]
    struct Pair {
        #[item(min_len = 2, max_len = 2)]
        sides: BTreeMap<String, u8>,
    }
    let registry = Registry::builder().fragment::<Pair>().build().unwrap();
    let load = |sides: &str| {
        let file = format!("[base]\nabstract = true\nfragments.Pair.sides = {sides}");
        Catalog::from_files_with(&registry, [("a.toml", file)]).map_err(|error| error.to_string())
    };
    assert!(load("{ a = 1 }").is_ok());
    for (sides, found) in [("5", "found 5"), ("{ a = 1, b = 2, c = 3 }", "found 3")] {
        assert!(load(sides).unwrap_err().contains(found), "{sides}");
    }
}

#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(register = false, version = 3)]
#[item(migrate(to = 2, scale("time", 1000), add("heat", 5), add("ash", 0)))]
#[item(migrate(to = 3, rename("waitSecs", "waitMs"), scale("waitMs", 1000)))]
#[allow(clippy::duplicated_attributes)]
struct Fuel {
    #[item(default)]
    time: u64,
    #[item(default)]
    wait_ms: u64,
    #[item(default)]
    heat: u8,
    #[item(default)]
    ash: u8,
}

#[test]
fn a_fragment_without_a_version_is_refused_where_a_step_would_change_it() {
    let registry = Registry::builder().fragment::<Fuel>().build().unwrap();
    let load = |keys: &str| {
        let file = format!(
            "base.fragments.Fuel = {{ heat = 1 }}\nlog.fragments.Fuel = {{ {keys} }}\n\
            twig = {{ extends = 'base', fragments.Fuel.ash = 1 }}"
        );
        let catalog = Catalog::from_files_with(&registry, [("a.toml", file)]);
        let fuel = catalog.map(|all| all.get("log").unwrap().fuel().unwrap().clone());
        fuel.map(|own| (own.time, own.wait_ms, own.heat)).map_err(|error| error.to_string())
    };
    assert_eq!(load("heat = 1, time = 0, waitMs = 0"), Ok((0, 0, 1)));
    assert_eq!(load("schemaVersion = 1, time = 90"), Ok((90_000, 0, 5)));
    assert_eq!(load("schemaVersion = 3, time = 90"), Ok((90, 0, 0)));
    // Only version 3 has this key.
    assert_eq!(load("time = 90, waitMs = 7"), Ok((90, 7, 0)));
    for (keys, step) in
        [("heat = 1, time = 90", r#"scale("time", 1000)"#), ("", r#"add("heat", 5)"#)]
    {
        let error = load(keys).unwrap_err();
        let start =
            format!("a.toml:2:15: log.Fuel: it has no `schemaVersion`, and `{step}` makes it");
        assert!(
            error.starts_with(&start) && error.contains("at version 1 and another at 3"),
            "{error}"
        );
    }
}
