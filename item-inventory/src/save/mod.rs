//! An inventory as one JSON document.

mod disk;
mod error;
mod file;
mod folder;
#[doc(hidden)]
pub mod format;
mod generation;
mod group;
mod header;
pub mod history;
mod lineage;
mod support;

use std::path::PathBuf;

use item_core::__internal::print;
use serde::de::IgnoredAny;

pub use self::error::SaveFileError;
pub use self::folder::{SaveFolder, owners_in};
use self::format::{Document, FORMAT};
pub use self::group::GroupSave;
use self::header::refuse_newer;
use self::lineage::Rejection;
pub use self::lineage::{Attempt, Revision};
pub(crate) use self::lineage::{Capture, Lineage, Origin};
pub use self::support::{deliveries_in, holders_in};
use crate::OwnerId;

/// The containers, items and cooldowns of a world or of one owner, at one moment.
///
/// It is apart from its inventory, so another thread can write it while the game goes on. It knows
/// which stored state it follows, and replaces no other.
///
/// ```
/// # use item_core::Catalog;
/// # use item_inventory::{ContainerSpec, Inventory, Save};
/// # let folder = tempfile::tempdir()?;
/// # let file = folder.path().join("world.json");
/// let catalog = Catalog::from_files([("items.toml", "[sword]")])?;
/// let mut world = Inventory::new(catalog.clone());
/// let chest = world.add_container(ContainerSpec::list(4))?;
/// let sword = world.transact(|tx| tx.create("sword", 1, chest))?;
/// world.save()?.write(&file)?;
///
/// let mut later = Inventory::new(catalog);
/// later.load(&Save::read(&file)?)?;
/// assert_eq!(later.item(sword), world.item(sword));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "after an `unload`, it is all that is left of the items"]
pub struct Save {
    pub(crate) document: Document,
    pub(crate) origin: Origin,
    /// Where it was read from, for errors.
    pub(crate) file: Option<PathBuf>,
}

impl Save {
    /// The JSON Schema (draft-07) of what [`to_json`](Save::to_json) writes.
    pub const SCHEMA: &str = include_str!("save.schema.json");

    /// The document.
    pub fn to_json(&self) -> String {
        let mut text = String::with_capacity(self.document.likely_length());
        print(&self.document, &mut text).expect("an inventory admits nothing that it cannot save");
        text
    }

    /// Reads a document. Its module lists are not read until it is loaded.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Save, SaveFileError> {
        let text = item_core::__internal::decode_text(json.as_ref()).map_err(|error| {
            SaveFileError::invalid("", format_args!("it is not valid {}", error.encoding))
        })?;
        let document: Document = serde_json::from_str(&text)
            .map_err(|error| refuse_newer(&text).err().unwrap_or_else(|| explain(&text, &error)))?;
        match document.format {
            1..=FORMAT => Ok(Save { document, origin: Origin::Unknown, file: None }),
            0 => Err(SaveFileError::invalid("format", "there is no format 0")),
            format => Err(SaveFileError::NewerFormat { file: None, format }),
        }
    }
}

/// For `item-postgres`, which stores a save as rows.
#[doc(hidden)]
impl Save {
    /// A save as a store has it. An inventory that loads it follows that revision.
    pub fn stored(document: Document, owner: OwnerId, revision: Option<Revision>) -> Save {
        Save { document, origin: Origin::Store { owner, revision }, file: None }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn into_document(self) -> Document {
        self.document
    }
}

/// Parses the text again to find the path of an error. Tracking the path would slow every successful
/// read.
fn explain(text: &str, error: &serde_json::Error) -> SaveFileError {
    if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
        return SaveFileError::invalid("", format_args!("not JSON: {error}"));
    }
    let mut from = serde_json::Deserializer::from_str(text);
    let traced = serde_path_to_error::deserialize::<_, Document>(&mut from).err();
    let traced = traced.filter(|traced| traced.path().iter().len() > 0);
    let path = traced.map(|traced| traced.path().to_string()).unwrap_or_default();
    // An `ItemData`'s error starts with the last part of the path, which need not be said twice.
    let cause = error.to_string();
    let repeats = |(start, _): &(&str, &str)| path.ends_with(start);
    let cause = cause.split_once(": ").filter(repeats).map_or(&*cause, |(_, rest)| rest);
    SaveFileError::invalid(&path, cause)
}
