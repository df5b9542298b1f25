//! Sends the blade to a client, a backend and a file, and checks that it arrives unchanged.

use item_core::Handle;
use item_inventory::replication::{Replica, Server};
use item_inventory::{Contents, Inventory, OwnerId, Save};
use item_schema::{Contract, Validator};
use remnant::game;

use crate::Outcome;
use crate::story::describe;

pub const SCHEMAS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../schemas");

pub fn to_a_client(world: &mut Inventory, hero: OwnerId, blade: Handle) -> Outcome {
    let mut server = Server::new(world);
    let client = server.connect(world, hero);
    let mut replica = Replica::new(game::catalog()?).with_extensions(game::extensions());
    replica.receive(&server.packet(world, client).ok_or("the server has nothing to send")?)?;
    println!("\nThe client sees: {}", compare(world, &replica, blade)?);
    Ok(())
}

pub fn to_the_backend(world: &Inventory, blade: Handle) -> Outcome {
    let saved = world.item(blade).ok_or("the blade is gone")?.modules().to_json()?;
    println!("Saved: {saved}");

    let backend = Validator::new(&Contract::read(SCHEMAS)?);
    if let Some(finding) = backend.validate_new(&saved).findings().next() {
        return Err(finding.to_string().into());
    }
    println!("The backend finds it valid.");

    let tampered = saved.replace(r#""tier":2"#, r#""tier":99"#);
    let verdict = backend.validate_new(&tampered);
    let finding = verdict.findings().next().ok_or("the backend let a tampered payload pass")?;
    println!("Tampered payload refused: {finding}");
    Ok(())
}

pub fn through_a_file(world: &Inventory, blade: Handle) -> Outcome {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("world.json");
    world.save()?.write(&file)?;

    let mut next_day = game::world()?;
    next_day.load(&Save::read(&file)?)?;
    println!("Loaded from a save file: {}", compare(world, &next_day, blade)?);
    Ok(())
}

/// Describes the blade in `there`, if it is the same as `here`, and in the same place.
pub fn compare(here: &Contents, there: &Contents, blade: Handle) -> Outcome<String> {
    let arrived = there.item(blade).filter(|arrived| Some(*arrived) == here.item(blade));
    Ok(describe(arrived.ok_or("the blade did not arrive as it was")?))
}
