//! Use, wear and repair.

use std::time::Duration;

use item_core::{Handle, Item, Tag};

use super::Transaction;
use crate::fragments::{AtZero, Consumption, DurabilityFragment, UsableFragment};
use crate::item_ext::{CHARGES, DURABILITY};
use crate::refusal::refusal;
use crate::{Event, ItemExt, Refusal, Usage};

impl Transaction<'_> {
    /// Pays what the item's Usable asks, starts its cooldown, and runs its [`Action`](crate::Action).
    /// Returns the stack that was used, which may be gone.
    ///
    /// To spend a charge, one item of a stack is [singled out](Transaction::single_out), and it is
    /// that one which is used. A bag is consumed after its action, which must have emptied it.
    pub fn use_item(&mut self, item: Handle) -> Result<Handle, Refusal> {
        let used = self.items[self.key(item)?].clone();
        self.verify_not_recovered(&used)?;
        let usable =
            used.definition().get::<UsableFragment>().ok_or_else(|| refusal!(NotUsable, used))?;
        let (owner, definition) = (self.owner_of(used.container), used.definition().id());
        let left = self.cooldown(owner, definition);
        if used.is_broken() {
            return Err(refusal!(Broken, used));
        }
        if !left.is_zero() {
            return Err(refusal!(CoolingDown, used, left));
        }
        if used.charges() == Some(0) {
            return Err(refusal!(NoCharges, used));
        }
        self.attempt(|tx| {
            let item = if used.charges().is_some() { tx.single_out(item)? } else { item };
            let before = tx.items[tx.key(item)?].clone();
            if !used.is_bag {
                tx.pay(item, usable.consumes)?;
            }
            let cooldown =
                Duration::from_micros(usable.cooldown.millionths().try_into().unwrap_or(0));
            if !cooldown.is_zero() {
                tx.ledger.set_cooldown(owner, definition.clone(), cooldown);
            }
            tx.ledger.say(Event::Used { item, owner, action: usable.action.clone() });
            if let Some(action) = tx.extensions.actions.get(&usable.action).cloned() {
                action.run(tx, &Usage { item: &before, owner })?;
            }
            if used.is_bag && tx.item(item).is_some() {
                tx.pay(item, usable.consumes)?;
            }
            Ok(item)
        })
    }

    fn pay(&mut self, item: Handle, cost: Consumption) -> Result<(), Refusal> {
        match cost {
            Consumption::Nothing => Ok(()),
            Consumption::Amount(count) => self.consume(item, count),
            Consumption::Charges(max) => self.edit_item(item, |item| {
                let left = item.charges().unwrap_or(0).saturating_sub(1);
                set_left(item, &CHARGES, left.into(), max)
            }),
        }
    }

    /// Takes durability from a whole stack, and returns what is left. At 0 it breaks or is destroyed,
    /// as its Durability says. A bag with something in it only ever breaks.
    pub fn wear(&mut self, item: Handle, amount: f64) -> Result<f64, Refusal> {
        self.change_durability(item, amount, -amount)
    }

    /// Gives durability back, up to that of a new item, and returns what it has now.
    pub fn repair(&mut self, item: Handle, amount: f64) -> Result<f64, Refusal> {
        self.change_durability(item, amount, amount)
    }

    fn change_durability(
        &mut self,
        item: Handle,
        amount: f64,
        change: f64,
    ) -> Result<f64, Refusal> {
        if amount.is_nan() || amount < 0.0 {
            return Err(Refusal::invalid(format_args!(
                "expected an amount from 0, found {amount}"
            )));
        }
        let placed = &self.items[self.key(item)?];
        self.verify_not_recovered(placed)?;
        let found = placed.definition().get::<DurabilityFragment>().zip(placed.durability());
        let (&DurabilityFragment { max, at_zero }, before) =
            found.ok_or_else(|| refusal!(NoDurability, placed))?;
        let left = (before + change).clamp(0.0, max.into());
        if left == 0.0 && at_zero == AtZero::Destroy && !self.holds_anything(placed) {
            self.ledger.say(Event::Broke { item });
            self.destroy(item)?;
        } else {
            self.edit_item(item, |item| set_left(item, &DURABILITY, left, max))?;
        }
        Ok(left)
    }
}

/// A full item has no number, so that one which is as good as new stacks with a new one.
fn set_left(item: &mut Item, key: &Tag, left: f64, max: u32) -> Result<(), Refusal> {
    item.remove_number(key);
    if left < max.into() {
        item.set_number(key.clone(), left)?;
    }
    Ok(())
}
