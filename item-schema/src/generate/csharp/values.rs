//! Defaults as C# expressions.

use std::collections::HashSet;

use item_model::time::{
    NANOS, calendar_date, parse_date, parse_duration, parse_instant, parse_timespan,
};
use item_model::{Field, Json, Millionths, Native, Precision, Shape};

use super::names::{Names, Place, key_shape};
use super::text::{json_literal, literal};
use crate::names::csharp::{cases, has_data, properties};
use crate::names::model::{variant_of, variants_of};
use item_model::references;

/// The nanoseconds in a tick, and from the year 1, where .NET starts to count, to 1970.
const TICK: i128 = 100;
const BEFORE_1970: i128 = 62_135_596_800 * NANOS;

impl Names<'_> {
    /// The initializer of a field of the type `key`. Without one, the property is `required`.
    pub(super) fn initial(&self, key: &str, field: &Field, place: Place<'_>) -> Option<String> {
        if field.omit_none {
            return Some("null".to_owned());
        }
        let default = field.default.as_ref()?;
        // C# runs every initializer of a new object, so an initializer that constructs its own type would
        // never end.
        let is_empty_map = matches!(field.shape, Shape::Map { .. }) && default.members().is_empty();
        if has_object(default) && !is_empty_map && self.reaches(&field.shape, key) {
            return None;
        }
        self.value(&field.shape, default, place)
    }

    fn reaches(&self, shape: &Shape, target: &str) -> bool {
        let (mut waiting, mut seen) = (references(shape), HashSet::new());
        while let Some(key) = waiting.pop() {
            if seen.insert(key.clone()) {
                waiting.extend(references(&self.layout.types[&key].shape));
            }
        }
        seen.contains(target)
    }

    /// An expression for a place that expects the shape's type. The value fits the shape, but may
    /// leave out a key whose property is `required`.
    fn value(&self, shape: &Shape, value: &Json, place: Place<'_>) -> Option<String> {
        // The key of a map is a string, whatever it stands for.
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Some(match shape {
            Shape::Option(_) if value.is_null() => text,
            Shape::Option(inner) => self.value(inner, value, place)?,
            Shape::Bool => text,
            Shape::Integer(_) => value.as_integer().map_or(text, |integer| integer.to_string()),
            Shape::Float(precision, _) => {
                let suffix = if *precision == Precision::Single { "f" } else { "" };
                precision.print(precision.parse(&text)) + suffix
            }
            Shape::Decimal(..) => format!("{}m", Millionths::from_f64(text.parse().ok()?)?),
            Shape::String(..) => literal(&text),
            Shape::Text(kind) => match kind.native() {
                Native::String | Native::Tag => literal(&text),
                Native::Integer => text,
                Native::Guid | Native::Uuid => format!("new({})", literal(&text)),
                Native::Instant => {
                    format!("new({}L, default)", (parse_instant(&text)? + BEFORE_1970) / TICK)
                }
                Native::Duration => format!("new({}L)", parse_duration(&text)? / TICK),
                Native::Timespan => format!("new({}L)", parse_timespan(&text)?),
                Native::Date => {
                    let [year, month, day] = calendar_date(parse_date(&text)?)?;
                    format!("new({year}, {month}, {day})")
                }
            },
            Shape::Tuple(positions) => {
                let values = positions
                    .iter()
                    .zip(value.elements())
                    .map(|(shape, one)| self.value(shape, one, place));
                format!("({})", values.collect::<Option<Vec<_>>>()?.join(", "))
            }
            Shape::List(element, _) | Shape::Set(element, _) => {
                let elements = value.elements().iter().map(|item| self.value(element, item, place));
                format!("[{}]", elements.collect::<Option<Vec<_>>>()?.join(", "))
            }
            Shape::Map { key, value: shape, .. } => {
                let pairs = value.members().iter().map(|(name, member)| {
                    let key =
                        self.value(key_shape(self.layout, key), &name.as_str().into(), place)?;
                    Some(format!("[{key}] = {}", self.value(shape, member, place)?))
                });
                let pairs = initializer(&pairs.collect::<Option<Vec<_>>>()?);
                format!("new Dictionary<{}>(){pairs}", self.pair_of(key, shape, place))
            }
            Shape::Named(key) => match &self.layout.types[key].shape {
                Shape::Struct(fields) => {
                    format!(
                        "new(){}",
                        self.members(key, self.identifier(key), fields, value, place)?
                    )
                }
                shape if variants_of(shape).is_some() => self.variant(key, shape, value, place)?,
                foreign @ Shape::Foreign(_) => self.value(foreign, value, place)?,
                inner => format!("new(Value: {})", self.value(inner, value, place)?),
            },
            Shape::Foreign(_) => {
                let helpers = self.qualified("Serialization", place);
                format!("{helpers}.Json.Constant({})", json_literal(value))
            }
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) => {
                unreachable!("the model names these")
            }
        })
    }

    /// `owner` is the type `key`, or one of its cases.
    fn members(
        &self,
        key: &str,
        owner: &str,
        fields: &[Field],
        value: &Json,
        place: Place<'_>,
    ) -> Option<String> {
        let mut assignments = Vec::new();
        for (field, name) in fields.iter().zip(properties(owner, fields)) {
            match value.get(&field.key) {
                Some(member) => {
                    assignments
                        .push(format!("{name} = {}", self.value(&field.shape, member, place)?));
                }
                None => drop(self.initial(key, field, place)?),
            }
        }
        Some(initializer(&assignments))
    }

    fn variant(&self, key: &str, shape: &Shape, value: &Json, place: Place<'_>) -> Option<String> {
        let owner = self.identifier(key);
        let (variants, (index, data)) = (variants_of(shape)?, variant_of(shape, value)?);
        let case = cases(owner, &variants).swap_remove(index);
        let path = format!("{}.{case}", self.qualified(owner, place));
        Some(match &variants[index].data {
            None if has_data(&variants) => format!("new {path}()"),
            None => path,
            Some(Shape::Struct(fields)) => {
                format!("new {path}(){}", self.members(key, &case, fields, data, place)?)
            }
            Some(shape) => {
                format!("new {path}(Value: {})", self.value(shape, data, place)?)
            }
        })
    }
}

fn has_object(value: &Json) -> bool {
    matches!(value, Json::Object(_)) || value.elements().iter().any(has_object)
}

fn initializer(assignments: &[String]) -> String {
    if assignments.is_empty() {
        String::new()
    } else {
        format!(" {{ {} }}", assignments.join(", "))
    }
}
