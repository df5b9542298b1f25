//! Random operations, and a copy of an inventory that is kept from its events alone.

use std::collections::BTreeMap;

use item_core::Handle;
use item_inventory::*;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::common::*;

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    pub fn percent(&mut self, share: usize) -> bool {
        self.below(100) < share
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// Two owners with a container of each kind, and the ground.
pub fn town() -> Inventory {
    let mut world = world();
    for owner in [ANN, BOB] {
        let specs = [
            ContainerSpec::grid(4, 4).max_weight(14),
            ContainerSpec::list(4).max_count(120).deny("Weapon"),
            hands(),
        ];
        specs.into_iter().for_each(|spec| _ = world.add_container(spec.owner(owner)).unwrap());
    }
    world.add_container(ContainerSpec::ground()).unwrap();
    world.set_attribute(ANN, tag("Attribute.Strength"), 20.0);
    world
}

#[derive(Clone, Debug)]
pub enum Operation {
    Create(&'static str, u32, Destination),
    CreateUpTo(&'static str, u32, Destination),
    Destroy(Handle),
    Consume(Handle, u32),
    Move(Handle, Destination),
    MoveUpTo(Handle, u32, Destination),
    Split(Handle, u32, Destination),
    Merge(Handle, Handle),
    Swap(Handle, Handle),
    Equip(Handle),
    Unequip(Handle),
    Holster(Handle),
    Use(Handle),
    Wear(Handle),
    Steal(Handle),
    ToggleCurse(Handle),
    ToggleVeil(Handle),
    Sort(ContainerId),
}

const KINDS: [&str; 21] = [
    "arrow",
    "arrow",
    "coin",
    "coin",
    "rock",
    "sword",
    "greatsword",
    "shield",
    "knife",
    "charm",
    "hook",
    "potion",
    "wand",
    "bag",
    "bag",
    "crate",
    "quiver",
    "pet",
    "buckler",
    "gem",
    "gem",
];

pub fn all_containers(contents: &Contents) -> Vec<ContainerId> {
    contents
        .containers()
        .map(Container::id)
        .chain(contents.items().filter_map(Placed::inner_container))
        .collect()
}

impl Operation {
    pub fn random(random: &mut Random, contents: &Contents) -> Operation {
        let (containers, items) = (all_containers(contents), contents.items().collect::<Vec<_>>());
        let container = random.pick(&containers);
        let (x, y, rotation) = (
            random.below(4) as u16,
            random.below(4) as u16,
            random.pick(&[Rotation::None, Rotation::Quarter, Rotation::Half]),
        );
        let slot = random.pick(&[
            Slot::Index(x.into()),
            Slot::Cell { x, y, rotation },
            Slot::Named(tag("Slot.MainHand")),
        ]);
        let owner = random.pick(&[ANN, BOB]);
        let to: Destination = random.pick(&[
            container.into(),
            container.into(),
            (container, slot).into(),
            owner.into(),
        ]);
        let count = random.pick(&[0, 1, 1, 1, 1, 2, 3, 9, 70]);
        let kind = random.pick(&KINDS);
        if items.len() < 6 || items.len() < 30 && random.percent(25) {
            let count = if catalog().get(kind).unwrap().has::<fragments::StackFragment>() {
                count
            } else {
                count.min(2)
            };
            return random.pick(&[
                Operation::Create(kind, count, to.clone()),
                Operation::CreateUpTo(kind, count, to),
            ]);
        }
        let first = random.pick(&items);
        let alike: Vec<_> =
            items.iter().filter(|item| item.definition().id() == first.definition().id()).collect();
        let (item, other, like) =
            (first.handle(), random.pick(&items).handle(), random.pick(&alike).handle());
        random.pick(&[
            Operation::Destroy(item),
            Operation::Consume(item, count),
            Operation::Move(item, to.clone()),
            Operation::Move(item, to.clone()),
            Operation::MoveUpTo(item, count, to.clone()),
            Operation::Split(item, count, to),
            Operation::Merge(item, like),
            Operation::Swap(item, other),
            Operation::Equip(item),
            Operation::Unequip(item),
            Operation::Holster(item),
            Operation::Use(item),
            Operation::Wear(item),
            Operation::Steal(item),
            Operation::ToggleCurse(item),
            Operation::ToggleVeil(item),
            Operation::Sort(container),
        ])
    }

    /// Returns the number that the operation does, if any.
    pub fn run(&self, tx: &mut Transaction<'_>) -> Result<u64, Refusal> {
        let nothing = |()| 0;
        match self.clone() {
            Operation::Create(kind, count, to) => tx.create(kind, count, to).map(Handle::get),
            Operation::CreateUpTo(kind, count, to) => {
                tx.create_up_to(kind, count, to).map(u64::from)
            }
            Operation::Destroy(item) => tx.destroy(item).map(nothing),
            Operation::Consume(item, count) => tx.consume(item, count).map(nothing),
            Operation::Move(item, to) => tx.move_to(item, to).map(Handle::get),
            Operation::MoveUpTo(item, count, to) => tx.move_up_to(item, count, to).map(u64::from),
            Operation::Split(item, count, to) => tx.split(item, count, to).map(Handle::get),
            Operation::Merge(item, into) => tx.merge(item, into).map(nothing),
            Operation::Swap(a, b) => tx.swap(a, b).map(nothing),
            Operation::Equip(item) => tx.equip(item).map(nothing),
            Operation::Unequip(item) => tx.unequip(item).map(Handle::get),
            Operation::Holster(item) => {
                tx.set_equipment_state(item, EquipmentState::Holstered).map(nothing)
            }
            Operation::Use(item) => tx.use_item(item).map(Handle::get),
            Operation::Wear(item) => tx.wear(Target::WholeStack(item), 2.0).map(|left| left as u64),
            Operation::Steal(item) => tx
                .edit_item(Target::WholeStack(item), |item| Ok(item.add_tag(tag("Stolen")).into())),
            Operation::ToggleCurse(item) => {
                tx.edit_item(Target::WholeStack(item), |item| match item.remove::<Curse>() {
                    Some(_) => Ok(0),
                    None => Ok(item.add(Curse { power: 0.1 }).map(|_| 1)?),
                })
            }
            Operation::ToggleVeil(item) => {
                tx.edit_item(Target::WholeStack(item), |item| match item.remove::<Veil>() {
                    Some(_) => Ok(0),
                    None => Ok(item.add(Veil { secret: "swordfish".to_owned() }).map(|_| 1)?),
                })
            }
            Operation::Sort(container) => tx.sort(container).map(nothing),
        }
    }
}

/// What a listener knows who reads only the part that each event names.
#[derive(Debug, Default, PartialEq)]
pub struct Mirror {
    items: BTreeMap<Handle, [String; 6]>,
    /// Sorted.
    grants: Vec<String>,
}

fn parts(item: &Placed) -> [String; 6] {
    let mut modules: Vec<String> =
        item.modules().iter().map(|module| format!("{module:?}")).collect();
    modules.sort();
    [
        format!("{} {:?}", item.container(), item.slot()),
        format!("{:?}", item.equipment_state()),
        item.count().to_string(),
        format!("{:?}", item.numbers().collect::<Vec<_>>()),
        format!("{:?}", item.tags()),
        modules.concat(),
    ]
}

impl Mirror {
    pub fn of(contents: &Contents) -> Mirror {
        let grants = [ANN, BOB].into_iter().flat_map(|owner| {
            contents.grants(owner).map(move |(item, grant)| format!("{item} {owner} {grant:?}"))
        });
        let mut mirror = Mirror {
            items: contents.items().map(|item| (item.handle(), parts(item))).collect(),
            grants: grants.collect(),
        };
        mirror.grants.sort();
        mirror
    }

    /// `events` are those of one commit.
    pub fn follow(&mut self, events: &[Event], contents: &Contents) {
        for (index, event) in events.iter().enumerate() {
            let is_repeatable = matches!(event, Event::Used { .. });
            assert!(is_repeatable || !events[..index].contains(event), "twice: {event:?}");
            let mut read = |item: &Handle, part: usize| {
                self.items.get_mut(item).unwrap()[part] =
                    parts(contents.item(*item).unwrap())[part].clone();
            };
            match event {
                Event::Moved { item, .. } => read(item, 0),
                Event::EquipmentChanged { item, .. } => read(item, 1),
                Event::CountChanged { item, .. } => read(item, 2),
                Event::NumbersChanged { item } => read(item, 3),
                Event::TagsChanged { item } => read(item, 4),
                Event::ModulesChanged { item } => read(item, 5),
                Event::Added { item, .. } => {
                    assert_eq!(self.items.insert(*item, parts(contents.item(*item).unwrap())), None)
                }
                Event::Removed { item, .. } => _ = self.items.remove(item).unwrap(),
                Event::Granted { item, owner, grant } => {
                    self.grants.push(format!("{item} {owner} {grant:?}"))
                }
                Event::Revoked { item, owner, grant } => {
                    let granted = self
                        .grants
                        .iter()
                        .position(|own| *own == format!("{item} {owner} {grant:?}"));
                    self.grants.remove(granted.expect("only what was granted is revoked"));
                }
                Event::Reset => *self = Mirror::of(contents),
                _ => {}
            }
        }
        self.grants.sort();
        assert_eq!(*self, Mirror::of(contents), "after {events:?}");
    }
}
