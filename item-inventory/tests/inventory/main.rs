//! The inventory, through its public interface.

mod aliases;
mod common;
mod containers;
mod events;
mod exchanges;
mod files;
mod fragments;
mod handles;
mod large;
mod model;
mod network;
mod operations;
mod packets;
mod panics;
mod recovery;
mod replicas;
mod requests;
mod rollbacks;
mod saves;
mod shared_state;
mod soak;
mod sockets;
mod spending;
mod stacks;
