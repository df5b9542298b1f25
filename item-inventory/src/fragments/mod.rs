//! The fragments that the inventory acts on. In a definition file, each goes by its name without
//! `Fragment`.
//!
//! They are made with the public derive, so a game's own can do whatever these can.

mod carrying;
mod looks;
mod using;
mod wearing;

pub use self::carrying::*;
pub use self::looks::*;
pub use self::using::*;
pub use self::wearing::*;
