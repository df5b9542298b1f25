//! Saves and discards, as one, the owners who have exchanged items.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::exchange::Moment;
use crate::{ExchangeGroup, Inventory, OwnerId, Save, SaveFileError};

/// A save of each owner in an [`ExchangeGroup`], all taken at one moment. Store all of them or none.
///
/// ```
/// # use item_core::Catalog;
/// # use item_inventory::{ContainerSpec, Inventory, OwnerId};
/// # let mut world = Inventory::new(Catalog::from_files([("items.toml", "[sword]")])?);
/// # let [ann, bob] = [1, 2].map(OwnerId::new);
/// # world.add_container(ContainerSpec::list(4).owner(ann))?;
/// # world.add_container(ContainerSpec::list(4).owner(bob))?;
/// let sword = world.transact(|tx| tx.create("sword", 1, ann))?;
/// world.transact(|tx| tx.move_to(sword, bob))?;
///
/// let taken = world.save_group(ann)?;
/// assert_eq!(taken.group().owners(), [ann, bob]);
/// // Store `taken.saves()` in one transaction, and then:
/// world.mark_stored(&taken);
/// assert!(world.group_of(ann).is_alone());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct GroupSave {
    group: ExchangeGroup,
    /// In the order of the group's owners.
    saves: Vec<Save>,
    taken_at: Moment,
    /// It is higher in one that was taken later, from any inventory of this process.
    pub(super) serial: u64,
}

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

impl GroupSave {
    /// The group as it was when this was taken.
    pub fn group(&self) -> &ExchangeGroup {
        &self.group
    }

    /// Each owner with its save, in rising order. Unowned containers have none.
    pub fn saves(&self) -> impl ExactSizeIterator<Item = (OwnerId, &Save)> {
        self.group.owners().iter().copied().zip(&self.saves)
    }
}

impl Inventory {
    /// A save of each owner in this owner's [group](Inventory::group_of). They stay linked until
    /// [`mark_stored`](Inventory::mark_stored), since a write can fail.
    ///
    /// It is an error if one of them is not loaded, since its save would be empty.
    pub fn save_group(&self, owner: OwnerId) -> Result<GroupSave, SaveFileError> {
        let group = self.group_of(owner);
        let saves = group.owners().iter().map(|&owner| {
            // One who has just given away its last container is still here.
            if self.containers_of(owner).next().is_none() && !self.exchanges.is_present(owner) {
                return Err(SaveFileError::invalid(
                    format_args!("owner {owner}"),
                    "it is not loaded; unload an owner only once it is alone in its group",
                ));
            }
            self.save_owner(owner)
        });
        let saves = saves.collect::<Result<_, _>>()?;
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        Ok(GroupSave { group, saves, taken_at: self.exchanges.now(), serial })
    }

    /// Tells the inventory that all of these saves are stored, which ends the links between them.
    /// Those who have exchanged items since the saves were taken stay linked.
    pub fn mark_stored(&mut self, stored: &GroupSave) {
        self.exchanges.settle(&stored.group, stored.taken_at);
    }

    /// Throws away what this owner's [group](Inventory::group_of) has, as after a conflict, and
    /// returns the group. Load each of its owners again from where it is stored.
    ///
    /// The owners' containers and cooldowns are taken out, and their attributes stay. The group's
    /// unowned containers are emptied, since what lies there may also be in a stored save.
    pub fn discard_group(&mut self, owner: OwnerId) -> ExchangeGroup {
        let group = self.group_of(owner);
        self.commit_unload(|ledger| {
            group.owners().iter().for_each(|owner| ledger.close_all(Some(*owner)));
            group.containers().iter().for_each(|container| ledger.empty(*container));
        });
        self.exchanges.settle(&group, self.exchanges.now());
        self.tell();
        group
    }
}
