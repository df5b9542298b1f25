//! What a game adds.

use std::fmt;
use std::sync::Arc;

use item_core::{Item, Registry, RegistryError, Tag};

use crate::{
    Behaviour, Container, Contents, Dice, Grant, OwnerId, Placed, Refusal, Slot, Transaction,
};

/// A way for items to lie in a container.
///
/// It numbers the container's cells, and the inventory sees to it that none is covered twice.
pub trait Layout: Send + Sync {
    /// The slots to try for an item, best first.
    fn slots(&self, item: &Item) -> Vec<Slot>;

    /// The cells that an item would cover in a slot, or `None` if it cannot be there.
    fn cells(&self, item: &Item, slot: &Slot) -> Option<Vec<u32>>;

    /// Whether an item in this layout is equipped.
    fn equips(&self) -> bool {
        false
    }
}

/// A condition for entering a container. Any `Fn(&Arrival) -> Result<(), Refusal>` is one.
///
/// It is asked about each item that enters the container or a bag in it, and about each that is
/// edited there.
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
    /// False if the item will be in a bag in that container.
    pub is_direct: bool,
    /// Everything as it is before they come. No container lists them.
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
/// It runs for each created stack, after its StatRolls, and also in a dry run. It never runs for a
/// split, a move or a load.
pub trait CreationHook: Send + Sync {
    /// Sets modules, numbers and tags.
    fn prepare(&self, item: &mut Item, dice: &mut Dice) -> Result<(), Refusal>;
}

impl<F: Fn(&mut Item, &mut Dice) -> Result<(), Refusal> + Send + Sync> CreationHook for F {
    fn prepare(&self, item: &mut Item, dice: &mut Dice) -> Result<(), Refusal> {
        self(item, dice)
    }
}

/// Grants that follow from an item's state. Any `Fn(&Placed) -> Vec<Grant>` is one.
pub trait GrantSource: Send + Sync {
    /// All that the item gives now. It is asked whenever an item that has an owner and is not broken
    /// has changed, and the difference is granted and revoked.
    fn grants(&self, item: &Placed) -> Vec<Grant>;
}

impl<F: Fn(&Placed) -> Vec<Grant> + Send + Sync> GrantSource for F {
    fn grants(&self, item: &Placed) -> Vec<Grant> {
        self(item)
    }
}

type Factory = dyn Fn() -> Box<dyn Behaviour> + Send + Sync;

/// A game's own layouts, rules, actions, hooks, grants and behaviours.
///
/// Names are compared as tags are, without regard to ASCII case. Of two with one name, the later
/// counts. A clone shares them, so a server and a replica can be given the same.
///
/// ```
/// use item_inventory::{Arrival, Extensions, Refusal};
///
/// let extensions = Extensions::new().rule("Rule.Singles", |arrival: &Arrival<'_>| {
///     if arrival.count == 1 { Ok(()) } else { Err(Refusal::new("One at a time.")) }
/// });
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Extensions {
    pub(crate) layouts: Named<dyn Layout>,
    pub(crate) rules: Named<dyn Rule>,
    pub(crate) actions: Named<dyn Action>,
    pub(crate) behaviours: Named<Factory>,
    pub(crate) hooks: Vec<Arc<dyn CreationHook>>,
    pub(crate) sources: Vec<Arc<dyn GrantSource>>,
    registry: Option<Registry>,
}

impl Extensions {
    /// None at all.
    pub fn new() -> Extensions {
        Extensions::default()
    }

    /// Adds a layout, for [`ContainerSpec::custom`](crate::ContainerSpec::custom).
    pub fn layout(mut self, name: &str, layout: impl Layout + 'static) -> Extensions {
        self.layouts.0.push((name.to_owned(), Arc::new(layout)));
        self
    }

    /// Adds a rule, for [`ContainerSpec::rule`](crate::ContainerSpec::rule).
    pub fn rule(mut self, name: &str, rule: impl Rule + 'static) -> Extensions {
        self.rules.0.push((name.to_owned(), Arc::new(rule)));
        self
    }

    /// Adds what a Usable with this action does. Without one, a use only raises its event.
    pub fn action(mut self, name: &str, action: impl Action + 'static) -> Extensions {
        self.actions.0.push((name.to_owned(), Arc::new(action)));
        self
    }

    /// Adds a behaviour, for a Promotion. `make` gives each item its instance.
    pub fn behaviour<B: Behaviour>(
        mut self,
        name: &str,
        make: impl Fn() -> B + Send + Sync + 'static,
    ) -> Extensions {
        self.behaviours.0.push((name.to_owned(), Arc::new(move || Box::new(make()))));
        self
    }

    /// Adds a hook. Hooks run in the order they were added.
    pub fn creation_hook(mut self, hook: impl CreationHook + 'static) -> Extensions {
        self.hooks.push(Arc::new(hook));
        self
    }

    /// Adds a source of grants.
    pub fn grant_source(mut self, source: impl GrantSource + 'static) -> Extensions {
        self.sources.push(Arc::new(source));
        self
    }

    /// Reads the modules in saves and packets with these types, instead of the global registry's.
    pub fn registry(self, registry: Registry) -> Extensions {
        Extensions { registry: Some(registry), ..self }
    }

    pub(crate) fn modules(&self) -> Result<&Registry, RegistryError> {
        self.registry.as_ref().map_or_else(|| Registry::global(), Ok)
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extensions").finish_non_exhaustive()
    }
}

pub(crate) struct Named<T: ?Sized>(Vec<(String, Arc<T>)>);

impl<T: ?Sized> Named<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn get(&self, name: &Tag) -> Option<&Arc<T>> {
        self.0
            .iter()
            .rev()
            .find(|(own, _)| own.eq_ignore_ascii_case(name.as_str()))
            .map(|(_, found)| found)
    }

    /// `what` is the name of the method that registers one.
    pub(crate) fn require(&self, what: &str, name: &Tag) -> Result<&Arc<T>, Refusal> {
        self.get(name).ok_or_else(|| {
            Refusal::invalid(format_args!(
                "no {what} is registered as {name}; add it with `Extensions::{what}`"
            ))
        })
    }
}

impl<T: ?Sized> Clone for Named<T> {
    fn clone(&self) -> Named<T> {
        Named(self.0.clone())
    }
}

impl<T: ?Sized> Default for Named<T> {
    fn default() -> Named<T> {
        Named(Vec::new())
    }
}
