//! What each part of a contract is called in generated code. The generators use these names, and the
//! check makes sure that they stay.

pub(crate) mod csharp;
pub(crate) mod model;
pub(crate) mod python;
pub(crate) mod rust;
pub(crate) mod sql;
pub(crate) mod typescript;

use std::collections::{BTreeMap, HashMap};

use item_model::{RAW_PREFIX, Role, Shape};

use self::model::{Model, variants_of};
use crate::Contract;

/// A set of identifiers that must differ from each other. Adding one can therefore rename another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Scope {
    /// Such as "C# property".
    pub kind: &'static str,
    /// The module and the type that they are in. Empty for the names of types and views.
    pub owner: [String; 2],
}

/// A module or fragment, and the type, key or variant in it.
pub(crate) type Part = (String, String);

pub(crate) type Identifiers = BTreeMap<Scope, BTreeMap<Part, String>>;

pub(crate) fn identifiers(contract: &Contract) -> Identifiers {
    let (model, mut all) = (Model::new(contract), Identifiers::new());
    let mut add = |kind, owner: [&str; 2], part: [&str; 2], identifier: &str| {
        let scope = all.entry(Scope { kind, owner: owner.map(str::to_owned) }).or_default();
        scope.insert(part.map(str::to_owned).into(), identifier.to_owned());
    };
    let python::Names { types: classes, cases } = python::Names::new(&model);
    let types: [(_, HashMap<_, _>); 4] = [
        ("C# type", csharp::type_names(&model)),
        ("Python class", classes),
        ("Rust type", rust::type_names(&model)),
        ("TypeScript type", typescript::type_names(&model)),
    ];
    for (history, keys) in model.stored.iter().zip(&model.keys) {
        let module = history.name.as_str();
        // No language has a type of its own for a raw value.
        for (name, key) in keys.iter().filter(|(name, _)| !name.starts_with(RAW_PREFIX)) {
            for (kind, identifiers) in &types {
                add(kind, ["", ""], [module, name], &identifiers[key.as_str()]);
            }
            let (owner, shape) = (&types[0].1[key.as_str()], &model.layout.types[key].shape);
            let variants = variants_of(shape).unwrap_or_default();
            for (variant, class) in
                variants.iter().zip(cases.get(key.as_str()).into_iter().flatten())
            {
                add("Python class", ["", ""], [module, &format!("{name}.{}", variant.name)], class);
            }
            for (kind, path, member, identifier) in members(owner, name, shape, false) {
                add(kind, [module, &path], [module, &format!("{path}.{member}")], &identifier);
            }
        }
        if history.role == Role::Module {
            for column in sql::columns(history.latest().1, sql::DEFAULT_KEY).unwrap_or_default() {
                add("SQL column", [module, ""], [module, &column.path], &column.name);
            }
        }
    }
    let modules: Vec<&str> = contract.module_names().into_iter().map(|(name, _)| name).collect();
    for (module, view) in
        modules.iter().zip(sql::view_names(&modules, sql::DEFAULT_TABLE, sql::DEFAULT_COLUMN))
    {
        add("SQL view", ["", ""], [module, module], &view);
    }
    all
}

/// The kind, owner, name and identifier of each member of the type `name`, which in C# is `owner`.
fn members(
    owner: &str,
    name: &str,
    shape: &Shape,
    is_variant: bool,
) -> Vec<(&'static str, String, String, String)> {
    let mut found = Vec::new();
    let variants = variants_of(shape);
    let (names, languages): (Vec<&str>, _) = match (shape, &variants) {
        (Shape::Struct(fields), _) => (
            fields.iter().map(|field| field.key.as_str()).collect(),
            [
                ("C# property", csharp::properties(owner, fields)),
                ("Python field", python::field_names(fields)),
                ("Rust field", rust::field_names(fields, is_variant).0),
            ],
        ),
        (_, Some(variants)) => {
            let cases = csharp::cases(owner, variants);
            for (variant, case) in variants.iter().zip(&cases) {
                let path = format!("{name}.{}", variant.name);
                found.extend(variant.data.iter().flat_map(|data| members(case, &path, data, true)));
            }
            (
                variants.iter().map(|variant| variant.name.as_str()).collect(),
                [
                    ("C# case", cases),
                    ("Python member", python::member_names(variants)),
                    ("Rust variant", rust::variant_names(variants)),
                ],
            )
        }
        _ => return found,
    };
    for (kind, identifiers) in languages {
        let pairs = names.iter().zip(identifiers);
        found.extend(
            pairs.map(|(member, identifier)| {
                (kind, name.to_owned(), (*member).to_owned(), identifier)
            }),
        );
    }
    found
}
