//! Replication over a network that loses, repeats and reorders 30% of everything.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use item_core::StateModule;
use item_inventory::replication::*;
use item_inventory::*;

use crate::common::*;
use crate::operations::*;
use crate::reach::sealed_catalog;

/// No client may ever be sent this text.
const SECRET: &str = "for the server alone";

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Brand {
    #[item(visible = "server")]
    secret: String,
    #[item(visible = "owner")]
    private: u8,
    #[item(visible_if = is_shown)]
    mark: u8,
    is_shown: bool,
}

#[derive(Default)]
struct Wire(Vec<Vec<u8>>);

impl Wire {
    fn carry(&mut self, packet: Option<Vec<u8>>, random: &mut Random) -> Vec<Vec<u8>> {
        if let Some(packet) = packet.filter(|_| !random.percent(30)) {
            self.0.extend(random.percent(30).then(|| packet.clone()));
            self.0.insert(random.below(self.0.len() + 1), packet);
        }
        self.0.extract_if(.., |_| !random.percent(30)).collect()
    }
}

struct Player {
    owner: OwnerId,
    id: ClientId,
    access: BTreeMap<ContainerId, Access>,
    replica: Replica,
    events: EventQueue,
    mirror: Mirror,
    /// The server's view for it whenever a packet was made.
    history: HashSet<String>,
    down: Wire,
    up: Wire,
    unanswered: Vec<RequestId>,
}

fn is_in_hidden_bag(contents: &Contents, item: &Placed) -> bool {
    let container = contents.container(item.container()).unwrap();
    container.bag().is_some_and(|bag| {
        container.rules().access == Some(Access::Hidden)
            || is_in_hidden_bag(contents, contents.item(bag).unwrap())
    })
}

/// All of `contents`, or with a `viewer`, what that player should be shown of it.
fn picture(contents: &Contents, viewer: Option<&Player>) -> String {
    let is_own = |id| viewer.is_none_or(|viewer| contents.owner_of(id) == Some(viewer.owner));
    let is_seen = |container: &&Container| {
        viewer.is_none_or(|viewer| {
            let is_granted = viewer.access.get(&container.id()) > Some(&Access::Hidden);
            (is_own(container.id()) || is_granted)
                && container.rules().access != Some(Access::Hidden)
        })
    };
    let describe = |container: &Container| {
        let (hidden, shown): (Vec<_>, Vec<_>) = contents
            .items_within(container.id())
            .partition(|item| viewer.is_some() && is_in_hidden_bag(contents, item));
        let is_own = is_own(container.id());
        let items = shown.into_iter().map(|item| {
            let brand = item.brand().map(|brand| {
                let is_shown = brand.is_shown || viewer.is_none();
                (brand.private * u8::from(is_own), brand.mark * u8::from(is_shown))
            });
            let state = (
                item.numbers().collect::<Vec<_>>(),
                item.tags().iter().filter(|_| is_own).collect::<Vec<_>>(),
                item.get::<Curse>(),
                item.get::<Veil>().filter(|_| is_own),
                brand,
            );
            format!(
                "{:?}\n",
                (
                    item.handle(),
                    item.definition().id(),
                    item.count(),
                    item.container(),
                    item.slot(),
                    item.equipment_state(),
                    state
                )
            )
        });
        let weight = |item: &&Placed| item.unit_weight().millionths() * i64::from(item.count());
        let weight = container.weight().millionths() - hidden.iter().map(weight).sum::<i64>();
        format!("{container:?} {weight}\n{}", items.collect::<String>())
    };
    contents.containers().filter(is_seen).map(describe).collect()
}

impl Player {
    fn join(owner: OwnerId, server: &mut Server, world: &Inventory) -> Player {
        let mut replica = Replica::new(catalog()).with_extensions(extensions());
        let (access, mirror, down, up, unanswered) = Default::default();
        let (id, events, history) =
            (server.connect(world, owner), replica.event_queue(), HashSet::from([String::new()]));
        Player { owner, id, access, replica, events, mirror, history, down, up, unanswered }
    }

    fn due(&self, world: &Inventory) -> String {
        picture(world, Some(self))
    }

    fn shown(&self) -> String {
        picture(&self.replica, None)
    }

    fn exchange(&mut self, server: &mut Server, world: &mut Inventory, random: &mut Random) {
        let mut arrived = self.down.carry(server.packet(world, self.id), random);
        while server.has_more(self.id) {
            arrived.extend(self.down.carry(server.packet(world, self.id), random));
        }
        self.history.insert(self.due(world));
        for packet in arrived {
            assert!(!packet.windows(SECRET.len()).any(|bytes| bytes == SECRET.as_bytes()));
            self.replica.receive(&packet).unwrap();
            assert!(self.history.contains(&self.shown()), "the server never had\n{}", self.shown());
            self.mirror.follow(&self.events.drain(), &self.replica);
        }
        self.replica
            .answers()
            .into_iter()
            .for_each(|(id, _)| assert_eq!(id, self.unanswered.remove(0)));
        for packet in self.up.carry(self.replica.packet(), random) {
            server.receive(world, self.id, &packet).unwrap();
        }
    }

    fn ask(&mut self, random: &mut Random) {
        if self.replica.containers().next().is_none() {
            return;
        }
        let request = match Operation::random(random, &self.replica) {
            Operation::Move(item, to) => Request::move_to(item, to),
            Operation::Split(item, count, to) => Request::Split { item, count, to },
            Operation::Merge(item, into) => Request::Merge { item, into },
            Operation::Swap(a, b) => Request::Swap { a, b },
            Operation::Equip(item) => Request::Equip { item },
            Operation::Unequip(item) => Request::Unequip { item },
            Operation::Holster(item) => {
                Request::SetEquipmentState { item, state: EquipmentState::Holstered }
            }
            Operation::Use(item) => Request::Use { item },
            Operation::Destroy(item) => Request::Destroy { item },
            Operation::Sort(container) => Request::Sort { container },
            _ => return,
        };
        self.unanswered.push(self.replica.request(request));
    }
}

fn serve(world: &mut Inventory, limit: usize) -> Server {
    Server::new(world)
        .with_packet_limit(limit)
        .with_filter(|veil: Veil, viewer| viewer.is_owner().then_some(veil))
        .with_filter(|tag: ItemTag, viewer| viewer.is_owner().then_some(tag))
}

fn run(seed: u64, limit: usize) {
    let (mut random, mut world) = (Random::new(seed), town());
    world.set_catalog(sealed_catalog()).unwrap();
    let (mut server, mut checkpoint, mut away) =
        (serve(&mut world, limit), world.save().unwrap(), None);
    let mut players =
        vec![Player::join(ANN, &mut server, &world), Player::join(BOB, &mut server, &world)];
    let path = tempfile::tempdir().unwrap();
    let mut folder = SaveFolder::open(path.path().join("first")).unwrap();
    for step in 0..200 {
        for _ in 0..random.below(4) {
            let operation = Operation::random(&mut random, &world);
            _ = world.transact(|tx| operation.run(tx));
        }
        world.tick(Duration::from_millis(100));
        let container = random.pick(&world.containers().map(Container::id).collect::<Vec<_>>());
        let (who, access) = (
            random.below(players.len()),
            random.pick(&[Access::Hidden, Access::Look, Access::Touch]),
        );
        match (step, random.below(100)) {
            (60, _) => players.push(Player::join(ANN, &mut server, &world)),
            (100, _) => checkpoint = world.save().unwrap(),
            (120, _) => {
                (world, away) = (world_of(sealed_catalog()), None);
                world.load(&checkpoint).unwrap();
                folder = SaveFolder::open(path.path().join("second")).unwrap();
                server = serve(&mut world, limit);
                players.iter_mut().for_each(|player| {
                    (player.id, player.access) =
                        (server.connect(&world, player.owner), BTreeMap::new())
                });
            }
            (_, 0..12) => {
                let is_own = world.owner_of(container) == Some(players[who].owner);
                if !is_own || players[who].access.contains_key(&container) {
                    server.set_access(&world, players[who].id, container, access);
                    players[who].access.insert(container, access);
                }
            }
            (_, 12..16) => match away.take() {
                Some(save) => _ = world.load(&save).unwrap(),
                None if world.containers_of(BOB).next().is_none() => {}
                None => {
                    // Only an owner whose exchanges are stored can leave.
                    folder.write(&world.save_group(BOB).unwrap()).unwrap();
                    away = Some(world.unload(BOB).unwrap());
                }
            },
            (_, 16..19) => {
                let before = world.owner_of(container);
                _ = world.transact(|tx| {
                    tx.change_container(container, |_| ContainerSpec::endless().owner(ANN))
                });
                for player in players.iter_mut().filter(|_| world.owner_of(container) != before) {
                    player.access.entry(container).and_modify(|access| *access = Access::Hidden);
                }
            }
            (_, 19) => _ = world.set_catalog(random.pick(&[catalog(), sealed_catalog()])).unwrap(),
            (_, 20..70) => players[who].ask(&mut random),
            (_, 70..74) => {
                _ = world.transact(|tx| tx.change_container(container, |own| own.access(access)))
            }
            (_, 74..90) if world.items().next().is_some() => {
                let item =
                    random.pick(&world.items().map(|item| item.handle()).collect::<Vec<_>>());
                let is_shown = random.percent(50);
                let brand = Brand { secret: SECRET.into(), private: 1, mark: 2, is_shown };
                _ = world.transact(|tx| match tx.item(item).unwrap().inner_container() {
                    Some(_) => tx.transform(item, random.pick(&["bag", "crate"])),
                    None => tx.set_module(item, brand),
                });
            }
            _ => {}
        }
        for player in &mut players {
            if random.percent(70) {
                player.exchange(&mut server, &mut world, &mut random);
            }
        }
    }
    for _ in 0..60 {
        players.iter_mut().for_each(|player| player.exchange(&mut server, &mut world, &mut random));
    }
    for player in &players {
        assert_eq!(
            (player.shown(), player.unanswered.len()),
            (player.due(&world), 0),
            "seed {seed}"
        );
        assert_eq!(server.packet(&world, player.id), None);
    }
}

#[test]
fn a_replica_shows_only_states_that_the_server_had_and_ends_equal_to_its_view() {
    (0..30).for_each(|seed| run(seed, usize::MAX));
}

#[test]
fn so_it_does_when_updates_come_in_pieces() {
    (30..40).for_each(|seed| run(seed, 400));
}
