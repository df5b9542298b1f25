//! The difference between what is stored and what is to be, and its writing.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use item_core::{DefinitionId, Handle, Tag, TagSet};
use item_inventory::__internal::{
    self, Document, SavedContainer, SavedCooldown, SavedItem, SavedModules,
};
use item_inventory::{ContainerId, EquipmentState, OwnerId, Save, Slot};
use item_model::Json;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use sqlx::PgConnection;
use sqlx::postgres::PgDatabaseError;

use crate::statement::Statement;
use crate::{Character, StoreError};

/// The argument of `persistence_write`.
#[derive(Default, Serialize)]
pub(crate) struct Changes<'a> {
    characters: Vec<CharacterRow<'a>>,
    containers: Vec<&'a SavedContainer>,
    items: Vec<ItemRow<'a>>,
    items_with_same_modules: Vec<ItemRow<'a>>,
    removed_containers: Vec<ContainerId>,
    removed_items: Vec<Handle>,
}

#[derive(Serialize)]
struct CharacterRow<'a> {
    character_id: OwnerId,
    /// The one that must be stored.
    revision: u64,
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
    /// The characters are compared as one, so an item that went from one to another keeps its row.
    pub(crate) fn of(saves: &[(&'a Character, &'a Save)]) -> Result<Changes<'a>, StoreError> {
        let size = saves.iter().map(|(character, _)| character.document().items.len()).sum();
        let mut items = FxHashMap::with_capacity_and_hasher(size, Default::default());
        let mut containers = FxHashMap::default();
        for (character, _) in saves {
            let stored = character.document();
            containers.extend(stored.containers.iter().map(|container| (container.id, container)));
            items.extend(stored.items.iter().map(|item| (item.handle, (character.id(), item))));
        }

        let mut changes = Changes::default();
        let mut seen = FxHashSet::with_capacity_and_hasher(size, Default::default());
        for (character, save) in saves {
            let (id, document) = (character.id(), __internal::document(save));
            let wrong = |cause| StoreError::WrongSave { character: id, cause };
            verify(character, document, &mut seen).map_err(wrong)?;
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

    fn sorted(mut self) -> Result<Changes<'a>, StoreError> {
        self.characters.sort_unstable_by_key(|row| row.character_id);
        self.containers.sort_unstable_by_key(|row| row.id);
        self.items.sort_unstable_by_key(|row| row.handle);
        self.items_with_same_modules.sort_unstable_by_key(|row| row.handle);
        self.removed_containers.sort_unstable();
        self.removed_items.sort_unstable();
        match self.characters.windows(2).find(|two| two[0].character_id == two[1].character_id) {
            Some(two) => Err(StoreError::WrongSave {
                character: two[0].character_id,
                cause: "the character is given twice".to_owned(),
            }),
            None => Ok(self),
        }
    }

    pub(crate) async fn write(&self, connection: &mut PgConnection) -> Result<(), StoreError> {
        let json = serde_json::to_string(self).expect("a save holds nothing that JSON cannot");
        let call = Statement::new("SELECT persistence_write($1)", &[&json]);
        call.run(connection).await.map_err(|error| raised(&error).unwrap_or_else(|| error.into()))
    }
}

fn verify(
    character: &Character,
    document: &Document,
    seen: &mut FxHashSet<Handle>,
) -> Result<(), String> {
    let containers = document.containers.iter();
    let cooldowns = document.cooldowns.iter().map(|cooldown| cooldown.owner);
    let mut owners = containers.clone().map(|container| container.owner).chain(cooldowns);
    if owners.any(|owner| owner != Some(character.id())) {
        return Err("not all of it is that character's; make it with `save_owner`".to_owned());
    }
    let items = document.items.iter().map(|item| item.handle);
    let mut handles = containers.map(|container| container.id.handle()).chain(items);
    match handles.find(|handle| !seen.insert(*handle)) {
        Some(handle) => Err(format!("{handle} is there twice; take all saves at one moment")),
        None => Ok(()),
    }
}

impl<'a> CharacterRow<'a> {
    fn of(character: &Character, document: &'a Document) -> CharacterRow<'a> {
        CharacterRow {
            character_id: character.id(),
            revision: character.revision(),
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
        // A field that the format gains must not compile until it is stored.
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
        let has_same_modules =
            stored.is_some_and(|(_, old)| are_same(&old.state_modules, state_modules));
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

fn are_same(a: &SavedModules, b: &SavedModules) -> bool {
    is_same_jsonb(a.json(), b.json())
}

/// What comes from `jsonb` has its keys in another order, and its numbers in another spelling.
pub(crate) fn is_same_jsonb(a: &str, b: &str) -> bool {
    a == b || matches!((Json::parse(a), Json::parse(b)), (Ok(a), Ok(b)) if a == b)
}

/// The errors that `persistence_write` raises itself.
fn raised(error: &sqlx::Error) -> Option<StoreError> {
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
        _ => None,
    }
}
