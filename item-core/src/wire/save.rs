//! Writes a list in canonical spelling.

use super::{DATA_KEY, MAX_BYTES, MAX_ENTRIES, NAME_KEY};
use crate::codec::Context;
use crate::holders::{Entry, Typed};

use crate::json::{Json, Path};
use crate::{LoadError, SaveError};

/// Enough for most entries, so that the buffer seldom grows.
const TYPICAL_ENTRY: usize = 512;

pub(crate) fn save(entries: &[Entry]) -> Result<String, SaveError> {
    if entries.len() > MAX_ENTRIES {
        return Err(SaveError::of_list(&LoadError::TooManyEntries));
    }
    let mut out = Vec::with_capacity(2 + TYPICAL_ENTRY * entries.len());
    out.push(b'[');
    for entry in entries {
        if out.len() > 1 {
            out.push(b',');
        }
        write_entry(entry, &mut out)?;
        if out.len() >= MAX_BYTES {
            return Err(too_large(entries));
        }
    }
    out.push(b']');
    Ok(into_text(out))
}

/// The value's own `Data`, without the unknown keys that it came with.
pub(crate) fn save_data(typed: &Typed) -> Result<String, SaveError> {
    let mut out = Vec::with_capacity(TYPICAL_ENTRY);
    write_data(typed, &mut out)?;
    Ok(into_text(out))
}

fn into_text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).expect("serde_json writes UTF-8")
}

fn write_entry(entry: &Entry, out: &mut Vec<u8>) -> Result<(), SaveError> {
    match entry {
        Entry::Held(held) => out.extend_from_slice(held.json().as_bytes()),
        Entry::Typed(typed @ Typed { unknown: None, .. }) => {
            // The derive admits no name that needs an escape.
            for part in ["{\"", NAME_KEY, "\":\"", typed.info.name, "\",\"", DATA_KEY, "\":"] {
                out.extend_from_slice(part.as_bytes());
            }
            write_data(typed, out)?;
            out.push(b'}');
        }
        Entry::Typed(typed @ Typed { unknown: Some(unknown), .. }) => {
            let (merged, lost) = unknown.merge(typed)?;
            for path in lost {
                log::warn!(
                    "{}: the unknown key {path} has no place after an edit",
                    typed.info.name
                );
            }
            out.extend_from_slice(merged.to_string().as_bytes());
        }
    }
    Ok(())
}

#[inline]
fn write_data(typed: &Typed, out: &mut Vec<u8>) -> Result<(), SaveError> {
    let cx = Context::entry(typed.info.version);
    let written = typed.value.write(out, &cx);
    written.map_err(|error| SaveError::new(typed.info.name, &cx.into_path(), error.to_string()))
}

/// Names the largest field of the largest typed entry.
#[cold]
fn too_large(entries: &[Entry]) -> SaveError {
    let saved = entries
        .iter()
        .filter_map(Entry::typed)
        .filter_map(|typed| Some((typed.info.name, save_data(typed).ok()?)));
    let Some((name, text)) = saved.max_by_key(|(_, text)| text.len()) else {
        return SaveError::of_list(&LoadError::TooLarge);
    };
    let data = Json::parse(&text).unwrap_or_default();
    let largest = data.members().iter().max_by_key(|(_, value)| value.to_string().len());
    let path = largest.map_or_else(Path::default, |(key, _)| Path::key(key));
    SaveError::new(name, &path, LoadError::TooLarge.to_string())
}
