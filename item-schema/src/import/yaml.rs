//! A YAML 1.2 document as JSON. It is built from the parser's events, so that numbers keep their digits.

use std::collections::{HashMap, HashSet};

use item_model::{Json, Members};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput, Tag};

/// As deep as a JSON file can nest.
const MAX_LEVELS: usize = 128;
/// The memory for the copies that anchors and aliases make.
const MAX_COPIED_BYTES: usize = 64 << 20;

/// The error names the line and the cause.
pub(super) fn parse(text: &str) -> Result<Json, String> {
    let parser = Parser::new_from_str(text);
    let mut builder = Builder { parser, at: Marker::default(), anchors: HashMap::new(), copied: 0 };
    let document = builder.document();
    document.map_err(|cause| {
        format!("line {}, column {}: {cause}", builder.at.line(), builder.at.col() + 1)
    })
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Where the last event or error starts.
    at: Marker,
    anchors: HashMap<usize, Json>,
    copied: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<Event<'a>, String> {
        match self.parser.next() {
            Some(Ok((event, span))) => {
                self.at = span.start;
                Ok(event)
            }
            Some(Err(error)) => {
                self.at = *error.marker();
                Err(format!("not YAML: {}", error.info()))
            }
            None => Ok(Event::StreamEnd),
        }
    }

    fn document(&mut self) -> Result<Json, String> {
        let mut document = Json::Null;
        loop {
            match self.next()? {
                Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd => {}
                Event::StreamEnd if document.is_null() => return Err("the file is empty".into()),
                Event::StreamEnd => return Ok(document),
                event => match self.value(event, MAX_LEVELS)? {
                    // A `---` at the end starts an empty document.
                    Json::Null => {}
                    value if document.is_null() => document = value,
                    _ => return Err("a second document ends here, and a file can have one".into()),
                },
            }
        }
    }

    /// The value that `event` starts, which can nest so many `levels`.
    fn value(&mut self, event: Event<'a>, levels: usize) -> Result<Json, String> {
        let too_deep = || format!("nested over {MAX_LEVELS} levels deep");
        let inner = || levels.checked_sub(1).ok_or_else(too_deep);
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_plain = tag.as_deref().map_or(Ok(style == ScalarStyle::Plain), is_typed)?;
                (if is_plain { plain(&text) } else { Json::from(&*text) }, anchor)
            }
            Event::SequenceStart(anchor, tag) => {
                tag.as_deref().map(is_typed).transpose()?;
                (self.sequence(inner()?)?, anchor)
            }
            Event::MappingStart(anchor, tag) => {
                tag.as_deref().map(is_typed).transpose()?;
                (self.mapping(inner()?)?, anchor)
            }
            Event::Alias(anchor) => {
                let cause =
                    "this alias is inside its own anchor; use a `$ref` for a type that recurs";
                let value = self.anchors.get(&anchor).ok_or(cause)?;
                if value.depth() > levels {
                    return Err(too_deep());
                }
                return copy(value, &mut self.copied);
            }
            _ => return Err("not YAML: expected a value".to_owned()),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, copy(&value, &mut self.copied)?);
        }
        Ok(value)
    }

    fn sequence(&mut self, levels: usize) -> Result<Json, String> {
        let mut elements = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(Json::Array(elements)),
                event => elements.push(self.value(event, levels)?),
            }
        }
    }

    /// A key is its text, so `200` and `no` are strings. The keys that `<<` merges in give way to all others.
    fn mapping(&mut self, levels: usize) -> Result<Json, String> {
        let (mut members, mut merged, mut keys) = (Members::new(), Members::new(), HashSet::new());
        loop {
            let (key, is_merge) = match self.next()? {
                Event::MappingEnd => break,
                Event::Scalar(key, style, anchor, _) => {
                    self.anchors.extend((anchor != 0).then(|| (anchor, Json::from(&*key))));
                    (key.to_string(), key == "<<" && style == ScalarStyle::Plain)
                }
                event => match self.value(event, levels)? {
                    Json::String(key) | Json::Number(key) => (key, false),
                    _ => return Err("a key must be a string".to_owned()),
                },
            };
            if !is_merge && !keys.insert(key.clone()) {
                return Err(format!("the key {key:?} is here twice"));
            }
            let event = self.next()?;
            match self.value(event, levels)? {
                value if !is_merge => members.push((key, value)),
                Json::Array(all) => {
                    all.into_iter().try_for_each(|one| merge(&mut merged, one))?;
                }
                one => merge(&mut merged, one)?,
            }
        }
        merged.retain(|(key, _)| keys.insert(key.clone()));
        merged.append(&mut members);
        Ok(Json::Object(merged))
    }
}

fn merge(into: &mut Members, value: Json) -> Result<(), String> {
    let Json::Object(members) = value else {
        return Err("`<<` takes a mapping, or a list of mappings".to_owned());
    };
    into.extend(members);
    Ok(())
}

fn copy(value: &Json, copied: &mut usize) -> Result<Json, String> {
    fn size(value: &Json) -> usize {
        let inner = match value {
            Json::Number(text) | Json::String(text) => text.len(),
            Json::Object(members) => members
                .iter()
                .map(|(key, value)| size_of::<String>() + key.len() + size(value))
                .sum(),
            other => other.elements().iter().map(size).sum(),
        };
        size_of::<Json>() + inner
    }
    *copied += size(value);
    match *copied <= MAX_COPIED_BYTES {
        true => Ok(value.clone()),
        false => {
            Err(format!("its aliases expand past the limit of {} MiB", MAX_COPIED_BYTES >> 20))
        }
    }
}

/// Whether a tag asks for something other than a string. One that JSON has no type for is refused.
fn is_typed(tag: &Tag) -> Result<bool, String> {
    match (tag.is_yaml_core_schema(), tag.suffix.as_str()) {
        (true, "str" | "timestamp" | "binary") => Ok(false),
        (true, "null" | "bool" | "int" | "float" | "seq" | "map") => Ok(true),
        _ => Err(format!("the tag {tag} has no meaning in JSON")),
    }
}

/// A scalar without quotes, by YAML's core schema. `.inf` and `.nan` stay strings, since JSON lacks them.
fn plain(text: &str) -> Json {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Json::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => number(text).map_or_else(|| text.into(), Json::Number),
    }
}

/// A number in JSON's spelling.
fn number(text: &str) -> Option<String> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+')) {
            return u128::from_str_radix(digits, radix).ok().map(|value| value.to_string());
        }
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    let size = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) = size.split_at(size.find(['e', 'E']).unwrap_or(size.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let whole = Some(whole.trim_start_matches('0')).filter(|rest| !rest.is_empty()).unwrap_or("0");
    let point = if fraction.is_empty() { "" } else { "." };
    let number = format!("{sign}{whole}{point}{fraction}{exponent}");
    Json::parse(&number).is_ok().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn scalars_follow_the_core_schema_and_numbers_keep_their_digits() {
        let text = "[18446744073709551615, 0.10000000000000000001, +1., -.5e3, 007, 0x1F, '1', !!str 2, \
            no, 1_000, 1e, ., 2026-01-31, ~, True, .inf]";
        assert_eq!(
            parse(text).unwrap().to_string(),
            r#"[18446744073709551615,0.10000000000000000001,1,-0.5e3,7,31,"1","2","no","1_000","1e",".","2026-01-31",null,true,".inf"]"#
        );
    }

    #[test]
    fn an_own_key_wins_over_a_merged_one_and_an_earlier_merge_over_a_later() {
        let text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\n200: {x: 3, <<: [*a, *b]}\n---\n";
        assert_eq!(parse(text).unwrap().get("200").unwrap().to_string(), r#"{"y":1,"z":2,"x":3}"#);
    }

    #[test]
    fn what_json_cannot_hold_is_refused_with_its_line() {
        let doubling = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
        let nesting = (1..200).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1));
        for (text, cause) in [
            ("a: 1\na: 2", "line 2, column 1: the key \"a\" is here twice"),
            ("a: &a [*a]", "inside its own anchor"),
            ("a: !include b.yaml", "the tag !include"),
            ("a: 1\n---\nb: 2", "a second document"),
            ("a: [1\nb: 2", "not YAML"),
            ("# nothing", "empty"),
            (&"- ".repeat(200), "nested over 128"),
            (&format!("a0: &a0 x\n{}", String::from_iter(doubling)), "past the limit of 64 MiB"),
            (&format!("a0: &a0 x\n{}", String::from_iter(nesting)), "nested over 128"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }
}
