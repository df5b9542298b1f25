//! The story of one Remnant, from the loot to a save that a backend validates.
//!
//! With the feature `database` and `--database URL` it is saved to that database, and traded there. With a file's name, the
//! program loads that module list instead and prints it as it would be saved.

mod journey;
#[cfg(feature = "database")]
mod market;
mod story;

use std::process::ExitCode;

use item_core::StateModules;
use item_inventory::OwnerId;
use remnant::game;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const SEED: u64 = 7;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [] => with_a_file(),
        #[cfg(feature = "database")]
        [flag, url] if flag == "--database" => market::with_a_database(&url.to_string_lossy()),
        [file] if !file.to_string_lossy().starts_with('-') => {
            std::fs::read(file).map_err(Into::into).and_then(|payload| load_and_save(&payload))
        }
        _ => {
            Err("usage: remnant [FILE], or with the feature `database`, remnant --database URL"
                .into())
        }
    };
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn with_a_file() -> Outcome {
    let (mut world, hero) = (game::world()?.with_seed(SEED), OwnerId::new(1));
    let blade = story::play(&mut world, hero)?;
    journey::to_a_client(&mut world, hero, blade)?;
    journey::to_the_backend(&world, blade)?;
    journey::through_a_file(&world, blade)
}

fn load_and_save(payload: &[u8]) -> Outcome {
    let modules = StateModules::from_json(payload)?;
    modules.iter().for_each(|module| eprintln!("Loaded {module:?}"));
    modules.held().for_each(|held| eprintln!("Note: {held:#}"));
    println!("{}", modules.to_json()?);
    Ok(())
}
