use std::sync::Arc;

use item_core::Handle;
use rustc_hash::FxHashSet;

use super::history::Outbox;
use super::lineage::Capture;
use crate::{ExchangeGroup, OwnerId, Save};

/// A save of each owner in an [`ExchangeGroup`], all taken at one moment. A store takes all of them
/// or none, and then ends the links between them.
///
/// ```
/// # use item_core::Catalog;
/// # use item_inventory::{ContainerSpec, Inventory, OwnerId, SaveFolder};
/// # let mut world = Inventory::new(Catalog::from_files([("items.toml", "[sword]")])?);
/// # let ([ann, bob], path) = ([1, 2].map(OwnerId::new), tempfile::tempdir()?);
/// # world.add_container(ContainerSpec::list(4).owner(ann))?;
/// # world.add_container(ContainerSpec::list(4).owner(bob))?;
/// let sword = world.transact(|tx| tx.create("sword", 1, ann))?;
/// world.transact(|tx| tx.move_to(sword, bob))?;
///
/// let taken = world.save_group(ann)?;
/// assert_eq!(taken.group().owners(), [ann, bob]);
/// SaveFolder::open(&path)?.write(&taken)?;
/// assert!(world.group_of(ann).is_alone());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct GroupSave {
    pub(crate) capture: Arc<Capture>,
    /// One save for each of the group's owners, in order, with whether it has every item. A partial
    /// save has only the items in `touched`.
    pub(crate) saves: Vec<(Save, bool)>,
    pub(crate) touched: FxHashSet<Handle>,
    #[doc(hidden)]
    pub outbox: Outbox,
}

impl GroupSave {
    /// The group as it was when this was taken.
    pub fn group(&self) -> &ExchangeGroup {
        &self.capture.group
    }

    /// Each owner with its save, in rising order. Unowned containers have none.
    pub fn saves(&self) -> impl ExactSizeIterator<Item = (OwnerId, &Save)> {
        self.parts().map(|(owner, save, _)| (owner, save))
    }

    /// As `saves`, for `item-postgres`. A partial save comes with the items that it covers: any of
    /// them that it lacks are gone from that owner.
    #[doc(hidden)]
    pub fn parts(
        &self,
    ) -> impl ExactSizeIterator<Item = (OwnerId, &Save, Option<&FxHashSet<Handle>>)> {
        let parts = self.group().owners().iter().zip(&self.saves);
        parts.map(|(owner, (save, is_whole))| (*owner, save, (!is_whole).then_some(&self.touched)))
    }
}
