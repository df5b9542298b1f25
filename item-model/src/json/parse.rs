//! Builds the tree from text.

use std::collections::HashSet;

use serde::de::Error as _;
use serde_json::value::RawValue;

use super::lexer::{Lexer, MAX_LEVELS, same_text};
use super::{FEW_KEYS, Json, Members, Path, Segment};

/// A parsed tree, with the place of any string that is not valid Unicode.
pub struct Parsed {
    /// The tree.
    pub json: Json,
    /// The first string with half a surrogate pair. The tree has it with its escapes undecoded.
    pub lone_surrogate: Option<Path>,
    /// Whether the tree lacks a member of the text, since a later one has its key.
    pub has_repeated_key: bool,
}

impl Parsed {
    /// Parses any text.
    pub fn from_text(text: &str) -> serde_json::Result<Parsed> {
        let mut lexer = Lexer::new(text);
        if let Some((parsed, ())) = Parsed::take(&mut lexer, MAX_LEVELS).zip(lexer.end()) {
            return Ok(parsed);
        }
        serde_json::from_str::<&RawValue>(text)?;
        Err(serde_json::Error::custom(format!("nested over {MAX_LEVELS} levels deep")))
    }

    /// Parses text that is known to be JSON. The caller has limited the nesting.
    pub fn new(raw: &RawValue) -> Parsed {
        Parsed::take(&mut Lexer::new(raw.get()), usize::MAX).expect("a raw value is JSON")
    }

    fn take(lexer: &mut Lexer<'_>, levels: usize) -> Option<Parsed> {
        let mut builder = TreeBuilder { lexer, lone_surrogate: None, has_repeated_key: false };
        let json = builder.value(levels)?;
        let lone_surrogate = builder.lone_surrogate.map(Path::from_inside_out);
        Some(Parsed { json, lone_surrogate, has_repeated_key: builder.has_repeated_key })
    }
}

impl Lexer<'_> {
    /// Takes any value that nests at most so many levels deep. Half a surrogate pair is refused.
    pub fn tree(&mut self, levels: usize) -> Option<Json> {
        let Parsed { json, lone_surrogate, .. } = Parsed::take(self, levels)?;
        lone_surrogate.is_none().then_some(json)
    }
}

impl Json {
    /// Parses any text. Of a repeated key, the last wins.
    pub fn parse(text: &str) -> serde_json::Result<Json> {
        let Parsed { json, lone_surrogate, .. } = Parsed::from_text(text)?;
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

struct TreeBuilder<'l, 'a> {
    lexer: &'l mut Lexer<'a>,
    lone_surrogate: Option<Vec<Segment>>,
    has_repeated_key: bool,
}

impl TreeBuilder<'_, '_> {
    fn value(&mut self, levels: usize) -> Option<Json> {
        Some(match self.lexer.peek() {
            b'"' => Json::String(self.string()?),
            b'[' => Json::Array(self.array(levels.checked_sub(1)?)?),
            b'{' => Json::Object(self.object(levels.checked_sub(1)?)?),
            b'n' => self.lexer.word("null").map(|()| Json::Null)?,
            b't' | b'f' => Json::Bool(self.lexer.boolean()?),
            _ => Json::Number(self.lexer.number()?.to_owned()),
        })
    }

    #[inline(always)]
    fn string(&mut self) -> Option<String> {
        let start = self.lexer.offset();
        match self.lexer.string() {
            Some(text) => Some(text.to_owned()),
            None => self.faulty_string(start),
        }
    }

    #[cold]
    fn faulty_string(&mut self, start: usize) -> Option<String> {
        self.lexer.seek(start);
        self.lone_surrogate.get_or_insert_default();
        self.lexer.undecoded_string().map(str::to_owned)
    }

    #[inline]
    fn child(&mut self, levels: usize, segment: impl FnOnce() -> Segment) -> Option<Json> {
        let had_no_surrogate = self.lone_surrogate.is_none();
        let child = self.value(levels);
        if had_no_surrogate && let Some(trail) = &mut self.lone_surrogate {
            trail.push(segment());
        }
        child
    }

    fn array(&mut self, levels: usize) -> Option<Vec<Json>> {
        let mut elements = Vec::new();
        self.lexer.eat(b'[')?;
        while self.lexer.has_next(b']', elements.is_empty())? {
            elements.push(self.child(levels, || Segment::Index(elements.len()))?);
        }
        Some(elements)
    }

    fn object(&mut self, levels: usize) -> Option<Members> {
        let mut members = Members::new();
        self.lexer.eat(b'{')?;
        while self.lexer.has_next(b'}', members.is_empty())? {
            let key = self.string()?;
            self.lexer.eat(b':')?;
            let value = self.child(levels, || Segment::Key(key.clone()))?;
            members.push((key, value));
        }
        let written = members.len();
        keep_last_of_each_key(&mut members);
        self.has_repeated_key |= members.len() < written;
        Some(members)
    }
}

/// Keeps only the last member with each key.
pub fn keep_last_of_each_key(members: &mut Members) {
    let repeats =
        |index: usize| members[..index].iter().any(|(key, _)| same_text(key, &members[index].0));
    if members.len() <= FEW_KEYS && !(1..members.len()).any(repeats) {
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
    fn the_lexer_takes_just_what_serde_json_takes() {
        let pieces = [
            "", " ", "[", "]", "{", "}", ",", ":", "\"", "\"a\"", "\\", "\\u", "d83d", "\\ude00",
            "é", "0", "1", "-", ".", "e", "+", "null", "true", "\n", "\0",
        ];
        let longer = |texts: Vec<String>| {
            Vec::from_iter(texts.iter().flat_map(|text| pieces.map(|piece| text.clone() + piece)))
        };
        for text in longer(longer(longer(vec![String::new()]))) {
            for text in
                [format!("[{text}]"), format!("\"{text}\""), format!("{{\"a\"{text}}}"), text]
            {
                let is_json = serde_json::from_str::<&RawValue>(&text).is_ok();
                assert_eq!(Parsed::from_text(&text).is_ok(), is_json, "{text}");
                let (tree, mut lexer) = (Json::parse(&text).ok(), Lexer::new(&text));
                assert_eq!(lexer.value().and(lexer.end()).is_some(), tree.is_some(), "{text}");
                assert_eq!(
                    tree.map(|tree| tree.to_value()),
                    serde_json::from_str(&text).ok(),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn brackets_in_strings_do_not_nest() {
        assert!(!nests_deeper_than(r#"[["[\"[[\\"], []]"#, 2));
        assert!(nests_deeper_than(r#"[["\\", []]]"#, 2));
    }
}
