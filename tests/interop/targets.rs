//! The oldest compilers that the crates name, on Windows and in WebAssembly.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::run;

const WINDOWS: &str = "x86_64-pc-windows-msvc";
const WASM: &str = "wasm32-unknown-unknown";

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where `tests/interop/run --platforms` has put the Rust that this manifest names.
fn toolchain(manifest: &str) -> PathBuf {
    let manifest = std::fs::read_to_string(workspace().join(manifest)).unwrap();
    let version = manifest.lines().find_map(|line| line.strip_prefix("rust-version = "));
    workspace().join(format!("target/interop/rust-{}", version.unwrap().trim_matches('"')))
}

/// Runs that toolchain's Cargo. A warning is a failure.
fn cargo(toolchain: &Path, arguments: &str) {
    let path = format!("{}/bin:{}", toolchain.display(), std::env::var("PATH").unwrap());
    let mut cargo = Command::new(toolchain.join("bin/cargo"));
    cargo.args(arguments.split(' ')).current_dir(workspace()).env("PATH", path);
    cargo.env("RUSTC", toolchain.join("bin/rustc")).env("RUSTFLAGS", "-D warnings");
    run(cargo.env("CARGO_TARGET_DIR", toolchain.join("target")), "");
}

#[test]
#[ignore = "needs older compilers"]
fn each_crate_checks_for_windows_with_the_oldest_rust_that_it_names() {
    let packages = "-p item-cli -p item-core -p item-inventory -p item-schema";
    cargo(&toolchain("Cargo.toml"), &format!("check --target {WINDOWS} {packages} --all-features"));
    let with_sqlx = toolchain("item-postgres/Cargo.toml");
    cargo(&with_sqlx, &format!("check --target {WINDOWS} -p item-postgres"));
}

#[test]
#[ignore = "needs an older compiler and Node"]
fn an_inventory_a_server_and_a_replica_run_in_webassembly_with_no_imports() {
    let toolchain = toolchain("Cargo.toml");
    cargo(&toolchain, &format!("build --target {WASM} -p arpg"));
    // A later compiler has more warnings for what the derives emit.
    cargo(&self::toolchain("item-postgres/Cargo.toml"), &format!("check --target {WASM} -p arpg"));
    let script = "const bytes = require('fs').readFileSync(process.argv[1]);
        const game = new WebAssembly.Instance(new WebAssembly.Module(bytes), {});
        console.log(game.exports.main(0, 0));";
    let module = toolchain.join(format!("target/{WASM}/debug/arpg.wasm"));
    assert_eq!(run(Command::new("node").args(["-e", script]).arg(module), ""), "0\n");
}
