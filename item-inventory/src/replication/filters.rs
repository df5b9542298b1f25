//! What a client sees of an item's modules, numbers and tags.

use std::borrow::Cow;
use std::sync::OnceLock;

use item_core::__internal::{TypeInfo, to_json_for, undeclared_parts};
use item_core::{StateModule, StateModules, Tag};

use super::Viewer;
use crate::Contents;

/// One of an item's numbers, for a [filter](super::Server::with_filter).
#[derive(Clone, Debug, PartialEq)]
pub struct ItemNumber {
    /// Its name.
    pub key: Tag,
    /// Its value. One that is not finite is not sent.
    pub value: f64,
}

/// One of an item's own tags, for a [filter](super::Server::with_filter).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemTag(pub Tag);

/// What a [filter](super::Server::with_filter) can take: a state module, an [`ItemNumber`] or an
/// [`ItemTag`].
#[diagnostic::on_unimplemented(
    message = "a filter cannot take a `{Self}`",
    note = "it takes a state module, an `ItemNumber` or an `ItemTag`"
)]
pub trait Filtered: Sized + 'static {
    #[doc(hidden)]
    fn add(filter: Filter<Self>, to: &mut Filters);
}

type Filter<T> = Box<dyn Fn(T, &Viewer<'_>) -> Option<T> + Send + Sync>;
type ModuleFilter = Box<dyn Fn(&mut StateModules, &Viewer<'_>) + Send + Sync>;

impl<M: StateModule> Filtered for M {
    fn add(filter: Filter<M>, to: &mut Filters) {
        to.types.push(M::info());
        to.withheld.take();
        to.modules.push(Box::new(move |modules, viewer| {
            if let Some(shown) = modules.remove().and_then(|module| filter(module, viewer)) {
                _ = modules.add(shown);
            }
        }));
    }
}

impl Filtered for ItemNumber {
    fn add(filter: Filter<ItemNumber>, to: &mut Filters) {
        to.numbers.push(filter);
    }
}

impl Filtered for ItemTag {
    fn add(filter: Filter<ItemTag>, to: &mut Filters) {
        to.tags.push(filter);
    }
}

/// The server's filters. The type is `pub` because `Filtered` names it, and is not exported.
#[derive(Default)]
pub struct Filters {
    pub(super) modules: Vec<ModuleFilter>,
    /// The module types that have a filter.
    types: Vec<&'static TypeInfo>,
    pub(super) numbers: Vec<Filter<ItemNumber>>,
    pub(super) tags: Vec<Filter<ItemTag>>,
    /// The split-off modules that are sent to nobody.
    withheld: OnceLock<Vec<&'static str>>,
}

fn pass<T>(value: T, filters: &[Filter<T>], viewer: &Viewer<'_>) -> Option<T> {
    filters.iter().try_fold(value, |value, filter| filter(value, viewer))
}

impl Filters {
    pub(super) fn numbers(&self, viewer: &Viewer<'_>) -> Vec<(Tag, f64)> {
        let own = viewer.item.numbers().map(|(key, value)| ItemNumber { key: key.clone(), value });
        own.filter_map(|number| pass(number, &self.numbers, viewer))
            .filter(|number| number.value.is_finite())
            .map(|number| (number.key, number.value))
            .collect()
    }

    pub(super) fn tags(&self, viewer: &Viewer<'_>) -> Vec<Tag> {
        let own = viewer.item.tags().iter().cloned().map(ItemTag);
        own.filter_map(|tag| pass(tag, &self.tags, viewer)).map(|tag| tag.0).collect()
    }

    /// The list to send, or `None` for an empty one. The filters run first, so none can show what a
    /// type hides.
    ///
    /// One item must not stop a client's packets. So a module that cannot be saved is left out, and
    /// if the list still cannot be saved, all of it is.
    pub(super) fn modules(&self, viewer: &Viewer<'_>) -> Option<String> {
        let mut shown = Cow::Borrowed(viewer.item.modules());
        if shown.is_empty() {
            return None;
        }
        if !self.modules.is_empty() {
            let shown = shown.to_mut();
            // A held entry could keep a filtered module from being added again.
            for held in viewer.item.modules().held() {
                shown.discard_held(held.name());
            }
            self.modules.iter().for_each(|filter| filter(shown, viewer));
        }
        let mut left_out = Cow::Borrowed(self.withheld(viewer.contents));
        loop {
            let error = match to_json_for(&shown, viewer.audience, |name| !left_out.contains(&name))
            {
                Ok(json) => return Some(json).filter(|json| json != "[]"),
                Err(error) => error,
            };
            log::warn!("item {} is not replicated whole: {error}", viewer.item.handle());
            let mut names = shown.iter().map(|module| module.name());
            let at_fault =
                names.find(|name| error.module() == Some(name) && !left_out.contains(name))?;
            left_out.to_mut().push(at_fault);
        }
    }

    fn withheld(&self, contents: &Contents) -> &[&'static str] {
        self.withheld.get_or_init(|| {
            // Without a registry no save has been loaded, so no module has been split.
            let Ok(registry) = contents.policies.registry() else { return Vec::new() };
            let parts = undeclared_parts(registry, &self.types);
            for (part, source) in &parts {
                log::warn!(
                    "{part} is sent to no client, since it was split off {source}, which has secrets; give it `#[item(visible = \"..\")]` or a filter"
                );
            }
            parts.into_iter().map(|(part, _)| part).collect()
        })
    }
}
