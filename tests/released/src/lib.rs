//! The types that wrote the fixtures, compiled against today's crates.

// The released files know the crate that they were in by this name.
extern crate self as item_tests;

#[path = "../0.1/types/awkward.rs"]
pub mod awkward;
#[path = "../0.1/types/corners.rs"]
pub mod corners;
#[path = "../0.1.1/types/types.rs"]
pub mod later_types;
#[path = "../0.1.1/world.rs"]
pub mod later_world;
#[path = "../0.1.1/types/releases.rs"]
pub mod releases;
#[path = "../0.1/types/remnant"]
pub mod remnant {
    pub mod corrupted;
    pub mod fractured;
    pub mod modifier;
    pub mod relic;
    #[expect(clippy::module_inception, reason = "the released file has that name")]
    pub mod remnant;
    pub mod veiled;
}
#[path = "../0.1/types/types.rs"]
pub mod types;
#[path = "../0.1/world.rs"]
pub mod world;
#[path = "../0.2.0/world.rs"]
pub mod world_0_2;

use std::path::{Path, PathBuf};

use item_core::Registry;
use item_inventory::fragments::*;
// The released files look for it at the root.
use remnant::modifier;

/// A path that starts with a release's folder.
pub fn fixture(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A release and the name of a folder in its `schemas`, with the types that were last exported to it.
pub fn contracts() -> [(&'static str, &'static str, Registry); 7] {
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
        .module::<types::Empty>()
        .retire("Gone");
    let [_, corners] = corners::builds();
    let later_fields = Registry::builder()
        .module::<later_types::Ruled>()
        .module::<later_types::Mixed>()
        .module::<later_types::Loose>()
        .module::<later_types::Engine>();
    let written =
        Registry::builder().module::<releases::second::Soulbound>().module::<releases::Note>();
    [
        ("0.1", "example", example.build().unwrap()),
        ("0.1", "fields", fields.build().unwrap()),
        ("0.1", "awkward", awkward::AWKWARD.clone()),
        ("0.1", "corners", corners),
        ("0.1.1", "fields", later_fields.build().unwrap()),
        ("0.1.1", "written", written.build().unwrap()),
        ("0.2.0", "served", world_0_2::registry()),
    ]
}
