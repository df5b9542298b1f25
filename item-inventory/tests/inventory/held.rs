//! An item with an entry that this build cannot read is frozen.

use std::collections::BTreeMap;

use item_core::{Handle, Item, Registry, StateModules};
use item_inventory::*;

use crate::common::*;
use crate::operations::*;

const NEWER: &str = r#"[{"StructName":"Curse","Data":{"schemaVersion":2,"power":1}}]"#;
const RETIRED: &str = r#"[{"StructName":"winterevent","Data":{}}]"#;

item_core::retire!("WinterEvent");

struct Scene {
    pack: ContainerId,
    /// Ann's, with a rule of the game's that lets everything in.
    bank: ContainerId,
    chest: ContainerId,
    ground: ContainerId,
    bag: Handle,
    /// Two, in the bag.
    potions: Handle,
    /// Two with the same entries, and a rock.
    bobs: [Handle; 2],
}

fn scene(modules: &str) -> (Inventory, Scene) {
    let mut world =
        world().with_extensions(extensions().rule("Rule.Any", |_: &Arrival<'_>| Ok(())));
    let specs = [
        ContainerSpec::list(4).owner(ANN),
        ContainerSpec::list(4).owner(ANN).rule("Rule.Any"),
        ContainerSpec::list(4),
        ContainerSpec::ground(),
        ContainerSpec::list(4).owner(BOB),
    ];
    let [pack, bank, chest, ground, _] = specs.map(|spec| world.add_container(spec).unwrap());
    let bag = create(&mut world, "bag", 1, pack);
    let potions = create(&mut world, "potion", 2, inside(bag));
    let bobs = [create(&mut world, "potion", 2, BOB), create(&mut world, "rock", 1, BOB)];
    [potions, bobs[0]].into_iter().for_each(|item| set_modules(&mut world, item, modules));
    (world, Scene { pack, bank, chest, ground, bag, potions, bobs })
}

type Way = fn(&mut Transaction<'_>, &Scene) -> Result<(), Refusal>;

const FROZEN: [Way; 22] = [
    |tx, at| tx.move_to(at.potions, BOB).map(drop),
    |tx, at| tx.move_to(at.bag, BOB).map(drop),
    |tx, at| tx.move_to(at.potions, at.chest).map(drop),
    |tx, at| tx.move_up_to(at.potions, 1, BOB).map(drop),
    |tx, at| tx.split(at.potions, 1, BOB).map(drop),
    |tx, at| tx.drop_item(at.bag, at.ground),
    |tx, at| tx.merge(at.potions, at.bobs[0]),
    |tx, at| tx.swap(at.bobs[1], at.potions),
    |tx, at| tx.change_container(at.pack, |spec| spec.owner(BOB)),
    |tx, at| tx.change_container(at.pack, |_| ContainerSpec::ground()),
    |tx, at| tx.change_container(at.pack, ContainerSpec::transient),
    |tx, at| {
        let tray = tx.add_container(ContainerSpec::list(4).owner(ANN).transient())?;
        tx.move_to(at.potions, tray).map(drop)
    },
    |tx, at| tx.change_container(at.pack, |spec| spec.rule("Rule.Any")),
    |tx, at| tx.move_to(at.potions, at.bank).map(drop),
    |tx, at| tx.move_to(at.bag, at.bank).map(drop),
    |tx, at| tx.use_item(at.potions).map(drop),
    |tx, at| tx.consume(at.potions, 1),
    |tx, at| tx.destroy(at.potions),
    |tx, at| tx.destroy(at.bag),
    |tx, at| tx.transform(Target::WholeStack(at.potions), "coin"),
    |tx, at| {
        let wipe = |item: &mut Item| Ok(_ = item.set_modules(StateModules::new()));
        tx.edit_item(Target::WholeStack(at.potions), wipe)
    },
    |tx, at| {
        // After a roll, what has no room goes to its receiver's recovery list.
        _ = tx.dice();
        tx.move_to(at.bag, OwnerId::new(9)).map(drop)
    },
];

#[test]
fn it_cannot_change_hands_pass_a_rule_or_end_but_for_support() {
    for modules in [NEWER, r#"[{"StructName":"RenamedSince","Data":{}}]"#, "[7]"] {
        let (mut world, at) = scene(modules);
        for (index, way) in FROZEN.into_iter().enumerate() {
            assert_eq!(refused(&mut world, |tx| way(tx, &at)), Refusal::Held, "way {index}");
            let for_support = world.dry_run(|tx| tx.ignoring_held_entries(|tx| way(tx, &at)));
            assert_eq!(for_support, Ok(()), "way {index}");
        }
        refused(&mut world, |tx| tx.consume_from(ANN, "potion", 1));
        refused(&mut world, |tx| tx.consume_where(ANN, "potion", 1, |_| true));
    }
}

#[test]
fn a_retired_entry_freezes_nothing_and_is_kept() {
    let (mut world, at) = scene(RETIRED);
    for (index, way) in FROZEN.into_iter().enumerate() {
        assert_eq!(world.dry_run(|tx| way(tx, &at)), Ok(()), "way {index}");
    }
    world.transact(|tx| tx.consume_from(ANN, "potion", 1)).unwrap();
    assert_eq!(world.item(at.potions).unwrap().modules().to_json().unwrap(), RETIRED);

    let unaware = extensions().registry(Registry::builder().build().unwrap());
    let mut later = world_of(catalog()).with_extensions(unaware);
    later.load(&world.save().unwrap()).unwrap();
    assert_eq!(refused(&mut later, |tx| tx.move_to(at.potions, BOB)), Refusal::Held);
}

#[test]
fn its_owner_can_still_arrange_and_edit_it_and_wear_only_breaks_it() {
    let (mut world, at) = scene(NEWER);
    let knife = create(&mut world, "knife", 1, at.pack);
    set_modules(&mut world, knife, NEWER);
    let arranged = world.transact(|tx| {
        let one = tx.split(at.potions, 1, at.pack)?;
        tx.set_module(one, Veil { secret: String::new() })?;
        tx.sort(at.pack)?;
        tx.change_container(at.pack, |spec| spec.max_count(99))?;
        tx.wear(knife, 99.0)
    });
    assert_eq!(arranged, Ok(0.0));
    assert!(world.item(knife).unwrap().is_broken());
}

#[test]
fn a_refusal_tells_nothing_of_the_entry() {
    let (mut world, at) = scene(r#"[{"StructName":"Veil","Data":{"secret":31337}}]"#);
    let held = world.item(at.potions).unwrap().try_get::<Veil>().unwrap_err();
    assert!(held.reason().to_string().contains("31337"));
    let potions = Target::WholeStack(at.potions);
    let refusals = [
        refused(&mut world, |tx| tx.edit(potions, |_: &mut Veil| ())),
        refused(&mut world, |tx| tx.set_module(potions, Veil { secret: String::new() })),
        Refusal::new(&held),
        Refusal::from(held),
    ];
    for refusal in refusals {
        assert!(!format!("{refusal} {refusal:?}").contains("31337"), "{refusal:?}");
    }
}

/// How many unreadable items of each definition each owner has, or with `None`, the ground.
fn frozen(contents: &Contents) -> BTreeMap<(Option<OwnerId>, String), u32> {
    let mut totals = BTreeMap::new();
    for item in contents.items().filter(|item| item.modules().unreadable().next().is_some()) {
        let key = (contents.owner_of(item.container()), item.definition().id().to_string());
        *totals.entry(key).or_default() += item.count();
    }
    totals
}

#[test]
fn no_random_transaction_changes_who_has_how_many_of_them() {
    let mut stopped = 0;
    for seed in 0..20 {
        let (mut random, mut world) = (Random::new(seed), town());
        for _ in 0..150 {
            let owned = [ANN, BOB].into_iter().flat_map(|owner| world.items_within(owner));
            let items: Vec<Handle> = owned.map(|item| item.handle()).collect();
            if !items.is_empty() && random.percent(5) {
                set_modules(
                    &mut world,
                    random.pick(&items),
                    r#"[{"StructName":"Next","Data":{}}]"#,
                );
            }
            let before = frozen(&world);
            _ = world.transact(|tx| {
                if random.percent(20) {
                    _ = tx.dice();
                }
                for _ in 0..3 {
                    let outcome = Operation::random(&mut random, tx).run(tx);
                    stopped += u32::from(outcome == Err(Refusal::Held));
                }
                Ok(())
            });
            assert_eq!(frozen(&world), before, "seed {seed}");
        }
    }
    assert!(stopped > 100, "{stopped}");
}
