//! The types and retired names that register themselves at link time.
//!
//! `linkme` runs no code at start-up and leaves no warning in the user's crate, but needs a linker
//! that gathers sections, which WebAssembly's does not.

use crate::type_info::TypeInfo;

pub struct Registration(pub fn() -> &'static TypeInfo);

#[cfg(not(target_family = "wasm"))]
#[linkme::distributed_slice]
pub static ITEM_CORE_TYPES: [Registration];

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($info:expr) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::ITEM_CORE_TYPES)]
        #[linkme(crate = $crate::__private::linkme)]
        static __ITEM_REGISTRATION: $crate::__private::Registration =
            $crate::__private::Registration($info);
    };
}

#[cfg(target_family = "wasm")]
inventory::collect!(Registration);

#[cfg(target_family = "wasm")]
#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($info:expr) => {
        $crate::__private::inventory::submit!($crate::__private::Registration($info));
    };
}

pub struct Retirement(pub &'static [&'static str]);

#[cfg(not(target_family = "wasm"))]
#[linkme::distributed_slice]
pub static ITEM_CORE_RETIRED: [Retirement];

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __retire {
    ($names:expr) => {
        #[$crate::__private::linkme::distributed_slice($crate::__private::ITEM_CORE_RETIRED)]
        #[linkme(crate = $crate::__private::linkme)]
        static __ITEM_RETIREMENT: $crate::__private::Retirement =
            $crate::__private::Retirement($names);
    };
}

#[cfg(target_family = "wasm")]
inventory::collect!(Retirement);

#[cfg(target_family = "wasm")]
#[doc(hidden)]
#[macro_export]
macro_rules! __retire {
    ($names:expr) => {
        $crate::__private::inventory::submit!($crate::__private::Retirement($names));
    };
}

pub(crate) fn retired_names() -> impl Iterator<Item = &'static str> {
    #[cfg(not(target_family = "wasm"))]
    let all = ITEM_CORE_RETIRED.iter();
    #[cfg(target_family = "wasm")]
    let all = inventory::iter::<Retirement>.into_iter();
    all.flat_map(|retirement| retirement.0).copied()
}

pub(crate) fn types() -> impl Iterator<Item = &'static TypeInfo> {
    #[cfg(not(target_family = "wasm"))]
    let all = ITEM_CORE_TYPES.iter();
    #[cfg(target_family = "wasm")]
    let all = inventory::iter::<Registration>.into_iter();
    all.map(|registration| registration.0())
}
