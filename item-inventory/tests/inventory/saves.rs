use std::fs;
use std::time::Duration;

use item_core::Item;
use item_inventory::*;
use serde_json::{Value, json};

use crate::common::*;
use crate::operations::*;

/// Never edit this file: every release must open it.
const FORMAT_1: &str = include_str!("format-1.json");

fn loading(json: &str) -> Result<Inventory, SaveFileError> {
    let mut world = world();
    let outcome = Save::from_json(json).and_then(|save| world.load(&save));
    if outcome.is_err() {
        let [after, fresh] = [&mut world, &mut crate::common::world()]
            .map(|world| (saved(world), world.add_container(ContainerSpec::ground())));
        assert_eq!(after, fresh, "a refused save changes nothing");
    }
    outcome.map(|_| world)
}

fn tree(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn a_save_of_format_1_opens_whole() {
    let world = loading(FORMAT_1).unwrap();
    assert_eq!(tree(&saved(&world)), tree(FORMAT_1));

    let sword = world.item("11".parse().unwrap()).unwrap();
    assert_eq!(sword.equipment_state(), Some(EquipmentState::Holstered));
    assert_eq!(
        (sword.get::<Curse>(), sword.modules().held().count()),
        (Some(&Curse { power: 0.1 }), 1)
    );
    assert_eq!((sword.durability(), sword.matches(&tag("Stolen"))), (Some(7.5), true));
    assert_eq!(world.cooldown(ANN, "potion"), Duration::from_millis(1500));
    assert_eq!(world.total(ANN, "arrow"), 20);
    assert_eq!(world.total(world.recovery(ANN).unwrap(), "retired"), 3);
}

#[test]
fn every_save_passes_the_schema_and_a_damaged_one_does_not() {
    let schema = jsonschema::validator_for(&tree(Save::SCHEMA)).unwrap();
    let (mut random, mut world) = (Random::new(0), town());
    for _ in 0..300 {
        let operation = Operation::random(&mut random, &world);
        _ = world.transact(|tx| operation.run(tx));
        schema.validate(&tree(&saved(&world))).unwrap();
    }
    let spec = ContainerSpec::list(1).transient().max_stack(2).access(replication::Access::Look);
    world.add_container(spec).unwrap();
    schema.validate(&tree(&saved(&world))).unwrap();
    schema.validate(&tree(FORMAT_1)).unwrap();
    assert!(!schema.is_valid(&tree(&FORMAT_1.replace(r#""count": 20"#, r#""count": 0"#))));
}

#[test]
fn damage_is_refused_with_its_path_and_cause() {
    let cases = [
        ("/items/0/count", json!(0), "items[0].count: invalid value"),
        ("/items/1/handle", json!("10"), "items[1].handle: 10 is in the save twice"),
        ("/items/0/handle", json!("1"), "items[0].handle: 1 is in the save twice"),
        (
            "/items/1/container",
            json!("99"),
            "items[1].container: the save has no container or bag 99",
        ),
        ("/items/1/container", json!("12"), "items[1].container: its bags are inside each other"),
        ("/containers/0/layout/Grid/width", json!(0), "containers[0].layout"),
        (
            "/containers/0/rules/maxWeight",
            json!("n/a"),
            "containers[0].rules.maxWeight: invalid type",
        ),
        ("/cooldowns/0", json!({"new": 1}), "cooldowns[0].new: unknown field"),
        ("/format", json!(0), "format: there is no format 0"),
    ];
    for (pointer, value, start) in cases {
        let mut save = tree(FORMAT_1);
        *save.pointer_mut(pointer).unwrap() = value;
        let error = loading(&save.to_string()).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
    let message = |json: &str| loading(json).unwrap_err().to_string();
    assert!(message(&FORMAT_1[..FORMAT_1.len() / 2]).starts_with("not JSON: EOF"));
    assert!(message(r#"{"format": 1,}"#).starts_with("not JSON: "));
}

#[test]
fn a_file_as_an_editor_saves_it_is_the_same_save() {
    let windows = format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16] {
        assert_eq!(tree(&Save::from_json(bytes).unwrap().to_json()), tree(FORMAT_1));
    }
    assert_eq!(Save::from_json(b"\"\xE9\"").unwrap_err().to_string(), "it is not valid UTF-8");
}

#[test]
fn a_newer_format_is_refused_and_its_file_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.json");
    for newer in [
        FORMAT_1.replace(r#""format": 1"#, r#""format": 3"#),
        format!(r#"{{"things":"{}","format":3}}"#, "x".repeat(10_000)),
        r#"{"format":3,"things":[{"cut off"#.to_owned(),
    ] {
        fs::write(&file, &newer).unwrap();
        let text = format!(
            "{}: this save has format 3, and this build reads up to 2; update the game",
            file.display()
        );
        assert_eq!(Save::read(&file).unwrap_err().to_string(), text);
        assert_eq!(world().save().unwrap().write(&file).unwrap_err().to_string(), text);
        assert_eq!(fs::read_to_string(&file).unwrap(), newer);
    }
}

#[test]
fn a_second_load_duplicates_nothing_and_its_error_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut world) = (folder.path().join("world.json"), loading(FORMAT_1).unwrap());
    world.save().unwrap().write(&file).unwrap();
    let error = world.load(&Save::read(&file).unwrap()).unwrap_err().to_string();
    assert!(
        error.starts_with(&format!("{}: containers[0]: ", file.display()))
            && error.ends_with("is loaded already"),
        "{error}"
    );
    assert_eq!((tree(&saved(&world)), fs::read_dir(&folder).unwrap().count()), (tree(FORMAT_1), 1));
}

#[test]
fn a_load_runs_no_hook_and_no_handle_is_issued_again() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    create(&mut world, "sword", 1, pack);
    let gone = create(&mut world, "rock", 1, pack);
    world.transact(|tx| tx.destroy(gone)).unwrap();

    let hook =
        |item: &mut Item, _: &mut Dice, _: &Creation<'_>| Ok(item.set_number(tag("New"), 1.0)?);
    let mut later = crate::common::world().with_extensions(Extensions::new().creation_hook(hook));
    later.dry_run(|tx| tx.add_container(ContainerSpec::ground())).unwrap();
    later.load(&world.save().unwrap()).unwrap();
    assert_eq!(saved(&later), saved(&world));
    assert!(create(&mut later, "rock", 1, pack) > gone);
}

#[test]
fn one_owner_leaves_and_returns_with_grants_and_cooldowns() {
    let mut world = town();
    let [_, potions, _] = [("charm", ANN), ("potion", ANN), ("rock", BOB)]
        .map(|(kind, owner)| create(&mut world, kind, 2, owner));
    world.transact(|tx| tx.use_item(potions)).unwrap();
    let (before, events, mut mirror) = (saved(&world), world.event_queue(), Mirror::of(&world));

    let save = world.unload(ANN).unwrap();
    mirror.follow(&events.drain(), &world);
    assert_eq!(
        (world.items().count(), world.containers_of(ANN).count(), world.cooldown(ANN, "potion")),
        (2, 0, Duration::ZERO)
    );
    world.load(&save).unwrap();
    mirror.follow(&events.drain(), &world);
    assert_eq!((saved(&world), world.grants(ANN).count()), (before, 2));
}
