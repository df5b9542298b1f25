//! Requests of the game's own.

use std::any::TypeId;

use item_core::ItemData;

use crate::asker::Asker;
use crate::place::Subject;
use crate::{Contents, Payload, Refusal, Transaction};

/// A request of the game's own, such as to buy or to craft. Register it with
/// [`Extensions::command`](crate::Extensions::command), and send it as
/// [`Request::command`](crate::replication::Request::command).
///
/// ```
/// use item_core::{Handle, ItemData};
/// use item_inventory::replication::{Asker, Command};
/// use item_inventory::{Refusal, Transaction};
///
/// #[derive(ItemData)]
/// struct Salvage {
///     item: Handle,
/// }
///
/// impl Command for Salvage {
///     fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
///         tx.consume(self.item, 1)?;
///         tx.create("scrap", 3, asker.owner())?;
///         Ok(())
///     }
/// }
/// ```
pub trait Command: ItemData {
    /// Does it, all or nothing. It also runs on a replica, for a dry run, so it should change
    /// nothing but the transaction.
    ///
    /// The fields are within their bounds, and each `Handle` and `ContainerId` in them is one that
    /// the client can see. Afterwards the command is undone and refused if it changed anything that
    /// the client may not touch, other than in [`acting_for`](Transaction::acting_for).
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal>;
}

/// Checks the handles that a command names, before the command runs.
pub(crate) type Precheck<'a> = dyn FnMut(&Contents, &[Subject]) -> Result<(), Refusal> + 'a;
type Run = fn(&Payload, &mut Transaction<'_>, &Asker<'_>, &mut Precheck<'_>) -> Result<(), Refusal>;

/// A type of command, with the type erased.
#[derive(Clone, Copy)]
pub(crate) struct Runner {
    pub id: TypeId,
    pub name: &'static str,
    pub(crate) run: Run,
}

impl Runner {
    pub(crate) fn of<C: Command>() -> Runner {
        let run: Run = |payload, tx, asker, precheck| {
            let (command, named) = payload.read::<C>().map_err(Refusal::bad_request)?;
            precheck(tx, &named)?;
            command.run(tx, asker)
        };
        Runner { id: TypeId::of::<C>(), name: C::ITEM_TYPE_NAME, run }
    }
}
