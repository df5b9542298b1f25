//! What a server knows of a character's rows.

use std::hash::{BuildHasher, RandomState};

use item_inventory::__internal::{self, Document, FORMAT};
use item_inventory::{OwnerId, Save};
use sqlx::PgConnection;

use crate::statement::Statement;
use crate::stuck::read_leniently;
use crate::{StoreError, Stuck};

/// A character as this server last loaded or saved it. Keep it for as long as the character is in
/// the inventory: the next save is compared with it.
///
/// Any owner can be one, such as a guild with a bank.
#[derive(Debug)]
pub struct Character {
    id: OwnerId,
    revision: i64,
    /// Goes with every try at the next revision. It is why this type is not `Clone`.
    pub(crate) ticket: i64,
    stored: Save,
    stuck: Vec<Stuck>,
}

/// A number that no other writer of the same rows will choose.
pub(crate) fn new_ticket() -> i64 {
    RandomState::new().hash_one(()).cast_signed()
}

impl Character {
    /// The owner, which is the rows' `character_id`.
    pub fn id(&self) -> OwnerId {
        self.id
    }

    /// How many saves and trades it has had. It is 0 for a character that was never stored.
    pub fn revision(&self) -> u64 {
        self.revision.unsigned_abs()
    }

    /// What it has at that revision, for [`Inventory::load`](item_inventory::Inventory::load).
    pub fn stored(&self) -> &Save {
        &self.stored
    }

    /// The items that the last load or save could not take as they are. Log them.
    ///
    /// A load leaves out an item whose row is damaged, with all that is in it, and no save touches
    /// those rows. A save that has a list which `jsonb` cannot hold stores the rest of that item, with
    /// its list as it was last stored or, if it never was, with the entries that can be.
    pub fn stuck(&self) -> &[Stuck] {
        &self.stuck
    }

    pub(crate) fn document(&self) -> &Document {
        __internal::document(&self.stored)
    }

    pub(crate) async fn read(
        connection: &mut PgConnection,
        id: OwnerId,
    ) -> Result<Character, StoreError> {
        Ok(Character::read_with_ticket(connection, id).await?.0)
    }

    /// Also gives the ticket of the write that made the stored revision.
    async fn read_with_ticket(
        connection: &mut PgConnection,
        id: OwnerId,
    ) -> Result<(Character, Option<i64>), StoreError> {
        let read = Statement::new(include_str!("read.sql"), &[&id.get()]);
        let row: Option<(i64, i64, String)> = read.row(connection).await?;
        let (revision, written_with, (stored, stuck)) = match row {
            Some((revision, ticket, json)) => {
                let unreadable = |source| StoreError::Unreadable { character: id, source };
                (revision, Some(ticket), read_leniently(&json).map_err(unreadable)?)
            }
            None => (0, None, (nothing(), Vec::new())),
        };
        Ok((Character { id, revision, ticket: new_ticket(), stored, stuck }, written_with))
    }

    /// Notes a write that is known to be committed.
    pub(crate) fn advance(&mut self, stored: Save, stuck: Vec<Stuck>) {
        let (revision, ticket) = (self.revision + 1, new_ticket());
        *self = Character { id: self.id, revision, ticket, stored, stuck };
    }

    /// Takes over the stored revision if it is this server's own work, whose reply never came.
    pub(crate) async fn catch_up(
        &mut self,
        connection: &mut PgConnection,
    ) -> Result<(), StoreError> {
        let (now, written_with) = Character::read_with_ticket(connection, self.id).await?;
        if now.revision != self.revision + 1 || written_with != Some(self.ticket) {
            return Err(StoreError::Conflict { character: self.id });
        }
        *self = now;
        Ok(())
    }
}

fn nothing() -> Save {
    let (last_handle, rolls, containers, items, cooldowns) = Default::default();
    __internal::save(Document { format: FORMAT, last_handle, rolls, containers, items, cooldowns })
}
