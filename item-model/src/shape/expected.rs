//! Shapes in words, for messages.

use super::{Layout, Length, Precision, Shape, Variant};
use crate::json::Json;
use crate::millionths::Millionths;

/// A message lists no more variants than this.
const LISTED: usize = 12;

impl Layout {
    /// Completes "expected ..".
    pub fn expected(&self, shape: &Shape) -> String {
        match self.resolve(shape) {
            Shape::Option(inner) => format!("{}, or null", self.expected(inner)),
            shape => shape.expected(),
        }
    }
}

impl Shape {
    /// Completes "expected ..", for a shape that is not a name.
    pub fn expected(&self) -> String {
        match self {
            Shape::Bool => "true or false".to_owned(),
            Shape::Integer(range) => {
                format!("an integer from {} to {}", range.start(), range.end())
            }
            Shape::Float(Precision::Double, range) if *range == Precision::Double.range() => {
                "a finite number".to_owned()
            }
            Shape::Float(precision, range) => {
                let (min, max) = (precision.print(*range.start()), precision.print(*range.end()));
                format!("a number from {min} to {max}")
            }
            Shape::Decimal(range) => format!(
                "a number from {} to {} with at most {} decimal places",
                range.start(),
                range.end(),
                Millionths::PLACES
            ),
            Shape::String(length) => format!("a string{}", length.of("character")),
            Shape::Text(text) => text.expected().to_owned(),
            Shape::List(_, length) | Shape::Set(_, length) => {
                format!("a list{}", length.of("element"))
            }
            Shape::Map { length, .. } => format!("an object{}", length.of("key")),
            Shape::Struct(_) => "an object".to_owned(),
            Shape::Enum(variants) => one_of(variants),
            Shape::Option(_) | Shape::Named(_) | Shape::Foreign(_) => {
                "a value that its schema allows".to_owned()
            }
        }
    }
}

impl Length {
    /// Such as " of at most 3 elements". Nothing, for any length.
    pub fn of(self, unit: &str) -> String {
        let plural = if self.max.unwrap_or(self.min) == 1 { "" } else { "s" };
        match (self.min, self.max) {
            (0, None) => String::new(),
            (0, Some(max)) => format!(" of at most {max} {unit}{plural}"),
            (min, None) => format!(" of at least {min} {unit}{plural}"),
            (min, Some(max)) if min == max => format!(" of exactly {min} {unit}{plural}"),
            (min, Some(max)) => format!(" of {min} to {max} {unit}{plural}"),
        }
    }
}

fn one_of(variants: &[Variant]) -> String {
    let spell = |variant: &Variant| {
        let name = Json::from(variant.name.as_str());
        if variant.data.is_some() { format!("{{{name}: ..}}") } else { name.to_string() }
    };
    let mut names: Vec<String> = variants.iter().take(LISTED).map(spell).collect();
    if variants.len() > LISTED {
        names.push(format!("one of {} more", variants.len() - LISTED));
    }
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
