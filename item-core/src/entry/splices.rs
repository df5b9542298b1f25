//! Puts unknown keys back into text, without a tree.
//!
//! It gives the same result as `carry_unknown_keys`, or gives up if an edit has removed an object that had such
//! a key, or has changed a list, tuple or union around one.

use item_model::{Lexer, Members, print_member};

use crate::codec::{Place, rank};

/// The unknown keys of an entry's data, and where they belong.
pub(crate) struct Splices {
    root: Place,
    /// The text of each outermost pinned value before any edit, concatenated.
    pinned: String,
}

impl Splices {
    /// `written` gives the text of the value before any edit.
    pub(super) fn new(root: Place, written: impl FnOnce() -> Option<String>) -> Option<Splices> {
        let mut pinned = String::new();
        if root.has_pinned {
            visit(&root, &mut Lexer::new(&written()?), false, &mut |found| {
                if let Found::Pinned(text) = found {
                    pinned.push_str(text);
                }
                Some(())
            })?;
        }
        Some(Splices { root, pinned })
    }

    /// Appends `now`, the text of the value after any edits, to `out` with the unknown keys inserted. After `None`,
    /// `out` may hold a part of the text.
    pub(crate) fn apply(&self, now: &str, out: &mut String) -> Option<()> {
        let (mut pinned, mut copied) = (self.pinned.as_str(), 0);
        let mut splice = |found: Found<'_>| {
            match found {
                Found::Pinned(text) => pinned = pinned.strip_prefix(text)?,
                Found::End(at, members) => {
                    out.push_str(&now[std::mem::replace(&mut copied, at)..at]);
                    members.iter().for_each(|(key, value)| print_member(key, value, out));
                }
            }
            Some(())
        };
        visit(&self.root, &mut Lexer::new(now), false, &mut splice)?;
        splice(Found::End(now.len() - 1, &self.root.members))?;
        out.push('}');
        Some(())
    }
}

enum Found<'a> {
    /// The text of a pinned value that is not inside another.
    Pinned(&'a str),
    /// The offset of a closing brace, and the keys that go before it.
    End(usize, &'a Members),
}

/// Reads the value of `place` from compact text, and calls `on_found` for each place inside it.
fn visit(
    place: &Place,
    lexer: &mut Lexer<'_>,
    is_in_pinned: bool,
    on_found: &mut dyn FnMut(Found<'_>) -> Option<()>,
) -> Option<()> {
    let is_array = !place.by_index.is_empty();
    let is_root = lexer.offset() == 0;
    let (mut left, mut indexes) = (place.by_key.len() + place.by_index.len(), 0..);
    lexer.eat(if is_array { b'[' } else { b'{' })?;
    let start = lexer.offset();
    // The root ends where the text does, so the scan can stop after its last place.
    while (left > 0 || !is_root)
        && lexer.has_next(if is_array { b']' } else { b'}' }, lexer.offset() == start)?
    {
        let inner = if is_array {
            let (index, next) = (indexes.next()?, place.by_index.get(place.by_index.len() - left));
            next.filter(|(own, _)| *own == index).map(|(_, inner)| inner)
        } else {
            let key = lexer.key()?;
            let at = place.by_key.binary_search_by(|(own, _)| rank(own).cmp(&rank(key)));
            at.ok().map(|at| &place.by_key[at].1)
        };
        let Some(inner) = inner else {
            lexer.skip_value()?;
            continue;
        };
        let from = lexer.offset();
        visit(inner, lexer, is_in_pinned || inner.is_pinned, on_found)?;
        on_found(Found::End(lexer.offset() - 1, &inner.members))?;
        if inner.is_pinned && !is_in_pinned {
            on_found(Found::Pinned(lexer.since(from)))?;
        }
        left = left.checked_sub(1)?;
    }
    (left == 0).then_some(())
}
