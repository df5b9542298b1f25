//! Puts unknown keys back into text, without a tree.
//!
//! It gives what [`carry_unknown_keys`](super::carry_unknown_keys) would, or gives up: when an edit has
//! removed an object that had such a key, or has changed a list, tuple or union around one.

use std::iter::repeat;

use crate::format::{MAX_DEPTH, VERSION_KEY};
use crate::json::{Lexer, Members, keep_last_of_each_key, print_member, same_text};
use crate::shape::{Field, Layout, Shape, Variant, find_variant};

/// The unknown keys of an entry's data, and where they belong.
pub struct Splices {
    root: Place,
    /// The text of each pinned value as it was written before any edit, end to end.
    pinned: String,
}

/// A value that has unknown keys, itself or further in.
#[derive(Default)]
struct Place {
    /// Its own as JSON, each after a comma.
    members: String,
    /// Sorted.
    by_key: Vec<(String, Place)>,
    /// Sorted.
    by_index: Vec<(usize, Place)>,
    /// Whether an index or a key may mean something else after an edit of this value.
    is_pinned: bool,
}

impl Splices {
    /// `came` is data that has loaded, in any spelling. `written` gives the text of its value before any
    /// edit, and is called only if an unknown key lies in a list, tuple or union.
    pub fn new(
        layout: &Layout,
        came: &str,
        written: impl FnOnce() -> Option<String>,
    ) -> Option<Splices> {
        let root = in_struct(layout, layout.fields(), Some(VERSION_KEY), &mut Lexer::new(came))?;
        let mut pinned = String::new();
        if root.has_pinned() {
            let written = written()?;
            root.splice(&written, &mut String::with_capacity(2 * written.len()), &mut |text| {
                pinned.push_str(text);
                Some(())
            })?;
        }
        Some(Splices { root, pinned })
    }

    /// Adds `now`, the text of the value after any edits, to `out` with the unknown keys in it. After
    /// `None`, a part of that may have been added.
    pub fn apply(&self, now: &str, out: &mut String) -> Option<()> {
        let mut rest = self.pinned.as_str();
        self.root.splice(now, out, &mut |text| rest.strip_prefix(text).map(|after| rest = after))
    }
}

fn in_value(layout: &Layout, shape: &Shape, lexer: &mut Lexer<'_>) -> Option<Place> {
    let mut place = Place::default();
    if !matches!(lexer.peek(), b'[' | b'{') {
        return lexer.skip_value().map(|()| place);
    }
    match layout.resolve_present(shape) {
        Shape::Struct(fields) => return in_struct(layout, fields, None, lexer),
        Shape::Map { value, .. } => lexer.sequence(*b"{}", |lexer| {
            let key = lexer.kept_key()?;
            in_value(layout, value, lexer).map(|inner| place.add(&key, inner))
        })?,
        Shape::Enum(variants) => lexer.sequence(*b"{}", |lexer| {
            let Variant { name, data, .. } = find_variant(variants, lexer.key()?)?;
            in_value(layout, data.as_ref()?, lexer).map(|inner| place.add(name, inner))
        })?,
        // A set is written in another order than it came.
        Shape::Set(element, _) => {
            place = in_array(layout, repeat(&**element), lexer).filter(Place::is_empty)?
        }
        Shape::List(element, _) => place = in_array(layout, repeat(&**element), lexer)?,
        Shape::Tuple(positions) => place = in_array(layout, positions.iter(), lexer)?,
        Shape::Union(union) => {
            let start = lexer.offset();
            lexer.find_key(|key| key.eq_ignore_ascii_case(&union.tag))?;
            let case = union.case_spelled(lexer.string()?)?;
            lexer.seek(start);
            place = Place { is_pinned: true, ..in_struct(layout, case.fields(), None, lexer)? };
        }
        _ => return None,
    }
    Some(place.sorted())
}

/// `stamp` is a key that is neither a field nor unknown.
fn in_struct(
    layout: &Layout,
    fields: &[Field],
    stamp: Option<&str>,
    lexer: &mut Lexer<'_>,
) -> Option<Place> {
    let (mut place, mut unknown) = (Place::default(), Members::new());
    lexer.sequence(*b"{}", |lexer| {
        let key = lexer.kept_key()?;
        let exact = fields.iter().find(|field| same_text(&field.key, &*key));
        match exact.or_else(|| fields.iter().find(|field| field.key.eq_ignore_ascii_case(&key))) {
            Some(_) if !matches!(lexer.peek(), b'[' | b'{') => lexer.skip_value()?,
            Some(field) => place.add(&field.key, in_value(layout, &field.shape, lexer)?),
            None if stamp.is_some_and(|stamp| key.eq_ignore_ascii_case(stamp)) => {
                lexer.skip_value()?
            }
            None => unknown.push((key.into_owned(), lexer.tree(MAX_DEPTH)?)),
        }
        Some(())
    })?;
    keep_last_of_each_key(&mut unknown);
    for (key, value) in &unknown {
        print_member(key, value, &mut place.members);
    }
    Some(place.sorted())
}

fn in_array<'a>(
    layout: &Layout,
    shapes: impl Iterator<Item = &'a Shape>,
    lexer: &mut Lexer<'_>,
) -> Option<Place> {
    let (mut place, mut shapes) =
        (Place { is_pinned: true, ..Place::default() }, shapes.enumerate());
    lexer.sequence(*b"[]", |lexer| {
        let (index, shape) = shapes.next()?;
        let inner = in_value(layout, shape, lexer)?;
        if !inner.is_empty() {
            place.by_index.push((index, inner));
        }
        Some(())
    })?;
    Some(place)
}

/// An order of keys that seldom has to look at their bytes.
fn rank(key: &str) -> (usize, &str) {
    (key.len(), key)
}

/// Is given the text of each pinned value that is not inside another, and may refuse it.
type Check<'a> = dyn FnMut(&str) -> Option<()> + 'a;

impl Place {
    fn is_empty(&self) -> bool {
        self.members.is_empty() && self.by_key.is_empty() && self.by_index.is_empty()
    }

    fn has_pinned(&self) -> bool {
        self.is_pinned || self.by_key.iter().any(|(_, inner)| inner.has_pinned())
    }

    #[inline]
    fn add(&mut self, key: &str, inner: Place) {
        if !inner.is_empty() {
            self.by_key.push((key.to_owned(), inner));
        }
    }

    fn sorted(mut self) -> Place {
        self.by_key.sort_unstable_by(|a, b| rank(&a.0).cmp(&rank(&b.0)));
        self
    }

    /// `text` is compact, and this is its root.
    fn splice(&self, text: &str, out: &mut String, check: &mut Check<'_>) -> Option<()> {
        let (mut lexer, mut copied) = (Lexer::new(text), 0);
        let mut insert = |at: usize, members: &str| {
            out.push_str(&text[std::mem::replace(&mut copied, at)..at]);
            out.push_str(&members[usize::from(out.ends_with('{'))..]);
        };
        if !self.by_key.is_empty() {
            self.visit(&mut lexer, &mut insert, check)?;
        } else if !self.members.is_empty() {
            insert(text.len() - 1, &self.members);
        }
        out.push_str(&text[copied..]);
        Some(())
    }

    /// Takes the value of this place from the lexer.
    fn visit(
        &self,
        lexer: &mut Lexer<'_>,
        insert: &mut impl FnMut(usize, &str),
        check: &mut Check<'_>,
    ) -> Option<()> {
        let (start, mut indexes, mut found) = (lexer.offset(), 0.., 0);
        let is_array = !self.by_index.is_empty();
        lexer.sequence(if is_array { *b"[]" } else { *b"{}" }, |lexer| {
            let inner = if is_array {
                let index = indexes.next()?;
                self.by_index.get(found).filter(|(own, _)| *own == index).map(|(_, inner)| inner)
            } else {
                let key = lexer.key()?;
                let at = self.by_key.binary_search_by(|(own, _)| rank(own).cmp(&rank(key)));
                at.ok().map(|at| &self.by_key[at].1)
            };
            found += usize::from(inner.is_some());
            match inner {
                Some(inner) if self.is_pinned => inner.visit(lexer, insert, &mut |_| Some(())),
                Some(inner) => inner.visit(lexer, insert, check),
                None => lexer.skip_value(),
            }
        })?;
        if !self.members.is_empty() {
            insert(lexer.offset() - 1, &self.members);
        }
        (found == self.by_key.len() + self.by_index.len()).then_some(())?;
        if self.is_pinned { check(lexer.since(start)) } else { Some(()) }
    }
}
