//! Finds a key whose unit has changed, and the `scale` that it needs.

use item_model::{Field, Json, Layout, PathPattern, PatternSegment, Ratio, Shape, Step, Unit};

use super::flow::{Kind, Slot, open};
use super::incompatibility::Incompatibility;
use super::measure::Measure;
use super::remedy::Remedy;
use super::remedy::step;
use super::rule::Rule;

/// The largest factor and divisor of one `scale`.
const MOST_PER_STEP: u128 = 1_000_000_000;

/// The finding for a key at `at` whose numbers are not in the unit of `field`.
pub(super) fn change<'a>(
    slot: &Slot<'a>,
    (old, new): (&'a Layout, &Layout),
    field: &Field,
    at: &[PatternSegment],
) -> Option<Incompatibility> {
    let Measure { unit: was, is_scaled, factor } = slot.measure.as_ref()?;
    let (inner, number) = new.numbers_in(&field.shape)?;
    let Some(is) = &field.unit else {
        let message = format!(
            "this was in {was} and now has no unit, so a later one could not be checked; keep it, or make this a new version"
        );
        return Some(Incompatibility::new(Rule::UnitDropped, at, message));
    };
    let needed = was.factor_to(is);
    if was == is || needed.map_or(*is_scaled, |needed| Some(needed) == *factor) {
        return None;
    }
    let path = PathPattern([at, &inner].concat());
    let remedy = match needed {
        Some(needed) => {
            let rest = factor.and_then(|factor| needed.times(factor.inverse()));
            let must_round = |rest: Ratio| {
                matches!(number, Shape::Integer(_)) && (rest.per > 1 || !is_whole(slot, old))
            };
            rest.and_then(|rest| exact_scale(&path, rest, must_round(rest))).unwrap_or_default()
        }
        None => {
            Vec::from_iter(ask_for_factor(&path, format!("how many {is} there are in one {was}")))
        }
    };
    let message = match is_scaled {
        true => format!(
            "this was in {was} and is now in {is}, and the steps scale it by another factor"
        ),
        false => format!(
            "this was in {was} and is now in {is}, so old numbers would mean something else"
        ),
    };
    Some(Incompatibility::new(Rule::UnitChanged, at, message).fixed_by(remedy))
}

/// Whether a key holds no number with a fraction.
fn is_whole<'a>(slot: &Slot<'a>, old: &'a Layout) -> bool {
    let mut waiting = vec![slot.flow.clone()];
    while let Some(mut flow) = waiting.pop() {
        open(&mut flow, old);
        for case in flow {
            match case.kind {
                Kind::List { element: inner, .. } | Kind::Map { value: inner, .. } => {
                    waiting.push(inner)
                }
                Kind::Old(_) | Kind::Number { .. } => return false,
                _ => {}
            }
        }
    }
    true
}

fn scale(path: &PathPattern, by: u128, per: u128) -> Option<Step> {
    let number = |value: u128| Json::Number(value.to_string());
    let step = step("scale", [path.to_string().into(), number(by)])?;
    if per == 1 { Some(step) } else { step.with("per", number(per)).ok() }
}

/// The steps that multiply by `factor`. If the factor is too large for one step, an extra step takes its
/// powers of ten.
fn exact_scale(path: &PathPattern, factor: Ratio, must_round: bool) -> Option<Vec<Remedy>> {
    let take_tens = |number: &mut u128| {
        let mut taken = 1;
        while *number > MOST_PER_STEP && number.is_multiple_of(10) {
            (*number, taken) = (*number / 10, taken * 10);
        }
        taken
    };
    let Ratio { mut by, mut per } = factor;
    let tens = (take_tens(&mut by), take_tens(&mut per));
    let mut steps = Vec::new();
    if tens != (1, 1) {
        steps.push(scale(path, tens.0, tens.1)?.into());
    }
    let last = scale(path, by, per)?;
    steps.push(match must_round {
        true => Remedy::asking(
            last,
            "round",
            r#""nearest", "down" or "up", since the result must be whole"#,
        ),
        false => last.into(),
    });
    Some(steps)
}

fn ask_for_factor(path: &PathPattern, choices: String) -> Option<Remedy> {
    Some(Remedy::asking(scale(path, 1, 1)?, "by", choices))
}

/// Asks for a factor where a key is renamed to `to`, and the unit at the end of its name changes.
pub(super) fn question_for_rename(
    slot: &Slot<'_>,
    new: &Layout,
    field: &Field,
    to: &PathPattern,
) -> Option<Remedy> {
    let (inner, _) = new.numbers_in(&field.shape)?;
    let stated = (slot.measure.as_ref().map(|measure| &measure.unit), field.unit.as_ref());
    let named = (Unit::split_key(&slot.key).1, Unit::split_key(&field.key).1);
    let (was, is) = (named.0.as_ref().or(stated.0), named.1.as_ref().or(stated.1));
    // A change of the stated unit has a finding of its own.
    if named.0 == named.1 || was == is || matches!(stated, (Some(was), Some(is)) if was != is) {
        return None;
    }
    let factor = was.zip(is).and_then(|(was, is)| Some((was, is, was.factor_to(is)?)));
    let first = match factor {
        Some((was, is, Ratio { by, per: 1 })) => {
            format!("{by} if the numbers go from {was} to {is}")
        }
        Some((was, is, Ratio { by, per })) => {
            format!("{by}, with per = {per}, if the numbers go from {was} to {is}")
        }
        None => "the factor from the old unit to the new".to_owned(),
    };
    let path = PathPattern([&to.0[..], &inner].concat());
    ask_for_factor(&path, format!("{first}; if only the name changes, delete this step"))
}
