//! The queues, observers and watchers that get a commit's events.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Arc, Mutex, Weak};

use item_core::Handle;

use crate::instances::Instances;
use crate::panics::{DeferredPanic, lock};
use crate::{Contents, Event, Extensions, Placed};

/// Names a watcher or an observer, so that it can be cancelled. Dropping this does not cancel it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subscription {
    item: Option<Handle>,
    number: u64,
}

/// Keeps every event until it is drained, for a game that handles them once a frame. Dropping it
/// ends that.
#[derive(Debug)]
pub struct EventQueue(Arc<Mutex<Queued>>);

#[derive(Debug, Default)]
struct Queued {
    events: Vec<Event>,
    is_paused: bool,
}

impl EventQueue {
    /// Takes the events since the last call, oldest first.
    pub fn drain(&self) -> Vec<Event> {
        mem::take(&mut lock(&self.0).events)
    }

    /// A paused queue drops new events.
    pub(crate) fn set_paused(&self, is_paused: bool) {
        lock(&self.0).is_paused = is_paused;
    }

    fn extend(&self, events: &[Event]) {
        let mut queued = lock(&self.0);
        if !queued.is_paused {
            queued.events.extend_from_slice(events);
        }
    }
}

type Observer = Box<dyn FnMut(&Event, &Contents) + Send + Sync>;
type Watcher = Box<dyn FnMut(&Placed) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Listeners {
    pub instances: Instances,
    /// The events of the last commit.
    pub events: Vec<Event>,
    queues: Vec<Weak<Mutex<Queued>>>,
    observers: Vec<(u64, Observer)>,
    watchers: BTreeMap<Handle, Vec<(u64, Watcher)>>,
    subscriptions: u64,
}

impl Listeners {
    pub(crate) fn queue(&mut self) -> EventQueue {
        let queue = Arc::default();
        self.queues.push(Arc::downgrade(&queue));
        EventQueue(queue)
    }

    pub(crate) fn observe(&mut self, observer: Observer) -> Subscription {
        self.subscriptions += 1;
        self.observers.push((self.subscriptions, observer));
        Subscription { item: None, number: self.subscriptions }
    }

    pub(crate) fn watch(
        &mut self,
        item: Handle,
        watcher: Watcher,
        contents: &Contents,
    ) -> Subscription {
        self.subscriptions += 1;
        if contents.item(item).is_some() {
            self.watchers.entry(item).or_default().push((self.subscriptions, watcher));
        }
        Subscription { item: Some(item), number: self.subscriptions }
    }

    pub(crate) fn cancel(&mut self, Subscription { item, number }: Subscription) {
        match item {
            None => self.observers.retain(|(other, _)| *other != number),
            Some(item) => {
                if let Some(watchers) = self.watchers.get_mut(&item) {
                    watchers.retain(|(other, _)| *other != number);
                }
            }
        }
    }

    /// Delivers `events`. After a snapshot only behaviours get them, and all other listeners get one
    /// `Reset`.
    #[inline]
    pub(crate) fn notify(
        &mut self,
        contents: &Contents,
        extensions: &Extensions,
        is_snapshot: bool,
    ) {
        let delivered = if is_snapshot { &[Event::Reset] } else { &self.events[..] };
        self.queues.retain(|queue| {
            queue.upgrade().map(|queue| EventQueue(queue).extend(delivered)).is_some()
        });
        let mut panics = DeferredPanic::default();
        self.instances.follow(&self.events, contents, extensions, &mut panics);
        for (_, observer) in &mut self.observers {
            delivered.iter().for_each(|event| _ = panics.run(|| observer(event, contents)));
        }
        if !self.watchers.is_empty() {
            let mut changed: Vec<Handle> = delivered.iter().filter_map(Event::item).collect();
            if delivered.iter().any(|event| matches!(event, Event::Reset | Event::CatalogChanged)) {
                changed = self.watchers.keys().copied().collect();
            }
            changed.sort_unstable();
            changed.dedup();
            for handle in changed {
                match contents.item(handle) {
                    Some(item) => {
                        for (_, watcher) in self.watchers.get_mut(&handle).into_iter().flatten() {
                            panics.run(|| watcher(item));
                        }
                    }
                    None => _ = self.watchers.remove(&handle),
                }
            }
        }
        if self.events.capacity() > 1024 {
            self.events = Vec::new();
        }
        panics.resume();
    }
}

/// What an inventory and a replica have in common. Each has a `ledger`, `extensions` and `listeners`.
macro_rules! listenable {
    ($holder:ident) => {
        impl $holder {
            /// Sets all the game's layouts, rules and so on, in place of any that were set. A server and its
            /// replicas should share them. Do it before anything is added or received.
            #[must_use]
            pub fn with_extensions(mut self, extensions: $crate::Extensions) -> $holder {
                self.ledger.contents.policies = extensions.policies.clone();
                self.extensions = extensions;
                self
            }

            /// Sets the value that Prerequisites are checked against. Attributes are the game's: grants
            /// do not change them, and they are neither saved nor sent.
            pub fn set_attribute(
                &mut self,
                owner: $crate::OwnerId,
                name: item_core::Tag,
                value: f64,
            ) {
                self.ledger.contents.attributes.entry(owner).or_default().insert(name, value);
            }

            /// Calls `watcher` once after each commit that changed this item, until it is gone.
            pub fn watch(
                &mut self,
                item: item_core::Handle,
                watcher: impl FnMut(&$crate::Placed) + Send + Sync + 'static,
            ) -> $crate::Subscription {
                self.listeners.watch(item, Box::new(watcher), &self.ledger.contents)
            }

            /// Calls `observer` with each event, after its commit.
            pub fn observe(
                &mut self,
                observer: impl FnMut(&$crate::Event, &$crate::Contents) + Send + Sync + 'static,
            ) -> $crate::Subscription {
                self.listeners.observe(Box::new(observer))
            }

            /// Stops a watcher or an observer.
            pub fn cancel(&mut self, subscription: $crate::Subscription) {
                self.listeners.cancel(subscription);
            }

            /// A new queue, which gets every event from now on.
            pub fn event_queue(&mut self) -> $crate::EventQueue {
                self.listeners.queue()
            }

            /// The instance object of a promoted item, if it is a `B`.
            pub fn instance<B: $crate::Behaviour>(&self, item: item_core::Handle) -> Option<&B> {
                (self.listeners.instances.get(item)? as &dyn std::any::Any).downcast_ref()
            }

            /// As `instance`, mutably.
            pub fn instance_mut<B: $crate::Behaviour>(
                &mut self,
                item: item_core::Handle,
            ) -> Option<&mut B> {
                (self.listeners.instances.get_mut(item)? as &mut dyn std::any::Any).downcast_mut()
            }
        }

        impl std::ops::Deref for $holder {
            type Target = $crate::Contents;

            #[inline]
            fn deref(&self) -> &$crate::Contents {
                &self.ledger.contents
            }
        }

        impl std::fmt::Debug for $holder {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($holder)).field(&self.ledger.contents).finish()
            }
        }
    };
}

pub(crate) use listenable;

#[cfg(test)]
mod tests {
    use item_core::Catalog;

    use crate::replication::Server;
    use crate::{ContainerSpec, Inventory};

    #[test]
    fn a_dropped_server_leaves_no_listener() {
        let mut world = Inventory::new(Catalog::default());
        drop(Server::new(&mut world));
        world.add_container(ContainerSpec::list(1)).unwrap();
        assert!(world.listeners.queues.is_empty() && world.listeners.observers.is_empty());
    }
}
