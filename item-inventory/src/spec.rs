//! What a container is like: a layout plus rules.

use item_core::{Decimal, ItemData, Tag, TagSet};

use crate::OwnerId;

/// How items lie in a container.
#[derive(Clone, Debug, PartialEq, Eq, ItemData)]
#[non_exhaustive]
pub enum ContainerLayout {
    /// Numbered slots of one stack each.
    List {
        /// How many there are; without it, no end.
        slots: Option<u32>,
    },
    /// Cells, of which an item covers as many as its Size says.
    Grid {
        /// The number of columns.
        #[item(min = 1, max = 256)]
        width: u16,
        /// The number of rows.
        #[item(min = 1, max = 256)]
        height: u16,
    },
    /// Equipment slots. Each takes an item whose Equipment names it or a tag above it.
    Slots(#[item(max_len = 256)] Vec<Tag>),
    /// A layout that the game has registered under this name.
    Custom(Tag),
}

/// What a container lets in. A tag is matched against an item's own tags, its category and its
/// rarity tier.
#[derive(Clone, Debug, Default, PartialEq, Eq, ItemData)]
#[item(default)]
#[non_exhaustive]
pub struct ContainerRules {
    /// The most that all in it may weigh, with what is in bags.
    #[item(min = 0)]
    pub max_weight: Option<Decimal>,
    /// The most items directly in it. A stack of 20 is 20.
    pub max_count: Option<u32>,
    /// Unless this is empty, an item directly in it must match one of these.
    pub allow: TagSet,
    /// No item may match one of these, even in a bag.
    pub deny: TagSet,
    /// The names of rules that the game has registered.
    pub custom: TagSet,
    /// The largest stack in one of its slots. Without it, a socket takes one item, and any other
    /// slot as many as the item's Stack allows.
    #[item(min = 1, omit_none)]
    pub max_stack: Option<u32>,
    /// The most that a player may do with it, even its owner. With less than `Touch` it is set apart:
    /// it gets nothing that the owner is given, and pays for nothing.
    #[item(omit_none)]
    pub access: Option<Access>,
    /// If true, it gets nothing that its owner is given, and pays for nothing, as suits a stash.
    /// Without it, this is true of an item's sockets alone.
    #[item(omit_none)]
    pub set_apart: Option<bool>,
}

/// What a client may do with a container, and with the bags in it. Each level allows more than the one
/// before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ItemData)]
#[non_exhaustive]
pub enum Access {
    /// Nothing of it is sent. So it is with all but the client's own, until the game says otherwise.
    Hidden,
    /// The client sees it.
    Look,
    /// The client sees it, and may put in and take out. So it is with the client's own.
    Touch,
}

/// Describes a container for [`Inventory::add_container`](crate::Inventory::add_container), which
/// refuses it if a tag is malformed or a size out of range.
///
/// ```
/// use item_inventory::{ContainerSpec, OwnerId};
///
/// let quiver = ContainerSpec::list(4).owner(OwnerId::new(1)).tag("Bag.Quiver").allow("Ammo");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ContainerSpec {
    pub(crate) layout: ContainerLayout,
    pub(crate) rules: ContainerRules,
    pub(crate) tag: Option<Tag>,
    pub(crate) owner: Option<OwnerId>,
    pub(crate) kind: Kind,
    pub(crate) is_transient: bool,
    /// The first malformed tag, kept so that only `add_container` needs a `?`.
    pub(crate) fault: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Plain,
    Ground,
    Recovery,
    /// The inside of the item that has the same handle. No save has one.
    #[serde(skip)]
    Bag,
}

impl ContainerSpec {
    /// A container of that layout, with no rules and no owner.
    pub fn new(layout: ContainerLayout) -> ContainerSpec {
        ContainerSpec {
            layout,
            rules: ContainerRules::default(),
            tag: None,
            owner: None,
            kind: Kind::Plain,
            is_transient: false,
            fault: None,
        }
    }

    /// A list of so many slots.
    pub fn list(slots: u32) -> ContainerSpec {
        ContainerSpec::new(ContainerLayout::List { slots: Some(slots) })
    }

    /// A list with no end.
    pub fn endless() -> ContainerSpec {
        ContainerSpec::new(ContainerLayout::List { slots: None })
    }

    /// A grid of up to 256 by 256 cells.
    pub fn grid(width: u16, height: u16) -> ContainerSpec {
        ContainerSpec::new(ContainerLayout::Grid { width, height })
    }

    /// Equipment slots with these names.
    pub fn slots(names: impl IntoIterator<Item = impl AsRef<str>>) -> ContainerSpec {
        let mut spec = ContainerSpec::endless();
        let names = names.into_iter().filter_map(|name| spec.parse(name.as_ref())).collect();
        ContainerSpec { layout: ContainerLayout::Slots(names), ..spec }
    }

    /// A container whose [`Layout`](crate::Layout) the game has registered under this name.
    pub fn custom(layout: &str) -> ContainerSpec {
        let mut spec = ContainerSpec::endless();
        if let Some(name) = spec.parse(layout) {
            spec.layout = ContainerLayout::Custom(name);
        }
        spec
    }

    /// The ground: a list with no end, where stacks stay apart as they were dropped.
    pub fn ground() -> ContainerSpec {
        ContainerSpec { kind: Kind::Ground, ..ContainerSpec::endless() }
    }

    /// Replaces its layout.
    pub fn layout(self, layout: ContainerLayout) -> ContainerSpec {
        ContainerSpec { layout, ..self }
    }

    /// Replaces all its rules.
    pub fn rules(self, rules: ContainerRules) -> ContainerSpec {
        ContainerSpec { rules, ..self }
    }

    /// Gives it an owner, whose attributes count at the gate and who gets what its items grant.
    pub fn owner(self, owner: OwnerId) -> ContainerSpec {
        ContainerSpec { owner: Some(owner), ..self }
    }

    /// Says that what is in it may be lost, as in a vendor's shelf, a corpse or a chest that fills
    /// again. It is in no owner's save, even if it has an owner, and a conflict can empty it.
    ///
    /// What is given to its owner goes here only if no stored container of the owner's is there to be
    /// tried, as with a vendor. A delivery never does.
    ///
    /// Where owners are stored apart, only this and the ground can exchange items without being stored.
    pub fn transient(self) -> ContainerSpec {
        ContainerSpec { is_transient: true, ..self }
    }

    /// The most that the container's rules let a player do.
    #[inline]
    pub(crate) fn most_access(&self) -> Access {
        self.rules.access.unwrap_or(Access::Touch)
    }

    /// Whether the container's rules let a player put in and take out.
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.most_access() == Access::Touch
    }

    /// Names it, for ContainerPlacement and for finding it again after a load.
    pub fn tag(mut self, tag: &str) -> ContainerSpec {
        self.tag = self.parse(tag);
        self
    }

    /// Sets [`ContainerRules::max_weight`].
    pub fn max_weight(mut self, limit: impl Into<Decimal>) -> ContainerSpec {
        self.rules.max_weight = Some(limit.into());
        self
    }

    /// Sets [`ContainerRules::max_count`].
    pub fn max_count(mut self, limit: u32) -> ContainerSpec {
        self.rules.max_count = Some(limit);
        self
    }

    /// Sets [`ContainerRules::max_stack`].
    pub fn max_stack(mut self, limit: u32) -> ContainerSpec {
        self.rules.max_stack = Some(limit);
        self
    }

    /// Sets [`ContainerRules::access`].
    pub fn access(mut self, most: Access) -> ContainerSpec {
        self.rules.access = Some(most);
        self
    }

    /// Sets [`ContainerRules::set_apart`], so that it is reached only by its id.
    /// [`at_hand`](crate::Contents::at_hand) leaves it out, and `total` still counts it.
    pub fn set_apart(mut self) -> ContainerSpec {
        self.rules.set_apart = Some(true);
        self
    }

    /// Adds to [`ContainerRules::allow`].
    pub fn allow(self, tag: &str) -> ContainerSpec {
        self.listing(tag, |rules| &mut rules.allow)
    }

    /// Adds to [`ContainerRules::deny`].
    pub fn deny(self, tag: &str) -> ContainerSpec {
        self.listing(tag, |rules| &mut rules.deny)
    }

    /// Adds the [`Rule`](crate::Rule) that the game has registered under this name.
    pub fn rule(self, name: &str) -> ContainerSpec {
        self.listing(name, |rules| &mut rules.custom)
    }

    fn listing(mut self, tag: &str, list: fn(&mut ContainerRules) -> &mut TagSet) -> ContainerSpec {
        let tag = self.parse(tag);
        list(&mut self.rules).extend(tag);
        self
    }

    fn parse(&mut self, tag: &str) -> Option<Tag> {
        Tag::new(tag).map_err(|error| _ = self.fault.get_or_insert(error.to_string())).ok()
    }

    /// Refuses what a save could not hold.
    pub(crate) fn verify(&self) -> Result<(), String> {
        let unsavable = serde_json::to_writer(std::io::sink(), &(&self.layout, &self.rules)).err();
        self.fault.clone().or(unsavable.map(|error| error.to_string())).map_or(Ok(()), Err)
    }
}
