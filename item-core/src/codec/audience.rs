//! Who a value is being written for, which decides whether a hidden field has its own value.
//!
//! The audience belongs to the thread and not to the `Context`, because a `foreign` type writes the
//! item data inside it through serde, which passes no context on.

use std::cell::Cell;

/// Who reads a module. Each audience sees everything that the earlier ones see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Everyone,
    Owner,
    Server,
}

thread_local! {
    static CURRENT: Cell<Audience> = const { Cell::new(Audience::Server) };
}

impl Audience {
    pub(super) fn current() -> Audience {
        CURRENT.get()
    }

    /// Runs `body`, in which all item data is written as this audience sees it.
    pub fn writing<T>(self, body: impl FnOnce() -> T) -> T {
        struct Restore(Audience);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }

        let _restore = Restore(CURRENT.replace(self));
        body()
    }

    /// The default to write in place of a field with this visibility, or `None` if the reader may see the real value.
    #[inline]
    pub fn stand_in<T>(self, is_revealed: bool, default: impl FnOnce() -> T) -> Option<T> {
        let reader = Audience::current();
        let is_shown = reader == Audience::Server || reader >= self && is_revealed;
        (!is_shown).then(default)
    }
}

/// `Default`, with a message for the hidden field that lacks it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no default for a client to see in place of this hidden field",
    label = "lacks `Default`",
    note = "implement `Default` for it, make the field an `Option`, or add `#[item(default = ..)]`"
)]
pub trait Blank {
    fn blank() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> Blank for T {
    fn blank() -> T {
        T::default()
    }
}
