use item_core::{Handle, Item, StateModule};
use item_inventory::*;

use crate::common::*;

#[test]
fn creating_150_with_a_limit_of_64_gives_64_64_and_22() {
    let (mut world, [pack]) = with([ContainerSpec::list(5)]);
    create(&mut world, "arrow", 150, pack);
    assert_eq!(counts(&world, pack), [64, 64, 22]);
    create(&mut world, "arrow", 43, pack);
    assert_eq!(counts(&world, pack), [64, 64, 64, 1]);
}

#[test]
fn with_room_for_80_of_100_as_much_as_fits_leaves_20_and_everything_moves_none() {
    for spec in [ContainerSpec::list(1), ContainerSpec::endless().max_count(100)] {
        let (mut world, [from, to]) = with([ContainerSpec::list(1), spec]);
        create(&mut world, "coin", 20, to);
        let coins = create(&mut world, "coin", 100, from);
        refused(&mut world, |tx| tx.move_to(coins, to));
        assert_eq!(world.transact(|tx| tx.move_up_to(coins, 100, to)), Ok(80));
        assert_eq!((world.item(coins).unwrap().count(), counts(&world, to)), (20, vec![100]));
    }
}

#[test]
fn stacks_that_differ_in_any_way_never_merge() {
    type Change = fn(&mut Inventory, Handle);
    let changes: [Change; 5] = [
        |world, item| {
            _ = world
                .transact(|tx| {
                    tx.edit_item(Target::WholeStack(item), |item| Ok(item.add_tag(tag("Stolen"))))
                })
                .unwrap()
        },
        |world, item| _ = world.transact(|tx| tx.wear(Target::WholeStack(item), 1.0)).unwrap(),
        |world, item| set_modules(world, item, r#"[{"StructName":"Curse","Data":{"power":2}}]"#),
        |world, item| {
            set_modules(world, item, r#"[{"StructName":"Curse","Data":{"power":1,"unknown":1}}]"#)
        },
        |world, item| {
            set_modules(
                world,
                item,
                r#"[{"StructName":"Curse","Data":{"power":1}},{"StructName":"Unknown","Data":{}}]"#,
            )
        },
    ];
    for change in changes {
        let (mut world, [a, b]) = with([ContainerSpec::list(2), ContainerSpec::list(2)]);
        let [odd, plain] = [a, b].map(|to| create(&mut world, "knife", 2, to));
        [odd, plain].into_iter().for_each(|item| {
            set_modules(&mut world, item, r#"[{"StructName":"Curse","Data":{"power":1}}]"#)
        });
        assert_eq!(world.dry_run(|tx| tx.merge(odd, plain)), Ok(()));
        change(&mut world, odd);
        assert_eq!(refused(&mut world, |tx| tx.merge(odd, plain)), Refusal::NotAlike);
        world.transact(|tx| tx.move_to(odd, b)).unwrap();
        assert_eq!(counts(&world, b), [2, 2]);
    }
}

#[test]
fn the_order_of_modules_does_not_keep_stacks_apart_and_a_merge_tells_which_handle_ended() {
    let (mut world, [a, b]) = with([ContainerSpec::list(1), ContainerSpec::list(1)]);
    let [item, into] = [a, b].map(|to| create(&mut world, "coin", 2, to));
    let (curse, held) =
        (r#"{"StructName":"Curse","Data":{"power":1}}"#, r#"{"StructName":"Unknown","Data":{}}"#);
    set_modules(&mut world, item, &format!("[{curse},{held}]"));
    set_modules(&mut world, into, &format!("[{held},{curse}]"));
    let (events, last) = (world.event_queue(), world.item(item).unwrap().clone().into());
    assert_eq!(world.transact(|tx| tx.move_to(item, b)), Ok(into));
    assert_eq!(
        events.drain(),
        [
            Event::Merged { item, into },
            Event::Removed { item, container: a, last, cause: DepartureCause::Merged },
            Event::CountChanged { item: into, from: 2, to: 4 }
        ]
    );
    assert!(matches!(refused(&mut world, |tx| tx.destroy(item)), Refusal::NoSuchItem { .. }));
}

#[test]
fn counts_near_the_limit_do_not_wrap() {
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let first = create(&mut world, "dust", u32::MAX - 1, pack);
    let second = create(&mut world, "dust", u32::MAX, pack);
    assert_eq!(counts(&world, pack), [u32::MAX, u32::MAX - 1]);
    assert_eq!(world.total(ANN, "dust"), 2 * u64::from(u32::MAX) - 1);
    assert!(matches!(refused(&mut world, |tx| tx.merge(second, first)), Refusal::StackFull { .. }));
    assert_eq!(world.transact(|tx| tx.create_up_to("dust", u32::MAX, pack)), Ok(1));
    world.transact(|tx| tx.consume_from(ANN, "dust", u32::MAX)).unwrap();
    assert_eq!(counts(&world, pack), [u32::MAX]);
}

#[test]
fn a_stack_of_0_cannot_exist() {
    let (mut world, [pack]) = with([ContainerSpec::list(3)]);
    let coins = create(&mut world, "coin", 2, pack);
    assert_eq!(refused(&mut world, |tx| tx.create("coin", 0, pack)), Refusal::ZeroCount);
    assert_eq!(refused(&mut world, |tx| tx.split(coins, 0, pack)), Refusal::ZeroCount);
    assert_eq!(refused(&mut world, |tx| tx.move_up_to(coins, 0, pack)), Refusal::ZeroCount);
    assert_eq!(
        refused(&mut world, |tx| tx.consume(coins, 3)).to_string(),
        "Needs 3 coin; you have 2."
    );
    world.transact(|tx| tx.consume(coins, 2)).unwrap();
    assert!(world.item(coins).is_none());
}

#[test]
fn four_billion_unstackable_items_are_refused_before_one_is_made() {
    let hook = |_: &mut Item, _: &mut Dice, _: &Creation<'_>| -> Result<(), Refusal> {
        panic!("an item was made")
    };
    let mut world = world().with_extensions(Extensions::new().creation_hook(hook));
    let pile = world.add_container(ContainerSpec::endless()).unwrap();
    assert_eq!(
        refused(&mut world, |tx| tx.create("rock", 4_000_000_000, pile)),
        Refusal::TooManyStacks
    );
}

#[test]
fn a_split_gets_a_new_handle_and_the_same_state() {
    let (mut world, [pack]) = with([ContainerSpec::list(3)]);
    let knives = create(&mut world, "knife", 5, pack);
    world.transact(|tx| tx.wear(Target::WholeStack(knives), 1.0)).unwrap();
    let part = world.transact(|tx| tx.split(knives, 2, pack)).unwrap();
    assert!(part != knives && world.item(part).unwrap().stacks_with(world.item(knives).unwrap()));

    let one = world.transact(|tx| tx.single_out(knives)).unwrap();
    world.transact(|tx| tx.wear(one, 1.0)).unwrap();
    let stacks: Vec<_> =
        world.items_in(pack).map(|item| (item.count(), item.durability().unwrap())).collect();
    assert_eq!(stacks, [(2, 3.0), (2, 3.0), (1, 2.0)]);
}

#[test]
fn an_edit_cannot_duplicate_or_make_what_would_not_save() {
    let (mut world, [pack]) = with([ContainerSpec::list(3)]);
    let coin = create(&mut world, "coin", 1, pack);
    refused(&mut world, |tx| {
        tx.edit_item(coin, |coin| {
            coin.set_count(99.try_into().unwrap());
            Ok(())
        })
    });
    let refusal = refused(&mut world, |tx| {
        tx.edit_item(coin, |coin| Ok(coin.add(Curse { power: f64::NAN }).map(drop)?))
    });
    assert!(refusal.to_string().contains("power"), "{refusal}");
    assert_eq!(
        refused(&mut world, |tx| tx.edit(coin, |_: &mut Curse| ())).to_string(),
        "coin has no Curse."
    );
}

#[test]
fn a_handle_source_that_runs_dry_or_repeats_is_a_refusal() {
    struct Listed(Vec<u64>);
    impl HandleSource for Listed {
        fn next_handle(&mut self) -> Option<Handle> {
            Handle::new(self.0.pop()?)
        }
    }
    let mut world = world().with_handles(Listed(vec![8, 8, 9]));
    let pack = world.add_container(ContainerSpec::list(3)).unwrap();
    assert_eq!(create(&mut world, "rock", 1, pack).get(), 8);
    assert!(refused(&mut world, |tx| tx.create("rock", 1, pack)).to_string().contains("in use"));
    assert_eq!(refused(&mut world, |tx| tx.create("rock", 1, pack)), Refusal::OutOfHandles);
}

#[test]
fn topping_up_a_stack_spends_no_handle() {
    let mut world = world().with_handles(Counter::starting_at(1));
    let pack = world.add_container(ContainerSpec::list(3)).unwrap();
    let coins = create(&mut world, "coin", 1, pack);
    assert_eq!(create(&mut world, "coin", 1, pack), coins);
    assert_eq!(create(&mut world, "rock", 1, pack).get(), coins.get() + 1);
}

#[test]
fn a_change_refuses_a_stack_of_several_unless_it_is_meant_for_the_whole_stack() {
    type Change = fn(&mut Transaction<'_>, Target) -> Result<(), Refusal>;
    let changes: [Change; 6] = [
        |tx, item| tx.set_module(item, Curse { power: 2.0 }),
        |tx, item| tx.edit(item, |curse: &mut Curse| curse.power += 1.0),
        |tx, item| tx.edit_item(item, |item| Ok(_ = item.add_tag(tag("Stolen")))),
        |tx, item| tx.transform(item, "coin"),
        |tx, item| tx.wear(item, 100.0).map(drop),
        |tx, item| tx.repair(item, 1.0).map(drop),
    ];
    for change in changes {
        let (mut world, [pack]) = with([ContainerSpec::list(3)]);
        let knives = create(&mut world, "knife", 3, pack);
        set_modules(&mut world, knives, r#"[{"StructName":"Curse","Data":{"power":1}}]"#);
        world.transact(|tx| tx.wear(Target::WholeStack(knives), 1.0)).unwrap();
        let refusal = refused(&mut world, |tx| change(tx, knives.into()));
        assert_eq!(refusal.to_string(), "That works on one knife, and not on a stack of 3.");

        let one = world.transact(|tx| tx.single_out(knives)).unwrap();
        let before = world.item(knives).cloned();
        world.transact(|tx| change(tx, one.into())).unwrap();
        assert_eq!(world.item(knives), before.as_ref());
        world.transact(|tx| change(tx, Target::WholeStack(knives))).unwrap();
        assert_ne!(world.item(knives), before.as_ref());
    }
}

#[test]
fn an_edit_of_one_new_item_cannot_reach_the_stack_that_it_joined() {
    let (mut world, [pack]) = with([ContainerSpec::list(3)]);
    create(&mut world, "arrow", 50, pack);
    let refusal = refused(&mut world, |tx| {
        let one = tx.create("arrow", 1, pack)?;
        tx.set_module(one, Curse { power: 9.0 })
    });
    assert!(matches!(refusal, Refusal::NotSingle { count: 51, .. }));
}

#[test]
fn a_saved_field_counts_even_if_its_modules_equality_ignores_it() {
    #[derive(Clone, Debug, StateModule)]
    struct Signed {
        by: String,
    }
    impl PartialEq for Signed {
        fn eq(&self, _: &Signed) -> bool {
            true
        }
    }
    let (mut world, [a, b]) = with([ContainerSpec::list(2), ContainerSpec::list(2)]);
    let [item, other] = [a, b].map(|to| create(&mut world, "coin", 1, to));
    for item in [item, other] {
        world.transact(|tx| tx.set_module(item, Signed { by: "Ann".into() })).unwrap();
    }
    assert_eq!(world.dry_run(|tx| tx.merge(item, other)), Ok(()));

    let events = world.event_queue();
    world.transact(|tx| tx.edit(item, |signed: &mut Signed| signed.by = "Bob".into())).unwrap();
    assert_eq!(world.item(item).unwrap().get::<Signed>().unwrap().by, "Bob");
    assert_eq!(events.drain(), [Event::ModulesChanged { item }]);
    assert_eq!(refused(&mut world, |tx| tx.merge(item, other)), Refusal::NotAlike);
}

#[test]
fn a_handle_from_what_was_undone_never_names_another_item() {
    let (mut world, [pack]) = with([ContainerSpec::endless()]);
    let mut undone = vec![world.dry_run(|tx| tx.create("rock", 1, pack)).unwrap()];
    let mut give_up = |tx: &mut Transaction<'_>| -> Result<(), Refusal> {
        undone.push(tx.create("rock", 1, pack)?);
        Err(Refusal::new("No."))
    };
    world.transact(&mut give_up).unwrap_err();
    world
        .transact(|tx| tx.attempt(give_up).or_else(|_| tx.create("rock", 5, pack).map(drop)))
        .unwrap();
    let names_nothing =
        |contents: &Contents| undone.iter().all(|item| contents.item(*item).is_none());
    assert!(names_nothing(&world));
    assert_eq!(world.dry_run(|tx| tx.create("rock", 5, pack).map(|_| names_nothing(tx))), Ok(true));
}
