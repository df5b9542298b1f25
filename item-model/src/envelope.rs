//! The wrapper around an entry's data: its name and version, in any accepted spelling.

use serde_json::value::RawValue;

use crate::format::{DATA_KEY, MAX_VERSION, NAME_KEY, VERSION_KEY};
use crate::json::{Json, Members, Parsed};
use crate::normalize::normalize_integer;
use crate::problem::{ProblemKind, Problems};

/// An entry, taken apart as far as it allows. `problems` has a fatal one for each part that is `None`.
pub struct Envelope {
    /// The `StructName`, as it is spelled.
    pub name: Option<String>,
    /// The `schemaVersion`.
    pub version: Option<u32>,
    /// An object, without its `schemaVersion`.
    pub data: Option<Json>,
    /// The keys beside `StructName` and `Data`.
    pub others: Members,
    /// What is wrong or not canonical so far, with paths from the entry.
    pub problems: Problems,
}

impl Envelope {
    /// Takes an entry apart. The caller has limited its nesting.
    pub fn open(raw: &RawValue) -> Envelope {
        let Parsed { json, lone_surrogate, .. } = Parsed::new(raw);
        let mut entry = Envelope::from_json(json);
        if let Some(path) = lone_surrogate {
            let words = || ("valid Unicode".to_owned(), "half a surrogate pair".to_owned());
            entry.problems.at(|| path, |problems| problems.add(ProblemKind::Invalid, words));
        }
        entry
    }

    fn from_json(json: Json) -> Envelope {
        let mut problems = Problems::default();
        let Json::Object(mut others) = json else {
            problems.invalid(|| format!("an object with {NAME_KEY:?} and {DATA_KEY:?}"), &json);
            return Envelope { name: None, version: None, data: None, others: vec![], problems };
        };
        let name =
            problems.under(NAME_KEY, |problems| match take(&mut others, NAME_KEY, problems) {
                Some(Json::String(name)) => Some(name),
                other => refuse(other, "a type's name", problems),
            });
        let (version, data) =
            problems.under(DATA_KEY, |problems| match take(&mut others, DATA_KEY, problems) {
                Some(Json::Object(mut data)) => {
                    let version =
                        problems.under(VERSION_KEY, |problems| take_version(&mut data, problems));
                    (version, Some(Json::Object(data)))
                }
                other => (None, refuse(other, "an object", problems)),
            });
        others.iter().for_each(|(key, _)| problems.unknown(key));
        Envelope { name, version, data, others, problems }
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

fn refuse<T>(found: Option<Json>, expected: &str, problems: &mut Problems) -> Option<T> {
    match found {
        Some(found) => problems.invalid(|| expected.to_owned(), &found),
        None => problems.missing(|| expected.to_owned()),
    }
    None
}

/// Removes `key` in any ASCII case. Of several spellings the canonical one is returned, so that the name of a held
/// entry does not depend on the order of keys.
fn take(members: &mut Members, key: &str, problems: &mut Problems) -> Option<Json> {
    let mut places = members.iter().enumerate().filter(|(_, (k, _))| k.eq_ignore_ascii_case(key));
    if let (Some((index, (spelled, _))), None) = (places.next(), places.next())
        && spelled == key
    {
        return Some(members.remove(index).1);
    }
    let mut found: Members = members.extract_if(.., |(k, _)| k.eq_ignore_ascii_case(key)).collect();
    found.sort_by(|a, b| (a.0 != key, &a.0).cmp(&(b.0 != key, &b.0)));
    match &mut found[..] {
        [] => {}
        [(spelled, _)] => problems.respell_key(spelled, key),
        [(first, _), (second, _), ..] => problems.ambiguous(first, second),
    }
    found.into_iter().next().map(|(_, value)| value)
}

/// Takes `schemaVersion` out of an entry's data. A missing one means 1.
pub fn take_version(data: &mut Members, problems: &mut Problems) -> Option<u32> {
    let Some(mut version) = take(data, VERSION_KEY, problems) else {
        problems.add(ProblemKind::Spelling, || {
            (format!("{VERSION_KEY:?}: 1"), "no such key".to_owned())
        });
        return Some(1);
    };
    let number = normalize_integer(&mut version, &(1..=MAX_VERSION.into()).into(), problems);
    number
        .and_then(|number| number.try_into().ok())
        .or_else(|| refuse(Some(version), "a version: an integer from 1", problems))
}
