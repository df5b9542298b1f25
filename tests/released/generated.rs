//! The Rust that the release generated, which a game may have committed, still compiles.
#![expect(dead_code, reason = "it is only compiled")]

#[rustfmt::skip]
#[path = "0.1/generated/awkward/items.rs"]
mod awkward;
#[rustfmt::skip]
#[path = "0.1/generated/example/items.rs"]
mod example;

fn main() {}
