//! Reads from the log what each item was, and what it has become.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::sync::Arc;

use item_core::Handle;
use rustc_hash::FxHashMap;

use super::{Ledger, Undo};
use crate::spec::Kind;
use crate::{ContainerSpec, OwnerId, Placed};

/// What a transaction has done to one item, for [`Extensions::before_commit`](crate::Extensions::before_commit).
///
/// What is in a bag has a change too when the bag changes owner.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The item.
    pub item: Handle,
    /// What it was. `None` if it is new, or has been split off or delivered.
    pub before: Option<Placed>,
    /// What it is. `None` if it was destroyed, merged away or sent.
    pub after: Option<Placed>,
    /// Whose it was.
    pub owner_before: Option<OwnerId>,
    /// Whose it is, or to whom it was sent.
    pub owner_after: Option<OwnerId>,
    /// The stacks that have got some or all of it.
    pub into: Vec<Handle>,
    /// How many of it have gone into other stacks, if one of those is left.
    poured: u64,
    /// What it was when it was sent.
    pub(crate) sent: Option<Placed>,
    /// The owner whose save has it, before and after.
    pub(crate) stored_with: [Option<OwnerId>; 2],
    /// Its list of modules, if that could not be loaded.
    pub(crate) bad_modules: Option<Arc<str>>,
}

impl Change {
    /// Whether the transaction has put it on.
    pub fn equips(&self) -> bool {
        let is_on = |item: &Option<Placed>| item.as_ref().is_some_and(|item| item.state.is_some());
        is_on(&self.after) && (!is_on(&self.before) || self.owner_before != self.owner_after)
    }

    /// How many of those that it had are neither in it nor in another stack.
    pub(crate) fn destroyed(&self) -> u32 {
        let count = |item: Option<&Placed>| item.map_or(0, |item| item.count());
        let kept = u64::from(count(self.after.as_ref().or(self.sent.as_ref()))) + self.poured;
        count(self.before.as_ref()).saturating_sub(kept.try_into().unwrap_or(u32::MAX))
    }

    /// Whether it differs. An item that came and went in one transaction does not.
    pub(crate) fn is_real(&self) -> bool {
        self.before != self.after
            || self.sent.is_some()
            || self.owner_before != self.owner_after
            || self.stored_with[0] != self.stored_with[1]
    }
}

impl Ledger {
    /// A change for each item that the transaction has touched, by handle.
    pub(crate) fn changes(&self) -> Vec<Change> {
        let contents = &self.contents;
        let (mut touches, mut specs, mut bad) =
            (Vec::new(), FxHashMap::default(), FxHashMap::default());
        // For each stack, those from which it has got anything, directly or not.
        let mut sources = BTreeMap::<Handle, BTreeSet<Handle>>::new();
        let mut poured = FxHashMap::<Handle, u64>::default();
        for (index, undo) in self.log.iter().enumerate() {
            match undo {
                Undo::Added(item) | Undo::Lifted(item, _) | Undo::Counted(item, _) => {
                    touches.push((*item, index))
                }
                Undo::Removed(item) => touches.push((item.handle(), index)),
                Undo::Edited(item) => touches.push((item.handle(), index)),
                Undo::Closed(id, spec) | Undo::Respecified(id, spec) => {
                    _ = specs.entry(*id).or_insert(&**spec)
                }
                Undo::SetAside(item, Some(list)) => _ = bad.insert(*item, list),
                Undo::Poured(from, into, count) => {
                    *poured.entry(*from).or_default() += u64::from(*count);
                    let earlier = sources.get(from).cloned().unwrap_or_default();
                    sources
                        .entry(*into)
                        .or_default()
                        .extend(earlier.into_iter().chain([*from]).filter(|own| own != into));
                }
                _ => {}
            }
        }
        touches.sort_unstable();
        let mut all = BTreeMap::from_iter(
            touches.chunk_by(|a, b| a.0 == b.0).map(|own| (own[0].0, self.as_it_was(own))),
        );
        let sent = self
            .parcels()
            .flat_map(|parcel| parcel.items.iter().map(|item| (item.handle(), (parcel.to, item))));
        let sent = FxHashMap::from_iter(sent);

        let owners = |root: Option<&ContainerSpec>| {
            root.map_or([None; 2], |spec| [spec.owner, spec.owner.filter(|_| !spec.is_transient)])
        };
        let owners_now =
            |item: &Placed| owners(contents.root(item.container).map(|root| &root.spec));
        let owners_before = |all: &BTreeMap<Handle, Option<Placed>>, item: &Placed| {
            let place_of =
                |bag| Some(all.get(&bag).map_or(contents.item(bag), Option::as_ref)?.container);
            let root = item.container.outwards(place_of).last();
            owners(
                root.and_then(|id| {
                    specs.get(&id).copied().or(contents.container(id).map(|own| &own.spec))
                })
                .filter(|spec| spec.kind != Kind::Bag),
            )
        };
        let bags = all.iter().filter_map(|(item, before)| {
            let now = contents.item(*item)?;
            now.inner_container().filter(|_| {
                before.as_ref().is_none_or(|before| owners_before(&all, before) != owners_now(now))
            })
        });
        for item in Vec::from_iter(bags).into_iter().flat_map(|bag| contents.unordered(bag.into()))
        {
            all.entry(item.handle()).or_insert_with(|| Some(item.clone()));
        }

        let mut targets = FxHashMap::<_, Vec<_>>::default();
        for (into, from) in sources
            .iter()
            .filter(|(into, _)| contents.item(**into).is_some() || sent.contains_key(into))
        {
            from.iter().for_each(|from| targets.entry(*from).or_default().push(*into));
        }
        let before =
            Vec::from_iter(all.values().map(|before| {
                before.as_ref().map_or([None; 2], |before| owners_before(&all, before))
            }));
        let changes =
            all.into_iter().zip(before).map(|((item, before), [owner_before, stored_before])| {
                let (after, sent) = (contents.item(item), sent.get(&item));
                let [owner_after, stored_after] =
                    after.map_or([sent.map(|(to, _)| *to); 2], owners_now);
                let into = targets.remove(&item).unwrap_or_default();
                Change {
                    item,
                    before,
                    after: after.cloned(),
                    owner_before,
                    owner_after,
                    poured: if into.is_empty() {
                        0
                    } else {
                        poured.get(&item).copied().unwrap_or(0)
                    },
                    into,
                    sent: sent.map(|(_, item)| (*item).clone()),
                    stored_with: [stored_before, stored_after],
                    bad_modules: bad
                        .get(&item)
                        .copied()
                        .or(contents.bad_modules.get(&item))
                        .map(|list| (*list.as_loaded).into()),
                }
            });
        changes.collect()
    }

    /// `touches` are the log entries of one item, oldest first.
    fn as_it_was(&self, touches: &[(Handle, usize)]) -> Option<Placed> {
        let (before, now) = (
            Some(self.before(touches)).filter(|before| !before.is_new)?,
            self.contents.item(touches[0].0),
        );
        let mut item = before.item.or(now.map(|now| &now.item))?.clone();
        before.count.and_then(NonZeroU32::new).into_iter().for_each(|count| item.set_count(count));
        let position = before.position.cloned().or(now.map(Placed::position))?;
        let is_bag = self.contents.bag_spec(item.definition()).is_some() && item.count() == 1;
        Some(Placed::lifted(item, position, is_bag))
    }
}
