//! One way in which old values do not fit a new shape.

use item_model::{Json, Layout, PathPattern, PatternSegment, Shape, excerpt};

use super::flow::{Case, Kind, Origin};
use super::remedy::Remedy;
use super::rule::Rule;

/// What to put at a place in an old payload, to show an incompatibility.
#[derive(Clone)]
pub(super) enum Witness {
    Any,
    Missing,
    Value(Json),
    /// A string, list or map of that length.
    Length(usize),
    Variant(String),
    /// A list with one element twice.
    Repeat,
}

pub(super) struct Incompatibility {
    pub rule: Rule,
    /// The path, as it is after the steps so far.
    pub at: PathPattern,
    pub message: String,
    pub origin: Origin,
    pub witnesses: Vec<Witness>,
    /// The steps that fix it, if there are any.
    pub remedy: Vec<Remedy>,
}

impl Incompatibility {
    pub(super) fn new(rule: Rule, at: &[PatternSegment], message: String) -> Incompatibility {
        Incompatibility {
            rule,
            at: PathPattern(at.to_vec()),
            message,
            origin: Vec::new(),
            witnesses: Vec::new(),
            remedy: Vec::new(),
        }
    }

    /// Whether its remedy starts with a `rename` that needs no answer. A question about a unit may follow.
    pub(super) fn is_certain_rename(&self) -> bool {
        self.rule == Rule::KeyRenamed
            && self.remedy.first().is_some_and(|first| first.question.is_none())
    }

    pub(super) fn shown_by(
        self,
        origin: &Origin,
        witnesses: impl IntoIterator<Item = Witness>,
    ) -> Incompatibility {
        Incompatibility {
            origin: origin.clone(),
            witnesses: witnesses.into_iter().collect(),
            ..self
        }
    }

    pub(super) fn fixed_by(
        self,
        remedy: impl IntoIterator<Item = impl Into<Remedy>>,
    ) -> Incompatibility {
        Incompatibility { remedy: remedy.into_iter().map(Into::into).collect(), ..self }
    }
}

impl Case<'_> {
    /// What to put in an old payload to reach this case.
    pub(super) fn witness(&self) -> Witness {
        match &self.kind {
            Kind::Variant(name, _) => Witness::Variant(name.clone()),
            _ => self.old_value().map_or(Witness::Any, Witness::Value),
        }
    }

    pub(super) fn words(&self, old: &Layout) -> String {
        match &self.kind {
            Kind::Old(shape) => old.expected(shape),
            Kind::Value(value) | Kind::Written { value, .. } => excerpt(value),
            Kind::Integer(range) => Shape::Integer(range.clone()).expected(),
            Kind::Digits(range) => {
                format!("a string from \"{}\" to \"{}\"", range.start(), range.end())
            }
            Kind::Number { ends: [min, max], .. } => {
                format!("a number from {} to {}", excerpt(min), excerpt(max))
            }
            Kind::Object(_) => "an object".to_owned(),
            Kind::Variant(name, _) => format!("{{{name:?}: ..}}"),
            Kind::List { length, .. } => format!("a list{}", length.of("element")),
            Kind::Tuple(positions) => format!("a tuple of {} elements", positions.len()),
            Kind::Map { length, .. } => format!("a map{}", length.of("key")),
        }
    }
}
