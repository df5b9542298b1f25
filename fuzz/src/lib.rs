//! What the targets share.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use item_core::Catalog;
use item_inventory::{ContainerSpec, Contents, Counter, Inventory, OwnerId, Save};
use remnant::game;
use remnant::veiled::VeiledState;

pub const HERO: OwnerId = OwnerId::new(1);

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| game::catalog().unwrap());

/// Puts inputs in the target's corpus. libFuzzer reads that after a target's `init`.
pub fn seed(target: &str, inputs: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for (index, input) in inputs.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), input).unwrap();
    }
}

/// The same on every run, so that a finding can be repeated.
pub fn empty_world(catalog: &Catalog) -> Inventory {
    let world = Inventory::new(catalog.clone()).with_extensions(game::extensions());
    world.with_seed(1).with_handles(Counter::starting_at(1))
}

/// Every kind of container, with a stack, a full bag, a worn item and modules.
pub fn furnished_world() -> Inventory {
    let mut world = empty_world(&CATALOG);
    let furnished = world.transact(|tx| {
        let pack = tx.add_container(ContainerSpec::grid(6, 4).owner(HERO).max_weight(50))?;
        tx.add_container(ContainerSpec::slots(["Slot.MainHand"]).owner(HERO).tag("Worn"))?;
        let belt = tx.add_container(ContainerSpec::list(3).owner(HERO).max_count(500))?;
        let ground = tx.add_container(ContainerSpec::ground())?;

        let blade = tx.create("ember_blade", 1, pack)?;
        tx.set_module(blade, VeiledState::default())?;
        let sword = tx.create("iron_sword", 1, pack)?;
        tx.equip(sword)?;
        let satchel = tx.create("satchel", 1, pack)?;
        let inside = tx.item(satchel).and_then(|bag| bag.inner_container()).unwrap();
        tx.create("satchel", 1, inside)?;
        [inside, belt, ground].into_iter().try_for_each(|to| tx.create("arrow", 20, to).map(drop))
    });
    furnished.unwrap();
    world
}

/// Saves the world, and finds every item again in another that loads it.
pub fn assert_survives_a_save(world: &Inventory) {
    let save = Save::from_json(world.save().unwrap().to_json()).unwrap();
    let mut later = empty_world(world.catalog());
    later.load(&save).unwrap();
    assert_eq!(later.items().count(), world.items().count());
    world.items().for_each(|item| assert_eq!(later.item(item.handle()), Some(item)));
}

/// All that a player could see, as text.
pub fn picture(contents: &Contents) -> Vec<String> {
    let views = contents.containers().map(|container| contents.view(container.id()).to_string());
    let mut lines: Vec<_> = views.chain(contents.items().map(|item| format!("{item:?}"))).collect();
    lines.sort();
    lines
}
