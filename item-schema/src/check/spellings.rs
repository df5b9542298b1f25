//! Finds the other spellings of a value that loaded before a change, and would not after it.

use item_model::{
    Json, Layout, Millionths, PathPattern, PatternSegment, Precision, Problems, Shape, Step,
    excerpt,
};

use super::flow::{Case, Kind};
use super::incompatibility::Incompatibility;
use super::remedy::Remedy;
use super::remedy::step;
use super::rule::Rule;

/// The old layout and the new.
type Layouts<'a> = (&'a Layout, &'a Layout);

/// Whether a value loads, in whatever spelling.
pub(super) fn loads(layout: &Layout, shape: &Shape, value: &Json) -> bool {
    let mut problems = Problems::default();
    layout.normalize(shape, &mut value.clone(), &mut problems);
    problems.first_fatal().is_none()
}

/// A variant as Unreal can spell it.
pub(super) fn scoped(name: &str) -> Json {
    format!("EName::{name}").into()
}

/// The bounds of a float or decimal in 17 digits, as Unreal writes a number: `0.10000000000000001`.
pub(super) fn long_ends(shape: &Shape) -> Option<[Json; 2]> {
    let ends = match shape {
        Shape::Float(_, range) => [*range.start(), *range.end()],
        Shape::Decimal(range, _) => [range.start(), range.end()].map(|end| end.to_f64()),
        _ => return None,
    };
    Some(ends.map(|end| Json::Number(format!("{end:.16e}"))))
}

/// The finding for a stored value that has a spelling which `declared` would not load.
pub(super) fn lost(
    case: &Case<'_>,
    (old, new): Layouts<'_>,
    declared: &Shape,
    at: &[PatternSegment],
) -> Option<Incompatibility> {
    let shape = new.resolve_present(declared);
    let is_fraction = matches!(shape, Shape::Float(..) | Shape::Decimal(..));
    let path = || Json::from(PathPattern(at.to_vec()).to_string());
    let quoted = |number: String| (Json::from(number), step("scale", [path(), Json::integer(1)]));
    let (spelling, remedy) = match &case.kind {
        Kind::Integer(own) if is_fraction => quoted(own.at_least(5).or(own.last())?.to_string()),
        Kind::Value(Json::Number(text)) if is_fraction => quoted(text.clone()),
        Kind::Value(name @ Json::String(text)) if !matches!(shape, Shape::Enum(_)) => {
            let scoped = scoped(text);
            // The name of the enum can have any length.
            let is_limited = matches!(shape, Shape::String(length, pattern) if length.max.is_some() || pattern.is_some());
            if !is_limited && loads(new, shape, &scoped) {
                return None;
            }
            (scoped, step("replace", [path(), name.clone(), name.clone()]))
        }
        Kind::Old(own) if is_fraction => {
            let own @ Shape::Float(Precision::Single, _) = old.resolve(own) else { return None };
            (long_ends(own)?.into_iter().find(|end| !loads(new, shape, end))?, None)
        }
        _ => return None,
    };
    let message = format!(
        "old entries can hold {}, which loaded, and it must now be {}",
        excerpt(&spelling),
        new.expected(declared)
    );
    Some(Incompatibility::new(Rule::SpellingLost, at, message).fixed_by(remedy))
}

/// The finding for a case that arises only from another spelling, and does not fit `declared`.
pub(super) fn misfit(
    case: &Case<'_>,
    (old, new): Layouts<'_>,
    declared: &Shape,
    at: &[PatternSegment],
) -> Incompatibility {
    let (path, expected) =
        (Json::from(PathPattern(at.to_vec()).to_string()), new.expected(declared));
    let (what, remedy) = match &case.kind {
        Kind::Value(text @ Json::String(_)) => {
            (format!("no step finds a variant that is spelled {text}"), Vec::new())
        }
        Kind::Value(number) => {
            let replace = step("replace", [path, number.clone(), Json::Null]);
            let choices = format!("what that variant has become: {expected}");
            let remedy = replace.map(|step| Remedy::asking(step, "new", choices));
            (
                format!("old entries can hold a variant as its number {number}"),
                Vec::from_iter(remedy),
            )
        }
        Kind::Written { .. } => (
            format!("a step makes {} of another spelling of a variant", case.words(old)),
            Vec::new(),
        ),
        kind => {
            let steps = matches!(kind, Kind::Number { .. })
                .then(|| rounding(&path, new.resolve_present(declared)));
            let what =
                "a step scales a number as it is written, which can be 0.10000000000000001 for 0.1";
            (what.to_owned(), steps.flatten().into_iter().flatten().map(Remedy::from).collect())
        }
    };
    let message = format!("{what}, and it must now be {expected}");
    Incompatibility::new(Rule::SpellingLost, at, message).fixed_by(remedy)
}

/// The steps that round a number to the places that an integer or a decimal has.
fn rounding(path: &Json, shape: &Shape) -> Option<Vec<Step>> {
    let scale = |by: i64| step("scale", [path.clone(), Json::integer(by)]);
    let million = 10_i64.pow(Millionths::PLACES);
    match shape {
        Shape::Integer(_) => Some(vec![scale(1)?.with("round", "nearest").ok()?]),
        Shape::Decimal(..) => Some(vec![
            scale(million)?.with("round", "nearest").ok()?,
            scale(1)?.with("per", Json::integer(million)).ok()?,
        ]),
        _ => None,
    }
}
