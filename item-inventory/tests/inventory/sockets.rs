//! Equipment inside equipment.

use item_inventory::*;

use crate::common::*;
use crate::operations::Mirror;

#[test]
fn a_gem_counts_as_worn_only_while_its_host_is_worn_and_whole() {
    let (mut world, [stash, _]) = with([ContainerSpec::list(4), hands()]);
    let buckler = create(&mut world, "buckler", 1, stash);
    let gem = create(&mut world, "gem", 1, inside(buckler));
    let (events, mut mirror, mut link) =
        (world.event_queue(), Mirror::of(&world), Link::new(&mut world));

    type Step<'a> = &'a dyn Fn(&mut Transaction<'_>) -> Result<(), Refusal>;
    let steps: [(Step<'_>, bool); 7] = [
        (&|_| Ok(()), false),
        (&|tx| tx.equip(buckler), true),
        (&|tx| tx.wear(buckler, 9.0).map(drop), false),
        (&|tx| tx.repair(buckler, 1.0).map(drop), true),
        (&|tx| tx.set_equipment_state(buckler, EquipmentState::Holstered), false),
        (&|tx| tx.set_equipment_state(buckler, EquipmentState::Worn), true),
        (&|tx| tx.unequip(buckler).map(drop), false),
    ];
    for (step, is_worn) in steps {
        world.transact(step).unwrap();
        mirror.follow(&events.drain(), &world);
        link.settle(&mut world);
        for contents in [&*world, &*link.replica] {
            let grants = contents.grants(ANN).filter(|(item, _)| *item == gem);
            assert_eq!(grants.count(), if is_worn { 4 } else { 1 });
        }
    }
}
