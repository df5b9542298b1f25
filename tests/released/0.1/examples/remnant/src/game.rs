//! What a server and its clients are set up with.

use item_core::{Catalog, CatalogError};
use item_inventory::replication::Server;
use item_inventory::{Extensions, Inventory};

use crate::awakening;
use crate::remnant::RemnantItemState;
use crate::veiled::VeiledState;

/// The definitions in the `items` folder.
///
/// # Errors
///
/// With all that is wrong in the files.
pub fn catalog() -> Result<Catalog, CatalogError> {
    Catalog::load(concat!(env!("CARGO_MANIFEST_DIR"), "/items"))
}

/// What the game adds to the inventory.
pub fn extensions() -> Extensions {
    Extensions::new().creation_hook(awakening::seal).grant_source(awakening::echo_grants)
}

/// An empty world.
///
/// # Errors
///
/// As for [`catalog`].
pub fn world() -> Result<Inventory, CatalogError> {
    Ok(Inventory::new(catalog()?).with_extensions(extensions()))
}

/// A server that keeps from its clients what their players have not yet been shown.
pub fn server(world: &mut Inventory) -> Server {
    Server::new(world)
        .with_filter(|mut remnant: RemnantItemState, _| {
            remnant.echo_mods.retain(|echo| echo.is_revealed);
            Some(remnant)
        })
        .with_filter(|veil: VeiledState, _| {
            Some(if veil.unveiled { veil } else { VeiledState::default() })
        })
}
