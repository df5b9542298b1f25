//! The wrapper around an entry's data: its name and version, in any accepted spelling.

use serde_json::value::RawValue;

use super::mend::mend_integer;
use super::{DATA_KEY, MAX_VERSION, NAME_KEY, NoteKind, Notes, VERSION_KEY};
use crate::json::{Json, Members, Parsed};

/// An entry, taken apart as far as it allows. `notes` has a fault for each part that is `None`.
pub struct Envelope {
    pub name: Option<String>,
    pub version: Option<u32>,
    /// An object, without its `schemaVersion`.
    pub data: Option<Json>,
    /// The keys beside `StructName` and `Data`.
    pub others: Members,
    pub notes: Notes,
}

impl Envelope {
    pub fn open(raw: &RawValue) -> Envelope {
        let Parsed { json, lone_surrogate } = Parsed::new(raw);
        let mut entry = Envelope::from_json(json);
        if let Some(path) = lone_surrogate {
            let words = || ("valid Unicode".to_owned(), "half a surrogate pair".to_owned());
            entry.notes.at(path, |notes| notes.add(NoteKind::Fault, words));
        }
        entry
    }

    fn from_json(json: Json) -> Envelope {
        let mut notes = Notes::default();
        let Json::Object(mut others) = json else {
            notes.fault(|| format!("an object with {NAME_KEY:?} and {DATA_KEY:?}"), &json);
            return Envelope { name: None, version: None, data: None, others: vec![], notes };
        };
        let name = notes.under(NAME_KEY, |notes| match take(&mut others, NAME_KEY, notes) {
            Some(Json::String(name)) => Some(name),
            other => refuse(other, "a type's name", notes),
        });
        let (version, data) =
            notes.under(DATA_KEY, |notes| match take(&mut others, DATA_KEY, notes) {
                Some(Json::Object(mut data)) => {
                    let version = notes.under(VERSION_KEY, |notes| take_version(&mut data, notes));
                    (version, Some(Json::Object(data)))
                }
                other => (None, refuse(other, "an object", notes)),
            });
        others.iter().for_each(|(key, _)| notes.unknown(key));
        Envelope { name, version, data, others, notes }
    }

    /// Puts an entry together in canonical order.
    pub fn seal(name: &str, version: u8, data: Json, others: Members) -> Json {
        let mut entry = vec![(NAME_KEY.to_owned(), name.into())];
        entry.push((DATA_KEY.to_owned(), Envelope::stamp(data, version)));
        entry.extend(others);
        Json::Object(entry)
    }

    /// Puts `schemaVersion` at the front of an entry's data.
    pub fn stamp(mut data: Json, version: u8) -> Json {
        if let Json::Object(members) = &mut data {
            members.insert(0, (VERSION_KEY.to_owned(), Json::integer(version)));
        }
        data
    }
}

fn refuse<T>(found: Option<Json>, expected: &str, notes: &mut Notes) -> Option<T> {
    match found {
        Some(found) => notes.fault(|| expected.to_owned(), &found),
        None => notes.missing(|| expected.to_owned()),
    }
    None
}

/// Removes `key` in every case. Of several, the canonical one is returned, so that the name under
/// which the entry is held does not depend on the order of keys.
fn take(members: &mut Members, key: &str, notes: &mut Notes) -> Option<Json> {
    let mut found: Members = members.extract_if(.., |(k, _)| k.eq_ignore_ascii_case(key)).collect();
    found.sort_by(|a, b| (a.0 != key, &a.0).cmp(&(b.0 != key, &b.0)));
    match &mut found[..] {
        [] => {}
        [(spelled, _)] => notes.respell_key(spelled, key),
        [(first, _), (second, _), ..] => notes.ambiguous(first, second),
    }
    found.into_iter().next().map(|(_, value)| value)
}

pub(crate) fn take_version(data: &mut Members, notes: &mut Notes) -> Option<u32> {
    let Some(mut version) = take(data, VERSION_KEY, notes) else {
        notes.add(NoteKind::Spelling, || (format!("{VERSION_KEY:?}: 1"), "no such key".to_owned()));
        return Some(1);
    };
    let number = mend_integer(&mut version, &(1..=MAX_VERSION.into()), notes);
    number
        .and_then(|number| number.try_into().ok())
        .or_else(|| refuse(Some(version), "a version: an integer from 1", notes))
}
