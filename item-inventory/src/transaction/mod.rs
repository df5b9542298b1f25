//! Everything that changes an inventory.

mod containers;
mod context;
mod editing;
mod equipment;
mod existence;
mod gate;
mod giving;
mod ground;
mod hosts;
mod moving;
mod placement;
mod usage;

use std::fmt;
use std::ops::Deref;

pub(crate) use self::context::Context;
use crate::ledger::Ledger;
use crate::{ContainerId, Contents, Dice, Refusal};

/// How many bags may be around an item.
pub(crate) const MAX_NESTING: usize = 16;

/// How many stacks one operation may make.
pub(crate) const MAX_STACKS: u32 = 10_000;

/// Changes to any number of containers, which happen together or not at all.
///
/// Each operation is itself whole: one that is refused has changed nothing, so the transaction may
/// try another. Reads, through the methods of [`Contents`], show what it has done so far.
///
/// ```
/// # use item_core::Catalog;
/// # use item_inventory::{ContainerSpec, Inventory};
/// # let file = "[coin.fragments]\nStack = { max = 999 }\n[sword]";
/// # let mut world = Inventory::new(Catalog::from_files([("items.toml", file)])?);
/// # let bag = world.add_container(ContainerSpec::list(4))?;
/// world.transact(|tx| tx.create("coin", 30, bag))?;
/// let bought = world.transact(|tx| {
///     let sword = tx.create("sword", 1, bag)?;
///     tx.consume_from(bag, "coin", 50)?;
///     Ok(sword)
/// });
/// assert_eq!(bought.unwrap_err().to_string(), "Needs 50 coin; you have 30.");
/// assert_eq!(world.total(bag, "sword"), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Transaction<'a> {
    pub(crate) ledger: &'a mut Ledger,
    /// Containers that automatic placement passes over, since the client who asks cannot touch them.
    barred: &'a [ContainerId],
    context: Option<&'a Context<'a>>,
}

impl<'a> Transaction<'a> {
    #[inline]
    pub(crate) fn new(ledger: &'a mut Ledger) -> Transaction<'a> {
        Transaction { ledger, barred: &[], context: None }
    }

    /// The same transaction, which passes over these containers when it is given an owner.
    pub(crate) fn barring<'b>(&'b mut self, barred: &'b [ContainerId]) -> Transaction<'b> {
        Transaction { ledger: self.ledger, barred, context: self.context }
    }

    /// New dice, which are spent only if the transaction commits.
    ///
    /// So a roll that leads to a refusal comes again at the next try, until something else has
    /// rolled. Refuse before you roll, and commit a bad outcome as you would a good one.
    pub fn dice(&mut self) -> Dice {
        let dice = Dice::new(self.ledger.seed, self.ledger.rolls);
        self.ledger.set_rolls(self.ledger.rolls.wrapping_add(1));
        dice
    }

    /// Runs several operations as one: if `body` fails, what it did is undone, and the transaction
    /// can go on.
    #[inline]
    pub fn attempt<T>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let (barred, context, savepoint) = (self.barred, self.context, self.ledger.savepoint());
        let value = body(&mut Transaction { ledger: savepoint.ledger, barred, context })?;
        savepoint.keep();
        Ok(value)
    }

    /// Does `exactly` with the largest count up to `most` that it accepts, and returns that count.
    /// Trying the real operation means that no rule has to say how much room it has.
    fn up_to<T>(
        &mut self,
        most: u32,
        exactly: impl Fn(&mut Transaction<'_>, u32) -> Result<T, Refusal>,
    ) -> Result<u32, Refusal> {
        if exactly(self, most).is_ok() {
            return Ok(most);
        }
        let (mut fits, mut fails) = (most.min(1), most);
        while fails - fits > 1 {
            let middle = fits + (fails - fits) / 2;
            let (barred, context, trial) = (self.barred, self.context, self.ledger.savepoint());
            let is_accepted =
                exactly(&mut Transaction { ledger: trial.ledger, barred, context }, middle).is_ok();
            *if is_accepted { &mut fits } else { &mut fails } = middle;
        }
        exactly(self, fits).map(|_| fits)
    }
}

impl Deref for Transaction<'_> {
    type Target = Contents;

    #[inline]
    fn deref(&self) -> &Contents {
        &self.ledger.contents
    }
}

impl fmt::Debug for Transaction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transaction").field(&self.ledger.contents).finish()
    }
}
