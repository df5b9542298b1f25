//! The events that a server has yet to route.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Event, Inventory};

/// `None` while nobody is connected. A game need not call a server that has no client, so a plain
/// [`EventQueue`](crate::EventQueue) would grow without end.
type Events = Option<Vec<Event>>;

pub(super) struct Inbox(Arc<Mutex<Events>>);

impl Inbox {
    /// It starts closed.
    pub(super) fn new(inventory: &mut Inventory) -> Inbox {
        let events = Arc::default();
        let weak = Arc::downgrade(&events);
        inventory.observe(move |event, _| {
            if let Some(events) = weak.upgrade()
                && let Some(events) = &mut *lock(&events)
            {
                events.push(event.clone());
            }
        });
        Inbox(events)
    }

    pub(super) fn open(&self) {
        lock(&self.0).get_or_insert_default();
    }

    pub(super) fn close(&self) {
        *lock(&self.0) = None;
    }

    pub(super) fn drain(&self) -> Vec<Event> {
        lock(&self.0).as_mut().map(mem::take).unwrap_or_default()
    }
}

fn lock(events: &Mutex<Events>) -> MutexGuard<'_, Events> {
    events.lock().unwrap_or_else(PoisonError::into_inner)
}
