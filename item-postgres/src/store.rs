//! Loading and saving.

use std::collections::BTreeMap;

use item_core::Handle;
use item_inventory::__internal::{Attempt, Outbox};
use item_inventory::{GroupSave, OwnerId, Save};
use sqlx::{Connection, PgPool, PgTransaction};

use crate::changes::Changes;
use crate::character::{Next, Touched, new_revision};
use crate::statement::{Statement, finish};
use crate::{Character, StoreError};

/// Lets a save store the items of an imported delivery, and gives any whose handle a lease has yet to reach.
const ADMIT_SENT: &str = "
    WITH admitted AS (INSERT INTO persistence_imported_handles SELECT unnest($1::bigint[]) ON CONFLICT DO NOTHING)
    SELECT handle FROM unnest($1::bigint[]) AS handle, persistence_handles
    WHERE handle BETWEEN persistence_first_free_handle(next_handle) AND 1000000000000000000";

/// The characters in one database. A clone shares the connections.
///
/// A game's server has a [`Keeper`](item_inventory::Keeper) on a [`Database`](crate::Database), which
/// does its loading and saving through this.
#[derive(Clone, Debug)]
pub struct Store {
    pub(crate) pool: PgPool,
    /// Whether a save gives up on a row that another session has locked.
    pub(crate) has_lock_timeout: bool,
}

impl Store {
    /// A store on these connections. Its tables come from [`migrate`](Store::migrate).
    pub fn new(pool: PgPool) -> Store {
        Store { pool, has_lock_timeout: false }
    }

    /// Reads a character. One that was never stored has nothing, and is at revision 0.
    ///
    /// It takes no lock: of two servers that have loaded a character, the first to save keeps it.
    pub async fn load(&self, character: OwnerId) -> Result<Character, StoreError> {
        Character::read(&mut *self.pool.acquire().await?, character).await
    }

    /// Stores what [`save_owner`](item_inventory::Inventory::save_owner) or
    /// [`unload`](item_inventory::Inventory::unload) gave, as [`save_group`](Store::save_group) does
    /// a group of one.
    pub async fn save(&self, character: &mut Character, save: &Save) -> Result<(), StoreError> {
        self.write(vec![(character, save, None)], &Outbox::default()).await
    }

    /// Stores all who have exchanged items, or none, and ends the links between them. It is one
    /// transaction, which writes only the rows that have changed.
    ///
    /// `characters` has each owner of the group, as the inventory loaded it. Others among them are
    /// passed over. If a stored revision is another, it is a [`Conflict`](StoreError::Conflict), after
    /// which the group can only be [discarded](item_inventory::Inventory::discard_group).
    ///
    /// After a [`Database`](StoreError::Database) error, or if the future was dropped, save again,
    /// with the same or a later save. That is right whether or not the first one was committed.
    pub async fn save_group<'a>(
        &self,
        characters: impl IntoIterator<Item = &'a mut Character>,
        saves: &GroupSave,
    ) -> Result<(), StoreError> {
        let mut missing: BTreeMap<_, _> =
            saves.parts().map(|(id, save, only)| (id, (save, only))).collect();
        let with_its_save = |character: &'a mut Character| {
            missing.remove(&character.id()).map(|(save, touched)| (character, save, touched))
        };
        let group = characters.into_iter().filter_map(with_its_save).collect();
        if let Some((character, _)) = missing.pop_first() {
            return Err(wrong_save(character, "it is in the group, and not among the characters"));
        }
        self.write(group, &saves.outbox).await
    }

    /// Stores a save that was made without the database, such as a file of a
    /// [`SaveFolder`](item_inventory::SaveFolder), as a new character. Its handles stay. If it was read from a
    /// folder, what is on its way to the character comes too, as does what it has sent to an owner who has no save.
    ///
    /// It is a [`Conflict`](StoreError::Conflict) if the character is stored already.
    pub async fn import(&self, character: OwnerId, save: &Save) -> Result<(), StoreError> {
        let document = save.document();
        if !document.belongs_to(character)
            || !document.exchanging.is_empty()
            || document.containers.iter().any(|container| container.transient)
        {
            let cause = "not all of it is that character's; use `save_owner`";
            return Err(wrong_save(character, cause));
        }
        let mut seen = Touched::default();
        if let Some(handle) = document.handles().find(|handle| !seen.insert(*handle)) {
            return Err(wrong_save(character, format_args!("{handle} is in it twice")));
        }
        let mut connection = self.pool.acquire().await?;
        let new = Character::read(&mut connection, character).await?;
        if new.revision() > 0 {
            return Err(StoreError::Conflict { character });
        }
        let sent = save.deliveries_with(character).map_err(|error| wrong_save(character, error))?;
        let outbox = Outbox { sent, ..Outbox::default() };
        let mut changes = Changes::of(&[(&new, Next { document, touched: None })], &outbox);
        changes.is_import = true;

        let items = outbox.sent.iter().flat_map(|delivery| &delivery.items);
        let handles = Vec::from_iter(items.map(|item| item.handle.to_string())).join(",");
        let mut tx = connection.begin().await?;
        let outcome = async {
            let admit = Statement::new(ADMIT_SENT, &[&format!("{{{handles}}}")]);
            let ahead: Option<(i64,)> = admit.row(&mut *tx).await?;
            match ahead.and_then(|(handle,)| Handle::new(handle.unsigned_abs())) {
                Some(handle) => Err(StoreError::NotLeased { handle }),
                None => changes.write(&mut tx, false).await,
            }
        };
        let outcome = outcome.await;
        finish(tx, outcome).await
    }

    /// Writes all the characters or none. If a conflict comes from an earlier write whose reply was
    /// lost, it catches up and tries again.
    async fn write(
        &self,
        mut group: Vec<(&mut Character, &Save, Option<&Touched>)>,
        outbox: &Outbox,
    ) -> Result<(), StoreError> {
        let step = |(character, save, _): &(&mut Character, _, _)| {
            (*save, character.expected, new_revision())
        };
        let steps: Vec<_> = group.iter().map(step).collect();
        if let Some((character, ..)) =
            group.iter().find(|(of, save, _)| !save.document().belongs_to(of.id()))
        {
            return Err(wrong_save(character.id(), "it is not that character's"));
        }
        let attempt = Attempt::begin(&steps)
            .map_err(|(index, rejection)| wrong_save(group[index].0.id(), rejection))?;
        for ((character, ..), (.., next)) in group.iter_mut().zip(steps) {
            character.expected = Some(next);
        }

        let next = |save, touched| Next { document: Save::document(save), touched };
        let mut connection = self.pool.acquire().await?;
        loop {
            let all = group.iter().map(|(character, save, only)| (&**character, next(save, *only)));
            let changes = Changes::of(&Vec::from_iter(all), outbox);
            match changes.write(&mut connection, self.has_lock_timeout).await {
                Err(StoreError::Conflict { character: stale }) => {
                    // The lost write may have covered several of the group, so all of them catch up
                    // now.
                    group.sort_by_key(|(character, ..)| character.id() != stale);
                    for (character, ..) in &mut group {
                        match character.catch_up(&mut connection).await {
                            Err(StoreError::Conflict { character }) if character != stale => {}
                            outcome => outcome?,
                        }
                    }
                }
                written => break written?,
            }
        }
        for (character, save, touched) in group {
            character.advance(next(save, touched));
        }
        attempt.confirm();
        Ok(())
    }

    /// Begins a transaction at the isolation level that every `Statement` sets. End it with `finish`.
    pub(crate) async fn begin(&self) -> Result<PgTransaction<'static>, sqlx::Error> {
        self.pool.begin_with("BEGIN ISOLATION LEVEL READ COMMITTED").await
    }
}

fn wrong_save(character: OwnerId, cause: impl ToString) -> StoreError {
    StoreError::WrongSave { character, cause: cause.to_string() }
}
