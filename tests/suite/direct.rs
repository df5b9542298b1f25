//! The direct reader and writer, and each short cut beside them, give what the long way gives.

use std::sync::{Arc, LazyLock};

use item_core::__internal::load_fast;
use item_core::{HoldReason, LoadError, StateModules};
use item_model::{Downgrade, Envelope, Json, Lexer, Narrowed};
use item_tests::direct::*;
use item_tests::histories::HISTORIES;
use item_tests::mutate::{like_jsonb, mutated};
use item_tests::types::{Loose, Outside};
use item_tests::{REGISTRY, generate, list_of, load, m, tree, values};

/// Lists of one module each, of the types that the fast path reads.
static LISTS: LazyLock<Vec<Json>> = LazyLock::new(|| {
    let all = generate(150, values::modules()).into_iter().flat_map(|mut modules| {
        _ = (modules.remove::<Outside>(), modules.remove::<Loose>());
        tree(&modules.to_json().unwrap()).elements().to_vec()
    });
    all.map(|entry| Json::array([entry])).collect()
});

/// Calls `work` on each object in a value, from the inside out.
fn each_object(json: &mut Json, work: &mut impl FnMut(&mut Vec<(String, Json)>)) {
    match json {
        Json::Array(elements) => elements.iter_mut().for_each(|one| each_object(one, work)),
        Json::Object(members) => {
            members.iter_mut().for_each(|(_, value)| each_object(value, work));
            work(members);
        }
        _ => {}
    }
}

/// Escapes every character of every string, except in the keys of the wrapper.
fn escaped(json: &Json) -> String {
    let string = |text: &str| {
        format!(
            "\"{}\"",
            String::from_iter(text.encode_utf16().map(|unit| format!("\\u{unit:04X}")))
        )
    };
    let member = |(key, value): &(String, Json)| match &**key {
        "StructName" | "Data" => format!("{key:?}:{}", escaped(value)),
        _ => format!("{} :\t{}", string(key), escaped(value)),
    };
    match json {
        Json::String(text) => string(text),
        Json::Array(all) => {
            format!("[ {} ]", Vec::from_iter(all.iter().map(escaped)).join("\r\n,"))
        }
        Json::Object(all) => {
            format!("{{ {} }}", Vec::from_iter(all.iter().map(member)).join(" , "))
        }
        scalar => scalar.to_string(),
    }
}

#[test]
fn bare_data_is_read_and_written_as_serde_json_does_it() {
    let lists = generate(60, values::modules());
    let data = lists.iter().flat_map(|modules| bare_data(&tree(&modules.to_json().unwrap())));
    let data: Vec<Json> = data.collect();
    for one in &data {
        assert!(
            assert_serde_json_agrees(&one.to_string()) && assert_serde_json_agrees(&escaped(one))
        );
    }
    let damaged = mutated(&data, 1500, true);
    damaged.iter().for_each(|text| assert_tree_agrees(text));
    let taken = damaged.iter().filter(|text| assert_serde_json_agrees(text)).count();
    assert!((400..1200).contains(&taken), "{taken} were taken");
}

#[test]
fn the_fast_path_takes_escapes_white_space_and_any_order() {
    for list in LISTS.iter() {
        let mut reordered = list.clone();
        like_jsonb(&mut reordered);
        for text in [escaped(list), escaped(&reordered)] {
            let saved = load_fast(&REGISTRY, &text).map(|modules| modules.to_json().unwrap());
            assert_eq!(saved, Some(list.to_string()), "{text}");
        }
    }
}

#[test]
fn the_fast_path_takes_unreals_spellings() {
    let lists = [
        r#"[{"structName": "nested", "data": {"ERA": {"TagName": "(TagName=\"A.B\")"}, "spare": "EElement::fire",
            "effect": {"EEffect::Heal": "15"}, "range": {"low": 1.0, "high": 2e1}}}]"#,
        r#"[{"data": {"SchemaVersion": 1, "byTag": {"(TagName=\"A\")": {"cut": 1}}, "byElement": {"E::ice": 0.10000000149011612}},
            "structName": "Collections"}]"#,
    ];
    for list in lists {
        assert!(load_fast(&REGISTRY, list).is_some(), "{list}");
        assert_paths_agree(&REGISTRY, list.as_bytes());
    }
}

#[test]
fn unknown_keys_go_back_to_the_same_places_on_both_paths_after_any_edit() {
    let mut taken = 0;
    for (index, list) in LISTS.iter().enumerate() {
        let (mut newer, mut count) = (list.clone(), index);
        each_object(&mut newer, &mut |members| {
            count += 1;
            if count % 3 == 0 && members.iter().all(|(key, _)| key != "Data") {
                members.insert(
                    0,
                    ("glow".to_owned(), tree(&format!(r#"[{count}, {{"é\n": 1.50}}]"#))),
                );
            }
        });
        if index % 2 == 0 {
            like_jsonb(&mut newer);
        }
        let newer = newer.pretty();
        taken += usize::from(load_fast(&REGISTRY, &newer).is_some() && newer.contains("glow"));
        assert_paths_agree(&REGISTRY, newer.as_bytes());
        for edited in mutated(std::slice::from_ref(list), index % 8 + 1, false).iter().rev().take(2)
        {
            assert_edits_agree(&newer, edited);
        }
        let name = |list: &Json| list.elements()[0].get("StructName").cloned();
        if let Some(other) = LISTS[index + 1..].iter().find(|other| name(other) == name(list)) {
            assert_edits_agree(&newer, &other.to_string());
        }
    }
    assert!(taken > 60, "the fast path took {taken}");
}

#[test]
fn a_repeated_version_or_tag_is_no_unknown_key() {
    let mixed = |enchantment: &str| {
        let rest = r#""rolls":[],"waits":[],"byId":{},"byCode":{}"#;
        list_of("Mixed", &format!(r#""enchantment":{enchantment},{rest}"#))
    };
    assert!(load_fast(&REGISTRY, &mixed(r#"{"dps":1,"KIND":"fire"}"#)).is_some());
    for list in [
        list_of("Empty", r#""schemaVersion":2"#),
        list_of("Empty", r#""SCHEMAVERSION":1"#),
        mixed(r#"{"kind":"fire","dps":1,"kind":"Dormant"}"#),
        mixed(r#"{"kind":"Dormant","Kind":"Dormant"}"#),
    ] {
        assert_eq!(load_fast(&REGISTRY, &list), None, "{list}");
        assert_paths_agree(&REGISTRY, list.as_bytes());
    }
}

#[test]
fn the_value_of_an_unknown_key_keeps_the_limits() {
    let nested =
        |levels| list_of("Empty", &format!(r#""x":{}{}"#, "[".repeat(levels), "]".repeat(levels)));
    assert!(load_fast(&REGISTRY, &nested(97)).is_some());
    for levels in [98, 100_000] {
        assert_eq!(
            StateModules::from_json_with(&REGISTRY, nested(levels)),
            Err(LoadError::TooDeep)
        );
    }
    let halved = load(list_of("Empty", r#""x":"\ud800""#));
    assert!(matches!(halved.held().next().unwrap().reason(), HoldReason::Malformed(_)));
}

#[test]
fn old_entries_load_alike_on_both_paths() {
    let mut migrated = 0;
    for history in HISTORIES.iter() {
        let (newest, old) = (&history.registries[2], &history.payloads[..50]);
        migrated += old.iter().filter(|json| load_fast(newest, json).is_some()).count();
        let damaged = mutated(&Vec::from_iter(old.iter().map(|json| tree(json))), 100, true);
        old.iter().chain(&damaged).for_each(|json| assert_paths_agree(newest, json.as_bytes()));
    }
    assert!(migrated > 300, "the fast path migrated {migrated}");
}

/// The older entry from `Narrowed`, if that gives one. It asserts that the full downgrade gives the same.
fn narrowly(way: &Downgrade, entry: &str) -> Option<String> {
    let (narrowed, mut text) = (Narrowed::new(way)?, String::new());
    let went_down = narrowed.run(&mut Lexer::new(entry), &mut text).map(|()| text);
    let data = Envelope::open(serde_json::from_str(entry).unwrap()).data.unwrap();
    let older = way.run(data).ok().map(|data| Envelope::seal(&way.name, way.version, data, vec![]));
    assert_eq!(went_down, older.map(|entry| entry.to_string()), "{entry}");
    went_down
}

#[test]
fn the_narrowed_way_down_writes_the_bytes_of_the_whole_way() {
    let mut went_down = 0;
    for history in HISTORIES.iter() {
        let [first, second, newest] =
            [0, 1, 2].map(|at| history.registries[at].types().next().unwrap());
        let saved = history.saved();
        let damaged = mutated(&Vec::from_iter(saved.iter().map(|json| tree(json))), 40, false);
        let loaded =
            saved.iter().chain(&damaged).filter_map(|json| load_fast(&history.registries[2], json));
        let entries: Vec<_> = loaded.flat_map(|modules| modules.to_entries().unwrap()).collect();
        for older in [first, second] {
            let layout = Arc::new(older.described().layout.clone());
            let way = Downgrade::new(newest.lineage(), older.version, layout, &|_| None);
            went_down += entries.iter().filter_map(|entry| narrowly(&way, entry.json())).count();
        }
    }
    assert!(went_down > 200, "{went_down} went down");
}

#[test]
fn a_float_that_goes_down_untouched_is_printed_as_the_whole_way_prints_it() {
    let old = m!({ rolls: Vec<f32>, hp: u8 });
    let new =
        m!([version = 2, migrate(to = 2, rename("hp", "health"))] { rolls: Vec<f32>, health: u8 });
    let layout = Arc::new(old.types().next().unwrap().described().layout.clone());
    let way = Downgrade::new(new.types().next().unwrap().lineage(), 1, layout, &|_| None);
    for roll in
        ["0.5", "-0.0", "12345.6", "1048576.25", "0.0001", "0.00001", "1e13", "1e16", "1e-7"]
    {
        let json = list_of("M", &format!(r#""rolls":[{roll}],"hp":1"#));
        let entries = StateModules::from_json_with(&new, json).unwrap().to_entries().unwrap();
        assert!(narrowly(&way, entries[0].json()).is_some(), "{roll}");
    }
}
