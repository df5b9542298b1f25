//! The fast path: entries of known types, read straight into their values.
//!
//! It takes either order of keys, most other spellings, unknown keys in the data, and older versions whose
//! steps only edit that data. It may refuse anything, and never says why. What it accepts, the careful path
//! must read the same.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use item_model::{
    DATA_KEY, ENTRY_DEPTH, Json, Lexer, MAX_DEPTH, MAX_ENTRIES, NAME_KEY, Problems,
    nests_deeper_than, take_version,
};
use memchr::memmem::Finder;

use super::Loader;
use crate::codec::Context;
use crate::codec::direct::Parser;
use crate::entry::{Entry, Typed};
use crate::type_info::TypeInfo;

const DATA_LEVELS: usize = MAX_DEPTH - ENTRY_DEPTH;

/// The end of `"StructName"` and of Unreal's `"structName"`.
const NAME_TAIL: &str = "tructName\"";

static NAME_FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(NAME_TAIL));

pub(super) struct Read<'a> {
    /// The `StructName`, as it is spelled.
    pub name: Cow<'a, str>,
    pub typed: Typed,
}

/// Reads a list. The `after_load` functions run only once every entry has been read.
pub(crate) fn list(text: &str, loader: Loader<'_>) -> Option<Vec<Entry>> {
    let mut parser = Parser::new(text, true);
    let mut entries = Vec::<Entry>::new();
    parser.lexer.eat(b'[')?;
    while parser.lexer.has_next(b']', entries.is_empty())? {
        let Read { typed, .. } = entry(&mut parser, loader)?;
        if entries.len() == MAX_ENTRIES || entries.iter().any(|entry| entry.is(typed.id)) {
            return None;
        }
        entries.push(Entry::Typed(typed));
    }
    parser.lexer.end()?;
    entries.iter_mut().filter_map(Entry::typed_mut).for_each(Typed::after_load);
    Some(entries)
}

#[inline(always)]
pub(super) fn entry<'a>(parser: &mut Parser<'a>, loader: Loader<'_>) -> Option<Read<'a>> {
    let lexer = &mut parser.lexer;
    lexer.eat(b'{')?;
    let (name, ahead) = match key(lexer, NAME_KEY) {
        Some(()) => (lexer.kept_string().filter(|_| lexer.eat(b',').is_some())?, None),
        None => name_ahead(lexer).map(|(name, place)| (name, Some(place)))?,
    };
    let info = loader.find_current(&name).filter(|info| info.described().reads_fast)?;
    key(lexer, DATA_KEY)?;
    let start = lexer.offset();
    let typed = match value(parser, info, Some(info.version)) {
        Some(typed) => typed,
        None => migrated(&mut parser.lexer, start, info)?,
    };
    let lexer = &mut parser.lexer;
    if let Some(place) = ahead {
        lexer.eat(b',')?;
        lexer.peek();
        if lexer.offset() != place.start {
            return None;
        }
        lexer.seek(place.end);
    }
    lexer.eat(b'}').map(|()| Read { name, typed })
}

/// Searches ahead for the next `StructName`, and gives its value and the offsets of its member. The match may lie
/// inside the data, so the caller has to check that it is the member right after the data.
#[inline]
fn name_ahead<'a>(lexer: &mut Lexer<'a>) -> Option<(Cow<'a, str>, Range<usize>)> {
    let here = lexer.offset();
    let start = (here + NAME_FINDER.find(lexer.rest())?).checked_sub(2)?;
    lexer.seek(start);
    key(lexer, NAME_KEY)?;
    let (name, end) = (lexer.kept_string()?, lexer.offset());
    lexer.seek(here);
    Some((name, start..end))
}

/// Takes this key in any case, with its colon. If another key comes next, the lexer stays before it.
#[inline(always)]
fn key(lexer: &mut Lexer<'_>, key: &str) -> Option<()> {
    lexer.peek();
    let [b'"', spelled @ .., b'"'] = lexer.rest().get(..key.len() + 2)? else { return None };
    if spelled != key.as_bytes() && !spelled.eq_ignore_ascii_case(key.as_bytes()) {
        return None;
    }
    let start = lexer.offset();
    lexer.seek(start + key.len() + 2);
    lexer.eat(b':').or_else(|| {
        lexer.seek(start);
        None
    })
}

/// Reads an entry's data. `version` is the `schemaVersion` that the text must have, if any.
#[inline(always)]
fn value(parser: &mut Parser<'_>, info: &'static TypeInfo, version: Option<u8>) -> Option<Typed> {
    let (start, cx) = (parser.lexer.offset(), Context::entry(version));
    let mut typed = Typed::new(info, (info.read)(parser, &cx).ok()?);
    if let Some(skipped) = cx.into_skipped() {
        let text = parser.lexer.since(start);
        let stray_keys = info.described().stray_keys.last()?;
        let is_unmixed = |data: Json| stray_keys.find(&data).is_none();
        if nests_deeper_than(text, DATA_LEVELS)
            || !(stray_keys.paths().is_empty() || Json::parse(text).is_ok_and(is_unmixed))
        {
            return None;
        }
        typed.keep_unknown_keys_in(text, skipped);
    }
    Some(typed)
}

/// Reads data at an older version, by running the steps on a tree. The parser takes every spelling that the steps
/// leave, so the tree is not normalized.
#[inline(never)]
fn migrated(lexer: &mut Lexer<'_>, start: usize, info: &'static TypeInfo) -> Option<Typed> {
    lexer.seek(start);
    let versions = info.described().plain_since..info.version;
    if versions.is_empty() {
        return None;
    }
    let Json::Object(mut members) = lexer.tree(DATA_LEVELS)? else { return None };
    let mut problems = Problems::default();
    let version = u8::try_from(take_version(&mut members, &mut problems)?).ok()?;
    if !versions.contains(&version) || problems.first_fatal().is_some() {
        return None;
    }

    let mut data = Json::Object(members);
    if info.described().stray_keys[usize::from(version) - 1].find(&data).is_some() {
        return None;
    }
    let mut steps = info.lineage().after(version).iter().flat_map(|migration| &migration.steps);
    steps.try_for_each(|step| step.apply(&mut data)).ok()?;
    let mut text = String::with_capacity(2 * (lexer.offset() - start));
    data.print(&mut text);
    value(&mut Parser::new(&text, true), info, None)
}
