//! What a server knows of a character's rows.

use std::hash::{BuildHasher, RandomState};
use std::mem;
use std::sync::OnceLock;

use item_core::Handle;
use item_inventory::__internal::{Document, Revision, SavedItem};
use item_inventory::{OwnerId, Save};
use rustc_hash::{FxHashMap, FxHashSet};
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
    pub(crate) rows: Rows,
    /// A random number that each attempt to write the next revision carries, by which a lost reply is
    /// recognized. A copy would share it, so this type is not `Clone`.
    pub(crate) ticket: i64,
    /// The revision that the next save must follow. It changes with each attempt, so that of two
    /// inventories that have loaded the character, only the first to save can go on.
    pub(crate) expected: Option<Revision>,
    /// The revision that an inventory follows once it has loaded `stored`.
    stored_as: Option<Revision>,
    stored: OnceLock<Save>,
    stuck: Vec<Stuck>,
}

/// One revision of a character.
#[derive(Debug)]
pub(crate) struct Rows {
    pub revision: i64,
    /// The ticket of the write that made this revision.
    pub written_with: Option<i64>,
    /// The save without its items.
    pub head: Document,
    pub items: FxHashMap<Handle, SavedItem>,
}

/// The items that a partial save covers.
pub(crate) type Touched = FxHashSet<Handle>;

/// The state that a character is about to be stored in.
#[derive(Clone, Copy)]
pub(crate) struct Next<'a> {
    pub document: &'a Document,
    /// If set, the document is partial: it has those of these items that the character still has, and
    /// all other items are unchanged.
    pub touched: Option<&'a Touched>,
}

/// A number that no other writer of the same rows will choose.
pub(crate) fn new_ticket() -> i64 {
    RandomState::new().hash_one(()).cast_signed()
}

pub(crate) fn new_revision() -> Revision {
    Revision(new_ticket().cast_unsigned())
}

impl Character {
    /// The owner, which is the rows' `character_id`.
    pub fn id(&self) -> OwnerId {
        self.id
    }

    /// How often it has been changed. It is 0 for a character that was never stored.
    pub fn revision(&self) -> u64 {
        self.rows.revision.unsigned_abs()
    }

    /// What it has at that revision, for [`Inventory::load`](item_inventory::Inventory::load).
    pub fn stored(&self) -> &Save {
        self.stored.get_or_init(|| self.to_save())
    }

    /// The items that the load has left out: each whose row is damaged, with all that is in it. No
    /// save touches those rows.
    pub fn stuck(&self) -> &[Stuck] {
        &self.stuck
    }

    pub(crate) fn to_save(&self) -> Save {
        let mut items: Vec<SavedItem> = self.rows.items.values().cloned().collect();
        items.sort_unstable_by_key(|item| item.handle);
        let document = Document { items, ..self.rows.head.clone() };
        Save::stored(document, self.id, self.stored_as)
    }

    pub(crate) async fn read(
        connection: &mut PgConnection,
        id: OwnerId,
    ) -> Result<Character, StoreError> {
        let read = Statement::new(include_str!("read.sql"), &[&id.get()]);
        let row: Option<(i64, i64, String)> = read.row(connection).await?;
        let (revision, written_with, (mut head, stuck)) = match row {
            Some((revision, ticket, json)) => {
                let unreadable = |source| StoreError::Unreadable { character: id, source };
                (revision, Some(ticket), read_leniently(&json).map_err(unreadable)?)
            }
            None => (0, None, (Document::empty(), Vec::new())),
        };
        let items =
            mem::take(&mut head.items).into_iter().map(|item| (item.handle, item)).collect();
        let (rows, stored_as) =
            (Rows { revision, written_with, head, items }, written_with.map(|_| new_revision()));
        let (ticket, stored) = (new_ticket(), OnceLock::new());
        Ok(Character { id, rows, ticket, expected: stored_as, stored_as, stored, stuck })
    }

    /// Notes a write that is known to be committed.
    pub(crate) fn advance(&mut self, next: Next<'_>) {
        let Document { format, last_handle, rolls, containers, items, cooldowns, exchanging: _ } =
            next.document;
        let kept: FxHashSet<Handle> = items.iter().map(|item| item.handle).collect();
        let gone = self.rows.compared(next).into_iter().map(|item| item.handle);
        for handle in gone.filter(|handle| !kept.contains(handle)).collect::<Vec<_>>() {
            self.rows.items.remove(&handle);
        }
        for item in items {
            if self.rows.items.get(&item.handle) != Some(item) {
                self.rows.items.insert(item.handle, item.clone());
            }
        }
        let head = &mut self.rows.head;
        (head.format, head.last_handle, head.rolls) = (*format, *last_handle, *rolls);
        head.containers.clone_from(containers);
        head.cooldowns.clone_from(cooldowns);
        self.rows.revision += 1;
        self.rows.written_with = Some(mem::replace(&mut self.ticket, new_ticket()));
        (self.stored_as, self.stored) = (self.expected, OnceLock::new());
    }

    /// Adopts the stored revision if it came from this server's own write, whose reply was lost. Any
    /// other is a conflict.
    pub(crate) async fn catch_up(
        &mut self,
        connection: &mut PgConnection,
    ) -> Result<(), StoreError> {
        let now = Character::read(connection, self.id).await?;
        if now.rows.revision != self.rows.revision + 1 || now.rows.written_with != Some(self.ticket)
        {
            return Err(StoreError::Conflict { character: self.id });
        }
        *self = Character { expected: self.expected, ..now };
        Ok(())
    }
}

impl Rows {
    /// The stored items that `next` covers. Any of them that its document lacks have been removed.
    pub(crate) fn compared(&self, next: Next<'_>) -> Vec<&SavedItem> {
        match next.touched {
            None => self.items.values().collect(),
            Some(touched) if touched.len() < self.items.len() => {
                touched.iter().filter_map(|item| self.items.get(item)).collect()
            }
            Some(touched) => {
                self.items.values().filter(|item| touched.contains(&item.handle)).collect()
            }
        }
    }
}
