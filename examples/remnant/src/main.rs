//! Attaches modules to an item, saves it, validates the save as a backend would, and loads it.
//!
//! With a file's name, it loads that list instead and prints it as it would be saved.

use std::error::Error;

use item_core::{Definition, Fragments, Item, StateModules};
use item_schema::{Contract, Validator};
use remnant::corrupted::CorruptedState;
use remnant::crafting;
use remnant::modifier::RolledModifier;
use remnant::remnant::{
    Desire, EchoMod, HasRemnantItemState, RemnantFragment, RemnantItemState, RemnantState,
};
use remnant::veiled::VeiledState;

const SCHEMAS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../schemas");

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args_os().nth(1) {
        Some(file) => load_and_save(&std::fs::read(file)?),
        None => play(),
    }
}

fn load_and_save(payload: &[u8]) -> Result<(), Box<dyn Error>> {
    let modules = StateModules::from_json(payload)?;
    modules.iter().for_each(|module| eprintln!("Loaded {module:?}"));
    modules.held().for_each(|held| eprintln!("Note: {held}"));
    println!("{}", modules.to_json()?);
    Ok(())
}

fn play() -> Result<(), Box<dyn Error>> {
    let mut fragments = Fragments::new();
    fragments.add(RemnantFragment)?;
    let mut blade = Item::new("1".parse()?, Definition::new("ember_blade".parse()?, fragments));
    crafting::make_remnant(&mut blade, awakened_remnant()?)?;
    blade.add_default::<VeiledState>()?;

    let corruption = CorruptedState {
        corrupted: true,
        corruption_type: "Corruption.Void".parse()?,
        corrupted_mod: RolledModifier::default(),
    };
    if let Err(refusal) = crafting::corrupt(&mut blade, corruption) {
        println!("Craft refused: {refusal}");
    }

    let saved = blade.modules().to_json()?;
    println!("Saved: {saved}");

    let backend = Validator::new(&Contract::read(SCHEMAS)?);
    if let Some(finding) = backend.validate(&saved).findings().next() {
        return Err(finding.to_string().into());
    }
    println!("The backend finds it valid.");

    let loaded = StateModules::from_json(&saved)?;
    let remnant = loaded.remnant_item_state().ok_or("the Remnant is gone")?;
    println!(
        "Loaded: {:?}, equal to what was saved: {}",
        remnant.state,
        loaded == *blade.modules()
    );

    let tampered = saved.replace(r#""tier":2"#, r#""tier":99"#);
    let verdict = backend.validate(&tampered);
    let finding = verdict.findings().next().ok_or("the backend let a tampered payload pass")?;
    println!("Tampered payload refused: {finding}");
    Ok(())
}

fn awakened_remnant() -> Result<RemnantItemState, Box<dyn Error>> {
    let fire = RolledModifier { modifier_id: "Fire".to_owned(), tier: 2, value: 12.5 };
    Ok(RemnantItemState {
        state: RemnantState::Awakened,
        echo_mods: vec![EchoMod { rolled_modifier: fire, is_revealed: true, is_active: true }],
        active_desire: Desire { task_tag: "Desire.Kill.Any".parse()?, progress: 15, target: 15 },
        era: "Era.Debug".parse()?,
        pool_ref: "/Game/DataAssets/Items/Modifiers/RemnantItems.RemnantItems".parse()?,
    })
}
