//! The expressions that validate and compare scalars.

use std::ops::RangeInclusive;

use item_model::{
    Among, Integers, Json, Length, Matching, Native, Precision, Shape, Text, Variant,
};

use super::layouts;
use super::patterns::spelled;
use super::text::{json, literal};

/// An expression for the meaning of `value`, which is NULL if that does not fit. `None` if the shape is no scalar.
pub(super) fn meaning(shape: &Shape, value: &str, schema: &str) -> Option<String> {
    Some(match shape {
        Shape::Bool => format!("CASE WHEN jsonb_typeof({value}) = 'boolean' THEN {value} END"),
        Shape::Integer(own) => format!("to_jsonb({})", integer(own, value, schema)),
        Shape::Decimal(range, step) => {
            let millionths = format!("{schema}items_millionths({value})");
            let whole = integer(&Integers::of_decimal(range, *step), &millionths, schema);
            format!("{schema}items_rank({whole}::float8 / 1e6)")
        }
        Shape::Float(precision, range) => {
            format!("{schema}items_rank({})", float(*precision, range, value, schema))
        }
        Shape::String(length, pattern) => {
            let word = format!("{value} #>> '{{}}'");
            let mut tests = vec![format!("jsonb_typeof({value}) = 'string'")];
            tests.extend(within(&format!("length({word})"), *length));
            if let Some(pattern) = pattern {
                tests.extend(pattern.has_end().then(|| format!("right({word}, 1) <> chr(10)")));
                tests
                    .push(format!("{schema}items_matches({word}, {})", literal(&spelled(pattern))));
            }
            format!("CASE WHEN {} THEN {value} END", tests.join(" AND "))
        }
        Shape::Text(text) => {
            let word = format!("{schema}items_read_text({value}, {})", literal(text.name()));
            match text.native() {
                Native::Tag | Native::Uuid => format!("to_jsonb({schema}items_fold({word}))"),
                native if is_time(*text) => {
                    format!("{schema}items_time_meaning({word}, '{native:?}', for_rules)")
                }
                _ => format!("to_jsonb({word})"),
            }
        }
        Shape::Enum(variants) if variants.iter().all(|one| one.data.is_none()) => {
            format!("to_jsonb({})", variant(variants, value, schema))
        }
        _ => return None,
    })
}

/// An expression for the name of the variant that `value` spells.
pub(super) fn variant(variants: &[Variant], value: &str, schema: &str) -> String {
    let names = json(&Json::object(layouts::variant_names(variants)));
    format!("{schema}items_read_variant({names}, {value})")
}

/// The condition that `count` is within the length, unless any count is.
pub(super) fn within(count: &str, Length { min, max }: Length) -> Option<String> {
    match max {
        Some(max) => Some(format!("{count} BETWEEN {min} AND {max}")),
        None => (min > 0).then(|| format!("{count} >= {min}")),
    }
}

/// The cases of `items_read_text`: each kind's pattern, and the rewrites of its other spellings.
pub(super) fn text_cases() -> [String; 2] {
    let case = |text: &Text, value: String| {
        format!("        WHEN {} THEN {value}\n", literal(text.name()))
    };
    let rewrites = Text::ALL.iter().filter_map(|text| {
        let rewrites = text.rule().unreal.iter().flat_map(|spellings| spellings.rewrites);
        let rewrites =
            Vec::from_iter(rewrites.map(|(from, to)| Json::array([*from, &to.replace('$', r"\")])));
        (!rewrites.is_empty())
            .then(|| case(text, format!("jsonb {}", json(&Json::array(rewrites)))))
    });
    let patterns = Text::ALL.iter().map(|text| case(text, literal(&text.whole_pattern())));
    [patterns.collect(), rewrites.collect()]
}

fn integer(own: &Integers, value: &str, schema: &str) -> String {
    let number = format!("{schema}items_integer({value}, {}, {})", own.start(), own.end());
    match &own.among {
        Among::All => number,
        Among::NonZero => format!("nullif({number}, 0)"),
        Among::Multiples(step) => format!("{schema}items_multiple({number}, {step})"),
        Among::Named(_) => {
            let all = Vec::from_iter(own.iter().map(|one| one.to_string())).join(", ");
            format!("{schema}items_among({number}, '{{{all}}}')")
        }
    }
}

/// Whether the rules see it as a number of microseconds.
pub(super) fn is_time(text: Text) -> bool {
    matches!(text.native(), Native::Instant | Native::Duration | Native::Timespan)
}

/// The float that a number rounds to, or NULL if that is outside the range.
pub(super) fn float(
    precision: Precision,
    range: &RangeInclusive<f64>,
    value: &str,
    schema: &str,
) -> String {
    let kind = if precision == Precision::Single { "real" } else { "double" };
    let [min, max] = [range.start(), range.end()].map(|end| precision.print(*end));
    format!("{schema}items_{kind}({value}, '{min}', '{max}')")
}

/// The condition under which `replace` finds its old value.
pub(super) fn matches(value: &str, old: &Json, matching: Matching, schema: &str) -> String {
    match (matching, old, old.as_integer()) {
        (Matching::AnyCase, Json::String(old), _) => {
            let folded = literal(&old.to_ascii_lowercase());
            format!("{schema}items_fold({schema}items_text({value})) = {folded}")
        }
        (Matching::Variant, Json::String(old), _) => {
            let (exact, name) = (json(&old.as_str().into()), literal(old));
            format!(
                "{value} = {exact} OR {schema}items_spells({schema}items_text({value}), {name})"
            )
        }
        (Matching::Float(precision), Json::Number(old), _) => {
            let old = precision.parse(old);
            format!("{} IS NOT NULL", float(precision, &(old..=old), value, schema))
        }
        (Matching::Time, Json::String(_), _) => {
            let nanos =
                |value: &str| format!("{schema}items_to_count({value}, 1, NULL, NULL, NULL)");
            format!("{} = {}", nanos(value), nanos(&json(old)))
        }
        (Matching::Integer, _, Some(old)) => format!("{value} IN ('{old}', '\"{old}\"')"),
        _ => format!("{value} = {}", json(old)),
    }
}
