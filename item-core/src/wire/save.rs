//! Writes a list in canonical spelling.

use item_model::{Json, MAX_BYTES, MAX_ENTRIES, Path};

use super::down;
use crate::entry::{Entry, Typed};
use crate::{LoadError, SaveError};

/// Writes a list. `report` gets a message for each entry that cannot go down to the version that its type writes.
#[inline]
pub(crate) fn save(entries: &[Entry], mut report: impl FnMut(String)) -> Result<String, SaveError> {
    let text = save_newest(entries)?;
    if entries.iter().filter_map(Entry::typed).all(|typed| typed.info.write.is_none()) {
        return Ok(text);
    }
    let older = down::list(entries, &text, &mut report)?;
    if older.len() > MAX_BYTES { Err(too_large(entries)) } else { Ok(older) }
}

fn save_newest(entries: &[Entry]) -> Result<String, SaveError> {
    if entries.len() > MAX_ENTRIES {
        return Err(SaveError::of_list(&LoadError::TooManyEntries));
    }
    let room: usize = entries.iter().filter_map(Entry::typed).map(Typed::room).sum();
    let mut out = String::with_capacity(2 + room);
    out.push('[');
    for entry in entries {
        if out.len() > 1 {
            out.push(',');
        }
        write_entry(entry, &mut out)?;
        if out.len() >= MAX_BYTES {
            return Err(too_large(entries));
        }
    }
    out.push(']');
    Ok(out)
}

#[inline]
fn write_entry(entry: &Entry, out: &mut String) -> Result<(), SaveError> {
    match entry {
        Entry::Held(held) => out.push_str(held.json()),
        Entry::Typed(typed) if typed.has_unknown_keys() => write_with_unknown_keys(typed, out)?,
        Entry::Typed(typed) => {
            open_entry(typed, out);
            typed.write(out)?;
            out.push('}');
        }
    }
    Ok(())
}

/// Writes all that comes before the data. The derive admits no name that needs an escape.
#[inline]
fn open_entry(typed: &Typed, out: &mut String) {
    out.push_str(r#"{"StructName":""#);
    out.push_str(typed.info.name);
    out.push_str(r#"","Data":"#);
}

fn write_with_unknown_keys(typed: &Typed, out: &mut String) -> Result<(), SaveError> {
    if let Some(splices) = typed.splices() {
        let start = out.len();
        open_entry(typed, out);
        if splices.apply(&typed.to_json()?, out).is_some() {
            out.push('}');
            return Ok(());
        }
        out.truncate(start);
    }
    if let Some((merged, lost)) = typed.with_unknown_keys().transpose()? {
        for path in lost {
            log::warn!("{}: the unknown key {path} has no place after an edit", typed.info.name);
        }
        merged.print(out);
    }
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
