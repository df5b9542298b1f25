//! Saves, unloads and discards owners, never apart from those with whom they have exchanged items.

use std::sync::Arc;

use item_core::Handle;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::event::set_departure_causes;
use crate::exchange::{Party, next_moment};
use crate::panics::DeferredPanic;
use crate::save::{Capture, Origin};
use crate::{
    ContainerId, DepartureCause, ExchangeGroup, GroupSave, Inventory, OwnerId, Placed, Save,
    SaveFileError,
};

impl Inventory {
    /// A save of each owner in this owner's [group](Inventory::group_of).
    ///
    /// It is an error if the owner is not here, or if the group has a container that no owner's save
    /// would have, and that is neither the ground nor [transient](crate::ContainerSpec::transient).
    pub fn save_group(&self, owner: OwnerId) -> Result<GroupSave, SaveFileError> {
        let group = self.group_of(owner);
        let is_here = self.lineage.has(owner) || self.containers_of(owner).next().is_some();
        if !is_here && group.is_alone() {
            return Err(SaveFileError::about(
                owner,
                "it is not loaded, so its save would be empty",
            ));
        }
        if let Some(&container) =
            group.containers().iter().find(|id| self.is_only_in_world_saves(**id))
        {
            return Err(unstored(owner, container));
        }
        let mut taken = self.take_group(group, FxHashSet::default(), |_| true)?;
        if self.tracker.is_some() {
            // Only the keeper stores its owners.
            taken.saves.iter_mut().for_each(|(save, _)| save.origin = Origin::Unknown);
        }
        Ok(taken)
    }

    /// A save of one owner. It is an error as for [`save_group`](Inventory::save_group), and if the
    /// group has another owner.
    pub fn save_owner(&self, owner: OwnerId) -> Result<Save, SaveFileError> {
        if let Some(other) = self.group_of(owner).owners().iter().find(|other| **other != owner) {
            let cause = format!("it has exchanged items with owner {other}; use `save_group`");
            return Err(SaveFileError::about(owner, cause));
        }
        Ok(self.save_group(owner)?.saves.remove(0).0)
    }

    /// Takes all that an owner has out of the inventory, as when a player leaves, and returns it.
    /// The owner's attributes are forgotten, and the watchers of its items end.
    ///
    /// It is an error unless the owner [is alone](ExchangeGroup::is_alone): store its group first.
    /// If a listener panics, the caller gets no save, so all is put back.
    pub fn unload(&mut self, owner: OwnerId) -> Result<Save, SaveFileError> {
        self.verify_no_keeper("`leave`")?;
        if !self.group_of(owner).is_alone() {
            let cause = "it has exchanged items since it was last stored; store its group first";
            return Err(SaveFileError::about(owner, cause));
        }
        let mut taken = self.save_group(owner)?;
        let save = taken.saves.remove(0).0;
        self.lineage.unload(owner, taken.capture.moment);
        self.commit_removal(&[owner], &[], DepartureCause::Unloaded);
        let mut panics = DeferredPanic::default();
        if panics.run(|| self.notify()).is_none() {
            panics.run(|| self.load(&save));
        }
        panics.resume();
        self.ledger.contents.attributes.remove(&owner);
        Ok(save)
    }

    /// Throws away what this owner's [group](Inventory::group_of) has, as after a conflict, and
    /// returns the group. Load each of its owners again from where it is stored. No store takes a
    /// save of them that was taken before.
    ///
    /// The owners' containers and cooldowns are taken out, and their attributes stay. The group's
    /// ground and transient containers are emptied, since what lies there may also be in a stored save.
    /// For that reason it is an error if any other container has had items from a stored owner, or may
    /// have had them before the world's save that this inventory has loaded.
    pub fn discard_group(&mut self, owner: OwnerId) -> Result<ExchangeGroup, SaveFileError> {
        self.verify_no_keeper("`revert`")?;
        let group = self.group_of(owner);
        if group.owners().iter().any(|owner| self.exchanges.is_untraced(*owner)) {
            let cause = "its group came from a world's save with exchanges that its store lacks, so a \
                         load after a discard could double items";
            return Err(SaveFileError::about(owner, cause));
        }
        let stays = |id: &&ContainerId| {
            self.is_only_in_world_saves(**id) && !self.exchanges.is_disowned(**id)
        };
        if let Some(&container) = group.containers().iter().find(stays)
            && group.owners().iter().any(|owner| self.lineage.has_earlier_state(*owner))
        {
            return Err(unstored(owner, container));
        }
        self.commit_discard(&group, DepartureCause::Discarded);
        self.notify();
        Ok(group)
    }

    /// Takes a save of each owner in the group. Where `is_whole` is false, the save has only the items
    /// in `touched`.
    pub(crate) fn take_group(
        &self,
        group: ExchangeGroup,
        touched: FxHashSet<Handle>,
        is_whole: impl Fn(OwnerId) -> bool,
    ) -> Result<GroupSave, SaveFileError> {
        let mut changed: FxHashMap<Party, Vec<&Placed>> = FxHashMap::default();
        for item in touched.iter().filter_map(|item| self.item(*item)) {
            let party = self.party_of(item.container).expect("an item is in a container");
            changed.entry(party).or_default().push(item);
        }
        let (moment, exchanges) = (next_moment(), self.exchanges.clone());
        let capture = Arc::new(Capture { group, moment, exchanges, is_stored: false.into() });
        let saves = capture.group.owners().iter().map(|&owner| {
            let is_whole = is_whole(owner);
            let only =
                (!is_whole).then(|| changed.remove(&Party::Owner(owner)).unwrap_or_default());
            let origin = Origin::Owner { stay: self.lineage.stay(owner), capture: capture.clone() };
            Ok((Save { document: self.document_of(owner, only)?, origin, file: None }, is_whole))
        });
        Ok(GroupSave {
            saves: saves.collect::<Result<_, _>>()?,
            capture,
            touched,
            outbox: Default::default(),
        })
    }

    /// Removes a group for good, so that no store takes its earlier saves. The caller must call
    /// `notify`.
    pub(crate) fn commit_discard(&mut self, group: &ExchangeGroup, cause: DepartureCause) {
        group.owners().iter().for_each(|owner| self.lineage.discard(*owner));
        self.commit_removal(group.owners(), group.containers(), cause);
        self.exchanges.settle(group, next_moment());
    }

    /// Removes these owners, and empties these unowned containers of what the owners may have put
    /// there.
    fn commit_removal(
        &mut self,
        owners: &[OwnerId],
        containers: &[ContainerId],
        cause: DepartureCause,
    ) {
        // A disowned container is removed, since it comes back with its former owner's save.
        let (disowned, mut emptied): (Vec<_>, Vec<_>) =
            containers.iter().copied().partition(|id| self.exchanges.is_disowned(*id));
        emptied.retain(|id| !self.is_only_in_world_saves(*id));
        let (list, inside) =
            (self.recovery(None), emptied.iter().flat_map(|id| self.items_in(*id)));
        let is_kept = |item: &Placed| {
            Some(item.container) == list && self.kept_on_discard.contains(&item.handle())
        };
        let lost: Vec<Handle> =
            inside.filter(|item| !is_kept(item)).map(|item| item.handle()).collect();
        let mut unsaved = FxHashSet::default();
        for container in owners.iter().flat_map(|owner| self.containers_of(*owner)) {
            self.exchanges.release(Party::Unowned(container.id()));
            if container.spec.is_transient {
                unsaved.extend(self.unordered(container.id().into()).map(|item| item.handle()));
            }
        }
        let savepoint = self.ledger.savepoint();
        let ledger = &mut *savepoint.ledger;
        for item in lost {
            ledger.remove(ledger.contents.key(item).expect("it was just listed"));
        }
        disowned.into_iter().for_each(|container| ledger.close(container));
        owners.iter().for_each(|owner| ledger.close_all(Some(*owner)));
        savepoint.commit(&mut self.listeners.events);
        set_departure_causes(&mut self.listeners.events, |item| {
            if unsaved.contains(&item) { DepartureCause::Discarded } else { cause }
        });
    }

    /// `instead` is the keeper's method for the same purpose.
    pub(super) fn verify_no_keeper(&self, instead: &str) -> Result<(), SaveFileError> {
        match self.tracker {
            None => Ok(()),
            Some(_) => Err(SaveFileError::invalid(
                "",
                format_args!("a `Keeper` has this inventory; call its {instead}"),
            )),
        }
    }
}

fn unstored(owner: OwnerId, container: ContainerId) -> SaveFileError {
    let cause = format!(
        "its group has container {container}, which no owner's save would have; give that an \
         owner, or make it `transient` if what is in it may be lost"
    );
    SaveFileError::about(owner, cause)
}
