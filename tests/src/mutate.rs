//! Payloads as they arrive: valid, respelled, reordered or damaged.

use item_model::Json;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{generate, tree, values};

/// Values at and past the edges of each field type.
const ODD_VALUES: &[&str] = &[
    "null",
    "true",
    "0",
    "1",
    "2",
    "-1",
    "-0",
    "0.1",
    "15.0",
    "1e2",
    "61",
    "256",
    "3000000000",
    "0.1234567",
    "1e39",
    "[]",
    "[1]",
    "[1,1]",
    "{}",
    r#""""#,
    r#""15""#,
    r#""None""#,
    r#""fire""#,
    r#""EElement::Ice""#,
    r#""Nothing""#,
    r#"{"Nothing":null}"#,
    r#"{"Fire":null}"#,
    r#""Heal""#,
    r#"{"heal":1}"#,
    r#""A..B""#,
    r#""A.B\n""#,
    r#""a\u0000""#,
    r#""007""#,
    r#""abcd""#,
    r#""9223372036854775808""#,
    r#""2016-12-31 23:59:60.5-15:59""#,
    r#""2026-02-29""#,
    r#""P0Y0M1DT0,5H""#,
    r#""Dormant""#,
    r#""StructName""#,
    r#"{"StructName":"Empty"}"#,
    r#""Empty""#,
];

/// Numbers that a validator which reads doubles, or Python's integers, sees otherwise.
const EXACT_NUMBERS: &[&str] = &[
    "9007199254740993.0",
    "9223372036854775808",
    "-9223372036854775809",
    "18446744073709551616",
    "1.8446744073709551615e19",
    "1.0000000000000000001",
    "1e-400",
    "1e999",
    "0.100000001",
    "3.4028236e38",
    "3.40282355e38",
];

const ODD_KEYS: &[&str] =
    &["extra", "", "7", "-0", "300", "a b", "Fire", "A", "a", "a\0", "1\n", "schemaVersion"];

#[derive(Clone, Debug)]
pub struct Mutation {
    place: Index,
    kind: u8,
    choice: Index,
}

pub fn mutation() -> impl Strategy<Value = Mutation> {
    (any::<Index>(), 0..12_u8, any::<Index>()).prop_map(|(place, kind, choice)| Mutation {
        place,
        kind,
        choice,
    })
}

fn size(json: &Json) -> usize {
    1 + json
        .elements()
        .iter()
        .chain(json.members().iter().map(|(_, value)| value))
        .map(size)
        .sum::<usize>()
}

/// The value at that place in a walk of the tree.
fn nth(json: &mut Json, mut place: usize) -> &mut Json {
    if place == 0 {
        return json;
    }
    place -= 1;
    let children: Vec<&mut Json> = match json {
        Json::Array(elements) => elements.iter_mut().collect(),
        Json::Object(members) => members.iter_mut().map(|(_, value)| value).collect(),
        _ => Vec::new(),
    };
    for child in children {
        match place.checked_sub(size(child)) {
            Some(rest) => place = rest,
            None => return nth(child, place),
        }
    }
    unreachable!("the place is within the tree's size")
}

fn flip_case(text: &str) -> String {
    text.chars()
        .map(
            |c| {
                if c.is_ascii_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }
            },
        )
        .collect()
}

impl Mutation {
    /// The tree may come out with a key twice, which is the point.
    fn apply(&self, json: &mut Json, exact_numbers: bool) {
        let Mutation { place, kind, choice } = self;
        let value = nth(json, place.index(size(json)));
        match (kind, &mut *value) {
            (0..=7, Json::Object(members)) if !members.is_empty() => {
                let index = choice.index(members.len());
                let (key, member) = members[index].clone();
                match kind {
                    0 | 1 => drop(members.remove(index)),
                    2 => members[index].0 = flip_case(&key),
                    3 => members.push((flip_case(&key), member)),
                    4 => members.insert(0, (key, tree(choice.get::<&str>(ODD_VALUES)))),
                    5 => members.reverse(),
                    _ => members.push((choice.get(ODD_KEYS).to_string(), member)),
                }
            }
            (0..=7, Json::Array(elements)) if !elements.is_empty() => {
                let index = choice.index(elements.len());
                match (kind, elements[index].clone()) {
                    (0 | 1, _) => drop(elements.remove(index)),
                    (2 | 3, _) => elements.reverse(),
                    (4 | 5, Json::String(text)) => elements.push(flip_case(&text).into()),
                    (_, element) => elements.push(element),
                }
            }
            (0..=3, Json::String(text)) => *text = flip_case(text),
            (0 | 1, Json::Number(text)) if text.len() < 15 && !text.contains(['.', 'e']) => {
                text.push_str(".0")
            }
            (2, Json::Number(text)) => *value = Json::String(text.clone()),
            (3..=5, Json::Number(text)) if exact_numbers => {
                *text = choice.get(EXACT_NUMBERS).to_string()
            }
            _ => *value = tree(choice.get::<&str>(ODD_VALUES)),
        }
    }
}

/// Sorts keys as `jsonb` does: by length, and then by bytes.
pub fn like_jsonb(json: &mut Json) {
    match json {
        Json::Array(elements) => elements.iter_mut().for_each(like_jsonb),
        Json::Object(members) => {
            members.sort_by_key(|(key, _)| (key.len(), key.clone()));
            members.iter_mut().for_each(|(_, value)| like_jsonb(value));
        }
        _ => {}
    }
}

/// Saved lists, each several times over with up to two mutations, in both orders of keys.
pub fn payloads(count: usize, exact_numbers: bool) -> Vec<String> {
    const TIMES: usize = 20;
    let saved = generate(count / TIMES, values::modules());
    let saved: Vec<Json> = saved.iter().map(|modules| tree(&modules.to_json().unwrap())).collect();
    mutated(&saved, count, exact_numbers)
}

pub fn mutated(originals: &[Json], count: usize, exact_numbers: bool) -> Vec<String> {
    let plans = generate(count, proptest::collection::vec(mutation(), 0..=2));
    let payloads =
        plans.iter().zip(originals.iter().cycle()).enumerate().map(|(index, (plan, original))| {
            let mut json = original.clone();
            if index % 3 == 0 {
                like_jsonb(&mut json);
            }
            plan.iter().for_each(|mutation| mutation.apply(&mut json, exact_numbers));
            json.to_string()
        });
    payloads.collect()
}

/// Whether it has `u64::MAX` with an exponent. That is exact to us, and too large once it is a double.
pub fn rounds_past_its_bound(json: &str) -> bool {
    json.contains("1.8446744073709551615e19")
}
