//! Layouts as data: for `items_canonical` in `templates/canonical.sql`, and foreign schemas for `items_allows`.

use item_model::{
    Json, Layout, Pattern, Precision, Shape, Variant, rewrite_references, subschemas_mut,
};

use super::patterns::spelled;

/// The shape of the root and the named types, without their constraints.
pub(super) fn table(layout: &Layout) -> Json {
    let types =
        layout.types.iter().map(|(name, named)| (name.as_str(), describe(layout, &named.shape)));
    Json::object([("root", describe(layout, &layout.root)), ("types", Json::object(types))])
}

pub(super) fn describe(layout: &Layout, shape: &Shape) -> Json {
    let describe = |shape| describe(layout, shape);
    let (kind, parts) = match shape {
        Shape::Bool | Shape::String(..) | Shape::Foreign(_) => ("verbatim", vec![]),
        Shape::Integer(_) => ("integer", vec![]),
        Shape::Decimal(..) => ("decimal", vec![]),
        Shape::Float(Precision::Single, _) => ("single", vec![]),
        Shape::Float(Precision::Double, _) => ("double", vec![]),
        Shape::Text(text) => {
            let native = format!("{:?}", text.native());
            ("text", vec![("name", text.name().into()), ("native", native.into())])
        }
        Shape::Option(of) => return describe(of),
        Shape::List(of, _) => ("list", vec![("of", describe(of))]),
        Shape::Set(of, _) => {
            ("set", vec![("of", describe(of)), ("order", order(layout, of).into())])
        }
        Shape::Tuple(positions) => {
            ("list", vec![("positions", Json::array(positions.iter().map(describe)))])
        }
        Shape::Map { key, value, .. } => {
            ("map", vec![("key", describe(key)), ("of", describe(value))])
        }
        Shape::Struct(fields) => {
            let keys =
                fields.iter().map(|one| (one.key.to_ascii_lowercase(), one.key.as_str().into()));
            let data = fields.iter().map(|one| (one.key.as_str(), describe(&one.shape)));
            ("struct", vec![("keys", Json::Object(keys.collect())), ("data", Json::object(data))])
        }
        Shape::Enum(own) => ("enum", variants(layout, own)),
        Shape::Union(union) => (
            "union",
            [variants(layout, &union.variants), vec![("tag", union.tag.as_str().into())]].concat(),
        ),
        Shape::Named(name) => ("named", vec![("name", name.as_str().into())]),
    };
    Json::object([("kind", kind.into())].into_iter().chain(parts))
}

/// The types that a foreign schema can refer to.
pub(super) fn foreign_types(layout: &Layout) -> Json {
    Json::object(layout.types.iter().filter_map(|(name, named)| match &named.shape {
        Shape::Foreign(schema) => Some((name.as_str(), foreign(schema))),
        _ => None,
    }))
}

/// A schema as `items_allows` takes it. A pattern that is not portable is null.
pub(super) fn foreign(schema: &Json) -> Json {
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
        own if own.is_tag() => "tag",
        Shape::String(..) | Shape::Text(_) => "text",
        _ if matches!(element, Shape::Named(name) if name == "item.GameplayTag") => "tag",
        _ => "json",
    }
}

fn variants(layout: &Layout, variants: &[Variant]) -> Vec<(&'static str, Json)> {
    let data = variants
        .iter()
        .filter_map(|one| Some((one.name.as_str(), describe(layout, one.data.as_ref()?))));
    variant_names(variants).into_iter().chain([("data", Json::object(data))]).collect()
}

/// What `items_read_variant` needs of an enum.
pub(super) fn variant_names(variants: &[Variant]) -> [(&'static str, Json); 2] {
    let name = |one: &Variant| Json::from(one.name.as_str());
    let numbers = variants.iter().filter_map(|one| Some((one.number?.to_string(), name(one))));
    [
        ("names", Json::array(variants.iter().map(name))),
        ("numbers", Json::Object(numbers.collect())),
    ]
}
