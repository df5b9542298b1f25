//! A module as rules see it.
//!
//! Defaults are filled in and unknown keys left out. Tags are in lower case, and sets and maps sorted.
//! Whatever has an order is an integer with that order: a time is its microseconds, and a float or
//! a decimal is the rank of its double. Raw JSON is a string that only equal values share.

use std::borrow::Cow;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use item_model::time::{parse_duration, parse_instant, parse_timespan};
use item_model::{
    Exact, Field, Json, Layout, Native, Shape, Text, VERSION_KEY, integer_from_text, same_text,
};

/// An object with more keys than this is sorted by key, so that it can be searched by halves.
const FEW_KEYS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Integer(i128),
    String(&'a str),
    List(&'a [Value<'a>]),
    Object(&'a [(&'a str, Value<'a>)]),
}

impl<'a> Value<'a> {
    pub(super) fn get(&self, key: &str) -> Option<&'a Value<'a>> {
        let Value::Object(members) = *self else { return None };
        let index = match members.len() {
            ..=FEW_KEYS => members.iter().position(|(own, _)| same_text(own, key)),
            _ => members.binary_search_by_key(&key, |(own, _)| own).ok(),
        };
        Some(&members[index?].1)
    }

    /// `text` is valid for its kind.
    pub(super) fn of_text(kind: Text, text: &'a str, arena: &'a Bump) -> Option<Value<'a>> {
        Some(match kind.native() {
            Native::Tag | Native::Uuid => {
                let folded = arena.alloc_str(text);
                folded.make_ascii_lowercase();
                Value::String(folded)
            }
            Native::Instant => Value::Integer(parse_instant(text)?.div_euclid(1000)),
            Native::Duration => Value::Integer(parse_duration(text)? / 1000),
            Native::Timespan => Value::Integer((parse_timespan(text)? / 10).into()),
            Native::String | Native::Integer | Native::Guid | Native::Date => Value::String(text),
        })
    }
}

/// An integer with the same order as the double. The bits of a positive double rise with its value.
pub(super) fn rank(value: f64) -> i128 {
    let size = i128::from(value.abs().to_bits());
    if value < 0.0 { -size } else { size }
}

/// A JSON value, either in a payload's text or in a tree. An accessor for another type gives nothing.
pub(crate) trait Source<'a>: Copy {
    fn is_null(self) -> bool;
    fn boolean(self) -> Option<bool>;
    /// The text of a number.
    fn number(self) -> Option<&'a str>;
    fn string(self) -> Option<Cow<'a, str>>;
    fn elements(self) -> impl Iterator<Item = Self>;
    fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)>;
    /// See [`Json::identity`].
    fn identity(self) -> Option<String>;
}

impl<'a> Source<'a> for &'a Json {
    fn is_null(self) -> bool {
        Json::is_null(self)
    }

    fn boolean(self) -> Option<bool> {
        if let Json::Bool(value) = self { Some(*value) } else { None }
    }

    fn number(self) -> Option<&'a str> {
        if let Json::Number(text) = self { Some(text) } else { None }
    }

    fn string(self) -> Option<Cow<'a, str>> {
        self.as_str().map(Cow::Borrowed)
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        Json::elements(self).iter()
    }

    fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        Json::members(self).iter().map(|(key, value)| (key.into(), value))
    }

    fn identity(self) -> Option<String> {
        Some(Json::identity(self))
    }
}

/// Makes values of data that is valid for a layout.
pub(crate) struct Reader<'a> {
    pub layout: &'a Layout,
    pub arena: &'a Bump,
}

impl<'a> Reader<'a> {
    /// `None` if the data has a key in another spelling, and has to be normalized first.
    pub fn module(&self, data: impl Source<'a>) -> Option<Value<'a>> {
        self.fields(self.layout.fields(), data, true)
    }

    fn value(&self, shape: &'a Shape, source: impl Source<'a>) -> Option<Value<'a>> {
        Some(match self.layout.resolve(shape) {
            Shape::Option(_) | Shape::Foreign(_) if source.is_null() => Value::Null,
            Shape::Option(inner) => self.value(inner, source)?,
            Shape::Bool => Value::Bool(source.boolean()?),
            Shape::Integer(_) => {
                let text = source.number()?;
                Value::Integer(integer_from_text(text).or_else(|| Exact::new(text).to_integer())?)
            }
            Shape::Float(precision, _) => Value::Integer(rank(precision.parse(source.number()?))),
            Shape::Decimal(..) => Value::Integer(rank(source.number()?.parse().ok()?)),
            Shape::String(..) => Value::String(self.kept(source.string()?)),
            Shape::Text(kind) => Value::of_text(*kind, self.kept(source.string()?), self.arena)?,
            Shape::List(of, _) => {
                Value::List(self.all(source.elements().map(|one| self.value(of, one)))?)
            }
            Shape::Set(of, _) => {
                let elements = self.all(source.elements().map(|one| self.value(of, one)))?;
                elements.sort_unstable();
                Value::List(elements)
            }
            Shape::Tuple(positions) => {
                let pairs = positions.iter().zip(source.elements());
                Value::List(self.all(pairs.map(|(shape, one)| self.value(shape, one)))?)
            }
            Shape::Map { key, value, .. } => {
                let members = source.members();
                let members = self.all(members.map(|(name, one)| {
                    Some((self.key(key, self.kept(name))?, self.value(value, one)?))
                }))?;
                members.sort_unstable_by_key(|(key, _)| *key);
                Value::Object(members)
            }
            Shape::Struct(fields) => self.fields(fields, source, false)?,
            Shape::Enum(variants) => match source.string() {
                Some(name) => Value::String(self.kept(name)),
                None => {
                    let (name, data) = source.members().next()?;
                    let variant = variants.iter().find(|variant| variant.name == name)?;
                    let data = self.value(variant.data.as_ref()?, data)?;
                    Value::Object(self.arena.alloc([(variant.name.as_str(), data)]))
                }
            },
            Shape::Union(union) => {
                let (_, tag) = source.members().find(|(key, _)| *key == union.tag)?;
                self.value(union.case(&tag.string()?)?, source)?
            }
            Shape::Foreign(_) | Shape::Named(_) => {
                Value::String(self.arena.alloc_str(&source.identity()?))
            }
        })
    }

    fn fields(
        &self,
        fields: &'a [Field],
        source: impl Source<'a>,
        has_version: bool,
    ) -> Option<Value<'a>> {
        // A member has no key until it is found.
        let members = self.arena.alloc_slice_fill_copy(fields.len(), ("", Value::Null));
        let mut next = 0;
        for (key, member) in source.members() {
            let is_it = |field: &Field| same_text(&field.key, &*key);
            let expected = fields.get(next).is_some_and(is_it).then_some(next);
            if let Some(index) = expected.or_else(|| fields.iter().position(is_it)) {
                next = index + 1;
                members[index] = (&fields[index].key, self.value(&fields[index].shape, member)?);
            } else if !(has_version && key == VERSION_KEY) {
                let known = fields.iter().map(|field| field.key.as_str());
                let mut known = known.chain(has_version.then_some(VERSION_KEY));
                if known.any(|own| own.eq_ignore_ascii_case(&key)) {
                    return None;
                }
            }
        }
        for (member, field) in members.iter_mut().zip(fields) {
            if !std::ptr::eq(member.0, field.key.as_str()) {
                let default = field.default.as_ref().map(|json| self.value(&field.shape, json));
                *member = (&field.key, default.unwrap_or(Some(Value::Null))?);
            }
        }
        if members.len() > FEW_KEYS {
            members.sort_unstable_by_key(|(key, _)| *key);
        }
        Some(Value::Object(members))
    }

    fn key(&self, shape: &'a Shape, key: &'a str) -> Option<&'a str> {
        let Shape::Text(kind) = self.layout.resolve(shape) else { return Some(key) };
        if let Value::String(key) = Value::of_text(*kind, key, self.arena)? {
            Some(key)
        } else {
            None
        }
    }

    fn kept(&self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        }
    }

    fn all<T>(&self, items: impl Iterator<Item = Option<T>>) -> Option<&'a mut [T]> {
        let mut all = ArenaVec::new_in(self.arena);
        for item in items {
            all.push(item?);
        }
        Some(all.into_bump_slice_mut())
    }
}
