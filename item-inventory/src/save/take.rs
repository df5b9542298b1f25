//! From an inventory to a save.

use super::format::{Document, FORMAT, SavedContainer, SavedCooldown, SavedItem};
use crate::panics::Deferred;
use crate::{Container, Inventory, OwnerId, Save, SaveFileError};

impl Inventory {
    /// A save of everything. Attributes, the seed and instance objects are not in it.
    pub fn save(&self) -> Result<Save, SaveFileError> {
        self.save_part(self.containers(), self.cooldowns.keys().copied())
    }

    /// A save of what one owner has; with `None`, of the containers that have no owner.
    pub fn save_owner(&self, owner: impl Into<Option<OwnerId>>) -> Result<Save, SaveFileError> {
        let owner = owner.into();
        self.save_part(self.containers_of(owner), [owner].into_iter())
    }

    /// Takes all that an owner has out of the inventory, as when a player leaves, and returns it.
    /// The owner's attributes are forgotten, and the watchers of its items end.
    ///
    /// Where owners are stored apart, first store the owner's [group](Inventory::save_group) until
    /// it [is alone](crate::ExchangeGroup::is_alone).
    ///
    /// If a listener panics, the caller gets no save, so all is put back.
    pub fn unload(&mut self, owner: impl Into<Option<OwnerId>>) -> Result<Save, SaveFileError> {
        let owner = owner.into();
        let save = self.save_owner(owner)?;
        self.commit_unload(|ledger| ledger.close_all(owner));
        let mut panics = Deferred::default();
        if panics.run(|| self.tell()).is_none() {
            panics.run(|| self.load(&save));
        }
        panics.resume();
        if let Some(owner) = owner {
            self.ledger.contents.attributes.remove(&owner);
            self.exchanges.note_unloaded(owner);
        }
        Ok(save)
    }

    fn save_part<'a>(
        &self,
        containers: impl Iterator<Item = &'a Container>,
        owners: impl Iterator<Item = Option<OwnerId>>,
    ) -> Result<Save, SaveFileError> {
        let containers: Vec<&Container> = containers.collect();
        let mut items =
            Vec::with_capacity(containers.iter().map(|container| container.len()).sum());
        for item in containers.iter().flat_map(|container| self.items_within(container.id())) {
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
        let document = Document {
            format: FORMAT,
            last_handle: self.ledger.last_handle,
            rolls: self.ledger.rolls,
            containers: containers.into_iter().map(SavedContainer::of).collect(),
            items,
            cooldowns: cooldowns.collect(),
        };
        Ok(Save { document, file: None })
    }
}
