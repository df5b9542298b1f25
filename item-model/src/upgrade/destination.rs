//! What the reader of a list supplies, and what it gets for each entry.

use serde_json::value::RawValue;

use super::Upgrade;
use crate::json::{Json, Members};
use crate::lineage::Lineage;
use crate::mixed::StrayKeys;
use crate::problem::Problem;

/// The reader of a list: the game, which makes values of the entries, or a tool, which writes them out again.
pub trait Destination {
    /// The reader's description of one module or fragment.
    type Type: Copy;
    /// What the reader makes of an entry.
    type Value;

    /// The type that has or had that name, in any ASCII case.
    fn find(&self, name: &str) -> Option<Self::Type>;

    /// The names and versions of a type.
    fn lineage(&self, of: Self::Type) -> Lineage<'_>;

    /// The migrations and target layout for data at `version`, which is not past the newest.
    fn upgrade(&self, of: Self::Type, version: u8) -> Option<Upgrade<'_>>;

    /// The keys that only other versions of a type have.
    fn stray_keys(&self, of: Self::Type, version: u8) -> &StrayKeys;

    /// May change data at `version` to another spelling, before its migrations run.
    fn prepare(&self, _of: Self::Type, _version: u8, _data: &mut Json) {}

    /// Makes a value of an upgraded entry.
    fn finish(&self, of: Self::Type, entry: Upgraded) -> Result<Self::Value, Problem>;

    /// An optional short cut to an entry's name and value. It may answer only for an entry that has its module's newest
    /// name and splits nothing off.
    fn read_quickly(&self, _entry: &RawValue) -> Option<(String, Self::Value)> {
        None
    }
}

/// An entry in canonical spelling.
pub struct Upgraded {
    /// Its version before the upgrade.
    pub from: u8,
    /// Its version now.
    pub to: u8,
    /// Its data, without the version.
    pub data: Json,
    /// The keys beside `StructName` and `Data`.
    pub others: Members,
    /// Whether `data` or `others` has a key that the layout does not know.
    pub has_unknown_keys: bool,
}

/// Why an entry is left unread and unchanged.
#[derive(Debug)]
pub enum Unread {
    /// There is no type of its name.
    Unknown,
    /// Its version is past the newest.
    Newer {
        /// The entry's version.
        version: u32,
        /// The type's newest version.
        newest: u8,
    },
    /// The reader has no migration from this version.
    NoUpgrade(u8),
    /// Something inside it is wrong.
    Invalid(Problem),
    /// An earlier entry, readable or not, has its name.
    Duplicate,
    /// It would give the module of this name, which another entry gives with a different value.
    Clash(String),
}

pub(super) fn lineage_of<'d>(destination: &'d impl Destination, name: &str) -> Option<Lineage<'d>> {
    destination.find(name).map(|of| destination.lineage(of))
}
