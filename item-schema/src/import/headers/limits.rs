//! What a property's `meta=(..)` adds to its type.

use item_model::{Integers, Length, Millionths, Pattern, Precision, Shape};

use super::members::Specifiers;
use crate::unreal::{item_type, meta};

/// The value itself, or the elements of its containers.
fn innermost(shape: &mut Shape) -> &mut Shape {
    match shape {
        Shape::Option(inner)
        | Shape::List(inner, _)
        | Shape::Set(inner, _)
        | Shape::Map { value: inner, .. } => innermost(inner),
        shape => shape,
    }
}

/// Applies `ClampMin` or `ClampMax`. `None` if it is no bound of that shape, or leaves it no value.
pub(super) fn clamped(shape: &Shape, is_min: bool, bound: &str) -> Option<Shape> {
    fn narrow<T: PartialOrd + Copy>(
        range: &mut std::ops::RangeInclusive<T>,
        is_min: bool,
        bound: T,
    ) -> Option<()> {
        let (start, end) = (*range.start(), *range.end());
        *range = match is_min {
            true if bound > start => bound..=end,
            false if bound < end => start..=bound,
            _ => start..=end,
        };
        (!range.is_empty()).then_some(())
    }
    let (mut shape, bound) = (shape.clone(), bound.trim().trim_end_matches(['f', 'F']));
    let real: f64 = bound.parse().ok().filter(|real: &f64| real.is_finite())?;
    match innermost(&mut shape) {
        Shape::Integer(own) => {
            let rounded = if is_min { real.ceil() } else { real.floor() };
            narrow(&mut own.range, is_min, bound.parse().unwrap_or(rounded as i128))
        }
        Shape::Float(precision, range) => narrow(range, is_min, precision.parse(bound)),
        Shape::Decimal(range, _) => narrow(range, is_min, Millionths::from_f64(real)?),
        _ => None,
    }?;
    Some(shape)
}

/// Applies the keys that start with `Item`.
pub(super) fn add_rules(shape: &mut Shape, specifiers: &Specifiers) -> Result<(), String> {
    for key in
        [meta::TYPE, meta::KEY_TYPE, meta::MIN_LEN, meta::MAX_LEN, meta::MULTIPLE_OF, meta::PATTERN]
    {
        let Some(value) = specifiers.get(key) else { continue };
        match (key, innermost(shape)) {
            (meta::PATTERN, Shape::String(_, pattern)) => *pattern = Some(Pattern::new(value)?),
            _ => add_rule(shape, key, value)
                .ok_or_else(|| format!("{key}={value:?} does not apply to this type"))?,
        }
    }
    Ok(())
}

fn add_rule(shape: &mut Shape, key: &str, value: &str) -> Option<()> {
    match (key, shape) {
        (_, Shape::Option(inner)) => add_rule(inner, key, value)?,
        (meta::KEY_TYPE, Shape::Map { key, .. }) => add_rule(key, meta::TYPE, value)?,
        (
            meta::MIN_LEN | meta::MAX_LEN,
            Shape::String(length, _)
            | Shape::List(_, length)
            | Shape::Set(_, length)
            | Shape::Map { length, .. },
        ) => {
            let count = value.parse().ok()?;
            *length = if key == meta::MIN_LEN {
                Length { min: count, ..*length }
            } else {
                Length { max: Some(count), ..*length }
            };
        }
        (_, Shape::List(inner, _) | Shape::Set(inner, _) | Shape::Map { value: inner, .. }) => {
            add_rule(inner, key, value)?
        }
        (meta::TYPE, shape) => {
            *shape = match (&*shape, item_type(value)?) {
                (Shape::String(..) | Shape::Text(_), text @ Shape::Text(_)) => text,
                (Shape::Float(Precision::Double, _), decimal @ Shape::Decimal(..)) => decimal,
                _ => return None,
            }
        }
        (meta::MULTIPLE_OF, Shape::Integer(own)) => {
            *own = Integers::multiples(
                own.range.clone(),
                value.parse().ok().filter(|step| *step > 0)?,
            );
        }
        (meta::MULTIPLE_OF, Shape::Decimal(_, step)) => {
            *step =
                Some(Millionths::from_f64(value.parse().ok()?).filter(|step| step.count() > 0)?);
        }
        _ => return None,
    }
    Some(())
}
