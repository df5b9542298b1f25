//! Writes a module of Rust for each contract of the corpus, and `registries()`, which lists them.

use std::fs;
use std::path::PathBuf;

use item_conformance::{Folder, contracts};
use item_schema::Contract;
use item_schema::generate;

fn main() {
    println!("cargo::rerun-if-changed=../contracts");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    let (mut modules, mut registries) = (String::new(), String::new());
    for Folder { name, path } in contracts() {
        let contract = Contract::read(path).unwrap_or_else(|error| panic!("{error}"));
        generate::rust(&contract, &[]).unwrap().write(&out.join(&name)).unwrap();
        let file = out.join(&name).join("items.rs");
        modules += &format!("pub mod {name} {{ include!({file:?}); }}\n");

        let calls = contract.modules().map(|module| format!(".module::<{name}::{module}>()"));
        let calls: String = calls.collect();
        registries += &format!("({name:?}, Registry::builder(){calls}.build().unwrap()),");
    }
    let list = format!("fn registries() -> Vec<(&'static str, Registry)> {{ vec![{registries}] }}");
    fs::write(out.join("contracts.rs"), modules + &list).unwrap();
}
