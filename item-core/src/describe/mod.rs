//! Gathers a layout from Rust types.

mod foreign;

use std::any::TypeId;
use std::collections::BTreeMap;

use item_model::{
    Field, INTEGER_TYPES, Json, Layout, NamedType, Precision, RESERVED_PREFIX, Shape, Variant,
};
use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};

/// What a derived type describes itself to.
pub struct Builder {
    types: BTreeMap<String, NamedType>,
    seen: Vec<Seen>,
    generator: Option<SchemaGenerator>,
    problems: Vec<String>,
    /// Set by a type that has a field marked `skip`.
    pub skips_fields: bool,
}

struct Seen {
    id: TypeId,
    rust_name: &'static str,
    name: String,
}

impl Builder {
    /// The layout, and the mistakes in the types that only show at run time. The layout is usable
    /// in spite of them, but must not become a contract.
    pub fn build(describe: impl FnOnce(&mut Builder) -> Shape) -> (Layout, Vec<String>) {
        let mut builder = Builder {
            types: BTreeMap::new(),
            seen: vec![],
            generator: None,
            problems: vec![],
            skips_fields: false,
        };
        let root = describe(&mut builder);
        if let Some(mut generator) = builder.generator.take() {
            for (name, schema) in generator.take_definitions(true) {
                builder.types.insert(foreign::name(&name), foreign::adopt(&schema));
            }
        }
        (Layout { root, types: builder.types }, builder.problems)
    }

    /// Describes a type once, however often it occurs. An instance of a generic type is named after
    /// its `arguments`, as in `RangeOfF32`.
    pub fn named(
        &mut self,
        (id, rust_name): (TypeId, &'static str),
        name: &str,
        arguments: &[Shape],
        docs: &str,
        describe: fn(&mut Builder) -> Shape,
    ) -> Shape {
        if let Some(seen) = self.seen.iter().find(|seen| seen.id == id) {
            return Shape::Named(seen.name.clone());
        }
        let mut name = match arguments {
            [] => name.to_owned(),
            _ => format!(
                "{name}Of{}",
                arguments.iter().map(Builder::label).collect::<Vec<_>>().join("And")
            ),
        };
        if let Some(other) = self.seen.iter().find(|seen| seen.name == name) {
            self.problems.push(format!(
                "`{}` and `{rust_name}` are both named {name}; give one `#[item(name = \"..\")]`",
                other.rust_name
            ));
            name = format!("{name}#{}", self.seen.len());
        }
        self.seen.push(Seen { id, rust_name, name: name.clone() });
        let shape = describe(self);
        self.types.insert(name.clone(), NamedType { docs: docs.to_owned(), shape });
        Shape::Named(name)
    }

    /// `default` is the JSON of the field's default, if it has one.
    pub(crate) fn field(
        &mut self,
        key: &str,
        docs: &str,
        shape: Shape,
        default: Option<Result<String, serde_json::Error>>,
    ) -> Field {
        let default = match default.map(|text| Json::parse(&text?)) {
            Some(Ok(default)) => Some(default),
            Some(Err(error)) => {
                self.problems.push(format!("the default of `{key}` cannot be saved: {error}"));
                None
            }
            None => matches!(shape, Shape::Option(_)).then_some(Json::Null),
        };
        Field { key: key.to_owned(), docs: docs.to_owned(), shape, default }
    }

    pub fn structure(fields: &mut [Field]) -> Shape {
        Shape::Struct(fields.to_vec())
    }

    pub fn variant(name: &str, docs: &str, data: Option<Shape>) -> Variant {
        Variant { name: name.to_owned(), docs: docs.to_owned(), data }
    }

    pub fn enumeration(variants: &mut [Variant]) -> Shape {
        variants.sort_by_key(|variant| variant.data.is_some());
        Shape::Enum(variants.to_vec())
    }

    pub(crate) fn foreign(
        &mut self,
        name: &str,
        describe: fn(&mut SchemaGenerator) -> Schema,
    ) -> Shape {
        let generator = self.generator.get_or_insert_with(|| SchemaSettings::draft07().into());
        let mut schema = describe(generator);
        if let Some(target) = schema.get("$ref").and_then(|target| target.as_str()) {
            return Shape::Named(foreign::name_of_reference(target));
        }
        generator.transforms_mut().for_each(|transform| transform.transform(&mut schema));
        let (name, named) = (foreign::name(name), foreign::adopt(schema.as_value()));
        if self.types.insert(name.clone(), named.clone()).is_some_and(|other| other != named) {
            self.problems.push(format!("two foreign types are both named {name}"));
        }
        Shape::Named(name)
    }

    /// A shape as part of a type's name.
    pub(crate) fn label(shape: &Shape) -> String {
        let label = Builder::label;
        match shape {
            Shape::Bool => "Bool".to_owned(),
            Shape::Integer(range) => {
                let known = INTEGER_TYPES.iter().find(|(_, full)| full == range);
                known.map_or("Integer".to_owned(), |(name, _)| name.to_uppercase())
            }
            Shape::Float(Precision::Single, _) => "F32".to_owned(),
            Shape::Float(Precision::Double, _) => "F64".to_owned(),
            Shape::Decimal(_) => "Decimal".to_owned(),
            Shape::String(_) => "String".to_owned(),
            Shape::Text(text) => text.name().to_owned(),
            Shape::Option(inner) => format!("Optional{}", label(inner)),
            Shape::List(element, length) => match length.max {
                Some(count) => format!("{}Array{count}", label(element)),
                None => format!("{}List", label(element)),
            },
            Shape::Set(element, _) => format!("{}Set", label(element)),
            Shape::Map { key, value, .. } => format!("{}To{}Map", label(key), label(value)),
            Shape::Named(name) => name.trim_start_matches(RESERVED_PREFIX).to_owned(),
            Shape::Struct(_) | Shape::Enum(_) | Shape::Foreign(_) => "Value".to_owned(),
        }
    }
}
