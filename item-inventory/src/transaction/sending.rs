//! Deliveries to owners who need not be here.

use item_core::Handle;

use super::{Options, Transaction};
use crate::contents::Key;
use crate::item_ext::max_stack;
use crate::ledger::{Note, Parcel};
use crate::limits::MAX_STACKS;
use crate::{ContainerId, ItemExt, OwnerId, Refusal};

impl Transaction<'_> {
    /// Sends a whole stack, or a bag with all that is in it, to an owner who may be offline or on another server.
    ///
    /// It leaves at once, and is due once this transaction is stored. It [arrives](crate::Notice::Delivered) exactly once, at
    /// that owner's next join or autosave at which there is room. Only a [`Keeper`](crate::Keeper) can send.
    pub fn send(&mut self, item: Handle, to: OwnerId) -> Result<(), Refusal> {
        let key = self.key(item)?;
        let top = &self.items[key];
        let inside = top.inner_container().into_iter().flat_map(|inner| self.items_within(inner));
        let items = Vec::from_iter([top.clone().unequipped()].into_iter().chain(inside.cloned()));
        items.iter().try_for_each(|item| {
            self.verify_readable(item).and_then(|()| self.verify_known(item))
        })?;
        let from = self.party_of(top.container).and_then(|party| party.owner());
        let id = self.parcel_id()?;
        self.ledger.lift(key);
        // A bag travels whole, so its sender need not be able to touch what is in it.
        self.ledger.begin_acting_for();
        self.ledger.remove(key);
        self.ledger.end_acting_for(ContainerId::of(item).into());
        self.ledger.note(Note::Sent(Parcel { id, from, to, items, goods: None }));
        Ok(())
    }

    /// As [`send`](Transaction::send), for items that are created when they arrive, such as an auction's proceeds. It is stored
    /// with the save of `from`, who gives up nothing by it.
    pub fn send_new(
        &mut self,
        definition: impl AsRef<str>,
        count: u32,
        from: OwnerId,
        to: OwnerId,
    ) -> Result<(), Refusal> {
        let definition = self.item_definition(definition.as_ref())?;
        match count.div_ceil(max_stack(definition)) {
            0 => return Err(Refusal::ZeroCount),
            stacks if stacks > MAX_STACKS => return Err(Refusal::TooManyStacks),
            _ => {}
        }
        let goods = Some((definition.id().clone(), count));
        let id = self.parcel_id()?;
        self.ledger.note(Note::Sent(Parcel { id, from: Some(from), to, items: Vec::new(), goods }));
        Ok(())
    }

    fn parcel_id(&mut self) -> Result<Handle, Refusal> {
        match self.ledger.can_send {
            true => self.ledger.spend_handle(),
            false => Err(Refusal::invalid(
                "only a `Keeper` whose storage has an `Archive` can send items",
            )),
        }
    }

    /// Runs `body`, which places a delivery. It fills no transient container, and a `prepare` that it
    /// gives to `create_with` may run more than once for a stack.
    pub(crate) fn arriving<T>(&mut self, body: impl FnOnce(&mut Transaction<'_>) -> T) -> T {
        let options = Options { is_arrival: true, ..self.options };
        body(&mut Transaction { ledger: self.ledger, options })
    }

    /// Gives an owner a lifted item that has arrived.
    pub(crate) fn hand_over(
        &mut self,
        key: Key,
        owner: OwnerId,
        keeps_handle: bool,
    ) -> Result<(), Refusal> {
        let is_oversized = self.items[key].count() > self.items[key].max_stack();
        let mut transfer = self.lift(key);
        (transfer.from, transfer.merges) = (None, !keeps_handle || is_oversized);
        self.put(transfer, &owner.into()).map(drop)
    }
}
