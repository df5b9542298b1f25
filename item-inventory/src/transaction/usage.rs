//! Use, wear and repair.

use std::time::Duration;

use item_core::{Decimal, Handle, Item, Tag};

use super::{Target, Transaction};
use crate::fragments::{AtZero, Consumption, DurabilityFragment, UsableFragment};
use crate::item_ext::{CHARGES, DURABILITY};
use crate::refusal::refusal;
use crate::{Event, ItemExt, Refusal, Usage};

impl Transaction<'_> {
    /// Pays what the item's Usable asks, starts its cooldown, and runs its [`Action`](crate::Action).
    /// Returns the stack that was used, which may be gone. It is refused if the action is not registered.
    ///
    /// To spend a charge, one item of a stack is [singled out](Transaction::single_out), and it is
    /// that one which is used. A bag is consumed after its action, which must have emptied it.
    pub fn use_item(&mut self, item: Handle) -> Result<Handle, Refusal> {
        let used = self.items[self.key(item)?].clone();
        if self.is_recovered(used.container) {
            return Err(Refusal::TakeOnly);
        }
        self.verify_readable(&used)?;
        let usable =
            used.definition().get::<UsableFragment>().ok_or_else(|| refusal!(NotUsable, used))?;
        let action = self.extensions().actions.require("action", &usable.action)?;
        let (owner, definition) = (self.owner_of(used.container), used.definition().id());
        let left = self.cooldown(owner, definition);
        if used.is_broken() {
            return Err(refusal!(Broken, used));
        }
        if !left.is_zero() {
            return Err(refusal!(CoolingDown, used, left));
        }
        if used.charges_left() == Some(0) {
            return Err(refusal!(NoCharges, used));
        }
        self.attempt(|tx| {
            let item = if used.charges_left().is_some() { tx.single_out(item)? } else { item };
            let before = tx.items[tx.key(item)?].clone();
            if !used.is_bag {
                tx.pay(item, usable.consumes)?;
            }
            let cooldown =
                Duration::from_micros(usable.cooldown.millionths().try_into().unwrap_or(0));
            if !cooldown.is_zero() {
                tx.ledger.set_cooldown(owner, definition.clone(), cooldown);
            }
            tx.ledger.emit(Event::Used { item, owner, action: usable.action.clone() });
            action.run(tx, &Usage { item: &before, owner })?;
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
                let left = item.charges_left().unwrap_or(0).saturating_sub(1);
                set_left(item, &CHARGES, left.into(), max)
            }),
        }
    }

    /// Takes durability from an item, and returns what is left. At 0 it breaks or is destroyed, as its
    /// Durability says. A bag with something in it, or an item with an unreadable entry, only breaks.
    ///
    /// Durability is kept in exact millionths, to which `amount` is rounded up. A stack of several is
    /// refused, unless it is named as a [`Target::WholeStack`].
    pub fn wear(&mut self, item: impl Into<Target>, amount: f64) -> Result<f64, Refusal> {
        self.change_durability(item.into(), amount, -1.0)
    }

    /// Gives durability back, up to that of a new item, and returns what it has now. It takes its
    /// arguments as [`wear`](Transaction::wear) does.
    pub fn repair(&mut self, item: impl Into<Target>, amount: f64) -> Result<f64, Refusal> {
        self.change_durability(item.into(), amount, 1.0)
    }

    fn change_durability(
        &mut self,
        target: Target,
        amount: f64,
        sign: f64,
    ) -> Result<f64, Refusal> {
        if amount.is_nan() || amount < 0.0 {
            return Err(Refusal::invalid(format_args!(
                "expected an amount from 0, found {amount}"
            )));
        }
        let placed = &self.items[self.target(target)?];
        let found = placed.definition().get::<DurabilityFragment>().zip(placed.durability());
        let (&DurabilityFragment { max, at_zero }, before) =
            found.ok_or_else(|| refusal!(NoDurability, placed))?;
        let millionths = (before * MILLION).round() + sign * in_millionths(amount);
        let left = (millionths / MILLION).clamp(0.0, max.into());
        let may_end = !self.holds_anything(placed) && self.verify_readable(placed).is_ok();
        if left == 0.0 && at_zero == AtZero::Destroy && may_end {
            let item = placed.handle();
            self.ledger.emit(Event::Broke { item });
            self.destroy(item)?;
        } else {
            self.edit_item(target, |item| set_left(item, &DURABILITY, left, max))?;
        }
        Ok(left)
    }
}

const MILLION: f64 = Decimal::ONE.millionths() as f64;

/// Rounds up, so that three thirds wear out a whole and no amount is too small to count. The binary
/// rounding error in a decimal such as 0.07 is ignored.
fn in_millionths(amount: f64) -> f64 {
    let nearest = (amount * MILLION).round();
    let is_exact = (amount * MILLION - nearest).abs() <= 4.0 * f64::EPSILON * nearest;
    if is_exact { nearest } else { (amount * MILLION).ceil() }
}

/// Stores the remaining durability or charges. A full item has no such number, so that a repaired item
/// stacks with a new one.
fn set_left(item: &mut Item, key: &Tag, left: f64, max: u32) -> Result<(), Refusal> {
    item.remove_number(key);
    if left < max.into() {
        item.set_number(key.clone(), left)?;
    }
    Ok(())
}
