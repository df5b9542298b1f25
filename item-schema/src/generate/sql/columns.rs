//! The expression that gives a column of a view its value and its type.

use item_model::{Field, Layout, Native, Shape, Text};

use super::scalars;
use super::text::{json, literal, text_array};

/// The value to which `fields` lead from `entry.data`. No stored value makes it fail.
pub(super) fn expression(layout: &Layout, schema: &str, fields: &[Field]) -> String {
    let value = fields.iter().fold("entry.data".to_owned(), |object, field| {
        let default = field.default.as_ref().filter(|default| !default.is_null());
        let default = default.map(|default| format!(", {}", json(default))).unwrap_or_default();
        format!("{schema}items_member({object}, {}{default})", literal(&field.key))
    });
    typed(layout.resolve_present(&fields[fields.len() - 1].shape), schema, &value)
}

/// The helper that gives a string the type that PostgreSQL has for it.
pub(super) fn reader_of(text: Text) -> Option<&'static str> {
    match text.native() {
        Native::Uuid => Some("items_uuid"),
        Native::Instant => Some("items_instant"),
        Native::Date => Some("items_date"),
        Native::Duration => Some("items_duration"),
        Native::Timespan => Some("items_timespan"),
        Native::String | Native::Tag | Native::Integer | Native::Guid => None,
    }
}

fn typed(shape: &Shape, schema: &str, value: &str) -> String {
    let integer = |min: i128, max: i128| {
        let cast = match (min, max) {
            _ if i32::try_from(min).and(i32::try_from(max)).is_ok() => "::integer",
            _ if i64::try_from(min).and(i64::try_from(max)).is_ok() => "::bigint",
            _ => "",
        };
        format!("{schema}items_integer({value}, {min}, {max}){cast}")
    };
    match shape {
        Shape::Bool => format!("{schema}items_only({value}, 'boolean')::boolean"),
        Shape::Integer(range) => integer(*range.start(), *range.end()),
        Shape::Text(text) => match (text.integers(), reader_of(*text)) {
            (Some(range), _) => integer(*range.start(), *range.end()),
            (None, function) => {
                format!("{schema}{}({value})", function.unwrap_or("items_text"))
            }
        },
        Shape::Float(precision, range) => scalars::float(*precision, range, value, schema),
        Shape::Decimal(range, _) => {
            format!("{schema}items_decimal({value}, {}, {})", range.start(), range.end())
        }
        Shape::String(..) => format!("{schema}items_text({value})"),
        Shape::Enum(variants) if variants.iter().all(|variant| variant.data.is_none()) => {
            let names = text_array(variants.iter().map(|variant| &variant.name));
            format!("{schema}items_variant({value}, {names})")
        }
        Shape::List(..) | Shape::Set(..) | Shape::Tuple(_) => {
            format!("{schema}items_only({value}, 'array')")
        }
        Shape::Map { .. } | Shape::Struct(_) | Shape::Union(_) => {
            format!("{schema}items_only({value}, 'object')")
        }
        Shape::Enum(_) | Shape::Foreign(_) | Shape::Option(_) | Shape::Named(_) => {
            format!("nullif({value}, 'null')")
        }
    }
}
