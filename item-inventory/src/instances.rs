//! The instance objects of promoted items.

use std::collections::BTreeMap;
use std::time::Duration;

use item_core::{Handle, Tag};

use crate::fragments::PromotionFragment;
use crate::panics::DeferredPanic;
use crate::{Behaviour, Contents, Event, Extensions};

#[derive(Default)]
pub(crate) struct Instances(BTreeMap<Handle, (Tag, Box<dyn Behaviour>)>);

impl Instances {
    pub(crate) fn get(&self, item: Handle) -> Option<&dyn Behaviour> {
        self.0.get(&item).map(|(_, instance)| &**instance)
    }

    pub(crate) fn get_mut(&mut self, item: Handle) -> Option<&mut dyn Behaviour> {
        self.0.get_mut(&item).map(|(_, instance)| &mut **instance)
    }

    pub(crate) fn handles(&self) -> Vec<Handle> {
        self.0.keys().copied().collect()
    }

    /// Tells an item's instance that time has passed, and returns it. `None` if the item has gone, as
    /// when another behaviour has destroyed it.
    pub(crate) fn tick(
        &mut self,
        item: Handle,
        contents: &Contents,
        elapsed: Duration,
    ) -> Option<&mut dyn Behaviour> {
        let instance = self.get_mut(item)?;
        instance.ticked(contents.item(item)?, elapsed);
        Some(instance)
    }

    #[inline]
    pub(crate) fn follow(
        &mut self,
        events: &[Event],
        contents: &Contents,
        extensions: &Extensions,
        panics: &mut DeferredPanic,
    ) {
        if extensions.behaviours.is_empty() {
            return;
        }
        for event in events {
            match *event {
                Event::Added { item, .. }
                | Event::Removed { item, .. }
                | Event::Transformed { item } => self.reconcile(item, contents, extensions, panics),
                Event::Moved { item, from, .. } => {
                    if let Some((instance, item)) = self.get_mut(item).zip(contents.item(item)) {
                        panics.run(|| instance.moved(item, from));
                    }
                }
                Event::CatalogChanged => contents
                    .items()
                    .for_each(|item| self.reconcile(item.handle(), contents, extensions, panics)),
                _ => {}
            }
        }
    }

    /// Gives an item the instance that its definition now names, or none.
    fn reconcile(
        &mut self,
        handle: Handle,
        contents: &Contents,
        extensions: &Extensions,
        panics: &mut DeferredPanic,
    ) {
        let item = contents.item(handle);
        let wanted = item
            .and_then(|item| item.definition().get::<PromotionFragment>())
            .map(|promotion| &promotion.behaviour);
        if self.0.get(&handle).map(|(name, _)| name) == wanted {
            return;
        }
        if let Some((_, mut instance)) = self.0.remove(&handle) {
            panics.run(|| instance.destroyed(handle));
        }
        if let Some((item, name)) = item.zip(wanted)
            && let Some(make) = extensions.behaviours.get(name)
        {
            panics.run(|| self.0.entry(handle).or_insert((name.clone(), make())).1.created(item));
        }
    }
}
