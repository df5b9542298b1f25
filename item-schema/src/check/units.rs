//! Finds a key whose unit has changed, and the `scale` that it needs.

use item_model::{Field, Json, Layout, PathPattern, PatternSegment, Ratio, Shape, Step, Unit};

use super::flow::{Kind, OriginSegment, Slot, open};
use super::incompatibility::Incompatibility;
use super::measure::Measure;
use super::remedy::{ROUNDINGS, Remedy, step};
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
    let measure = slot.measure.as_ref()?;
    if let Some([was, taken]) = &measure.mistaken {
        let message =
            format!("this was in {was}, and the steps convert it as if it were in {taken}");
        return Some(Incompatibility::new(Rule::UnitChanged, at, message));
    }
    let Measure { unit: Some(was), is_scaled, factor, .. } = measure else {
        return None;
    };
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
        true => {
            Remedy::asking(last, "round", format!("{ROUNDINGS}, since the result must be whole"))
        }
        false => last.into(),
    });
    Some(steps)
}

fn ask_for_factor(path: &PathPattern, choices: String) -> Option<Remedy> {
    Some(Remedy::asking(scale(path, 1, 1)?, "by", choices))
}

/// The finding for a key that a step has renamed to a name with another unit, and that no step has scaled.
pub(super) fn unscaled_rename(
    slot: &Slot<'_>,
    new: &Layout,
    field: &Field,
    at: &[PatternSegment],
) -> Option<Incompatibility> {
    let questions = questions_for_rename(slot, new, field, &PathPattern(at.to_vec()));
    let message = "the unit in this key's name has changed, and no step scales its numbers";
    let found = Incompatibility::new(Rule::UnitChanged, at, message.to_owned());
    (!questions.is_empty()).then(|| found.fixed_by(questions))
}

/// Asks for a factor for the numbers at `path`, if the key's old name and that of `field` suggest different units.
pub(super) fn questions_for_rename(
    slot: &Slot<'_>,
    new: &Layout,
    field: &Field,
    path: &PathPattern,
) -> Vec<Remedy> {
    let (Some(OriginSegment::Key(key)), Some(measure)) = (slot.origin.last(), &slot.measure) else {
        return Vec::new();
    };
    let is_settled = *key == field.key || measure.is_scaled;
    let stated = [measure.unit.as_ref(), field.unit.as_ref()];
    let Some(factor) = (!is_settled).then(|| suggested_factor([key, &field.key], stated)).flatten()
    else {
        return Vec::new();
    };
    // The name of a struct, such as a range, gives the unit of the numbers in it.
    let members =
        new.resolve_present(&field.shape).fields().iter().filter(|member| member.unit.is_none());
    let members =
        members.map(|member| (vec![PatternSegment::Key(member.key.clone())], &member.shape));
    let questions = members.chain([(Vec::new(), &field.shape)]).filter_map(|(member, shape)| {
        let path = PathPattern([path.0.clone(), member, new.numbers_in(shape)?.0].concat());
        ask_for_factor(&path, format!("{factor}, or 1 if only the name changes"))
    });
    questions.collect()
}

/// The factor between the units in an old and a new key, in words. `None` if they suggest no change.
fn suggested_factor(keys: [&str; 2], stated: [Option<&Unit>; 2]) -> Option<String> {
    // A change of the stated unit has a finding of its own.
    if matches!(stated, [Some(was), Some(is)] if was != is) {
        return None;
    }
    let [(old_words, old_suffix), (new_words, new_suffix)] = keys.map(Unit::split_key);
    // Any other word can be a unit too, as in `secsLeft`, if the other key has a unit of the same kind.
    let units =
        |suffix: &Option<Unit>, stated: Option<&Unit>, words: &[String], others: &[String]| {
            let words = words.iter().filter(|word| !others.contains(word));
            match suffix.as_ref().or(stated) {
                Some(unit) => vec![unit.clone()],
                None => words.filter_map(|word| Unit::new(word).ok()).collect(),
            }
        };
    let old = units(&old_suffix, stated[0], &old_words, &new_words);
    let new = units(&new_suffix, stated[1], &new_words, &old_words);
    let mut pairs = old.iter().flat_map(|was| new.iter().map(move |is| (was, is)));
    match pairs.find_map(|(was, is)| Some((was, is, was.factor_to(is)?))) {
        Some((_, _, Ratio::ONE)) => None,
        Some((was, is, Ratio { by, per: 1 })) => {
            Some(format!("{by} if the numbers go from {was} to {is}"))
        }
        Some((was, is, Ratio { by, per })) => {
            Some(format!("{by}, with per = {per}, if the numbers go from {was} to {is}"))
        }
        None if old_suffix == new_suffix || old == new => None,
        None => Some("the factor from the old unit to the new".to_owned()),
    }
}
