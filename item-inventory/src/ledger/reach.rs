//! Reads from the log whether a transaction changed only what a player may touch.
//!
//! The log is read backwards, so that each change is judged by where its item was at that moment.

use std::cell::OnceCell;

use item_core::Handle;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Ledger, Note, Parcel, Undo};
use crate::asker::Asker;
use crate::limits::MAX_NESTING;
use crate::place::Position;
use crate::spec::{Access, Kind};
use crate::{ContainerId, ContainerSpec, Event, Refusal, Scope};

impl Ledger {
    /// Marks the start of changes that the game makes for someone other than the asker.
    pub(crate) fn begin_acting_for(&mut self) {
        self.log.push(Undo::ActingForBegan);
    }

    /// Marks the end of those changes, and says for whom they were made.
    pub(crate) fn end_acting_for(&mut self, scope: Scope) {
        self.log.push(Undo::ActingForEnded(scope));
    }

    /// Refuses unless each logged change is within the reach of `asker`, or of an `acting_for` around
    /// it.
    pub(crate) fn verify_reach(&self, asker: &Asker<'_>) -> Result<(), Refusal> {
        let opened = self.log.iter().filter_map(|undo| match undo {
            Undo::Opened(id) => Some(*id),
            _ => None,
        });
        let (places, specs, acting_for, put_back) = Default::default();
        let new = opened.collect();
        let mut past = Past { ledger: self, asker, places, specs, new, acting_for, put_back };
        if self.log.iter().rev().all(|undo| past.step_back(undo)) {
            Ok(())
        } else {
            Err(Refusal::OutOfReach)
        }
    }
}

/// The inventory at one moment of the transaction, as its differences from the present.
struct Past<'a> {
    ledger: &'a Ledger,
    asker: &'a Asker<'a>,
    places: FxHashMap<Handle, ContainerId>,
    specs: FxHashMap<ContainerId, &'a ContainerSpec>,
    /// The containers that the transaction had made by that moment.
    new: FxHashSet<ContainerId>,
    acting_for: Vec<Scope>,
    /// Computed only when a change is out of reach.
    put_back: OnceCell<FxHashSet<Handle>>,
}

impl<'a> Past<'a> {
    /// Goes back to before one change, and tells whether that change was allowed.
    fn step_back(&mut self, undo: &'a Undo) -> bool {
        match undo {
            Undo::Placed(item, to) => {
                self.may_touch(*to) || self.takes_overflow(*to) || self.was_put_back(*item)
            }
            Undo::Lifted(item, from) => {
                let from = self.ledger.origins[*from].0.container;
                self.places.insert(*item, from);
                self.may_touch(from) || self.was_put_back(*item)
            }
            Undo::Removed(item) => {
                self.places.insert(item.handle(), item.container);
                true
            }
            Undo::Counted(item, _) => self.place(*item).is_some_and(|at| self.may_touch(at)),
            // A use may cost nothing, and so leave no other entry. This check covers its cooldown too.
            // An item without a place has been used up, and its removal is checked instead.
            Undo::Emitted(event) => match **event {
                Event::Used { item, .. } => self.place(item).is_none_or(|at| self.may_touch(at)),
                _ => true,
            },
            Undo::Opened(id) => {
                let is_allowed =
                    self.is_bag(*id) || self.may_manage(*id) || self.takes_overflow(*id);
                self.new.remove(id);
                is_allowed
            }
            Undo::Closed(id, spec) => {
                self.specs.insert(*id, spec);
                self.is_bag(*id) || self.may_manage(*id)
            }
            Undo::Respecified(id, spec) if spec.kind == Kind::Bag => {
                let access = self.spec(*id).and_then(|after| after.rules.access);
                self.specs.insert(*id, spec);
                access == spec.rules.access || self.may_touch(*id)
            }
            Undo::Respecified(id, spec) => {
                // To give a container away is to put its items in the new owner's hands.
                let owner = self.spec(*id).and_then(|after| after.owner);
                let may_receive = owner == spec.owner || owner.is_none() || self.may_manage(*id);
                self.specs.insert(*id, spec);
                may_receive && self.may_manage(*id)
            }
            Undo::ActingForEnded(scope) => {
                self.acting_for.push(*scope);
                true
            }
            Undo::ActingForBegan => self.acting_for.pop().is_some(),
            // Each of these comes with a `Lifted` or a `Placed`, which is checked.
            Undo::Added(_) | Undo::Edited(_) | Undo::SetAside(..) => true,
            Undo::CooldownSet(_) | Undo::HandleSpent(_) | Undo::LastHandleSet(_) => true,
            Undo::Poured(..) => true,
            // New items leave no container, so nothing else checks in whose name they are sent.
            Undo::Noted(note) => match &**note {
                Note::Sent(Parcel { from: Some(from), goods: Some(_), .. }) => {
                    *from == self.asker.owner() || self.acting_for.contains(&Scope::Owner(*from))
                }
                _ => true,
            },
            Undo::CatalogSet(_) => false,
        }
    }

    fn place(&self, item: Handle) -> Option<ContainerId> {
        let now = || self.ledger.contents.item(item).map(|item| item.container);
        self.places.get(&item).copied().or_else(now)
    }

    fn spec(&self, id: ContainerId) -> Option<&'a ContainerSpec> {
        let now = || self.ledger.contents.container(id).map(|container| &container.spec);
        self.specs.get(&id).copied().or_else(now)
    }

    fn is_bag(&self, id: ContainerId) -> bool {
        self.spec(id).is_some_and(|spec| spec.kind == Kind::Bag)
    }

    fn may_touch(&self, mut id: ContainerId) -> bool {
        let mut is_open = true;
        // Two bags that are both lifted can each seem to be in the other.
        for _ in 0..=2 * MAX_NESTING {
            let Some(spec) = self.spec(id) else { break };
            if self.is_acted_for(id, spec) {
                return true;
            }
            // A command may fill a container that it has made, though the player cannot.
            let is_new = self.new.contains(&id);
            is_open &= is_new || spec.is_open();
            if spec.kind != Kind::Bag {
                let is_granted = self.asker.granted(id, spec) == Access::Touch;
                return is_open && (is_granted || is_new && spec.owner.is_none());
            }
            let Some(around) = self.place(id.handle()) else { break };
            id = around;
        }
        false
    }

    /// Whether the container is the unowned recovery list, or that of an owner who has a container
    /// within reach. Refusing an item that overflows there would undo a roll.
    fn takes_overflow(&self, id: ContainerId) -> bool {
        self.spec(id).filter(|spec| spec.kind == Kind::Recovery).is_some_and(|list| {
            let containers = |owner| self.ledger.contents.containers_of(owner);
            list.owner.is_none_or(|owner| containers(owner).any(|top| self.may_touch(top.id())))
        })
    }

    /// Whether a top-level container may be added, changed or removed. Access to its items is not
    /// enough.
    fn may_manage(&self, id: ContainerId) -> bool {
        self.spec(id).is_some_and(|spec| {
            let is_own = spec.owner == Some(self.asker.owner());
            self.is_acted_for(id, spec) || (is_own || self.new.contains(&id)) && self.may_touch(id)
        })
    }

    fn is_acted_for(&self, id: ContainerId, spec: &ContainerSpec) -> bool {
        self.acting_for.iter().any(|scope| match *scope {
            Scope::Container(container) => container == id,
            Scope::Owner(owner) => spec.owner == Some(owner),
        })
    }

    /// Whether an item was only lifted and put back as it lay, as a gem is when its sword is edited.
    fn was_put_back(&self, item: Handle) -> bool {
        self.put_back.get_or_init(|| put_back(self.ledger)).contains(&item)
    }
}

fn put_back(Ledger { log, contents, origins, .. }: &Ledger) -> FxHashSet<Handle> {
    let lies_at = |item: Handle, at: &Position| {
        contents.item(item).is_some_and(|item| item.position() == *at)
    };
    let (mut lifted, mut changed) = (FxHashSet::default(), FxHashSet::default());
    for undo in log {
        match undo {
            Undo::Lifted(item, from) if lies_at(*item, &origins[*from].0) => lifted.insert(*item),
            Undo::Lifted(item, _) | Undo::Added(item) | Undo::Counted(item, _) => {
                changed.insert(*item)
            }
            Undo::Edited(item) => changed.insert(item.handle()),
            _ => false,
        };
    }
    &lifted - &changed
}
