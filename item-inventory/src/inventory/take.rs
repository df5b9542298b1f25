//! From an inventory to a save.

use crate::exchange::next_moment;
use crate::save::Origin;
use crate::save::format::{Document, SavedContainer, SavedCooldown, SavedItem};
use crate::{Container, Inventory, OwnerId, Placed, Save, SaveFileError};

impl Inventory {
    /// A save of everything. Attributes, the seed and instance objects are not in it.
    pub fn save(&self) -> Result<Save, SaveFileError> {
        let containers: Vec<&Container> = self.containers().collect();
        let items = self.items_of(&containers);
        let mut document = self.document(&containers, items, self.cooldowns.keys().copied())?;
        document.exchanging = self.exchanges.linked_to(|owner| self.lineage.is_stored(owner));
        if !document.exchanging.is_empty() {
            document.format = 2;
        }
        let origin = Origin::World { files: self.lineage.files.clone(), moment: next_moment() };
        Ok(Save { document, origin, file: None })
    }

    /// An owner's save, without its transient containers. With `only`, it has just those items.
    pub(super) fn document_of(
        &self,
        owner: OwnerId,
        only: Option<Vec<&Placed>>,
    ) -> Result<Document, SaveFileError> {
        let lasting = self.containers_of(owner).filter(|top| !top.spec.is_transient);
        let containers: Vec<&Container> = lasting.collect();
        let owners = [Some(owner)].into_iter();
        let mut document = match only {
            Some(items) => self.document(&containers, (items.len(), items.into_iter()), owners),
            None => self.document(&containers, self.items_of(&containers), owners),
        }?;
        let set_aside = self.tracker.as_ref().and_then(|tracker| tracker.set_aside.get(&owner));
        document.items.extend(set_aside.into_iter().flatten().cloned());
        Ok(document)
    }

    /// A lower bound on the number of items in these containers, and the items.
    fn items_of<'a>(
        &'a self,
        containers: &'a [&Container],
    ) -> (usize, impl Iterator<Item = &'a Placed>) {
        let items = containers.iter().flat_map(|container| self.items_within(container.id()));
        (containers.iter().map(|container| container.len()).sum(), items)
    }

    fn document<'a>(
        &self,
        containers: &[&Container],
        (count, placed): (usize, impl Iterator<Item = &'a Placed>),
        owners: impl Iterator<Item = Option<OwnerId>>,
    ) -> Result<Document, SaveFileError> {
        let mut items = Vec::with_capacity(count);
        for item in placed {
            items.push(SavedItem::of(item, self).map_err(|error| {
                SaveFileError::invalid(format_args!("item {}", item.handle()), error)
            })?);
        }
        let cooldowns = owners.flat_map(|owner| {
            self.cooldowns_of(owner).map(move |(definition, left)| SavedCooldown {
                owner,
                definition: definition.clone(),
                microseconds_left: left.as_micros().try_into().unwrap_or(u64::MAX),
            })
        });
        let has_closed =
            containers.iter().flat_map(|top| self.inwards(top)).any(|one| !one.spec.is_open());
        let containers: Vec<_> = containers.iter().copied().map(SavedContainer::of).collect();
        let format = containers.iter().map(SavedContainer::format).max().unwrap_or(1);
        Ok(Document {
            format: if has_closed { 2 } else { format },
            last_handle: self.ledger.last_handle,
            rolls: self.ledger.rolls,
            containers,
            items,
            cooldowns: cooldowns.collect(),
            exchanging: Vec::new(),
        })
    }
}
