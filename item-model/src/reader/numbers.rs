//! Integers, floats and decimals, with their bounds.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use crate::shape::STEP_KEY;
use crate::{
    Constant, Exact, INTEGER_TYPES, Integers, Json, Millionths, Precision, Scope, Shape,
    pascal_case,
};

use super::Reader;
use super::facets::Facets;
use super::node::Read;

const NO_VALUE: &str = "no number of this type lies within the bounds";

/// One end of a range.
struct Bound<'a> {
    text: &'a str,
    is_exclusive: bool,
    /// The direction into the range: 1 for a minimum and -1 for a maximum.
    inwards: i8,
}

impl Bound<'_> {
    /// The value nearest the bound that lies within it, as a count of units of `10^-places`.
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
            // In draft-04, the exclusive keyword is a boolean that modifies the plain one.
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

/// Takes each `format` that `known` recognizes, and returns what `known` gave for it.
fn formats<T>(facets: &Facets<'_>, known: impl Fn(&str) -> Option<T>) -> Vec<T> {
    let taken = facets.nodes.iter().filter_map(|node| {
        let value = known(node.json.get("format")?.as_str()?)?;
        node.take("format").map(|_| value)
    });
    taken.collect()
}

impl Reader<'_> {
    pub(super) fn integer(&mut self, facets: &Facets<'_>) -> Read<Shape> {
        let step = step(facets, 0)?.unwrap_or(1);
        let zero = Json::object([("const", Json::integer(0))]);
        let is_non_zero = step == 1 && facets.nodes.iter().any(|node| node.take_if("not", &zero));
        let mut ranges = formats(facets, |format| {
            let name = format.replace("uint", "u").replace("int", "i");
            let name = if name.len() == 1 { name + "64" } else { name };
            INTEGER_TYPES.iter().find(|(own, _)| *own == name).map(|(_, range)| range.clone())
        });
        let given = within(i128::MIN..=i128::MAX, &bounds(facets)?, |bound| bound.whole(0));
        let values: Option<BTreeSet<i128>> = facets.values()?.map(|values| {
            let whole = values.iter().filter_map(|value| value.as_integer());
            let is_allowed =
                |n: &i128| given.contains(n) && n % step == 0 && !(is_non_zero && *n == 0);
            whole.filter(is_allowed).collect()
        });
        if let Some(values) = &values {
            let wrong = || facets.wrong(facets.keyword_of_values(), "an integer within the bounds");
            let (min, max) = values.first().zip(values.last()).ok_or_else(|| wrong().mistake())?;
            ranges.push(*min..=*max);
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
            return Err(facets.error(NO_VALUE).mistake());
        }
        if range != given {
            self.tightened(
                &facets.pointer,
                format!("it must be from {} to {}", range.start(), range.end()),
            );
        }
        let integers = match values {
            Some(values) => listed(facets, values.range(range).copied().collect())?,
            None if is_non_zero => Some(Integers::non_zero(range)),
            None => Some(Integers::multiples(range, step)),
        };
        let integers = integers.filter(|integers| integers.iter().next().is_some());
        integers.map(Shape::Integer).ok_or_else(|| facets.error(NO_VALUE).mistake())
    }

    /// Reads a number that may also be a string with a numeric pattern, which is how System.Text.Json's web defaults
    /// describe every number.
    pub(super) fn number_or_its_text(
        &mut self,
        facets: &Facets<'_>,
        types: &[&str],
    ) -> Option<&'static str> {
        let is_there =
            |name: &&str| types.len() == 2 && types.contains(name) && types.contains(&"string");
        let name = ["integer", "number"].into_iter().find(is_there)?;
        let node = facets.having("pattern").next()?;
        let pattern =
            node.json.get("pattern")?.as_str()?.strip_prefix('^')?.trim_start_matches("-?");
        let rest = pattern.strip_prefix(r"(?:0|[1-9]\d*)")?.trim_start_matches(r"(?:\.\d+)?");
        if rest.trim_start_matches(r"(?:[eE][+-]?\d+)?") != "$" {
            return None;
        }
        node.take("pattern");
        self.tightened(&facets.pointer, "it must be a number, and not one in a string");
        Some(name)
    }

    pub(super) fn number(&mut self, facets: &Facets<'_>) -> Read<Shape> {
        let values = facets.values()?;
        let is_whole = values
            .as_ref()
            .is_some_and(|values| values.iter().all(|value| value.as_integer().is_some()))
            || facets
                .nodes
                .iter()
                .any(|node| node.json.get("multipleOf").and_then(Json::as_integer).is_some());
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
        // An exported `f32` has no `$ref` to `item.f32` if one of its bounds is `f32::MIN` or `f32::MAX`.
        let is_single_end = |bound: &Bound<'_>| {
            bound.text.parse::<f64>().is_ok_and(|end| end.abs() == 3.402_823_5e38)
        };
        let fits_single = bounds.len() > 1
            && bounds.iter().all(|bound| Precision::Single.parse(bound.text).is_finite());
        let precision = match &facets.primitive {
            Some(Shape::Decimal(..)) => return decimal(facets, &bounds),
            None if facets.has("multipleOf") => {
                let shape = decimal(facets, &bounds)?;
                self.tightened(&facets.pointer, format!("it must be {}", shape.expected()));
                return Ok(shape);
            }
            Some(Shape::Float(precision, _)) => *precision,
            Some(_) => return Err(facets.wrong("type", "the type of the library's definition")),
            None if formats.contains(&true) || fits_single && bounds.iter().any(is_single_end) => {
                Precision::Single
            }
            None => Precision::Double,
        };
        match within(precision.range(), &bounds, |bound| bound.float(precision)) {
            range if range.is_empty() => Err(facets.error(NO_VALUE).mistake()),
            range => Ok(Shape::Float(precision, range)),
        }
    }
}

/// The one `multipleOf`, in units of ten to the minus `places`.
fn step(facets: &Facets<'_>, places: u32) -> Read<Option<i128>> {
    let mut steps = BTreeSet::new();
    for node in &facets.nodes {
        let in_definitions =
            node.json.get("definitions").and_then(|all| all.get(STEP_KEY)?.get("const"));
        let in_definitions =
            in_definitions.filter(|step| places > 0 && matches!(step, Json::Number(_)));
        for text in node
            .number("multipleOf")?
            .map(str::to_owned)
            .into_iter()
            .chain(in_definitions.map(Json::to_string))
        {
            let step = Exact::new(&text).scaled(places.into());
            let step = step.filter(|step| (1..=i64::MAX.into()).contains(step));
            steps.insert(step.ok_or_else(|| {
                facets.cannot_hold(
                    "multipleOf",
                    "a step is positive, with at most six decimal places",
                )
            })?);
        }
    }
    steps.remove(&1);
    match steps.len() {
        0 | 1 => Ok(steps.pop_first()),
        _ => Err(facets.cannot_hold("multipleOf", "a number has one step")),
    }
}

fn decimal(facets: &Facets<'_>, bounds: &[Bound<'_>]) -> Read<Shape> {
    let all = Millionths::MIN.count().into()..=Millionths::MAX.count().into();
    let range = within(all, bounds, |bound| bound.whole(Millionths::PLACES));
    let step = step(facets, Millionths::PLACES)?;
    let count = |millionths: i128| millionths.try_into().ok().and_then(Millionths::new);
    let has_value = Integers::multiples(range.clone(), step.unwrap_or(1)).iter().next().is_some();
    match (count(*range.start()), count(*range.end()), step.map(count)) {
        (.., Some(None)) => Err(facets.cannot_hold("multipleOf", "a decimal has nine digits")),
        (Some(min), Some(max), step) if has_value => Ok(Shape::Decimal(min..=max, step.flatten())),
        _ => Err(facets.error(NO_VALUE).mistake()),
    }
}

/// Reads an `enum` of sorted integers. Values without gaps are a range, unless `definitions` names them all.
fn listed(facets: &Facets<'_>, values: Vec<i128>) -> Read<Option<Integers>> {
    let (mut exported_names, mut imported_names) = (HashMap::new(), HashMap::new());
    for node in facets.having("enum") {
        for (name, own) in node.children("definitions")? {
            let value = own.json.get("const").and_then(Json::as_integer);
            exported_names.extend(value.map(|value| (value, (name.to_owned(), own.docs()))));
        }
        let names =
            ["x-enumNames", "x-enum-varnames", "enumNames"].iter().find_map(|k| node.json.get(k));
        let pairs = node.json.get("enum").into_iter().flat_map(Json::elements);
        for (value, name) in pairs.zip(names.into_iter().flat_map(Json::elements)) {
            imported_names.extend(value.as_integer().zip(name.as_str().map(pascal_case)));
        }
    }
    let is_named = values.iter().all(|value| exported_names.contains_key(value));
    let named = |value: &i128| match exported_names.remove(value).filter(|_| is_named) {
        Some((name, docs)) => (*value, Some(name), docs),
        None => (*value, imported_names.remove(value), String::new()),
    };
    Ok(enumerated(values.iter().map(named).collect(), is_named))
}

/// The integers from sorted values, each with its name, if any, and its docs. Unless `is_enum`, values without gaps are
/// a range.
pub(super) fn enumerated(
    values: Vec<(i128, Option<String>, String)>,
    is_enum: bool,
) -> Option<Integers> {
    let (min, max) = (values.first()?.0, values.last()?.0);
    if !is_enum && max.abs_diff(min) < values.len() as u128 {
        return Some((min..=max).into());
    }
    let mut scope = Scope::new([]);
    let constant = |(value, name, docs): (i128, Option<String>, String)| {
        let stem = if value < 0 { "Minus" } else { "Value" };
        let name = name.unwrap_or_else(|| format!("{stem}{}", value.unsigned_abs()));
        Constant { name: scope.claim(&name), docs, value }
    };
    Some(Integers::named(values.into_iter().map(constant).collect()))
}
