//! The gate: the checks that an item passes on every way into a container. The layout is checked after
//! them.

use item_core::{DefinitionId, Item};

use super::held::{holder_of, is_unreadable};
use crate::fragments::{PrerequisitesFragment, Purpose, WorldModelFragment};
use crate::item_ext::{bulk, display_name};
use crate::limits::MAX_NESTING;
use crate::refusal::refusal;
use crate::{Arrival, Container, ContainerId, Contents, ItemExt, OwnerId, Refusal, Slot};

/// Some or all of a stack that is about to enter a container. No container lists it at this point.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub item: &'a Item,
    pub count: u32,
    /// The container that it comes from. `None` for a new item.
    pub from: Option<ContainerId>,
    pub skips_prerequisites: bool,
    /// If true, an unreadable module entry does not stop it.
    pub ignores_held: bool,
    /// Where it would lie, for the game's rules.
    pub slot: Option<&'a Slot>,
}

impl<'a> Candidate<'a> {
    /// An item that is checked again, in its slot or for another slot of the same container.
    pub(super) fn staying(item: &'a Item, container: ContainerId, slot: Option<&'a Slot>) -> Self {
        let (count, from) = (item.count(), Some(container));
        Candidate { item, count, from, skips_prerequisites: true, ignores_held: true, slot }
    }
}

impl Contents {
    #[inline]
    pub(super) fn admit(&self, candidate: Candidate<'_>, to: &Container) -> Result<(), Refusal> {
        let item = candidate.item;
        if candidate.from.is_some_and(|from| self.containers[&from].is_recovery()) {
            self.verify_known(item)?;
        }
        let is_bag = bulk(item.definition()).is_bag;
        let inner = is_bag.then(|| self.container(ContainerId::of(item.handle()))).flatten();
        let weight = i128::from(item.unit_weight().millionths()) * i128::from(candidate.count)
            + inner.map_or(0, |inner| inner.weight);

        let (mut root, mut depth) = (to, 0);
        for around in self.outwards(to) {
            if around.bag() == Some(item.handle()) {
                return Err(refusal!(InsideItself, item));
            }
            (root, depth) = (around, depth + usize::from(around.bag().is_some()));
        }
        if root.is_recovery() {
            return Err(Refusal::TakeOnly);
        }
        if is_bag && depth + 1 + inner.map_or(0, |inner| self.height(inner)) > MAX_NESTING {
            return Err(Refusal::NestedTooDeep);
        }

        self.admit_one(candidate, to, root, true)?;
        if let Some(inner) = inner {
            for item in self.items_within(inner.id()) {
                let inside = Candidate { item, count: item.count(), ..candidate };
                match self.admit_one(inside, to, root, false) {
                    // The reason would tell what the bag hides.
                    Err(_) if self.is_in_hidden_bag(item) => {
                        return Err(refusal!(NotAllowed, candidate.item));
                    }
                    verdict => verdict?,
                }
            }
        }

        if let Some(limit) = self.count_limit(candidate, to)
            && to.count + u64::from(candidate.count) > u64::from(limit)
        {
            return Err(Refusal::TooMany { limit });
        }
        for around in self.outwards(to) {
            if let Some(limit) = self.weight_limit(candidate, around)
                && weight > 0
                && around.weight + weight > limit.millionths().into()
            {
                return Err(refusal!(TooHeavy, item, limit));
            }
        }
        Ok(())
    }

    /// Refuses an item whose definition or modules this build cannot load. Such an item stays in its
    /// recovery list.
    pub(super) fn verify_known(&self, item: &Item) -> Result<(), Refusal> {
        let id = item.definition().id();
        if self.catalog.get(id).is_none() {
            return Err(Refusal::NoSuchDefinition { id: id.to_string() });
        }
        self.verify_modules(item)
    }

    pub(super) fn verify_modules(&self, item: &Item) -> Result<(), Refusal> {
        if self.bad_modules.contains_key(&item.handle()) {
            return Err(refusal!(BadModules, item));
        }
        Ok(())
    }

    /// How many of the candidate's items the limits on weight and count leave room for.
    pub(super) fn room(&self, candidate: Candidate<'_>, to: &Container) -> u32 {
        let unit = i128::from(candidate.item.unit_weight().millionths());
        let by_weight = self.outwards(to).filter_map(|around| {
            (i128::from(self.weight_limit(candidate, around)?.millionths()) - around.weight)
                .checked_div(unit)
        });
        let by_count =
            self.count_limit(candidate, to).map(|limit| i128::from(limit) - i128::from(to.count));
        by_weight.chain(by_count).fold(candidate.count.into(), i128::min).max(0) as u32
    }

    /// The limit does not apply to an item that was inside the container already, so that a container
    /// which a new catalog has overloaded can still be rearranged.
    #[inline]
    fn weight_limit(
        &self,
        candidate: Candidate<'_>,
        around: &Container,
    ) -> Option<item_core::Decimal> {
        let was_inside =
            |from| self.outwards(&self.containers[&from]).any(|outer| outer.id() == around.id());
        around.rules().max_weight.filter(|_| !candidate.from.is_some_and(was_inside))
    }

    #[inline]
    fn count_limit(&self, candidate: Candidate<'_>, to: &Container) -> Option<u32> {
        to.rules().max_count.filter(|_| candidate.from != Some(to.id()))
    }

    /// Checks the arriving item itself, or with `is_top` false, an item inside it.
    #[inline]
    fn admit_one(
        &self,
        candidate: Candidate<'_>,
        to: &Container,
        root: &Container,
        is_top: bool,
    ) -> Result<(), Refusal> {
        let definition = candidate.item.definition();
        if is_unreadable(candidate.item)
            && !candidate.ignores_held
            && candidate
                .from
                .and_then(|from| self.root(from))
                .is_some_and(|from| holder_of(from) != holder_of(root))
        {
            return Err(Refusal::Held);
        }
        self.obeys_rules(candidate, to, is_top)?;
        if root.is_ground()
            && definition.get::<WorldModelFragment>().is_some_and(|model| !model.droppable)
        {
            return Err(refusal!(NotDroppable, candidate.item));
        }
        let Some((owner, needs)) = root.spec.owner.zip(definition.get::<PrerequisitesFragment>())
        else {
            return Ok(());
        };
        let applies = match needs.to {
            Purpose::Equip => is_top && self.equips(to) && candidate.from != Some(to.id()),
            Purpose::Hold => candidate.from.and_then(|from| self.active_owner(from)) != Some(owner),
        };
        if applies && !candidate.skips_prerequisites {
            self.verify_prerequisites(owner, needs, candidate)
        } else {
            Ok(())
        }
    }

    /// Checks the tag filters and custom rules of `to`, and of each container around it.
    #[inline]
    pub(super) fn obeys_rules(
        &self,
        Candidate { item, count, slot, ignores_held, .. }: Candidate<'_>,
        to: &Container,
        is_top: bool,
    ) -> Result<(), Refusal> {
        for container in self.outwards(to) {
            let (rules, is_direct) = (container.rules(), is_top && container.id() == to.id());
            let is_unlisted = is_direct
                && !rules.allow.is_empty()
                && !rules.allow.iter().any(|tag| item.matches(tag));
            if is_unlisted
                || !rules.deny.is_empty() && rules.deny.iter().any(|tag| item.matches(tag))
            {
                return Err(refusal!(NotAllowed, item));
            }
            let world_rules =
                if container.id() == to.id() { &self.policies.world_rules[..] } else { &[] };
            if !rules.custom.is_empty() || !world_rules.is_empty() {
                let (host, slot) = (self.site(container).host, slot.filter(|_| is_direct));
                // A rule would mistake an unreadable entry for an absent one.
                if !ignores_held
                    && (is_unreadable(item) || host.is_some_and(|host| is_unreadable(host)))
                {
                    return Err(Refusal::Held);
                }
                let arrival =
                    Arrival { item, count, container, host, slot, is_direct, contents: self };
                rules.custom.iter().try_for_each(|name| {
                    self.policies.rules.require("rule", name)?.check(&arrival)
                })?;
                world_rules.iter().try_for_each(|rule| rule.check(&arrival))?;
            }
        }
        Ok(())
    }

    fn verify_prerequisites(
        &self,
        owner: OwnerId,
        needs: &PrerequisitesFragment,
        candidate: Candidate<'_>,
    ) -> Result<(), Refusal> {
        for (attribute, &needed) in &needs.attributes {
            let held = self.attribute(owner, attribute);
            if held < needed || held.is_nan() {
                return Err(Refusal::NeedsAttribute { attribute: attribute.clone(), needed, held });
            }
        }
        let name =
            |id: &DefinitionId| self.catalog.get(id).map_or(id.as_str(), display_name).to_owned();
        if let Some(id) = needs.required.iter().find(|id| self.total(owner, id) == 0) {
            return Err(Refusal::NeedsItem { definition: id.clone(), name: name(id) });
        }
        // An item that forbids itself cannot arrive as a stack.
        let is_doubled = |id: &DefinitionId| {
            candidate.count > 1
                && self.resolve_alias(id.as_str()) == candidate.item.definition().id().as_str()
        };
        match needs.forbidden.iter().find(|id| is_doubled(id) || self.total(owner, id) > 0) {
            Some(id) => Err(Refusal::ForbiddenItem { definition: id.clone(), name: name(id) }),
            None => Ok(()),
        }
    }
}
