//! Who has exchanged items with whom, since they were last stored.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::panics::lock;
use crate::{ContainerId, ContainerSpec, OwnerId};

/// Owners and unowned containers that have exchanged items since they were last stored, directly or
/// through each other.
///
/// To store some of them without the others, or to load one again while the others play on, can
/// lose or double an item. So they are [saved](crate::Inventory::save_group) and
/// [discarded](crate::Inventory::discard_group) together.
///
/// A transaction links all whose items, containers or cooldowns it changes, since one may have paid
/// for what another got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExchangeGroup {
    owners: Vec<OwnerId>,
    containers: Vec<ContainerId>,
}

impl ExchangeGroup {
    /// The owners, in rising order. There is at least one.
    pub fn owners(&self) -> &[OwnerId] {
        &self.owners
    }

    /// The containers that are stored with no owner, such as the ground, in rising order.
    pub fn containers(&self) -> &[ContainerId] {
        &self.containers
    }

    /// Whether the group is a single owner, who can therefore be unloaded.
    pub fn is_alone(&self) -> bool {
        self.owners.len() + self.containers.len() == 1
    }

    fn parties(&self) -> impl Iterator<Item = Party> {
        let owners = self.owners.iter().copied().map(Party::Owner);
        owners.chain(self.containers.iter().copied().map(Party::Unowned))
    }
}

/// One side of an exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Party {
    Owner(OwnerId),
    /// A container that is in no owner's save: it has no owner, or is transient.
    Unowned(ContainerId),
}

impl Party {
    /// The party that a top-level container belongs to.
    pub(crate) fn of(id: ContainerId, spec: &ContainerSpec) -> Party {
        spec.owner.filter(|_| !spec.is_transient).map_or(Party::Unowned(id), Party::Owner)
    }

    pub(crate) fn owner(&self) -> Option<OwnerId> {
        match *self {
            Party::Owner(owner) => Some(owner),
            Party::Unowned(_) => None,
        }
    }
}

/// A logical clock that orders the saves and exchanges of all inventories in this process. A save
/// includes each exchange whose moment is at most the save's.
pub(crate) type Moment = u64;

static NOW: AtomicU64 = AtomicU64::new(1);

/// The moment of a save that is being taken. Every later exchange gets a higher one.
pub(crate) fn next_moment() -> Moment {
    NOW.fetch_add(1, Ordering::Relaxed)
}

/// The links of one inventory. Its saves share them, so that a store can remove the links once it has
/// written those saves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exchanges(Arc<Mutex<Links>>);

impl Exchanges {
    /// The group of an unowned container may have no owner. Users never get such a group.
    pub(crate) fn group_of(&self, party: Party) -> ExchangeGroup {
        let links = lock(&self.0);
        let linked = links.members.get(&party).map(|member| &links.sets[&member.set]);
        let mut group = ExchangeGroup { owners: Vec::new(), containers: Vec::new() };
        for party in linked.map_or(&[party][..], Vec::as_slice) {
            match *party {
                Party::Owner(owner) => group.owners.push(owner),
                Party::Unowned(container) => group.containers.push(container),
            }
        }
        group.owners.sort_unstable();
        group.containers.sort_unstable();
        group
    }

    /// All the owners, in rising order, of each group in which `is_stored` holds for some owner.
    pub(crate) fn linked_to(&self, is_stored: impl Fn(OwnerId) -> bool) -> Vec<OwnerId> {
        let links = lock(&self.0);
        let sets =
            links.sets.values().filter(|set| set.iter().filter_map(Party::owner).any(&is_stored));
        let mut owners: Vec<OwnerId> = sets.flatten().filter_map(Party::owner).collect();
        owners.extend(links.untraced.keys());
        owners.sort_unstable();
        owners.dedup();
        owners
    }

    /// Records that items of these owners may be in any container, until the owners are stored.
    pub(crate) fn lose_trace(&self, owners: &[OwnerId]) {
        let now = NOW.load(Ordering::Relaxed);
        lock(&self.0).untraced.extend(owners.iter().map(|owner| (*owner, now)));
    }

    pub(crate) fn is_untraced(&self, owner: OwnerId) -> bool {
        lock(&self.0).untraced.contains_key(&owner)
    }

    /// Records an exchange among two or more parties.
    pub(crate) fn link(&self, parties: &[Party]) {
        lock(&self.0).link(parties, NOW.load(Ordering::Relaxed));
    }

    /// Unlinks each member of a group that has exchanged nothing after `moment`.
    pub(crate) fn settle(&self, group: &ExchangeGroup, moment: Moment) {
        let mut links = lock(&self.0);
        links.untraced.retain(|owner, since| *since > moment || !group.owners.contains(owner));
        for party in group.parties() {
            if links.members.get(&party).is_some_and(|member| member.last_exchange <= moment) {
                links.release(party);
            }
        }
    }

    /// Takes a party out of its group. The rest stay linked.
    pub(crate) fn release(&self, party: Party) {
        lock(&self.0).release(party);
    }

    /// Notes that a linked container no longer has its owner, whose stored save may still include it.
    pub(crate) fn note_disowned(&self, container: ContainerId) {
        let mut links = lock(&self.0);
        links
            .members
            .entry(Party::Unowned(container))
            .and_modify(|member| member.is_disowned = true);
    }

    pub(crate) fn is_disowned(&self, container: ContainerId) -> bool {
        lock(&self.0)
            .members
            .get(&Party::Unowned(container))
            .is_some_and(|member| member.is_disowned)
    }
}

/// Disjoint sets of linked parties. It keeps no history, so its size is that of the sets.
#[derive(Debug, Default)]
struct Links {
    /// The owners whom a world's save lists as exchanging, each with the moment of its load. The save does
    /// not say which containers have their items.
    untraced: FxHashMap<OwnerId, Moment>,
    members: FxHashMap<Party, Member>,
    /// Each set has at least two parties.
    sets: FxHashMap<SetId, Vec<Party>>,
    last_set: SetId,
}

type SetId = u64;

#[derive(Debug)]
struct Member {
    set: SetId,
    /// Its place in the set.
    index: usize,
    last_exchange: Moment,
    is_disowned: bool,
}

impl Links {
    fn link(&mut self, parties: &[Party], now: Moment) {
        self.last_set += 1;
        // The other parties join the largest set, so that a party seldom changes sets.
        let known = parties.iter().filter_map(|party| Some(self.members.get(party)?.set));
        let larger = |a, b| if a == b || self.sets[&a].len() > self.sets[&b].len() { a } else { b };
        let set = known.reduce(larger).unwrap_or(self.last_set);
        for &party in parties {
            let member = self.members.entry(party).or_insert_with(|| {
                let joined = self.sets.entry(set).or_default();
                joined.push(party);
                Member { set, index: joined.len() - 1, last_exchange: now, is_disowned: false }
            });
            member.last_exchange = now;
            if member.set != set {
                let others = self.sets.remove(&member.set).expect("a member's set exists");
                let joined = self.sets.entry(set).or_default();
                for other in others {
                    let place = (set, joined.len());
                    self.members.entry(other).and_modify(|own| (own.set, own.index) = place);
                    joined.push(other);
                }
            }
        }
    }

    fn release(&mut self, party: Party) {
        let Some(Member { set, index, .. }) = self.members.remove(&party) else { return };
        let rest = self.sets.get_mut(&set).expect("a member's set exists");
        rest.swap_remove(index);
        if let Some(moved) = rest.get(index) {
            self.members.entry(*moved).and_modify(|own| own.index = index);
        }
        if rest.len() == 1 {
            for last in self.sets.remove(&set).into_iter().flatten() {
                self.members.remove(&last);
            }
        }
    }
}
