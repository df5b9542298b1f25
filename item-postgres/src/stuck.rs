//! One bad item must not stop a character from loading or saving. It is left as it is in the rows,
//! and reported.

use std::collections::BTreeMap;
use std::fmt;

use item_core::Handle;
use item_inventory::__internal::{Document, SavedItem};
use item_inventory::{Save, SaveFileError};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};

/// What a backfill or a load has left as it was in the rows: an entry, a list or an item.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stuck {
    /// The item.
    pub item: Handle,
    /// Why, as when a `with` function refused an entry.
    pub reason: String,
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "item {}: {}", self.item, self.reason)
    }
}

/// Reads a character's document, without the items whose rows are damaged or whose containers are
/// missing.
///
/// A save deletes only rows that were read, so those rows stay until someone repairs them.
pub(crate) fn read_leniently(json: &str) -> Result<(Document, Vec<Stuck>), SaveFileError> {
    let (save, mut stuck) = match Save::from_json(json) {
        Ok(save) => (save, Vec::new()),
        Err(error @ SaveFileError::NewerFormat { .. }) => return Err(error),
        Err(error) => without_damaged_items(json).ok_or(error)?,
    };
    let mut document = save.into_document();
    let orphans = orphans(&document);
    for item in document.items.extract_if(.., |item| orphans.contains(&item.handle)) {
        let reason = format!("its container {} is missing or was not loaded", item.container);
        stuck.push(Stuck { item: item.handle, reason });
    }
    Ok((document, stuck))
}

/// `None` if anything other than items is damaged.
fn without_damaged_items(json: &str) -> Option<(Save, Vec<Stuck>)> {
    #[derive(Deserialize)]
    struct Key {
        handle: Handle,
    }

    let mut document: BTreeMap<&str, &RawValue> = serde_json::from_str(json).ok()?;
    let (mut sound, mut stuck) = (Vec::new(), Vec::new());
    for row in serde_json::from_str::<Vec<&RawValue>>(document.get("items")?.get()).ok()? {
        match serde_json::from_str::<SavedItem>(row.get()) {
            Ok(_) => sound.push(row),
            Err(error) => {
                let Key { handle } = serde_json::from_str(row.get()).ok()?;
                stuck.push(Stuck { item: handle, reason: format!("its row is damaged: {error}") });
            }
        }
    }
    let sound = to_raw_value(&sound).ok()?;
    document.insert("items", &sound);
    Some((Save::from_json(serde_json::to_string(&document).ok()?).ok()?, stuck))
}

/// The items that are in none of the save's containers, not even by way of bags.
fn orphans(document: &Document) -> FxHashSet<Handle> {
    let mut inside: FxHashMap<Handle, Vec<Handle>> = FxHashMap::default();
    for item in &document.items {
        inside.entry(item.container.handle()).or_default().push(item.handle);
    }
    let mut reached: Vec<Handle> = document.containers.iter().map(|one| one.id.handle()).collect();
    while let Some(container) = reached.pop() {
        reached.extend(inside.remove(&container).into_iter().flatten());
    }
    inside.into_values().flatten().collect()
}

/// Whether the error is a data exception, a failed check or an exceeded limit. Then one value is at
/// fault, and other rows can still be written.
pub(crate) fn is_about_the_value(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(|error| error.code());
    code.is_some_and(|code| ["22", "23514", "54"].iter().any(|class| code.starts_with(class)))
}
