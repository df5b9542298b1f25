//! Defaults as Rust expressions. The reader has checked each against its shape, and filled it in.

use item_model::time::{NANOS, parse_duration, parse_instant};
use item_model::{
    Among, FOREIGN_PREFIX, Field, Json, Millionths, Precision, RAW_PREFIX, RESERVED_PREFIX, Shape,
    Text,
};

use super::Source;
use super::types::Place;
use crate::names::model::{variant_of, variants_of};
use crate::names::rust::{field_names, variant_names};

impl Source<'_> {
    /// Whether `value` is what the Rust type's `Default` gives.
    pub(super) fn is_type_default(&self, shape: &Shape, value: &Json) -> bool {
        match (shape, value) {
            (Shape::Option(_), value) => value.is_null(),
            (Shape::Text(Text::SoftObjectPath), Json::String(path)) => path == "None",
            (Shape::Text(Text::Guid), Json::String(digits)) => {
                digits.bytes().all(|digit| digit == b'0')
            }
            (Shape::String(..), Json::String(text)) => text.is_empty(),
            (Shape::Bool, Json::Bool(flag)) => !flag,
            (Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..), value) => {
                value.as_integer() == Some(0)
            }
            (Shape::List(..) | Shape::Set(..), value) => value.elements().is_empty(),
            (Shape::Map { .. }, value) => value.members().is_empty(),
            (Shape::Named(key), value) => match &self.model.layout.types[key].shape {
                _ if key == "item.GameplayTag" => value.get("tagName") == Some(&"None".into()),
                // Their defaults are not all zeros.
                _ if key == "item.Quat" || key == "item.Transform" => false,
                Shape::Struct(fields) if key.starts_with(RESERVED_PREFIX) => {
                    fields.iter().all(|field| {
                        value
                            .get(&field.key)
                            .is_some_and(|value| self.is_type_default(&field.shape, value))
                    })
                }
                Shape::Struct(fields) => fields.iter().all(|field| {
                    !field.is_required() && value.get(&field.key) == field.default.as_ref()
                }),
                Shape::Foreign(_) => value.is_null(),
                _ => false,
            },
            _ => false,
        }
    }

    pub(super) fn value(&self, shape: &Shape, value: &Json, place: Place<'_>) -> String {
        let text = value.as_str().unwrap_or_default();
        let listed = |element, place| {
            let elements = value.elements().iter().map(|value| self.value(element, value, place));
            elements.collect::<Vec<_>>().join(", ")
        };
        match shape {
            Shape::Bool => value.to_string(),
            Shape::Integer(own) if own.among == Among::NonZero => {
                format!(
                    "{}::new({}).unwrap()",
                    self.import("std::num", "NonZero"),
                    value.as_integer().unwrap_or(1)
                )
            }
            Shape::Tuple(_) => self.unnamed_values(shape, value, place),
            Shape::Text(Text::Duration) => self.duration(parse_duration(text).unwrap_or_default()),
            Shape::Text(Text::Instant) => {
                let nanos = parse_instant(text).unwrap_or_default();
                let sign = if nanos < 0 { '-' } else { '+' };
                format!(
                    "{}::UNIX_EPOCH {sign} {}",
                    self.type_of(shape, place),
                    self.duration(nanos.abs())
                )
            }
            Shape::Integer(_) => value.as_integer().unwrap_or_default().to_string(),
            Shape::Float(precision, _) => precision.print(precision.parse(&value.to_string())),
            Shape::Decimal(..) => {
                let decimal = Millionths::from_f64(Precision::Double.parse(&value.to_string()))
                    .unwrap_or_default();
                match decimal.to_string().parse::<i16>() {
                    Ok(whole) => format!("{}::from({whole})", self.type_of(shape, place)),
                    Err(_) => parsed(&decimal.to_string()),
                }
            }
            Shape::String(..) => format!("{text:?}.to_owned()"),
            Shape::Text(_) => parsed(text),
            Shape::Option(_) if value.is_null() => self.import("std::option::Option", "None"),
            Shape::Option(inner) => format!(
                "{}({})",
                self.import("std::option::Option", "Some"),
                self.value(inner, value, place)
            ),
            Shape::List(element, length) => match place.in_array(*length) {
                Some(place) => format!("[{}]", listed(element, place)),
                None => format!("vec![{}]", listed(element, Place::ON_HEAP)),
            },
            Shape::Set(element, _) => self.collection(shape, &listed(element, Place::ON_HEAP)),
            Shape::Map { key, value: element, .. } => {
                let pairs = value.members().iter().map(|(name, value)| {
                    let name = if matches!(**key, Shape::Integer(_)) {
                        name.clone()
                    } else {
                        self.value(key, &name.as_str().into(), Place::ON_HEAP)
                    };
                    format!("({name}, {})", self.value(element, value, Place::ON_HEAP))
                });
                self.collection(shape, &pairs.collect::<Vec<_>>().join(", "))
            }
            Shape::Named(key) if self.needs_box(key, place) => {
                format!(
                    "{}::new({})",
                    self.import("std::boxed", "Box"),
                    self.named_value(key, value)
                )
            }
            Shape::Named(key) => self.named_value(key, value),
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) | Shape::Foreign(_) => {
                unreachable!("the reader has named it")
            }
        }
    }

    /// In parentheses: the positions of a tuple, or the one value of another shape.
    fn unnamed_values(&self, shape: &Shape, value: &Json, place: Place<'_>) -> String {
        let Shape::Tuple(positions) = shape else {
            return format!("({})", self.value(shape, value, place));
        };
        let values = positions
            .iter()
            .zip(value.elements())
            .map(|(shape, value)| self.value(shape, value, place.in_tuple()));
        format!("({})", values.collect::<Vec<_>>().join(", "))
    }

    fn duration(&self, nanos: i128) -> String {
        format!(
            "{}::new({}, {})",
            self.import("std::time", "Duration"),
            nanos / NANOS,
            nanos % NANOS
        )
    }

    fn collection(&self, shape: &Shape, elements: &str) -> String {
        let full = self.type_of(shape, Place::ON_HEAP);
        let name = full.split('<').next().unwrap_or_default();
        if elements.is_empty() {
            format!("{name}::new()")
        } else {
            format!("{name}::from_iter([{elements}])")
        }
    }

    fn named_value(&self, key: &str, value: &Json) -> String {
        let (name, place) = (self.name(key), Place::field_of(key));
        let shape = &self.model.layout.types[key].shape;
        match shape {
            _ if key.starts_with(RAW_PREFIX) => parsed(&value.to_string()),
            _ if key.starts_with(FOREIGN_PREFIX) => {
                format!("serde_json::from_str({:?}).unwrap()", value.to_string())
            }
            _ if self.is_type_default(&Shape::Named(key.to_owned()), value) => {
                format!("{name}::default()")
            }
            _ if key == "item.GameplayTag" => {
                parsed(value.get("tagName").and_then(Json::as_str).unwrap_or_default())
            }
            Shape::Struct(_) if key == "item.GameplayTagContainer" => {
                let tags = value.members()[0]
                    .1
                    .elements()
                    .iter()
                    .map(|tag| self.named_value("item.GameplayTag", tag));
                format!("{name}::from_iter([{}])", tags.collect::<Vec<_>>().join(", "))
            }
            Shape::Struct(fields) if key.starts_with(RESERVED_PREFIX) => {
                let axes = fields
                    .iter()
                    .zip(value.members())
                    .map(|(axis, (_, value))| self.value(&axis.shape, value, place));
                format!("{name}::new({})", axes.collect::<Vec<_>>().join(", "))
            }
            Shape::Struct(fields) => self.literal(&name, fields, value, key, false),
            _ => {
                let Some(variants) = variants_of(shape) else {
                    return name + &self.unnamed_values(shape, value, place);
                };
                let (index, data) = variant_of(shape, value).expect("the default fits its shape");
                let path = format!("{name}::{}", variant_names(&variants)[index]);
                match &variants[index].data {
                    None => path,
                    Some(Shape::Struct(fields))
                        if fields.is_empty() && matches!(shape, Shape::Union(_)) =>
                    {
                        path
                    }
                    Some(Shape::Struct(fields)) => self.literal(&path, fields, data, key, true),
                    Some(shape) => path + &self.unnamed_values(shape, data, place),
                }
            }
        }
    }

    /// `value` is `None` for a key that stays missing.
    pub(super) fn field_value(&self, field: &Field, value: Option<&Json>, owner: &str) -> String {
        match value.map(|value| self.value(&field.shape, value, Place::field_of(owner))) {
            None => self.import("std::option::Option", "None"),
            Some(value) if field.omit_none => {
                format!("{}({value})", self.import("std::option::Option", "Some"))
            }
            Some(value) => value,
        }
    }

    fn literal(
        &self,
        path: &str,
        fields: &[Field],
        value: &Json,
        owner: &str,
        is_variant: bool,
    ) -> String {
        let members = fields.iter().zip(field_names(fields, is_variant).0);
        let members = members.map(|(field, name)| {
            format!("{name}: {}", self.field_value(field, value.get(&field.key), owner))
        });
        format!("{path} {{ {} }}", members.collect::<Vec<_>>().join(", "))
    }
}

fn parsed(text: &str) -> String {
    format!("{text:?}.parse().unwrap()")
}
