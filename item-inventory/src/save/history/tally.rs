//! What the records add up to, beside what is stored.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use item_core::{DefinitionId, Handle};
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::OwnerId;
use crate::save::format::SavedItem;

/// Whether what is stored is what the history says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Audit {
    /// By owner and definition.
    pub differences: Vec<Difference>,
    /// Each handle that is stored more than once, with who has it.
    pub doubled: BTreeMap<Handle, Vec<Holder>>,
    /// The sources and sinks, by definition and cause.
    pub flows: Vec<Flow>,
}

impl Audit {
    /// Whether it has no difference, and no handle twice.
    pub fn is_balanced(&self) -> bool {
        self.differences.is_empty() && self.doubled.is_empty()
    }
}

/// An owner has more or fewer of something than the history gives it. What is on its way to the owner counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// Who.
    pub owner: OwnerId,
    /// Of what.
    pub definition: DefinitionId,
    /// How many are stored.
    pub stored: i64,
    /// The starting balance, with all that came and less all that went.
    pub expected: i64,
}

/// How many of one definition have come into the saves or gone from them, for one cause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Flow {
    /// Of what.
    pub definition: DefinitionId,
    /// Empty if none was given.
    pub cause: String,
    /// Those that were made, or picked up.
    pub created: i64,
    /// Those that were destroyed, or dropped.
    pub destroyed: i64,
}

/// Who has an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Holder {
    /// The owner.
    pub owner: OwnerId,
    /// Whether it is on its way there.
    pub in_transit: bool,
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}owner {}", if self.in_transit { "the mail of " } else { "" }, self.owner)
    }
}

/// A number for each owner and definition. None is 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Counts(BTreeMap<OwnerId, BTreeMap<DefinitionId, i64>>);

#[doc(hidden)]
impl Counts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (OwnerId, &DefinitionId, i64)> {
        self.0.iter().flat_map(|(owner, own)| {
            own.iter().map(|(definition, count)| (*owner, definition, *count))
        })
    }

    pub(crate) fn get(&self, owner: OwnerId, definition: &DefinitionId) -> i64 {
        self.0.get(&owner).and_then(|own| own.get(definition)).copied().unwrap_or(0)
    }

    pub(crate) fn add(&mut self, owner: OwnerId, definition: &DefinitionId, count: i64) {
        let own = self.0.entry(owner).or_default();
        match own.get(definition).copied().unwrap_or(0).saturating_add(count) {
            0 => _ = own.remove(definition),
            sum => _ = own.insert(definition.clone(), sum),
        }
        if own.is_empty() {
            self.0.remove(&owner);
        }
    }

    /// `sign` is 1 or -1.
    pub fn add_items<'a>(
        &mut self,
        owner: OwnerId,
        items: impl IntoIterator<Item = &'a SavedItem>,
        sign: i64,
    ) {
        items
            .into_iter()
            .for_each(|item| self.add(owner, &item.definition, sign * i64::from(item.count.get())));
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(in crate::save) struct Tally {
    pub balances: Counts,
    /// Created and destroyed, by definition and cause.
    flows: BTreeMap<DefinitionId, BTreeMap<String, [i64; 2]>>,
}

impl Tally {
    /// A split or a trade makes and ends nothing, so only what a record leaves over is a flow.
    pub(super) fn add(&mut self, record: &Record) {
        let mut net = BTreeMap::<_, i64>::new();
        for (state, sign) in
            record.entries.iter().flat_map(|entry| [(&entry.before, -1), (&entry.after, 1)])
        {
            let Some((state, owner)) = state.as_ref().and_then(|state| Some((state, state.owner?)))
            else {
                continue;
            };
            self.balances.add_items(owner, [&state.item], sign);
            *net.entry(state.definition()).or_default() += sign * i64::from(state.count());
        }
        for (definition, net) in net.into_iter().filter(|(_, net)| *net != 0) {
            let flow = self
                .flows
                .entry(definition.clone())
                .or_default()
                .entry(record.cause.clone().unwrap_or_default())
                .or_default();
            flow[usize::from(net < 0)] += net.abs();
        }
    }

    pub(in crate::save) fn audit(
        &self,
        stored: &Counts,
        doubled: BTreeMap<Handle, Vec<Holder>>,
    ) -> Audit {
        let keys = BTreeSet::from_iter(
            stored
                .iter()
                .chain(self.balances.iter())
                .map(|(owner, definition, _)| (owner, definition)),
        );
        let differences = keys.into_iter().map(|(owner, definition)| {
            let [stored, expected] =
                [stored, &self.balances].map(|counts| counts.get(owner, definition));
            Difference { owner, definition: definition.clone(), stored, expected }
        });
        let flows = self.flows.iter().flat_map(|(definition, causes)| {
            causes.iter().map(|(cause, &[created, destroyed])| Flow {
                definition: definition.clone(),
                cause: cause.clone(),
                created,
                destroyed,
            })
        });
        Audit {
            differences: differences.filter(|own| own.stored != own.expected).collect(),
            doubled,
            flows: flows.collect(),
        }
    }
}
