//! An editor that knows no type.

use std::collections::BTreeMap;

use item_core::reflect::Kind;
use item_core::{ItemData, StateModule, Tag};
use item_inventory::*;
use serde_json::{Value, json};

use crate::common::*;

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Runes {
    #[item(max_len = 2)]
    carved: Vec<Rune>,
    #[item(unit = "s")]
    timers: BTreeMap<Tag, u16>,
    #[item(omit_none)]
    maker: Option<String>,
}

/// A mark.
#[derive(Clone, Debug, PartialEq, ItemData)]
enum Rune {
    Blank,
    Fire {
        #[item(min = 1, max = 5)]
        heat: u8,
    },
}

const LIST: &str = r#"[{"StructName":"Runes","Data":{"schemaVersion":1,"carved":["Blank",{"Fire":{"heat":2}}],"timers":{"A.B":3},"newer":7}}]"#;

#[test]
fn each_field_is_described_and_can_be_set_by_its_path() {
    let (mut world, [list]) = with([ContainerSpec::list(1)]);
    let rock = create(&mut world, "rock", 1, list);
    set_modules(&mut world, rock, LIST);
    let runes = world.item(rock).unwrap().by_name("runes").unwrap().reflect().unwrap();
    let paths = [
        "",
        "carved",
        "carved[0]",
        "carved[1]",
        "carved[1].Fire",
        "carved[1].Fire.heat",
        "timers",
        "timers[\"A.B\"]",
        "maker",
    ];
    assert_eq!(Vec::from_iter(runes.walk().map(|node| &*node.path)), paths);
    let [rune, heat, timer, maker] = [2, 5, 7, 8].map(|at| runes.at(paths[at]).unwrap());
    assert_eq!(
        (rune.kind, rune.type_name, rune.docs, &rune.variants[..]),
        (Kind::Enum, Some("Rune"), "A mark.", &["Blank", "Fire"][..])
    );
    assert_eq!(
        (heat.bounds.clone(), &heat.value, timer.unit, maker.is_optional),
        (Some(1.0..=5.0), &json!(2), Some("s"), true)
    );

    for (path, value) in [
        (5, json!(6)),
        (2, json!("Ice")),
        (1, json!(["Blank", "Blank", "Blank"])),
        (4, json!({"heat": 1, "glow": 1})),
    ] {
        refused(&mut world, |tx| tx.set_field(rock, "Runes", paths[path], value));
    }
    assert!(
        refused(&mut world, |tx| tx.set_field(rock, "Runes", "makr", 1))
            .to_string()
            .contains("did you mean \"maker\"")
    );
    for (path, value) in [(5, json!(5)), (7, json!(9)), (8, json!("Ann")), (8, Value::Null)] {
        world.transact(|tx| tx.set_field(rock, "Runes", paths[path], value)).unwrap();
    }
    assert_eq!(
        world.item(rock).unwrap().modules().to_json().unwrap(),
        LIST.replace(":2}", ":5}").replace(":3}", ":9}")
    );
}

#[test]
fn every_fragment_can_be_walked() {
    for fragment in catalog().iter().flat_map(|definition| definition.fragments().iter()) {
        let node = fragment.reflect().unwrap();
        assert!(
            node.key == fragment.name()
                && !node.docs.is_empty()
                && node.walk().all(|own| own.kind != Kind::Opaque),
            "{node:#?}"
        );
    }
}
