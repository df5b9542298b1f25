//! A game server, as far as the tests need one.

use item_core::{Catalog, Handle, StateModules};
use item_inventory::{
    ContainerId, ContainerSpec, Contents, Inventory, OwnerId, Refusal, Transaction,
};
use item_postgres::{Character, Offered, Store, StoreError};
use remnant::awakening;
use remnant::remnant::RemnantItemState;

pub const ADA: OwnerId = OwnerId::new(1);
pub const BO: OwnerId = OwnerId::new(2);

/// A list whose one entry is of a module that this build lacks.
pub const FROM_A_LATER_BUILD: &str =
    r#"[{"StructName": "SocketState", "Data": {"schemaVersion": 4, "gems": ["Ruby", 1.50]}}]"#;

pub fn world() -> Inventory {
    let catalog = Catalog::from_files([("items.toml", include_str!("items.toml"))]).unwrap();
    Inventory::new(catalog).with_extensions(remnant::game::extensions().event_action("Sound"))
}

pub fn allow_all(_: &Offered<'_>) -> Result<(), Refusal> {
    Ok(())
}

pub fn awakened_blade(tx: &mut Transaction<'_>, owner: OwnerId) -> Result<Handle, Refusal> {
    let blade = tx.create("blade", 1, owner)?;
    tx.edit(blade, |remnant: &mut RemnantItemState| {
        remnant.active_desire.progress = remnant.active_desire.target;
    })?;
    awakening::awaken(tx, blade)?;
    Ok(blade)
}

pub fn set_modules(tx: &mut Transaction<'_>, item: Handle, list: &str) -> Result<(), Refusal> {
    let modules = StateModules::from_json(list).unwrap();
    let item = item_inventory::Target::WholeStack(item);
    tx.ignoring_held_entries(|tx| {
        tx.edit_item(item, |item| Ok(item.set_modules(modules))).map(drop)
    })
}

pub fn owner(contents: &Contents, item: Handle) -> Option<OwnerId> {
    contents.owner_of(contents.item(item).unwrap().container())
}

/// The stored characters in one world. It refuses a handle that two of them have.
pub async fn stored(store: &Store, owners: &[OwnerId]) -> Inventory {
    let mut world = world();
    for owner in owners {
        world.load(store.load(*owner).await.unwrap().stored()).unwrap();
    }
    world
}

/// A server that has these characters, as they are stored.
pub async fn server<const N: usize>(
    store: &Store,
    ids: [OwnerId; N],
) -> (Inventory, [Character; N]) {
    let (mut world, mut all) = (world().with_handles(store.lease(1000).await.unwrap()), Vec::new());
    for id in ids {
        let character = store.load(id).await.unwrap();
        world.load(character.stored()).unwrap();
        all.push(character);
    }
    (world, all.try_into().unwrap())
}

/// One character on a server of its own.
pub struct Player {
    store: Store,
    pub world: Inventory,
    pub character: Character,
    pub pack: ContainerId,
}

impl Player {
    /// A new character gets a pack and a hand.
    pub async fn join(store: &Store, id: OwnerId) -> Player {
        let (mut world, [character]) = server(store, [id]).await;
        if character.revision() == 0 {
            world.add_container(ContainerSpec::grid(10, 6).owner(id).tag("Pack")).unwrap();
            world.add_container(ContainerSpec::slots(["Slot.MainHand"]).owner(id)).unwrap();
        }
        let pack = world.containers_of(id).find(|one| one.tag().is_some()).unwrap().id();
        Player { store: store.clone(), world, character, pack }
    }

    pub fn act<T>(&mut self, body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>) -> T {
        self.world.transact(body).unwrap()
    }

    pub fn get(&mut self, definition: &str, count: u32) -> Handle {
        let pack = self.pack;
        self.act(|tx| tx.create(definition, count, pack))
    }

    pub async fn save(&mut self) -> Result<(), StoreError> {
        let save = self.world.save_owner(self.character.id()).unwrap();
        self.store.save(&mut self.character, &save).await
    }

    /// Asserts that another server would load exactly what this one has.
    pub async fn assert_stored(&self) {
        let loaded = stored(&self.store, &[self.character.id()]).await;
        assert_eq!(loaded.items().count(), self.world.items().count());
        for item in self.world.items() {
            assert_eq!(loaded.item(item.handle()), Some(item));
        }
        let containers = |world: &Inventory| {
            let all = world.containers_of(self.character.id());
            all.map(|one| (one.id(), one.layout().clone(), one.rules().clone(), one.weight()))
                .collect::<Vec<_>>()
        };
        assert_eq!(containers(&loaded), containers(&self.world));
    }
}

/// The same numbers for the same seed.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, among: &[T]) -> Option<T> {
        among.get(self.below(among.len().max(1))).copied()
    }
}
