//! Loading and saving.

use item_inventory::{OwnerId, Save};
use sqlx::{PgPool, PgTransaction};

use crate::changes::Changes;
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
    /// revision is another, it is a [`Conflict`](StoreError::Conflict).
    ///
    /// After a [`Database`](StoreError::Database) error, or if the future was dropped, save again,
    /// with the same or a later save. That is right whether or not the first one was committed.
    pub async fn save(&self, character: &mut Character, save: &Save) -> Result<(), StoreError> {
        self.save_together([(character, save)]).await
    }

    /// Saves several characters, all or none. Take their saves at one moment.
    ///
    /// Use it whenever items may have passed between them, also by way of the ground. If they are
    /// saved apart and only one save arrives, what passed is lost or, if it was part of a stack,
    /// doubled.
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
        let mut saves: Vec<_> = saves.into_iter().collect();
        let mut connection = self.pool.acquire().await?;
        loop {
            let pairs: Vec<_> =
                saves.iter().map(|(character, save)| (&**character, *save)).collect();
            let written = Changes::of(&pairs)?.write(&mut connection).await;
            let Err(StoreError::Conflict { character: stale }) = written else {
                break written?;
            };
            for (character, _) in &mut saves {
                if character.id() == stale {
                    character.catch_up(&mut connection).await?;
                }
            }
        }
        saves.into_iter().for_each(|(character, save)| character.advance(save.clone()));
        Ok(())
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
