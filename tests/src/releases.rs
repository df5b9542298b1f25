//! One module through three releases, which rename it, split it, and change the types of two keys.
//!
//! `../releases/` is the schema folder as the first release left it.

use std::sync::LazyLock;

use item_core::{ItemData, Registry, StateModule};
use item_schema::Contract;

use crate::histories::released;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false, accessor = false)]
pub struct Bound {
    pub owner: u32,
    /// In seconds.
    pub time: u32,
    pub note: Option<Scribble>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
pub struct Scribble {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false, accessor = false)]
pub struct Note {
    pub text: String,
}

macro_rules! soulbound {
    ($release:ident $(, $($options:tt)*)?) => {
        pub mod $release {
            #[derive(Clone, Debug, PartialEq, item_core::StateModule)]
            #[item(register = false, accessor = false, version = 2 $(, $($options)*)?)]
            #[item(migrate(to = 2, was("Bound"), scale("time", 1000), convert("owner", "string"), split("note", "Note")))]
            pub struct Soulbound {
                pub owner: String,
                /// In milliseconds.
                pub time: u64,
            }
        }
    };
}

soulbound!(second, write = 1, history = "releases");
soulbound!(third);

pub static REGISTRIES: LazyLock<[Registry; 3]> = LazyLock::new(|| {
    let builders = [
        Registry::builder().module::<Bound>(),
        Registry::builder().module::<second::Soulbound>().module::<Note>(),
        Registry::builder().module::<third::Soulbound>().module::<Note>(),
    ];
    builders.map(|builder| builder.build().unwrap())
});

/// The contract of each release.
pub static CONTRACTS: LazyLock<[Contract; 3]> = LazyLock::new(|| {
    [1, 2, 3].map(|count| Contract::read(released(&REGISTRIES[..count])).unwrap())
});
