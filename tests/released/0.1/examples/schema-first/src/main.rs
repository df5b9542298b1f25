//! Uses types that `build.rs` generates from the files in `schemas`.

mod items {
    include!(concat!(env!("OUT_DIR"), "/items.rs"));
}

use item_core::{Fragments, ItemData, StateModules};

use crate::items::{Colour, Gem, HasSocketState, HasSocketable, SocketState, Socketable};

const OLD_SAVE: &str =
    r#"[{"StructName":"SocketState","Data":{"schemaVersion":1,"colours":["Red"],"tries":2}}]"#;

/// Version 2 of `SocketState`, as far as the hook needs it.
#[derive(ItemData)]
struct Colours {
    colours: Vec<Colour>,
    failed_attempts: u8,
}

/// The hook that `v3.migration.json` names.
fn colours_to_gems(old: Colours) -> Result<SocketState, String> {
    let gems = old.colours.into_iter().map(|colour| Gem { colour, quality: 0.5, cut_by: None });
    Ok(SocketState { gems: gems.collect(), failed_attempts: old.failed_attempts })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut fragments = Fragments::new();
    fragments.add(Socketable::default())?;
    let sockets = fragments.socketable().map_or(0, |socketable| socketable.sockets);

    let mut modules = StateModules::from_json(OLD_SAVE)?;
    let state = modules.socket_state_mut().ok_or("the old save did not load")?;
    if state.gems.len() < sockets.into() {
        state.gems.push(Gem { colour: Colour::Blue, quality: 0.9, cut_by: None });
    }
    println!("loaded {OLD_SAVE}\nsaved  {}", modules.to_json()?);
    Ok(())
}

#[test]
fn the_types_export_the_schemas_that_they_came_from() {
    item_schema::assert_current("schemas");
}
