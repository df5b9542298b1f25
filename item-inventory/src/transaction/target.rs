//! Whether a change is meant for one item or for a stack.

use item_core::Handle;

use super::Transaction;
use crate::Refusal;
use crate::contents::Key;
use crate::refusal::refusal;

/// What an edit, a transformation, wear or a repair is for. It converts from a handle, which means
/// one item.
///
/// ```
/// # use item_core::Catalog;
/// # use item_inventory::{ContainerSpec, Inventory, Target};
/// # let file = "arrow.fragments.Stack.max = 99\nfire_arrow.extends = 'arrow'";
/// # let mut world = Inventory::new(Catalog::from_files([("items.toml", file)])?);
/// # let bag = world.add_container(ContainerSpec::list(4))?;
/// world.transact(|tx| {
///     let arrows = tx.create("arrow", 50, bag)?;
///     assert!(tx.transform(arrows, "fire_arrow").is_err());
///
///     let one = tx.single_out(arrows)?;
///     tx.transform(one, "fire_arrow")?;
///     tx.transform(Target::WholeStack(arrows), "fire_arrow")
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A single item. A stack of several is refused: [`single_out`](Transaction::single_out) takes
    /// one off it.
    One(Handle),
    /// Every item of a stack, however many that is.
    WholeStack(Handle),
}

impl From<Handle> for Target {
    fn from(item: Handle) -> Target {
        Target::One(item)
    }
}

impl Transaction<'_> {
    /// The stack that a change is for, if it may be changed.
    pub(super) fn target(&self, target: Target) -> Result<Key, Refusal> {
        let (Target::One(handle) | Target::WholeStack(handle)) = target;
        let key = self.key(handle)?;
        let item = &self.items[key];
        if self.is_recovered(item.container) {
            // A roll may have just sent the item there, and a refusal now would undo that roll.
            if !self.ledger.has_rolled {
                return Err(Refusal::TakeOnly);
            }
            self.verify_known(item)?;
        }
        if matches!(target, Target::One(_)) && item.count() > 1 {
            return Err(refusal!(NotSingle, item, count: item.count()));
        }
        Ok(key)
    }
}
