//! What one commit has done. Every later build must read what this writes.

use std::fmt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use item_core::{DefinitionId, Handle, LoadError, StateModules, Tag, TagSet};
use item_model::time::print_instant;
use serde::{Deserialize, Serialize};

use crate::handles::nanoseconds;
use crate::save::format::SavedItem;
use crate::{ContainerId, OwnerId, Slot};

/// How much a [`Keeper`](crate::Keeper) records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// No record. An audit takes each save as it comes.
    Nothing,
    /// Creation, destruction, splits, merges, transformations and changes of owner. Also each change to an item's state by a client's request, or by
    /// a transaction that says who or why.
    #[default]
    Economy,
    /// Also every move, and every change of state.
    Everything,
}

/// What one commit has done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// When, to the microsecond. No two records of one inventory have the same time.
    #[serde(with = "instant")]
    pub at: SystemTime,
    /// [Who](crate::Transaction::by).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<OwnerId>,
    /// [Why](crate::Transaction::because).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// [A detail](crate::Transaction::note), or the key of a delivery.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What became of each item.
    pub entries: Vec<Entry>,
}

/// What one item was, and what it became.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The item.
    pub item: Handle,
    /// `None` if it was created or split off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<State>,
    /// `None` if it was destroyed or merged away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<State>,
    /// The stacks that it has got items from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<Handle>,
    /// The stacks that have got some or all of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub into: Vec<Handle>,
}

/// An item at one moment, as a save has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct State {
    /// The owner with whom it is stored. `None` on the ground, and in a transient container.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<OwnerId>,
    /// Whether it is on its way to that owner.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_transit: bool,
    #[doc(hidden)]
    pub item: SavedItem,
}

impl State {
    /// What it is.
    pub fn definition(&self) -> &DefinitionId {
        &self.item.definition
    }

    /// How many the stack has.
    pub fn count(&self) -> u32 {
        self.item.count.get()
    }

    /// The container that it is in, and its slot there.
    pub fn place(&self) -> (ContainerId, &Slot) {
        (self.item.container, &self.item.slot)
    }

    /// Its numbers.
    pub fn numbers(&self) -> impl Iterator<Item = (&Tag, f64)> {
        self.item.numbers.iter().map(|(key, value)| (key, *value))
    }

    /// Its own tags.
    pub fn tags(&self) -> &TagSet {
        &self.item.tags
    }

    /// Its modules, migrated to this build's versions.
    pub fn modules(&self) -> Result<StateModules, LoadError> {
        StateModules::from_json(self.modules_json())
    }

    /// Its list of modules as it was recorded, for a registry of your own.
    pub fn modules_json(&self) -> &str {
        self.item.state_modules.json()
    }

    fn holder(&self) -> String {
        match self.owner {
            Some(owner) if self.in_transit => format!("the mail of owner {owner}"),
            Some(owner) => format!("owner {owner}"),
            None => format!("unstored container {}", self.item.container),
        }
    }
}

/// For `item-postgres`.
#[doc(hidden)]
impl Record {
    pub fn new(at: SystemTime, cause: &str, entries: Vec<Entry>) -> Record {
        Record { at, actor: None, cause: Some(cause.to_owned()), note: None, entries }
    }

    pub fn time(at: SystemTime) -> String {
        let nanos = at.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i128);
        print_instant(nanos / 1000 * 1000).unwrap_or_else(|| "9999-12-31T23:59:59Z".to_owned())
    }
}

#[doc(hidden)]
impl State {
    pub fn stored(owner: OwnerId, item: SavedItem) -> State {
        State { owner: Some(owner), in_transit: false, item }
    }
}

#[doc(hidden)]
impl Entry {
    pub fn new(item: Handle, before: Option<State>, after: Option<State>) -> Entry {
        Entry { item, before, after, from: Vec::new(), into: Vec::new() }
    }
}

impl Entry {
    /// Whether the item ended here, with nothing of it in another stack.
    pub fn is_destruction(&self) -> bool {
        self.after.is_none() && self.into.is_empty()
    }
}

/// Now, in whole microseconds, and later than `last` even if the clock has gone back.
pub(crate) fn after(last: SystemTime) -> SystemTime {
    let now = UNIX_EPOCH + Duration::from_micros(nanoseconds().unwrap_or(0) / 1000);
    now.max(last + Duration::from_micros(1))
}

/// A line for each entry.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = [
            self.cause.as_ref().map(|cause| cause.escape_debug().to_string()),
            self.actor.map(|actor| format!("by {actor}")),
            self.note.as_ref().map(|note| format!("{note:?}")),
        ];
        let why =
            Some(Vec::from_iter(why.into_iter().flatten()).join(" ")).filter(|why| !why.is_empty());
        let (at, why) =
            (Record::time(self.at), why.map(|why| format!(" ({why})")).unwrap_or_default());
        let lines = self.entries.iter().map(|entry| format!("{}Z {entry}{why}", &at[..19]));
        f.write_str(&Vec::from_iter(lines).join("\n"))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = |words: &str, all: &[Handle]| {
            (!all.is_empty()).then(|| {
                format!("{words} {}", Vec::from_iter(all.iter().map(Handle::to_string)).join(", "))
            })
        };
        let parts = match (&self.before, &self.after) {
            (None, Some(new)) => vec![
                listed("split from", &self.from)
                    .or(Some("created".to_owned()))
                    .map(|how| format!("{} {how} for {}", new.count(), new.holder())),
            ],
            (Some(old), None) => vec![Some(format!(
                "{} of {} {}",
                old.count(),
                old.holder(),
                listed("merged into", &self.into).unwrap_or("destroyed".to_owned())
            ))],
            (Some(old), Some(new)) => {
                let changed = |what: &str, old: String, new: String| {
                    (old != new).then(|| format!("{what} {old} to {new}"))
                };
                let both = |what, show: fn(&State) -> String| changed(what, show(old), show(new));
                let state = |show: fn(&State) -> serde_json::Result<String>, what| {
                    changed(what, show(old).unwrap_or_default(), show(new).unwrap_or_default())
                };
                let place = |own: &State| {
                    format!(
                        "{} {:?}{}",
                        own.item.container,
                        own.item.slot,
                        own.item
                            .equipment_state
                            .map(|state| format!(" {state:?}"))
                            .unwrap_or_default()
                    )
                };
                vec![
                    both("from", State::holder).or_else(|| both("moved from", place)),
                    both("transformed from", |own| own.definition().to_string()),
                    both("count", |own| own.count().to_string()),
                    listed("taking from", &self.from),
                    listed("giving to", &self.into),
                    state(|own| serde_json::to_string(&own.item.numbers), "numbers"),
                    state(|own| serde_json::to_string(own.tags()), "tags"),
                    both("modules", |own| own.modules_json().to_owned()),
                ]
            }
            (None, None) => Vec::new(),
        };
        let definition = self
            .after
            .as_ref()
            .or(self.before.as_ref())
            .map_or("", |own| own.definition().as_str());
        write!(
            f,
            "{definition} {}: {}",
            self.item,
            Vec::from_iter(parts.into_iter().flatten()).join(", ")
        )
    }
}

mod instant {
    use std::time::{Duration, SystemTime, UNIX_EPOCH};

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(at: &SystemTime, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&super::Record::time(*at))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<SystemTime, D::Error> {
        let text = String::deserialize(from)?;
        let micros = item_model::time::parse_instant(&text)
            .and_then(|nanos| u64::try_from(nanos / 1000).ok());
        let at = micros.and_then(|micros| UNIX_EPOCH.checked_add(Duration::from_micros(micros)));
        at.ok_or_else(|| de::Error::invalid_value(de::Unexpected::Str(&text), &"a time since 1970"))
    }
}
