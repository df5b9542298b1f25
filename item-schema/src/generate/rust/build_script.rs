use std::path::Path;

use crate::Contract;

/// In a `build.rs`, generates the Rust types of the schema folder `dir` as `items.rs` in `OUT_DIR`.
///
/// Cargo runs it again when a schema changes. A fault in the folder fails the build, with the file
/// and the place in it.
///
/// ```no_run
/// item_schema::generate_rust("schemas");
/// ```
///
/// The crate then takes the types in with
/// `mod items { include!(concat!(env!("OUT_DIR"), "/items.rs")); }`.
///
/// # Panics
///
/// Outside a build script, where there is no `OUT_DIR`.
pub fn generate_rust(dir: impl AsRef<Path>) {
    generate_rust_except(dir, [""; 0]);
}

/// As [`generate_rust`], without the modules and fragments of these names, which another crate
/// declares. A name that the folder lacks is ignored.
///
/// With that crate as a build-dependency, the build script's own registry has just those names:
///
/// ```no_run
/// # extern crate item_core as item_inventory;
/// use item_inventory as _;
///
/// item_schema::generate_rust_except("schemas", item_core::Registry::global()?.names());
/// # Ok::<(), item_core::RegistryError>(())
/// ```
///
/// # Panics
///
/// Outside a build script, where there is no `OUT_DIR`.
pub fn generate_rust_except(
    dir: impl AsRef<Path>,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) {
    let dir = dir.as_ref();
    let out = std::env::var_os("OUT_DIR").expect("`generate_rust` is for a build script");
    println!("cargo::rerun-if-changed={}", dir.display());
    let names = Vec::from_iter(names.into_iter().map(|name| name.as_ref().to_owned()));
    let written = Contract::read(dir)
        .and_then(|contract| super::rust(&contract, &names)?.write(out.as_ref()));
    if let Err(error) = written {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}
