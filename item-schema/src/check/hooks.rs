//! Tries a `with` function on old payloads. Only an export can, since it has the function.

use std::panic::{AssertUnwindSafe, catch_unwind};

use item_core::__internal::{Json, Notes, Stuck};

use super::Transition;
use super::leaves::admits;
use super::report::{Change, Rule};
use crate::sample::Sampler;

const TRIALS: u64 = 256;

impl Transition<'_> {
    pub(super) fn try_hook(&self, hook: &str) -> Option<Change> {
        let samplers = [Sampler::plain(self.old)]
            .into_iter()
            .chain((0..TRIALS).map(|seed| Sampler::random(self.old, seed)));
        let payloads = samplers.filter_map(|mut sampler| sampler.value(&self.old.root));
        let (mut refusal, mut has_accepted) = (None, false);
        for data in payloads.filter(|data| admits(self.old, &self.old.root, data)) {
            let change = |rule, path: String, message: String| Change {
                path,
                proof: Some(self.payload(data.clone())),
                ..Change::new(rule, self.name, message)
            };
            let fails = |path, cause| {
                change(
                    Rule::HookFails,
                    path,
                    format!("with `{hook}`, an old entry does not migrate: {cause}"),
                )
            };
            match catch_unwind(AssertUnwindSafe(|| self.migrate(data.clone()))) {
                Ok(Ok(())) => has_accepted = true,
                Ok(Err(Stuck { found, is_refusal: true, .. })) => {
                    let message = format!("`{hook}` leaves a valid old entry held, as {found}");
                    refusal = refusal.or(Some(change(Rule::HookRefuses, String::new(), message)));
                }
                Ok(Err(Stuck { path, expected, found, .. })) => {
                    return Some(fails(
                        path.to_string(),
                        format!("expected {expected}, found {found}"),
                    ));
                }
                Err(_) => return Some(fails(String::new(), "the function panics".to_owned())),
            }
        }
        // A function may turn some entries down, but not all.
        refusal.map(
            |change| if has_accepted { change } else { Change { rule: Rule::HookFails, ..change } },
        )
    }

    fn migrate(&self, mut data: Json) -> Result<(), Stuck> {
        self.migrations.iter().try_for_each(|migration| migration.apply(&mut data))?;
        let mut notes = Notes::default();
        self.new.mend(&self.new.root, &mut data, &mut notes);
        let note = notes.iter().next().cloned();
        note.map_or(Ok(()), |note| {
            Err(Stuck {
                path: note.path,
                expected: note.expected,
                found: note.found,
                is_refusal: false,
            })
        })
    }
}
