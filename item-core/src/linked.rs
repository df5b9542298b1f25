//! The types and retired names that register themselves at link time.
//!
//! `linkme` runs no code at start-up and leaves no warning in the user's crate, but needs a linker
//! that gathers sections. WebAssembly's does not, and MinGW's drops most of them as unused, so there
//! `inventory` does the job.

use crate::type_info::TypeInfo;

pub enum Registration {
    Type(fn() -> &'static TypeInfo),
    Retired(&'static [&'static str]),
}

#[cfg(not(any(target_family = "wasm", all(windows, target_env = "gnu"))))]
#[linkme::distributed_slice]
pub static ITEM_CORE_REGISTRATIONS: [Registration];

#[cfg(not(any(target_family = "wasm", all(windows, target_env = "gnu"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($registration:expr) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::ITEM_CORE_REGISTRATIONS)]
        #[linkme(crate = $crate::__private::linkme)]
        static __ITEM_REGISTRATION: $crate::__private::Registration = $registration;
    };
}

#[cfg(any(target_family = "wasm", all(windows, target_env = "gnu")))]
inventory::collect!(Registration);

#[cfg(any(target_family = "wasm", all(windows, target_env = "gnu")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($registration:expr) => {
        $crate::__private::inventory::submit!($registration);
    };
}

pub(crate) fn registrations() -> impl Iterator<Item = &'static Registration> {
    #[cfg(not(any(target_family = "wasm", all(windows, target_env = "gnu"))))]
    return ITEM_CORE_REGISTRATIONS.iter();
    #[cfg(any(target_family = "wasm", all(windows, target_env = "gnu")))]
    return inventory::iter::<Registration>.into_iter();
}
