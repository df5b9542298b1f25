//! What other projects' tools make of `items gen openapi`.

use std::path::{Path, PathBuf};
use std::process::Command;

use item_schema::Contract;
use item_schema::generate;
use item_tests::awkward::AWKWARD;
use item_tests::by_hand::BY_HAND;
use item_tests::rules::kit_folder;
use item_tests::{CONTRACT, exported};
use serde_json::json;
use tempfile::TempDir;

use crate::tools::run;
use crate::typescript::project::Project;

fn contracts() -> [Contract; 3] {
    [Contract::read("../schemas").unwrap(), CONTRACT.clone(), Contract::read(kit_folder()).unwrap()]
}

fn document(contract: &Contract, folder: &Path) -> PathBuf {
    generate::openapi(contract).write(folder).unwrap().written.remove(0)
}

/// Each module's name, and a list of it on one line.
fn samples(contract: &Contract) -> Vec<(&str, String)> {
    contract
        .modules()
        .map(|name| (name, contract.sample(name).unwrap().replace('\n', "")))
        .collect()
}

#[test]
#[ignore = "needs Python and openapi-spec-validator"]
fn the_document_is_valid() {
    let odd = [Contract::read(exported(&AWKWARD)).unwrap(), BY_HAND.clone(), Contract::default()];
    for contract in contracts().iter().chain(&odd) {
        let folder = TempDir::new().unwrap();
        let file = document(contract, folder.path());
        run(Command::new("openapi-spec-validator").arg(&file), "");
        let document: serde_json::Value =
            serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        for name in document["components"]["schemas"].as_object().unwrap().keys() {
            assert!(
                name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'),
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs Python and datamodel-code-generator"]
fn python_gets_a_typed_union() {
    for contract in &contracts() {
        let folder = TempDir::new().unwrap();
        let mut generator = Command::new("datamodel-codegen");
        generator.args([
            "--input-file-type",
            "openapi",
            "--output-model-type",
            "pydantic_v2.BaseModel",
        ]);
        generator.arg("--input").arg(document(contract, folder.path()));
        run(generator.arg("--output").arg(folder.path().join("models.py")), "");

        let (names, mut lists): (Vec<_>, Vec<_>) = samples(contract).into_iter().unzip();
        lists.push(lists[0].replace(r#""schemaVersion": "#, r#""schemaVersion": 9"#));
        let mut python = Command::new("python3");
        let classes = run(
            python.arg("interop/python_models.py").env("PYTHONPATH", folder.path()),
            &lists.join("\n"),
        );
        // A module that is also a field has a second class, with its version.
        let classes = classes.replace("NestedData", "Nested");
        assert_eq!(
            Vec::from_iter(classes.lines()),
            [names, vec!["refused at schemaVersion"]].concat()
        );
    }
}

#[test]
#[ignore = "needs Node, tsc and openapi-typescript"]
fn typescript_gets_a_typed_union() {
    let project = Project::new("module");
    for (index, contract) in contracts().iter().enumerate() {
        let folder = TempDir::new().unwrap();
        let mut generator = Command::new("node");
        generator.arg("interop/node_modules/openapi-typescript/bin/cli.js");
        project.write(
            &format!("api{index}.ts"),
            &run(generator.arg(document(contract, folder.path())), ""),
        );

        let mut code = format!(
            "import type {{ components }} from './api{index}.js';\ntype Types = components['schemas'];\n"
        );
        for (name, list) in samples(contract) {
            code += &format!(
                "export const of{name}: Types['StateModules'] = {list};
                 export const as{name} = (entry: Types['StateModule']): Types['{name}'] | null => entry.StructName === '{name}' ? entry.Data : null;
                 // @ts-expect-error
                 export const no{name}: Types['StateModule'] = {{StructName: '{name}', Data: {{schemaVersion: 99}}}};\n"
            );
        }
        project.write(&format!("use{index}.ts"), &code);
    }
    project.compile(json!({"noEmit": true, "noUnusedLocals": false}));
}
