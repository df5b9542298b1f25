//! No choice of a player's changes the odds of a roll.

use item_core::{Handle, Item};
use item_inventory::*;

use crate::common::*;
use crate::operations::Random;

const LOOT: &str = r###"
[prize.fragments]
Stack = { max = 1000 }

[junk.fragments]
Size = { shape = ["##"] }
Weight = { weight = 5 }
Display = { name = "Junk", category = "Junk" }

[pearl.fragments]
Stack = { max = 1000 }
StatRolls = { stats = { Luck = { min = 0, max = 3 } } }

[egg]
[rock]
"###;

/// An egg hatches as junk three times out of four.
fn hatch(item: &mut Item, dice: &mut Dice, _: &Creation<'_>) -> Result<(), Refusal> {
    if item.definition().id().as_str() == "egg" && dice.chance(0.75) {
        item.add_tag(tag("Junk"));
    }
    Ok(())
}

fn game(seed: u64) -> Inventory {
    world_of(catalog_of(LOOT))
        .with_extensions(Extensions::new().creation_hook(hatch))
        .with_seed(seed)
}

fn is_prize(item: &Item) -> bool {
    !item.matches(&tag("Junk")) && item.number(&tag("Luck")).is_none_or(|luck| luck == 3.0)
}

fn draw(tx: &mut Transaction<'_>) -> &'static str {
    if tx.dice().chance(0.25) { "prize" } else { "junk" }
}

fn won(tx: &Transaction<'_>, item: Handle) -> bool {
    is_prize(tx.item(item).unwrap())
}

/// Each wins one time in four. It is given a rock of Ann's, if she has room for one.
type Gamble = fn(&mut Transaction<'_>, Option<Handle>) -> Result<bool, Refusal>;

const GAMBLES: [Gamble; 10] = [
    |tx, _| {
        let id = draw(tx);
        tx.create(id, 1, ANN).map(|_| id == "prize")
    },
    |tx, _| {
        let id = tx.attempt(|tx| Ok(draw(tx)))?;
        let item = tx.attempt(|tx| tx.create(id, 1, ANN))?;
        tx.edit_item(Target::WholeStack(item), |item| Ok(is_prize(item)))
    },
    |tx, _| {
        let id = draw(tx);
        tx.create_up_to(id, 3, ANN).map(|_| id == "prize")
    },
    |tx, _| {
        let id = draw(tx);
        let item = tx.create(id, 1, BOB)?;
        // A rule is no reason for a recovery here, so the game asks it before it rolls.
        if tx.containers_of(ANN).any(|own| !own.rules().deny.is_empty()) {
            return tx.destroy(item).map(|()| id == "prize");
        }
        tx.move_to(item, ANN).map(|_| id == "prize")
    },
    |tx, _| tx.create("pearl", 1, ANN).map(|item| won(tx, item)),
    |tx, _| tx.create("egg", 1, ANN).map(|item| won(tx, item)),
    |tx, _| tx.create_with("egg", 1, ANN, |_| Ok(())).map(|item| won(tx, item)),
    |tx, _| {
        let prizes = |tx: &Transaction<'_>| {
            tx.items().filter(|item| is_prize(item)).map(|item| item.count()).sum::<u32>()
        };
        let before = prizes(tx);
        tx.create_up_to("pearl", 1, ANN).map(|_| prizes(tx) > before)
    },
    |tx, rock| {
        let (rock, id) = (rock.ok_or(Refusal::OutOfReach)?, draw(tx));
        tx.transform(rock, id).map(|()| id == "prize")
    },
    |tx, rock| {
        let (rock, id) = (rock.ok_or(Refusal::OutOfReach)?, draw(tx));
        tx.edit_item(rock, |rock| Ok(id == "prize" || !rock.add_tag(tag("Junk"))))
    },
];

/// Gives Ann a pack that has room for a prize, and for little else.
fn rig(tx: &mut Transaction<'_>, trick: usize) -> Option<Handle> {
    let spec = match trick {
        0 => ContainerSpec::grid(1, 2),
        1 => ContainerSpec::list(9).max_weight(1),
        2 => ContainerSpec::list(9).deny("Junk"),
        3 => ContainerSpec::list(9).max_count(1),
        _ => ContainerSpec::list(3),
    };
    let pack = tx.add_container(spec.owner(ANN)).unwrap();
    if trick == 4 {
        tx.create("prize", 1, pack).unwrap();
        tx.create_with("pearl", 1, pack, |pearl| Ok(pearl.set_number(tag("Luck"), 3.0)?)).unwrap();
    }
    tx.create("rock", 1, pack).ok()
}

#[test]
fn trying_again_with_room_only_for_the_prize_wins_no_more_often() {
    let mut random = Random::new(0);
    for (index, gamble) in GAMBLES.into_iter().enumerate() {
        for trick in 0..5 {
            let (mut paid, mut wins) = (0, 0);
            for _ in 0..200 {
                let mut world = game(random.below(1 << 30) as u64);
                world.add_container(ContainerSpec::endless().owner(BOB)).unwrap();
                let rock = world.transact(|tx| Ok(rig(tx, trick))).unwrap();
                let outcome = (0..20).find_map(|_| world.transact(|tx| gamble(tx, rock)).ok());
                paid += u32::from(outcome.is_some());
                wins += u32::from(outcome == Some(true));
            }
            // Where nothing at all has room, a new item is refused whatever it rolls.
            let is_never_accepted = paid == 0 && (4..8).contains(&index) && trick >= 3;
            let is_fair = paid > 190 && (30..=72).contains(&wins);
            assert!(
                is_fair || is_never_accepted,
                "gamble {index}, trick {trick}: {wins} of {paid}"
            );
        }
    }
}

#[test]
fn what_does_not_fit_after_a_roll_waits_in_the_recovery_list() {
    let (mut world, [pack]) = with([ContainerSpec::list(1)]);
    create(&mut world, "coin", 90, pack);
    let loot = world.transact(|tx| {
        _ = tx.dice();
        assert_eq!(tx.create_up_to("rock", 9, pack), Ok(0));
        assert!(matches!(tx.create("nothing", 1, pack), Err(Refusal::NoSuchDefinition { .. })));
        tx.create("coin", 30, pack)
    });
    let list = world.recovery(ANN).unwrap();
    assert_eq!([counts(&world, pack), counts(&world, list)], [[100], [20]]);

    // The next transaction has not rolled.
    refused(&mut world, |tx| tx.create("coin", 1, pack));
    refused(&mut world, |tx| tx.create("sword", 1, pack));
    world.transact(|tx| tx.consume_from(ANN, "coin", 20)).unwrap();
    world.transact(|tx| tx.move_to(loot.unwrap(), ANN)).unwrap();
}

#[test]
fn after_a_roll_a_rule_still_keeps_an_item_from_changing_hands() {
    let (mut world, [pack]) = with([ContainerSpec::list(1)]);
    world.add_container(ContainerSpec::list(0).owner(BOB).deny("Ammo")).unwrap();
    let arrows = create(&mut world, "arrow", 9, pack);
    refused(&mut world, |tx| {
        _ = tx.dice();
        tx.move_to(arrows, BOB)
    });
}

#[test]
fn gems_cannot_hold_off_a_roll_that_takes_their_sockets() {
    let (mut world, [pack]) = with([ContainerSpec::list(1)]);
    let buckler = create(&mut world, "buckler", 1, pack);
    let gem = create(&mut world, "gem", 1, inside(buckler));
    for id in ["rock", "quiver"] {
        refused(&mut world, |tx| tx.transform(buckler, id));
        let is_recovered = world.dry_run(|tx| {
            _ = tx.dice();
            tx.transform(buckler, id)?;
            Ok(tx.item(gem).map(Placed::container) == tx.recovery(ANN))
        });
        assert_eq!(is_recovered, Ok(true));
    }
    world
        .transact(|tx| if tx.dice().chance(1.0) { tx.consume(buckler, 1) } else { Ok(()) })
        .unwrap();
    assert_eq!(world.item(gem).map(Placed::container), world.recovery(ANN));
}

#[test]
fn an_edit_after_a_roll_recovers_the_gem_whose_socket_it_takes() {
    struct WhilePlain;
    impl Layout for WhilePlain {
        fn slots(&self, _: &Item, _: Site<'_>) -> Vec<Slot> {
            vec![Slot::Index(0)]
        }
        fn cells(&self, _: &Item, _: &Slot, site: Site<'_>) -> Option<Vec<u32>> {
            (!site.host?.has::<Curse>()).then(|| vec![0])
        }
    }
    let file = "[gem]\n[ring.fragments]\nNestedContainer.layout.Custom = 'WhilePlain'";
    let mut world = world_of(catalog_of(file))
        .with_extensions(Extensions::new().layout("WhilePlain", WhilePlain));
    let pack = world.add_container(ContainerSpec::list(1).owner(ANN)).unwrap();
    let ring = create(&mut world, "ring", 1, pack);
    let gem = create(&mut world, "gem", 1, inside(ring));
    refused(&mut world, |tx| tx.set_module(ring, Curse { power: 1.0 }));
    let rolled = world.transact(|tx| {
        let power = tx.dice().roll(1..=6) as f64;
        tx.set_module(ring, Curse { power })
    });
    assert_eq!((rolled, world.item(gem).map(Placed::container)), (Ok(()), world.recovery(ANN)));
}

#[test]
fn no_roll_that_has_been_seen_comes_again() {
    let (mut world, mut seen) = (world(), Vec::new());
    let mut give_up = |tx: &mut Transaction<'_>| -> Result<(), Refusal> {
        seen.push(tx.dice().bits());
        Err(Refusal::new("No."))
    };
    world.dry_run(&mut give_up).unwrap_err();
    world.transact(&mut give_up).unwrap_err();
    world.transact(|tx| tx.attempt(&mut give_up).or_else(|_| give_up(tx))).unwrap_err();
    reloaded(&world, catalog()).0.transact(give_up).unwrap_err();
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen.len(), 5);
}

#[test]
fn a_dry_run_spends_no_dice() {
    let [mut tried, mut untried] = [world(), world()];
    tried.dry_run(|tx| Ok(tx.dice().bits())).unwrap();
    let next = |world: &mut Inventory| world.transact(|tx| Ok(tx.dice().bits()));
    assert_eq!(next(&mut tried), next(&mut untried));
}
