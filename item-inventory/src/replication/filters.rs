//! What a client sees of an item's modules.

use item_core::__internal::save_and_report;
use item_core::{Item, StateModule, StateModules};

/// Who is to see a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// The item's owner.
    Owner,
    /// Anyone else who can see its container.
    Other,
}

type Apply = dyn Fn(&mut StateModules, Audience) + Send + Sync;

struct Filter {
    module: &'static str,
    apply: Box<Apply>,
    /// Returns whether the module was there.
    remove: fn(&mut StateModules) -> bool,
}

#[derive(Default)]
pub(super) struct Filters(Vec<Filter>);

impl Filters {
    pub(super) fn add<M: StateModule>(
        &mut self,
        filter: impl Fn(M, Audience) -> Option<M> + Send + Sync + 'static,
    ) {
        self.0.push(Filter {
            module: M::NAME,
            apply: Box::new(move |modules, audience| {
                // Taking the module out leaves its unknown keys behind, and its name free.
                if let Some(shown) = modules.remove().and_then(|module| filter(module, audience)) {
                    _ = modules.add(shown);
                }
            }),
            remove: |modules| modules.remove::<M>().is_some(),
        });
    }

    /// The list to send, or `None` for an empty one.
    ///
    /// One item must not stop a client's packets. So a filtered module that cannot be saved is left
    /// out, and if the list still cannot be saved, all of it is.
    pub(super) fn apply(&self, item: &Item, audience: Audience) -> Option<String> {
        let mut shown = item.modules().clone();
        for held in item.modules().held() {
            shown.discard_held(held.name());
        }
        self.0.iter().for_each(|filter| (filter.apply)(&mut shown, audience));
        while !shown.is_empty() {
            let error = match save_and_report(&shown, drop) {
                Ok(json) => return Some(json),
                Err(error) => error,
            };
            log::warn!("item {} is not replicated whole: {error}", item.handle());
            let at_fault = self.0.iter().find(|filter| error.module() == Some(filter.module))?;
            if !(at_fault.remove)(&mut shown) {
                break;
            }
        }
        None
    }
}
