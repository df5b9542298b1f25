//! The tests that need more than Rust. `tests/interop/run` provides it, and runs them.

mod backend;
mod catalog;
mod csharp;
mod differential;
mod dotnet;
mod jsonb;
mod openapi;
mod python;
mod rollout;
mod rules;
mod sql;
mod sql_law;
mod targets;
mod tools;
mod typescript;
mod unreal;
mod validators;
