//! What a caller tells the creation hooks.

use std::any::Any;

use super::{Options, Transaction};

/// A value given to `with_context`, linked to those of the enclosing calls.
#[derive(Debug)]
pub(super) struct Context<'a> {
    value: &'a (dyn Any + Send + Sync),
    outer: Option<&'a Context<'a>>,
}

impl<'a> Context<'a> {
    pub(super) fn find<T: Any>(&self) -> Option<&'a T> {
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
        let context = Context { value: context, outer: self.options.context };
        let options = Options { context: Some(&context), ..self.options };
        body(&mut Transaction { ledger: self.ledger, options })
    }
}
