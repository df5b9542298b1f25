//! Tries a `with` function on old payloads. Only an export can, since it has the function.

use std::panic::{AssertUnwindSafe, catch_unwind};

use item_model::{Problem, ProblemKind};

use super::Transition;
use super::leaves::admits;
use super::rule::Rule;
use crate::finding::Finding;
use crate::sample::Sampler;

const TRIALS: u64 = 256;

impl Transition<'_> {
    pub(super) fn try_hook(&self, hook: &str) -> Option<Finding> {
        let samplers = [Sampler::plain(self.old)]
            .into_iter()
            .chain((0..TRIALS).map(|seed| Sampler::random(self.old, seed)));
        let payloads = samplers.filter_map(|mut sampler| sampler.value(&self.old.root));
        let (mut refusal, mut has_accepted) = (None, false);
        for data in payloads.filter(|data| admits(self.old, &self.old.root, data)) {
            let change = |rule: Rule, path: String, message: String| Finding {
                path,
                proof: Some(self.payload(data.clone())),
                ..rule.finding(self.name, message)
            };
            let fails = |path, cause| {
                change(
                    Rule::HookFails,
                    path,
                    format!("with `{hook}`, an old entry does not migrate: {cause}"),
                )
            };
            match catch_unwind(AssertUnwindSafe(|| {
                self.run(&mut data.clone()).iter().next().cloned()
            })) {
                Ok(None) => has_accepted = true,
                Ok(Some(Problem { found, kind: ProblemKind::Refused, .. })) => {
                    let message = format!("`{hook}` leaves a valid old entry held, as {found}");
                    refusal = refusal.or(Some(change(Rule::HookRefuses, String::new(), message)));
                }
                Ok(Some(Problem { path, expected, found, .. })) => {
                    return Some(fails(
                        path.to_string(),
                        format!("expected {expected}, found {found}"),
                    ));
                }
                Err(_) => return Some(fails(String::new(), "the function panics".to_owned())),
            }
        }
        // A function that refuses some entries gets a warning. One that refuses all of them is broken.
        let (rule, Finding { path, proof, message, .. }) =
            (if has_accepted { Rule::HookRefuses } else { Rule::HookFails }, refusal?);
        Some(Finding { path, proof, ..rule.finding(self.name, message) })
    }
}
