//! Loading and saving.

use std::collections::BTreeMap;

use item_inventory::{__internal, GroupSave, OwnerId, Save};
use sqlx::{PgPool, PgTransaction};

use crate::pending::{self, Pending};
use crate::{Character, Handles, StoreError};

/// The characters in one database. A clone shares the connections.
///
/// The [crate's page](crate) has an example.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) pool: PgPool,
    /// For the containers that a trade may have to make.
    pub(crate) spare_handles: Handles,
}

impl Store {
    /// A store on these connections. Its tables come from [`migrate`](Store::migrate).
    pub fn new(pool: PgPool) -> Store {
        Store { spare_handles: Handles::empty(pool.clone(), 4096), pool }
    }

    /// Reads a character. One that was never stored has nothing, and is at revision 0.
    ///
    /// It takes no lock: of two servers that have loaded a character, the first to save keeps it.
    pub async fn load(&self, character: OwnerId) -> Result<Character, StoreError> {
        Character::read(&mut *self.pool.acquire().await?, character).await
    }

    /// Stores what [`save_owner`](item_inventory::Inventory::save_owner) or
    /// [`unload`](item_inventory::Inventory::unload) gave, and raises the revision.
    ///
    /// It is one transaction, which writes only the rows that differ from `character`. If the stored
    /// revision is another, it is a [`Conflict`](StoreError::Conflict). It is for a character that
    /// [is alone](item_inventory::ExchangeGroup::is_alone): otherwise use
    /// [`save_group`](Store::save_group).
    ///
    /// After a [`Database`](StoreError::Database) error, or if the future was dropped, save again,
    /// with the same or a later save. That is right whether or not the first one was committed.
    pub async fn save(&self, character: &mut Character, save: &Save) -> Result<(), StoreError> {
        self.save_together([(character, save)]).await
    }

    /// Stores all who have exchanged items, or none, as [`save`](Store::save) does one. After an
    /// `Ok`, call [`mark_stored`](item_inventory::Inventory::mark_stored), and after a conflict,
    /// [`discard_group`](item_inventory::Inventory::discard_group).
    ///
    /// `characters` must have each owner of the group. Others among them are passed over.
    pub async fn save_group<'a>(
        &self,
        characters: impl IntoIterator<Item = &'a mut Character>,
        saves: &GroupSave,
    ) -> Result<(), StoreError> {
        let mut missing: BTreeMap<OwnerId, &Save> = saves.saves().collect();
        let with_its_save = |character: &'a mut Character| {
            missing.remove(&character.id()).map(|save| Pending::new(character, save))
        };
        let pending = characters.into_iter().filter_map(with_its_save).collect();
        if let Some((character, _)) = missing.pop_first() {
            let cause = "it is in the group, and not among the characters".to_owned();
            return Err(StoreError::WrongSave { character, cause });
        }
        pending::write(pending, &self.pool).await
    }

    /// Saves several characters, all or none. Take their saves at one moment.
    ///
    /// If an item may have passed between one of them and anyone else, also by way of the ground, it
    /// can be lost or doubled. [`save_group`](Store::save_group) leaves nobody out.
    ///
    /// ```no_run
    /// # use item_inventory::Inventory;
    /// # use item_postgres::{Character, Store};
    /// # async fn autosave(store: Store, world: Inventory, mut party: Vec<Character>)
    /// # -> Result<(), Box<dyn std::error::Error>> {
    /// let saves: Result<Vec<_>, _> = party.iter().map(|one| world.save_owner(one.id())).collect();
    /// store.save_together(party.iter_mut().zip(&saves?)).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn save_together<'a>(
        &self,
        saves: impl IntoIterator<Item = (&'a mut Character, &'a Save)>,
    ) -> Result<(), StoreError> {
        let pending = saves.into_iter().map(|(character, save)| {
            // An autosave that comes after an unload would otherwise delete all that it has.
            let is_empty = __internal::document(save).containers.is_empty();
            if is_empty && !character.document().items.is_empty() {
                let cause = "it has no container, so the character is not in that inventory";
                return Err(StoreError::WrongSave {
                    character: character.id(),
                    cause: cause.into(),
                });
            }
            Ok(Pending::new(character, save))
        });
        let pending = pending.collect::<Result<_, _>>()?;
        pending::write(pending, &self.pool).await
    }

    /// For several statements, at the level that each of them asks for. [`finish`] must follow.
    pub(crate) async fn begin(&self) -> Result<PgTransaction<'static>, sqlx::Error> {
        self.pool.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED").await
    }
}

/// Commits what went well. A transaction that is only dropped keeps its locks until the runtime next
/// runs, which in a game that blocks on each call can be a long time.
pub(crate) async fn finish<T>(
    tx: PgTransaction<'_>,
    outcome: Result<T, StoreError>,
) -> Result<T, StoreError> {
    match outcome {
        Ok(_) => tx.commit().await?,
        // If this fails, the connection is gone, and the transaction with it.
        Err(_) => _ = tx.rollback().await,
    }
    outcome
}
