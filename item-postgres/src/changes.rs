//! Compares saves with the stored rows, and writes the difference.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use item_core::{DefinitionId, Handle, Tag, TagSet};
use item_inventory::__internal::{Document, Outbox, SavedContainer, SavedCooldown, SavedItem};
use item_inventory::{ContainerId, EquipmentState, OwnerId, Slot};
use item_model::Json;
use rustc_hash::FxHashMap;
use serde::Serialize;
use sqlx::postgres::PgDatabaseError;
use sqlx::{Connection, PgConnection};

use crate::character::Next;
use crate::statement::{Statement, finish};
use crate::{Character, StoreError, outbox};

/// The argument of `persistence_write`.
#[derive(Default, Serialize)]
pub(crate) struct Changes<'a> {
    characters: Vec<CharacterRow<'a>>,
    containers: Vec<&'a SavedContainer>,
    items: Vec<ItemRow<'a>>,
    items_with_same_modules: Vec<ItemRow<'a>>,
    removed_containers: Vec<ContainerId>,
    removed_items: Vec<Handle>,
    /// Whether new rows may have handles from no lease.
    pub is_import: bool,
    /// The argument of each call of `persistence_record`.
    #[serde(skip)]
    outbox: Vec<String>,
}

#[derive(Serialize)]
struct CharacterRow<'a> {
    character_id: OwnerId,
    /// The revision that the database must have. `follows` is that revision's ticket, and `ticket` the
    /// new one's.
    revision: u64,
    follows: Option<i64>,
    ticket: i64,
    format: u32,
    last_handle: Option<Handle>,
    rolls: u64,
    cooldowns: &'a [SavedCooldown],
}

#[derive(Serialize)]
struct ItemRow<'a> {
    handle: Handle,
    character_id: OwnerId,
    definition: &'a DefinitionId,
    count: NonZeroU32,
    container: ContainerId,
    slot: &'a Slot,
    equipment_state: Option<EquipmentState>,
    numbers: &'a BTreeMap<Tag, f64>,
    tags: &'a TagSet,
    /// As text, so that a list which `jsonb` refuses fails by itself, and its item can be named.
    #[serde(skip_serializing_if = "Option::is_none")]
    state_modules: Option<&'a str>,
}

impl<'a> Changes<'a> {
    /// The characters are compared together, so an item that went from one to another keeps its row.
    pub(crate) fn of(all: &[(&'a Character, Next<'a>)], outbox: &Outbox) -> Changes<'a> {
        let (mut items, mut containers) = (FxHashMap::default(), FxHashMap::default());
        for (character, next) in all {
            let (id, rows) = (character.id(), &character.rows);
            containers.extend(rows.head.containers.iter().map(|saved| (saved.id, saved)));
            items.extend(rows.compared(*next).into_iter().map(|item| (item.handle, (id, item))));
        }

        let mut changes = Changes { outbox: outbox::arguments(all, outbox), ..Changes::default() };
        for (character, Next { document, .. }) in all {
            let id = character.id();
            changes.characters.push(CharacterRow::of(character, document));
            for container in &document.containers {
                if containers.remove(&container.id) != Some(container) {
                    changes.containers.push(container);
                }
            }
            for item in &document.items {
                match ItemRow::if_changed(id, item, items.remove(&item.handle)) {
                    Some(row) if row.state_modules.is_some() => changes.items.push(row),
                    Some(row) => changes.items_with_same_modules.push(row),
                    None => {}
                }
            }
        }
        changes.removed_containers.extend(containers.into_keys());
        changes.removed_items.extend(items.into_keys());
        changes.sorted()
    }

    fn sorted(mut self) -> Changes<'a> {
        self.characters.sort_unstable_by_key(|row| row.character_id);
        self.containers.sort_unstable_by_key(|row| row.id);
        self.items.sort_unstable_by_key(|row| row.handle);
        self.items_with_same_modules.sort_unstable_by_key(|row| row.handle);
        self.removed_containers.sort_unstable();
        self.removed_items.sort_unstable();
        self
    }

    pub(crate) async fn write(
        &self,
        connection: &mut PgConnection,
        has_lock_timeout: bool,
    ) -> Result<(), StoreError> {
        // This is below the default `deadlock_timeout`, so in a deadlock this write gives up and the other session
        // goes on.
        let limit = if has_lock_timeout { "SET LOCAL lock_timeout = '500ms';" } else { "" };
        let mut save =
            Statement::new(limit, &[]).then("SELECT persistence_write($1)", &[&outbox::json(self)]);
        let mut pieces = self.outbox.iter();
        if let Some(last) = pieces.next_back() {
            save = save.then("; SELECT persistence_record($1)", &[last]);
        }
        let explain = |error| raised_error(&error).unwrap_or_else(|| error.into());
        if pieces.len() == 0 {
            return save.run(connection).await.map_err(explain);
        }
        // The other pieces go first, so that no character is locked while they are on the network.
        let mut tx = connection.begin().await?;
        let outcome = async {
            for piece in pieces {
                let record = Statement::new(limit, &[]);
                record.then("SELECT persistence_record($1)", &[piece]).run(&mut *tx).await?;
            }
            save.run(&mut *tx).await
        };
        let outcome = outcome.await.map_err(explain);
        finish(tx, outcome).await
    }
}

impl<'a> CharacterRow<'a> {
    fn of(character: &Character, document: &'a Document) -> CharacterRow<'a> {
        CharacterRow {
            character_id: character.id(),
            revision: character.revision(),
            follows: character.rows.written_with,
            ticket: character.ticket,
            format: document.format,
            last_handle: document.last_handle,
            rolls: document.rolls,
            cooldowns: &document.cooldowns,
        }
    }
}

impl<'a> ItemRow<'a> {
    fn if_changed(
        owner: OwnerId,
        item: &'a SavedItem,
        stored: Option<(OwnerId, &SavedItem)>,
    ) -> Option<ItemRow<'a>> {
        // No `..` here, so that a new field is a compile error until it is stored.
        let SavedItem {
            handle,
            definition,
            count,
            container,
            slot,
            equipment_state,
            numbers,
            tags,
            state_modules,
        } = item;
        let has_same_modules = stored
            .is_some_and(|(_, old)| is_same_jsonb(old.state_modules.json(), state_modules.json()));
        let has_same_rest = stored.is_some_and(|(old_owner, old)| {
            (old_owner, &old.container, &old.slot) == (owner, container, slot)
                && (&old.definition, &old.count) == (definition, count)
                && (&old.equipment_state, &old.numbers, &old.tags)
                    == (equipment_state, numbers, tags)
        });
        (!has_same_modules || !has_same_rest).then(|| ItemRow {
            handle: *handle,
            character_id: owner,
            definition,
            count: *count,
            container: *container,
            slot,
            equipment_state: *equipment_state,
            numbers,
            tags,
            state_modules: (!has_same_modules).then(|| state_modules.json()),
        })
    }
}

/// Compares two lists as values, since `jsonb` reorders keys and respells numbers.
pub(crate) fn is_same_jsonb(a: &str, b: &str) -> bool {
    a == b || matches!((Json::parse(a), Json::parse(b)), (Ok(a), Ok(b)) if a == b)
}

/// The errors that `persistence_write` and `persistence_record` raise themselves.
fn raised_error(error: &sqlx::Error) -> Option<StoreError> {
    let error: &PgDatabaseError = error.as_database_error()?.try_downcast_ref()?;
    let mut keys = error.detail()?.split(' ');
    let owner = |key: &str| key.parse().ok().map(OwnerId::new);
    match error.code() {
        "IT001" => Some(StoreError::Conflict { character: owner(keys.next()?)? }),
        "IT002" => Some(StoreError::OwnedElsewhere {
            handle: keys.next()?.parse().ok()?,
            owner: keys.next().and_then(owner),
        }),
        "IT003" => Some(StoreError::Unstorable {
            item: keys.next()?.parse().ok()?,
            cause: error.message().to_owned(),
        }),
        "IT004" => Some(StoreError::NotLeased { handle: keys.next()?.parse().ok()? }),
        _ => None,
    }
}
