//! The contract as the reader needs it: the shape of every version, and the steps between them.

use std::collections::{BTreeMap, BTreeSet};

use item_model::{
    Among, Field, Integers, Json, Layout, Length, Migration, Native, Precision, Role, Shape, Text,
    TextRule, Union, Variant, foreign_references, reference, referent, rewrite_references,
    subschemas_mut,
};

use super::names::{Names, Place, integer_type, key_shape};
use super::text::{declaration, indent, json_literal, listed, literal};
use crate::contract::History;
use crate::generate::views;
use crate::names::csharp::{cases, has_data, properties};
use crate::names::model::Model;
use crate::{Contract, Error};
use item_model::{Scope, pascal_case};

const SQUARE: (char, char) = ('[', ']');
const CURLY: (char, char) = ('{', '}');

/// The keywords of draft-07 that `items validate` enforces in a foreign schema, or that change what
/// a reference in one means, and that the C# reader does not know.
const UNENFORCED: [&str; 4] = ["format", "contentEncoding", "contentMediaType", "$id"];

pub(super) fn file(
    contract: &Contract,
    model: &Model<'_>,
    names: &Names<'_>,
) -> Result<String, Error> {
    let mut scope = Scope::new([]);
    let methods = model
        .layout
        .types
        .keys()
        .map(|key| (key.as_str(), scope.claim(&format!("{}Shape", names.identifier(key)))));
    let newest = Shapes { layout: &model.layout, methods: methods.collect(), names: Some(names) };

    let (mut modules, mut definitions) = (Vec::new(), newest.definitions()?);
    for history in model.stored.iter().filter(|history| history.role == Role::Module) {
        let (name, (latest, _)) = (names.identifier(&history.name), history.latest());
        let mut versions = Vec::new();
        for (number, layout) in history.versions.range(..latest) {
            let (root, stem) = (history.name_at(*number), format!("{name}V{number}"));
            let old = Shapes::older(layout, root, &stem, &mut scope);
            versions.push(format!("({number}, {})", old.methods[root]));
            definitions.extend(old.definitions()?);
        }
        versions.push(format!("({latest}, {})", newest.methods[history.name.as_str()]));
        modules.push(module(contract, history, name, &versions));
    }

    let (views, builds) = views::views(contract);
    let mut rows = Vec::new();
    for view @ views::View { history, known, table } in &views {
        let is_current =
            known.version == history.latest().0 && view.knows_its_version() && !known.rounds;
        let define = if is_current {
            "null".to_owned()
        } else if view.knows_its_version() {
            format!(
                "() => ModuleType.Named({})!.ShapeAt({})!",
                literal(&history.name),
                known.version
            )
        } else {
            let stem = format!("{}V{}Client", names.identifier(&history.name), known.version);
            let own = Shapes::older(&known.layout, &known.name, &stem, &mut scope);
            definitions.extend(own.definitions()?);
            own.methods[known.name.as_str()].clone()
        };
        rows.push(format!("new({}, {define}, {})", literal(&history.name), json_literal(table)));
    }
    let builds = builds.iter().map(|(name, views)| format!("({}, {views:?})", literal(name)));

    let declared =
        model.layout.types.iter().filter(|(_, named)| !matches!(named.shape, Shape::Foreign(_)));
    let types = declared.map(|(key, _)| {
        format!(
            "[typeof(Model.{})] = Shape.Named({})",
            names.identifier(key),
            newest.methods[key.as_str()]
        )
    });
    let related = contract
        .related_names()
        .into_iter()
        .map(|(name, newest)| format!("({}, {})", literal(name), literal(newest)));
    let rules = contract
        .rules
        .rules
        .iter()
        .map(|rule| json_literal(&rule.to_table(|pattern| pattern.automaton().to_string())));
    let named = contract
        .rules
        .modules
        .iter()
        .map(|one| format!("({}, {})", literal(&one.name), one.is_old));
    let tables = [
        format!(
            "public static Dictionary<Type, Shape> Types() => new()\n{};\n",
            listed(CURLY, types)
        ),
        format!("public static ModuleType[] Modules() =>\n{};\n", listed(SQUARE, modules)),
        format!(
            "public static (string Name, string Newest)[] Related() => {};\n",
            listed(SQUARE, related)
        ),
        format!("public static View[] Views() => {};\n", listed(SQUARE, rows)),
        format!(
            "public static (string Name, int[] Views)[] Clients() => {};\n",
            listed(SQUARE, builds)
        ),
        format!("public static string[] Rules() => {};\n", listed(SQUARE, rules)),
        format!(
            "public static (string Name, bool IsOld)[] RuleModules() => {};\n",
            listed(SQUARE, named)
        ),
    ];
    Ok(format!(
        "namespace {namespace}.Serialization;

using global::System;
using global::System.Collections.Generic;
using global::System.Text.Json;
using Model = global::{namespace};

/// <summary>The shape of every version of every type, and the steps between versions.</summary>
{}
/// <summary>The strings that have a syntax.</summary>
{}",
        declaration("internal static class Contract", &[&tables[..], &definitions].concat()),
        declaration("internal static class Texts", &Vec::from_iter(Text::ALL.iter().map(text_row))),
        namespace = names.namespace,
    ))
}

fn text_row(text: &Text) -> String {
    let TextRule { name, expected, native, unreal, .. } = text.rule();
    let (factory, value) = match native {
        Native::String => ("Text", ",\ntext => text"),
        Native::Tag => ("Text", ",\ntext => new Model.Tag(text)"),
        Native::Integer => (
            "Text",
            ",\ntext => long.Parse(text, global::System.Globalization.CultureInfo.InvariantCulture)",
        ),
        Native::Guid => (
            "Text",
            ",\ntext => new global::System.Guid(text),\nvalue => $\"{value:N}\".ToUpperInvariant()",
        ),
        Native::Uuid => ("Text", ",\ntext => new global::System.Guid(text)"),
        Native::Instant | Native::Date | Native::Duration | Native::Timespan => (*name, ""),
    };
    let rewrites = unreal.iter().flat_map(|spellings| spellings.rewrites);
    let rewrites: String = rewrites
        .map(|(pattern, with)| format!("\n.Or({}, {})", literal(pattern), literal(with)))
        .collect();
    let arguments =
        format!("{},\n{}{value}){rewrites};", literal(expected), literal(&text.whole_pattern()));
    format!("public static Shape {name} {{ get; }} = Shape.{factory}(\n{}", indent(&arguments))
}

fn integer(integers: &Integers) -> String {
    let (name, all) = integer_type(&integers.range);
    let bound = |bound: &i128| match bound {
        _ if bound == all.end() => format!("{name}.MaxValue"),
        ..0 if bound == all.start() => format!("{name}.MinValue"),
        _ => bound.to_string(),
    };
    let test = match &integers.among {
        Among::All => None,
        Among::NonZero => Some("value != 0".to_owned()),
        Among::Multiples(step) => Some(format!("value % {step} == 0")),
        Among::Named(_) => Some(format!(
            "value is {}",
            Vec::from_iter(integers.iter().map(|one| one.to_string())).join(" or ")
        )),
    };
    let expected = literal(&Shape::Integer(integers.clone()).expected());
    let step = match integers.among {
        Among::Multiples(step) => format!(", step: {step}"),
        Among::Named(_) => ", step: 0".to_owned(),
        _ => String::new(),
    };
    let test = test.map(|test| format!(", {expected}, value => {test}{step}")).unwrap_or_default();
    format!("Shape.Integer<{name}>({}, {}{test})", bound(integers.start()), bound(integers.end()))
}

fn module(contract: &Contract, history: &History, name: &str, versions: &[String]) -> String {
    let write = views::written(contract, history);
    let stray = history.versions.keys().flat_map(|&version| {
        let paths = history.stray_keys(version).paths().iter();
        paths.map(move |path| format!("({version}, {})", json_literal(&path.to_table())))
    });
    let stray = Some(Vec::from_iter(stray)).filter(|rows| !rows.is_empty());
    format!(
        "new({}, typeof(Model.{name}), [{}], {}{}{})",
        literal(&history.name),
        versions.join(", "),
        listed(SQUARE, history.migrations.iter().map(migration)),
        write.map(|way| format!(", write: {}", json_literal(&way))).unwrap_or_default(),
        stray.map(|rows| format!(", strayKeys: {}", listed(SQUARE, rows))).unwrap_or_default(),
    )
}

fn migration(migration: &Migration) -> String {
    let operations = migration.operations().map(|operation| json_literal(&operation.to_table()));
    let texts = |key: &str, texts: Vec<&str>| {
        let texts = Vec::from_iter(texts.into_iter().map(literal));
        (!texts.is_empty()).then(|| format!(", {key}: [{}]", texts.join(", ")))
    };
    let options = [
        texts("Hooks", views::hooks(std::slice::from_ref(migration))),
        migration.former_name().map(|name| format!(", Was: {}", literal(name))),
        texts("Parts", migration.parts().collect()),
    ];
    format!(
        "new(To: {}, {}{})",
        migration.to,
        listed(SQUARE, operations),
        options.into_iter().flatten().collect::<String>()
    )
}

/// The shapes of one layout.
struct Shapes<'a> {
    layout: &'a Layout,
    /// The method that makes each named shape.
    methods: BTreeMap<&'a str, String>,
    /// `None` for an older version, which gets no C# types.
    names: Option<&'a Names<'a>>,
}

impl<'a> Shapes<'a> {
    /// `root` is the name of the module's own type, and `stem` starts the name of each method.
    fn older(layout: &'a Layout, root: &str, stem: &str, scope: &mut Scope) -> Shapes<'a> {
        let methods = layout.types.keys().map(|key| {
            let part = if key == root { String::new() } else { pascal_case(key) };
            (key.as_str(), scope.claim(&format!("{stem}{part}Shape")))
        });
        Shapes { layout, methods: methods.collect(), names: None }
    }

    fn definitions(&self) -> Result<Vec<String>, Error> {
        let definitions = self.layout.types.iter().map(|(key, named)| {
            let owner = self.names.map_or("", |names| names.identifier(key));
            let (kind, body) = match &named.shape {
                Shape::Struct(fields) => ("RecordShape", self.record(owner, owner, fields, None)),
                Shape::Enum(variants) => ("Shape", self.enumeration(owner, variants)),
                Shape::Union(union) => ("Shape", self.union(owner, union)),
                Shape::Integer(own) if own.constants().is_some() && self.names.is_some() => {
                    let (shape, number) = (integer(own), integer_type(&own.range).0);
                    ("Shape", format!("Shape.Wrapper<Model.{owner}>({shape}, value => (Model.{owner})({number})value!, data => ({number})data)"))
                }
                Shape::Foreign(schema) => {
                    check_foreign(Model::name_of(key), &mut schema.clone())?;
                    ("Shape", self.shape(&named.shape))
                }
                inner => ("Shape", self.newtype(owner, inner)),
            };
            Ok(format!("private static {kind} {}() => {body};\n", self.methods[key.as_str()]))
        });
        definitions.collect()
    }

    fn shape(&self, shape: &Shape) -> String {
        match shape {
            Shape::Bool => "Shape.Boolean".to_owned(),
            Shape::Integer(integers) => integer(integers),
            Shape::Float(precision, range) => {
                let all = precision.range();
                let bounds = [("min", range.start(), all.start()), ("max", range.end(), all.end())];
                let own = bounds.into_iter().filter(|(_, bound, end)| bound != end);
                let own =
                    own.map(|(name, bound, _)| format!("{name}: {}", precision.print(*bound)));
                let name = if *precision == Precision::Single { "Single" } else { "Double" };
                format!("Shape.{name}({})", own.collect::<Vec<_>>().join(", "))
            }
            Shape::Decimal(range, step) => {
                let step = step.map(|step| format!(", step: {step}m")).unwrap_or_default();
                format!("Shape.Decimal({}m, {}m{step})", range.start(), range.end())
            }
            Shape::String(length, None) => format!("Shape.String({})", with_length(&[], *length)),
            Shape::String(length, Some(pattern)) => {
                let arguments = [
                    literal(pattern.as_str()),
                    json_literal(&pattern.automaton()),
                    format!("hasEnd: {}", pattern.has_end()),
                ];
                format!("Shape.Matching({})", with_length(&arguments, *length))
            }
            Shape::Tuple(positions) => self.tuple(shape, positions),
            Shape::Text(text) => format!("Texts.{}", text.name()),
            Shape::Option(inner) => format!("Shape.Optional({})", self.shape(inner)),
            Shape::List(element, length) | Shape::Set(element, length) => format!(
                "Shape.{}<{}>({})",
                if matches!(shape, Shape::Set(..)) { "Set" } else { "List" },
                self.names.map_or("object?".to_owned(), |names| names
                    .type_of(element, Place::Serialization)),
                with_length(&[self.shape(element)], *length)
            ),
            Shape::Map { key, value, length } => format!(
                "Shape.Map<{}>({})",
                self.names.map_or("object, object?".to_owned(), |names| names.pair_of(
                    key,
                    value,
                    Place::Serialization
                )),
                with_length(&[self.shape(key_shape(self.layout, key)), self.shape(value)], *length)
            ),
            Shape::Named(key) => format!("Shape.Named({})", self.methods[key.as_str()]),
            Shape::Foreign(schema) => {
                let targets = BTreeSet::from_iter(foreign_references(schema));
                let targets = targets.into_iter().map(|key| {
                    format!("[{}] = {}", literal(&reference(&key)), self.shape(&Shape::Named(key)))
                });
                let mut schema = schema.clone();
                rewrite_references(&mut schema, &mut |key| reference(key));
                format!(
                    "Shape.Foreign({}, new() {})",
                    json_literal(&schema),
                    listed(CURLY, targets)
                )
            }
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) => {
                unreachable!("the model names these")
            }
        }
    }

    fn tuple(&self, whole: &Shape, positions: &[Shape]) -> String {
        let joined = |part: &dyn Fn(usize, &Shape) -> String| {
            positions
                .iter()
                .enumerate()
                .map(|(index, shape)| part(index, shape))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let shapes = joined(&|_, shape| self.shape(shape));
        let Some(names) = self.names else { return format!("Shape.Tuple([{shapes}])") };
        format!(
            "Shape.Tuple<{}>([{shapes}], values => ({}), tuple => [{}])",
            names.type_of(whole, Place::Serialization),
            joined(&|index, shape| cast(names, shape, &format!("values[{index}]"))),
            joined(&|index, _| format!("tuple.Item{}", index + 1)),
        )
    }

    /// `path` leads to the type from the namespace, and `owner` is its last part. For a union's variant, `tag`
    /// is the tag's key and value, which get no property.
    fn record(&self, path: &str, owner: &str, fields: &[Field], tag: Option<[&str; 2]>) -> String {
        let tag = tag.map(|texts| texts.map(literal));
        let keys = fields.iter().map(|field| {
            let missing = match &field.default {
                Some(value) => format!(", {}", json_literal(value)),
                None if field.omit_none => ", isOmitted: true".to_owned(),
                None => String::new(),
            };
            format!("new({}, {}{missing})", literal(&field.key), self.shape(&field.shape))
        });
        let first = tag
            .iter()
            .map(|[key, name]| format!("new({key}, Shape.Enum([Variant.Unit({name}, {name})]))"));
        let keys = listed(SQUARE, first.chain(keys));
        let Some(names) = self.names else { return format!("Shape.Record({keys})") };

        let (properties, indexes) = (properties(owner, fields), usize::from(tag.is_some())..);
        let assignments =
            fields.iter().zip(&properties).zip(indexes).map(|((field, name), index)| {
                format!(
                    "{name} = {}",
                    cast(names, &field.held_shape(), &format!("values[{index}]"))
                )
            });
        let construct = match fields {
            [] => "_ => new()".to_owned(),
            _ => format!("values => new()\n{}", listed(CURLY, assignments)),
        };
        let members = properties.iter().map(|name| format!("data.{name}"));
        let members: Vec<String> = tag.map(|[_, name]| name).into_iter().chain(members).collect();
        let arguments = format!("{keys},\n{construct},\ndata => [{}])", members.join(", "));
        format!("Shape.Record<Model.{path}>(\n{}", indent(&arguments).trim_end())
    }

    fn union(&self, owner: &str, union: &Union) -> String {
        let variants = union.declared();
        let cases = variants.iter().zip(cases(owner, &variants)).map(|(variant, case)| {
            let (name, path) = (literal(&variant.name), format!("{owner}.{case}"));
            let fields = variant.data.as_ref().map_or(&[][..], Shape::fields);
            let data = self.record(&path, &case, fields, Some([&union.tag, &variant.name]));
            match self.names {
                Some(_) => format!("Variant.Of<Model.{path}>({name}, {data})"),
                None => format!("Variant.Untyped({name}, {data})"),
            }
        });
        format!("Shape.Union({}, {})", literal(&union.tag), listed(SQUARE, cases))
    }

    fn newtype(&self, path: &str, inner: &Shape) -> String {
        let shape = self.shape(inner);
        let Some(names) = self.names else { return shape };
        let value = cast(names, inner, "value");
        format!("Shape.Wrapper<Model.{path}>({shape}, value => new({value}), data => data.Value)")
    }

    fn enumeration(&self, owner: &str, variants: &[Variant]) -> String {
        let cases = variants.iter().zip(cases(owner, variants)).map(|(variant, case)| {
            let (name, path) = (literal(&variant.name), format!("{owner}.{case}"));
            let data = variant.data.as_ref().map(|data| match data {
                Shape::Struct(fields) => self.record(&path, &case, fields, None),
                inner => self.newtype(&path, inner),
            });
            let number = variant.number.map(|number| format!(" with {{ Number = {number} }}"));
            let case = match (self.names, data) {
                (None, None) => format!("Variant.Untyped({name})"),
                (None, Some(data)) => format!("Variant.Untyped({name}, {data})"),
                (_, Some(data)) => format!("Variant.Of<Model.{path}>({name}, {data})"),
                _ if has_data(variants) => format!("Variant.Unit({name}, new Model.{path}())"),
                _ => format!("Variant.Unit({name}, Model.{path})"),
            };
            case + &number.unwrap_or_default()
        });
        format!("Shape.Enum({})", listed(SQUARE, cases))
    }
}

fn cast(names: &Names<'_>, shape: &Shape, value: &str) -> String {
    let not_null = if matches!(shape, Shape::Option(_)) { "" } else { "!" };
    format!("({}){value}{not_null}", names.type_of(shape, Place::Serialization))
}

fn with_length(arguments: &[String], Length { min, max }: Length) -> String {
    let bounds = [("min", Some(min).filter(|min| *min > 0)), ("max", max)];
    let bounds = bounds.into_iter().filter_map(|(name, bound)| {
        Some(format!("{name}: {}", i64::try_from(bound?).unwrap_or(i64::MAX)))
    });
    arguments.iter().cloned().chain(bounds).collect::<Vec<_>>().join(", ")
}

fn check_foreign(name: &str, schema: &mut Json) -> Result<(), Error> {
    let target = schema.get("$ref").and_then(Json::as_str);
    let is_stray = target.is_some_and(|target| referent(target).is_none());
    let unknown = UNENFORCED.into_iter().find(|keyword| schema.get(keyword).is_some());
    if let Some(keyword) = unknown.or(is_stray.then_some("$ref")) {
        return Err(Error::of_type(name, format!("the C# reader cannot enforce this `{keyword}`")));
    }
    subschemas_mut(schema).into_iter().try_for_each(|schema| check_foreign(name, schema))
}
