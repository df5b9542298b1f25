//! Random operations against a model that shares no code with the inventory.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::discriminant;
use std::time::Duration;

use item_core::Handle;
use item_inventory::fragments::SizeFragment;
use item_inventory::*;
use serde_json::{Value, json};

use crate::common::*;
use crate::operations::*;

type Totals = BTreeMap<String, i64>;

fn totals<'a>(items: impl Iterator<Item = &'a Placed>) -> Totals {
    let mut totals = Totals::new();
    items.for_each(|item| {
        *totals.entry(item.definition().id().to_string()).or_default() += i64::from(item.count())
    });
    totals
}

/// What an operation that succeeded with `result` made and ended, from the state before it.
fn made(
    operation: &Operation,
    result: u64,
    before: &BTreeMap<Handle, Placed>,
) -> Vec<(String, i64)> {
    let kind = |item: &Handle| before[item].definition().id().to_string();
    let whole = |item: &Handle| {
        let outwards = |inner: &Placed| {
            std::iter::successors(Some(inner.handle()), |own| {
                Some(before.get(own)?.container().handle())
            })
            .collect::<Vec<_>>()
        };
        totals(before.values().filter(|inner| outwards(inner).contains(item)))
            .into_iter()
            .map(|(kind, count)| (kind, -count))
            .collect()
    };
    match operation {
        Operation::Create(kind, count, _) => vec![(kind.to_string(), (*count).into())],
        Operation::CreateUpTo(kind, ..) => vec![(kind.to_string(), result as i64)],
        Operation::Destroy(item) => whole(item),
        Operation::Consume(item, count) if *count == before[item].count() => whole(item),
        Operation::Consume(item, count) => vec![(kind(item), -i64::from(*count))],
        Operation::Use(item) if kind(item) == "potion" => vec![(kind(item), -1)],
        Operation::Wear(item) if kind(item) == "knife" && result == 0 => whole(item),
        _ => Vec::new(),
    }
}

/// In millionths.
fn weight(contents: &Contents, container: ContainerId) -> i64 {
    contents
        .items_within(container)
        .map(|item| item.unit_weight().millionths() * i64::from(item.count()))
        .sum()
}

fn cells(item: &Placed, layout: &ContainerLayout) -> Vec<String> {
    match (layout, item.slot()) {
        (ContainerLayout::List { slots }, Slot::Index(index))
            if slots.is_none_or(|slots| *index < slots) =>
        {
            vec![index.to_string()]
        }
        (ContainerLayout::Slots(_), Slot::Named(name)) => {
            match (item.definition().id().as_str(), name.as_str()) {
                ("greatsword", "Slot.MainHand") => {
                    vec!["Slot.MainHand".to_owned(), "Slot.OffHand".to_owned()]
                }
                ("sword", "Slot.MainHand")
                | ("shield" | "buckler", "Slot.OffHand")
                | ("gem", "Slot.Gem") => vec![name.to_string()],
                misplaced => panic!("{misplaced:?}"),
            }
        }
        (ContainerLayout::Grid { width, height }, Slot::Cell { x, y, rotation }) => {
            let size = item.definition().get::<SizeFragment>();
            assert!(*rotation == Rotation::None || size.unwrap().rotatable);
            let mut rows: Vec<Vec<char>> = size.map_or(vec![vec!['#']], |size| {
                size.shape.iter().map(|row| row.chars().collect()).collect()
            });
            for _ in 0..*rotation as usize {
                rows = (0..rows[0].len())
                    .map(|column| rows.iter().rev().map(|row| row[column]).collect())
                    .collect();
            }
            assert!(
                usize::from(*x) + rows[0].len() <= (*width).into()
                    && usize::from(*y) + rows.len() <= (*height).into()
            );
            let marked = (*y..).zip(rows).flat_map(|(y, row)| {
                (*x..)
                    .zip(row)
                    .filter(|(_, cell)| *cell == '#')
                    .map(move |(x, _)| format!("{x},{y}"))
            });
            marked.collect()
        }
        misplaced => panic!("{misplaced:?}"),
    }
}

/// Whether a gem is set in a buckler that is in use.
fn dazzles(item: &Placed, contents: &Contents) -> bool {
    let host = contents.item(item.container().handle());
    item.definition().id().as_str() == "gem"
        && host.is_some_and(|host| {
            host.definition().id().as_str() == "buckler"
                && host.equipment_state() == Some(EquipmentState::Worn)
                && !host.is_broken()
        })
}

pub fn assert_lawful(contents: &Contents) {
    for owner in [ANN, BOB] {
        let granted =
            contents.grants(owner).filter(|(_, own)| **own == Grant::Ability(tag("Dazzle")));
        let due = contents.items_within(owner).filter(|item| dazzles(item, contents));
        assert!(granted.map(|(item, _)| item).eq(due.map(|item| item.handle())));
    }
    for id in all_containers(contents) {
        let (container, mut covered) = (contents.container(id).unwrap(), BTreeSet::new());
        let rules = container.rules();
        for item in contents.items_in(id) {
            assert!(
                cells(item, container.layout()).into_iter().all(|cell| covered.insert(cell)),
                "{}",
                contents.view(id)
            );
            assert!((1..=item.max_stack()).contains(&item.count()));
            assert!(rules.allow.is_empty() || rules.allow.iter().any(|tag| item.matches(tag)));
            assert_eq!(
                item.equipment_state().is_some(),
                matches!(container.layout(), ContainerLayout::Slots(_))
            );
            assert!(
                item.equipment_state().is_none()
                    || item.definition().id().as_str() != "greatsword"
                    || contents.owner_of(id) == Some(ANN)
            );
        }
        assert_eq!(container.weight().millionths(), weight(contents, id));
        assert!(rules.max_weight.is_none_or(|limit| container.weight() <= limit));
        assert!(
            rules.max_count.is_none_or(|limit| counts(contents, id).iter().sum::<u32>() <= limit)
        );
        assert!(
            !contents.items_within(id).any(|item| rules.deny.iter().any(|tag| item.matches(tag)))
        );
    }
}

#[test]
fn random_operations_conserve_items_and_keep_every_rule() {
    let mut succeeded = HashSet::new();
    for seed in 0..20 {
        let (mut random, mut world) = (Random::new(seed), town());
        let (events, mut mirror, mut model, mut ended) =
            (world.event_queue(), Mirror::default(), Totals::new(), BTreeSet::new());
        for _ in 0..250 {
            let operation = Operation::random(&mut random, &world);
            let (before, items) = (
                saved(&world),
                world.items().map(|item| (item.handle(), item.clone())).collect::<BTreeMap<_, _>>(),
            );

            let tried = world.dry_run(|tx| operation.run(tx));
            assert_eq!(saved(&world), before, "the dry run of {operation:?}");
            let before = saved_but_for_dice(&world);
            let outcome = world.transact(|tx| operation.run(tx));
            // A dry run has handles of its own.
            let is_new = |result: &u64| *result >= 1 << 62;
            match &tried {
                Ok(result) if is_new(result) => assert!(outcome.is_ok(), "{operation:?}"),
                _ => assert_eq!(outcome, tried, "{operation:?}"),
            }

            let told = events.drain();
            match outcome {
                Ok(result) => {
                    made(&operation, result, &items)
                        .into_iter()
                        .for_each(|(kind, more)| *model.entry(kind).or_default() += more);
                    succeeded.insert(discriminant(&operation));
                }
                Err(_) => assert_eq!(
                    (saved_but_for_dice(&world), told.len()),
                    (before, 0),
                    "{operation:?}"
                ),
            }
            model.retain(|_, total| *total != 0);
            assert_eq!(totals(world.items()), model, "{operation:?}");

            let handles: BTreeSet<Handle> = world.items().map(|item| item.handle()).collect();
            assert_eq!(handles.len(), world.items().count());
            assert!(handles.is_disjoint(&ended));
            ended.extend(items.into_keys().filter(|item| !handles.contains(item)));
            assert_lawful(&world);
            mirror.follow(&told, &world);
            world.tick(Duration::from_millis(300));
        }
    }
    assert_eq!(succeeded.len(), 18, "every kind of operation is exercised");
}

#[test]
fn a_transaction_of_many_operations_is_told_as_its_net_change_or_undone_whole() {
    for seed in 0..10 {
        let (mut random, mut world) = (Random::new(seed), town());
        let (events, mut mirror) = (world.event_queue(), Mirror::default());
        for _ in 0..60 {
            let (before, gives_up) = (saved_but_for_dice(&world), random.percent(30));
            _ = world.transact(|tx| {
                (0..8).for_each(|_| _ = Operation::random(&mut random, tx).run(tx));
                if gives_up { Err(Refusal::new("No.")) } else { Ok(()) }
            });
            assert!(!gives_up || saved_but_for_dice(&world) == before);
            assert_lawful(&world);
            mirror.follow(&events.drain(), &world);
        }
    }
}

#[test]
fn a_loaded_world_goes_on_exactly_as_the_saved_one() {
    for seed in 0..10 {
        let (mut random, mut world) = (Random::new(seed), town());
        for _ in 0..5 {
            let (mut later, loaded) = reloaded(&world, catalog());
            later.set_attribute(ANN, tag("Attribute.Strength"), 20.0);
            assert_eq!(loaded.recovered(), []);
            for _ in 0..40 {
                let operation = Operation::random(&mut random, &world);
                assert_eq!(
                    later.transact(|tx| operation.run(tx)),
                    world.transact(|tx| operation.run(tx))
                );
            }
            assert_eq!((saved(&later), Mirror::of(&later)), (saved(&world), Mirror::of(&world)));
        }
    }
}

#[test]
fn a_save_is_written_and_read_as_serde_json_would() {
    use item_inventory::__internal::Document;

    let (mut random, mut world, mut outcomes) = (Random::new(0), town(), [0; 2]);
    for _ in 0..300 {
        let operation = Operation::random(&mut random, &world);
        _ = world.transact(|tx| operation.run(tx));
        let save = world.save().unwrap();
        let text = save.to_json();
        assert_eq!(text, serde_json::to_string(save.document()).unwrap());
        assert_eq!(Save::from_json(&text).unwrap().document(), save.document());

        let places: Vec<usize> = text.char_indices().map(|(place, _)| place).collect();
        for _ in 0..5 {
            let mut changed = text.clone();
            let junk = random.pick(&[" ", "0", "-", ".0", ",", "\"", "}", "\\u0061"]);
            changed.insert_str(random.pick(&places), junk);
            let ours = Save::from_json(&changed).ok();
            let theirs = serde_json::from_str::<Document>(&changed).ok();
            let theirs = theirs.filter(|document| matches!(document.format, 1 | 2));
            assert_eq!(ours.as_ref().map(Save::document), theirs.as_ref(), "{changed}");
            outcomes[usize::from(ours.is_some())] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

#[test]
fn a_load_of_a_damaged_save_keeps_every_item_or_changes_nothing() {
    let junk = [json!("9223372036854775807"), json!("1"), json!({}), json!({"Custom": "Gone"})];
    let (mut random, mut source, mut outcomes) = (Random::new(0), town(), [0; 2]);
    for _ in 0..400 {
        let operation = Operation::random(&mut random, &source);
        _ = source.transact(|tx| operation.run(tx));
        let mut save: Value = serde_json::from_str(&saved(&source)).unwrap();
        let pointer = random.pick(&[
            "/lastHandle",
            "/items/0/handle",
            "/items/2/container",
            "/items/1/stateModules",
            "/containers/1/id",
            "/containers/1/layout",
        ]);
        save.pointer_mut(pointer).into_iter().for_each(|part| *part = random.pick(&junk));
        let Ok(save) = Save::from_json(save.to_string()) else { continue };

        let [mut later, mut untouched] = [world(), world()];
        let is_loaded = later.load(&save).is_ok();
        let next = later.add_container(ContainerSpec::ground()).expect("handles are left");
        if is_loaded {
            assert_eq!(totals(reloaded(&later, catalog()).0.items()), totals(source.items()));
        } else {
            assert_eq!(untouched.add_container(ContainerSpec::ground()), Ok(next));
            assert_eq!(saved(&later), saved(&untouched));
        }
        outcomes[usize::from(is_loaded)] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 30), "{outcomes:?}");
}

#[test]
fn all_whose_items_a_transaction_changes_are_in_one_group() {
    let mut alone = 0;
    for seed in 0..10 {
        let (mut random, mut world) = (Random::new(seed), town());
        let path = tempfile::tempdir().unwrap();
        let mut folder = SaveFolder::open(&path).unwrap();
        for _ in 0..100 {
            let parts = |world: &Inventory| {
                [Some(ANN), Some(BOB), None].map(|owner| {
                    let tops = world.containers_of(owner);
                    tops.flat_map(|top| world.items_within(top.id())).cloned().collect::<Vec<_>>()
                })
            };
            let before = parts(&world);
            _ = world.transact(|tx| {
                (0..2).for_each(|_| _ = Operation::random(&mut random, tx).run(tx));
                Ok(())
            });
            let after = parts(&world);
            let [ann, bob, ground] = [0, 1, 2].map(|part| before[part] != after[part]);
            let group = world.group_of(ANN);
            assert!(!(ann && bob) || group.owners() == [ANN, BOB]);
            assert!(!(ann && ground) || group.containers().len() == 1);
            alone += u32::from(ann && group.is_alone());
            for owner in [ANN, BOB] {
                if !world.group_of(owner).is_alone() {
                    folder.write(&world.save_group(owner).unwrap()).unwrap();
                }
            }
        }
    }
    assert!(alone > 50, "{alone}");
}
