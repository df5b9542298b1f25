//! Computes the results of `scale` and `convert` for a whole range of old values.

use std::ops::RangeInclusive;

use item_model::{Exact, Function, Integers, Json, Length, Millionths, Shape, Target};

use super::conversions;
use super::evaluate::Run;
use super::flow::{Case, Flow, Kind, Source};
use super::leaves::{admits, ends};
use super::spellings::{long_ends, scoped};

static ANY_STRING: Shape = Shape::ANY_STRING;

impl<'a> Run<'a, '_> {
    pub(super) fn compute(&mut self, flow: &mut Flow<'a>, function: &Function) {
        for case in std::mem::take(flow) {
            flow.extend(self.unusual_results(&case, function));
            self.refuse_variant_as_tag(&case, function);
            let (kinds, can_fail) = match (case.constant(), function) {
                (Some(value), _) => match function.apply(value) {
                    // These functions turn a number's string into a number too, so the result is no longer in
                    // its stored spelling.
                    Some(result)
                        if result == *value
                            && matches!(function, Function::Scale { .. })
                            && !value.is_null() =>
                    {
                        (vec![case.kind.clone()], false)
                    }
                    Some(result) if result == *value => {
                        flow.push(case);
                        continue;
                    }
                    Some(result) => {
                        (vec![Kind::Written { value: result, over: case.old_value() }], false)
                    }
                    None => (Vec::new(), true),
                },
                (None, Function::Scale { .. }) => self
                    .numbers(&case)
                    .and_then(|numbers| scale(numbers, function))
                    .map_or((Vec::new(), true), |kind| (vec![kind], false)),
                (None, Function::Convert { to, .. }) => {
                    match conversions::convert(&case, self.old, to) {
                        Some(converted) => {
                            // `otherwise` must not stand in for a value that only needs rounding.
                            if converted.must_round {
                                self.refuse(&case, "`round`");
                            }
                            (converted.results, converted.can_fail)
                        }
                        None => self.convert(&case, to),
                    }
                }
            };
            self.did_something = true;
            flow.extend(kinds.into_iter().map(|kind| case.with(kind)));
            match function {
                _ if !can_fail => {}
                Function::Convert { otherwise: Some(value), .. } => {
                    flow.push(case.with(Kind::Written { value: value.clone(), over: None }));
                }
                Function::Convert { .. } => self.refuse(&case, "`otherwise = value`"),
                Function::Scale { .. } => self.refuse(&case, "a number"),
            }
        }
        // Two different values can become equal, except under a whole factor or a conversion to a list.
        self.may_merge |=
            flow.iter().any(|case| case.is_usual() && matches!(case.kind, Kind::Number { .. }))
                || match function {
                    Function::Scale { round, .. } => round.is_some(),
                    Function::Convert { to, otherwise } => {
                        let rounds = to.counting().is_some_and(|counting| counting.round.is_some());
                        *to == Target::Boolean || otherwise.is_some() || rounds
                    }
                };
    }

    /// A stored variant can be spelled `EElement::Fire`, which would become another tag than `Fire` does.
    fn refuse_variant_as_tag(&mut self, case: &Case<'a>, function: &Function) {
        if let Function::Convert { to: Target::Name | Target::Tag | Target::GameplayTag, .. } =
            function
            && let (Kind::Value(Json::String(name)), Source::Stored) = (&case.kind, case.source)
        {
            let spelled = Case { source: Source::Spelling, ..case.with(Kind::Value(scoped(name))) };
            self.refuse(&spelled, "a `replace` for each variant before it,");
        }
    }

    /// The results for the values of `case` that are not among the [usual](super::flow::Inputs::Usual) inputs.
    fn unusual_results(&self, case: &Case<'a>, function: &Function) -> Flow<'a> {
        let Kind::Old(declared) = case.kind else { return Vec::new() };
        let (source, kinds) = match (self.old.resolve(declared), function) {
            // A step works on the digits as they were written, of which there can be any number.
            (shape, Function::Scale { .. }) => {
                let kind = long_ends(shape).and_then(|ends| scale((ends, None), function));
                (Source::Spelling, Vec::from_iter(kind))
            }
            (Shape::Foreign(_), Function::Convert { to, .. }) => {
                let written = |value: Json| Kind::Written { value, over: None };
                let mut kinds = match to {
                    Target::String => vec![Kind::Old(&ANY_STRING)],
                    Target::Integer(range) => vec![Kind::Integer(range.clone().into())],
                    Target::Boolean => vec![written(true.into()), written(false.into())],
                    _ => Vec::new(),
                };
                if admits(self.old, declared, &Json::Null) {
                    kinds.push(match to {
                        Target::List => {
                            Kind::Written { value: Json::Array(Vec::new()), over: Some(Json::Null) }
                        }
                        _ => Kind::Value(Json::Null),
                    });
                }
                (Source::Raw, kinds)
            }
            _ => return Vec::new(),
        };
        kinds.into_iter().map(|kind| Case { source, ..case.with(kind) }).collect()
    }

    /// The least and the greatest number of `case`, and the step between its numbers if there is one.
    fn numbers(&self, case: &Case<'a>) -> Option<([Json; 2], Option<Json>)> {
        let unit = |places: i64| Json::Number(format!("1e-{places}"));
        match &case.kind {
            Kind::Integer(own) => Some((
                [own.iter().next()?, own.last()?].map(Json::integer),
                Some(Json::integer(own.step())),
            )),
            Kind::Number { ends, places } => Some((ends.clone(), places.map(unit))),
            Kind::Old(shape) => {
                let shape = self.old.resolve(shape);
                let unit = match shape {
                    Shape::Decimal(_, Some(step)) => Some(Json::Number(step.to_string())),
                    Shape::Decimal(_, None) => Some(unit(Millionths::PLACES.into())),
                    _ => None,
                };
                Some((ends(shape)?.map(Json::Number), unit))
            }
            _ => None,
        }
    }

    /// The results of converting `case`, and whether some value of it may fail to convert.
    fn convert(&self, case: &Case<'a>, to: &Target) -> (Vec<Kind<'a>>, bool) {
        let old =
            if let Kind::Old(shape) = case.kind { Some(self.old.resolve(shape)) } else { None };
        let integers = match (&case.kind, old) {
            (Kind::Integer(own), _) => Some(own.range.clone()),
            (Kind::Digits(range), _) => Some(range.clone()),
            (_, Some(Shape::Text(text))) => text.integers(),
            _ => None,
        };
        let is_string = matches!(old, Some(Shape::String(..) | Shape::Text(_)));
        let is_number = self.numbers(case).is_some();
        // A string or number could convert to any integer, so the result is the whole target range.
        let within = |wanted: &RangeInclusive<i128>| {
            let (own, can_fail) =
                integers.clone().map_or((wanted.clone(), true), |own| (own, false));
            let both = *own.start().max(wanted.start())..=*own.end().min(wanted.end());
            let can_fail = can_fail || both != own;
            (both, can_fail)
        };
        match to {
            Target::List => (
                vec![Kind::List {
                    element: vec![case.clone()],
                    length: Length::exactly(1),
                    is_unique: true,
                }],
                false,
            ),
            _ if integers.is_none() && !is_string && !is_number => (Vec::new(), true),
            Target::String if is_string => (vec![case.kind.clone()], false),
            Target::String => (vec![integers.map_or(Kind::Old(&ANY_STRING), Kind::Digits)], false),
            Target::Integer(range) => {
                let (both, can_fail) = within(range);
                (Vec::from_iter((!both.is_empty()).then_some(Kind::Integer(both.into()))), can_fail)
            }
            Target::Boolean => {
                let (both, can_fail) = within(&(0..=1));
                (
                    both.map(|bit| Kind::Written { value: (bit == 1).into(), over: None })
                        .collect(),
                    can_fail,
                )
            }
            // Only the way down uses the other targets that come here, and the check proves nothing about them.
            _ => (Vec::new(), true),
        }
    }
}

/// The results of a `scale` for the multiples of `unit` between two ends.
fn scale<'a>(
    ([min, max], unit): ([Json; 2], Option<Json>),
    function: &Function,
) -> Option<Kind<'a>> {
    let Function::Scale { round, .. } = function else { return None };
    let ends = [function.apply(&min)?, function.apply(&max)?];
    // Each value is a multiple of the unit, so no value has more decimal places than the scaled unit.
    let unit = if round.is_some() {
        Some(Json::integer(1))
    } else {
        unit.and_then(|unit| function.apply(&unit))
    };
    Some(match (unit.as_ref().and_then(Json::as_integer), ends.each_ref().map(Json::as_integer)) {
        (Some(step), [Some(min), Some(max)]) => Kind::Integer(Integers::multiples(min..=max, step)),
        _ => Kind::Number { ends, places: unit.map(|unit| Exact::new(&unit.to_string()).places()) },
    })
}
