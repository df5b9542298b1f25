//! An inventory as one JSON document.

mod error;
#[doc(hidden)]
pub mod format;
mod group;
mod load;
mod restore;
mod take;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use serde::de::IgnoredAny;
use tempfile::NamedTempFile;

pub use self::error::SaveFileError;
use self::format::{Document, FORMAT};
pub use self::group::GroupSave;
pub(crate) use self::restore::definition_in;
pub use self::restore::{Loaded, Misfit, Recovered};

/// The containers, items and cooldowns of a world or of one owner, at one moment.
///
/// It is apart from its inventory, so another thread can write it while the game goes on.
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
    /// Where it was read from, for errors.
    pub(crate) file: Option<PathBuf>,
}

/// All that one format can count on in another.
#[derive(Deserialize)]
struct Header {
    format: u32,
}

impl Save {
    /// The JSON Schema (draft-07) of what [`to_json`](Save::to_json) writes.
    pub const SCHEMA: &str = include_str!("save.schema.json");

    /// The document.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.document)
            .expect("an inventory admits nothing that it cannot save")
    }

    /// Reads a document. Its module lists are not read until it is loaded.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Save, SaveFileError> {
        let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(json.as_ref());
        if is_malformed {
            return Err(SaveFileError::invalid(
                "",
                format_args!("it is not valid {}", encoding.name()),
            ));
        }
        let document = serde_json::from_str::<Document>(&text)
            .map_err(|error| refuse_newer(&text).err().unwrap_or_else(|| explain(&text, &error)))?;
        match document.format {
            FORMAT => Ok(Save { document, file: None }),
            0 => Err(SaveFileError::invalid("format", "there is no format 0")),
            format => Err(SaveFileError::NewerFormat { file: None, format }),
        }
    }

    /// Reads a file.
    pub fn read(file: impl AsRef<Path>) -> Result<Save, SaveFileError> {
        let file = file.as_ref();
        let bytes =
            fs::read(file).map_err(|source| SaveFileError::Io { file: file.to_owned(), source })?;
        let save = Save::from_json(bytes).map_err(|error| error.in_file(Some(file)))?;
        Ok(Save { file: Some(file.to_owned()), ..save })
    }

    /// Replaces a file. However the process ends, the file is the old one or the new one, whole.
    ///
    /// A save of a newer format is not replaced.
    pub fn write(&self, file: impl AsRef<Path>) -> Result<(), SaveFileError> {
        let file = file.as_ref();
        if let Ok(old) = fs::read(file) {
            refuse_newer(&encoding_rs::UTF_8.decode(&old).0)
                .map_err(|error| error.in_file(Some(file)))?;
        }
        self.replace(file).map_err(|source| SaveFileError::Io { file: file.to_owned(), source })
    }

    fn replace(&self, file: &Path) -> io::Result<()> {
        // A link goes on pointing at the save.
        let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
        let folder = file.parent().ok_or(io::ErrorKind::IsADirectory)?;
        let mut new = NamedTempFile::new_in(folder)?;
        let mut out = BufWriter::new(new.as_file_mut());
        serde_json::to_writer(&mut out, &self.document)?;
        out.write_all(b"\n")?;
        out.into_inner()?.sync_all()?;
        if let Ok(old) = fs::metadata(&file) {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.persist(&file)?;
        // The new name must outlast a power cut too.
        #[cfg(unix)]
        fs::File::open(folder)?.sync_all()?;
        Ok(())
    }
}

/// Following the path slows every key, so it waits for an error.
fn explain(text: &str, error: &serde_json::Error) -> SaveFileError {
    if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
        return SaveFileError::invalid("", format_args!("not JSON: {error}"));
    }
    let mut from = serde_json::Deserializer::from_str(text);
    let traced = serde_path_to_error::deserialize::<_, Document>(&mut from).err();
    let traced = traced.filter(|traced| traced.path().iter().len() > 0);
    let path = traced.map(|traced| traced.path().to_string()).unwrap_or_default();
    // An `ItemData` names the last part of the path itself.
    let cause = error.to_string();
    let repeats = |(start, _): &(&str, &str)| path.ends_with(start);
    let cause = cause.split_once(": ").filter(repeats).map_or(&*cause, |(_, rest)| rest);
    SaveFileError::invalid(&path, cause)
}

fn refuse_newer(text: &str) -> Result<(), SaveFileError> {
    match serde_json::from_str(text) {
        Ok(Header { format }) if format > FORMAT => {
            Err(SaveFileError::NewerFormat { file: None, format })
        }
        _ => Ok(()),
    }
}
