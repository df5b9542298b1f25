//! What a client sees of an item's modules.

use item_core::{SaveError, StateModule, StateModules};

/// Who is to see a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// The item's owner.
    Owner,
    /// Anyone else who can see its container.
    Other,
}

type Filter = dyn Fn(&mut StateModules, Audience) + Send + Sync;

#[derive(Default)]
pub(super) struct Filters(Vec<Box<Filter>>);

impl Filters {
    pub(super) fn add<M: StateModule>(
        &mut self,
        filter: impl Fn(M, Audience) -> Option<M> + Send + Sync + 'static,
    ) {
        self.0.push(Box::new(move |modules, audience| {
            // Taking the module out leaves its unknown keys behind, and its name free.
            if let Some(shown) = modules.remove().and_then(|module| filter(module, audience)) {
                _ = modules.add(shown);
            }
        }));
    }

    /// The list to send, or `None` for an empty one.
    pub(super) fn apply(
        &self,
        modules: &StateModules,
        audience: Audience,
    ) -> Result<Option<String>, SaveError> {
        let mut shown = modules.clone();
        for held in modules.held() {
            shown.discard_held(held.name());
        }
        self.0.iter().for_each(|filter| filter(&mut shown, audience));
        (!shown.is_empty()).then(|| shown.to_json()).transpose()
    }
}
