//! Finds an entry that mixes versions, by a key that only another version of its module has.

use item_model::{Json, PathPattern, PatternSegment, VERSION_KEY};

use super::steps::give_up;
use super::text::{Code, literal, text_array};
use crate::contract::History;

/// Writes the `ELSIF` branches of `items_migrate_entry` that leave such an entry as it is.
pub(super) fn branches(code: &mut Code, history: &History) {
    for &version in history.versions.keys() {
        if let Some((test, refusal)) = test_and_refusal(history, version) {
            let module = literal(&history.name_at(version).to_ascii_lowercase());
            code.line(format!("ELSIF module = {module} AND version = {version} AND ({test}) THEN"));
            code.line(format!("    {refusal}"));
        }
    }
}

/// The condition that `data` has such a key, and the statement that says so. `None` if no version has another key.
pub(super) fn test_and_refusal(history: &History, version: u8) -> Option<(String, String)> {
    let (outer, inner): (Vec<_>, Vec<_>) =
        history.stray_keys(version).paths().iter().partition(|path| path.0.len() == 1);
    let mut tests = Vec::from_iter(inner.iter().map(|path| has(path, &[path])));
    if let Some(first) = outer.first() {
        // Most entries have only their own keys, which is much quicker to tell.
        let fields = history.versions[&version].fields();
        let own = text_array(fields.iter().map(|field| &*field.key).chain([VERSION_KEY]));
        tests.insert(0, format!("data - {own} <> '{{}}' AND {}", has(first, &outer)));
    }
    let cause = format!("it claims version {version}, and has a key that only another version has");
    (!tests.is_empty()).then(|| (tests.join(" OR "), give_up(&cause)))
}

/// Whether the object that holds `path` has the last key of one of `siblings`.
fn has(path: &PathPattern, siblings: &[&PathPattern]) -> String {
    let members = r#" ? (@.type() == "object").keyvalue()"#;
    let named = |keys: &[&PatternSegment]| {
        let pattern =
            format!("^({})$", Vec::from_iter(keys.iter().map(|key| spellings(key))).join("|"));
        format!("{members} ? (@.key like_regex {})", Json::from(pattern))
    };
    let outer = path.0[..path.0.len() - 1].iter().map(|segment| match segment {
        PatternSegment::Each => "[*]".to_owned(),
        PatternSegment::Values => format!("{members}.value"),
        key => format!("{}.value", named(&[key])),
    });
    let last = named(&Vec::from_iter(siblings.iter().filter_map(|path| path.0.last())));
    format!("data @? {}", literal(&format!("lax ${}{last}", outer.collect::<String>())))
}

/// A regular expression for a key in any ASCII case. PostgreSQL's own flag would follow the locale.
fn spellings(segment: &PatternSegment) -> String {
    let characters = segment.key().unwrap_or_default().chars().map(|one| match one {
        'a'..='z' | 'A'..='Z' => {
            format!("[{}{}]", one.to_ascii_lowercase(), one.to_ascii_uppercase())
        }
        _ if one.is_ascii_punctuation() && one != '_' => format!("\\{one}"),
        _ => one.to_string(),
    });
    let scope = if matches!(segment, PatternSegment::Variant(_)) { "([^:]+::)?" } else { "" };
    scope.to_owned() + &characters.collect::<String>()
}
