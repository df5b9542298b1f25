//! Layouts as data for `items_read` in `templates/values.sql`.

use item_model::{
    Among, Integers, Json, Layout, Length, Pattern, Precision, Shape, Variant, rewrite_references,
    subschemas_mut,
};

use super::patterns::spelled;

/// The shape of the root, and the named types with all their constraints.
pub(super) fn table(layout: &Layout) -> Json {
    let types =
        layout.types.iter().map(|(name, named)| (name.as_str(), describe(layout, &named.shape)));
    Json::object([("root", describe(layout, &layout.root)), ("types", Json::object(types))])
}

fn describe(layout: &Layout, shape: &Shape) -> Json {
    let describe = |shape| describe(layout, shape);
    let bounds =
        |min: String, max: String| vec![("min", Json::Number(min)), ("max", Json::Number(max))];
    let (kind, parts) = match shape {
        Shape::Bool => ("boolean", vec![]),
        Shape::Integer(own) => ("integer", integers(own)),
        Shape::Decimal(range, step) => ("decimal", integers(&Integers::of_decimal(range, *step))),
        Shape::Float(precision, range) => (
            if *precision == Precision::Single { "single" } else { "double" },
            bounds(precision.print(*range.start()), precision.print(*range.end())),
        ),
        Shape::String(length, pattern) => {
            let pattern = pattern.iter().flat_map(|pattern| {
                [("pattern", spelled(pattern).into()), ("hasEnd", pattern.has_end().into())]
            });
            ("string", counted(*length, pattern))
        }
        Shape::Text(text) => {
            let rewrites = text.rule().unreal.iter().flat_map(|spellings| spellings.rewrites);
            let rewrites = rewrites.map(|(from, to)| Json::array([*from, &to.replace('$', r"\")]));
            let native = format!("{:?}", text.native());
            let parts = [text.whole_pattern().into(), Json::array(rewrites), native.into()];
            ("string", ["pattern", "rewrites", "native"].into_iter().zip(parts).collect())
        }
        Shape::Option(of) => ("option", vec![("of", describe(of))]),
        Shape::List(of, length) => ("list", counted(*length, [("of", describe(of))])),
        Shape::Set(of, length) => {
            ("set", counted(*length, [("of", describe(of)), ("order", order(layout, of).into())]))
        }
        Shape::Tuple(positions) => {
            let shapes = [("positions", Json::array(positions.iter().map(describe)))];
            ("list", counted(Length::exactly(positions.len()), shapes))
        }
        Shape::Map { key, value, length } => {
            ("map", counted(*length, [("key", describe(key)), ("of", describe(value))]))
        }
        Shape::Struct(fields) => {
            let rows = fields.iter().map(|field| {
                let always =
                    [("key", field.key.as_str().into()), ("shape", describe(&field.shape))];
                let default = field.default.clone().map(|default| ("default", default));
                let omitted = field.omit_none.then_some(("omitted", Json::Null));
                Json::object(always.into_iter().chain(default).chain(omitted))
            });
            ("struct", vec![("fields", Json::array(rows))])
        }
        Shape::Enum(own) => ("enum", variants(layout, own)),
        Shape::Union(union) => (
            "union",
            [variants(layout, &union.variants), vec![("tag", union.tag.as_str().into())]].concat(),
        ),
        Shape::Named(name) => ("named", vec![("name", name.as_str().into())]),
        Shape::Foreign(schema) => ("foreign", vec![("schema", foreign(schema))]),
    };
    let is_passed_through = matches!(shape, Shape::Named(_) | Shape::Option(_));
    let expected = (!is_passed_through).then(|| ("expected", shape.expected().into()));
    Json::object([("kind", kind.into())].into_iter().chain(parts).chain(expected))
}

/// A schema as `items_allows` takes it. A pattern that is not portable is null.
fn foreign(schema: &Json) -> Json {
    fn respell(schema: &mut Json) {
        let pattern =
            |source: &str| Pattern::new(source).map_or(Json::Null, |own| spelled(&own).into());
        subschemas_mut(schema).into_iter().for_each(respell);
        for annotation in ["title", "description", "default", "examples"] {
            schema.remove(annotation);
        }
        if let Some(source) = schema.get("pattern").and_then(Json::as_str) {
            schema.set("pattern", pattern(source));
        }
        if let Some(Json::Object(members)) = schema.remove("patternProperties") {
            let pairs =
                members.into_iter().map(|(source, own)| Json::array([pattern(&source), own]));
            schema.set("patternProperties", Json::array(pairs));
        }
    }
    let mut schema = schema.clone();
    rewrite_references(&mut schema, &mut |name| name.to_owned());
    respell(&mut schema);
    schema
}

/// The order in which the game sorts a set of these elements.
fn order(layout: &Layout, element: &Shape) -> &'static str {
    match layout.resolve(element) {
        Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..) => "number",
        Shape::Text(text) if text.integers().is_some() => "number",
        Shape::String(..) | Shape::Text(_) => "text",
        _ if matches!(element, Shape::Named(name) if name == "item.GameplayTag") => "text",
        _ => "json",
    }
}

fn integers(own: &Integers) -> Vec<(&'static str, Json)> {
    let among = match &own.among {
        Among::All => None,
        Among::NonZero => Some(("except", Json::integer(0))),
        Among::Multiples(step) => Some(("step", Json::integer(*step))),
        Among::Named(_) => Some(("among", Json::array(own.iter().map(Json::integer)))),
    };
    [("min", Json::integer(*own.start())), ("max", Json::integer(*own.end()))]
        .into_iter()
        .chain(among)
        .collect()
}

fn counted(
    Length { min, max }: Length,
    others: impl IntoIterator<Item = (&'static str, Json)>,
) -> Vec<(&'static str, Json)> {
    let bounds = [("min", Some(min).filter(|min| *min > 0)), ("max", max)].into_iter();
    bounds.filter_map(|(key, bound)| Some((key, bound?.into()))).chain(others).collect()
}

fn variants(layout: &Layout, variants: &[Variant]) -> Vec<(&'static str, Json)> {
    let name = |one: &Variant| Json::from(one.name.as_str());
    let data = variants
        .iter()
        .filter_map(|one| Some((one.name.as_str(), describe(layout, one.data.as_ref()?))));
    let numbers = variants.iter().filter_map(|one| Some((one.number?.to_string(), name(one))));
    vec![
        ("names", Json::array(variants.iter().map(name))),
        ("data", Json::object(data)),
        ("numbers", Json::Object(numbers.collect())),
    ]
}
