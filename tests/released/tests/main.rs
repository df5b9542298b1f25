//! What a release wrote still opens whole, and what was written against it still works.

mod accessors;
mod programs;
mod stored;
mod tables;
#[expect(dead_code, reason = "the interop suite uses the rest")]
#[path = "../../interop/tools.rs"]
mod tools;
