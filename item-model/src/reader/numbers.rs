//! Integers, floats and decimals, with their bounds.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::{Exact, INTEGER_TYPES, Json, Millionths, Precision, Shape};

use super::Reader;
use super::facets::Facets;
use super::node::Read;

const NO_VALUE: &str = "no number of this type lies within the bounds";

/// One end of a range.
struct Bound<'a> {
    text: &'a str,
    is_exclusive: bool,
    /// 1 for a minimum and -1 for a maximum: the way into the range.
    inwards: i8,
}

impl Bound<'_> {
    /// The first multiple of ten to the minus `places` that is within the bound, in those units.
    fn whole(&self, places: u32) -> i128 {
        let step = i128::from(self.inwards);
        match Exact::new(self.text).scaled(places.into()) {
            Some(exact) => exact.saturating_add(if self.is_exclusive { step } else { 0 }),
            None => Exact::new(self.text).floor(places.into()).saturating_add(step.max(0)),
        }
    }

    fn float(&self, precision: Precision) -> f64 {
        let value = precision.parse(self.text);
        match (self.is_exclusive, precision, self.inwards) {
            (false, ..) => value,
            (true, Precision::Single, 1) => (value as f32).next_up().into(),
            (true, Precision::Single, _) => (value as f32).next_down().into(),
            (true, Precision::Double, 1) => value.next_up(),
            (true, Precision::Double, _) => value.next_down(),
        }
    }
}

fn bounds<'a>(facets: &Facets<'a>) -> Read<Vec<Bound<'a>>> {
    let mut bounds = Vec::new();
    for node in &facets.nodes {
        for (plain, exclusive, inwards) in
            [("minimum", "exclusiveMinimum", 1), ("maximum", "exclusiveMaximum", -1)]
        {
            // In draft-04 it is a flag on the other keyword.
            let is_flag = matches!(node.json.get(exclusive), Some(Json::Bool(_)));
            let is_exclusive = is_flag && node.flag(exclusive);
            bounds.extend(node.number(plain)?.map(|text| Bound { text, is_exclusive, inwards }));
            if !is_flag {
                bounds.extend(node.number(exclusive)?.map(|text| Bound {
                    text,
                    is_exclusive: true,
                    inwards,
                }));
            }
        }
    }
    Ok(bounds)
}

/// What is left of `range` within the bounds.
fn within<T: PartialOrd + Copy>(
    range: RangeInclusive<T>,
    bounds: &[Bound<'_>],
    end: impl Fn(&Bound<'_>) -> T,
) -> RangeInclusive<T> {
    let (mut min, mut max) = range.into_inner();
    for (bound, end) in bounds.iter().map(|bound| (bound, end(bound))) {
        match bound.inwards {
            1 if end > min => min = end,
            -1 if end < max => max = end,
            _ => {}
        }
    }
    min..=max
}

/// Takes each `format` that `known` has a value for.
fn formats<T>(facets: &Facets<'_>, known: impl Fn(&str) -> Option<T>) -> Vec<T> {
    let taken = facets.nodes.iter().filter_map(|node| {
        let value = known(node.json.get("format")?.as_str()?)?;
        node.take("format").map(|_| value)
    });
    taken.collect()
}

impl Reader<'_> {
    pub(super) fn integer(&mut self, facets: &Facets<'_>) -> Read<Shape> {
        facets.nodes.iter().for_each(|node| _ = node.take_if("multipleOf", &Json::integer(1)));
        let mut ranges = formats(facets, |format| {
            let name = format.replace("uint", "u").replace("int", "i");
            let name = if name.len() == 1 { name + "64" } else { name };
            INTEGER_TYPES.iter().find(|(own, _)| *own == name).map(|(_, range)| range.clone())
        });
        let given = within(i128::MIN..=i128::MAX, &bounds(facets)?, |bound| bound.whole(0));
        if let Some(values) = facets.values()? {
            let values: BTreeSet<i128> = values
                .iter()
                .filter_map(|value| value.as_integer())
                .filter(|value| given.contains(value))
                .collect();
            match values.first().zip(values.last()) {
                Some((&min, &max)) if max.abs_diff(min) < values.len() as u128 => {
                    ranges.push(min..=max)
                }
                None => {
                    return Err(
                        facets.wrong(facets.keyword_of_values(), "an integer within the bounds")
                    );
                }
                Some(_) => {
                    return Err(facets.cannot_hold(
                        facets.keyword_of_values(),
                        "integers must be a range with no gaps",
                    ));
                }
            }
        }
        let common = |a: RangeInclusive<i128>, b: RangeInclusive<i128>| {
            *a.start().max(b.start())..=*a.end().min(b.end())
        };
        let given = ranges.into_iter().fold(given, common);

        let needs_u64 =
            *given.start() >= 0 && (i128::from(i64::MAX) + 1..i128::MAX).contains(given.end());
        let widest =
            if needs_u64 { 0..=u64::MAX.into() } else { i64::MIN.into()..=i64::MAX.into() };
        let range = common(given.clone(), widest);
        if range.is_empty() {
            return Err(facets.error(NO_VALUE));
        }
        if range != given {
            self.tightened(
                &facets.pointer,
                format!("it must be from {} to {}", range.start(), range.end()),
            );
        }
        Ok(Shape::Integer(range))
    }

    pub(super) fn number(&mut self, facets: &Facets<'_>) -> Read<Shape> {
        let values = facets.values()?;
        let is_whole = values
            .as_ref()
            .is_some_and(|values| values.iter().all(|value| value.as_integer().is_some()))
            || facets
                .nodes
                .iter()
                .any(|node| node.json.get("multipleOf") == Some(&Json::integer(1)));
        if is_whole && facets.primitive.is_none() {
            return self.integer(facets);
        }
        let mut bounds = bounds(facets)?;
        match values.as_deref() {
            None => {}
            Some([Json::Number(text)]) => {
                bounds.extend([1, -1].map(|inwards| Bound { text, is_exclusive: false, inwards }))
            }
            Some(_) => {
                return Err(facets.cannot_hold(
                    facets.keyword_of_values(),
                    "a number has only a minimum and a maximum",
                ));
            }
        }
        let formats = formats(facets, |format| {
            ["float", "double"].contains(&format).then_some(format == "float")
        });
        // An exported `f32` needs no name while one of its bounds is the type's own.
        let is_single_end = |bound: &Bound<'_>| {
            bound.text.parse::<f64>().is_ok_and(|end| end.abs() == 3.402_823_5e38)
        };
        let fits_single = bounds.len() > 1
            && bounds.iter().all(|bound| Precision::Single.parse(bound.text).is_finite());
        let precision = match &facets.primitive {
            Some(Shape::Decimal(_)) => {
                return decimal(&bounds).ok_or_else(|| facets.error(NO_VALUE));
            }
            Some(Shape::Float(precision, _)) => *precision,
            Some(_) => return Err(facets.wrong("type", "the type of the library's definition")),
            None if formats.contains(&true) || fits_single && bounds.iter().any(is_single_end) => {
                Precision::Single
            }
            None => Precision::Double,
        };
        match within(precision.range(), &bounds, |bound| bound.float(precision)) {
            range if range.is_empty() => Err(facets.error(NO_VALUE)),
            range => Ok(Shape::Float(precision, range)),
        }
    }
}

fn decimal(bounds: &[Bound<'_>]) -> Option<Shape> {
    let all = Millionths::MIN.count().into()..=Millionths::MAX.count().into();
    let range = within(all, bounds, |bound| bound.whole(Millionths::PLACES));
    let end = |millionths: &i128| Millionths::new((*millionths).try_into().ok()?);
    (!range.is_empty()).then_some(Shape::Decimal(end(range.start())?..=end(range.end())?))
}
