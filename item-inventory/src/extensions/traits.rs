//! What a game implements, and what each is told.

use std::any::Any;
use std::fmt;

use item_core::{Catalog, Item};

use crate::transaction::Context;
use crate::{Container, Contents, Dice, Grant, OwnerId, Placed, Refusal, Slot, Transaction};

/// A container, with its host.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Site<'a> {
    /// The container.
    pub container: &'a Container,
    /// The item that the container is inside, such as the sword that has these sockets.
    pub host: Option<&'a Placed>,
}

/// A way for items to lie in a container.
///
/// It numbers the container's cells, and the inventory sees to it that none is covered twice.
///
/// Implement `slots` and `cells`, or if the layout depends on the container or its host, `slots_with`
/// and `cells_with`. An edit of a host after which an item would have no place is refused.
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait Layout: Send + Sync {
    /// The slots to try for an item, best first.
    fn slots(&self, item: &Item) -> Vec<Slot> {
        Vec::new()
    }

    /// The cells that an item would cover in a slot, or `None` if it cannot be there. The slot may
    /// come from a client, and so be any.
    fn cells(&self, item: &Item, slot: &Slot) -> Option<Vec<u32>> {
        None
    }

    /// As `slots`, in one container.
    fn slots_with(&self, item: &Item, site: Site<'_>) -> Vec<Slot> {
        self.slots(item)
    }

    /// As `cells`, in one container.
    fn cells_with(&self, item: &Item, slot: &Slot, site: Site<'_>) -> Option<Vec<u32>> {
        self.cells(item, slot)
    }

    /// Whether an item in this layout is equipped.
    fn equips(&self) -> bool {
        false
    }
}

/// A condition for entering a container. Any `Fn(&Arrival) -> Result<(), Refusal>` is one.
///
/// It is asked about each item that enters the container or a bag in it, about each that is
/// edited or sorted there, and about all of them when the container's host is edited. An item that
/// is [unreadable](item_core::StateModules::unreadable) is refused without the rule being asked.
pub trait Rule: Send + Sync {
    /// Lets the item in, or says why not.
    fn check(&self, arrival: &Arrival<'_>) -> Result<(), Refusal>;
}

impl<F: Fn(&Arrival<'_>) -> Result<(), Refusal> + Send + Sync> Rule for F {
    fn check(&self, arrival: &Arrival<'_>) -> Result<(), Refusal> {
        self(arrival)
    }
}

/// What a [`Rule`] is asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Arrival<'a> {
    /// The item.
    pub item: &'a Item,
    /// How many of it are coming, which may be fewer than its own count.
    pub count: u32,
    /// The container that has the rule.
    pub container: &'a Container,
    /// The item that the container is inside, if it is a bag's.
    pub host: Option<&'a Placed>,
    /// The slot that the item would have in it. `None` if it will be in a bag there, or if the
    /// layout has no place for it. Where the caller names no slot, each free one of a named or
    /// custom layout is tried, and the first free one of a list or grid.
    pub slot: Option<&'a Slot>,
    /// False if the item will be in a bag in that container.
    pub is_direct: bool,
    /// The inventory before the item arrives. No container lists the arriving items.
    pub contents: &'a Contents,
}

/// What using an item does. Any `Fn(&mut Transaction, &Usage) -> Result<(), Refusal>` is one.
pub trait Action: Send + Sync {
    /// Runs after the cost is paid; for a bag, before. A refusal undoes the use.
    fn run(&self, tx: &mut Transaction<'_>, usage: &Usage<'_>) -> Result<(), Refusal>;
}

impl<F: Fn(&mut Transaction<'_>, &Usage<'_>) -> Result<(), Refusal> + Send + Sync> Action for F {
    fn run(&self, tx: &mut Transaction<'_>, usage: &Usage<'_>) -> Result<(), Refusal> {
        self(tx, usage)
    }
}

/// What an [`Action`] is told.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Usage<'a> {
    /// The stack that is used, as it was before the cost was paid.
    pub item: &'a Placed,
    /// Whose it is.
    pub owner: Option<OwnerId>,
}

/// Gives a new item its first state. Any `Fn(&mut Item, &mut Dice) -> Result<(), Refusal>` is one.
///
/// It runs for each created stack, after its StatRolls, and also for a stack that is only tried, as in
/// a dry run. It never runs for a split, a move or a load.
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait CreationHook: Send + Sync {
    /// Sets modules, numbers and tags.
    fn prepare(&self, item: &mut Item, dice: &mut Dice) -> Result<(), Refusal> {
        Ok(())
    }

    /// As `prepare`, for a hook that needs the catalog or the caller's context.
    fn prepare_with(
        &self,
        item: &mut Item,
        dice: &mut Dice,
        creation: &Creation<'_>,
    ) -> Result<(), Refusal> {
        self.prepare(item, dice)
    }
}

/// What a [`CreationHook`] is told.
#[derive(Clone, Copy)]
pub struct Creation<'a> {
    /// The definitions.
    pub catalog: &'a Catalog,
    pub(crate) context: Option<&'a Context<'a>>,
}

impl<'a> Creation<'a> {
    /// The innermost `T` that the caller has given to [`Transaction::with_context`].
    pub fn context<T: Any>(&self) -> Option<&'a T> {
        self.context?.find()
    }
}

impl fmt::Debug for Creation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Creation").finish_non_exhaustive()
    }
}

/// A closure that takes the parameters of a trait's longer method.
pub(super) struct Longer<F>(pub F);

impl<F> CreationHook for Longer<F>
where
    F: Fn(&mut Item, &mut Dice, &Creation<'_>) -> Result<(), Refusal> + Send + Sync,
{
    fn prepare_with(
        &self,
        item: &mut Item,
        dice: &mut Dice,
        creation: &Creation<'_>,
    ) -> Result<(), Refusal> {
        self.0(item, dice, creation)
    }
}

impl<F: Fn(&mut Item, &mut Dice) -> Result<(), Refusal> + Send + Sync> CreationHook for F {
    fn prepare(&self, item: &mut Item, dice: &mut Dice) -> Result<(), Refusal> {
        self(item, dice)
    }
}

/// Grants that follow from an item's state. Any `Fn(&Placed) -> Vec<Grant>` is one.
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait GrantSource: Send + Sync {
    /// All that the item gives now. It is asked whenever an item that has an owner and is not broken
    /// has changed, and the difference is granted and revoked.
    ///
    /// An item in an equipment slot of a host has its equipment state only while the host is worn
    /// and whole.
    fn grants(&self, item: &Placed) -> Vec<Grant> {
        Vec::new()
    }

    /// As `grants`, with where the item is. It is also asked when the item's host, or anything in
    /// the item, has changed. So read only those from `contents`.
    fn grants_with(&self, item: &Placed, site: Site<'_>, contents: &Contents) -> Vec<Grant> {
        self.grants(item)
    }
}

impl<F: Fn(&Placed, Site<'_>, &Contents) -> Vec<Grant> + Send + Sync> GrantSource for Longer<F> {
    fn grants_with(&self, item: &Placed, site: Site<'_>, contents: &Contents) -> Vec<Grant> {
        self.0(item, site, contents)
    }
}

impl<F: Fn(&Placed) -> Vec<Grant> + Send + Sync> GrantSource for F {
    fn grants(&self, item: &Placed) -> Vec<Grant> {
        self(item)
    }
}
