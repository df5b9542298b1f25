//! Everything that changes an inventory.

mod acting_for;
mod committing;
mod containers;
mod context;
mod editing;
mod equipment;
mod existence;
mod extensions;
mod gate;
mod giving;
mod ground;
mod held;
mod hosts;
mod moving;
mod notes;
mod placement;
mod rolling;
mod sending;
mod target;
mod usage;

use std::fmt;
use std::ops::Deref;

use self::context::Context;
pub use self::extensions::{
    Action, Behaviour, Command, Creation, CreationHook, Departure, Extensions, Usage,
};
pub use self::target::Target;
use crate::ledger::{Ledger, Savepoint};
use crate::{Contents, Refusal};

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
    options: Options<'a>,
}

/// What applies to a part of a transaction, and to everything nested in that part.
#[derive(Clone, Copy)]
struct Options<'a> {
    extensions: &'a Extensions,
    context: Option<&'a Context<'a>>,
    ignores_held: bool,
    /// Whether a delivery is being placed.
    is_arrival: bool,
}

impl<'a> Transaction<'a> {
    #[inline]
    pub(crate) fn new(ledger: &'a mut Ledger, extensions: &'a Extensions) -> Transaction<'a> {
        ledger.has_rolled = false;
        let options = Options { extensions, context: None, ignores_held: false, is_arrival: false };
        Transaction { ledger, options }
    }

    #[inline]
    pub(crate) fn extensions(&self) -> &'a Extensions {
        self.options.extensions
    }

    /// Runs several operations as one: if `body` fails, what it did is undone, and the transaction
    /// can go on.
    #[inline]
    pub fn attempt<T>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.options.run(self.ledger.savepoint(), body)
    }

    /// As `attempt`, for use inside an operation. The game never sees the handles that a refused body
    /// has spent, so they are reused.
    #[inline]
    fn atomically<T>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.options.run(self.ledger.trial(), body)
    }

    /// Runs `body`, undoes its changes, and returns its result.
    fn try_and_undo<T>(&mut self, body: impl FnOnce(&mut Transaction<'_>) -> T) -> T {
        let trial = self.ledger.trial();
        body(&mut Transaction { ledger: trial.ledger, options: self.options })
    }

    /// Runs `exactly` with the largest count up to `most` that succeeds, and returns that count. It
    /// searches by trying the real operation, so no rule has to say how much room it has.
    fn up_to<T>(
        &mut self,
        most: u32,
        exactly: impl Fn(&mut Transaction<'_>, u32) -> Result<T, Refusal>,
    ) -> Result<u32, Refusal> {
        // After a roll, any count would be accepted into the recovery list.
        let had_rolled = self.ledger.has_rolled;
        let exactly = |tx: &mut Transaction<'_>, count| {
            tx.ledger.has_rolled = false;
            exactly(tx, count).map(|_| count)
        };
        let outcome = exactly(self, most).or_else(|_| {
            let (mut fits, mut fails) = (most.min(1), most);
            while fails - fits > 1 {
                let middle = fits + (fails - fits) / 2;
                let is_accepted = self.try_and_undo(|tx| exactly(tx, middle).is_ok());
                *if is_accepted { &mut fits } else { &mut fails } = middle;
            }
            exactly(self, fits)
        });
        self.ledger.has_rolled |= had_rolled;
        match outcome {
            Err(refusal) if had_rolled && refusal.is_misfit() => Ok(0),
            outcome => outcome,
        }
    }
}

impl Options<'_> {
    #[inline]
    fn run<T>(
        self,
        savepoint: Savepoint<'_>,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let value = body(&mut Transaction { ledger: savepoint.ledger, options: self })?;
        savepoint.keep();
        Ok(value)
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
