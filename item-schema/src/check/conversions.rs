//! What `convert` makes of times, names and tags, and which such step a changed type needs.

use std::ops::RangeInclusive;

use item_model::{Counting, Function, Json, Layout, Shape, Step, TAG_KEY, Target, Text, Unit};

use super::flow::{Case, Kind, Slot};
use super::leaves::ends;
use super::remedy::{ROUNDINGS, Remedy};

static DURATION: Shape = Shape::Text(Text::Duration);
static TIMESPAN: Shape = Shape::Text(Text::Timespan);
static INSTANT: Shape = Shape::Text(Text::Instant);
static NAME: Shape = Shape::Text(Text::Name);
static TAG: Shape = Shape::Text(Text::Tag);

/// What a conversion does with all the values of one case.
pub(super) struct Converted<'a> {
    pub results: Vec<Kind<'a>>,
    /// Whether some value has no result, and so needs `otherwise`.
    pub can_fail: bool,
    /// Whether some value lies between two results, and the step has no `round`.
    pub must_round: bool,
}

/// What the values of a case are, as far as these conversions care.
enum Input {
    Numbers { ends: [Json; 2], are_whole: bool },
    Time(Text),
    Tag,
    Name,
    String,
    Raw,
    Other,
}

fn input(case: &Case<'_>, old: &Layout) -> Input {
    let whole = |range: &RangeInclusive<i128>| Input::Numbers {
        ends: [*range.start(), *range.end()].map(Json::integer),
        are_whole: true,
    };
    match &case.kind {
        Kind::Integer(own) => whole(&own.range),
        Kind::Digits(range) => whole(range),
        Kind::Number { ends, places } => {
            Input::Numbers { ends: ends.clone(), are_whole: *places == Some(0) }
        }
        Kind::Object(slots) => match &slots[..] {
            [Slot { key, flow, absent, .. }] if key == TAG_KEY && absent.is_empty() => {
                let is_tag = |case: &Case<'_>| match case.constant() {
                    Some(value) => value.as_str().is_some_and(|text| Text::Tag.admits(text)),
                    None => matches!(case.kind, Kind::Old(shape) if *old.resolve(shape) == TAG),
                };
                if flow.iter().all(is_tag) { Input::Tag } else { Input::Other }
            }
            _ => Input::Other,
        },
        Kind::Old(shape) => match old.resolve(shape) {
            Shape::Text(kind @ (Text::Duration | Text::Timespan | Text::Instant)) => {
                Input::Time(*kind)
            }
            Shape::Text(Text::Tag) => Input::Tag,
            Shape::Text(Text::Name) => Input::Name,
            Shape::String(..) | Shape::Text(_) => Input::String,
            Shape::Foreign(_) => Input::Raw,
            shape => ends(shape).map_or(Input::Other, |ends| Input::Numbers {
                ends: ends.map(Json::Number),
                are_whole: false,
            }),
        },
        _ => Input::Other,
    }
}

/// `None` unless `to` is a time, the count of one, a name or a tag.
pub(super) fn convert<'a>(case: &Case<'a>, old: &Layout, to: &Target) -> Option<Converted<'a>> {
    let input = input(case, old);
    let results = match to {
        Target::Time(kind, counting) => return Some(to_time(&input, *kind, counting)),
        Target::Count(counting, range) => return Some(to_count(&input, counting, range.as_ref())),
        Target::Name => Kind::Old(&NAME),
        Target::Tag => Kind::Old(&TAG),
        Target::GameplayTag => Kind::Object(vec![Slot {
            key: TAG_KEY.to_owned(),
            flow: vec![case.with(Kind::Old(&TAG))],
            absent: Vec::new(),
            origin: case.origin.clone(),
            measure: None,
        }]),
        _ => return None,
    };
    let is_sure = matches!((input, to), (Input::Tag, _) | (Input::Name, Target::Name));
    Some(Converted { results: vec![results], can_fail: !is_sure, must_round: false })
}

fn to_time<'a>(input: &Input, kind: Text, counting: &Counting) -> Converted<'a> {
    let to = Target::Time(kind, counting.clone());
    let function = Function::Convert { to, otherwise: None };
    let (can_fail, are_whole) = match input {
        Input::Numbers { ends, are_whole } => {
            (ends.iter().any(|end| function.apply(end).is_none()), *are_whole)
        }
        // Only the string of an integer is taken for a number.
        other => (true, !matches!(other, Input::Raw)),
    };
    let is_exact = are_whole && counting.nanos.is_multiple_of(Counting::resolution(kind));
    let shape = match kind {
        Text::Duration => &DURATION,
        Text::Timespan => &TIMESPAN,
        _ => &INSTANT,
    };
    let must_round = !is_exact && counting.round.is_none();
    Converted { results: vec![Kind::Old(shape)], can_fail, must_round }
}

/// The least and the greatest time of a kind. Without a kind, of any.
fn extremes(kind: Option<Text>) -> [&'static str; 2] {
    match kind {
        Some(Text::Duration) => ["PT0S", "P999999DT99999999H999999999M99999999999.999999999S"],
        Some(Text::Instant) => ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999999999Z"],
        _ => ["-09999999.23:59:59.999999900", "+09999999.23:59:59.999999900"],
    }
}

fn to_count<'a>(
    input: &Input,
    counting: &Counting,
    range: Option<&RangeInclusive<i128>>,
) -> Converted<'a> {
    let kind = if let Input::Time(kind) = input { Some(*kind) } else { None };
    let ends = extremes(kind).map(|end| counting.count(end).expect("each is a valid time"));
    let resolution = kind.map_or(1, Counting::resolution);
    let Some(range) = range else {
        let places = counting.nanos.ilog10();
        let places = (10_u64.pow(places) == counting.nanos)
            .then(|| places.saturating_sub(resolution.ilog10()).into());
        let ends = ends.map(|end| Json::Number(end.to_plain()));
        let results = vec![Kind::Number { ends, places }];
        return Converted { results, can_fail: kind.is_none(), must_round: false };
    };
    let [min, max] = ends.map(|end| end.to_integer());
    let own = min.unwrap_or(*range.start())..=max.unwrap_or(*range.end());
    let both = *own.start().max(range.start())..=*own.end().min(range.end());
    Converted {
        can_fail: kind.is_none() || both != own,
        must_round: counting.round.is_none() && !resolution.is_multiple_of(counting.nanos),
        results: Vec::from_iter((!both.is_empty()).then(|| Kind::Integer(both.into()))),
    }
}

/// The `convert` at `path` from a number to a time or back, or between a name and a tag. `units` are those that the
/// old key and the new one state.
pub(super) fn remedy(
    path: Json,
    (case, old): (&Case<'_>, &Layout),
    (shape, new): (&Shape, &Layout),
    units: &[Option<Unit>; 2],
) -> Option<Remedy> {
    let (input, present) = (input(case, old), new.resolve_present(shape));
    let is_text = matches!(input, Input::Tag | Input::Name | Input::String);
    let (to, stated) = match (&input, present) {
        (Input::Numbers { .. }, Shape::Text(Text::Duration)) => ("duration", Some(&units[0])),
        (Input::Numbers { .. }, Shape::Text(Text::Timespan)) => ("timespan", Some(&units[0])),
        (Input::Numbers { .. }, Shape::Text(Text::Instant)) => ("instant", Some(&units[0])),
        (Input::Time(_), Shape::Integer(_)) => ("integer", Some(&units[1])),
        (Input::Time(_), Shape::Float(..)) => ("number", Some(&units[1])),
        (_, Shape::Text(Text::Name)) if is_text => ("name", None),
        (_, Shape::Text(Text::Tag)) if is_text => ("tag", None),
        (_, Shape::Struct(fields))
            if is_text && matches!(&fields[..], [only] if only.key == TAG_KEY) =>
        {
            ("gameplay_tag", None)
        }
        _ => return None,
    };
    let mut json = Json::object([("op", "convert".into()), ("path", path), ("to", to.into())]);
    let mut questions = Vec::new();
    if let Some(stated) = stated {
        let known = stated.as_ref().filter(|unit| Counting::new(unit.as_str(), None).is_ok());
        json.set("unit", known.map_or("s", Unit::as_str));
        let since = match (&input, to) {
            (Input::Time(Text::Instant), _) | (_, "instant") => " since 1970",
            _ => "",
        };
        let choices = format!("what the number counts{since}: {}", Counting::UNITS);
        questions.extend(known.is_none().then_some(("unit", choices)));
    }
    let outcome = |step: &Step| {
        let [item_model::Operation::Compute { function: Function::Convert { to, .. }, .. }] =
            step.operations()
        else {
            return None;
        };
        match (to, present) {
            (Target::Count(counting, _), Shape::Integer(own)) => {
                Some(to_count(&input, counting, Some(&own.range)))
            }
            _ => convert(case, old, to),
        }
    };
    let mut step = Step::from_json(&json).ok()?;
    if outcome(&step)?.must_round {
        step = step.with("round", "nearest").ok()?;
        questions.push(("round", format!("{ROUNDINGS}, since the new type is coarser")));
    }
    if outcome(&step)?.can_fail {
        let expected = match present {
            Shape::Struct(_) => format!(r#"a gameplay tag, such as {{"{TAG_KEY}": "None"}}"#),
            _ => new.expected(shape),
        };
        let choices = format!("for what does not convert: {expected}");
        questions.push(("otherwise", choices));
    }
    Some(Remedy::asking_all(step, questions))
}
