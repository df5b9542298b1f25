//! No handle repeats, and no save uses them up.

use std::collections::BTreeSet;
use std::process::Command;

use item_inventory::*;

use crate::common::*;

/// Ann's list with a rock in it, in a save that has used `last`.
fn save_with(rock: u64, last: u64) -> Save {
    let (mut world, [pack]) = with([ContainerSpec::endless()]);
    let own = create(&mut world, "rock", 1, pack);
    let json = saved(&world)
        .replace(&format!(r#""handle":"{own}""#), &format!(r#""handle":"{rock}""#))
        .replace(&format!(r#""lastHandle":"{own}""#), &format!(r#""lastHandle":"{last}""#));
    Save::from_json(json).unwrap()
}

#[test]
fn a_save_with_the_highest_handle_loads_and_leaves_handles_for_everyone() {
    let mut world = world();
    world.load(&save_with(i64::MAX as u64, i64::MAX as u64)).unwrap();
    assert_eq!(create(&mut world, "rock", 1, ANN).get(), 2);
    assert!(world.save().unwrap().to_json().contains(r#""lastHandle":"2""#));
}

#[test]
fn a_counter_that_a_save_has_moved_as_far_as_it_can_still_works_after_a_reload() {
    let mut world = world();
    world.load(&save_with((7 << 60) - 1, 2)).unwrap();
    create(&mut world, "rock", 5, ANN);
    let (mut later, _) = reloaded(&world, catalog());
    create(&mut later, "rock", 5, ANN);
    assert_eq!(later.total(ANN, "rock"), 11);
}

#[test]
fn inventories_in_one_process_share_the_default_handles() {
    let [mut a, mut b] = [(); 2].map(|()| Inventory::new(catalog()));
    b.add_container(ContainerSpec::endless().owner(BOB)).unwrap();
    a.add_container(ContainerSpec::endless().owner(ANN)).unwrap();
    b.load(&a.unload(ANN).unwrap()).unwrap();
    a.add_container(ContainerSpec::endless().owner(ANN)).unwrap();
    for world in [&mut a, &mut b] {
        create(world, "rock", 10_000, ANN);
    }
    b.load(&a.unload(ANN).unwrap()).unwrap();
    assert_eq!(b.total(ANN, "rock"), 20_000);
}

/// The default source is the process's, so each run is this test in a process of its own.
#[test]
fn runs_that_go_on_from_one_save_ahead_of_the_clock_issue_different_handles() {
    const AHEAD: u64 = 6 << 60;
    if std::env::var_os("ONE_RUN").is_some() {
        let mut world = Inventory::new(catalog());
        world.load(&save_with(2, AHEAD)).unwrap();
        return eprint!("{}", create(&mut world, "rock", 1, ANN));
    }
    let run = |_| {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["runs_that_go_on_from_one_save", "--nocapture"])
            .env("ONE_RUN", "1")
            .output();
        String::from_utf8(output.unwrap().stderr).unwrap().parse().unwrap()
    };
    let handles: BTreeSet<u64> = (0..3).map(run).collect();
    assert!(handles.len() == 3 && handles.first() > Some(&AHEAD), "{handles:?}");
}
