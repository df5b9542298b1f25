//! The newest version of every type in one layout, as generated types need it.
//!
//! Each schema file has its own copy of the types that it uses. Here equal copies are one type, and
//! different types of one name have different keys. Every struct and enum has a name, apart from the
//! fields of a variant.

use std::collections::{BTreeMap, HashMap, HashSet};

use item_core::__internal::{
    FOREIGN_PREFIX, Layout, NamedType, RESERVED_PREFIX, Role, Shape, foreign_references, reference,
    rewrite_references,
};

use super::names::{Scope, pascal_case};
use crate::Contract;
use crate::contract::History;

pub(crate) struct Model<'a> {
    /// Its root means nothing.
    pub layout: Layout,
    /// The modules, then the fragments. The key of each one's type is its name.
    pub stored: Vec<&'a History>,
}

impl<'a> Model<'a> {
    pub(crate) fn new(contract: &'a Contract) -> Model<'a> {
        let stored: Vec<&History> =
            contract.live(Role::Module).chain(contract.live(Role::Fragment)).collect();
        let layouts: Vec<Layout> =
            stored.iter().map(|history| with_names(history.latest().1)).collect();

        // For each name, the first layout that has each different type of it.
        let mut owners: HashMap<&str, Vec<&Layout>> = stored
            .iter()
            .zip(&layouts)
            .map(|(history, layout)| (&*history.name, vec![layout]))
            .collect();
        let mut types = BTreeMap::new();
        for layout in &layouts {
            let keys = layout.types.keys().map(|name| {
                let owners = owners.entry(name).or_default();
                let index = owners
                    .iter()
                    .position(|owner| is_same(name, owner, layout))
                    .unwrap_or_else(|| {
                        owners.push(layout);
                        owners.len() - 1
                    });
                (
                    name.as_str(),
                    if index == 0 { name.clone() } else { format!("{name}#{}", index + 1) },
                )
            });
            let keys: HashMap<&str, String> = keys.collect();
            for (name, named) in &layout.types {
                types.entry(keys[name.as_str()].clone()).or_insert_with(|| {
                    let mut named = named.clone();
                    rekey(&mut named.shape, &keys);
                    named
                });
            }
        }
        Model { layout: Layout { root: Shape::Bool, types }, stored }
    }

    /// The name that a type has in its schema files.
    pub(crate) fn name_of(key: &str) -> &str {
        key.split('#').next().unwrap_or(key)
    }

    /// A different identifier for each key. Modules and fragments choose first.
    pub(crate) fn identifiers(&self, scope: &mut Scope) -> HashMap<&str, String> {
        let mut identifiers = HashMap::new();
        for key in self.stored.iter().map(|history| &history.name).chain(self.layout.types.keys()) {
            let name = Model::name_of(key)
                .trim_start_matches(FOREIGN_PREFIX)
                .trim_start_matches(RESERVED_PREFIX);
            identifiers.entry(key.as_str()).or_insert_with(|| scope.claim(&pascal_case(name)));
        }
        identifiers
    }
}

/// The shapes directly inside one, each with the key or variant that it belongs to.
fn parts(shape: &mut Shape) -> Vec<(&str, &mut Shape)> {
    match shape {
        Shape::Option(inner) | Shape::List(inner, _) | Shape::Set(inner, _) => vec![("", inner)],
        Shape::Map { key, value, .. } => vec![("Key", key), ("", value)],
        Shape::Struct(fields) => {
            fields.iter_mut().map(|field| (field.key.as_str(), &mut field.shape)).collect()
        }
        Shape::Enum(variants) => {
            variants.iter_mut().filter_map(|v| Some((v.name.as_str(), v.data.as_mut()?))).collect()
        }
        _ => Vec::new(),
    }
}

/// The names that a shape refers to.
pub(crate) fn references(shape: &Shape) -> Vec<String> {
    match shape {
        Shape::Named(name) => vec![name.clone()],
        Shape::Foreign(schema) => foreign_references(schema),
        Shape::Option(inner) | Shape::List(inner, _) | Shape::Set(inner, _) => references(inner),
        Shape::Map { key, value, .. } => [references(key), references(value)].concat(),
        Shape::Struct(fields) => fields.iter().flat_map(|field| references(&field.shape)).collect(),
        Shape::Enum(variants) => {
            variants.iter().filter_map(|v| v.data.as_ref()).flat_map(references).collect()
        }
        _ => Vec::new(),
    }
}

fn is_same(name: &str, a: &Layout, b: &Layout) -> bool {
    let (mut waiting, mut seen) = (vec![name.to_owned()], HashSet::new());
    while let Some(name) = waiting.pop() {
        match a.types.get(&name) {
            Some(named) if Some(named) == b.types.get(&name) => {
                waiting.extend(
                    references(&named.shape).into_iter().filter(|name| seen.insert(name.clone())),
                );
            }
            _ => return false,
        }
    }
    true
}

fn rekey(shape: &mut Shape, keys: &HashMap<&str, String>) {
    match shape {
        Shape::Named(name) => name.clone_from(&keys[name.as_str()]),
        Shape::Foreign(schema) => rewrite_references(schema, &mut |name| reference(&keys[name])),
        _ => parts(shape).into_iter().for_each(|(_, part)| rekey(part, keys)),
    }
}

/// Names the structs and enums that a file written by hand has in place, after where they are.
pub(crate) fn with_names(layout: &Layout) -> Layout {
    fn name_parts(
        shape: &mut Shape,
        name: &str,
        scope: &mut Scope,
        types: &mut BTreeMap<String, NamedType>,
    ) {
        let is_enum = matches!(shape, Shape::Enum(_));
        for (label, part) in parts(shape) {
            let name = if label.is_empty() {
                name.to_owned()
            } else {
                format!("{name}{}", pascal_case(label))
            };
            name_parts(part, &name, scope, types);
            if matches!(part, Shape::Enum(_)) || matches!(part, Shape::Struct(_)) && !is_enum {
                let name =
                    scope.claim(&name[name.ceil_char_boundary(name.len().saturating_sub(90))..]);
                let shape = std::mem::replace(part, Shape::Named(name.clone()));
                types.insert(name, NamedType { docs: String::new(), shape });
            }
        }
    }
    let mut scope = Scope::new(layout.types.keys().map(String::as_str));
    let (mut layout, mut more) = (layout.clone(), BTreeMap::new());
    for (name, named) in &mut layout.types {
        name_parts(&mut named.shape, name, &mut scope, &mut more);
    }
    layout.types.append(&mut more);
    layout
}
