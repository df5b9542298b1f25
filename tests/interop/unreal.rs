//! From an Unreal client's headers to a row in PostgreSQL, and from a contract to a C++ compiler.

use std::fs;
use std::path::Path;
use std::process::Command;

use item_schema::generate::{self, Header};
use item_schema::import::{Import, Role, Structs, import_headers};
use item_schema::{ClientKind, Contract};
use serde_json::json;
use tempfile::TempDir;

use crate::backend::Backend;
use crate::tools::{Database, run};
use crate::typescript::project::Project;

/// The modules in the headers, and one that starts at version 2.
fn imported(source: &str, base: &str) -> Contract {
    let schemas = TempDir::new().unwrap();
    let imported =
        import_headers(Path::new(source), Structs::DerivedFrom(base), Role::Module, schemas.path());
    imported.unwrap().write().unwrap();
    let late = Import { name: "Late", role: Role::Module, version: Some(2), pointer: "" };
    let schema = r#"{"properties": {"wins": {"type": "boolean"}}}"#.as_bytes();
    late.run(Path::new("late.json"), schema, schemas.path()).unwrap().write().unwrap();
    Contract::read(&schemas).unwrap().add_client("1.0", ClientKind::Unreal, None).unwrap();
    Contract::read(&schemas).unwrap()
}

/// An entry of the module whose first version is 2.
fn late(version: u8) -> String {
    json!([{"StructName": "Late", "Data": {"schemaVersion": version}}]).to_string()
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn an_open_reader_flags_a_version_below_the_first() {
    let contract = imported("../examples/unreal/Source", "FItemInstanceStateModule");
    let project = Project::with_relay([("late", &contract)].into_iter());
    project.compile(json!({}));
    let outcomes = project.relay("late", "Open", &[1, 2, 3].map(late));
    let statuses = Vec::from_iter(outcomes.iter().map(|outcome| &outcome.entries[0].status));
    assert_eq!(statuses, ["invalid", "read", "carried"]);
}

#[test]
#[ignore = "needs .NET and PostgreSQL"]
fn what_the_converter_writes_is_stored_where_a_query_finds_it() {
    let contract = imported("../examples/unreal/Source", "FItemInstanceStateModule");
    let (database, save) =
        (Database::new("unreal"), include_str!("../../examples/unreal/save.json"));
    database.store(&[save.replace('\t', "")]);
    let backend = Backend::on(&Backend::built_on("UnrealBackend", &contract), &database);
    let flags = |handle: u8, save: &str| {
        let body = json!({"sent": "[]", "modules": save}).to_string();
        let (status, answer) = backend.post(&format!("/clients/1.0/items/{handle}"), &body);
        assert_eq!(status, 200, "{answer}");
        answer["flags"].clone()
    };
    assert_eq!(
        [flags(2, save), flags(3, &save.replace("Awakened", "Sealed"))],
        [json!([]), json!([])]
    );
    let cheat = flags(4, &save.replace(r#""tier": 2"#, r#""tier": 11"#));
    assert_eq!(cheat[0]["path"], "echoMods[0].rolledModifier.tier");
    assert_eq!(backend.post("/items/2/trade", &database.lists()[1]).0, 200);

    let flags = |version| backend.post("/items/5/save", &late(version)).1["flags"].clone();
    assert_eq!((&flags(1)[0]["path"], flags(3)), (&json!("schemaVersion"), json!([])));

    let data = json!({"state": "Awakened", "kills": {"Foe.Undead": 15}, "echoMods": [{"rolledModifier": {"value": 12.1}}]});
    let wanted = json!([{"StructName": "RemnantItemState", "Data": data}]);
    assert_eq!(
        database.query(&format!(
            "SELECT handle FROM persistence_items WHERE state_modules @> '{wanted}'"
        )),
        "2"
    );
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_compiler_accepts_the_generated_header() {
    let base = "struct FModuleBase { int32 SchemaVersion = 1; };";
    let example = Contract::read("../schemas").unwrap();
    let with_variants = ["NestedContainer", "Usable"].map(String::from);
    let cases = [
        (
            imported("headers", "FModuleBase"),
            Header { api: Some("GAME_API"), base: Some("FModuleBase"), ..Header::default() },
        ),
        (example, Header { except: &with_variants, ..Header::default() }),
    ];
    for (contract, header) in cases {
        let out = TempDir::new().unwrap();
        generate::unreal(&contract, &header).unwrap().write(out.path()).unwrap();
        fs::create_dir(out.path().join("UObject")).unwrap();
        fs::create_dir(out.path().join("Misc")).unwrap();
        for file in [
            "Misc/EngineVersionComparison.h",
            "ItemContract.generated.h",
            "GameplayTagContainer.h",
            "UObject/PrimaryAssetId.h",
            "UObject/SoftObjectPath.h",
        ] {
            fs::write(out.path().join(file), "").unwrap();
        }
        fs::write(out.path().join("ModuleBase.h"), base).unwrap();

        let values: String = contract.modules().map(|name| format!("F{name} A{name};\n")).collect();
        let mut compiler = Command::new("g++");
        compiler
            .args([
                "-std=c++20",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-fsyntax-only",
                "-Iinterop/unreal",
                "-I",
            ])
            .arg(out.path());
        run(compiler.args(["-xc++", "-"]), &format!("#include \"ItemContract.h\"\n{values}"));
    }
}
