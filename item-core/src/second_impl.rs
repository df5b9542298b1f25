//! Advice for a type that also derives one of the traits that our derives implement.
//!
//! A derive cannot see the others beside it, so it cannot refuse them. But the compiler's error about the
//! two impls names the macro that wrote the second. So each impl passes through a macro named for the fix,
//! which writes the word `impl` itself.

#[doc(hidden)]
#[macro_export]
macro_rules! __unchanged {
    ($(#[$attribute:meta])* impl $($rest:tt)*) => { $(#[$attribute])* impl $($rest)* };
}
