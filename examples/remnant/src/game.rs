//! What a server and its clients are set up with.

use item_core::{Catalog, CatalogError};
use item_inventory::{Extensions, Inventory};

use crate::awakening;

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
