//! Compares the shapes and values that have no parts, such as numbers and strings.

use std::collections::HashSet;

use item_model::{
    Among, Field, Integers, Json, Layout, Length, Millionths, Native, Precision, Problems, Shape,
    Text, foreign_references, referent, subschemas_mut,
};

use super::flow::Kind;
use super::incompatibility::Witness;
use super::rule::Rule;
use crate::compile::passes_schema;

type Side<'a> = (&'a Layout, &'a Shape);

/// Whether a value is valid as it stands.
pub(super) fn admits(layout: &Layout, shape: &Shape, value: &Json) -> bool {
    let mut problems = Problems::default();
    layout.normalize(shape, &mut value.clone(), &mut problems);
    problems.iter().next().is_none()
        && (!layout.has_foreign() || passes_schema(layout, shape, value))
}

/// A length that was allowed and no longer is.
pub(super) fn outlier(old: Length, new: Length) -> Option<usize> {
    let too_long = new.max.map(|max| max.saturating_add(1).max(old.min));
    [Some(old.min), too_long]
        .into_iter()
        .flatten()
        .find(|count| old.contains(*count) && !new.contains(*count))
}

/// Why some value of the old shape is not the same value in the new shape, and the values to try as proof.
pub(super) fn incompatibility(
    (old_layout, old): Side<'_>,
    (new_layout, new): Side<'_>,
) -> Option<(Rule, Vec<Witness>)> {
    let changed = Some((Rule::TypeChanged, vec![Witness::Any]));
    if let (Some(ends), Some(limits)) = (ends(old), ends(new)) {
        let mut ends = Vec::from(ends.map(Json::Number));
        let is_in_range = match (old, new) {
            (Shape::Integer(_), Shape::Integer(_))
            | (Shape::Integer(_) | Shape::Decimal(..), Shape::Decimal(..)) => {
                ends.extend(inner_probes(old, new));
                ends.iter().all(|end| admits(new_layout, new, end))
            }
            _ => ends.iter().all(|end| {
                let [end, min, max] = [&end.to_string(), &limits[0], &limits[1]]
                    .map(|text| Precision::Double.parse(text));
                (min..=max).contains(&end)
            }),
        };
        let witnesses = ends.into_iter().map(Witness::Value);
        return match (is_exact(old, new), is_in_range) {
            (true, true) => None,
            (true, false) => Some((Rule::RangeNarrowed, witnesses.collect())),
            (false, _) => {
                Some((Rule::TypeChanged, [Witness::Any].into_iter().chain(witnesses).collect()))
            }
        };
    }
    let narrowed = |old, new: &Length| {
        outlier(old, *new).map(|count| (Rule::LengthNarrowed, vec![Witness::Length(count)]))
    };
    match (old, new) {
        (Shape::String(old, was), Shape::String(new, is)) if is.is_none() || is == was => {
            narrowed(*old, new)
        }
        (Shape::String(..) | Shape::Text(_), Shape::String(_, Some(_))) => {
            Some((Rule::PatternChanged, vec![Witness::Value("".into()), Witness::Any]))
        }
        (Shape::Text(old), Shape::String(new, _)) => {
            narrowed(Length { min: (!old.admits("")).into(), max: None }, new)
        }
        (Shape::String(..) | Shape::Text(_), Shape::Text(Text::Text)) => None,
        (Shape::Text(old), Shape::Text(new)) if old == new => None,
        (Shape::Foreign(old), Shape::Foreign(new))
            if is_same_schema((old_layout, old), (new_layout, new), &mut HashSet::new()) =>
        {
            None
        }
        (Shape::Foreign(_), _) | (_, Shape::Foreign(_)) => {
            Some((Rule::ForeignChanged, vec![Witness::Any]))
        }
        (Shape::String(..), _) => {
            Some((Rule::TypeChanged, vec![Witness::Value("".into()), Witness::Any]))
        }
        _ => changed,
    }
}

/// Why some value that a step computed does not fit `new`, and advice to end the message with.
pub(super) fn computed(kind: &Kind<'_>, new: &Shape) -> Option<(Rule, &'static str)> {
    let fits = match (kind, new) {
        (Kind::Digits(_), Shape::String(_, Some(_))) => return Some((Rule::PatternChanged, "")),
        (Kind::Digits(range), Shape::String(length, _)) => {
            let nearest_zero = 0.clamp(*range.start(), *range.end());
            let extremes = [*range.start(), nearest_zero, *range.end()];
            let fits = extremes.iter().all(|end| length.contains(end.to_string().len()));
            return (!fits).then_some((Rule::LengthNarrowed, ""));
        }
        (Kind::Digits(range), Shape::Text(text)) if text.native() != Native::Guid => {
            [range.start(), range.end()].iter().all(|end| text.admits(&end.to_string()))
        }
        (Kind::Number { places, .. }, Shape::Integer(_)) if *places != Some(0) => {
            return Some((Rule::TypeChanged, "; give the step a `round`"));
        }
        (Kind::Number { .. }, Shape::Integer(integers)) if integers.among != Among::All => false,
        (Kind::Number { places, .. }, Shape::Decimal(_, Some(step))) => {
            let unit = places
                .and_then(|places| Millionths::from_f64(format!("1e-{places}").parse().ok()?));
            unit.is_some_and(|unit| unit.count() % step.count() == 0) && is_within(kind, new)
        }
        (Kind::Number { places, .. }, Shape::Decimal(..))
            if places.is_none_or(|own| own > Millionths::PLACES.into()) =>
        {
            return Some((Rule::TypeChanged, "; the step can give more decimal places than that"));
        }
        (Kind::Number { .. }, _) if ends(new).is_some() => is_within(kind, new),
        _ => return Some((Rule::TypeChanged, "")),
    };
    let advice = "; give the key a wider type or range, such as 64 bits in place of 32";
    (!fits).then_some((Rule::RangeNarrowed, advice))
}

fn is_within(computed: &Kind<'_>, new: &Shape) -> bool {
    let (Kind::Number { ends: own, .. }, Some(limits)) = (computed, ends(new)) else {
        return false;
    };
    if let Shape::Float(precision, range) = new {
        return own.iter().all(|end| range.contains(&precision.parse(&end.to_string())));
    }
    let [min, max] = limits.map(|text| Precision::Double.parse(&text));
    own.iter().all(|end| (min..=max).contains(&Precision::Double.parse(&end.to_string())))
}

type Print = fn(i128) -> String;

/// The values of an integer or a decimal, and how to print one.
fn exact_values(shape: &Shape) -> Option<(Integers, Print)> {
    match shape {
        Shape::Integer(integers) => Some((integers.clone(), |number| number.to_string())),
        Shape::Decimal(range, step) => Some((Integers::of_decimal(range, *step), |count| {
            Millionths::new(count as i64).unwrap_or_default().to_string()
        })),
        _ => None,
    }
}

/// Old values to try besides the two ends: zero, and a run of integers longer than any enum.
fn inner_probes(old: &Shape, new: &Shape) -> Vec<Json> {
    let Some((values, print)) = exact_values(old) else { return Vec::new() };
    let variants =
        if let Shape::Integer(new) = new { new.constants().map(<[_]>::len) } else { None };
    let probes = values.iter().take(variants.unwrap_or(1) + 1).chain(values.at_least(0));
    probes.map(|value| Json::Number(print(value))).collect()
}

/// The least and greatest number, as a schema has them.
pub(super) fn ends(shape: &Shape) -> Option<[String; 2]> {
    if let Shape::Float(precision, range) = shape {
        return Some([precision.print(*range.start()), precision.print(*range.end())]);
    }
    let (values, print) = exact_values(shape)?;
    Some([values.iter().next()?, values.last()?].map(print))
}

/// Whether the new kind of number holds each old one without rounding it.
fn is_exact(old: &Shape, new: &Shape) -> bool {
    match (old, new) {
        (Shape::Integer(range), Shape::Float(precision, _)) => {
            let bits = if *precision == Precision::Single {
                f32::MANTISSA_DIGITS
            } else {
                f64::MANTISSA_DIGITS
            };
            range.start().abs().max(range.end().abs()) <= 1 << bits
        }
        (Shape::Integer(_), _) | (Shape::Decimal(..), Shape::Decimal(..)) => true,
        (Shape::Float(Precision::Single, _), Shape::Float(..)) => true,
        (_, new) => matches!(new, Shape::Float(Precision::Double, _)),
    }
}

/// Whether two foreign schemas say the same, whatever their docs and their definitions' names.
fn is_same_schema(
    old: (&Layout, &Json),
    new: (&Layout, &Json),
    seen: &mut HashSet<(String, String)>,
) -> bool {
    fn strip(schema: &mut Json) {
        for annotation in ["title", "description", "examples"] {
            schema.remove(annotation);
        }
        if schema.get("$ref").and_then(Json::as_str).and_then(referent).is_some() {
            schema.set("$ref", Json::Null);
        }
        subschemas_mut(schema).into_iter().for_each(strip);
    }
    let [(a, a_names), (b, b_names)] = [old.1, new.1].map(|schema| {
        let mut schema = schema.clone();
        schema.sort_keys();
        let names = foreign_references(&schema);
        strip(&mut schema);
        (schema, names)
    });
    a == b
        && a_names.into_iter().zip(b_names).all(|(a, b)| {
            match (&old.0.types[&a].shape, &new.0.types[&b].shape) {
                (Shape::Foreign(x), Shape::Foreign(y)) => {
                    !seen.insert((a, b)) || is_same_schema((old.0, x), (new.0, y), seen)
                }
                _ => false,
            }
        })
}

/// Whether a new default has every value that the old one had. It may have further keys.
pub(super) fn keeps_meaning(layout: &Layout, shape: &Shape, old: &Json, new: &Json) -> bool {
    let members = |shape_of: &dyn Fn(&str) -> Option<Shape>| {
        old.members().iter().all(|(key, old)| {
            shape_of(key)
                .zip(new.get(key))
                .is_some_and(|(shape, new)| keeps_meaning(layout, &shape, old, new))
        })
    };
    match (layout.resolve_for(shape, old), old, new) {
        (Shape::Option(inner), ..) => keeps_meaning(layout, inner, old, new),
        (Shape::Struct(fields), Json::Object(_), Json::Object(_)) => {
            // A key that the old default left out may have been an option with `omit_none`.
            let is_no_longer_none = |field: &Field| {
                let value = new.get(&field.key).filter(|_| old.get(&field.key).is_none());
                let is_option = matches!(layout.resolve(&field.shape), Shape::Option(_));
                value.is_some_and(|value| {
                    field.omit_none
                        || is_option
                            && !value.is_null()
                            && layout.full_default(field).as_ref() != Some(value)
                })
            };
            members(&|key| Some(fields.iter().find(|field| field.key == key)?.shape.clone()))
                && !fields.iter().any(is_no_longer_none)
        }
        (Shape::Enum(variants), Json::Object(_), Json::Object(_)) => {
            members(&|key| variants.iter().find(|variant| variant.name == key)?.data.clone())
        }
        (Shape::Map { value, .. }, Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && members(&|_| Some((**value).clone()))
        }
        (Shape::List(element, _), Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| keeps_meaning(layout, element, a, b))
        }
        (Shape::Tuple(positions), Json::Array(a), Json::Array(b)) => {
            a.len() == b.len()
                && positions
                    .iter()
                    .zip(a)
                    .zip(b)
                    .all(|((shape, a), b)| keeps_meaning(layout, shape, a, b))
        }
        (Shape::Set(element, _), Json::Array(a), Json::Array(b)) => {
            a.len() == b.len()
                && a.iter().all(|a| b.iter().any(|b| keeps_meaning(layout, element, a, b)))
        }
        _ => layout.identity(shape, old) == layout.identity(shape, new),
    }
}
