//! The inventory as a resource, and its events as messages.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::prelude::*;
use item_core::Catalog;
use item_inventory::{Event, EventQueue, Inventory};

/// The inventory. A system reads it with `Res`, and runs transactions with `ResMut`.
#[derive(Resource)]
pub struct Items(pub Inventory);

/// Something that a committed transaction did.
#[derive(Message)]
pub struct ItemEvent(pub Event);

/// Adds [`Items`] and [`ItemEvent`]. What `Update` does is read in `Last`, or in the next frame.
pub struct ItemsPlugin(pub Catalog);

#[derive(Resource)]
struct Unsent(EventQueue);

impl Plugin for ItemsPlugin {
    fn build(&self, app: &mut App) {
        let mut inventory = Inventory::new(self.0.clone());
        app.insert_resource(Unsent(inventory.event_queue()))
            .insert_resource(Items(inventory))
            .add_message::<ItemEvent>()
            .add_systems(PostUpdate, send_events);
    }
}

fn send_events(unsent: Res<Unsent>, mut messages: MessageWriter<ItemEvent>) {
    messages.write_batch(unsent.0.drain().into_iter().map(ItemEvent));
}
