//! Takes text down, and builds a tree only of the fields that the way down changes.
//!
//! A field that no operation names, and that has one shape in both versions, is valid at both and comes
//! back up as it went down. So its text is copied.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Downgrade;
use crate::format::{DATA_KEY, ENTRY_DEPTH, MAX_DEPTH, NAME_KEY, VERSION_KEY};
use crate::json::{Json, Lexer, Members, print_member};
use crate::plan::Operation;
use crate::problem::Problems;
use crate::shape::{Field, Layout, Shape};

/// The levels of nesting left for a field, below the list, the entry and its data.
const FIELD_LEVELS: usize = MAX_DEPTH - ENTRY_DEPTH - 1;

/// A quicker [`Downgrade`], for a module with no split-off part, former name or hook between the two versions.
pub struct Narrowed {
    /// The downgrade of the fields that are not copied.
    rest: Downgrade,
    /// The text of an older entry, up to its first field.
    head: String,
    /// The older version's fields, in its order.
    fields: Vec<OlderField>,
    /// The newest version's fields, in the order in which the game writes them.
    newer: Vec<NewerField>,
}

struct NewerField {
    key: String,
    label: String,
    /// Its index among the older fields, if it is copied.
    copied_to: Option<usize>,
}

/// A key as JSON, between a comma and a colon.
fn label(key: &str) -> String {
    format!(",{}:", Json::from(key))
}

struct OlderField {
    field: Field,
    label: String,
    /// `None` if the field is not copied, and goes through the tree.
    copied: Option<Respelled>,
}

/// What normalizing could change in text that the game has written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Respelled {
    Nothing,
    /// The spelling of some floats and decimals.
    Fractions,
    /// The order of a set of more than plain values, or what a foreign type wrote.
    Anything,
}

impl Narrowed {
    /// `None` if the way down involves more than the one entry and its data.
    pub fn new(downgrade: &Downgrade) -> Option<Narrowed> {
        let operations = || downgrade.down.iter().chain(&downgrade.up);
        let is_plain = downgrade.obstacle_without_schemas().is_none()
            && downgrade.joins.is_empty()
            && downgrade.rivals.is_empty()
            && operations().all(|one| one.path().is_some());
        if !is_plain {
            return None;
        }

        let fields = downgrade.layout.fields().iter().map(|field| {
            let newer = downgrade.whole.fields().iter().find(|newer| newer.key == field.key);
            let is_alike =
                |newer: &Field| (&newer.shape, newer.omit_none) == (&field.shape, field.omit_none);
            let is_kept =
                newer.is_some_and(is_alike) && !operations().any(|one| touches(one, &field.key));
            let copied = is_kept.then(|| respelled_in(downgrade, &field.shape)).flatten();
            OlderField { field: field.clone(), label: label(&field.key), copied }
        });
        let fields: Vec<OlderField> = fields.collect();
        let copied = || fields.iter().filter(|one| one.copied.is_some()).map(|one| &one.field.key);
        let without_copied = |layout: &Layout| {
            let rest = layout.fields().iter().filter(|field| copied().all(|key| *key != field.key));
            Layout { root: Shape::Struct(rest.cloned().collect()), types: layout.types.clone() }
        };
        let mut rest = Downgrade {
            layout: Arc::new(without_copied(&downgrade.layout)),
            whole: without_copied(&downgrade.whole),
            ..downgrade.clone()
        };
        rest.fill.retain(|one| !copied().any(|key| touches(one, key)));
        let (name, version) = (Json::from(downgrade.name.as_str()), downgrade.version);
        let head = format!("{{{NAME_KEY:?}:{name},{DATA_KEY:?}:{{{VERSION_KEY:?}:{version}");
        let newer = downgrade.whole.fields().iter().map(|Field { key, .. }| NewerField {
            key: key.clone(),
            label: label(key),
            copied_to: fields.iter().position(|one| one.copied.is_some() && one.field.key == *key),
        });
        let newer = newer.collect();
        Some(Narrowed { rest, head, fields, newer })
    }

    /// Reads an entry as the game writes it, and appends the older entry to `out`. After `None`, the caller falls back
    /// to [`Downgrade::run`], which also says why an entry stays.
    pub fn run(&self, lexer: &mut Lexer<'_>, out: &mut String) -> Option<()> {
        lexer.find_key(|key| key == DATA_KEY)?;
        let (mut copies, mut rest) = (vec![None; self.fields.len()], Members::new());
        lexer.find_key(|key| key == VERSION_KEY).and_then(|()| lexer.natural())?;
        for NewerField { key, label, copied_to } in &self.newer {
            match *copied_to {
                _ if !lexer.literal(label) => {}
                Some(index) => copies[index] = Some(self.copy(&self.fields[index], lexer)?),
                None => rest.push((key.clone(), lexer.tree(FIELD_LEVELS)?)),
            }
        }
        while lexer.has_next(b'}', false)? {
            rest.push((lexer.key()?.to_owned(), lexer.tree(FIELD_LEVELS)?));
        }
        lexer.eat(b'}')?;
        let older = self.rest.run(Json::Object(rest)).ok()?;

        // Normalizing has put these in the order of the fields, with any unknown keys last.
        let mut members = older.members().iter().peekable();
        out.push_str(&self.head);
        for (one, copy) in self.fields.iter().zip(copies) {
            if let Some(text) = copy {
                out.push_str(&one.label);
                out.push_str(&text);
            } else if let Some((key, value)) = members.next_if(|(key, _)| *key == one.field.key) {
                print_member(key, value, out);
            }
        }
        members.for_each(|(key, value)| print_member(key, value, out));
        out.push_str("}}");
        Some(())
    }

    /// Takes the value of a field that does not go through the tree, and gives its normalized text.
    fn copy<'a>(&self, one: &OlderField, lexer: &mut Lexer<'a>) -> Option<Cow<'a, str>> {
        let (start, mut is_normal) = (lexer.offset(), one.copied < Some(Respelled::Anything));
        match one.copied {
            Some(Respelled::Fractions) => {
                lexer.skip_showing_numbers(|number| is_normal &= is_plain(number))?
            }
            _ => lexer.skip_value()?,
        }
        let text = lexer.since(start);
        if is_normal {
            return Some(text.into());
        }
        let (mut value, mut problems) = (Json::parse(text).ok()?, Problems::default());
        self.rest.layout.normalize(&one.field.shape, &mut value, &mut problems);
        let mut normal = String::with_capacity(text.len());
        value.print(&mut normal);
        problems.first_fatal().is_none().then(|| normal.into())
    }
}

/// Whether the operation reads or writes that top-level key of the data.
fn touches(operation: &Operation, key: &str) -> bool {
    let target = if let Operation::Move { to, .. } = operation { to.as_ref() } else { None };
    operation.path().into_iter().chain(target).any(|path| path.0[0].matches(key))
}

/// What normalizing could change in a field of `shape`. `None` if any type that it reaches differs between the
/// versions.
fn respelled_in(downgrade: &Downgrade, shape: &Shape) -> Option<Respelled> {
    let (mut waiting, mut seen, mut most) = (vec![shape], BTreeSet::new(), Respelled::Nothing);
    while let Some(shape) = waiting.pop() {
        match shape {
            Shape::Named(name) if seen.insert(name) => {
                let older = &downgrade.layout.types.get(name)?.shape;
                waiting.push((*older == downgrade.whole.types.get(name)?.shape).then_some(older)?);
            }
            Shape::Float(..) | Shape::Decimal(..) => most = most.max(Respelled::Fractions),
            Shape::Set(element, _) if !sorts_by_value(&downgrade.layout, element) => {
                most = Respelled::Anything
            }
            Shape::Foreign(_) => most = Respelled::Anything,
            _ => {}
        }
        waiting.extend(shape.parts());
    }
    Some(most)
}

fn sorts_by_value(layout: &Layout, element: &Shape) -> bool {
    match layout.resolve(element) {
        Shape::Integer(_) | Shape::String(..) | Shape::Text(_) => true,
        Shape::Enum(variants) => variants.iter().all(|variant| variant.data.is_none()),
        _ => *element == Shape::Named("item.GameplayTag".to_owned()),
    }
}

/// Whether every printer of floats spells this number alike. They differ in when they use an exponent,
/// and in the last digit of a value that needs more digits than an `f32` always keeps.
fn is_plain(number: &[u8]) -> bool {
    let unsigned = number.strip_prefix(b"-").unwrap_or(number);
    let is_short = unsigned.len() <= f32::DIGITS as usize + 1 && !unsigned.starts_with(b"0.0000");
    unsigned.iter().all(|byte| byte.is_ascii_digit() || is_short && *byte == b'.')
}
