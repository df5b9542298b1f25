//! Writes a list in canonical spelling.

use item_model::{DATA_KEY, Json, MAX_BYTES, MAX_ENTRIES, NAME_KEY, Path};

use super::down;
use crate::entry::{Entry, TYPICAL_ENTRY};
use crate::{LoadError, SaveError};

/// `report` is told of each entry that cannot go down to the version that its type writes.
#[inline]
pub(crate) fn save(entries: &[Entry], mut report: impl FnMut(String)) -> Result<String, SaveError> {
    let text = save_newest(entries)?;
    if entries.iter().filter_map(Entry::typed).all(|typed| typed.info.write.is_none()) {
        return Ok(text);
    }
    Some(down::list(entries, &text, &mut report)?)
        .filter(|text| text.len() <= MAX_BYTES)
        .ok_or_else(|| too_large(entries))
}

fn save_newest(entries: &[Entry]) -> Result<String, SaveError> {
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
    Ok(String::from_utf8(out).expect("serde_json writes UTF-8"))
}

fn write_entry(entry: &Entry, out: &mut Vec<u8>) -> Result<(), SaveError> {
    let typed = match entry {
        Entry::Typed(typed) => typed,
        Entry::Held(held) => {
            out.extend_from_slice(held.json().as_bytes());
            return Ok(());
        }
    };
    if let Some((merged, lost)) = typed.with_unknown_keys().transpose()? {
        for path in lost {
            log::warn!("{}: the unknown key {path} has no place after an edit", typed.info.name);
        }
        out.extend_from_slice(merged.to_string().as_bytes());
        return Ok(());
    }
    // The derive admits no name that needs an escape.
    for part in ["{\"", NAME_KEY, "\":\"", typed.info.name, "\",\"", DATA_KEY, "\":"] {
        out.extend_from_slice(part.as_bytes());
    }
    typed.write(out)?;
    out.push(b'}');
    Ok(())
}

/// Names the largest field of the largest typed entry.
#[cold]
fn too_large(entries: &[Entry]) -> SaveError {
    let saved = entries
        .iter()
        .filter_map(Entry::typed)
        .filter_map(|typed| Some((typed.info.name, typed.to_json().ok()?)));
    let Some((name, text)) = saved.max_by_key(|(_, text)| text.len()) else {
        return SaveError::of_list(&LoadError::TooLarge);
    };
    let data = Json::parse(&text).unwrap_or_default();
    let largest = data.members().iter().max_by_key(|(_, value)| value.to_string().len());
    let path = largest.map_or_else(Path::default, |(key, _)| Path::key(key));
    SaveError::new(name, &path, LoadError::TooLarge.to_string())
}
