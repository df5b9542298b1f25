//! The inventory, through its public interface.

mod common;
mod containers;
mod events;
mod exchanges;
mod fragments;
mod model;
mod network;
mod operations;
mod packets;
mod panics;
mod recovery;
mod replicas;
mod requests;
mod saves;
mod soak;
mod spending;
mod stacks;
