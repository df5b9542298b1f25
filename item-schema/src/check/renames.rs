//! Suggests `was` for a type that is gone where a like one is new.

use item_model::{Migration, Step};

use super::Transition;
use crate::Contract;
use crate::contract::History;
use crate::report::Fix;

impl Contract {
    /// The new type that `old` has most likely become, and the migration that says so.
    pub(crate) fn successor(&self, old: &History, released: &Contract) -> Option<(&History, Fix)> {
        let (from, layout) = old.latest();
        let is_new = |new: &&History| new.names().all(|name| released.find(name).is_none());
        let candidates = self.live(old.role).filter(is_new).filter_map(|new| {
            let (before, after) = (layout.fields(), new.latest().1.fields());
            let shared =
                before.iter().filter(|field| after.iter().any(|own| own.key == field.key)).count();
            let most = before.len().max(after.len());
            let keys = if most == 0 { 1.0 } else { shared as f64 / most as f64 };
            (keys >= 0.5).then(|| (keys + strsim::jaro_winkler(&old.name, &new.name), new))
        });
        let (_, new) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let steps = vec![Step::new("was", [old.name.as_str().into()]).ok()?];
        let migrations = &[Migration { to: from.checked_add(1)?, steps }];
        let transition = Transition {
            migrations,
            new: new.latest().1,
            ..Transition::within(self, &new.name, from, layout)
        };
        Some((new, transition.fix()?))
    }
}
