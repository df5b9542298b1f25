//! Keeps the recorded grants equal to what the items give, so that each grant is revoked exactly once,
//! however its item goes.

use item_core::Handle;

use super::Ledger;
use crate::contents::Granted;
use crate::fragments::{EquipmentFragment, GrantsFragment};
use crate::{EquipmentState, Event, Grant, ItemExt, Placed};

impl Ledger {
    /// A cheap test that lets most items skip `update_grants`.
    #[inline]
    pub(super) fn may_grant(&self, handle: Handle, item: Option<&Placed>) -> bool {
        let has_sources = !self.contents.policies.sources.is_empty();
        item.is_some_and(|item| {
            has_sources || item.state.is_some() || item.definition().has::<GrantsFragment>()
        }) || self.contents.granted.contains_key(&handle)
    }

    pub(super) fn update_grants(&mut self, items: &mut Vec<Handle>, events: &mut Vec<Event>) {
        items.sort_unstable();
        items.dedup();
        // The game's sources run first, while a panic can still undo the transaction.
        let due = items.iter().map(|item| {
            (*item, self.contents.item(*item).and_then(|item| self.current_grants(item)))
        });
        let due: Vec<_> = due
            .filter(|(item, now)| now.is_some() || self.contents.granted.contains_key(item))
            .collect();

        let mut granted = Vec::new();
        for (item, now) in due {
            let mut new: Vec<_> = now
                .iter()
                .flat_map(|now| now.grants.iter().map(|grant| (now.owner, grant.clone())))
                .collect();
            let before = match now {
                Some(now) => self.contents.granted.insert(item, now),
                None => self.contents.granted.remove(&item),
            };
            if let Some(Granted { owner, grants }) = before {
                for grant in grants {
                    match new.iter().position(|new| (new.0, &new.1) == (owner, &grant)) {
                        Some(kept) => _ = new.remove(kept),
                        None => events.push(Event::Revoked { item, owner, grant }),
                    }
                }
            }
            for (owner, grant) in new {
                granted.push(Event::Granted { item, owner, grant });
            }
        }
        events.append(&mut granted);
    }

    fn current_grants(&self, item: &Placed) -> Option<Granted> {
        let owner = self.contents.active_owner(item.container).filter(|_| !item.is_broken())?;
        let state = item.state.filter(|_| self.are_hosts_in_use(item));
        let (is_worn, mut grants) = (state == Some(EquipmentState::Worn), Vec::new());
        if let Some(fragment) = item.definition().get::<GrantsFragment>() {
            grants.extend(fragment.held.grants().chain(fragment.worn.grants().filter(|_| is_worn)));
        }
        if let Some(equipment) = item.definition().get::<EquipmentFragment>().filter(|_| is_worn) {
            grants.extend(Grant::attributes(&equipment.modifiers));
        }
        grants
            .extend(state.and(item.stance()).into_iter().flat_map(|stance| stance.grants.grants()));
        let sources = &self.contents.policies.sources;
        if !sources.is_empty() {
            let unequipped = (state != item.state).then(|| item.clone().unequipped());
            let site = self.contents.site(&self.contents.containers[&item.container]);
            let (item, contents) = (unequipped.as_ref().unwrap_or(item), &self.contents);
            grants.extend(sources.iter().flat_map(|source| source.grants(item, site, contents)));
        }
        (!grants.is_empty()).then_some(Granted { owner, grants })
    }

    /// Whether each bag around the item is unbroken, and is worn if it is equipment. A gem counts as
    /// equipped only while its helm does.
    fn are_hosts_in_use(&self, item: &Placed) -> bool {
        let around = self.contents.outwards(&self.contents.containers[&item.container]);
        around.filter_map(|container| self.contents.item(container.bag()?)).all(|host| {
            let is_worn = host.state == Some(EquipmentState::Worn);
            !host.is_broken() && (is_worn || !host.definition().has::<EquipmentFragment>())
        })
    }
}
