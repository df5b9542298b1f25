//! Tells whether every value of a new version can go down to the released one.

use item_model::{Downgrade, Envelope, Json, Matching, Operation, PathPattern};

use super::flow::{Case, Inputs};
use super::leaves::admits;
use super::rule::Rule;
use super::{evaluate, fit};
use crate::Contract;
use crate::contract::History;
use crate::finding::Finding;
use crate::sample::Sampler;

const TRIALS: u64 = 256;
/// The budget for random trials when a proof already says that every value goes down. One trial costs about
/// the square of the number of operations.
const WORK_AFTER_PROOF: u64 = 4096;

/// The warning that the module `new` has a version after those of `old`.
pub(super) fn version_added(contract: &Contract, old: &History, new: &History) -> Finding {
    let ((released, layout), latest) = (old.latest(), new.latest().0);
    let effect = match new.write {
        Some(write) if write <= released => {
            format!("and is written as version {write} where it can be")
        }
        _ => "so after a rollback an older build holds its entries".to_owned(),
    };
    let way = contract.way_down(new, released, layout);
    let is_proved = way.obstacle.is_none() && is_proved(&way);
    let cost = (way.up.len() as u64).pow(2).max(1);
    let trials = if is_proved { TRIALS.min(WORK_AFTER_PROOF / cost) } else { TRIALS };
    let found = way.obstacle.is_none().then(|| counterexample(&way, trials)).flatten();
    let verdict = match (&way.obstacle, &found) {
        (Some(obstacle), _) => {
            format!("no value can go down to version {released} here, since {obstacle}")
        }
        (_, Some((_, cause))) => format!(
            "some values cannot go down to version {released}, as in this one, where {cause}"
        ),
        _ if !is_proved => format!(
            "all values tried can go down to version {released}, but that is not proved of every one"
        ),
        _ => format!("every value can go down to version {released}"),
    };
    Finding {
        proof: found.map(|(whole, _)| payload(contract, new, &way, whole)),
        ..Rule::VersionAdded
            .finding(&new.name, format!("version {latest} is new, {effect}; {verdict}"))
    }
}

/// The shortest value found that does not go down, and why.
fn counterexample(way: &Downgrade, trials: u64) -> Option<(Json, String)> {
    let whole = &way.whole;
    let samplers = [Sampler::plain(whole)]
        .into_iter()
        .chain((0..TRIALS).map(|seed| Sampler::random(whole, seed)))
        .take(trials as usize);
    let values = samplers.filter_map(|mut sampler| sampler.value(&whole.root));
    let failures = values.filter_map(|value| {
        let run = std::panic::AssertUnwindSafe(|| way.run(value.clone()));
        let cause = std::panic::catch_unwind(run)
            .unwrap_or_else(|_| Err("a function panics".to_owned()))
            .err()?;
        admits(whole, &whole.root, &value).then_some((value, cause))
    });
    failures.take(4).min_by_key(|(value, _)| value.to_string().len())
}

/// Whether each operation has an exact inverse, and every result of the inverses fits the older shape.
fn is_proved(way: &Downgrade) -> bool {
    let parent = |path: &PathPattern| path.0[..path.0.len() - 1].to_vec();
    let is_undone = |operation: &Operation| match operation {
        Operation::Move { from, to: Some(to) } => parent(from) == parent(to),
        // A key that is dropped or added wrongly shows in the comparison of shapes below.
        Operation::Move { to: None, .. } | Operation::Fill { .. } => true,
        Operation::Replace { path, old, matching, .. } => {
            let shape = path
                .0
                .iter()
                .try_fold(&way.whole.root, |shape, segment| segment.child(&way.whole, shape));
            *matching == Matching::Variant
                && way.up.len() == 1
                && shape.is_some_and(|shape| !admits(&way.whole, shape, old))
        }
        Operation::Compute { .. } | Operation::Call { .. } => false,
    };
    let drops_a_key = way.down.iter().any(|one| matches!(one, Operation::Move { to: None, .. }));
    if drops_a_key || !way.drops_all_new_keys || !way.up.iter().all(is_undone) {
        return false;
    }
    let mut flow = Case::root(&way.whole);
    let mut failures = way
        .fill
        .iter()
        .chain(&way.down)
        .filter_map(|one| evaluate::evaluate(&way.whole, one, "", &mut flow));
    failures.all(|failure| matches!(failure.rule, Rule::StepMisses | Rule::SpellingLost))
        && fit::incompatibilities(&way.whole, &flow, &way.layout, Inputs::Usual)
            .iter()
            .all(|one| one.rule == Rule::UnitDropped)
}

/// The list of entries for `whole`, which is a module with its split-off parts inside it.
pub(super) fn payload(
    contract: &Contract,
    module: &History,
    way: &Downgrade,
    mut whole: Json,
) -> String {
    let seal =
        |module: &History, data| Envelope::seal(&module.name, module.latest().0, data, Vec::new());
    let parts = way.joins.iter().rev().filter_map(|join| {
        let (last, outer) = join.keys.split_last()?;
        let data = outer.iter().try_fold(&mut whole, |data, key| data.get_mut(key))?.remove(last);
        Some(seal(contract.find(&join.module)?, data.filter(|data| !data.is_null())?))
    });
    let parts: Vec<Json> = parts.collect();
    Json::array([seal(module, whole)].into_iter().chain(parts.into_iter().rev())).to_string()
}
