//! Steps and hooks, as the loader runs them.

use item_core::{Fragment, Fragments, ItemData, Registry, StateModule, StateModules};
use item_model::{Json, Step};
use item_schema::{Contract, Validator};
use item_tests::histories::released;
use item_tests::{list_of, only, tree};
use remnant::relic::{HasRelicState, Progress, RelicStage};
use serde_json::Value;

const RELIC_V1: &str = include_str!("../../examples/remnant/relic-v1.json");

/// The data after one step, or where and why it is stuck.
fn after(step: &str, data: &str) -> Result<Json, String> {
    let mut data = tree(data);
    Step::from_json(&tree(step))
        .unwrap()
        .apply(&mut data)
        .map_err(|problem| problem.to_string())?;
    Ok(data)
}

#[test]
fn each_step_does_what_the_manual_says() {
    let rename = |from: &str, to: &str| format!(r#"{{"op":"rename","from":"{from}","to":"{to}"}}"#);
    let add = r#"{"op":"add","path":"a[].b","value":1}"#.to_owned();
    let replace = r#"{"op":"replace","path":"a[]","old":1,"new":null}"#.to_owned();
    for (step, data, expected) in [
        (rename("a", "a.b"), r#"{"a":1}"#, Ok(r#"{"a":{"b":1}}"#)),
        (rename("a", "b.c"), r#"{"A":null,"b":null}"#, Ok(r#"{"b":{"c":null}}"#)),
        (rename("a", "b.c"), "{}", Ok("{}")),
        (rename("a.b", "c"), r#"{"a":null}"#, Ok(r#"{"a":null}"#)),
        (
            rename("a[].b.c", "a[].d"),
            r#"{"a":[{"b":{"c":1}},null,{}]}"#,
            Ok(r#"{"a":[{"b":{},"d":1},null,{}]}"#),
        ),
        (
            rename("e.Burn", "e.Fire").replace('}', r#","as":"variant"}"#),
            r#"{"e":{"EEffect::burn":1}}"#,
            Ok(r#"{"e":{"Fire":1}}"#),
        ),
        (rename("a", "b"), r#"{"a":1,"B":null}"#, Err("b: expected no such key yet, found null")),
        (
            rename("a", "b"),
            r#"{"a":1,"A":2}"#,
            Err(r#"a: expected one spelling of the key, found both "a" and "A""#),
        ),
        (
            add.clone(),
            r#"{"a":[{},{"b":null},{"B":2}]}"#,
            Ok(r#"{"a":[{"b":1},{"b":null},{"B":2}]}"#),
        ),
        (add.clone(), r#"{"a":[{},7]}"#, Err("a[1]: expected an object, found 7")),
        (add, r#"{"a":{}}"#, Err("a: expected a list, found {}")),
        (replace, r#"{"a":[1,1.0,"1",2,[1]]}"#, Ok(r#"{"a":[null,null,"1",2,[1]]}"#)),
        (
            r#"{"op":"remove","path":"a.b"}"#.to_owned(),
            r#"{"a":{"B":1,"c":2}}"#,
            Ok(r#"{"a":{"c":2}}"#),
        ),
    ] {
        assert_eq!(
            after(&step, data),
            expected.map(tree).map_err(str::to_owned),
            "{step} on {data}"
        );
    }
}

#[test]
fn version_1_loads_in_a_version_3_build_in_any_spelling() {
    let unreal = RELIC_V1
        .replace("Dormant", "ERelicStage::dormant")
        .replace("desire", "Desire")
        .replace(r#""schemaVersion": 1,"#, "");
    for json in [RELIC_V1, &unreal] {
        let modules = StateModules::from_json(json).unwrap();
        let relic = modules.relic_state().unwrap();
        assert_eq!(
            (relic.state, relic.progress),
            (RelicStage::Sealed, Progress { value: 7, target: 100 })
        );
        assert!(relic.echo_mods[0].is_active && !modules.to_json().unwrap().contains("debugNote"));
    }
}

#[test]
fn version_3_passes_whole_through_a_version_1_build() {
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(name = "RelicState", register = false)]
    struct RelicV1 {
        desire: u32,
    }
    let newest = StateModules::from_json(RELIC_V1).unwrap();
    let mut old_build =
        StateModules::from_json_with(&only::<RelicV1>(), newest.to_json().unwrap()).unwrap();
    assert!(old_build.add(RelicV1 { desire: 0 }).is_err());
    old_build.add_default::<remnant::veiled::VeiledState>().unwrap();

    let back = StateModules::from_json(old_build.to_json().unwrap()).unwrap();
    assert_eq!((back.len(), back.relic_state()), (2, newest.relic_state()));
}

#[test]
fn a_failed_migration_holds_the_original_entry() {
    let json = RELIC_V1.replace(r#""desire""#, r#""progress": 1, "desire""#);
    let modules = StateModules::from_json(&json).unwrap();
    assert_eq!(modules.to_json().unwrap(), json.trim());
    assert_eq!(
        modules.held().next().unwrap().reason().to_string(),
        r#"malformed: progress: expected an object (for `rename("deeds", "progress.value")`, on the way to version 3), found 1"#
    );
}

#[test]
fn replace_finds_other_spellings_of_a_tag_or_integer_but_not_of_a_string() {
    #[derive(Clone, Debug, PartialEq, Fragment)]
    #[item(version = 3, register = false, migrate(to = 3, rename("n", "count")))]
    #[item(migrate(to = 2, replace("text", "a", "b"), replace("tag", "a", "b"), replace("n", 1, -2)))]
    struct Label {
        text: String,
        tag: item_core::Tag,
        count: i8,
    }
    let registry = Registry::builder().fragment::<Label>().build().unwrap();
    let loaded =
        Fragments::from_json_with(&registry, list_of("Label", r#""text":"A","tag":"A","n":"1""#))
            .unwrap();
    assert_eq!(
        loaded.label(),
        Some(&Label { text: "A".into(), tag: "b".parse().unwrap(), count: -2 })
    );
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(name = "Quest", register = false)]
pub struct QuestV1 {
    #[item(max_len = 9)]
    progress: String,
    owner: u64,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 4, register = false, after_load = Self::note_done)]
#[item(migrate(to = 2, rename("progress", "text")), migrate(to = 3, with = split), migrate(to = 4, with = Self::double))]
pub struct Quest {
    done: u32,
    owner: u64,
    #[item(skip)]
    done_at_load: u32,
}

#[derive(ItemData)]
struct Text {
    text: String,
}

#[derive(ItemData)]
struct Done {
    done: u16,
}

fn split(old: Text) -> Result<Done, std::num::ParseIntError> {
    Ok(Done { done: old.text.parse()? })
}

impl Quest {
    fn double(mut data: Value) -> Result<Value, &'static str> {
        data["done"] = (data["done"].as_u64().ok_or("no count")? * 2).into();
        Ok(data)
    }

    fn note_done(&mut self) {
        self.done_at_load = self.done;
    }
}

#[test]
fn a_chain_of_hooks_carries_over_the_keys_that_they_do_not_know() {
    let json = list_of("Quest", r#""PROGRESS":"21","owner":9007199254740993.0,"future":[1e999]"#);
    let modules = StateModules::from_json_with(&only::<Quest>(), json).unwrap();
    assert_eq!(
        modules.quest(),
        Some(&Quest { done: 42, owner: 9_007_199_254_740_993, done_at_load: 42 })
    );
    assert!(modules.to_json().unwrap().contains(r#""future":[1e999]"#));
}

#[test]
fn a_hook_that_refuses_leaves_the_entry_held() {
    let json = list_of("Quest", r#""progress":"many","owner":1"#);
    let modules = StateModules::from_json_with(&only::<Quest>(), &json).unwrap();
    assert!(
        modules
            .held()
            .next()
            .unwrap()
            .reason()
            .to_string()
            .ends_with("one that it refuses: invalid digit found in string")
    );
    assert_eq!(modules.to_json().unwrap(), json);
}

#[test]
fn a_tool_stops_before_a_hook_and_says_so() {
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(
        name = "Quest",
        version = 2,
        register = false,
        migrate(to = 2, rename("progress", "text"))
    )]
    struct QuestV2 {
        text: String,
        owner: u64,
    }
    let contract =
        Contract::read(released(&[only::<QuestV1>(), only::<QuestV2>(), only::<Quest>()])).unwrap();
    let json = list_of("Quest", r#""progress":"21","owner":1"#);
    let migrated = contract.migrate(&json).unwrap();
    assert_eq!(
        migrated.json(),
        r#"[{"StructName":"Quest","Data":{"schemaVersion":2,"text":"21","owner":1}}]"#
    );
    assert_eq!(
        migrated.unmigrated()[0].message(),
        r#"it stops at version 2, since only the game can run "split""#
    );

    assert!(Validator::new(&contract).validate(&json).is_valid());
    let verdict = Validator::new(&contract).latest(true).validate(&json);
    assert_eq!(verdict.findings().map(|finding| finding.rule()).collect::<Vec<_>>(), ["version"]);
}
