//! OpenAPI 3.1 components, from which other projects' generators make types.
//!
//! The bundles select a module by `if`, which gives validators clear errors and generators nothing. Here a
//! choice is a `oneOf` with a discriminator, and a constraint that a generator would choke on is left out.

use std::collections::{BTreeMap, HashMap, HashSet};

use item_model::keywords::{between, counted, typed};
use item_model::{
    Among, DATA_KEY, Field, Integers, Json, Length, MAX_ENTRIES, NAME_KEY, Precision, Role, Scope,
    Shape, Union, VERSION_KEY, Variant, pascal_case, references, rewrite_references,
    subschemas_mut,
};

use super::Generated;
use crate::Contract;
use crate::names::model::Model;

const ANY_MODULE: &str = "StateModule";
const LIST: &str = "StateModules";

/// `openapi.json`, with a component for the newest version of every type.
pub fn openapi(contract: &Contract) -> Generated {
    let model = Model::new(contract);
    let mut scope = Scope::new([ANY_MODULE, LIST]);
    let mut identifiers = Vec::from_iter(model.identifiers(&mut Scope::new([])));
    identifiers.sort_by_key(|(key, name)| (!name.is_ascii(), *key));
    let names =
        identifiers.into_iter().map(|(key, name)| (key, scope.claim(&legal(&name)))).collect();
    let mut writer = Writer { names, scope, components: BTreeMap::new() };

    let modules =
        Vec::from_iter(model.stored.iter().filter(|history| history.role == Role::Module));
    let parts: HashSet<String> =
        model.layout.types.values().flat_map(|named| references(&named.shape)).collect();
    let versions: HashMap<&str, u8> =
        modules.iter().map(|one| (&*one.name, one.latest().0)).collect();
    let mut entries = Vec::new();
    for (key, named) in &model.layout.types {
        let name = writer.names[key.as_str()].clone();
        let schema = described(writer.schema(&named.shape, &name), &named.docs);
        let Some(version) = versions.get(key.as_str()) else {
            writer.components.insert(name, schema);
            continue;
        };
        // As a field of another type, a module has no version.
        let mut data = name.clone();
        if parts.contains(key) {
            writer.components.insert(name.clone(), schema.clone());
            data = writer.scope.claim(&format!("{name}Data"));
        }
        writer.components.insert(data.clone(), stamped(schema, *version));
        let properties =
            vec![(NAME_KEY, constant("string", key.as_str().into())), (DATA_KEY, to(&data))];
        let entry = writer.add(&format!("{name}Entry"), object(properties, [NAME_KEY, DATA_KEY]));
        entries.push((key.as_str(), entry));
    }
    let list = Json::object([
        ("description", "The state modules of one item, each at its newest version.".into()),
        ("type", "array".into()),
        ("maxItems", if entries.is_empty() { 0 } else { MAX_ENTRIES }.into()),
        ("items", to(ANY_MODULE)),
    ]);
    let any = if entries.is_empty() { typed("object") } else { choice(NAME_KEY, &entries) };
    writer.components.extend([(ANY_MODULE.to_owned(), any), (LIST.to_owned(), list)]);

    let document = Json::object([
        ("openapi", "3.1.0".into()),
        ("info", Json::object([("title", "Items".into()), ("version", "1".into())])),
        ("paths", Json::object([])),
        (
            "components",
            Json::object([("schemas", Json::Object(writer.components.into_iter().collect()))]),
        ),
    ]);
    let mut files = Generated::new("openapi", super::JSON_COMMENT);
    files.add("openapi.json", document.pretty()[1..].trim_start_matches('\n'));
    files
}

/// A component's name may have only ASCII.
fn legal(identifier: &str) -> String {
    let spell =
        |c: char| if c.is_ascii() { c.to_string() } else { format!("U{:04X}", u32::from(c)) };
    identifier.chars().map(spell).collect()
}

struct Writer<'a> {
    names: HashMap<&'a str, String>,
    scope: Scope,
    components: BTreeMap<String, Json>,
}

impl Writer<'_> {
    /// Gives the name that the component got.
    fn add(&mut self, wanted: &str, schema: Json) -> String {
        let name = self.scope.claim(&legal(wanted));
        self.components.insert(name.clone(), schema);
        name
    }

    /// `owner` starts the names of the components that the shape needs.
    fn schema(&mut self, shape: &Shape, owner: &str) -> Json {
        match shape {
            Shape::Bool => typed("boolean"),
            Shape::Integer(integers) => integer(integers),
            Shape::Float(precision, range) => {
                let mut schema = typed("number");
                schema.set(
                    "format",
                    if *precision == Precision::Single { "float" } else { "double" },
                );
                let all = precision.range();
                for (key, bound, end) in
                    [("minimum", range.start(), all.start()), ("maximum", range.end(), all.end())]
                {
                    if bound != end {
                        schema.set(key, Json::Number(precision.print(*bound)));
                    }
                }
                schema
            }
            Shape::Decimal(range, _) => between("number", range.start(), range.end()),
            Shape::String(length, pattern) => {
                let mut schema = counted(typed("string"), *length, "Length");
                pattern.iter().for_each(|pattern| schema.set("pattern", pattern.as_str()));
                schema
            }
            // Generators turn a format into a type of its own, to which no pattern applies.
            Shape::Text(text) => match text.rule().format {
                Some(format) => with(typed("string"), "format", format),
                None => with(typed("string"), "pattern", (text.rule().pattern)()),
            },
            Shape::Option(of) => {
                Json::object([("anyOf", Json::array([self.schema(of, owner), typed("null")]))])
            }
            Shape::List(of, length) | Shape::Set(of, length) => {
                counted(with(typed("array"), "items", self.schema(of, owner)), *length, "Items")
            }
            Shape::Tuple(positions) => {
                let items = Json::array(positions.iter().map(|one| self.schema(one, owner)));
                counted(
                    with(typed("array"), "prefixItems", items),
                    Length::exactly(positions.len()),
                    "Items",
                )
            }
            Shape::Map { value, length, .. } => {
                let values = self.schema(value, owner);
                counted(
                    with(typed("object"), "additionalProperties", values),
                    *length,
                    "Properties",
                )
            }
            Shape::Struct(fields) => self.structure(fields, owner),
            Shape::Enum(variants) => self.enumeration(variants, owner),
            Shape::Union(union) => self.union(union, owner),
            Shape::Named(key) => to(&self.names[key.as_str()]),
            Shape::Foreign(Json::Bool(true)) => Json::object([]),
            Shape::Foreign(schema) => {
                let mut schema = schema.clone();
                rewrite_references(&mut schema, &mut |key| pointer(&self.names[key]));
                to_draft_2020(&mut schema);
                schema
            }
        }
    }

    fn structure(&mut self, fields: &[Field], owner: &str) -> Json {
        let properties = fields.iter().map(|field| {
            let mut schema = described(self.schema(&field.shape, owner), &field.docs_with_unit());
            field.default.iter().for_each(|default| schema.set("default", default.clone()));
            (field.key.as_str(), schema)
        });
        let required = fields.iter().filter(|field| field.is_required());
        object(properties.collect(), required.map(|field| field.key.as_str()))
    }

    fn enumeration(&mut self, variants: &[Variant], owner: &str) -> Json {
        let plain = variants.iter().filter(|one| one.data.is_none()).map(|one| one.name.as_str());
        let mut choices = match Vec::from_iter(plain)[..] {
            [] => Vec::new(),
            [name] => vec![constant("string", name.into())],
            ref names => vec![with(typed("string"), "enum", Json::array(names.iter().copied()))],
        };
        for Variant { name, docs, data, .. } in variants {
            let Some(data) = data else { continue };
            let own = format!("{owner}{}", pascal_case(name));
            let schema = object(vec![(name, self.schema(data, &own))], [name.as_str()]);
            choices.push(to(&self.add(&own, described(schema, docs))));
        }
        if choices.len() == 1 {
            choices.remove(0)
        } else {
            Json::object([("oneOf", Json::Array(choices))])
        }
    }

    fn union(&mut self, union: &Union, owner: &str) -> Json {
        let cases = union.cases().map(|(Variant { name, docs, .. }, case)| {
            let own = format!("{owner}{}", pascal_case(name));
            let schema = described(self.schema(case, &own), docs);
            (name.as_str(), self.add(&own, schema))
        });
        choice(&union.tag, &Vec::from_iter(cases))
    }
}

/// Each case is a value of `key`, with the name of its component.
fn choice(key: &str, cases: &[(&str, String)]) -> Json {
    let mapping = Json::object(cases.iter().map(|(value, name)| (*value, pointer(name).into())));
    Json::object([
        ("oneOf", Json::array(cases.iter().map(|(_, name)| to(name)))),
        ("discriminator", Json::object([("propertyName", key.into()), ("mapping", mapping)])),
    ])
}

/// A closed object, since a generated type would drop an unknown key in silence.
fn object<'k>(properties: Vec<(&str, Json)>, required: impl IntoIterator<Item = &'k str>) -> Json {
    let schema = with(typed("object"), "properties", Json::object(properties));
    with(with(schema, "required", Json::array(required)), "additionalProperties", false)
}

fn stamped(mut data: Json, version: u8) -> Json {
    if let Some(Json::Object(properties)) = data.get_mut("properties") {
        properties.insert(0, (VERSION_KEY.to_owned(), constant("integer", Json::integer(version))));
    }
    if let Some(Json::Array(required)) = data.get_mut("required") {
        required.insert(0, VERSION_KEY.into());
    }
    data
}

fn integer(integers: &Integers) -> Json {
    let (min, max) = (*integers.start(), *integers.end());
    if integers.constants().is_some() {
        return with(typed("integer"), "enum", Json::array(integers.iter().map(Json::integer)));
    }
    let format = match (i32::try_from(min).and(i32::try_from(max)), i64::try_from(max)) {
        (Ok(_), _) => "int32",
        (_, Ok(_)) => "int64",
        _ => "uint64",
    };
    let schema = with(between("integer", min, max), "format", format);
    if let Among::Multiples(step) = integers.among {
        with(schema, "multipleOf", Json::integer(step))
    } else {
        schema
    }
}

/// Renames the keywords of draft-07 that mean something else in OpenAPI 3.1.
fn to_draft_2020(schema: &mut Json) {
    subschemas_mut(schema).into_iter().for_each(to_draft_2020);
    let rest = schema.remove("additionalItems");
    if let Some(positions @ Json::Array(_)) = schema.get("items").cloned() {
        schema.remove("items");
        schema.set("prefixItems", positions);
        rest.into_iter().for_each(|rest| schema.set("items", rest));
    }
    if let Some(Json::Object(all)) = schema.remove("dependencies") {
        let (keys, schemas) = all.into_iter().partition(|(_, one)| matches!(one, Json::Array(_)));
        schema.set("dependentRequired", Json::Object(keys));
        schema.set("dependentSchemas", Json::Object(schemas));
    }
}

fn pointer(name: &str) -> String {
    format!("#/components/schemas/{name}")
}

fn to(name: &str) -> Json {
    Json::object([("$ref", pointer(name).into())])
}

fn with(mut schema: Json, key: &str, value: impl Into<Json>) -> Json {
    schema.set(key, value);
    schema
}

fn constant(name: &str, value: Json) -> Json {
    with(typed(name), "const", value)
}

fn described(schema: Json, docs: &str) -> Json {
    if docs.is_empty() { schema } else { with(schema, "description", docs) }
}
