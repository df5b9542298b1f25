//! The inventory in a headless Bevy app. `plugin.rs` is all that another game needs to copy.

mod game;
mod plugin;

use bevy_ecs::error::Result;

use crate::game::{Attack, Hud};

fn main() -> Result {
    let mut app = game::app()?;
    for frame in 1..=4 {
        app.update();
        let world = app.world_mut();
        let told = std::mem::take(&mut world.resource_mut::<Hud>().0).join(" ");
        let Attack(attack) = world.query::<&Attack>().single(world)?;
        println!("Frame {frame}, attack {attack}: {told}");
    }
    Ok(())
}
