//! What a game has registered, by name.

use item_core::Tag;

use crate::Refusal;

#[derive(Clone)]
pub(crate) struct Named<T>(Vec<(String, T)>);

impl<T> Named<T> {
    pub(crate) fn add(&mut self, name: &str, value: T) {
        self.0.push((name.to_owned(), value));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn get(&self, name: impl AsRef<str>) -> Option<&T> {
        let found = self.0.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name.as_ref()));
        found.map(|(_, value)| value)
    }

    /// As `get`, or a refusal that names `what`, the method of `Extensions` that registers one.
    pub(crate) fn require(&self, what: &str, name: &Tag) -> Result<&T, Refusal> {
        self.get(name).ok_or_else(|| {
            Refusal::invalid(format_args!(
                "no {what} is registered as {name}; add it with `Extensions::{what}`"
            ))
        })
    }
}

impl<T> Default for Named<T> {
    fn default() -> Named<T> {
        Named(Vec::new())
    }
}
