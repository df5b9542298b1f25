//! An occasion, such as a trade: the values that a caller gives to the rules that are `on` it.

use item_model::{Field, Layout, Length, NamedType, Shape, Text};
use toml::de::DeValue;

use super::literals::unknown;
use super::types::Type;

/// The name of the caller's time, in a check and among the values.
pub(crate) const NOW: &str = "now";

/// The occasion of the rules on designers' definitions, which needs no declaration.
pub(crate) const DEFINITION: &str = "definition";

const MAX_NAME_BYTES: usize = 64;

#[derive(Debug)]
pub(crate) struct Occasion {
    pub name: String,
    /// Its declared values, and then [`NOW`] if a rule names it.
    pub values: Vec<Field>,
}

impl Occasion {
    /// An occasion with no values yet.
    pub(super) fn new(name: &str) -> Result<Occasion, String> {
        Occasion::check_name(name)?;
        Ok(Occasion { name: name.to_owned(), values: Vec::new() })
    }

    pub(super) fn of_definitions() -> Occasion {
        Occasion {
            name: DEFINITION.to_owned(),
            values: vec![Field::new("id", Shape::ANY_STRING), Field::new("data", Shape::Bool)],
        }
    }

    pub(super) fn check_name(name: &str) -> Result<(), String> {
        match name {
            DEFINITION => Err(format!("`{DEFINITION}` is reserved, and cannot name an occasion")),
            _ if is_identifier(&name.replace('-', "_")) => Ok(()),
            _ => Err(format!(
                "an occasion's name is a letter and then letters, digits, `_` and `-`, up to {MAX_NAME_BYTES} in all"
            )),
        }
    }

    /// Adds the value `name = kind`.
    pub(super) fn declare(&mut self, name: &str, kind: &DeValue<'_>) -> Result<(), String> {
        if !is_identifier(name) {
            return Err(format!(
                "a value's name is a letter and then letters, digits and `_`, up to {MAX_NAME_BYTES} in all"
            ));
        } else if name.eq_ignore_ascii_case(NOW) {
            return Err(format!("every occasion has `{NOW}`, so it needs no declaration"));
        } else if name == "on" {
            return Err("`on` names the occasion itself, and cannot name a value".to_owned());
        } else if self.values.iter().any(|own| own.key.eq_ignore_ascii_case(name)) {
            return Err(format!("`{name}` differs from another value only in case"));
        }
        let shape = match kind.as_array().map(|list| &list[..]) {
            Some([element]) => Shape::List(scalar(element.get_ref())?.into(), Length::ANY),
            _ => scalar(kind)?,
        };
        self.values.push(Field::new(name, shape));
        Ok(())
    }

    /// Makes the caller give the time.
    pub(super) fn require_now(&mut self) {
        if self.values.iter().all(|own| own.key != NOW) {
            self.values.push(Field::new(NOW, Shape::Text(Text::Instant)));
        }
    }

    /// The type of `ctx`.
    pub(super) fn context(&self) -> Type<'static> {
        Type::of(Shape::Struct(self.values.iter().filter(|own| own.key != NOW).cloned().collect()))
    }

    /// The layout of an object with all its values.
    pub fn layout(&self) -> Layout {
        let own = NamedType { docs: String::new(), shape: Shape::Struct(self.values.clone()) };
        Layout { root: Shape::Named(self.name.clone()), types: [(self.name.clone(), own)].into() }
    }
}

/// The shape of a value, or of the elements of a list.
pub(crate) fn element_of(shape: &Shape) -> &Shape {
    if let Shape::List(element, _) = shape { element } else { shape }
}

fn is_identifier(name: &str) -> bool {
    name.len() <= MAX_NAME_BYTES
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn scalar(kind: &DeValue<'_>) -> Result<Shape, String> {
    let name =
        kind.as_str().ok_or(r#"expected a type such as "OwnerId", or ["OwnerId"] for a list"#)?;
    let plain = [
        ("Boolean", Shape::Bool),
        ("Integer", Type::integer().shape),
        ("Number", Type::double().shape),
        ("String", Shape::ANY_STRING),
    ];
    let texts = Text::ALL.iter().map(|text| (text.name(), Shape::Text(*text)));
    let all = Vec::from_iter(plain.into_iter().chain(texts));
    match all.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
        Some((_, shape)) => Ok(shape.clone()),
        None => Err(unknown("type", name, all.iter().map(|(own, _)| *own))),
    }
}
