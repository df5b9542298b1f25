//! The newest version of every type in one layout, as generated types need it.
//!
//! Each schema file has its own copy of the types that it uses. Here equal copies are one type, and
//! different types of one name have different keys. Every struct and enum has a name, apart from the
//! fields of a variant.

use std::collections::{BTreeMap, HashMap, HashSet};

use item_model::{FOREIGN_PREFIX, Json, Layout, RESERVED_PREFIX, Role, Shape, Variant};

use crate::Contract;
use crate::contract::History;
use item_model::{Scope, pascal_case};
use item_model::{references, rename_references};

pub(crate) struct Model<'a> {
    /// All the types. Its root is a dummy.
    pub layout: Layout,
    /// The modules, then the fragments. The key of each one's type is its name.
    pub stored: Vec<&'a History>,
    /// For each module and fragment, the model's key for each type name in its schema.
    pub keys: Vec<HashMap<&'a str, String>>,
}

impl<'a> Model<'a> {
    pub(crate) fn new(contract: &'a Contract) -> Model<'a> {
        let stored: Vec<&History> =
            contract.live(Role::Module).chain(contract.live(Role::Fragment)).collect();
        let layouts: Vec<&Layout> = stored.iter().map(|history| &**history.latest().1).collect();

        // For each type name, one layout for each different type that has the name.
        let mut owners: HashMap<&str, Vec<&Layout>> = stored
            .iter()
            .zip(&layouts)
            .map(|(history, layout)| (&*history.name, vec![*layout]))
            .collect();
        let (mut types, mut all_keys) = (BTreeMap::new(), Vec::new());
        for layout in layouts {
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
                    rename_references(&mut named.shape, &|name| keys[name].clone());
                    named
                });
            }
            all_keys.push(keys);
        }
        Model { layout: Layout { root: Shape::Bool, types }, stored, keys: all_keys }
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

/// The variants that a language declares for an enum, an enum of integers or a union.
pub(crate) fn variants_of(shape: &Shape) -> Option<Vec<Variant>> {
    match shape {
        Shape::Enum(variants) => Some(variants.clone()),
        Shape::Union(union) => Some(union.declared()),
        Shape::Integer(integers) => {
            let constants = integers.constants()?.iter();
            Some(
                constants
                    .map(|one| Variant {
                        number: one.value.try_into().ok(),
                        ..Variant::new(&one.name, &one.docs, None)
                    })
                    .collect(),
            )
        }
        _ => None,
    }
}

/// Which of those variants a value is, and its data.
pub(crate) fn variant_of<'a>(shape: &Shape, value: &'a Json) -> Option<(usize, &'a Json)> {
    let (name, data) = match (shape, value.members()) {
        (Shape::Integer(integers), _) => {
            return Some((integers.iter().position(|own| Some(own) == value.as_integer())?, value));
        }
        (Shape::Union(union), _) => (value.get(&union.tag)?.as_str()?, value),
        (_, [(name, data)]) => (name.as_str(), data),
        _ => (value.as_str()?, value),
    };
    Some((variants_of(shape)?.iter().position(|variant| variant.name == name)?, data))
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
