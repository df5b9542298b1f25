//! Proves that every value of a flow is valid under a new shape, and means the same there.

mod objects;

use std::collections::HashSet;

use item_model::{
    Integers, Json, Layout, Length, PathPattern, PatternSegment, Shape, Step, Union, Variant,
    excerpt,
};

use super::flow::{Case, Flow, Kind};
use super::incompatibility::{Incompatibility, Witness};
use super::leaves::{self, admits};
use crate::report::Rule;
use crate::sample::Sampler;

/// A change in a type that is used everywhere is reported at no more places than this.
const MOST_REPORTED: usize = 100;

pub(super) fn incompatibilities<'a>(
    old: &'a Layout,
    flow: &Flow<'a>,
    new: &'a Layout,
) -> Vec<Incompatibility> {
    let mut fit = Fit::new(old, new);
    fit.flow(flow, &new.root);
    let mut seen = HashSet::new();
    fit.found.retain(|incompatibility| {
        let detail =
            (incompatibility.rule == Rule::VariantRemoved).then(|| incompatibility.message.clone());
        seen.insert((incompatibility.rule as u8, incompatibility.at.to_string(), detail))
    });
    fit.found
}

struct Fit<'a> {
    old: &'a Layout,
    new: &'a Layout,
    at: Vec<PatternSegment>,
    /// Pairs of shapes that fit, or are being compared further up.
    settled: HashSet<(*const Shape, *const Shape)>,
    found: Vec<Incompatibility>,
    /// Off while looking for the key that another was renamed to, so that the search does not nest.
    pairs_keys: bool,
}

impl<'a> Fit<'a> {
    fn new(old: &'a Layout, new: &'a Layout) -> Fit<'a> {
        Fit {
            old,
            new,
            at: Vec::new(),
            settled: HashSet::new(),
            found: Vec::new(),
            pairs_keys: true,
        }
    }

    fn flow(&mut self, flow: &[Case<'a>], shape: &'a Shape) {
        flow.iter().for_each(|case| self.case(case, shape));
    }

    fn inside(&mut self, segment: PatternSegment, work: impl FnOnce(&mut Self)) {
        self.at.push(segment);
        work(self);
        self.at.pop();
    }

    fn report(&mut self, rule: Rule, case: &Case<'a>, shape: &Shape, witnesses: Vec<Witness>) {
        let (was, is) = (case.words(self.old), self.new.expected(shape));
        let message = match rule {
            Rule::ForeignChanged => {
                "a foreign schema changed, and whether old values fit cannot be told".to_owned()
            }
            _ if was == is => format!("{was} has become another kind of it"),
            _ => format!("old entries can hold {was}, and it must now be {is}"),
        };
        let remedy = (rule == Rule::TypeChanged).then(|| self.conversion(case, shape)).flatten();
        let found = Incompatibility::new(rule, &self.at, message);
        self.found.push(found.shown_by(&case.origin, witnesses).fixed_by(remedy));
    }

    /// The step that gives an old value the new type, if there is an obvious one.
    fn conversion(&self, case: &Case<'a>, shape: &Shape) -> Option<Step> {
        let convert = |to: &str| step("convert", [self.at_text(), to.into()]);
        let is_string = matches!(case.kind, Kind::Old(old) if matches!(self.old.resolve(old), Shape::String(..)));
        match (&case.kind, self.new.resolve_present(shape)) {
            (
                Kind::Written { .. }
                | Kind::Digits(_)
                | Kind::Number { .. }
                | Kind::Value(Json::Null),
                _,
            ) => None,
            (Kind::List { .. } | Kind::Tuple(_), _) => None,
            (_, Shape::List(..) | Shape::Set(..)) => convert("list"),
            (_, Shape::String(..)) | (Kind::Integer(_), Shape::Text(_)) => convert("string"),
            (Kind::Value(Json::Bool(_)), Shape::Integer(_)) => convert("integer"),
            (_, Shape::Integer(range)) if is_string => convert("integer")?
                .with("otherwise", Json::integer(range.at_least(0).or(range.last())?))
                .ok(),
            (Kind::Integer(_), Shape::Bool) => convert("boolean")?.with("otherwise", true).ok(),
            _ => None,
        }
    }

    fn case(&mut self, case: &Case<'a>, declared: &'a Shape) {
        if self.found.len() >= MOST_REPORTED {
            return;
        }
        let shape = match self.new.resolve(declared) {
            Shape::Option(inner) => self.new.resolve(inner),
            shape => shape,
        };
        match (&case.kind, shape) {
            (Kind::Old(old), _) => {
                let pair =
                    (self.old.resolve(old) as *const _, self.new.resolve(declared) as *const _);
                if self.settled.insert(pair) {
                    let before = self.found.len();
                    if let (Shape::Integer(old), Shape::Integer(new)) =
                        (self.old.resolve(old), shape)
                    {
                        self.renumbered(old, new);
                    }
                    match case.opened(self.old) {
                        Some(flow) => self.flow(&flow, declared),
                        None => self.leaf(case, self.old.resolve(old), shape),
                    }
                    // Each place needs a step of its own, so each gets its finding.
                    if self.found.len() > before {
                        self.settled.remove(&pair);
                    }
                }
            }
            (Kind::Value(value) | Kind::Written { value, .. }, _) => {
                self.constant(case, value, declared, shape)
            }
            (Kind::Integer(range), _) => self.leaf(case, &Shape::Integer(range.clone()), shape),
            (Kind::Digits(_) | Kind::Number { .. }, _) => {
                if let Some((rule, advice)) = leaves::computed(&case.kind, shape) {
                    self.report(rule, case, shape, vec![Witness::Any]);
                    self.found.last_mut().into_iter().for_each(|found| found.message += advice);
                }
            }
            (Kind::Object(slots), Shape::Struct(fields)) => self.object(case, slots, fields),
            (Kind::Object(slots), Shape::Union(union)) => self.union(case, slots, union),
            (Kind::Tuple(own), Shape::Tuple(positions)) if own.len() == positions.len() => {
                self.positions(own.iter(), positions)
            }
            (Kind::List { element, length, .. }, Shape::Tuple(positions))
                if *length == Length::exactly(positions.len()) =>
            {
                self.positions(std::iter::repeat(element), positions)
            }
            (Kind::Tuple(own), Shape::List(..) | Shape::Set(..)) => {
                let (element, length) = (own.concat(), Length::exactly(own.len()));
                let list = case.with(Kind::List { element, length, is_unique: false });
                self.without_remedies(|fit| fit.case(&list, declared));
            }
            (Kind::Variant(name, data), Shape::Enum(variants)) => {
                match variants.iter().find(|v| v.name == *name) {
                    Some(Variant { data: Some(shape), .. }) => {
                        self.inside(PatternSegment::Key(name.clone()), |fit| fit.flow(data, shape))
                    }
                    _ => self.variant_removed(case, None),
                }
            }
            (
                Kind::List { element, length, is_unique },
                Shape::List(inner, limit) | Shape::Set(inner, limit),
            ) => {
                self.length(case, *length, *limit, shape);
                if matches!(shape, Shape::Set(..))
                    && !is_unique
                    && length.max.is_none_or(|max| max > 1)
                {
                    let message =
                        "this is a set, and old entries could come to it with repeats".to_owned();
                    self.found.push(
                        Incompatibility::new(Rule::SetRepeats, &self.at, message)
                            .shown_by(&case.origin, [Witness::Repeat]),
                    );
                }
                self.inside(PatternSegment::Each, |fit| fit.flow(element, inner));
            }
            (
                Kind::Map { key, value, length },
                Shape::Map { key: new_key, value: new_value, length: limit },
            ) => {
                self.length(case, *length, *limit, shape);
                // Every key is a string already.
                if **new_key != Shape::ANY_STRING {
                    self.without_remedies(|fit| fit.flow(key, new_key));
                }
                self.inside(PatternSegment::Values, |fit| fit.flow(value, new_value));
            }
            (_, Shape::Foreign(_)) => {
                self.report(Rule::ForeignChanged, case, shape, vec![case.witness()])
            }
            _ => self.report(Rule::TypeChanged, case, shape, vec![case.witness()]),
        }
    }

    /// No path leads to the keys of a map, or to one position of a tuple.
    fn without_remedies(&mut self, work: impl FnOnce(&mut Self)) {
        let before = self.found.len();
        work(self);
        self.found[before..].iter_mut().for_each(|found| found.remedy = None);
    }

    fn positions<'f>(&mut self, flows: impl Iterator<Item = &'f Flow<'a>>, shapes: &'a [Shape])
    where
        'a: 'f,
    {
        for (flow, shape) in flows.zip(shapes) {
            self.without_remedies(|fit| {
                fit.inside(PatternSegment::Each, |fit| fit.flow(flow, shape))
            });
        }
    }

    /// Old entries would still load, as another variant.
    fn renumbered(&mut self, old: &Integers, new: &Integers) {
        let (old, new) = (old.constants().unwrap_or_default(), new.constants().unwrap_or_default());
        let moved = old.iter().find_map(|old| {
            let now = new.iter().find(|new| new.name == old.name && new.value != old.value)?;
            let other = new.iter().find(|new| new.value == old.value)?;
            Some(format!(
                "{} is now {}, so old entries that hold it would load as {}",
                old.name, now.value, other.name
            ))
        });
        self.found.extend(
            moved.map(|message| Incompatibility::new(Rule::VariantRenumbered, &self.at, message)),
        );
    }

    fn leaf(&mut self, case: &Case<'a>, old: &Shape, new: &Shape) {
        if let Some((rule, witnesses)) = leaves::incompatibility((self.old, old), (self.new, new)) {
            self.report(rule, case, new, witnesses);
        }
    }

    fn length(&mut self, case: &Case<'a>, old: Length, new: Length, shape: &Shape) {
        if let Some(count) = leaves::outlier(old, new) {
            self.report(Rule::LengthNarrowed, case, shape, vec![Witness::Length(count)]);
        }
    }

    fn constant(&mut self, case: &Case<'a>, value: &Json, declared: &Shape, shape: &Shape) {
        if admits(self.new, declared, value) {
            return;
        }
        match (&case.kind, value, shape) {
            (Kind::Written { .. }, ..) => {
                let message = format!(
                    "a step writes {}, and it must be {}",
                    excerpt(value),
                    self.new.expected(declared)
                );
                self.found.push(
                    Incompatibility::new(Rule::StepValue, &self.at, message)
                        .shown_by(&case.origin, [case.witness()]),
                );
            }
            (_, Json::String(_), Shape::Enum(variants)) => {
                let successor_variant = self
                    .successor_variant(variants)
                    .and_then(|successor_variant| self.replace(value, successor_variant.into()));
                self.variant_removed(case, successor_variant);
            }
            (_, Json::Number(_), Shape::Integer(integers)) => {
                let successor =
                    value.as_integer().and_then(|own| integers.at_least(own).or(integers.last()));
                self.variant_removed(
                    case,
                    successor.and_then(|own| self.replace(value, Json::integer(own))),
                );
            }
            _ => {
                self.report(Rule::TypeChanged, case, declared, vec![case.witness()]);
                let sample = Sampler::plain(self.new).value(declared).filter(|_| value.is_null());
                let scalar =
                    sample.filter(|sample| !matches!(sample, Json::Array(_) | Json::Object(_)));
                let remedy = scalar.and_then(|scalar| self.replace(value, scalar));
                if let Some(found) = self.found.last_mut().filter(|_| remedy.is_some()) {
                    found.remedy = remedy;
                }
            }
        }
    }

    /// The variant that takes a removed one's place: one that is new, or else the first.
    fn successor_variant<'v>(&self, variants: &'v [Variant]) -> Option<&'v str> {
        let is_old = |name: &str| {
            let is_there = |shape: &Shape| matches!(shape, Shape::Enum(old) | Shape::Union(Union { variants: old, .. }) if old.iter().any(|v| v.name == name));
            self.old.types.values().any(|named| is_there(&named.shape))
        };
        let mut names = variants.iter().filter(|v| v.data.is_none()).map(|v| v.name.as_str());
        names.clone().find(|name| !is_old(name)).or(names.next())
    }

    fn replace(&self, old: &Json, new: Json) -> Option<Step> {
        step("replace", [self.at_text(), old.clone(), new])
    }

    fn at_text(&self) -> Json {
        text(&PathPattern(self.at.clone()))
    }

    fn variant_removed(&mut self, case: &Case<'a>, remedy: Option<Step>) {
        let message =
            format!("old entries can hold the variant {}, which is gone", case.words(self.old));
        let incompatibility = Incompatibility::new(Rule::VariantRemoved, &self.at, message);
        self.found.push(incompatibility.shown_by(&case.origin, [case.witness()]).fixed_by(remedy));
    }
}

fn step<const N: usize>(name: &str, arguments: [Json; N]) -> Option<Step> {
    Step::new(name, arguments).ok()
}

fn text(path: &PathPattern) -> Json {
    path.to_string().into()
}
