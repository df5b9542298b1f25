//! What a release wrote still opens whole.

mod files;
mod keepers;
mod stored;
mod tables;
#[expect(dead_code, reason = "the interop suite uses the rest")]
#[path = "../../interop/tools.rs"]
mod tools;
