//! What a game adds. A transaction runs this code, and gives itself to it.

mod behaviour;
mod command;
mod hooks;

use std::fmt;
use std::sync::Arc;

use item_core::{Catalog, Definition, Registry, Tag};

pub use self::behaviour::Behaviour;
pub use self::command::Command;
use self::command::Runner;
pub use self::hooks::{Action, Creation, CreationHook, Departure, Usage};
use crate::contents::Policies;
use crate::fragments::{NestedContainerFragment, PromotionFragment};
use crate::named::Named;
use crate::{Change, GrantSource, Layout, Refusal, Rule, Transaction};

type CatalogCheck = dyn Fn(&Definition, &Catalog) -> Vec<String> + Send + Sync;
type CommitHook = dyn Fn(&mut Transaction<'_>, &[Change]) -> Result<(), Refusal> + Send + Sync;
type DepartureRule = dyn Fn(&Departure<'_>) -> Result<(), Refusal> + Send + Sync;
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
    pub(crate) policies: Policies,
    pub(crate) actions: Named<Arc<dyn Action>>,
    pub(crate) behaviours: Named<Arc<Factory>>,
    pub(super) hooks: Vec<Arc<dyn CreationHook>>,
    pub(super) commit_hooks: Vec<Arc<CommitHook>>,
    pub(super) departure_rules: Vec<Arc<DepartureRule>>,
    /// Whether there is one of either.
    pub(super) watches_commits: bool,
    pub(crate) commands: Named<Runner>,
    pub(crate) catalog_checks: Vec<Arc<CatalogCheck>>,
}

impl Extensions {
    /// No extensions.
    pub fn new() -> Extensions {
        Extensions::default()
    }

    /// Adds a layout, for [`ContainerSpec::custom`](crate::ContainerSpec::custom).
    pub fn layout(mut self, name: &str, layout: impl Layout + 'static) -> Extensions {
        self.policies.layouts.add(name, Arc::new(layout));
        self
    }

    /// Adds a rule, for [`ContainerSpec::rule`](crate::ContainerSpec::rule).
    pub fn rule(mut self, name: &str, rule: impl Rule + 'static) -> Extensions {
        self.policies.rules.add(name, Arc::new(rule));
        self
    }

    /// Adds a rule for every container, which is asked after the container's own. No save names it.
    pub fn world_rule(mut self, rule: impl Rule + 'static) -> Extensions {
        self.policies.world_rules.push(Arc::new(rule));
        self
    }

    /// Adds a rule for taking an item out of its container or from its owner, in any way. It is asked before each
    /// commit, after the hooks, and its refusal is the transaction's. No save names it.
    pub fn departure_rule(
        mut self,
        rule: impl Fn(&Departure<'_>) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Extensions {
        self.departure_rules.push(Arc::new(rule));
        Extensions { watches_commits: true, ..self }
    }

    /// Adds a hook that runs before each commit that changes an item, and in each dry run. It can edit or refuse.
    ///
    /// Hooks run once each, in the order they were added, and see what the earlier ones did. If a change is to
    /// what a hidden bag holds, a refusal is replaced with one that names only the bag.
    ///
    /// ```
    /// use item_inventory::{Extensions, Target};
    ///
    /// let extensions = Extensions::new().before_commit(|tx, changes| {
    ///     changes.iter().filter(|change| change.equips()).try_for_each(|change| {
    ///         tx.edit_item(Target::WholeStack(change.item), |item| Ok(item.add_tag("Used".parse()?))).map(drop)
    ///     })
    /// });
    /// ```
    pub fn before_commit(
        mut self,
        hook: impl Fn(&mut Transaction<'_>, &[Change]) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Extensions {
        self.commit_hooks.push(Arc::new(hook));
        Extensions { watches_commits: true, ..self }
    }

    /// Adds what a Usable with this action does. An item whose action is not registered cannot be used.
    pub fn action(mut self, name: &str, action: impl Action + 'static) -> Extensions {
        self.actions.add(name, Arc::new(action));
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
        self.behaviours.add(name, Arc::new(move || Box::new(make())));
        self
    }

    /// Adds a hook. Hooks run in the order they were added.
    pub fn creation_hook(mut self, hook: impl CreationHook + 'static) -> Extensions {
        self.hooks.push(Arc::new(hook));
        self
    }

    /// Adds a source of grants.
    pub fn grant_source(mut self, source: impl GrantSource + 'static) -> Extensions {
        self.policies.sources.push(Arc::new(source));
        self
    }

    /// Lets clients send a command.
    ///
    /// # Panics
    ///
    /// If a command of another type has its name, since one could be taken for the other.
    pub fn command<C: Command>(mut self) -> Extensions {
        let (name, runner) = (C::ITEM_TYPE_NAME, Runner::of::<C>());
        assert!(
            self.commands.get(name).is_none_or(|other| other.id == runner.id),
            "two commands are named {name}; give one `#[item(name = \"..\")]`"
        );
        self.commands.add(name, runner);
        self
    }

    /// For saves and definition files that were written without the rule
    /// [`set_apart`](crate::ContainerRules::set_apart): each of their containers whose tag is this one, or
    /// lies under it, gets the rule as it is loaded. A new container of that tag must state the rule.
    ///
    /// # Panics
    ///
    /// If `tag` is not a valid tag.
    pub fn assume_set_apart(mut self, tag: &str) -> Extensions {
        let tag = Tag::new(tag).unwrap_or_else(|error| panic!("assume_set_apart: {error}"));
        self.policies.assumed_apart.push(tag);
        self
    }

    /// Adds to [`check_catalog`](crate::Inventory::check_catalog). `check` gives what is wrong with one definition.
    pub fn catalog_check(
        mut self,
        check: impl Fn(&Definition, &Catalog) -> Vec<String> + Send + Sync + 'static,
    ) -> Extensions {
        self.catalog_checks.push(Arc::new(check));
        self
    }

    /// Reads the modules in saves and packets with these types, instead of the global registry's.
    pub fn registry(mut self, registry: Registry) -> Extensions {
        self.policies.registry = Some(registry);
        self
    }

    /// Refuses a definition that names what is not registered.
    #[inline]
    pub(crate) fn verify_definition(&self, definition: &Definition) -> Result<(), Refusal> {
        if let Some(promotion) = definition.get::<PromotionFragment>() {
            self.behaviours.require("behaviour", &promotion.behaviour)?;
        }
        definition
            .get::<NestedContainerFragment>()
            .map_or(Ok(()), |bag| self.policies.verify_container(&bag.layout, &bag.rules))
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extensions").finish_non_exhaustive()
    }
}
