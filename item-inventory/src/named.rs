//! What a game has registered, by name.

use std::sync::Arc;

use item_core::Tag;

use crate::Refusal;

pub(crate) struct Named<T: ?Sized>(Vec<(String, Arc<T>)>);

impl<T: ?Sized> Named<T> {
    pub(crate) fn add(&mut self, name: &str, value: Arc<T>) {
        self.0.push((name.to_owned(), value));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn get(&self, name: &Tag) -> Option<&Arc<T>> {
        let found = self.0.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name.as_str()));
        found.map(|(_, value)| value)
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
