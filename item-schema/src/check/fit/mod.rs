//! Proves that every value of a flow is valid under a new shape, and means the same there.

mod objects;
mod pairing;

use std::collections::HashSet;

use item_model::{
    Integers, Json, Layout, Length, PathPattern, PatternSegment, Shape, Union, Unit, Variant,
    excerpt,
};

use super::flow::{Case, Flow, Inputs, Kind, Source};
use super::incompatibility::{Incompatibility, Witness};
use super::leaves::{self, admits};
use super::remedy::Remedy;
use super::remedy::{one_of, step};
use super::rule::Rule;
use super::{conversions, spellings};

/// A change in a type that is used everywhere is reported at no more places than this.
pub(super) const MOST_REPORTED: usize = 100;

pub(super) fn incompatibilities<'a>(
    old: &'a Layout,
    flow: &Flow<'a>,
    new: &'a Layout,
    inputs: Inputs,
) -> Vec<Incompatibility> {
    let mut fit = Fit::new(old, new, inputs);
    fit.flow(flow, &new.root);
    fit.ask_about_moves();
    // Report a lost spelling only where the canonical value fits.
    let others = fit.found.iter().filter(|one| one.rule != Rule::SpellingLost);
    let broken: HashSet<String> = others.map(|one| one.at.to_string()).collect();
    fit.found.retain(|one| one.rule != Rule::SpellingLost || !broken.contains(&one.at.to_string()));
    let mut seen = HashSet::new();
    fit.found.retain(|incompatibility| {
        let detail = matches!(incompatibility.rule, Rule::VariantRemoved | Rule::SpellingLost)
            .then(|| incompatibility.message.clone());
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
    /// False during a trial of whether two keys could be a rename, so that trials do not nest.
    pairs_keys: bool,
    inputs: Inputs,
    /// The new keys that are not the rename of an old key in the same object.
    new_keys: Vec<PathPattern>,
    /// The units that the innermost key states, before and after.
    units: [Option<Unit>; 2],
}

impl<'a> Fit<'a> {
    fn new(old: &'a Layout, new: &'a Layout, inputs: Inputs) -> Fit<'a> {
        Fit {
            old,
            new,
            at: Vec::new(),
            settled: HashSet::new(),
            found: Vec::new(),
            pairs_keys: true,
            inputs,
            new_keys: Vec::new(),
            units: [None, None],
        }
    }

    fn flow(&mut self, flow: &[Case<'a>], shape: &'a Shape) {
        for case in flow {
            match case.source {
                _ if self.inputs == Inputs::Usual && !case.is_usual() => continue,
                Source::Spelling => self.other_spelling(case, shape),
                _ => self.case(case, shape),
            }
            if self.inputs == Inputs::All && case.source == Source::Stored {
                self.found.extend(spellings::lost(case, (self.old, self.new), shape, &self.at));
            }
        }
    }

    /// Checks a case that arises only from another spelling. It has to load, but need not pass the strict
    /// schema.
    fn other_spelling(&mut self, case: &Case<'a>, shape: &'a Shape) {
        let before = self.found.len();
        if !case.constant().is_some_and(|value| spellings::loads(self.new, shape, value)) {
            self.case(case, shape);
        }
        if self.found.drain(before..).count() > 0 {
            self.found.push(spellings::misfit(case, (self.old, self.new), shape, &self.at));
        }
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
    fn conversion(&self, case: &Case<'a>, shape: &Shape) -> Option<Remedy> {
        let (old, new) = ((case, self.old), (shape, self.new));
        if let Some(remedy) = conversions::remedy(self.at_text(), old, new, &self.units) {
            return Some(remedy);
        }
        let convert = |to: &str| step("convert", [self.at_text(), to.into()]);
        let certain = |to| convert(to).map(Remedy::from);
        let with_otherwise = |to| {
            let choices = format!("for what does not convert: {}", self.new.expected(shape));
            Some(Remedy::asking(convert(to)?, "otherwise", choices))
        };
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
            (_, Shape::List(..) | Shape::Set(..)) => certain("list"),
            (_, Shape::String(..)) | (Kind::Integer(_), Shape::Text(_)) => certain("string"),
            (Kind::Value(Json::Bool(_)), Shape::Integer(_)) => certain("integer"),
            (_, Shape::Integer(_)) if is_string => with_otherwise("integer"),
            (Kind::Integer(own), Shape::Bool) if *own.start() >= 0 && *own.end() <= 1 => {
                certain("boolean")
            }
            (Kind::Integer(_), Shape::Bool) => with_otherwise("boolean"),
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
                    // Each use of a shared type needs its own step, so a type that does not fit is compared
                    // again at each use.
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

    /// Runs `work` and drops the remedies of its findings. No step's path can name a map's key or a tuple's
    /// position.
    fn without_remedies(&mut self, work: impl FnOnce(&mut Self)) {
        let before = self.found.len();
        work(self);
        self.found[before..].iter_mut().for_each(|found| found.remedy.clear());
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

    /// Reports a number that now belongs to another variant, since old entries would load as that one.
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
                self.variant_removed(case, self.successor_variant(value, variants));
            }
            (_, Json::Number(_), Shape::Integer(_)) => {
                self.variant_removed(case, self.replacement(value, self.new.expected(shape)));
            }
            _ => {
                self.report(Rule::TypeChanged, case, declared, vec![case.witness()]);
                let is_scalar = shape.parts().is_empty() && !matches!(shape, Shape::Struct(_));
                if value.is_null() && is_scalar {
                    let remedy = self.replacement(value, self.new.expected(declared));
                    self.found
                        .last_mut()
                        .into_iter()
                        .for_each(|found| found.remedy.extend(remedy.clone()));
                }
            }
        }
    }

    /// Replaces a variant that is gone. Only a change of case is sure to be the same variant.
    fn successor_variant(&self, gone: &Json, variants: &[Variant]) -> Option<Remedy> {
        let is_old = |name: &&str| {
            let is_there = |shape: &Shape| matches!(shape, Shape::Enum(old) | Shape::Union(Union { variants: old, .. }) if old.iter().any(|v| v.name == *name));
            self.old.types.values().any(|named| is_there(&named.shape))
        };
        let mut names: Vec<&str> =
            variants.iter().filter(|v| v.data.is_none()).map(|v| v.name.as_str()).collect();
        if let Some(same) = names
            .iter()
            .find(|name| gone.as_str().is_some_and(|gone| name.eq_ignore_ascii_case(gone)))
        {
            return step("replace", [self.at_text(), gone.clone(), (*same).into()])
                .map(Remedy::from);
        }
        if names.is_empty() {
            return None;
        }
        // List the new variants first.
        names.sort_by_cached_key(is_old);
        self.replacement(gone, one_of(names.iter().map(|name| format!("{name:?}"))))
    }

    fn replacement(&self, old: &Json, choices: String) -> Option<Remedy> {
        Some(Remedy::asking(
            step("replace", [self.at_text(), old.clone(), Json::Null])?,
            "new",
            choices,
        ))
    }

    fn at_text(&self) -> Json {
        text(&PathPattern(self.at.clone()))
    }

    fn variant_removed(&mut self, case: &Case<'a>, remedy: Option<Remedy>) {
        let message =
            format!("old entries can hold the variant {}, which is gone", case.words(self.old));
        let incompatibility = Incompatibility::new(Rule::VariantRemoved, &self.at, message);
        self.found.push(incompatibility.shown_by(&case.origin, [case.witness()]).fixed_by(remedy));
    }
}

fn text(path: &PathPattern) -> Json {
    path.to_string().into()
}
