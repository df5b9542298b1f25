//! The types that wrote the fixtures in `0.1`, compiled against today's crates.

// The released files know the crate that they were in by this name.
extern crate self as item_tests;

#[path = "../0.1/types/awkward.rs"]
pub mod awkward;
#[path = "../0.1/types/corners.rs"]
pub mod corners;
#[path = "../0.1/types/types.rs"]
pub mod types;
#[path = "../0.1/world.rs"]
pub mod world;

use std::path::{Path, PathBuf};

use item_core::Registry;
use item_inventory::fragments::*;

/// A path inside the release's folder.
pub fn fixture(path: impl AsRef<Path>) -> PathBuf {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/0.1")).join(path)
}

/// The name of each folder in `0.1/schemas`, with the types that were last exported to it.
pub fn contracts() -> [(&'static str, Registry); 4] {
    let example = Registry::builder()
        .module::<remnant::corrupted::CorruptedState>()
        .module::<remnant::fractured::FracturedState>()
        .module::<remnant::relic::RelicState>()
        .module::<remnant::remnant::RemnantItemState>()
        .module::<remnant::veiled::VeiledState>()
        .fragment::<remnant::remnant::RemnantFragment>()
        .fragment::<ContainerPlacementFragment>()
        .fragment::<DisplayFragment>()
        .fragment::<DurabilityFragment>()
        .fragment::<EquipmentFragment>()
        .fragment::<GrantsFragment>()
        .fragment::<NestedContainerFragment>()
        .fragment::<PrerequisitesFragment>()
        .fragment::<PromotionFragment>()
        .fragment::<RarityFragment>()
        .fragment::<SizeFragment>()
        .fragment::<StackFragment>()
        .fragment::<StatRollsFragment>()
        .fragment::<UsableFragment>()
        .fragment::<ValueFragment>()
        .fragment::<WeightFragment>()
        .fragment::<WorldModelFragment>();
    let fields = Registry::builder()
        .module::<types::Scalars>()
        .module::<types::Collections>()
        .module::<types::Nested>()
        .module::<types::Outside>()
        .module::<types::Empty>();
    let [_, corners] = corners::builds();
    [
        ("example", example.build().unwrap()),
        ("fields", fields.build().unwrap()),
        ("awkward", awkward::AWKWARD.clone()),
        ("corners", corners),
    ]
}
