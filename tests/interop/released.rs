//! The C# and TypeScript that was written against the release, with today's generated code.

use item_schema::__internal::generate;
use item_schema::Contract;
use serde_json::json;

use crate::backend::Backend;
use crate::dotnet::{Program, folder};
use crate::tools::run;
use crate::typescript::project::Project;

const REMNANT: &str = include_str!("../released/0.1/examples/remnant/payload.json");

fn contract(name: &str) -> Contract {
    Contract::read(format!("released/0.1/schemas/{name}")).unwrap()
}

/// Builds a project with the C# of each contract, in its namespace.
fn built(project: &str, contracts: &[(&str, &str)]) -> Program {
    let generated = folder(project).join("generated");
    for (name, namespace) in contracts {
        generate::csharp(&contract(name), namespace).unwrap().write(&generated.join(name)).unwrap();
    }
    let property = format!("-p:Generated={}", generated.display());
    Program::build(&format!("interop/released/{project}.csproj"), &[&property])
}

#[test]
#[ignore = "needs .NET"]
fn the_releases_csharp_passes_its_checks() {
    let contracts = [("fields", "Every"), ("corners", "Corners"), ("awkward", "Awkward")];
    let passed = run(&mut built("ReleasedChecks", &contracts).command(), "");
    assert_eq!(passed.lines().count(), 5, "{passed}");
}

#[test]
#[ignore = "needs .NET"]
fn the_releases_backend_takes_a_trade_and_refuses_a_cheat() {
    let backend = Backend::of(&built("ReleasedBackend", &[("example", "Game.Items")]));
    assert_eq!(backend.post("/trade", REMNANT).0, 200);
    assert_eq!(backend.post("/trade", &REMNANT.replace("Awakened", "Woken")).0, 422);
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn the_releases_typescript_passes_its_tests() {
    let project = Project::new("module");
    for (folder, name) in [("fields", "fields"), ("example", "example"), ("items", "example")] {
        project.generate(folder, &contract(name));
    }
    let (manual, list) = (include_str!("../released/0.1/usage/manual.ts"), json!(REMNANT));
    project
        .write("manual.ts", &format!("{manual}console.log(trade(save({list})), reset({list}));"));
    project.passes(include_str!("../released/0.1/usage/usage.ts"));
    assert!(run(&mut project.node("manual.js"), "").starts_with("true ["));
}
