//! The types and retired names that register themselves at link time.
//!
//! `linkme` runs no code at start-up and leaves no warning in the user's crate, but needs a linker
//! that gathers sections, which WebAssembly's does not.

use crate::type_info::TypeInfo;

pub enum Registration {
    Type(fn() -> &'static TypeInfo),
    Retired(&'static [&'static str]),
}

#[cfg(not(target_family = "wasm"))]
#[linkme::distributed_slice]
pub static ITEM_CORE_REGISTRATIONS: [Registration];

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($registration:expr) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::ITEM_CORE_REGISTRATIONS)]
        #[linkme(crate = $crate::__private::linkme)]
        static __ITEM_REGISTRATION: $crate::__private::Registration = $registration;
    };
}

#[cfg(target_family = "wasm")]
inventory::collect!(Registration);

#[cfg(target_family = "wasm")]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($registration:expr) => {
        $crate::__private::inventory::submit!($registration);
    };
}

pub(crate) fn registrations() -> impl Iterator<Item = &'static Registration> {
    #[cfg(not(target_family = "wasm"))]
    return ITEM_CORE_REGISTRATIONS.iter();
    #[cfg(target_family = "wasm")]
    return inventory::iter::<Registration>.into_iter();
}
