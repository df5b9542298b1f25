//! The story of one Remnant, from the loot to a save that a backend validates.
//!
//! With a file's name, it loads that module list instead and prints it as it would be saved.

mod journey;
mod story;

use item_core::StateModules;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    if let Some(file) = std::env::args_os().nth(1) {
        return load_and_save(&std::fs::read(file)?);
    }
    let (mut world, blade) = story::play()?;
    journey::to_a_client(&mut world, blade)?;
    journey::to_the_backend(&world, blade)?;
    journey::through_a_file(&world, blade)
}

fn load_and_save(payload: &[u8]) -> Outcome {
    let modules = StateModules::from_json(payload)?;
    modules.iter().for_each(|module| eprintln!("Loaded {module:?}"));
    modules.held().for_each(|held| eprintln!("Note: {held}"));
    println!("{}", modules.to_json()?);
    Ok(())
}
