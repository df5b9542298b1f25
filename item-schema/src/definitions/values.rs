//! The single values of a fragment, each at a dotted path such as `Value.prices.Gold`.
//!
//! Structs and maps are spread out, since a definition overrides those key by key. Anything else is one value. So is a
//! map inside a map, whose keys a path could not tell apart.

use std::sync::Arc;

use item_model::{Field, Json, Layout, Shape, Text};

use crate::contract::History;

/// The value of a fragment that has no other, which says that it is there.
pub(super) static PRESENT: Json = Json::Bool(true);

/// A fragment type at its newest version.
pub(crate) struct FragmentKind {
    pub name: String,
    pub version: u8,
    pub layout: Arc<Layout>,
    /// Whether any of its values can be text for players.
    pub has_texts: bool,
}

/// A value in effect.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub json: &'a Json,
    pub shape: &'a Shape,
    /// Whether no definition states it.
    pub is_default: bool,
}

impl FragmentKind {
    pub(super) fn new(history: &History) -> FragmentKind {
        fn has_texts(shape: &Shape) -> bool {
            *shape == Shape::Text(Text::Text)
                || shape.fields().iter().any(|field| field.is_translated)
                || shape.parts().into_iter().any(has_texts)
        }
        let (version, layout) = history.latest();
        let has_texts = layout.types.values().any(|named| has_texts(&named.shape));
        FragmentKind { name: history.name.clone(), version, layout: layout.clone(), has_texts }
    }

    pub(super) fn path(&self, keys: &[impl AsRef<str>]) -> String {
        keys.iter().fold(self.name.clone(), |path, key| path + "." + key.as_ref())
    }

    /// The path with its tags in lower case, so that it is the same for every spelling.
    pub(super) fn folded(&self, keys: &[impl AsRef<str>]) -> String {
        let (mut shape, mut path) = (&self.layout.root, self.name.clone());
        for key in keys.iter().map(AsRef::as_ref) {
            path.push('.');
            match self.has_tags(shape) {
                true => path += &key.to_ascii_lowercase(),
                false => path += key,
            }
            shape = self.layout.child(shape, Some(key)).unwrap_or(shape);
        }
        path
    }

    /// The shape at keys that the fragment has.
    #[cfg(feature = "sheets")]
    pub(super) fn shape_at(&self, keys: &[impl AsRef<str>]) -> &Shape {
        keys.iter().fold(&self.layout.root, |shape, key| {
            self.layout.child(shape, Some(key.as_ref())).unwrap_or(shape)
        })
    }

    fn has_tags(&self, map: &Shape) -> bool {
        matches!(self.layout.resolve_present(map), Shape::Map { key, .. } if self.layout.resolve(key).is_tag())
    }

    /// Where an object of that shape has a key.
    pub(super) fn position(&self, shape: &Shape, object: &Json, key: &str) -> Option<usize> {
        let has_tags = self.has_tags(shape);
        object
            .members()
            .iter()
            .position(|(own, _)| own == key || has_tags && own.eq_ignore_ascii_case(key))
    }

    /// What canonical data says at these keys, with no defaults. A null on the way counts.
    pub(super) fn stated<'a>(&self, data: &'a Json, keys: &[impl AsRef<str>]) -> Option<&'a Json> {
        let (mut shape, mut value) = (&self.layout.root, data);
        for key in keys.iter().map(AsRef::as_ref) {
            if value.is_null() {
                break;
            }
            value = &value.members()[self.position(shape, value, key)?].1;
            shape = self.layout.child(shape, Some(key))?;
        }
        Some(value)
    }

    /// The value in effect at these keys. Null is none.
    pub(super) fn value<'a>(
        &'a self,
        data: &'a Json,
        keys: &[impl AsRef<str>],
    ) -> Option<Value<'a>> {
        if keys.is_empty() {
            return Some(Value { json: &PRESENT, shape: &Shape::Bool, is_default: false });
        }
        let mut value = Value { json: data, shape: &self.layout.root, is_default: false };
        for key in keys.iter().map(AsRef::as_ref) {
            let shape = self.layout.child(value.shape, Some(key))?;
            value = match self.position(value.shape, value.json, key) {
                Some(at) => Value { json: &value.json.members()[at].1, shape, ..value },
                None => Value {
                    json: self.field(value.shape, key)?.default.as_ref()?,
                    shape,
                    is_default: true,
                },
            };
            if value.json.is_null() {
                return None;
            }
        }
        Some(value)
    }

    /// Each text for players that is not empty, by its path.
    pub(super) fn texts(&self, data: &Json) -> Vec<(String, String)> {
        if !self.has_texts {
            return Vec::new();
        }
        let whole = self.layout.completed(data);
        let texts = self.layout.texts(&self.name, whole.as_ref().unwrap_or(data)).into_iter();
        texts
            .filter(|(_, text)| !text.is_empty())
            .map(|(path, text)| (path, text.to_owned()))
            .collect()
    }

    pub(super) fn field<'a>(&'a self, shape: &'a Shape, key: &str) -> Option<&'a Field> {
        self.layout.resolve_present(shape).fields().iter().find(|field| field.key == key)
    }

    /// Each value in effect with its keys, in the order of the fields.
    pub(super) fn values<'a>(&'a self, data: &'a Json) -> Vec<(Vec<&'a str>, Value<'a>)> {
        let mut found = Vec::new();
        let root = Value { json: data, shape: &self.layout.root, is_default: false };
        self.spread(root, false, &mut Vec::new(), &mut found);
        if found.is_empty() {
            found.push((
                Vec::new(),
                Value { json: &PRESENT, shape: &Shape::Bool, is_default: false },
            ));
        }
        found
    }

    fn spread<'a>(
        &'a self,
        value: Value<'a>,
        is_in_map: bool,
        keys: &mut Vec<&'a str>,
        found: &mut Vec<(Vec<&'a str>, Value<'a>)>,
    ) {
        let mut inside = |key: &'a str, value, is_in_map| {
            keys.push(key);
            self.spread(value, is_in_map, keys, found);
            keys.pop();
        };
        match self.layout.resolve_present(value.shape) {
            _ if value.json.is_null() => {}
            Shape::Struct(fields) if !fields.is_empty() => {
                for Field { key, shape, default, .. } in fields {
                    match (value.json.get(key), default) {
                        (Some(json), _) => inside(key, Value { json, shape, ..value }, is_in_map),
                        (None, Some(json)) => {
                            inside(key, Value { json, shape, is_default: true }, is_in_map)
                        }
                        (None, None) => {}
                    }
                }
            }
            Shape::Map { value: shape, .. } if !is_in_map => {
                for (key, json) in value.json.members() {
                    inside(key, Value { json, shape, ..value }, true);
                }
            }
            _ if keys.is_empty() => {}
            _ => found.push((keys.clone(), value)),
        }
    }
}
