//! The instance objects of promoted items.

use std::any::Any;
use std::collections::BTreeMap;
use std::time::Duration;

use item_core::{Handle, Tag};

use crate::fragments::PromotionFragment;
use crate::panics::Deferred;
use crate::{ContainerId, Contents, Event, Placed, Refusal, Transaction};

/// The object that each item of a definition with a Promotion gets, on the server and on replicas.
///
/// It exists only after the commit that made or loaded its item. It is not saved: what must last
/// goes in the item's modules.
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait Behaviour: Any + Send + Sync {
    /// Its item was created, split off or loaded, or came into a replica's view.
    fn created(&mut self, item: &Placed) {}

    /// Its item is in another slot.
    fn moved(&mut self, item: &Placed, from: ContainerId) {}

    /// Time has passed.
    fn ticked(&mut self, item: &Placed, elapsed: Duration) {}

    /// Runs after each `ticked` on the server, in a transaction of its own. A refusal undoes only that
    /// transaction.
    fn act(&mut self, tx: &mut Transaction<'_>, item: Handle) -> Result<(), Refusal> {
        Ok(())
    }

    /// Its item has left this inventory or replica, whether destroyed, merged away, unloaded or out
    /// of view. The object will be dropped.
    fn destroyed(&mut self, item: Handle) {}
}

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

    #[inline]
    pub(crate) fn follow(&mut self, events: &[Event], contents: &Contents, panics: &mut Deferred) {
        if contents.extensions.behaviours.is_empty() {
            return;
        }
        for event in events {
            match *event {
                Event::Added { item, .. }
                | Event::Removed { item, .. }
                | Event::Transformed { item } => self.reconcile(item, contents, panics),
                Event::Moved { item, from, .. } => {
                    if let Some((instance, item)) = self.get_mut(item).zip(contents.item(item)) {
                        panics.run(|| instance.moved(item, from));
                    }
                }
                Event::CatalogChanged => contents
                    .items()
                    .for_each(|item| self.reconcile(item.handle(), contents, panics)),
                _ => {}
            }
        }
    }

    /// Gives an item the instance that its definition now names, or none.
    fn reconcile(&mut self, handle: Handle, contents: &Contents, panics: &mut Deferred) {
        let item = contents.item(handle);
        let wanted = item
            .and_then(|item| item.definition().get::<PromotionFragment>())
            .map(|own| &own.behaviour);
        if self.0.get(&handle).map(|(name, _)| name) == wanted {
            return;
        }
        if let Some((_, mut instance)) = self.0.remove(&handle) {
            panics.run(|| instance.destroyed(handle));
        }
        if let Some((item, name)) = item.zip(wanted)
            && let Some(make) = contents.extensions.behaviours.get(name)
        {
            panics.run(|| self.0.entry(handle).or_insert((name.clone(), make())).1.created(item));
        }
    }
}
