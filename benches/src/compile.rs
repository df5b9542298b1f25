//! The time to compile 200 types: debug, with dependencies built, not incremental.

use std::fs;
use std::process::Command;

use crate::measure::{Table, Target, output, race, workspace};

/// Groups of an enum, a nested struct and two modules.
fn source(data: &str, module: &str, options: &str, limit: &str) -> String {
    let group = |n| {
        let module = |name: &str| {
            format!(
                "/// A module.
                #[derive(Clone, Debug, PartialEq, {module})] {options}
                pub struct {name}{n} {{
                    /// The stage.
                    pub stage: Stage{n},
                    pub rolls: Vec<Roll{n}>,
                    pub best_roll: Option<Roll{n}>,
                    pub owner_name: String,
                    pub kill_count: u32,
                    pub is_active: bool,
                }}"
            )
        };
        format!(
            "#[derive(Clone, Debug, PartialEq, {data})]
            pub enum Stage{n} {{ Sealed, Stirring, Awakened }}
            /// A roll.
            #[derive(Clone, Debug, PartialEq, {data})] {options}
            pub struct Roll{n} {{ pub modifier_id: String, {limit} pub tier: u8, pub value: f32 }}
            {}\n{}\n",
            module("Relic"),
            module("Charm"),
        )
    };
    (0..50).map(group).collect()
}

/// Makes a crate, and returns a job that compiles it afresh.
fn project(name: &'static str, dependencies: &str, source: String) -> impl FnMut() + use<> {
    let folder = workspace().join("target/compile-bench").join(name);
    fs::create_dir_all(folder.join("src")).unwrap();
    let manifest = format!(
        "[workspace]\n[package]\nname = {name:?}\nedition = \"2024\"\n[dependencies]\n{dependencies}"
    );
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    let build = move || {
        fs::write(folder.join("src/lib.rs"), &source).unwrap();
        output(
            Command::new("cargo")
                .args(["build", "--target-dir", "../target"])
                .env("CARGO_INCREMENTAL", "0")
                .current_dir(&folder),
        );
    };
    build();
    build
}

pub fn run(table: &mut Table) {
    let ours = source("item_core::ItemData", "item_core::StateModule", "", "#[item(max = 10)]");
    let derives = "serde::Serialize, serde::Deserialize, schemars::JsonSchema";
    let theirs = source(
        derives,
        derives,
        r#"#[serde(rename_all = "camelCase")]"#,
        "#[schemars(range(max = 10))]",
    );

    let mut ours = project("ours", r#"item-core = { path = "../../../item-core" }"#, ours);
    let mut theirs = project(
        "theirs",
        "serde = { version = \"1\", features = [\"derive\"] }\nschemars = \"1\"",
        theirs,
    );
    let [ours, theirs] = race(3, [&mut ours, &mut theirs]);
    table.ratio(
        "compile 200 types",
        ours,
        ("serde and schemars derives", theirs),
        Target::AtMost(1.0),
    );
}
