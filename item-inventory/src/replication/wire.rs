//! Compact forms for a packet. The types' own serde forms spell out names.

use item_core::Tag;
use serde::{Deserialize, Serialize};

use crate::{ContainerId, Destination, EquipmentState, OwnerId, Rotation, Slot};

#[derive(Serialize, Deserialize)]
pub(super) struct State(#[serde(with = "WireState")] pub EquipmentState);

#[derive(Serialize, Deserialize)]
#[serde(remote = "EquipmentState")]
pub(super) enum WireState {
    Worn,
    Holstered,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Slot")]
pub(super) enum WireSlot {
    Index(u32),
    Cell {
        y: u16,
        x: u16,
        #[serde(with = "WireRotation")]
        rotation: Rotation,
    },
    Named(Tag),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rotation")]
enum WireRotation {
    None,
    Quarter,
    Half,
    ThreeQuarters,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Destination")]
pub(super) enum WireDestination {
    Container(ContainerId),
    Slot(ContainerId, #[serde(with = "WireSlot")] Slot),
    Owner(OwnerId),
}
