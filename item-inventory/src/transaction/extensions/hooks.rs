//! The game's code that a transaction runs: actions and creation hooks.

use std::any::Any;

use item_core::{Catalog, Item};

use crate::transaction::context::Context;
use crate::{ContainerId, Contents, Dice, OwnerId, Placed, Refusal, Transaction};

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

/// Gives a new item its first state. Any `Fn(&mut Item, &mut Dice, &Creation) -> Result<(), Refusal>`
/// is one.
///
/// It runs for each created stack, after its StatRolls, and also for a stack that is only tried, as in
/// a dry run. It never runs for a split, a move or a load.
pub trait CreationHook: Send + Sync {
    /// Sets modules, numbers and tags.
    fn prepare(
        &self,
        item: &mut Item,
        dice: &mut Dice,
        creation: &Creation<'_>,
    ) -> Result<(), Refusal>;
}

impl<F> CreationHook for F
where
    F: Fn(&mut Item, &mut Dice, &Creation<'_>) -> Result<(), Refusal> + Send + Sync,
{
    fn prepare(
        &self,
        item: &mut Item,
        dice: &mut Dice,
        creation: &Creation<'_>,
    ) -> Result<(), Refusal> {
        self(item, dice, creation)
    }
}

/// What a [`CreationHook`] is told.
#[derive(Clone, Copy, Debug)]
pub struct Creation<'a> {
    /// The definitions.
    pub catalog: &'a Catalog,
    pub(in crate::transaction) context: Option<&'a Context<'a>>,
}

impl<'a> Creation<'a> {
    /// The innermost `T` that the caller has given to [`Transaction::with_context`].
    pub fn context<T: Any>(&self) -> Option<&'a T> {
        self.context?.find()
    }
}

/// What a [rule on departures](crate::Extensions::departure_rule) is asked about: some or all of a stack has left its
/// container, or its owner.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Departure<'a> {
    /// The stack, as and where it was.
    pub item: &'a Placed,
    /// Whose it was.
    pub owner: Option<OwnerId>,
    /// The container that it is in now. `None` if it was destroyed, used up or sent.
    pub to: Option<ContainerId>,
    /// Whose it is now, or to whom it was sent.
    pub new_owner: Option<OwnerId>,
    /// The inventory as the transaction leaves it.
    pub contents: &'a Contents,
}

impl Departure<'_> {
    /// Whether it has gone from its owner to another, or to a container that has none.
    pub fn changes_hands(&self) -> bool {
        self.owner.is_some()
            && self.new_owner != self.owner
            && (self.to.is_some() || self.new_owner.is_some())
    }
}
