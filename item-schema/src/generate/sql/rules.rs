//! The rules as data for the interpreter in `templates/rules.sql`.

use item_model::{Among, Integers, Json, Layout, Length, Precision, Role, Shape, Variant};

use super::Target;
use super::text::{Code, comment, json, literal};
use crate::Contract;
use crate::rules::{MAX_CHARACTERS, MAX_ROUNDS, Named};

pub(super) fn functions(target: &Target<'_>, contract: &Contract) -> String {
    let (mut code, schema) = (Code::new(), &target.body_schema);
    let rules = Vec::from_iter(contract.rules.rules.iter().filter(|rule| !rule.is_about_change));
    for (index, Named { name, is_old, layout }) in contract.rules.modules.iter().enumerate() {
        if !is_old && rules.iter().any(|rule| rule.names.contains(&index)) {
            let (module, givers) =
                (literal(&name.to_ascii_lowercase()), json(&givers(contract, name)));
            code.open(format!(
                "modules[{index}] := {schema}items_rule_module(list, {module}, {givers},"
            ));
            code.line(json(&table(layout)));
            code.close(");");
        }
    }
    for rule in rules {
        code.gap();
        code.line(comment(&rule.source));
        code.open(format!(
            "IF {schema}items_rule_is_broken({}, modules) THEN",
            json(&rule.to_table())
        ));
        code.line(format!("RETURN NEXT {};", literal(&rule.name)));
        code.close("END IF;");
    }
    let values = [
        ("body", code.finish_lines()),
        ("max_rounds", MAX_ROUNDS.to_string()),
        ("max_characters", MAX_CHARACTERS.to_string()),
    ];
    let values = values.each_ref().map(|(name, value)| (*name, value.as_str()));
    let templates =
        [include_str!("templates/rule_values.sql"), include_str!("templates/rules.sql")];
    target.fill(&templates.join("\n"), &values)
}

/// For each name of a module from which this one is split, the last version that still has it inside.
fn givers(contract: &Contract, part: &str) -> Json {
    let find = |name: &str| contract.lineage(name);
    let parents = contract.live(Role::Module).filter(|history| history.changes_entries());
    let givers = parents.flat_map(|history| {
        let has_part =
            |version: &u8| history.lineage().parts_after(*version, &find).contains(&part);
        let last = (1..history.latest().0).rfind(has_part);
        history
            .names()
            .filter_map(move |name| Some((name.to_ascii_lowercase(), Json::integer(last?))))
    });
    Json::Object(givers.collect())
}

/// The shape of the root, and the named types with all their constraints.
fn table(layout: &Layout) -> Json {
    let types = layout.types.iter().map(|(name, named)| (name.as_str(), describe(&named.shape)));
    Json::object([("root", describe(&layout.root)), ("types", Json::object(types))])
}

fn describe(shape: &Shape) -> Json {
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
                [("pattern", pattern.as_str().into()), ("hasEnd", pattern.has_end().into())]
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
        Shape::Set(of, length) => ("set", counted(*length, [("of", describe(of))])),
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
        Shape::Enum(own) => ("enum", variants(own)),
        Shape::Union(union) => (
            "union",
            [variants(&union.variants), vec![("tag", union.tag.as_str().into())]].concat(),
        ),
        Shape::Named(name) => ("named", vec![("name", name.as_str().into())]),
        Shape::Foreign(_) => ("foreign", vec![]),
    };
    Json::object([("kind", kind.into())].into_iter().chain(parts))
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

fn variants(variants: &[Variant]) -> Vec<(&'static str, Json)> {
    let name = |one: &Variant| Json::from(one.name.as_str());
    let data =
        variants.iter().filter_map(|one| Some((one.name.as_str(), describe(one.data.as_ref()?))));
    let numbers = variants.iter().filter_map(|one| Some((one.number?.to_string(), name(one))));
    vec![
        ("names", Json::array(variants.iter().map(name))),
        ("data", Json::object(data)),
        ("numbers", Json::Object(numbers.collect())),
    ]
}
