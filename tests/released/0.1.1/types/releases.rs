//! One module through three releases, which rename it, split it, and change the types of two keys.

use item_core::{ItemData, StateModule};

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

soulbound!(second, write = 1, history = "0.1.1/schemas/written");
soulbound!(third);
