//! Random checks on the integers, strings and booleans of `Kit` and of a trade, and data for them.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

const INTEGERS: [i64; 9] = [0, 1, -1, 2, 7, -7, 3_037_000_500, i64::MAX, i64::MIN];
const STRINGS: [&str; 9] = ["", "a", "ab", "B", "ba", "é", "\u{FF5E}", "🗡", "a\n"];

/// Takes its choices from a list of numbers.
struct Writer<I> {
    choices: I,
    /// The loops around, each `true` if it is over integers.
    variables: Vec<bool>,
}

impl<I: Iterator<Item = usize>> Writer<I> {
    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.choices.next().unwrap_or(0) % all.len()].clone()
    }

    /// Replaces each `#` and the letter after it with an expression of that type.
    fn write(&mut self, kind: char, depth: usize) -> String {
        let (leaves, branches): (&[&str], &[&str]) = match kind {
            'b' => (
                &["true", "false", "self.flag", "#i <= #i", "#s < #s"],
                &[
                    "!(#b)",
                    "(#b && #b)",
                    "(#b || #b)",
                    "(#b ? #b : #b)",
                    "(#b) == (#b)",
                    "#i == #i",
                    "#i != #i",
                    "#i > #i",
                    "#i >= #i",
                    "#s == #s",
                    "#s >= #s",
                    "#i in #I",
                    "#s in #S",
                    "#s.startsWith(#s)",
                    "#s.endsWith(#s)",
                    "#s.contains(#s)",
                    "#s.matches('^a.?$')",
                    "#s.matches('[^ab]|B$')",
                    "#I == #I",
                    "#I.all(#1)",
                    "#I.exists(#1)",
                    "#I.exists_one(#1)",
                    "#S.all(#2)",
                    "#S.exists(#2)",
                ],
            ),
            'i' => (
                &["self.count", "ctx.count", "#n", "#n", "#v"],
                &[
                    "(#i + #i)",
                    "(#i - #i)",
                    "(#i * #i)",
                    "(#i / #i)",
                    "(#i % #i)",
                    "-(#i)",
                    "size(#I)",
                    "size(#s)",
                    "#I[#i]",
                    "(#b ? #i : #i)",
                ],
            ),
            's' => (&["self.name", "ctx.name", "#t", "#w"], &["#S[#i]", "(#b ? #s : #s)"]),
            'I' => (&["self.numbers", "[#i, #i]"], &["#I.filter(#1)"]),
            'S' => (&["self.words", "[#s]"], &["#S.filter(#2)"]),
            'n' => return format!("({})", self.pick(&INTEGERS)),
            't' => return json!(self.pick(&STRINGS)).to_string(),
            'v' | 'w' => {
                let own =
                    self.variables.iter().rposition(|is_integer| *is_integer == (kind == 'v'));
                return own.map_or_else(
                    || self.write(if kind == 'v' { 'n' } else { 't' }, 0),
                    |at| format!("x{at}"),
                );
            }
            _ => {
                self.variables.push(kind == '1');
                let test = self.write('b', depth);
                self.variables.pop();
                return format!("x{}, {test}", self.variables.len());
            }
        };
        let is_leaf = depth == 0 || self.pick(&[kind != 'b', false, false]);
        let mut parts = self.pick(if is_leaf { leaves } else { branches }).split('#');
        let head = parts.next().unwrap().to_owned();
        parts.fold(head, |text, part| {
            text + &self.write(part.chars().next().unwrap(), depth.saturating_sub(1)) + &part[1..]
        })
    }
}

pub fn check() -> impl Strategy<Value = String> {
    proptest::collection::vec(0..1000_usize, 300).prop_map(|choices| {
        Writer { choices: choices.into_iter(), variables: Vec::new() }.write('b', 3)
    })
}

/// The keys of a `Kit` that the checks name.
pub fn data() -> impl Strategy<Value = Value> {
    let (integer, string) = (|| select(&INTEGERS[..]), || select(&STRINGS[..]));
    let lists =
        (proptest::collection::vec(integer(), 0..4), proptest::collection::vec(string(), 0..4));
    (integer(), any::<bool>(), string(), lists).prop_map(|(count, flag, name, (numbers, words))| {
        json!({"schemaVersion": 1, "count": count, "flag": flag, "name": name, "numbers": numbers, "words": words})
    })
}
