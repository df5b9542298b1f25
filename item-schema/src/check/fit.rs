//! Proves that every value of a flow is valid under a new shape, and means the same there.

use std::collections::HashSet;

use item_model::{
    Field, Json, Layout, Length, PathPattern, PatternSegment, Shape, Step, Variant, excerpt,
};

use super::flow::{Case, Flow, Kind, Slot, completed};
use super::incompatibility::{Incompatibility, Witness};
use super::leaves::{self, admits, keeps_meaning};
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
        let is_string = matches!(case.kind, Kind::Old(old) if matches!(self.old.resolve(old), Shape::String(_)));
        match (&case.kind, self.new.resolve_present(shape)) {
            (
                Kind::Written { .. }
                | Kind::Digits(_)
                | Kind::Number { .. }
                | Kind::Value(Json::Null),
                _,
            ) => None,
            (Kind::List { .. }, _) => None,
            (_, Shape::List(..) | Shape::Set(..)) => convert("list"),
            (_, Shape::String(_)) | (Kind::Integer(_), Shape::Text(_)) => convert("string"),
            (Kind::Value(Json::Bool(_)), Shape::Integer(_)) => convert("integer"),
            (_, Shape::Integer(range)) if is_string => convert("integer")?
                .with("otherwise", Json::integer(0.clamp(*range.start(), *range.end())))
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
                if **new_key != Shape::String(Length::ANY) {
                    let before = self.found.len();
                    self.flow(key, new_key);
                    // A step on this path would work on the map, and not on its keys.
                    self.found[before..].iter_mut().for_each(|found| found.remedy = None);
                }
                self.inside(PatternSegment::Values, |fit| fit.flow(value, new_value));
            }
            (_, Shape::Foreign(_)) => {
                self.report(Rule::ForeignChanged, case, shape, vec![case.witness()])
            }
            _ => self.report(Rule::TypeChanged, case, shape, vec![case.witness()]),
        }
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
            let is_there = |shape: &Shape| matches!(shape, Shape::Enum(old) if old.iter().any(|v| v.name == name));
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

    fn path_to(&self, key: &str) -> PathPattern {
        PathPattern([&self.at[..], &[PatternSegment::Key(key.to_owned())]].concat())
    }

    fn object(&mut self, case: &Case<'a>, slots: &[Slot<'a>], fields: &'a [Field]) {
        let mut arrived: Vec<&Field> =
            fields.iter().filter(|f| slots.iter().all(|slot| slot.key != f.key)).collect();
        for slot in slots {
            let path = self.path_to(&slot.key);
            if let Some(field) = fields.iter().find(|field| field.key == slot.key) {
                self.inside(PatternSegment::Key(slot.key.clone()), |fit| fit.slot(slot, field));
                continue;
            }
            let (rule, message, remedy) = match self.successor(slot, &arrived) {
                Some(index) => {
                    let key = &arrived.remove(index).key;
                    let message = format!(
                        "this key is gone and {key:?} is new, so old entries would lose the value"
                    );
                    (
                        Rule::KeyRenamed,
                        message,
                        step("rename", [text(&path), text(&self.path_to(key))]),
                    )
                }
                None => {
                    let message = "this key is gone, and old entries can have it".to_owned();
                    (Rule::KeyRemoved, message, step("remove", [text(&path)]))
                }
            };
            self.found.push(
                Incompatibility::new(rule, &path.0, message)
                    .shown_by(&slot.origin, [Witness::Any])
                    .fixed_by(remedy),
            );
        }
        for field in arrived.into_iter().filter(|field| field.default.is_none()) {
            let (path, message) = (
                self.path_to(&field.key),
                "this key is required, and old entries lack it".to_owned(),
            );
            let remedy = Sampler::plain(self.new)
                .value(&field.shape)
                .and_then(|value| add(path.clone(), value));
            self.found.push(
                Incompatibility::new(Rule::KeyRequired, &path.0, message)
                    .shown_by(&case.origin, [Witness::Any])
                    .fixed_by(remedy),
            );
        }
    }

    /// The key that arrived with the type of one that left. Of several, that with the nearest name.
    fn successor(&self, slot: &Slot<'a>, arrived: &[&'a Field]) -> Option<usize> {
        let fits = |field: &'a Field| {
            let mut trial = Fit { pairs_keys: false, ..Fit::new(self.old, self.new) };
            trial.flow(&slot.flow, &field.shape);
            trial.found.is_empty()
        };
        let candidates =
            arrived.iter().enumerate().filter(|(_, field)| self.pairs_keys && fits(field));
        let likeness = |field: &Field| strsim::jaro_winkler(&slot.key, &field.key);
        candidates.max_by(|a, b| likeness(a.1).total_cmp(&likeness(b.1))).map(|(index, _)| index)
    }

    fn slot(&mut self, slot: &Slot<'a>, field: &'a Field) {
        let before = self.found.len();
        self.flow(&slot.flow, &field.shape);
        let has_changed_inside = self.found.len() > before;

        let default =
            field.default.as_ref().map(|default| completed(self.new, &field.shape, default));
        for meaning in &slot.absent {
            let (rule, message) = match (meaning, &default) {
                (_, None) => (
                    Rule::KeyRequired,
                    "this key is now required, and old entries can lack it".to_owned(),
                ),
                // A change inside the type shows in its default too, and is one mistake.
                (Some(old), Some(new))
                    if !has_changed_inside && !keeps_meaning(self.new, &field.shape, old, new) =>
                {
                    (
                        Rule::DefaultChanged,
                        format!(
                            "a missing key meant {}, and now means {}",
                            excerpt(old),
                            excerpt(new)
                        ),
                    )
                }
                _ => continue,
            };
            let value = meaning.clone().or_else(|| Sampler::plain(self.new).value(&field.shape));
            let remedy = value.and_then(|value| add(PathPattern(self.at.clone()), value));
            let witness = (rule == Rule::KeyRequired).then_some(Witness::Missing);
            self.found.push(
                Incompatibility::new(rule, &self.at, message)
                    .shown_by(&slot.origin, witness)
                    .fixed_by(remedy),
            );
        }
    }
}

fn step<const N: usize>(name: &str, arguments: [Json; N]) -> Option<Step> {
    Step::new(name, arguments).ok()
}

fn add(path: PathPattern, value: Json) -> Option<Step> {
    step("add", [text(&path), value])
}

fn text(path: &PathPattern) -> Json {
    path.to_string().into()
}
