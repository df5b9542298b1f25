//! What a caller tells the creation hooks.

use std::any::Any;

use super::{Terms, Transaction};

/// A value given to `with_context`, linked to those of the enclosing calls.
pub(crate) struct Context<'a> {
    value: &'a (dyn Any + Send + Sync),
    outer: Option<&'a Context<'a>>,
}

impl<'a> Context<'a> {
    pub(crate) fn find<T: Any>(&self) -> Option<&'a T> {
        self.value.downcast_ref().or_else(|| self.outer?.find())
    }
}

impl Transaction<'_> {
    /// Runs `body`. The hooks of each item that it creates can read `context`, such as an item
    /// level, by its type: see [`Creation::context`](crate::Creation::context).
    pub fn with_context<T>(
        &mut self,
        context: &(impl Any + Send + Sync),
        body: impl FnOnce(&mut Transaction<'_>) -> T,
    ) -> T {
        let context = Context { value: context, outer: self.terms.context };
        let terms = Terms { context: Some(&context), ..self.terms };
        body(&mut Transaction { ledger: self.ledger, terms })
    }
}
