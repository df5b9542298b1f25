//! Reads a literal as the type of what it is compared with.

use bumpalo::Bump;
use cel::common::ast::LiteralValue;
use item_model::{Json, Millionths, Shape, Text, excerpt, has_nul, nearest};

use super::expression::Expression;
use super::types::Type;
use super::value::{Value, rank};

/// The type of a literal whose context gives it none.
pub(super) fn own_type(literal: &LiteralValue) -> Type<'static> {
    match literal {
        LiteralValue::Int(_) | LiteralValue::UInt(_) => Type::integer(),
        LiteralValue::Double(_) => Type::double(),
        LiteralValue::String(_) => Type::STRING,
        LiteralValue::Boolean(_) | LiteralValue::Null | LiteralValue::Bytes(_) => Type::BOOL,
    }
}

pub(super) fn read(literal: &LiteralValue, wanted: &Type<'_>) -> Result<Expression, String> {
    let json = match literal {
        LiteralValue::Null => return Ok(Expression::Null),
        LiteralValue::Boolean(value) => Json::Bool(**value),
        LiteralValue::Int(value) => Json::integer(**value),
        LiteralValue::UInt(value) => Json::integer(**value),
        LiteralValue::Double(value) => Json::Number(format!("{:?}", **value)),
        LiteralValue::String(text) if has_nul(text) => return Err("no string has NUL".to_owned()),
        LiteralValue::String(text) => text.inner().into(),
        LiteralValue::Bytes(_) => return Err("rules have no bytes".to_owned()),
    };
    let is_float = matches!(literal, LiteralValue::Double(_));
    let found = excerpt(&json);
    let wrong = || format!("expected {}, found {found}", wanted.shape.expected());
    match (&wanted.shape, &json) {
        (Shape::Bool, Json::Bool(value)) => Ok(Expression::Bool(*value)),
        (Shape::Integer(integers), Json::Number(_)) if !is_float => {
            let is_variant =
                |value: &i128| integers.constants().is_none() || integers.contains(value);
            json.as_integer().filter(is_variant).map(Expression::Integer).ok_or_else(wrong)
        }
        (Shape::Float(precision, _), Json::Number(text)) => {
            let value = Some(precision.parse(text)).filter(|value| value.is_finite());
            value.map(|value| Expression::Integer(rank(value))).ok_or_else(wrong)
        }
        (Shape::Decimal(..), Json::Number(text)) => {
            let value = text.parse().ok().and_then(Millionths::from_f64);
            value.map(|value| Expression::Integer(rank(value.to_f64()))).ok_or_else(wrong)
        }
        (Shape::String(..), Json::String(text)) => Ok(Expression::String(text.clone())),
        // A timespan is a duration to the rules, and a duration is easier to write.
        (Shape::Text(Text::Timespan), Json::String(text)) if !text.starts_with(['+', '-']) => {
            read(literal, &Type::of(Shape::Text(Text::Duration)))
        }
        (Shape::Text(kind), Json::String(text)) if kind.admits(text) => {
            match Value::of_text(*kind, text, &Bump::new()) {
                Some(Value::String(text)) => Ok(Expression::String(text.to_owned())),
                Some(Value::Integer(value)) => Ok(Expression::Integer(value)),
                _ => Err(wrong()),
            }
        }
        (Shape::Text(_), Json::String(_)) => Err(wrong()),
        (Shape::Enum(variants), Json::String(text)) => {
            match variants.iter().find(|variant| variant.name == *text) {
                Some(variant) if variant.data.is_none() => Ok(Expression::String(text.clone())),
                Some(_) => Err(format!("the variant {found} has data, so test for it with `has`")),
                None => Err(unknown("variant", text, variants.iter().map(|one| one.name.as_str()))),
            }
        }
        _ => Err(format!("expected {}, found {found}", wanted.words())),
    }
}

/// The message for an unknown name. It suggests the nearest known name, or else lists them.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let (known, quote) = (Vec::from_iter(known), |name: &str| format!("`{}`", name.escape_debug()));
    let hint = match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("; did you mean {}?", quote(nearest)),
        None if (1..=LISTED).contains(&known.len()) => {
            format!("; there is {}", Vec::from_iter(known.into_iter().map(quote)).join(", "))
        }
        None => String::new(),
    };
    format!("no such {what}: {}{hint}", quote(name))
}
