//! Who has exchanged items with whom, since they were last stored.

use std::collections::BTreeSet;
use std::mem;

use rustc_hash::FxHashMap;

use crate::{ContainerId, ContainerSpec, Inventory, OwnerId};

/// Owners and unowned containers that have exchanged items since they were last stored, directly or
/// through each other.
///
/// To store some of them without the others, or to load one again while the others play on, can
/// lose or double an item. So they are [saved](Inventory::save_group) and
/// [discarded](Inventory::discard_group) together.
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

    /// The containers that have no owner, such as the ground, in rising order.
    pub fn containers(&self) -> &[ContainerId] {
        &self.containers
    }

    /// Whether it is one owner and nothing else, who can therefore be unloaded.
    pub fn is_alone(&self) -> bool {
        self.owners.len() + self.containers.len() == 1
    }

    fn parties(&self) -> impl Iterator<Item = Party> {
        let owners = self.owners.iter().copied().map(Party::Owner);
        owners.chain(self.containers.iter().copied().map(Party::Unowned))
    }
}

impl Inventory {
    /// The owner, with all who have exchanged items with it since they were last
    /// [stored](Inventory::mark_stored).
    pub fn group_of(&self, owner: OwnerId) -> ExchangeGroup {
        let mut group = ExchangeGroup { owners: Vec::new(), containers: Vec::new() };
        let party = Party::Owner(owner);
        for party in self.exchanges.linked_with(party).unwrap_or(&BTreeSet::from([party])) {
            match *party {
                Party::Owner(owner) => group.owners.push(owner),
                Party::Unowned(container) => group.containers.push(container),
            }
        }
        group
    }
}

/// One side of an exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Party {
    Owner(OwnerId),
    Unowned(ContainerId),
}

impl Party {
    /// Whose a container is that is no bag.
    pub(crate) fn of(id: ContainerId, spec: &ContainerSpec) -> Party {
        spec.owner.map_or(Party::Unowned(id), Party::Owner)
    }
}

/// How many exchanges there have been.
pub(crate) type Moment = u64;

/// Disjoint sets of linked parties. It keeps no history, so its size is that of the sets.
#[derive(Default)]
pub(crate) struct Exchanges {
    now: Moment,
    members: FxHashMap<Party, Member>,
    /// Each has at least two parties, and is known by the moment at which it began.
    sets: FxHashMap<Moment, BTreeSet<Party>>,
}

struct Member {
    set: Moment,
    last_exchange: Moment,
    is_unloaded: bool,
}

impl Exchanges {
    pub(crate) fn now(&self) -> Moment {
        self.now
    }

    fn linked_with(&self, party: Party) -> Option<&BTreeSet<Party>> {
        self.members.get(&party).map(|member| &self.sets[&member.set])
    }

    /// Records an exchange among two or more parties.
    pub(crate) fn link(&mut self, parties: &[Party]) {
        self.now += 1;
        // The others join the largest set, so that a party seldom changes sets.
        let known = parties.iter().filter_map(|party| Some(self.members.get(party)?.set));
        let set = known.max_by_key(|set| self.sets[set].len()).unwrap_or(self.now);
        let mut joined = self.sets.get_mut(&set).map(mem::take).unwrap_or_default();
        for &party in parties {
            let member = Member { set, last_exchange: self.now, is_unloaded: false };
            match self.members.insert(party, member) {
                None => _ = joined.insert(party),
                Some(before) if before.set == set => {}
                Some(before) => {
                    for other in self.sets.remove(&before.set).into_iter().flatten() {
                        self.members.entry(other).and_modify(|other| other.set = set);
                        joined.insert(other);
                    }
                }
            }
        }
        self.sets.insert(set, joined);
    }

    /// Releases those of a group who have exchanged nothing after `moment`.
    pub(crate) fn settle(&mut self, group: &ExchangeGroup, moment: Moment) {
        for party in group.parties() {
            if self.members.get(&party).is_some_and(|member| member.last_exchange <= moment) {
                self.release(party);
            }
        }
    }

    /// Takes a party out of its set. The rest stay linked.
    pub(crate) fn release(&mut self, party: Party) {
        let Some(Member { set, .. }) = self.members.remove(&party) else { return };
        let rest = self.sets.get_mut(&set).expect("a member's set exists");
        rest.remove(&party);
        if rest.len() == 1 {
            for last in self.sets.remove(&set).into_iter().flatten() {
                self.members.remove(&last);
            }
        }
    }

    /// The owner stays linked, since its save may never be stored.
    pub(crate) fn note_unloaded(&mut self, owner: OwnerId) {
        self.members.entry(Party::Owner(owner)).and_modify(|member| member.is_unloaded = true);
    }

    /// Whether the owner is linked, and has not been unloaded since its last exchange.
    pub(crate) fn is_present(&self, owner: OwnerId) -> bool {
        self.members.get(&Party::Owner(owner)).is_some_and(|member| !member.is_unloaded)
    }
}
