use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use item_inventory::{ContainerSpec, Inventory, OwnerId};
use item_postgres::{Character, Handles, Store, StoreError};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// One task makes these calls, one at a time. The game shares `world`, and goes on meanwhile.
pub struct Keeper {
    pub store: Store,
    pub handles: Handles,
    pub world: Arc<Mutex<Inventory>>,
    pub characters: BTreeMap<OwnerId, Character>,
}

impl Keeper {
    /// Call it for each player who is connected and not in `characters`.
    pub async fn join(&mut self, owner: OwnerId) -> Outcome {
        if self.load(owner).await.is_err() {
            // A stale character here may still have one of its items. Saving finds that out.
            self.autosave().await?;
            self.load(owner).await?;
        }
        Ok(())
    }

    async fn load(&mut self, owner: OwnerId) -> Outcome {
        let character = self.store.load(owner).await?;
        character.stuck().iter().for_each(|stuck| eprintln!("{stuck}"));
        let mut world = self.world.lock().unwrap();
        world.load(character.stored())?;
        if character.revision() == 0 {
            world.add_container(ContainerSpec::grid(10, 4).owner(owner))?;
        }
        self.characters.insert(owner, character);
        Ok(())
    }

    /// Call it every few seconds. After an error, the next call makes up for it.
    pub async fn autosave(&mut self) -> Outcome {
        let mut unsaved: BTreeSet<OwnerId> = self.characters.keys().copied().collect();
        while let Some(owner) = unsaved.pop_first() {
            for done in self.save(owner).await? {
                unsaved.remove(&done);
            }
        }
        Ok(self.handles.refill().await?)
    }

    /// Stores an owner's whole group or, if any of it is stale, discards it. Returns its owners.
    async fn save(&mut self, owner: OwnerId) -> Outcome<Vec<OwnerId>> {
        let saves = self.world.lock().unwrap().save_group(owner)?;
        match self.store.save_group(self.characters.values_mut(), &saves).await {
            Ok(()) => {
                self.world.lock().unwrap().mark_stored(&saves);
                let owners = saves.group().owners();
                let stuck = owners.iter().flat_map(|owner| self.characters[owner].stuck());
                stuck.for_each(|stuck| eprintln!("{stuck}"));
                Ok(owners.to_vec())
            }
            Err(StoreError::Conflict { .. } | StoreError::OwnedElsewhere { .. }) => {
                let group = self.world.lock().unwrap().discard_group(owner);
                self.characters.retain(|owner, _| !group.owners().contains(owner));
                Ok(group.owners().to_vec())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Stop taking the player's requests first. After an error, call it again.
    pub async fn leave(&mut self, owner: OwnerId) -> Outcome {
        let save = loop {
            {
                let mut world = self.world.lock().unwrap();
                if world.group_of(owner).is_alone() {
                    break world.unload(owner)?;
                }
            }
            self.save(owner).await?;
        };
        let Some(mut character) = self.characters.remove(&owner) else { return Ok(()) };
        loop {
            match self.store.save(&mut character, &save).await {
                Err(StoreError::Database(_)) => tokio::time::sleep(Duration::from_secs(1)).await,
                Err(StoreError::Conflict { .. } | StoreError::OwnedElsewhere { .. }) => {
                    return Ok(());
                }
                outcome => return Ok(outcome?),
            }
        }
    }
}
