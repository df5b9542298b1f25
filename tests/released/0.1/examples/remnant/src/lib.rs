//! A small game about Remnants: sealed items that awaken once their Desire is met.
//!
//! A new module takes one file and its `mod` line here.

pub mod awakening;
pub mod corrupted;
pub mod crafting;
pub mod fractured;
pub mod game;
pub mod modifier;
pub mod relic;
pub mod remnant;
pub mod veiled;
