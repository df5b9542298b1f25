use std::time::Duration;

use item_core::{Catalog, Handle, StateModule, StateModules, Tag};
use item_inventory::replication::{Answer, ClientId, Replica, Request, Server};
use item_inventory::*;

pub const ITEMS: &str = include_str!("items.toml");
pub const ANN: OwnerId = OwnerId::new(1);
pub const BOB: OwnerId = OwnerId::new(2);

#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Curse {
    pub power: f64,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Veil {
    pub secret: String,
}

/// Writes down what it is told.
#[derive(Default)]
pub struct Pet(pub Vec<&'static str>);

impl Behaviour for Pet {
    fn created(&mut self, _: &Placed) {
        self.0.push("created");
    }

    fn moved(&mut self, _: &Placed, _: ContainerId) {
        self.0.push("moved");
    }

    fn ticked(&mut self, _: &Placed, _: Duration) {
        self.0.push("ticked");
    }
}

pub fn catalog_of(file: &str) -> Catalog {
    Catalog::from_files([("items.toml", file)]).unwrap_or_else(|error| panic!("{error}"))
}

pub fn catalog() -> Catalog {
    static CATALOG: std::sync::LazyLock<Catalog> = std::sync::LazyLock::new(|| catalog_of(ITEMS));
    CATALOG.clone()
}

pub fn extensions() -> Extensions {
    Extensions::new().behaviour("Pet", Pet::default).event_action("Heal").event_action("Zap")
}

pub fn world_of(catalog: Catalog) -> Inventory {
    Inventory::new(catalog)
        .with_extensions(extensions())
        .with_seed(1)
        .with_handles(Counter::starting_at(1))
}

pub fn world() -> Inventory {
    world_of(catalog())
}

/// A world with these containers, all Ann's.
pub fn with<const N: usize>(specs: [ContainerSpec; N]) -> (Inventory, [ContainerId; N]) {
    let mut world = world();
    let ids = specs.map(|spec| world.add_container(spec.owner(ANN)).unwrap());
    (world, ids)
}

pub fn hands() -> ContainerSpec {
    ContainerSpec::slots(["Slot.MainHand", "Slot.OffHand"])
}

pub fn tag(text: &str) -> Tag {
    Tag::new(text).unwrap()
}

#[track_caller]
pub fn create(
    world: &mut Inventory,
    definition: &str,
    count: u32,
    to: impl Into<Destination>,
) -> Handle {
    world.transact(|tx| tx.create(definition, count, to)).unwrap()
}

/// Gives a whole stack these modules, whatever it had.
pub fn set_modules(world: &mut Inventory, item: Handle, json: &str) {
    let modules = StateModules::from_json(json).unwrap();
    let replace = |tx: &mut Transaction<'_>| {
        tx.edit_item(Target::WholeStack(item), |item| Ok(item.set_modules(modules)))
    };
    world.transact(|tx| tx.ignoring_held_entries(replace)).unwrap();
}

pub fn inside(bag: Handle) -> ContainerId {
    ContainerId::of(bag)
}

pub fn counts(contents: &Contents, container: ContainerId) -> Vec<u32> {
    contents.items_in(container).map(|item| item.count()).collect()
}

pub fn saved(world: &Inventory) -> String {
    world.save().unwrap().to_json()
}

/// A save without its count of rolls, which a refusal raises too.
pub fn saved_but_for_dice(world: &Inventory) -> String {
    let save = saved(world);
    let (start, rest) = save.split_once(r#""rolls":"#).unwrap();
    [start, rest.trim_start_matches(|digit: char| digit.is_ascii_digit())].concat()
}

pub fn reloaded(world: &Inventory, catalog: Catalog) -> (Inventory, Loaded) {
    let mut later = world_of(catalog);
    let loaded = later.load(&Save::from_json(saved(world)).unwrap()).unwrap();
    (later, loaded)
}

/// Asserts that `body` is refused and leaves no trace, and returns the reason.
#[track_caller]
pub fn refused<T: std::fmt::Debug>(
    world: &mut Inventory,
    body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
) -> Refusal {
    let (before, events) = (saved_but_for_dice(world), world.event_queue());
    let refusal = world.transact(body).unwrap_err();
    assert_eq!((saved_but_for_dice(world), events.drain()), (before, vec![]));
    refusal
}

pub fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// A client on a network that loses nothing.
pub struct Link {
    pub server: Server,
    pub client: ClientId,
    pub replica: Replica,
    /// All that the server has sent.
    pub sent: Vec<u8>,
}

impl Link {
    pub fn new(world: &mut Inventory) -> Link {
        Link::to(Server::new(world), world)
    }

    pub fn to(server: Server, world: &mut Inventory) -> Link {
        Link::between(server, Replica::new(catalog()).with_extensions(extensions()), world)
    }

    pub fn between(mut server: Server, replica: Replica, world: &mut Inventory) -> Link {
        let client = server.connect(world, ANN);
        let mut link = Link { server, client, replica, sent: Vec::new() };
        link.settle(world);
        link
    }

    pub fn packet(&mut self, world: &Inventory) -> Vec<u8> {
        self.server.packet(world, self.client).expect("there is something to send")
    }

    pub fn settle(&mut self, world: &mut Inventory) {
        for _ in 0..100 {
            if let Some(reply) = self.replica.packet() {
                self.server.receive(world, self.client, &reply).unwrap();
            }
            let Some(packet) = self.server.packet(world, self.client) else { return };
            self.replica.receive(&packet).unwrap();
            self.sent.extend(packet);
        }
        panic!("the two never agree");
    }

    /// Sends a request, and gives its answer as data.
    pub fn ask(&mut self, world: &mut Inventory, request: Request) -> Result<(), Refusal> {
        let id = self.replica.request(request);
        self.settle(world);
        match self.replica.answers().as_slice() {
            [(answered, Answer::Done)] if *answered == id => Ok(()),
            [(answered, Answer::Refused(refusal))] if *answered == id => Err(refusal.clone()),
            other => panic!("{other:?}"),
        }
    }

    pub fn has_sent(&self, text: &str) -> bool {
        self.sent.windows(text.len()).any(|window| window == text.as_bytes())
    }
}
