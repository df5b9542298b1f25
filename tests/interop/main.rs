//! The tests that need more than Rust. `tests/interop/run` provides it, and runs them.

mod backend;
mod csharp;
mod dotnet;
mod jsonb;
mod released;
mod sql;
mod sql_law;
mod tools;
mod typescript;
mod unreal;
mod validators;
