//! The rules that span two modules. They live here, and not in the structs.

use item_core::{AddError, Held, Item};

use crate::corrupted::CorruptedState;
use crate::remnant::RemnantItemState;

/// Why a craft was refused.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// The item would be both.
    #[error("a corrupted item cannot be a Remnant")]
    CorruptedRemnant,
    /// The item has state that this build cannot read, so the rule cannot be checked.
    #[error(transparent)]
    Unreadable(#[from] Held),
    /// The new module could not be added.
    #[error("{0}")]
    Taken(String),
}

impl<T> From<AddError<T>> for Refusal {
    fn from(error: AddError<T>) -> Refusal {
        Refusal::Taken(error.to_string())
    }
}

/// Corrupts an item.
///
/// # Errors
///
/// If it is a Remnant, or may be one.
pub fn corrupt(item: &mut Item, corruption: CorruptedState) -> Result<(), Refusal> {
    if item.try_get::<RemnantItemState>()?.is_some() {
        return Err(Refusal::CorruptedRemnant);
    }
    item.add(corruption)?;
    Ok(())
}

/// Makes a Remnant of an item.
///
/// # Errors
///
/// If it is corrupted, or may be.
pub fn make_remnant(item: &mut Item, remnant: RemnantItemState) -> Result<(), Refusal> {
    if item.try_get::<CorruptedState>()?.is_some_and(|state| state.corrupted) {
        return Err(Refusal::CorruptedRemnant);
    }
    item.add(remnant)?;
    Ok(())
}
