//! Finds the steps that the game would match otherwise than the contract does.

use item_model::{Unstated, unstated_matchings};

use crate::contract::History;
use crate::report::{Change, Rule};

pub(super) fn changes(history: &History, released: Option<&History>) -> Vec<Change> {
    let unstated = |history: &History| unstated_matchings(&history.migrations, &history.versions);
    let needed = unstated(history);
    let before = released.filter(|_| !needed.is_empty()).map(unstated).unwrap_or_default();
    let changes = needed.iter().filter_map(|Unstated { to, index, stated }| {
        let step = &history.migration_to(*to)?.steps[*index];
        // A build that was released this way still has to be able to export.
        let is_released = before.iter().any(|old| (old.to, old.index) == (*to, *index));
        let rule = if is_released { Rule::MatchingDiffers } else { Rule::MatchingUnstated };
        let message = format!(
            "the game cannot tell which spellings `{}` has to find on the way to version {to}; state that, as in {}",
            step.to_rust(),
            stated.to_json(),
        );
        let path = step.operations().first()?.path()?.to_string();
        Some(Change { path, fix: fix(history, *to, &needed), ..Change::new(rule, &history.name, message) })
    });
    changes.collect()
}

/// The attribute of the migration to version `to`, with each step stated that needs it.
fn fix(history: &History, to: u8, needed: &[Unstated]) -> Option<String> {
    let steps = history.migration_to(to)?.steps.iter().enumerate().map(|(index, step)| {
        let needed = needed.iter().find(|one| (one.to, one.index) == (to, index));
        format!(", {}", needed.map_or(step, |one| &one.stated).to_rust())
    });
    Some(format!("#[item(migrate(to = {to}{}))]", steps.collect::<String>()))
}
