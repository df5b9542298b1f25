//! Gathers a layout from Rust types.

mod foreign;

use std::any::TypeId;
use std::collections::BTreeMap;

use item_model::{
    ANY_JSON, Constant, FOREIGN_PREFIX, Field, INTEGER_TYPES, Integers, Json, Layout, NamedType,
    Precision, RAW_PREFIX, RESERVED_PREFIX, Shape, Union, Variant, foreign_references,
};
use schemars::generate::SchemaSettings;
use schemars::transform::Transform;
use schemars::{Schema, SchemaGenerator};

/// Collects the named types as each derived type describes itself.
#[derive(Default)]
pub struct Builder {
    types: BTreeMap<String, NamedType>,
    seen: Vec<Seen>,
    generator: Option<SchemaGenerator>,
    problems: Vec<String>,
    /// Set by a type that has a field marked `skip`.
    pub skips_fields: bool,
    /// Set by a type that has a field marked `visible` or `visible_if`.
    pub hides_fields: bool,
}

/// Does nothing to a schema. It travels in a builder's generator, where a derived type inside a foreign one can find it.
#[derive(Clone, Default)]
pub(crate) struct Secrets {
    pub hides_fields: bool,
}

impl Transform for Secrets {
    fn transform(&mut self, _: &mut Schema) {}
}

impl Secrets {
    /// `None` if the generator is not a builder's.
    pub(crate) fn of(generator: &mut SchemaGenerator) -> Option<&mut Secrets> {
        generator.transforms_mut().find_map(|transform| transform.downcast_mut())
    }
}

struct Seen {
    id: TypeId,
    rust_name: &'static str,
    name: String,
}

impl Builder {
    /// Builds a layout, and returns it with the mistakes in the types that show only at run time. A layout with
    /// mistakes is usable, but must not become a contract.
    pub fn build(describe: impl FnOnce(&mut Builder) -> Shape) -> (Layout, Vec<String>) {
        let mut builder = Builder::default();
        let root = describe(&mut builder);
        if let Some(mut generator) = builder.generator.take() {
            for (name, schema) in generator.take_definitions(true) {
                builder.types.insert(foreign::name(&name), foreign::adopt(&schema));
            }
        }
        builder.finish_unions();
        (Layout { root, types: builder.types }, builder.problems)
    }

    /// Adds the tag to each variant of a union, and inlines the fields of a variant that holds a struct. This runs
    /// last, because that struct can contain the union.
    fn finish_unions(&mut self) {
        let mut finished = Vec::new();
        for (name, named) in &self.types {
            let Shape::Union(Union { tag, variants }) = &named.shape else { continue };
            let variants = variants.iter().map(|variant| {
                let data = match &variant.data {
                    Some(Shape::Named(inner)) => Some(&self.types[inner].shape),
                    data => data.as_ref(),
                };
                let fields = data.map(Shape::fields).unwrap_or_default().to_vec();
                if fields.iter().any(|field| field.key.eq_ignore_ascii_case(tag)) {
                    let variant = &variant.name;
                    self.problems
                        .push(format!("in {name}, {variant} has a field with the key of the tag"));
                }
                (variant.name.clone(), variant.docs.clone(), fields)
            });
            finished.push((name.clone(), Union::new(tag, variants)));
        }
        for (name, union) in finished {
            self.types.entry(name).and_modify(|named| named.shape = Shape::Union(union));
        }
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

    /// Describes a field. `default` is the JSON of its default, if it has one.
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
        Field { docs: docs.to_owned(), default, ..Field::new(key, shape) }
    }

    /// A field with `omit_none`. `shape` is that of what its option holds.
    pub(crate) fn omitted_field(&mut self, key: &str, docs: &str, shape: Shape) -> Field {
        if matches!(shape, Shape::Option(_)) {
            self.problems.push(format!("`{key}` has an `Option` in an `Option`; use an enum"));
        }
        Field { docs: docs.to_owned(), omit_none: true, ..Field::new(key, shape) }
    }

    /// Adds a `unit` to a field. The derive has checked the unit's spelling.
    pub fn with_unit(field: Field, unit: &str, builder: &mut Builder) -> Field {
        if !builder.has(|layout| layout.numbers_in(&field.shape).is_some()) {
            builder.problems.push(format!(
                "`{}` has a `unit`, which is for a number, or an option, list or map of numbers",
                field.key
            ));
        }
        Field { unit: item_model::Unit::new(unit).ok(), ..field }
    }

    /// Marks a field as text for players.
    pub fn translated(field: Field, builder: &mut Builder) -> Field {
        if !builder.has(|layout| layout.holds_strings(&field.shape)) {
            builder.problems.push(format!(
                "`{}` has `translate`, which is for a string, or an option, list or map of strings",
                field.key
            ));
        }
        Field { is_translated: true, ..field }
    }

    /// Runs a test on the types so far.
    fn has(&mut self, test: impl FnOnce(&Layout) -> bool) -> bool {
        let layout = Layout { root: Shape::Bool, types: std::mem::take(&mut self.types) };
        let result = test(&layout);
        self.types = layout.types;
        result
    }

    pub fn structure(fields: &mut [Field]) -> Shape {
        Shape::Struct(fields.to_vec())
    }

    pub fn variant(name: &str, docs: &str, data: Option<Shape>) -> Variant {
        Variant::new(name, docs, data)
    }

    pub fn enumeration(variants: &mut [Variant]) -> Shape {
        variants.sort_by_key(|variant| variant.data.is_some());
        Shape::Enum(variants.to_vec())
    }

    pub fn numbered(variants: &mut [Variant], numbers: &[i64]) -> Shape {
        variants
            .iter_mut()
            .zip(numbers)
            .for_each(|(variant, number)| variant.number = Some(*number));
        Shape::Enum(variants.to_vec())
    }

    pub fn union(tag: &str, variants: &mut [Variant]) -> Shape {
        Shape::Union(Union { tag: tag.to_owned(), variants: variants.to_vec() })
    }

    pub fn integers(variants: &mut [Variant], numbers: &[i64]) -> Shape {
        let constants = variants.iter().zip(numbers).map(|(Variant { name, docs, .. }, number)| {
            Constant { name: name.clone(), docs: docs.clone(), value: (*number).into() }
        });
        Shape::Integer(Integers::named(constants.collect()))
    }

    /// Raw JSON, with the `raw_schema` that generated code may give it.
    pub(crate) fn raw(&mut self, schema: Option<&str>) -> Shape {
        let given = schema.and_then(|text| Json::parse(text).ok()).unwrap_or_default();
        let is_sound =
            given.members().first().is_some_and(|(name, _)| name.starts_with(RAW_PREFIX))
                && given.members().iter().all(|(name, own)| {
                    name.starts_with(FOREIGN_PREFIX)
                        && foreign_references(own).iter().all(|inner| given.get(inner).is_some())
                });
        if schema.is_some() && !is_sound {
            self.problems.push("a `raw_schema` is not as `items gen rust` writes it".to_owned());
        }
        let definitions =
            if is_sound { given } else { Json::object([(ANY_JSON, Json::object([]))]) };
        for (name, schema) in definitions.members() {
            let named = NamedType { docs: String::new(), shape: Shape::Foreign(schema.clone()) };
            if self.types.insert(name.clone(), named.clone()).is_some_and(|other| other != named) {
                self.problems.push(format!("two raw values are both named {name}"));
            }
        }
        Shape::Named(definitions.members()[0].0.clone())
    }

    pub(crate) fn foreign(
        &mut self,
        name: &str,
        describe: fn(&mut SchemaGenerator) -> Schema,
    ) -> Shape {
        let generator = self.generator.get_or_insert_with(|| {
            SchemaSettings::draft07().with_transform(Secrets::default()).into()
        });
        let mut schema = describe(generator);
        self.hides_fields |= Secrets::of(generator).is_some_and(|secrets| secrets.hides_fields);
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
                let known =
                    INTEGER_TYPES.iter().find(|(_, full)| *shape == Shape::integer(full.clone()));
                // A type argument has no attributes, so an integer with a narrower range is a `NonZero`.
                let kind = || format!("NonZero{}", range.end());
                known.map_or_else(kind, |(name, _)| name.to_uppercase())
            }
            Shape::Float(Precision::Single, _) => "F32".to_owned(),
            Shape::Float(Precision::Double, _) => "F64".to_owned(),
            Shape::Decimal(..) => "Decimal".to_owned(),
            Shape::String(length, _) if length.max == Some(1) => "Char".to_owned(),
            Shape::String(..) => "String".to_owned(),
            Shape::Tuple(positions) => positions.iter().map(label).collect::<String>() + "Tuple",
            Shape::Text(text) => text.name().to_owned(),
            Shape::Option(inner) => format!("Optional{}", label(inner)),
            Shape::List(element, length) => match length.max {
                Some(count) => format!("{}Array{count}", label(element)),
                None => format!("{}List", label(element)),
            },
            Shape::Set(element, _) => format!("{}Set", label(element)),
            Shape::Map { key, value, .. } => format!("{}To{}Map", label(key), label(value)),
            Shape::Named(name) if name == ANY_JSON => "RawJson".to_owned(),
            Shape::Named(name) => name.trim_start_matches(RESERVED_PREFIX).to_owned(),
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) | Shape::Foreign(_) => {
                "Value".to_owned()
            }
        }
    }
}
