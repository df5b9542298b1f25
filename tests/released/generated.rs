//! The Rust that the release generated, which a game may have committed, still compiles.
#![allow(
    dead_code,
    clippy::enum_variant_names,
    reason = "it is only compiled, and its types are private here"
)]

#[rustfmt::skip]
#[path = "0.1/generated/awkward/items.rs"]
mod awkward;
#[rustfmt::skip]
#[path = "0.1/generated/example/items.rs"]
mod example;

fn main() {}
