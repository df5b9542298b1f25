//! Writes each test contract and its Rust to `OUT_DIR`, and `contracts()`, which lists them.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use item_schema::generate;
use item_schema::{Contract, Exporter};

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap()).join("contracts");
    _ = fs::remove_dir_all(&out);
    let mut builds = vec![
        ("every_type".to_owned(), vec![item_tests::REGISTRY.clone()]),
        ("awkward".to_owned(), vec![item_tests::awkward::AWKWARD.clone()]),
    ];
    let histories = item_test_shapes::histories().into_iter();
    builds.extend(histories.map(|builds| (builds.name.to_lowercase(), builds.registries)));

    let mut folders = Vec::new();
    for (name, registries) in builds {
        let folder = out.join(&name);
        registries.iter().for_each(|registry| _ = Exporter::new(registry).export(&folder).unwrap());
        folders.push((name, folder));
    }
    println!("cargo::rerun-if-changed=by_hand");
    folders.push(("by_hand".to_owned(), fs::canonicalize("by_hand").unwrap()));

    let (mut code, mut listed) = (String::new(), String::new());
    for (name, folder) in folders {
        let source = out.join(format!("{name}_source"));
        generate::rust(&Contract::read(&folder).unwrap(), &[]).unwrap().write(&source).unwrap();
        let file = source.join("items.rs");
        writeln!(code, "pub mod {name} {{ include!({file:?}); }}").unwrap();
        writeln!(
            listed,
            "({name:?}, {folder:?}, Registry::builder(){}.build().unwrap()),",
            registrations(&name, &file)
        )
        .unwrap();
    }
    writeln!(
        code,
        "pub fn contracts() -> Vec<(&'static str, &'static str, Registry)> {{ vec![{listed}] }}"
    )
    .unwrap();
    fs::write(out.join("all.rs"), code).unwrap();
}

/// Several contracts share names, so the global registry is of no use here.
fn registrations(module: &str, file: &Path) -> String {
    let source = fs::read_to_string(file).unwrap();
    let calls =
        [("StateModule)]\n", "module"), ("Fragment)]\n", "fragment")].map(|(derive, method)| {
            let items =
                source.split(derive).skip(1).map(|rest| rest.split_once("pub struct ").unwrap().1);
            let names = items.map(|item| item.split([' ', ';']).next().unwrap());
            names.map(|name| format!(".{method}::<{module}::{name}>()")).collect::<String>()
        });
    calls.concat()
}
