//! What a game adds.

mod traits;

use std::fmt;
use std::sync::Arc;

use item_core::{Catalog, Definition, Fragment, Item, Registry, RegistryError, Tag};

use self::traits::Longer;
pub use self::traits::{
    Action, Arrival, Creation, CreationHook, GrantSource, Layout, Rule, Site, Usage,
};
use crate::replication::{Command, Runner};
use crate::{Behaviour, Contents, Dice, Grant, Placed, Refusal, Transaction};

type CatalogCheck = dyn Fn(&Definition, &Catalog) -> Vec<String> + Send + Sync;
type Factory = dyn Fn() -> Box<dyn Behaviour> + Send + Sync;

/// A game's own layouts, rules, actions, hooks, grants, behaviours and commands.
///
/// Names are compared without regard to ASCII case, as tags are. A name that is registered twice means
/// the later one. Clones are cheap, so a server and its replicas can have the same extensions.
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
    pub(crate) commands: Vec<(&'static str, Runner)>,
    pub(crate) apart: Vec<Tag>,
    /// Each tells whether a definition is data.
    pub(crate) data: Vec<fn(&Definition) -> bool>,
    pub(crate) catalog_checks: Vec<Arc<CatalogCheck>>,
    pub(crate) reports_departures: bool,
    registry: Option<Registry>,
}

impl Extensions {
    /// No extensions.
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

    /// Adds what a Usable with this action does. An item whose action is not registered cannot be used.
    pub fn action(mut self, name: &str, action: impl Action + 'static) -> Extensions {
        self.actions.0.push((name.to_owned(), Arc::new(action)));
        self
    }

    /// Adds an action that does nothing in the inventory, for a game that acts on
    /// [`Event::Used`](crate::Event::Used).
    pub fn event_action(self, name: &str) -> Extensions {
        self.action(name, |_: &mut Transaction<'_>, _: &Usage<'_>| Ok(()))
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

    /// Adds a closure as a hook's [`prepare_with`](CreationHook::prepare_with).
    pub fn creation_hook_with(
        self,
        hook: impl Fn(&mut Item, &mut Dice, &Creation<'_>) -> Result<(), Refusal>
        + Send
        + Sync
        + 'static,
    ) -> Extensions {
        self.creation_hook(Longer(hook))
    }

    /// Adds a source of grants.
    pub fn grant_source(mut self, source: impl GrantSource + 'static) -> Extensions {
        self.sources.push(Arc::new(source));
        self
    }

    /// Adds a closure as a source's [`grants_with`](GrantSource::grants_with).
    pub fn grant_source_with(
        self,
        source: impl Fn(&Placed, Site<'_>, &Contents) -> Vec<Grant> + Send + Sync + 'static,
    ) -> Extensions {
        self.grant_source(Longer(source))
    }

    /// Lets clients send a command.
    ///
    /// # Panics
    ///
    /// If a command of another type has its name, since one could be taken for the other.
    pub fn command<C: Command>(mut self) -> Extensions {
        let (name, runner) = (C::ITEM_TYPE_NAME, Runner::of::<C>());
        assert!(
            self.runner(name).is_none_or(|other| other.id == runner.id),
            "two commands are named {name}; give one `#[item(name = \"..\")]`"
        );
        self.commands.push((name, runner));
        self
    }

    /// Keeps each container whose tag is this one or lies under it, such as a stash or an item's
    /// sockets, out of what is given to or taken from its owner as a whole. It is reached only by
    /// its id. [`Contents::at_hand`] leaves it out, and `total` still counts it.
    ///
    /// # Panics
    ///
    /// If `tag` is no tag.
    pub fn set_apart(mut self, tag: &str) -> Extensions {
        self.apart.push(Tag::new(tag).unwrap_or_else(|error| panic!("set_apart: {error}")));
        self
    }

    /// Makes each definition that has this fragment data, such as a loot table: it is in the catalog,
    /// and no item can be made of it.
    pub fn data<F: Fragment>(mut self) -> Extensions {
        self.data.push(Definition::has::<F>);
        self
    }

    /// Adds to [`Contents::check_catalog`]. `check` gives what is wrong with one definition.
    pub fn catalog_check(
        mut self,
        check: impl Fn(&Definition, &Catalog) -> Vec<String> + Send + Sync + 'static,
    ) -> Extensions {
        self.catalog_checks.push(Arc::new(check));
        self
    }

    /// Has an [`Event::Departed`](crate::Event::Departed) follow each `Removed`. A replica knows the
    /// cause only if its server has this too.
    pub fn report_departures(self) -> Extensions {
        Extensions { reports_departures: true, ..self }
    }

    /// Reads the modules in saves and packets with these types, instead of the global registry's.
    pub fn registry(self, registry: Registry) -> Extensions {
        Extensions { registry: Some(registry), ..self }
    }

    pub(crate) fn runner(&self, command: &str) -> Option<Runner> {
        let found = self.commands.iter().find(|(name, _)| name.eq_ignore_ascii_case(command));
        found.map(|(_, runner)| *runner)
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

    /// As `get`, or a refusal that names `what`, the method of `Extensions` that registers one.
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
