//! An edit leaves only what can be stored and loaded again.

use item_core::{Item, ItemData, RawJson, Registry, StateModule, StateModules, Tag};
use item_inventory::*;

use crate::common::*;

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Scroll {
    runes: RawJson,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false)]
struct Plugin;

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Bead {
    level: u8,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Beads {
    beads: Vec<Bead>,
}

/// Asserts that an edit, `create_with` and a creation hook are all refused these modules.
fn assert_refused(modules: StateModules, cause: &str) {
    let give = move |item: &mut Item| Ok(_ = item.set_modules(modules.clone()));
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let rock = create(&mut world, "rock", 1, pack);
    let edited = refused(&mut world, |tx| tx.edit_item(rock, &give));
    assert!(edited.to_string().contains(cause), "{edited}");
    assert_eq!(refused(&mut world, |tx| tx.create_with("rock", 1, pack, &give)), edited);
    let hooked = extensions()
        .creation_hook(move |item: &mut Item, _: &mut Dice, _: &Creation<'_>| give(item));
    assert_eq!(
        refused(&mut world.with_extensions(hooked), |tx| tx.create("rock", 1, pack)),
        edited
    );
}

#[test]
fn what_jsonb_cannot_hold_is_refused() {
    let swollen = format!("[{}0]", "1e131071,".repeat(128));
    let values = [
        ("1e200000", "numeric"),
        (r#""\u0000""#, "NUL"),
        (r#""\ud83d""#, "surrogate"),
        (&swollen, "16 MiB"),
    ];
    for (value, cause) in values {
        // In a raw field, in an unknown key, and in a held entry.
        for (name, key) in [("Scroll", "runes"), ("Curse", "future"), ("Unknown", "any")] {
            let json =
                format!(r#"[{{"StructName":"{name}","Data":{{"power":1,"{key}":{value}}}}}]"#);
            assert_refused(StateModules::from_json(json).unwrap(), cause);
        }
    }
    assert!(Tag::new("A\0").is_err(), "so no tag or key of a number has a NUL");
}

#[test]
fn an_item_that_is_loaded_with_such_a_value_stays_whole_and_can_be_moved_and_mended() {
    let (mut earlier, [pack]) = with([ContainerSpec::list(2)]);
    let knives = create(&mut earlier, "knife", 3, pack);
    set_modules(&mut earlier, knives, r#"[{"StructName":"Scroll","Data":{"runes":77777}}]"#);
    let mut world = world();
    let save = Save::from_json(saved(&earlier).replace("77777", "1e200000")).unwrap();
    assert_eq!(world.load(&save).unwrap().recovered(), []);

    let bobs = world.add_container(ContainerSpec::list(2).owner(BOB)).unwrap();
    let one = world.transact(|tx| tx.move_part(knives, 1, bobs)).unwrap();
    world.transact(|tx| tx.wear(one, 1.0)).unwrap();
    assert_eq!(saved(&world).matches("1e200000").count(), 2);
    refused(&mut world, |tx| tx.set_module(one, Curse { power: 1.0 }));
    world.transact(|tx| tx.set_module(one, Scroll { runes: RawJson::default() })).unwrap();
}

#[test]
fn a_module_that_the_registry_could_not_load_again_is_refused() {
    let mut modules = StateModules::new();
    modules.add(Plugin).unwrap();
    assert_refused(modules, "registry lacks Plugin");

    let registry = Registry::builder().module::<Plugin>().build().unwrap();
    let (world, [pack]) = with([ContainerSpec::list(1)]);
    let mut world = world.with_extensions(extensions().registry(registry));
    let rock = create(&mut world, "rock", 1, pack);
    world.transact(|tx| tx.set_module(rock, Plugin)).unwrap();
    refused(&mut world, |tx| tx.set_module(rock, Curse { power: 1.0 }));
}

type Edit = fn(&mut Vec<Bead>);

/// Each bead is its level, and perhaps a letter for a key that this build does not know. The result
/// has the beads after the edits in the same form, or is `None` if one was refused.
fn after(beads: &str, edits: &[Edit]) -> Option<String> {
    let bead = |bead: &str| match bead.split_at(1) {
        (level, "") => format!(r#"{{"level":{level}}}"#),
        (level, mark) => format!(r#"{{"level":{level},"mark":"{mark}"}}"#),
    };
    let beads = Vec::from_iter(beads.split(' ').map(bead)).join(",");
    let (mut world, [pack]) = with([ContainerSpec::list(1)]);
    let rock = create(&mut world, "rock", 1, pack);
    set_modules(
        &mut world,
        rock,
        &format!(r#"[{{"StructName":"Beads","Data":{{"beads":[{beads}]}}}}]"#),
    );
    let (mut world, _) = reloaded(&world, catalog());
    for edit in edits {
        let outcome = world.transact(|tx| tx.edit(rock, |all: &mut Beads| edit(&mut all.beads)));
        outcome
            .inspect_err(|refusal| assert!(refusal.to_string().contains("either of two")))
            .ok()?;
    }
    let list = serde_json::to_value(world.item(rock).unwrap().modules()).unwrap();
    let beads = list[0]["Data"]["beads"].as_array().unwrap().iter();
    let beads =
        beads.map(|bead| format!("{}{}", bead["level"], bead["mark"].as_str().unwrap_or("")));
    Some(Vec::from_iter(beads).join(" "))
}

#[test]
fn an_edit_after_which_an_unknown_key_could_belong_to_two_elements_is_refused() {
    let cases: [(&str, Edit, Option<&str>); 12] = [
        ("1a 2b", |all| *all = vec![all[1].clone(), Bead { level: 3 }], None),
        ("1a 1b", |all| _ = all.remove(0), None),
        ("1a 1", |all| _ = all.remove(0), None),
        ("1a", |all| all.insert(0, Bead { level: 1 }), None),
        ("1a 2b", |all| *all = vec![Bead { level: 5 }], None),
        ("1a 1a", |all| _ = all.remove(0), Some("1a")),
        ("1a 2b", |all| _ = all.remove(0), Some("2b")),
        ("1a 2b", |all| all.insert(0, Bead { level: 7 }), Some("7 1a 2b")),
        ("1a 2b", |all| all.push(Bead { level: 3 }), Some("1a 2b 3")),
        ("1a 2b", |all| all[0].level = 2, Some("2a 2b")),
        ("1a 2 3c", |all| all.reverse(), Some("3c 2 1a")),
        ("1 2", |all| *all = vec![all[1].clone(), Bead { level: 3 }], Some("2 3")),
    ];
    for (index, (beads, edit, due)) in cases.into_iter().enumerate() {
        assert_eq!(after(beads, &[edit]).as_deref(), due, "case {index}");
    }
}

#[test]
fn separate_edits_each_keep_an_unknown_key_with_its_element() {
    let edits: [Edit; 2] = [|all| _ = all.remove(0), |all| all.push(Bead { level: 3 })];
    assert_eq!(after("1a 2b", &edits).unwrap(), "2b 3");
    let edits: [Edit; 2] = [|all| all[0].level += 1, |all| all[1].level += 1];
    assert_eq!(after("1a 2b", &edits).unwrap(), "2a 3b");
}
