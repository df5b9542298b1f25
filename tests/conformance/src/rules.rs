//! Reads `rules.json`.

use std::fs;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::root;
use crate::text::expand;

/// What comes of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It holds.
    True,
    /// It does not.
    False,
    /// It ends in an error, or names an entry that was not read.
    Error,
    /// It does not run.
    Skipped,
}

/// One item, with checks on it.
pub struct Group {
    /// What it shows.
    pub name: String,
    /// The `module` of its rules.
    pub module: Option<String>,
    /// The item's list.
    pub list: String,
    /// The list as it was stored.
    pub before: Option<String>,
    /// If the item is traded, those values of the occasion that differ from the usual ones.
    pub given: Option<serde_json::Value>,
    /// If not, the mode is open and lenient.
    pub is_strict: bool,
    /// Each check, and what must come of it.
    pub checks: Vec<(String, Outcome)>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    name: String,
    module: Option<String>,
    kit: Option<Box<RawValue>>,
    #[serde(rename = "oldKit")]
    old_kit: Option<Box<RawValue>>,
    list: Option<Box<RawValue>>,
    before: Option<Box<RawValue>>,
    given: Option<serde_json::Value>,
    strict: bool,
    r#true: Vec<String>,
    r#false: Vec<String>,
    error: Vec<String>,
    skipped: Vec<String>,
}

/// Every group of the corpus.
pub fn groups() -> Vec<Group> {
    let text = fs::read_to_string(root().join("rules.json")).unwrap();
    let groups: Vec<Written> = serde_json::from_str(&text).unwrap();
    let text = |json: Box<RawValue>| String::from_utf8(expand(&json).unwrap()).unwrap();
    let of_kit = |data| {
        format!(r#"[{{"StructName":"Kit","Data":{{"schemaVersion":1,{}}}]"#, &text(data)[1..])
    };
    let groups = groups.into_iter().map(|own| {
        let all = [own.r#true, own.r#false, own.error, own.skipped].into_iter();
        let all = all.zip([Outcome::True, Outcome::False, Outcome::Error, Outcome::Skipped]);
        Group {
            name: own.name,
            module: own.module.or(own.kit.as_ref().map(|_| "Kit".to_owned())),
            list: own.kit.map(of_kit).or(own.list.map(text)).expect("a `kit` or a `list`"),
            before: own.old_kit.map(of_kit).or(own.before.map(text)),
            given: own.given,
            is_strict: own.strict,
            checks: all
                .flat_map(|(checks, outcome)| checks.into_iter().map(move |check| (check, outcome)))
                .collect(),
        }
    });
    groups.collect()
}
