//! A client's requests, and the checks on them.

use item_core::Handle;
use serde::{Deserialize, Serialize};

use super::wire::{WireDestination, WireSlot, WireState};
use super::{Asker, Command, Subject};
use crate::{
    ContainerId, Contents, Destination, EquipmentState, Payload, Refusal, Slot, Transaction,
};

/// What a replica asks the server to do. Each but a command is the [`Transaction`] method of its
/// name.
///
/// All that a request changes must be in containers that the client may [touch](super::Access::Touch).
/// To be equipped, used or destroyed, an item must also be the client's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the method's parameters")]
pub enum Request {
    /// Moves `count`, or with `None` the whole stack. This also drops and picks up.
    Move {
        item: Handle,
        count: Option<u32>,
        #[serde(with = "WireDestination")]
        to: Destination,
    },
    /// Makes a new stack of a part.
    Split {
        item: Handle,
        count: u32,
        #[serde(with = "WireDestination")]
        to: Destination,
    },
    /// Adds one stack to another.
    Merge { item: Handle, into: Handle },
    /// Exchanges two items.
    Swap { a: Handle, b: Handle },
    /// Puts an item on.
    Equip { item: Handle },
    /// Takes an item off.
    Unequip { item: Handle },
    /// Holsters or draws an item.
    SetEquipmentState {
        item: Handle,
        #[serde(with = "WireState")]
        state: EquipmentState,
    },
    /// Uses an item.
    Use { item: Handle },
    /// Destroys a stack, or a bag with all that is in it.
    Destroy { item: Handle },
    /// Sorts a container.
    Sort { container: ContainerId },
    /// Puts an item on, in a slot of the client's choice.
    EquipAt {
        item: Handle,
        container: ContainerId,
        #[serde(with = "WireSlot")]
        slot: Slot,
    },
    /// A [`Command`] of the game's own. A guard can [read](Payload::get) it.
    Command(Payload),
}

/// Tells which request an [`Answer`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub(super) u64);

/// What came of a request. It arrives together with the changes that the request made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// It was carried out.
    Done,
    /// Nothing changed. A refusal that this build does not know is a [`Game`](Refusal::Game) with its
    /// text. The cause of an [`Invalid`](Refusal::Invalid) stays in the server's log.
    Refused(Refusal),
    /// The connection began anew, so it may or may not have been carried out. It will not be now.
    Lost,
    /// It was carried out, and the command has [answered](Transaction::answer).
    Value(Payload),
}

const BUILT_IN: &str = "a command has a runner of its own";

impl Request {
    /// A [`Move`](Request::Move) of a whole stack.
    pub fn move_to(item: Handle, to: impl Into<Destination>) -> Request {
        Request::Move { item, count: None, to: to.into() }
    }

    /// A [`Command`](Request::Command). It is refused if a field is out of its bounds.
    pub fn command(command: &impl Command) -> Result<Request, Refusal> {
        Payload::whole(command).map(Request::Command).map_err(Refusal::bad_request)
    }

    /// Its cause in the history.
    pub(super) fn name(&self) -> &str {
        match self {
            Request::Move { .. } => "Move",
            Request::Split { .. } => "Split",
            Request::Merge { .. } => "Merge",
            Request::Swap { .. } => "Swap",
            Request::Equip { .. } | Request::EquipAt { .. } => "Equip",
            Request::Unequip { .. } => "Unequip",
            Request::SetEquipmentState { .. } => "SetEquipmentState",
            Request::Use { .. } => "Use",
            Request::Destroy { .. } => "Destroy",
            Request::Sort { .. } => "Sort",
            Request::Command(payload) => payload.name(),
        }
    }

    /// Runs the request, and refuses if it changed what the asker may not touch. After a refusal, the
    /// caller must undo the changes.
    pub(super) fn carry_out(
        &self,
        tx: &mut Transaction<'_>,
        asker: &Asker<'_>,
        budget: &mut usize,
        guard: impl Fn(&Contents) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        match self.check_and_run(tx, asker, budget, guard) {
            Ok(()) => tx.ledger.verify_reach(asker),
            // A client cannot tell what is hidden from what does not exist.
            Err(Refusal::NoSuchItem { .. } | Refusal::NoSuchContainer { .. }) => {
                Err(Refusal::OutOfReach)
            }
            Err(refusal) => Err(refusal),
        }
    }

    /// Checks access to what the request names, subtracts its size from `budget`, asks `guard`, and
    /// runs it. Access is checked first, or the number of answers would reveal how much a hidden
    /// container holds.
    fn check_and_run(
        &self,
        tx: &mut Transaction<'_>,
        asker: &Asker<'_>,
        budget: &mut usize,
        guard: impl Fn(&Contents) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let Request::Command(payload) = self else {
            self.verify_names(asker, tx)?;
            *budget = budget.saturating_sub(self.size(tx, *budget));
            return guard(tx)
                .and_then(|()| self.run(tx).map_err(|refusal| for_asker(refusal, asker, tx)));
        };
        if payload.is_too_large() {
            return Err(Refusal::bad_request("it is larger than a packet"));
        }
        let unknown = || Refusal::UnknownCommand { command: payload.name().to_owned() };
        let runner = tx.extensions().commands.get(payload.name()).ok_or_else(unknown)?;
        (runner.run)(payload, tx, asker, &mut |contents, named| {
            named.iter().try_for_each(|target| asker.must_see(contents, *target))?;
            let held = |target: &Subject| {
                let inner = contents.container(target.inside());
                inner.filter(|inner| !inner.is_hidden_bag()).map_or(0, |inner| inner.len())
            };
            *budget = budget.saturating_sub(named.iter().map(|target| 1 + held(target)).sum());
            guard(contents)
        })
        .map_err(|refusal| for_asker(refusal, asker, tx))
    }

    fn verify_names(&self, asker: &Asker<'_>, contents: &Contents) -> Result<(), Refusal> {
        let item = |item: &Handle| contents.item(*item).map(|_| *item).ok_or(Refusal::OutOfReach);
        let container =
            |id: &ContainerId| contents.container(*id).map(|_| *id).ok_or(Refusal::OutOfReach);
        match self {
            Request::Move { item: moved, to, .. } | Request::Split { item: moved, to, .. } => {
                asker.must_touch(contents, item(moved)?)?;
                match to {
                    Destination::Container(id) | Destination::Slot(id, _) => {
                        asker.must_touch(contents, container(id)?)
                    }
                    Destination::Owner(owner) if *owner == asker.owner => Ok(()),
                    Destination::Owner(_) => Err(Refusal::OutOfReach),
                }
            }
            Request::Merge { item: a, into: b } | Request::Swap { a, b } => {
                [a, b].into_iter().try_for_each(|one| asker.must_touch(contents, item(one)?))?;
                if a == b { Err(Refusal::bad_request("it names one item twice")) } else { Ok(()) }
            }
            Request::Equip { item: own }
            | Request::Unequip { item: own }
            | Request::SetEquipmentState { item: own, .. }
            | Request::Use { item: own }
            | Request::Destroy { item: own } => asker.must_own(contents, item(own)?),
            Request::EquipAt { item: own, container: id, .. } => {
                asker.must_own(contents, item(own)?)?;
                asker.must_own(contents, container(id)?)
            }
            Request::Sort { container: id } => asker.must_touch(contents, container(id)?),
            Request::Command(_) => unreachable!("{BUILT_IN}"),
        }
    }

    /// How many items the request may move or remove, as a measure of its work. Counting stops at
    /// `limit`.
    fn size(&self, contents: &Contents, limit: usize) -> usize {
        let within = |id: ContainerId| contents.shown_within(id).take(limit).count();
        let with_contents = |item: &Handle| 1 + within(ContainerId::of(*item));
        match self {
            Request::Merge { item: a, into: b } | Request::Swap { a, b } => {
                with_contents(a) + with_contents(b)
            }
            Request::Move { item, .. }
            | Request::Split { item, .. }
            | Request::Equip { item }
            | Request::EquipAt { item, .. }
            | Request::Unequip { item }
            | Request::SetEquipmentState { item, .. }
            | Request::Use { item }
            | Request::Destroy { item } => with_contents(item),
            Request::Sort { container } => within(*container),
            Request::Command(_) => unreachable!("{BUILT_IN}"),
        }
    }

    fn run(&self, tx: &mut Transaction<'_>) -> Result<(), Refusal> {
        match self.clone() {
            Request::Move { item, count: None, to } => tx.move_to(item, to).map(drop),
            Request::Move { item, count: Some(count), to } => {
                tx.move_part(item, count, to).map(drop)
            }
            Request::Split { item, count, to } => tx.split(item, count, to).map(drop),
            Request::Merge { item, into } => tx.merge(item, into),
            Request::Swap { a, b } => tx.swap(a, b),
            Request::Equip { item } => tx.equip(item),
            Request::Unequip { item } => tx.unequip(item).map(drop),
            Request::SetEquipmentState { item, state } => tx.set_equipment_state(item, state),
            Request::Use { item } => tx.use_item(item).map(drop),
            Request::Destroy { item } => tx.destroy(item),
            Request::Sort { container } => tx.sort(container),
            Request::EquipAt { item, container, slot } => tx.equip_at(item, container, slot),
            Request::Command(_) => unreachable!("{BUILT_IN}"),
        }
    }
}

/// Attributes are never sent, so a refusal may quote only the asker's own.
fn for_asker(refusal: Refusal, asker: &Asker<'_>, contents: &Contents) -> Refusal {
    match &refusal {
        Refusal::NeedsAttribute { attribute, held, .. }
            if held.to_bits() != contents.attribute(asker.owner, attribute).to_bits() =>
        {
            Refusal::OutOfReach
        }
        _ => refusal,
    }
}
