//! Walks and edits a module or fragment whose type is not known, as an inspector does.
//!
//! ```
//! use item_core::reflect::Kind;
//! use item_core::{Catalog, Handle, Item, StateModule};
//!
//! #[derive(Clone, Debug, PartialEq, StateModule)]
//! struct Fuse {
//!     /// How long it burns.
//!     #[item(max = 5000, unit = "ms")]
//!     time: u32,
//! }
//!
//! let catalog = Catalog::from_files([("items.toml", "[bomb]")])?;
//! let mut item = Item::new(Handle::new(1).unwrap(), catalog.get("bomb").unwrap().clone());
//! item.add(Fuse { time: 900 })?;
//!
//! let fuse = item.by_name("Fuse").unwrap().reflect()?;
//! let time = &fuse.children[0];
//! assert_eq!((time.kind, time.docs, time.unit), (Kind::Integer, "How long it burns.", Some("ms")));
//! assert_eq!((time.bounds.clone(), time.value.as_u64()), (Some(0.0..=5000.0), Some(900)));
//!
//! item.set_field("Fuse", &time.path, 1200)?;
//! assert!(item.set_field("Fuse", "time", 9000).is_err());
//! assert_eq!(item.get::<Fuse>(), Some(&Fuse { time: 1200 }));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::ops::RangeInclusive;

use item_model::{
    Field, Json, Layout, Length, Path, ProblemKind, Problems, Segment, Shape, VERSION_KEY, nearest,
};
use serde_json::Value;

use crate::codec::Context;
use crate::entry::Typed;
use crate::{EntryRef, Item, SaveError};

/// A module or fragment, or one value in it, with what its type says of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Its key, or its index in a list. That of the whole is the type's name.
    pub key: String,
    /// Such as `echoMods[2].tier`. That of the whole is empty.
    pub path: String,
    /// What kind of value it is, when it has one.
    pub kind: Kind,
    /// The name of its type, if that is a struct, an enum, a newtype or a string with a syntax, such as `Tag`.
    pub type_name: Option<&'static str>,
    /// Whether it can be null.
    pub is_optional: bool,
    /// The doc comment of its field, or else of its type.
    pub docs: &'static str,
    /// The unit of its numbers.
    pub unit: Option<&'static str>,
    /// The least and the greatest number, or length of a string, list or map. It is for a slider, and may be rounded.
    pub bounds: Option<RangeInclusive<f64>>,
    /// The names of an enum's variants.
    pub variants: Vec<&'static str>,
    /// What it takes, in words that follow "expected".
    pub expected: String,
    /// Its JSON, as it is saved.
    pub value: Value,
    /// Its fields, elements or entries, or the data of its variant.
    pub children: Vec<Node>,
    route: Path,
}

/// The kinds of [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer,
    /// A float, or a [`Decimal`](crate::Decimal).
    Number,
    /// A string, which may have a syntax.
    String,
    /// A list, a set or a tuple.
    List,
    /// A map.
    Map,
    /// A struct.
    Struct,
    /// One of its `variants`.
    Enum,
    /// A `foreign` type or raw JSON, which has no children.
    Opaque,
}

/// Why a field was not set. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FieldError(String);

impl Node {
    /// This node and all below it, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|node| waiting.extend(node.children.iter().rev()))
        })
    }

    /// The node with that path.
    pub fn at(&self, path: &str) -> Option<&Node> {
        self.walk()
            .find(|node| node.path == path)
            .or_else(|| self.walk().find(|node| node.path.eq_ignore_ascii_case(path)))
    }

    /// `field` is the nearest around it, whose unit it has.
    fn new(
        layout: &'static Layout,
        (whole, field): (&'static Shape, Option<&'static Field>),
        json: &Json,
        key: String,
        route: Path,
    ) -> Node {
        let inner = if let Shape::Option(inner) = layout.resolve(whole) { inner } else { whole };
        let (shape, own) = (
            layout.resolve_present(whole),
            field.filter(|field| std::ptr::eq(&field.shape, whole)),
        );
        let length = |Length { min, max }: &Length| {
            Some(*min as f64..=max.map_or(f64::INFINITY, |max| max as f64))
        };
        let (kind, bounds, variants) = match shape {
            Shape::Bool => (Kind::Bool, None, &[][..]),
            Shape::Integer(all) => {
                (Kind::Integer, Some(*all.start() as f64..=*all.end() as f64), &[][..])
            }
            Shape::Float(_, range) => (Kind::Number, Some(range.clone()), &[][..]),
            Shape::Decimal(range, _) => (
                Kind::Number,
                Some(range.start().count() as f64 / 1e6..=range.end().count() as f64 / 1e6),
                &[][..],
            ),
            Shape::String(own, _) => (Kind::String, length(own), &[][..]),
            Shape::Text(_) => (Kind::String, None, &[][..]),
            Shape::List(_, own) | Shape::Set(_, own) => (Kind::List, length(own), &[][..]),
            Shape::Tuple(positions) => {
                (Kind::List, length(&Length::exactly(positions.len())), &[][..])
            }
            Shape::Map { length: own, .. } => (Kind::Map, length(own), &[][..]),
            Shape::Struct(_) => (Kind::Struct, None, &[][..]),
            Shape::Enum(variants) => (Kind::Enum, None, &variants[..]),
            Shape::Union(union) => (Kind::Enum, None, &union.variants[..]),
            Shape::Foreign(_) | Shape::Option(_) | Shape::Named(_) => (Kind::Opaque, None, &[][..]),
        };
        let (type_name, type_docs) = match inner {
            Shape::Named(name) => (
                Some(name.trim_start_matches(item_model::RESERVED_PREFIX)),
                &*layout.types[name].docs,
            ),
            Shape::Text(text) => (Some(text.name()), ""),
            _ => (None, ""),
        };
        let case = layout.resolve_for(shape, json);
        let child = |segment: Segment, own: Option<&'static Field>, json: &Json| {
            let key = match &segment {
                Segment::Key(key) => key.clone(),
                Segment::Index(index) => index.to_string(),
            };
            Some(Node::new(
                layout,
                (layout.child_at(case, &segment)?, own.or(field)),
                json,
                key,
                route.join(segment),
            ))
        };
        let children = match case {
            _ if json.is_null() => Vec::new(),
            Shape::Struct(fields) => fields
                .iter()
                .filter_map(|own| {
                    child(
                        Segment::Key(own.key.clone()),
                        Some(own),
                        json.get(&own.key).unwrap_or(&Json::Null),
                    )
                })
                .collect(),
            _ => {
                let members =
                    json.members().iter().map(|(key, json)| (Segment::Key(key.clone()), json));
                members
                    .chain((0..).map(Segment::Index).zip(json.elements()))
                    .filter_map(|(segment, json)| child(segment, None, json))
                    .collect()
            }
        };
        Node {
            key,
            path: route.to_string(),
            kind,
            type_name,
            is_optional: !std::ptr::eq(inner, whole) || own.is_some_and(|own| own.omit_none),
            docs: own.map(|own| &*own.docs).filter(|docs| !docs.is_empty()).unwrap_or(type_docs),
            unit: field.and_then(|field| field.unit.as_ref()).map(|unit| unit.as_str()),
            bounds,
            variants: variants.iter().map(|variant| &*variant.name).collect(),
            expected: layout.expected(whole),
            value: json.to_value(),
            children,
            route,
        }
    }
}

fn tree(typed: &Typed) -> Result<(Json, Node), SaveError> {
    let mut data = Json::parse(&typed.to_json()?).expect("it was just written");
    data.remove(VERSION_KEY);
    let layout = &typed.info.described().layout;
    let node =
        Node::new(layout, (&layout.root, None), &data, typed.info.name.to_owned(), Path::default());
    Ok((data, node))
}

impl EntryRef<'_> {
    /// Its fields with their values. The [module's page](crate::reflect) has an example.
    ///
    /// # Errors
    ///
    /// If the value would not pass its schema.
    pub fn reflect(self) -> Result<Node, SaveError> {
        tree(self.0).map(|(_, node)| node)
    }
}

impl Item {
    /// Sets the value at the [`path`](Node::path) of a module. To add an element or a key, or to change a variant, set the
    /// value around it. The module is then as a load gives it: a field marked `skip` has its default.
    ///
    /// # Errors
    ///
    /// If the item has no such module or field, or the module would not pass its schema.
    pub fn set_field(
        &mut self,
        module: &str,
        path: &str,
        value: impl Into<Value>,
    ) -> Result<(), FieldError> {
        let refuse = |cause: &dyn std::fmt::Display| FieldError(format!("{module}: {cause}"));
        let EntryRef(old) = self
            .by_name(module)
            .ok_or_else(|| refuse(&"the item has no such module that this build can read"))?;
        let ((mut data, root), layout) =
            (tree(old).map_err(|error| refuse(&error))?, &old.info.described().layout);
        let node = root.at(path).ok_or_else(|| {
            let advice = nearest(path, root.walk().map(|node| &*node.path))
                .map(|near| format!("; did you mean {near:?}?"));
            refuse(&format_args!("it has no field {path:?}{}", advice.unwrap_or_default()))
        })?;
        put(
            &mut data,
            &node.route.0,
            Json::parse(&value.into().to_string()).map_err(|error| refuse(&error))?,
            layout,
            &layout.root,
        );
        let mut problems = Problems::default();
        layout.normalize(&layout.root, &mut data, &mut problems);
        if let Some(problem) = problems.iter().find(|problem| problem.kind != ProblemKind::Spelling)
        {
            return Err(refuse(problem));
        }
        let mut new = Typed::read(old.info, &data.to_string(), Context::new())
            .map_err(|problem| refuse(&problem))?;
        new.after_load();
        self.replace_value(new);
        Ok(())
    }
}

/// The route is that of a node.
fn put(json: &mut Json, route: &[Segment], value: Json, layout: &Layout, shape: &Shape) {
    let shape = layout.resolve_for(layout.resolve_present(shape), json);
    let [segment, rest @ ..] = route else { return *json = value };
    let inner = layout.child_at(shape, segment).unwrap_or(shape);
    match (segment, json) {
        (Segment::Key(key), json)
            if rest.is_empty()
                && value.is_null()
                && shape.fields().iter().any(|field| field.omit_none && field.key == *key) =>
        {
            drop(json.remove(key))
        }
        (Segment::Key(key), json) if rest.is_empty() => json.set(key, value),
        (Segment::Key(key), json) => {
            put(json.get_mut(key).expect("a node is there"), rest, value, layout, inner)
        }
        (Segment::Index(index), Json::Array(elements)) => {
            put(&mut elements[*index], rest, value, layout, inner)
        }
        (Segment::Index(_), _) => unreachable!("only a list has indexes"),
    }
}
