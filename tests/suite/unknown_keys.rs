//! Keys that a newer build left in an entry.

use std::sync::Mutex;

use item_model::Json;
use item_tests::types::{Collections, Effect, Enchantment, Gem, Mixed, Nested};
use item_tests::{list_of, load, runner, tree};
use proptest::collection::vec;

/// The saved value of `key` after an edit.
fn after(key: &str, value: &str, edit: impl FnOnce(&mut Collections)) -> Json {
    let mut modules = load(list_of("Collections", &format!("{key:?}:{value}")));
    edit(modules.get_mut().unwrap());
    tree(&modules.to_json().unwrap()).elements()[0].get("Data").unwrap().get(key).unwrap().clone()
}

/// The cut and the `glow` of each gem.
fn gems(edit: impl FnOnce(&mut Vec<Gem>)) -> String {
    let saved = after("gems", r#"[{"cut":1,"glow":"a"},{"cut":2},{"cut":3,"glow":"c"}]"#, |all| {
        edit(&mut all.gems)
    });
    let gem = |gem: &Json| {
        format!(
            "{}{}",
            gem.get("cut").unwrap(),
            gem.get("glow").and_then(Json::as_str).unwrap_or("")
        )
    };
    saved.elements().iter().map(gem).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_key_is_written_back_exactly_after_an_edit() {
    assert_eq!(
        after("future", "[1e999,0.10]", |all| all.list.push(None)).to_string(),
        "[1e999,0.10]"
    );
    let json = r#"[{"StructName":"Empty","Data":{"schemaVersion":1},"Signature":"x"}]"#;
    assert_eq!(load(json).to_json().unwrap(), json);
}

#[test]
fn a_key_follows_an_unchanged_element_wherever_it_moves() {
    assert_eq!(gems(|gems| gems.reverse()), "3c 2 1a");
    assert_eq!(gems(|gems| gems.insert(0, Gem::default())), "0 1a 2 3c");
    assert_eq!(gems(|gems| drop(gems.remove(0))), "2 3c");
}

#[test]
fn a_key_stays_with_an_edited_element() {
    assert_eq!(gems(|gems| gems[0].cut = 9), "9a 2 3c");
    assert_eq!(gems(|gems| gems[0].cut = 3), "3a 2 3c");
    assert_eq!(
        gems(|gems| *gems = vec![gems[1].clone(), gems[2].clone(), Gem::default()]),
        "2 3c 0"
    );
    assert_eq!(gems(|gems| gems.iter_mut().for_each(|gem| gem.cut += 1)), "2a 3 4c");
    assert_eq!(gems(|gems| gems.iter_mut().for_each(|gem| gem.cut *= 3)), "3a 6 9c");
    let edit_and_push = |gems: &mut Vec<Gem>| {
        gems[0].cut = 9;
        gems.push(Gem::default());
    };
    assert_eq!(gems(edit_and_push), "9a 2 3c 0");

    let two = r#"[{"cut":1,"glow":"a"},{"cut":2,"glow":"b"}]"#;
    assert_eq!(
        after("gems", two, |all| all.gems.iter_mut().for_each(|gem| gem.cut += 1)),
        tree(r#"[{"cut":2,"name":null,"glow":"a"},{"cut":3,"name":null,"glow":"b"}]"#)
    );
}

#[test]
fn an_element_that_has_an_id_keeps_its_key_through_any_edits() {
    let edits = vec((0..5_u8, 0..8_usize, 0..4_u8), 0..5);
    let check = |(cuts, edits): (Vec<u8>, Vec<(u8, usize, u8)>)| {
        let gem = |(id, cut)| format!(r#"{{"cut":{cut},"name":"{id}","glow":"{id}"}}"#);
        let list: Vec<String> = cuts.iter().enumerate().map(gem).collect();
        let saved =
            after("gems", &format!("[{}]", list.join(",")), |Collections { gems, .. }| {
                for (kind, at, cut) in edits {
                    let at = at % gems.len().max(1);
                    match kind {
                        0 => gems.insert(at, Gem { cut, name: None }),
                        1 => gems.iter_mut().for_each(|gem| gem.cut += 1),
                        2 => gems.reverse(),
                        3 if at < gems.len() => gems[at].cut = cut,
                        _ => gems.truncate(gems.len().saturating_sub(1).max(at)),
                    }
                }
            });
        for gem in saved.elements().iter().filter(|gem| !gem.get("name").unwrap().is_null()) {
            assert_eq!(gem.get("glow"), gem.get("name"), "{saved}");
        }
        Ok(())
    };
    runner(2000).run(&(vec(0..4_u8, 1..6), edits), check).unwrap();
}

#[test]
fn a_key_that_cannot_be_placed_is_logged_and_so_is_a_held_entry() {
    struct Recorder(Mutex<Vec<String>>);
    impl log::Log for Recorder {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }
        fn log(&self, record: &log::Record<'_>) {
            self.0.lock().unwrap().push(format!("{} {}", record.level(), record.args()));
        }
        fn flush(&self) {}
    }
    static RECORDER: Recorder = Recorder(Mutex::new(Vec::new()));
    log::set_logger(&RECORDER).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    assert_eq!(gems(|gems| *gems = vec![gems[0].clone(), Gem::default()]), "1a 0");
    load(list_of("Logged", ""));
    let lines = RECORDER.0.lock().unwrap();
    assert!(
        lines.iter().any(|line| line
            == "WARN Collections: the unknown key gems[2].glow has no place after an edit")
    );
    assert!(
        lines.iter().any(|line| line.starts_with(r#"WARN the entry "Logged" is held: unknown"#))
    );
}

#[test]
fn a_key_stays_with_its_place_in_a_map_set_or_variant() {
    let saved = after("byTag", r#"{"b":{"cut":1,"glow":1}}"#, |all| {
        all.by_tag = [("A", 5), ("B", 6)]
            .map(|(tag, cut)| (tag.parse().unwrap(), Gem { cut, name: None }))
            .into();
    });
    assert_eq!(saved, tree(r#"{"A":{"cut":5,"name":null},"B":{"cut":6,"name":null,"glow":1}}"#));
    let saved = after("cells", r#"[{"x":2,"z":1},{"x":1}]"#, |_| {});
    assert_eq!(saved, tree(r#"[{"x":1,"y":0},{"x":2,"y":0,"z":1}]"#));

    let mut modules = load(list_of(
        "Nested",
        r#""era":{"tagName":"A"},"effect":{"Burn":{"element":"Ice","glow":1}}"#,
    ));
    assert!(modules.to_json().unwrap().contains(r#""turns":3,"glow":1"#));
    modules.get_mut::<Nested>().unwrap().effect = Effect::Heal(1);
    assert!(!modules.to_json().unwrap().contains("glow"));
}

#[test]
fn unknown_keys_count_for_equality() {
    let with = |keys| load(list_of("Empty", keys));
    assert_eq!(with(r#""a":1,"b":2"#), with(r#""b":2.0,"a":1"#));
    assert_ne!(with(r#""a":1"#), with(r#""a":2"#));
    assert_ne!(with(r#""a":1"#), with(""));
}

#[test]
fn a_key_stays_in_a_tuple_and_in_its_own_variant_of_a_union() {
    let keys = r#""enchantment":{"kind":"fire","dps":1,"glow":"a"},"rolls":[["x",{"cut":1,"glow":"b"},null]],"waits":[],"byId":{},"byCode":{}"#;
    let mut modules = load(list_of("Mixed", keys));
    let mixed: &mut Mixed = modules.get_mut().unwrap();
    (mixed.enchantment, mixed.rolls[0].0) = (Enchantment::Fire { dps: 2, lasts: None }, 'y');
    let saved = modules.to_json().unwrap();
    assert!(saved.contains(r#"{"kind":"fire","dps":2,"lasts":null,"glow":"a"}"#), "{saved}");
    assert!(saved.contains(r#"["y",{"cut":1,"name":null,"glow":"b"},null]"#), "{saved}");

    modules.get_mut::<Mixed>().unwrap().enchantment = Enchantment::Dormant;
    assert!(modules.to_json().unwrap().contains(r#"{"kind":"Dormant"}"#));
}
