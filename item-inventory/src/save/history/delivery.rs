//! Items on their way to an owner. Every later build must read what this writes.

use std::collections::BTreeMap;

use item_core::{Handle, Tag, TagSet};
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::OwnerId;
use crate::save::format::{SavedItem, SavedModules};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Delivery {
    /// `send-`, `restore-` or `grant-`, and then what no other of that kind has.
    pub key: String,
    pub to: OwnerId,
    pub from: Option<OwnerId>,
    pub cause: Option<String>,
    /// An item, and then all that is in it.
    pub items: Vec<SavedItem>,
    /// What is created when it arrives.
    pub goods: Vec<Goods>,
    /// Why this build cannot read it. It then has nothing, and waits.
    #[serde(skip)]
    pub fault: Option<String>,
    /// What its goods were when it was read, from a store in which others can replace them.
    #[serde(skip)]
    pub digest: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Goods {
    pub definition: String,
    pub count: u32,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub numbers: BTreeMap<Tag, f64>,
    #[serde(default, skip_serializing_if = "TagSet::is_empty")]
    pub tags: TagSet,
    #[serde(default, skip_serializing_if = "SavedModules::is_empty")]
    pub state_modules: SavedModules,
}

impl Delivery {
    pub fn unreadable(to: OwnerId, key: String, fault: impl ToString) -> Delivery {
        let (from, cause, items, goods, digest) = Default::default();
        Delivery { key, to, from, cause, items, goods, digest, fault: Some(fault.to_string()) }
    }

    pub(crate) fn is_restore(&self) -> bool {
        self.key.starts_with("restore-")
    }

    pub(crate) fn key_of_send(id: Handle) -> String {
        format!("send-{id}")
    }
}

/// What a group's saves are stored with, all or nothing. After a write whose outcome is not known, all of it comes
/// again, and takes effect once.
#[derive(Clone, Debug, Default)]
pub struct Outbox {
    /// Whether the records account for every change in the saves.
    pub is_recorded: bool,
    pub records: Vec<Record>,
    pub sent: Vec<Delivery>,
    /// The owner and the key of each delivery that the saves have.
    pub arrived: Vec<(OwnerId, String)>,
    /// The digest of each of those that has one, by its key.
    pub digests: BTreeMap<String, String>,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.sent.is_empty() && self.arrived.is_empty()
    }

    pub(crate) fn append(&mut self, other: Outbox) {
        self.records.extend(other.records);
        self.sent.extend(other.sent);
        self.arrived.extend(other.arrived);
        self.digests.extend(other.digests);
    }
}
