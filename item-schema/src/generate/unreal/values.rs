//! Defaults as C++ initializers.

use item_model::time::{parse_instant, parse_timespan};
use item_model::{Json, Precision, RESERVED_PREFIX, Shape, Text};

use super::Source;
use super::text::quoted;
use crate::unreal::{TICKS_BEFORE_1970, starting_value};

impl Source<'_> {
    /// `None` if no expression gives the value.
    pub(super) fn value(&self, shape: &Shape, value: &Json) -> Option<String> {
        let layout = &self.model.layout;
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let literal = format!("TEXT({})", quoted(&text));
        let is_start = || {
            starting_value(layout, shape).is_some_and(|start| {
                layout.identity(shape, &start) == layout.identity(shape, value)
            })
        };
        let listed = |parts: Option<Vec<String>>| parts.map(|parts| parts.join(", "));
        Some(match (shape, layout.resolve(shape)) {
            (_, Shape::Option(_)) if value.is_null() => "{}".to_owned(),
            (_, Shape::Option(inner)) => self.value(inner, value)?,
            (_, Shape::Bool) => text,
            (_, Shape::Integer(_)) => integer(value.as_integer().or_else(|| text.parse().ok())?),
            (_, Shape::Float(precision, _)) => {
                precision.print(precision.parse(&text))
                    + if *precision == Precision::Single { "f" } else { "" }
            }
            (_, Shape::Decimal(..)) => Precision::Double.print(text.parse().ok()?),
            (_, Shape::Text(Text::Tag | Text::Name)) => format!("FName({literal})"),
            (_, Shape::Text(Text::Text)) => format!("FText::FromString({literal})"),
            (_, Shape::Text(Text::SoftObjectPath)) if is_start() => "FSoftObjectPath()".to_owned(),
            (_, Shape::Text(Text::PrimaryAssetId)) if is_start() => "FPrimaryAssetId()".to_owned(),
            (_, Shape::Text(kind @ (Text::SoftObjectPath | Text::PrimaryAssetId))) => {
                format!("F{}(FString({literal}))", kind.name())
            }
            (_, Shape::Text(Text::Guid)) => format!(
                "FGuid({})",
                [0, 8, 16, 24].map(|start| format!("0x{}", &text[start..start + 8])).join(", ")
            ),
            (_, Shape::Text(Text::Instant)) => {
                let nanos = parse_instant(&text).filter(|nanos| nanos % 100 == 0)?;
                format!("FDateTime({}LL)", nanos / 100 + TICKS_BEFORE_1970)
            }
            (_, Shape::Text(Text::Timespan)) => format!("FTimespan({}LL)", parse_timespan(&text)?),
            (_, Shape::String(..) | Shape::Text(_)) => literal,
            (_, Shape::List(element, _) | Shape::Set(element, _)) => {
                format!(
                    "{{{}}}",
                    listed(value.elements().iter().map(|one| self.value(element, one)).collect())?
                )
            }
            (_, Shape::Map { key, value: shape, .. }) => {
                let pairs = value.members().iter().map(|(name, member)| {
                    let name = match **key {
                        Shape::Text(Text::Tag) => gameplay_tag(name),
                        _ => self.value(key, &name.as_str().into())?,
                    };
                    Some(format!("{{{name}, {}}}", self.value(shape, member)?))
                });
                format!("{{{}}}", listed(pairs.collect())?)
            }
            (Shape::Named(key), _) if matches!(layout.types[key].shape, Shape::Named(_)) => {
                self.value(&layout.types[key].shape, value)?
            }
            (Shape::Named(key), Shape::Enum(_)) => {
                format!("{}::{text}", self.identifiers.get(key.as_str())?)
            }
            (Shape::Named(key), _) if key == "item.GameplayTag" => {
                gameplay_tag(value.get("tagName")?.as_str()?)
            }
            (Shape::Named(key), Shape::Struct(fields)) => match key.strip_prefix(RESERVED_PREFIX) {
                Some(name @ "GameplayTagContainer") => is_start().then(|| format!("F{name}()"))?,
                Some(name) => {
                    let parts =
                        fields.iter().map(|field| self.value(&field.shape, value.get(&field.key)?));
                    format!("F{name}({})", listed(parts.collect())?)
                }
                None => is_start().then(|| format!("{}()", self.identifiers[key.as_str()]))?,
            },
            _ => return None,
        })
    }

    /// For a type that C++ would leave uninitialized, a value to start with.
    pub(super) fn placeholder(&self, shape: &Shape) -> Option<String> {
        let layout = &self.model.layout;
        let value = match layout.resolve(shape) {
            Shape::Integer(own) => Json::integer(own.at_least(0).or(own.last())?),
            Shape::Float(precision, range) => {
                Json::Number(precision.print(0_f64.clamp(*range.start(), *range.end())))
            }
            Shape::Decimal(range, _) => {
                Json::Number(0_f64.clamp(range.start().to_f64(), range.end().to_f64()).to_string())
            }
            Shape::Bool | Shape::Enum(_) => starting_value(layout, shape)?,
            Shape::Struct(fields)
                if fields
                    .iter()
                    .all(|field| matches!(field.shape, Shape::Integer(_) | Shape::Float(..))) =>
            {
                starting_value(layout, shape)?
            }
            _ => return None,
        };
        // A struct of the contract's initializes its own members.
        self.value(shape, &value).filter(|value| !value.ends_with("()"))
    }
}

fn integer(number: i128) -> String {
    match number {
        _ if number == i64::MIN.into() => "MIN_int64".to_owned(),
        _ => number.to_string(),
    }
}

/// The `false` makes an unregistered tag empty, where it would otherwise be an error.
fn gameplay_tag(name: &str) -> String {
    match name {
        "None" => "FGameplayTag()".to_owned(),
        _ => format!("FGameplayTag::RequestGameplayTag(TEXT({}), false)", quoted(name)),
    }
}
