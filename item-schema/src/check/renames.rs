//! Suggests `was` when a type is gone and a similar one is new.

use std::sync::Arc;

use item_model::{Migration, Step};

use super::Transition;
use super::remedy::Remedy;
use super::remedy::one_of;
use crate::Contract;
use crate::contract::History;
use crate::finding::Fix;

impl Contract {
    /// The names of the new types that `old` may have become, and the migration that says so.
    /// `is_gone` tells which released types this build lacks.
    pub(crate) fn successor(
        &self,
        old: &History,
        released: &Contract,
        is_gone: impl Fn(&&History) -> bool,
    ) -> Option<(String, Arc<Fix>)> {
        let (from, layout) = old.latest();
        let is_new = |new: &&History| new.names().all(|name| released.find(name).is_none());
        let candidates: Vec<&History> =
            self.live(old.role).filter(is_new).filter(|new| is_alike(old, new)).collect();
        let (new, to) = (*candidates.first()?, from.checked_add(1)?);
        let was = Step::new("was", [old.name.as_str().into()]).ok()?;

        let rivals = released.live(old.role).filter(is_gone).filter(|other| is_alike(other, new));
        let rivals: Vec<String> = rivals.map(|other| format!("{:?}", other.name)).collect();
        let fix = if candidates.len() > 1 || rivals.len() > 1 {
            let choices = format!("the name that this type had: {}", one_of(rivals));
            Fix::new(&format!("version = {to}, "), to, [Remedy::asking(was, "name", choices)])
        } else {
            let migrations = &[Migration { to, steps: vec![was] }];
            let within = Transition::within(self, &new.name, from, layout);
            Transition { migrations, new: new.latest().1, ..within }.fix()?
        };
        Some((one_of(candidates.iter().map(|new| new.name.clone())), fix))
    }
}

/// Whether the two types share at least half of their keys.
fn is_alike(old: &History, new: &History) -> bool {
    let (before, after) = (old.latest().1.fields(), new.latest().1.fields());
    let shared = before.iter().filter(|field| after.iter().any(|own| own.key == field.key));
    shared.count() * 2 >= before.len().max(after.len())
}
