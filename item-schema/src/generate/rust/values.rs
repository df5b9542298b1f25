//! Defaults as Rust expressions. The reader has checked each against its shape, and filled it in.

use item_model::{
    FOREIGN_PREFIX, Field, Json, Millionths, Precision, RESERVED_PREFIX, Shape, Text,
};

use super::Source;
use super::declarations::{field_names, variant_names};
use super::types::Place;

impl Source<'_> {
    /// Whether `value` is what the Rust type's `Default` gives.
    pub(super) fn is_type_default(&self, shape: &Shape, value: &Json) -> bool {
        match (shape, value) {
            (Shape::Option(_), value) => value.is_null(),
            (Shape::Text(Text::SoftObjectPath), Json::String(path)) => path == "None",
            (Shape::Text(Text::Guid), Json::String(digits)) => {
                digits.bytes().all(|digit| digit == b'0')
            }
            (Shape::String(_), Json::String(text)) => text.is_empty(),
            (Shape::Bool, Json::Bool(flag)) => !flag,
            (Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(_), value) => {
                value.as_integer() == Some(0)
            }
            (Shape::List(..) | Shape::Set(..), value) => value.elements().is_empty(),
            (Shape::Map { .. }, value) => value.members().is_empty(),
            (Shape::Named(key), value) => match &self.model.layout.types[key].shape {
                _ if key == "item.GameplayTag" => value.get("tagName") == Some(&"None".into()),
                Shape::Struct(fields) if key.starts_with(RESERVED_PREFIX) => {
                    fields.iter().all(|field| {
                        value
                            .get(&field.key)
                            .is_some_and(|value| self.is_type_default(&field.shape, value))
                    })
                }
                Shape::Struct(fields) => fields.iter().all(|field| {
                    field.default.is_some() && value.get(&field.key) == field.default.as_ref()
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
            Shape::Integer(_) => value.as_integer().unwrap_or_default().to_string(),
            Shape::Float(precision, _) => precision.print(precision.parse(&value.to_string())),
            Shape::Decimal(_) => {
                let decimal = Millionths::from_f64(Precision::Double.parse(&value.to_string()))
                    .unwrap_or_default();
                match decimal.to_string().parse::<i16>() {
                    Ok(whole) => format!("{}::from({whole})", self.type_of(shape, place)),
                    Err(_) => parsed(&decimal.to_string()),
                }
            }
            Shape::String(_) => format!("{text:?}.to_owned()"),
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
            Shape::Struct(_) | Shape::Enum(_) | Shape::Foreign(_) => {
                unreachable!("the reader has named it")
            }
        }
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
        match &self.model.layout.types[key].shape {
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
            Shape::Struct(fields) if key == "item.Vector" => {
                let axes = fields
                    .iter()
                    .zip(value.members())
                    .map(|(axis, (_, value))| self.value(&axis.shape, value, place));
                format!("{name}::new({})", axes.collect::<Vec<_>>().join(", "))
            }
            Shape::Struct(fields) => self.literal(&name, fields, value, key, false),
            Shape::Enum(variants) => {
                let mut named = variants.iter().zip(variant_names(variants));
                let found = named.find(|(variant, _)| {
                    value.as_str() == Some(&variant.name) || value.get(&variant.name).is_some()
                });
                let (variant, identifier) = found.expect("the default fits its shape");
                let path = format!("{name}::{identifier}");
                match variant.data.as_ref().zip(value.get(&variant.name)) {
                    None => path,
                    Some((Shape::Struct(fields), data)) => {
                        self.literal(&path, fields, data, key, true)
                    }
                    Some((shape, data)) => format!("{path}({})", self.value(shape, data, place)),
                }
            }
            shape => format!("{name}({})", self.value(shape, value, place)),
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
        let members = fields.iter().zip(field_names(fields, is_variant).0).zip(value.members());
        let members = members.map(|((field, name), (_, value))| {
            format!("{name}: {}", self.value(&field.shape, value, Place::field_of(owner)))
        });
        format!("{path} {{ {} }}", members.collect::<Vec<_>>().join(", "))
    }
}

fn parsed(text: &str) -> String {
    format!("{text:?}.parse().unwrap()")
}
