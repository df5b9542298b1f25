//! Builds the tree from text that serde_json has already found to be JSON.

use std::collections::HashSet;

use serde::de::Error as _;
use serde_json::value::RawValue;

use super::{Json, Members, Path, Segment};

/// Bounds the recursion of everything that walks a tree. Schemas nest deeper than their payloads.
const MAX_DEPTH: usize = 128;

/// A tree, and what it could not hold.
pub struct Parsed {
    /// The tree.
    pub json: Json,
    /// The first string with half a surrogate pair. The tree has it with its escapes undecoded.
    pub lone_surrogate: Option<Path>,
}

impl Parsed {
    /// Parses any text.
    pub fn from_text(text: &str) -> serde_json::Result<Parsed> {
        let raw = serde_json::from_str(text)?;
        if nests_deeper_than(text, MAX_DEPTH) {
            return Err(serde_json::Error::custom(format!("nested over {MAX_DEPTH} levels deep")));
        }
        Ok(Parsed::new(raw))
    }

    /// The caller has limited the nesting.
    pub fn new(raw: &RawValue) -> Parsed {
        let mut cursor = Cursor { rest: raw.get(), lone_surrogate: None };
        let json = cursor.value();
        Parsed { json, lone_surrogate: cursor.lone_surrogate.map(Path::from_inside_out) }
    }
}

impl Json {
    /// Parses any text. Of a repeated key, the last wins.
    pub fn parse(text: &str) -> serde_json::Result<Json> {
        let Parsed { json, lone_surrogate } = Parsed::from_text(text)?;
        match lone_surrogate {
            None => Ok(json),
            Some(path) => Err(serde_json::Error::custom(format!("{path}: half a surrogate pair"))),
        }
    }
}

/// Whether more than `limit` arrays and objects are open at once.
pub fn nests_deeper_than(text: &str, limit: usize) -> bool {
    // Few payloads have that many brackets in all, and counting them is far quicker than lexing.
    if memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(limit).is_none() {
        return false;
    }
    let (mut rest, mut depth) = (text.as_bytes(), 0_usize);
    while let Some(byte) = rest.first() {
        let mut length = 1;
        match byte {
            b'"' => length = string_length(rest),
            b'[' | b'{' if depth == limit => return true,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        rest = &rest[length..];
    }
    false
}

/// The length, with both quotes, of the string that `text` starts with.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(byte) = text.get(at) {
        match byte {
            b'"' => return at + 1,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    text.len()
}

struct Cursor<'a> {
    rest: &'a str,
    lone_surrogate: Option<Vec<Segment>>,
}

impl<'a> Cursor<'a> {
    /// The first byte of the next value or closing bracket. The text is valid, so separators are skipped.
    fn peek(&mut self) -> u8 {
        self.take_while(|byte| matches!(byte, b',' | b':' | ..=b' '));
        self.rest.as_bytes()[0]
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().take_while(|&byte| wanted(byte)).count())
    }

    fn value(&mut self) -> Json {
        match self.peek() {
            b'"' => Json::String(self.string()),
            b'[' => Json::Array(self.array()),
            b'{' => Json::Object(self.object()),
            _ => match self.take_while(|byte| !matches!(byte, b',' | b']' | b'}' | ..=b' ')) {
                "null" => Json::Null,
                "true" => Json::Bool(true),
                "false" => Json::Bool(false),
                number => Json::Number(number.to_owned()),
            },
        }
    }

    fn string(&mut self) -> String {
        let quoted = self.take(string_length(self.rest.as_bytes()));
        let inner = &quoted[1..quoted.len() - 1];
        if !inner.contains('\\') {
            return inner.to_owned();
        }
        serde_json::from_str(quoted).unwrap_or_else(|_| {
            self.lone_surrogate.get_or_insert_default();
            inner.to_owned()
        })
    }

    fn child(&mut self, segment: impl FnOnce() -> Segment) -> Json {
        let sound_so_far = self.lone_surrogate.is_none();
        let child = self.value();
        if sound_so_far && let Some(trail) = &mut self.lone_surrogate {
            trail.push(segment());
        }
        child
    }

    fn array(&mut self) -> Vec<Json> {
        let mut elements = Vec::new();
        self.take(1);
        while self.peek() != b']' {
            elements.push(self.child(|| Segment::Index(elements.len())));
        }
        self.take(1);
        elements
    }

    fn object(&mut self) -> Members {
        let mut members = Members::new();
        self.take(1);
        while self.peek() != b'}' {
            let key = self.string();
            let value = self.child(|| Segment::Key(key.clone()));
            members.push((key, value));
        }
        self.take(1);
        keep_last_of_each_key(&mut members);
        members
    }
}

fn keep_last_of_each_key(members: &mut Members) {
    let repeats = |index: usize| members[..index].iter().any(|(key, _)| *key == members[index].0);
    if members.len() <= 16 && !(1..members.len()).any(repeats) {
        return;
    }
    let mut seen = HashSet::new();
    let mut is_last: Vec<bool> = members.iter().rev().map(|(key, _)| seen.insert(key)).collect();
    members.retain(|_| is_last.pop() == Some(true));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_text_and_the_last_key_wins() {
        let json = Json::parse(r#" {"a": 1, "b" : [1e999, -0.10, "\u0041,]"], "a": {}} "#).unwrap();
        assert_eq!(json.to_string(), r#"{"b":[1e999,-0.10,"A,]"],"a":{}}"#);
    }

    #[test]
    fn a_lone_surrogate_is_refused_with_its_path() {
        let error = Json::parse(r#"{"a": [0, {"b": "\ud800"}]}"#).unwrap_err();
        assert_eq!(error.to_string(), "a[1].b: half a surrogate pair");
    }

    #[test]
    fn brackets_in_strings_do_not_nest() {
        assert!(!nests_deeper_than(r#"[["[\"[[\\"], []]"#, 2));
        assert!(nests_deeper_than(r#"[["\\", []]]"#, 2));
    }
}
