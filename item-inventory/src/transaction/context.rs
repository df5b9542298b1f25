//! What a caller tells the creation hooks and the commands.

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

impl<'a> Transaction<'a> {
    /// The innermost `T` that was given to [`with_context`](Transaction::with_context), or for a command to
    /// [`Server::receive_with`](crate::replication::Server::receive_with).
    pub fn context<T: Any>(&self) -> Option<&'a T> {
        self.options.context?.find()
    }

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
