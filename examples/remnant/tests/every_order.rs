//! An awakened Remnant is moved and never rebuilt, whatever happens to it and in whichever order.

use item_core::{Catalog, Handle, Item, Tag};
use item_inventory::replication::{Access, ClientId, Replica, Server};
use item_inventory::{
    ContainerId, ContainerSpec, Contents, EquipmentState, Inventory, OwnerId, Refusal, Save,
};
use item_postgres::Trade;
use remnant::modifier::RolledModifier;
use remnant::remnant::{HasRemnantItemState, RemnantState};
use remnant::veiled::{HasVeiledState, VeiledState};
use remnant::{awakening, game};

const OWNERS: [OwnerId; 2] = [OwnerId::new(1), OwnerId::new(2)];

type Step = (&'static str, fn(&mut Stage));

const STEPS: [Step; 7] = [
    ("equip", Stage::equip),
    ("drop", Stage::drop),
    ("pick up", Stage::pick_up),
    ("nest", Stage::nest),
    ("save and load", Stage::save_and_load),
    ("replicate", Stage::replicate),
    ("trade", Stage::trade),
];

/// Every step takes effect: one that needs the blade in hand or on the ground first puts it there.
struct Stage {
    world: Inventory,
    /// It has seen the world as it began or was loaded, and is then sent what has changed.
    audience: (Server, ClientId, Replica),
    ground: ContainerId,
    blade: Handle,
    bearer: OwnerId,
}

fn empty_world(catalog: &Catalog) -> Inventory {
    let mut world = Inventory::new(catalog.clone()).with_extensions(game::extensions());
    for owner in OWNERS {
        world.set_attribute(owner, Tag::new("Attribute.Strength").unwrap(), 15.0);
    }
    world
}

fn audience(world: &mut Inventory) -> (Server, ClientId, Replica) {
    let mut server = Server::new(world);
    let client = server.connect(world, OWNERS[0]);
    for container in world.containers() {
        server.set_access(world, client, container.id(), Access::Touch);
    }
    let replica = Replica::new(world.catalog().clone()).with_extensions(game::extensions());
    let mut audience = (server, client, replica);
    exchange_packets(world, &mut audience);
    audience
}

fn exchange_packets(
    world: &mut Inventory,
    (server, client, replica): &mut (Server, ClientId, Replica),
) {
    if let Some(packet) = server.packet(world, *client) {
        replica.receive(&packet).unwrap();
        server.receive(world, *client, &replica.packet().unwrap()).unwrap();
    }
}

fn blades(contents: &Contents) -> Vec<&Item> {
    contents
        .items()
        .filter(|item| item.remnant_item_state().is_some())
        .map(|item| &**item)
        .collect()
}

impl Stage {
    fn new(catalog: &Catalog) -> Result<Stage, Refusal> {
        let (mut world, bearer) = (empty_world(catalog), OWNERS[0]);
        let ground = world.add_container(ContainerSpec::ground())?;
        let blade = world.transact(|tx| {
            for owner in OWNERS {
                tx.add_container(ContainerSpec::grid(6, 3).owner(owner))?;
                tx.add_container(ContainerSpec::slots(["Slot.MainHand"]).owner(owner))?;
            }
            let blade = tx.create("ember_blade", 1, bearer)?;
            tx.equip(blade)?;
            let kill = "Desire.Kill.Any".parse()?;
            (0..3).try_for_each(|_| awakening::record_deed(tx, bearer, &kill))?;
            awakening::awaken(tx, blade)?;
            tx.wear(blade, 0.1)?;
            tx.unequip(blade)
        })?;
        Ok(Stage { audience: audience(&mut world), world, ground, blade, bearer })
    }

    fn container(&self) -> ContainerId {
        self.world.item(self.blade).unwrap().container()
    }

    fn hold(&mut self) {
        if self.container() == self.ground {
            self.pick_up();
        }
    }

    fn equip(&mut self) {
        self.hold();
        self.world.transact(|tx| tx.equip(self.blade)).unwrap();
        let state = self.world.item(self.blade).unwrap().equipment_state();
        assert_eq!(state, Some(EquipmentState::Worn));
    }

    fn drop(&mut self) {
        self.world.transact(|tx| tx.drop_item(self.blade, self.ground)).unwrap();
        assert_eq!(self.container(), self.ground);
    }

    fn pick_up(&mut self) {
        if self.container() != self.ground {
            self.drop();
        }
        self.world.transact(|tx| tx.pick_up(self.blade, self.bearer)).unwrap();
        assert_eq!(self.world.owner_of(self.container()), Some(self.bearer));
    }

    fn nest(&mut self) {
        let satchel = self.world.transact(|tx| tx.create("satchel", 1, self.bearer)).unwrap();
        self.world.transact(|tx| tx.move_to(self.blade, ContainerId::of(satchel))).unwrap();
        assert_eq!(self.container().handle(), satchel);
    }

    fn save_and_load(&mut self) {
        let mut loaded = empty_world(self.world.catalog());
        loaded.load(&Save::from_json(self.world.save().unwrap().to_json()).unwrap()).unwrap();
        self.assert_same(&loaded);
        (self.audience, self.world) = (audience(&mut loaded), loaded);
    }

    fn replicate(&mut self) {
        exchange_packets(&mut self.world, &mut self.audience);
        self.assert_same(&self.audience.2);
    }

    /// A blade that is in its satchel goes with it.
    fn trade(&mut self) {
        self.hold();
        let offer = self.world.container(self.container()).unwrap().bag().unwrap_or(self.blade);
        let [giver, receiver] = OWNERS;
        Trade::new((giver, [offer]), (receiver, [])).apply(&mut self.world, |_| Ok(())).unwrap();
        self.bearer = receiver;
        assert_eq!(self.world.owner_of(self.container()), Some(receiver));
    }

    fn assert_same(&self, there: &Contents) {
        assert_eq!(there.item(self.blade), self.world.item(self.blade));
        assert_eq!(blades(there).len(), 1);
    }
}

/// Each number below 7! gives another order.
fn order(mut number: usize) -> Vec<Step> {
    let mut left = STEPS.to_vec();
    let pick = |choices| {
        let step = left.remove(number % choices);
        number /= choices;
        step
    };
    (1..=STEPS.len()).rev().map(pick).collect()
}

#[test]
fn the_awakened_remnant_keeps_its_handle_rolls_and_modules() {
    let catalog = game::catalog().unwrap();
    let damage = Tag::new("Stat.Damage").unwrap();
    for order in (0..(1..=STEPS.len()).product()).map(order) {
        let mut stage = Stage::new(&catalog).unwrap();
        let original = blades(&stage.world)[0].clone();
        assert_eq!(original.remnant_item_state().unwrap().state, RemnantState::Awakened);
        assert!(original.number(&damage).is_some());

        let mut done = Vec::new();
        for (name, step) in order {
            step(&mut stage);
            done.push(name);
            assert_eq!(blades(&stage.world), [&original], "after {done:?}");
            let is_worn = stage.world.item(stage.blade).unwrap().equipment_state().is_some();
            let grants = OWNERS.map(|owner| stage.world.grants(owner).count());
            let expected = OWNERS.map(|owner| usize::from(is_worn && owner == stage.bearer));
            assert_eq!(grants, expected, "after {done:?}");
        }
    }
}

#[test]
fn a_plain_server_shows_echo_mods_and_veiled_mods_only_once_they_are_revealed() {
    let Stage { mut world, mut audience, bearer, .. } =
        Stage::new(&game::catalog().unwrap()).unwrap();
    let choice = RolledModifier { modifier_id: "Frost".into(), tier: 3, value: 7.0 };
    let veil = VeiledState { veiled_mods: vec![choice], unveiled: false };
    let sealed = world.transact(|tx| tx.create("ember_blade", 1, bearer)).unwrap();
    world.transact(|tx| tx.set_module(sealed, veil)).unwrap();
    exchange_packets(&mut world, &mut audience);

    let echo =
        |item: &Item| item.remnant_item_state().unwrap().echo_mods[0].rolled_modifier.clone();
    let seen = audience.2.item(sealed).unwrap();
    assert_ne!(echo(world.item(sealed).unwrap()), RolledModifier::default());
    assert_eq!(echo(seen), RolledModifier::default());
    assert_eq!(seen.veiled_state(), Some(&VeiledState::default()));

    world.transact(|tx| tx.edit(sealed, |veil: &mut VeiledState| veil.unveiled = true)).unwrap();
    exchange_packets(&mut world, &mut audience);
    assert_eq!(
        audience.2.item(sealed).unwrap().veiled_state(),
        world.item(sealed).unwrap().veiled_state()
    );
}
