//! The changes to definitions that would move stored items from their places.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use item_model::Json;

use super::changes::{NO_KEYS, Pair, counted};
use super::shipped::{Slot, Stowage};
use super::stacks::{Stack, Stacks, Touched};
use crate::finding::{Finding, Kind};

/// The file that names the changes which are meant.
pub(super) const ACCEPTED_FILE: &str = "accepted.txt";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    StackLowered,
    ShapeGrew,
    SlotLost,
    BagShrank,
    BagGone,
}

impl Way {
    const ALL: [Way; 5] =
        [Way::StackLowered, Way::ShapeGrew, Way::SlotLost, Way::BagShrank, Way::BagGone];

    /// Its rule, what it does to players, and the values that can cause it.
    fn row(self) -> (&'static str, &'static str, &'static [(&'static str, &'static str)]) {
        const BAG: (&str, &str) = ("NestedContainer", "layout");
        match self {
            Way::StackLowered => (
                "stack-lowered",
                "larger stacks would be split, and what finds no slot would go to recovery lists",
                &[("Stack", "max"), BAG],
            ),
            Way::ShapeGrew => (
                "shape-grew",
                "items in grids would be moved, or go to recovery lists",
                &[("Size", "shape"), ("Size", "rotatable")],
            ),
            Way::SlotLost => (
                "slot-lost",
                "equipped items would be moved, or go to recovery lists",
                &[("Equipment", "slots"), ("Equipment", "blocks")],
            ),
            Way::BagShrank => (
                "bag-shrank",
                "what is in these bags would be moved, or go to recovery lists",
                &[BAG],
            ),
            Way::BagGone => {
                ("bag-gone", "what is in these bags would go to recovery lists", &[BAG])
            }
        }
    }

    fn applies(self, old: &Stowage<'_>, new: &Stowage<'_>) -> bool {
        match self {
            Way::StackLowered => new.max_stack < old.max_stack,
            Way::ShapeGrew => (0..if old.is_rotatable { 4 } else { 1 })
                .any(|turns| !new.stays_in_grid(old, turns)),
            Way::SlotLost => {
                new.blocks_more(old) || !old.slots.iter().all(|slot| new.fits_slot(slot))
            }
            Way::BagShrank => new.bag.is_some() && old.bag.is_some_and(|old| !new.has_room_of(old)),
            Way::BagGone => old.bag.is_some() && new.bag.is_none(),
        }
    }

    fn words(self, of: &Stowage<'_>) -> String {
        let listed = |all: &[&str], between| {
            if all.is_empty() { "nothing".to_owned() } else { all.join(between) }
        };
        match self {
            Way::StackLowered => of.max_stack.to_string(),
            Way::ShapeGrew => {
                let rows = if of.shape.is_empty() {
                    "#".to_owned()
                } else {
                    of.shape.join("/").replace(' ', ".")
                };
                rows + if of.is_rotatable { " rotatable" } else { "" }
            }
            Way::SlotLost if of.blocks.is_empty() => listed(&of.slots, ", "),
            Way::SlotLost => {
                format!("{} blocking {}", listed(&of.slots, ", "), listed(&of.blocks, ", "))
            }
            Way::BagShrank | Way::BagGone => of.bag.map_or("nothing".to_owned(), Json::to_string),
        }
    }
}

/// One such change, with the indexes in the release and now of each definition that has it.
pub(super) struct Displacement {
    way: Way,
    /// The line of [`ACCEPTED_FILE`] that accepts it. It has the values, so that it accepts no other change.
    pub name: String,
    cause: (usize, Option<usize>),
    definitions: Vec<(usize, usize)>,
}

impl Pair<'_> {
    pub(super) fn displacements(self) -> Vec<Displacement> {
        let mut all = BTreeMap::new();
        for (was, is) in BTreeSet::from_iter(self.names().filter_map(|(was, is)| Some((was, is?))))
        {
            let (old, new) = (self.old.stowage(was), self.new.stowage(is));
            for way in Way::ALL.into_iter().filter(|way| old != new && way.applies(&old, &new)) {
                let (rule, _, places) = way.row();
                let causes = places.iter().filter_map(|(name, key)| {
                    let kind = self.new.kind(name)?;
                    let [before, after] =
                        [self.old.fragment(was, kind), self.new.fragment(is, kind)]
                            .map(|data| data??.get(key));
                    (before != after).then(|| (self.cause((was, is), kind, &[key]), Some(kind)))
                });
                let cause = { causes }.next().unwrap_or((is, None));
                let name = format!(
                    "{rule} {}: {} to {}",
                    self.new.all()[cause.0].id,
                    way.words(&old),
                    way.words(&new)
                );
                let new =
                    || Displacement { way, name: name.clone(), cause, definitions: Vec::new() };
                all.entry((cause.0, name.clone())).or_insert_with(new).definitions.push((was, is));
            }
        }
        all.into_values().collect()
    }

    pub(super) fn finding(
        self,
        displacement: &Displacement,
        is_accepted: bool,
        touched: Option<Touched>,
    ) -> Finding {
        let Displacement { way, name, cause: (cause, kind), definitions } = displacement;
        let ((rule, effect, _), own) = (way.row(), &self.new.all()[*cause]);
        let change = &name[rule.len() + own.id.as_str().len() + " : ".len()..];
        let accepted = if is_accepted { "; this is accepted" } else { "" };
        let message =
            format!("{change}, in {}: {effect}{accepted}", counted(definitions.len(), "item"));
        let list = self.new.dir.join(ACCEPTED_FILE);
        Finding {
            is_breaking: !is_accepted,
            file: Some(self.new.source(*cause).path.clone()),
            line: Some(self.new.line(own.file, self.new.offset(*cause, *kind, NO_KEYS))),
            advice: (!is_accepted)
                .then(|| format!("if that is meant, add the line `{name}` to {}", list.display())),
            ..Finding::new(
                Kind::Id { id: own.id.clone(), suggestion: None, touched },
                rule,
                message,
            )
        }
    }

    /// The stacks that would not load as they are stored, or that have grown towards a neighbour.
    /// `by_definition` goes by the indexes in the release and now.
    pub(super) fn displaced(
        self,
        displacement: &Displacement,
        stacks: &Stacks,
        by_definition: &HashMap<(usize, usize), Vec<&Stack>>,
    ) -> Touched {
        let mut found = Vec::new();
        for (was, is) in &displacement.definitions {
            let (old, new) = (self.old.stowage(*was), self.new.stowage(*is));
            for stack in by_definition.get(&(*was, *is)).into_iter().flatten() {
                let is_touched = match (displacement.way, &stack.slot) {
                    (Way::StackLowered, _) => stack.count > new.max_stack,
                    (Way::ShapeGrew, Slot::Cell { turns, .. }) => !new.stays_in_grid(&old, *turns),
                    (Way::SlotLost, Slot::Named(slot)) => {
                        !new.fits_slot(slot) || new.blocks_more(&old)
                    }
                    (Way::BagShrank | Way::BagGone, _) => {
                        found.extend(stacks.inside(stack).filter(|inner| {
                            let own = self
                                .new
                                .find(&inner.definition)
                                .map(|index| self.new.stowage(index));
                            !new.has_place(&inner.slot, own.as_ref())
                        }));
                        false
                    }
                    _ => false,
                };
                found.extend(is_touched.then_some(*stack));
            }
        }
        Touched::of(found)
    }
}
