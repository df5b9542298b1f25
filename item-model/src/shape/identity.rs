//! Tells from shapes alone whether two values load as equal.

use super::{Layout, Shape};
use crate::json::{Exact, Json};

impl Layout {
    /// A text that is equal for two canonical values exactly when they load as equal. It fills in defaults, and ignores
    /// unknown keys, the case of tags and the order of sets and maps.
    pub fn identity(&self, shape: &Shape, value: &Json) -> String {
        match (self.resolve_for(shape, value), value) {
            (Shape::Option(inner), _) if !value.is_null() => self.identity(inner, value),
            (Shape::Float(precision, _), Json::Number(text)) => {
                // Adding zero turns -0 into 0.
                precision.print(precision.parse(text) + 0.0)
            }
            (shape, _) if shape.is_tag() => value.to_string().to_ascii_lowercase(),
            (Shape::Text(kind), Json::String(text)) => kind
                .respelled(text)
                .map_or_else(|| value.identity(), |text| Json::from(text).identity()),
            (Shape::Tuple(positions), Json::Array(elements)) => bracket(
                positions.iter().zip(elements).map(|(of, one)| self.identity(of, one)).collect(),
            ),
            (Shape::List(element, _), Json::Array(elements)) => {
                bracket(elements.iter().map(|value| self.identity(element, value)).collect())
            }
            (Shape::Set(element, _), Json::Array(elements)) => {
                unordered(elements.iter().map(|value| self.identity(element, value)))
            }
            (Shape::Map { key, value: shape, .. }, Json::Object(members)) => {
                unordered(members.iter().map(|(name, value)| {
                    self.identity(key, &name.as_str().into()) + &self.identity(shape, value)
                }))
            }
            (Shape::Struct(fields), Json::Object(_)) => {
                let values = fields.iter().map(|field| {
                    let value = value.get(&field.key).or(field.default.as_ref());
                    value.map_or_else(String::new, |value| self.identity(&field.shape, value))
                });
                bracket(values.collect())
            }
            (Shape::Enum(variants), Json::Object(_)) => {
                let present = variants.iter().find_map(|variant| {
                    let data = self.identity(variant.data.as_ref()?, value.get(&variant.name)?);
                    Some(format!("{:?}({data})", variant.name))
                });
                present.unwrap_or_else(|| value.identity())
            }
            _ => value.identity(),
        }
    }
}

impl Json {
    /// A text that is equal for two values exactly when they are equal.
    pub fn identity(&self) -> String {
        match self {
            Json::Number(text) => Exact::new(text).to_string(),
            Json::Array(elements) => bracket(elements.iter().map(Json::identity).collect()),
            Json::Object(members) => {
                let members =
                    members.iter().map(|(key, value)| format!("{key:?}{}", value.identity()));
                format!("object{}", unordered(members))
            }
            _ => self.to_string(),
        }
    }
}

fn bracket(parts: Vec<String>) -> String {
    format!("[{}]", parts.join(","))
}

fn unordered(parts: impl Iterator<Item = String>) -> String {
    let mut parts: Vec<String> = parts.collect();
    parts.sort();
    bracket(parts)
}
