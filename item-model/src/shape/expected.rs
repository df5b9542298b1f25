//! Shapes in words, for messages.

use super::{Among, Layout, Length, Precision, Shape, Variant};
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
            Shape::Integer(integers) => {
                let range = format!("from {} to {}", integers.start(), integers.end());
                match &integers.among {
                    Among::All => format!("an integer {range}"),
                    Among::NonZero => format!("an integer {range} other than 0"),
                    Among::Multiples(step) => format!("a multiple of {step} {range}"),
                    Among::Named(all) => listed(all.iter().map(|one| one.value.to_string())),
                }
            }
            Shape::Float(Precision::Double, range) if *range == Precision::Double.range() => {
                "a finite number".to_owned()
            }
            Shape::Float(precision, range) => {
                let (min, max) = (precision.print(*range.start()), precision.print(*range.end()));
                format!("a number from {min} to {max}")
            }
            Shape::Decimal(range, Some(step)) => {
                format!("a multiple of {step} from {} to {}", range.start(), range.end())
            }
            Shape::Decimal(range, None) => format!(
                "a number from {} to {} with at most {} decimal places",
                range.start(),
                range.end(),
                Millionths::PLACES
            ),
            Shape::String(length, None) => format!("a string{}", length.of("character")),
            Shape::String(length, Some(pattern)) => {
                format!("a string{} that matches /{}/", length.of("character"), pattern.as_str())
            }
            Shape::Tuple(positions) => format!("a list of exactly {} elements", positions.len()),
            Shape::Union(union) => {
                let tag = Json::from(union.tag.as_str());
                format!("an object whose {tag} is {}", union.names().expected())
            }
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
    /// A phrase such as " of at most 3 elements". Empty if any length is allowed.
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
    listed(variants.iter().map(spell))
}

fn listed(all: impl ExactSizeIterator<Item = String>) -> String {
    let more = all.len().saturating_sub(LISTED);
    let mut names: Vec<String> = all.take(LISTED).collect();
    names.extend((more > 0).then(|| format!("one of {more} more")));
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
