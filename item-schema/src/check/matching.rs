//! Finds the steps for which the game and the contract would match different spellings.

use item_model::{Unstated, unstated_matchings, with_statements};

use super::rule::Rule;
use crate::contract::History;
use crate::finding::{Finding, Fix};

pub(super) fn changes(history: &History, released: Option<&History>) -> Vec<Finding> {
    let unstated = |history: &History| unstated_matchings(&history.migrations, &history.versions);
    let needed = unstated(history);
    let before = released.filter(|_| !needed.is_empty()).map(unstated).unwrap_or_default();
    let changes = needed.iter().filter_map(|Unstated { to, index, stated }| {
        let step = &history.migration_to(*to)?.steps[*index];
        // Only a warning for a released step, since the game that has it must still be able to export.
        let is_released = before.iter().any(|old| (old.to, old.index) == (*to, *index));
        let rule = if is_released { Rule::MatchingDiffers } else { Rule::MatchingUnstated };
        let message = format!(
            "the game cannot tell what `{}` meant on the way to version {to}; state it, as in `{}`",
            step.to_rust(),
            stated.to_rust(),
        );
        let path = step.operations().first()?.path()?.to_string();
        Some(Finding {
            path,
            fix: Some(Fix::new(
                "",
                *to,
                with_statements(history.migration_to(*to)?, &needed)
                    .steps
                    .into_iter()
                    .map(Into::into),
            )),
            ..rule.finding(&history.name, message)
        })
    });
    changes.collect()
}
