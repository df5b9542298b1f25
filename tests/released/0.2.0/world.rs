//! The types of the game that wrote this folder.

use std::time::{Duration, SystemTime};

use item_core::{Registry, StateModule};
use item_inventory::fragments::{DisplayFragment, NestedContainerFragment, StackFragment};
use item_inventory::{Extensions, Inventory, OwnerId};

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false, version = 2)]
#[item(migrate(to = 2, convert("window", "duration", unit = "s")))]
pub struct Loan {
    pub lender: OwnerId,
    pub since: SystemTime,
    pub window: Duration,
    #[item(default, unit = "g")]
    pub deposit: u32,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false, visible = "server")]
pub struct Watched {
    pub case: u32,
}

pub fn registry() -> Registry {
    let modules = Registry::builder().module::<Loan>().module::<Watched>();
    let all = modules.fragment::<DisplayFragment>().fragment::<StackFragment>();
    all.fragment::<NestedContainerFragment>().build().unwrap()
}

pub fn empty() -> Inventory {
    let files = crate::fixture("0.2.0/definitions");
    let catalog = item_core::Catalog::load_with(&registry(), files).unwrap();
    Inventory::new(catalog).with_extensions(Extensions::new().registry(registry()))
}
