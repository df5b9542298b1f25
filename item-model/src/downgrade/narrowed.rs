//! Takes text down, and builds a tree only of the fields that the way down changes.
//!
//! A field that no operation names, and that has one shape in both versions, is valid at both and comes
//! back up as it went down. So its text is copied.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Downgrade;
use crate::format::{DATA_KEY, ENTRY_DEPTH, MAX_DEPTH, NAME_KEY, VERSION_KEY};
use crate::json::{Json, Lexer, Members, print_member, write_string};
use crate::plan::Operation;
use crate::problem::Problems;
use crate::shape::{Field, Layout, Shape};

/// A [`Downgrade`] of a module that has no part, no former name and no hook on its way.
pub struct Narrowed {
    /// For the fields that are not copied.
    rest: Downgrade,
    /// An older entry up to its first field.
    head: String,
    /// In the older version's order.
    fields: Vec<OlderField>,
}

struct OlderField {
    field: Field,
    /// `None` if it goes through the tree.
    copied: Option<Copied>,
}

/// What normalizing could change in text that the game has written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Copied {
    Nothing,
    /// How some are printed.
    Fractions,
    /// The order of a set of more than plain values, or what a foreign type wrote.
    Anything,
}

impl Narrowed {
    /// `None` if the way down involves more than the one entry and its data.
    pub fn new(way: &Downgrade) -> Option<Narrowed> {
        let operations = || way.down.iter().chain(&way.up);
        let is_plain = way.obstacle.is_none()
            && way.joins.is_empty()
            && way.rivals.is_empty()
            && operations().all(|one| one.path().is_some());
        is_plain.then_some(())?;

        let fields = way.layout.fields().iter().map(|field| {
            let newer = way.whole.fields().iter().find(|newer| newer.key == field.key);
            let is_alike =
                |newer: &Field| (&newer.shape, newer.omit_none) == (&field.shape, field.omit_none);
            let is_kept =
                newer.is_some_and(is_alike) && !operations().any(|one| names(one, &field.key));
            let copied = is_kept.then(|| compare(way, &field.shape)).flatten();
            OlderField { field: field.clone(), copied }
        });
        let fields: Vec<OlderField> = fields.collect();
        let copied = || fields.iter().filter(|one| one.copied.is_some()).map(|one| &one.field.key);
        let without_copied = |layout: &Layout| {
            let rest = layout.fields().iter().filter(|field| copied().all(|key| *key != field.key));
            Layout { root: Shape::Struct(rest.cloned().collect()), types: layout.types.clone() }
        };
        let mut rest = Downgrade {
            layout: Arc::new(without_copied(&way.layout)),
            whole: without_copied(&way.whole),
            ..way.clone()
        };
        rest.fill.retain(|one| !copied().any(|key| names(one, key)));
        let (name, version) = (Json::from(way.name.as_str()), way.version);
        let head = format!("{{{NAME_KEY:?}:{name},{DATA_KEY:?}:{{{VERSION_KEY:?}:{version}");
        Some(Narrowed { rest, head, fields })
    }

    /// Takes an entry as the game writes it, and adds the older one to `out`. `None` leaves it to the
    /// whole way down, which also says why an entry stays.
    pub fn run(&self, lexer: &mut Lexer<'_>, out: &mut String) -> Option<()> {
        lexer.find_key(|key| key == DATA_KEY)?;
        let (mut copies, mut rest) = (vec![None; self.fields.len()], Members::new());
        lexer.sequence(*b"{}", |lexer| {
            let key = lexer.key()?;
            match self.fields.iter().position(|one| one.copied.is_some() && one.field.key == key) {
                Some(index) => copies[index] = Some(lexer.value()?),
                None if key == VERSION_KEY => _ = lexer.value()?,
                None => rest.push((key.into_owned(), lexer.tree(MAX_DEPTH - ENTRY_DEPTH - 1)?)),
            }
            Some(())
        })?;
        lexer.eat(b'}')?;
        let older = self.rest.run(Json::Object(rest)).ok()?;

        // Normalizing has put these in the order of the fields, with any unknown keys last.
        let mut members = older.members().iter().peekable();
        out.push_str(&self.head);
        for (one, copy) in self.fields.iter().zip(copies) {
            if let Some(text) = copy {
                self.copy(one, text, out)?;
            } else if let Some((key, value)) = members.next_if(|(key, _)| *key == one.field.key) {
                print_member(key, value, out);
            }
        }
        members.for_each(|(key, value)| print_member(key, value, out));
        out.push_str("}}");
        Some(())
    }

    fn copy(
        &self,
        OlderField { field, copied }: &OlderField,
        text: &str,
        out: &mut String,
    ) -> Option<()> {
        out.push(',');
        write_string(&field.key, out).ok()?;
        out.push(':');
        if *copied == Some(Copied::Nothing)
            || *copied == Some(Copied::Fractions) && has_plain_numbers(text)
        {
            out.push_str(text);
            return Some(());
        }
        let (mut value, mut problems) = (Json::parse(text).ok()?, Problems::default());
        self.rest.layout.normalize(&field.shape, &mut value, &mut problems);
        value.print(out);
        problems.first_fatal().is_none().then_some(())
    }
}

/// Whether the operation looks at or writes to that key of the data.
fn names(operation: &Operation, key: &str) -> bool {
    let target = if let Operation::Move { to, .. } = operation { to.as_ref() } else { None };
    operation.path().into_iter().chain(target).any(|path| path.0[0].matches(key))
}

/// `None` unless each type that `shape` reaches is the same in both versions.
fn compare(way: &Downgrade, shape: &Shape) -> Option<Copied> {
    let (mut waiting, mut seen, mut most) = (vec![shape], BTreeSet::new(), Copied::Nothing);
    while let Some(shape) = waiting.pop() {
        match shape {
            Shape::Named(name) if seen.insert(name) => {
                let older = &way.layout.types.get(name)?.shape;
                waiting.push((*older == way.whole.types.get(name)?.shape).then_some(older)?);
            }
            Shape::Float(..) | Shape::Decimal(..) => most = most.max(Copied::Fractions),
            Shape::Set(element, _) if !sorts_by_value(&way.layout, element) => {
                most = Copied::Anything
            }
            Shape::Foreign(_) => most = Copied::Anything,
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

/// Whether every printer of floats spells each number in `text` alike. They differ in when they use an
/// exponent, and in the last digit of a value that needs more digits than an `f32` always keeps.
fn has_plain_numbers(text: &str) -> bool {
    let is_plain = |number: &str| {
        let unsigned = number.trim_start_matches('-');
        let is_short =
            unsigned.len() <= f32::DIGITS as usize + 1 && !unsigned.starts_with("0.0000");
        unsigned.bytes().all(|byte| byte.is_ascii_digit() || is_short && byte == b'.')
    };
    let mut lexer = Lexer::new(text);
    loop {
        match lexer.peek() {
            0 => return true,
            b'"' if lexer.value().is_none() => return false,
            b'-' | b'0'..=b'9' if !lexer.number().is_some_and(is_plain) => return false,
            b'"' | b'-' | b'0'..=b'9' => {}
            _ => lexer.seek(lexer.offset() + 1),
        }
    }
}
