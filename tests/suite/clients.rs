//! Recording client builds, serving them, and what the check says of them.

use std::fs;
use std::path::Path;

use item_schema::{ClientKind, ClientSave, Contract, MergeError, Rollback, Validator};
use item_tests::clients::{answer, conform, contract};
use serde_json::{Value, json};
use tempfile::TempDir;

#[test]
fn rust_conforms() {
    let contract = contract();
    conform(|all| {
        all.iter().map(|one| answer(&contract.client(&one.client).unwrap(), one)).collect()
    });
}

/// Writes a version of the module `M`, whose keys are all required.
fn write(folder: &Path, version: u8, keys: Value, steps: Value) {
    let (folder, required) =
        (folder.join("modules/M"), Vec::from_iter(keys.as_object().unwrap().keys()));
    let schema = json!({"type": "object", "properties": keys, "required": required, "additionalProperties": false});
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("v{version}.schema.json")), schema.to_string()).unwrap();
    if version > 1 {
        fs::write(
            folder.join(format!("v{version}.migration.json")),
            json!({"steps": steps}).to_string(),
        )
        .unwrap();
    }
}

/// A folder with these keys at version 1 and the client `first`, and the contract that it then has.
fn released(keys: Value) -> (TempDir, Contract) {
    let folder = TempDir::new().unwrap();
    write(folder.path(), 1, keys, Value::Null);
    Contract::read(&folder).unwrap().add_client("first", ClientKind::Unreal, None).unwrap();
    let contract = Contract::read(&folder).unwrap();
    (folder, contract)
}

fn hidden(folder: &TempDir, released: &Contract) -> Vec<String> {
    let report = Contract::read(folder).unwrap().check(released);
    let found = report.changes().iter().filter(|change| change.rule() == "hidden-from-client");
    found
        .map(|change| {
            format!("{} {}: {}", change.module().unwrap(), change.path(), change.message())
        })
        .collect()
}

fn variants(names: &[&str]) -> Value {
    json!({"kind": {"type": "string", "enum": names}})
}

fn number(min: i64, max: i64) -> Value {
    json!({"type": "integer", "minimum": min, "maximum": max})
}

#[test]
fn the_check_names_the_builds_that_a_new_variant_hides_an_entry_from() {
    let (folder, first) = released(variants(&["A", "B"]));
    write(folder.path(), 1, variants(&["A", "B", "C"]), Value::Null);
    Contract::read(&folder).unwrap().add_client("second", ClientKind::Unreal, None).unwrap();
    assert_eq!(
        hidden(&folder, &first),
        ["M kind: an entry will be hidden from the client first, since they lack a variant"]
    );

    let second = Contract::read(&folder).unwrap();
    assert_eq!(hidden(&folder, &second), [""; 0]);
    write(folder.path(), 1, variants(&["A", "B", "C", "D"]), Value::Null);
    assert_eq!(hidden(&folder, &second).len(), 2);
}

#[test]
fn the_check_says_when_every_entry_is_hidden_and_is_silent_on_a_number() {
    let (folder, first) = released(json!({"a": number(0, 9), "b": number(0, 9)}));
    write(
        folder.path(),
        2,
        json!({"a": number(0, 9000), "b": number(0, 99)}),
        json!([{"op": "scale", "path": "a", "by": 1000}]),
    );
    assert_eq!(hidden(&folder, &first), [""; 0]);

    for (steps, cause) in [
        (json!([{"op": "remove", "path": "b"}]), "restore"),
        (
            json!([{"op": "remove", "path": "b"}, {"op": "scale", "path": "a", "by": 2}]),
            "b: expected an integer",
        ),
        (json!([{"op": "hook", "name": "f"}]), "has no `down`"),
    ] {
        write(folder.path(), 2, json!({"a": number(0, 99)}), steps);
        let hidden = hidden(&folder, &first);
        assert!(hidden.len() == 1 && hidden[0].contains(cause), "{hidden:?}");
    }

    write(
        folder.path(),
        2,
        json!({"a": number(0, 9)}),
        json!([{"op": "remove", "path": "b", "restore": 0}]),
    );
    fs::create_dir(folder.path().join("modules/N")).unwrap();
    fs::copy(
        folder.path().join("modules/M/v1.schema.json"),
        folder.path().join("modules/N/v1.schema.json"),
    )
    .unwrap();
    assert_eq!(
        hidden(&folder, &first),
        ["N : an entry will be hidden from the client first, since it is new"]
    );
}

#[test]
fn each_kind_of_number_is_shown_as_the_nearest() {
    let keys = |max: i64, step: i64| {
        let (float, stepped) = (
            json!({"type": "number", "minimum": -max, "maximum": max}),
            json!({"type": "integer", "minimum": -max, "maximum": max, "multipleOf": step}),
        );
        json!({"whole": number(-max, max), "float": float, "stepped": {"type": "array", "items": stepped}})
    };
    let (folder, _) = released(keys(12, 5));
    write(folder.path(), 1, keys(100, 1), Value::Null);
    let list = |data: Value| json!([{"StructName": "M", "Data": data}]);
    let stored = list(json!({"whole": -50, "float": 12.5, "stepped": [-99, -8, 2, 3, 13]}));
    let served = Contract::read(&folder)
        .unwrap()
        .client("First")
        .unwrap()
        .serve(stored.to_string())
        .unwrap();
    let nearest =
        json!({"schemaVersion": 1, "whole": -12, "float": 12.0, "stepped": [-10, -10, 0, 5, 10]});
    assert_eq!(serde_json::from_str::<Value>(served.json()).unwrap(), list(nearest));
}

#[test]
fn a_record_is_not_replaced_and_holds_its_version_to_what_the_build_saves() {
    let (folder, first) = released(variants(&["A", "B"]));
    first.add_client("first", ClientKind::Unreal, None).unwrap();
    for name in ["../up", "", ".hidden", "NUL"] {
        assert!(first.add_client(name, ClientKind::Unreal, None).is_err(), "{name}");
    }
    write(folder.path(), 1, variants(&["A", "B", "C"]), Value::Null);
    let error =
        Contract::read(&folder).unwrap().add_client("FIRST", ClientKind::Unreal, None).unwrap_err();
    assert!(error.to_string().contains("this name is taken"), "{error}");

    write(folder.path(), 1, variants(&["A"]), Value::Null);
    let error = Contract::read(&folder).unwrap_err();
    assert!(
        error.to_string().contains("breaking[client-broken] M: kind: the client first"),
        "{error}"
    );
    Contract::remove_client(&folder, "first").unwrap();
    assert_eq!(Contract::read(&folder).unwrap().clients().count(), 0);
    assert!(Contract::remove_client(&folder, "first").is_err());
}

#[test]
fn a_build_of_a_later_contract_is_refused() {
    let ((folder, contract), (later, _)) =
        (released(variants(&["A"])), released(variants(&["A", "B"])));
    assert!(contract.add_client("later", ClientKind::Unreal, later.path().to_str()).is_err());
    write(later.path(), 2, variants(&["A", "B"]), json!([]));
    let error =
        contract.add_client("later", ClientKind::Unreal, later.path().to_str()).unwrap_err();
    assert!(error.to_string().contains("this build knows version 2 of M"), "{error}");
    assert_eq!(Vec::from_iter(Contract::read(&folder).unwrap().clients()), ["first"]);
}

#[test]
fn null_is_a_stored_list_and_no_save() {
    let client = contract().client("new").unwrap();
    assert_eq!(client.serve("null").unwrap().json(), "[]");
    let merge = |stored: &str, sent, incoming| client.merge(stored, ClientSave { sent, incoming });
    assert!(
        merge("null", "[]", r#"[{"StructName": "Note", "Data": {"text": ""}}]"#)
            .unwrap()
            .is_changed()
    );
    assert!(matches!(merge("[]", "[]", "null"), Err(MergeError::Incoming(_))));
    assert!(matches!(merge("[]", "", "[]"), Err(MergeError::Sent(_))));
    assert!(matches!(merge("{}", "[]", "[]"), Err(MergeError::Stored(_))));
}

#[test]
fn an_entry_that_mixes_versions_is_flagged_in_the_mode_for_saves() {
    let validator = Validator::new(&contract()).open(true).lenient(true);
    for (version, key) in [(2, "window"), (1, "windowMs")] {
        let list = json!([{"structName": "Binding", "data": {"owner": "7", key: 0, "schemaVersion": version}}]);
        let verdict = validator.validate(list.to_string());
        assert_eq!(
            Vec::from_iter(verdict.findings().map(|one| (one.rule(), one.path()))),
            [("mixed-versions", key)]
        );
        let rolled_back =
            Rollback::new(&contract(), &contract()).unwrap().migrate(list.to_string());
        assert!(rolled_back.unwrap().unmigrated()[0].message().contains(key));
    }
}

#[test]
fn a_module_with_a_secret_is_neither_sent_nor_changed() {
    use item_core::{Registry, StateModule};

    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false, visible = "server")]
    struct Watched;

    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct Hex {
        #[item(visible_if = is_known)]
        power: u8,
        is_known: bool,
    }

    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct Shiny;

    let (folder, types) = (TempDir::new().unwrap(), Registry::builder().module::<Watched>());
    item_schema::Exporter::new(&types.module::<Hex>().module::<Shiny>().build().unwrap())
        .export(&folder)
        .unwrap();
    Contract::read(&folder).unwrap().add_client("first", ClientKind::Exact, None).unwrap();
    let client = Contract::read(&folder).unwrap().client("first").unwrap();

    let entry =
        |name, keys| format!(r#"{{"StructName":"{name}","Data":{{"schemaVersion":1{keys}}}}}"#);
    let (shiny, hex) = (entry("Shiny", ""), entry("Hex", r#","power":42,"isKnown":false"#));
    let (stored, sent) =
        (format!("[{},{hex},{shiny}]", entry("Watched", "")), format!("[{shiny}]"));
    assert_eq!(client.serve(&stored).unwrap().json(), sent);
    let incoming = format!("[{},{shiny}]", hex.replace("42", "0"));
    let merged = client.merge(&stored, ClientSave { sent, incoming }).unwrap();
    assert_eq!((merged.json(), merged.findings().len()), (&*stored, 1));
}

#[test]
fn an_older_build_does_not_get_a_restricted_part_inside_its_parent() {
    let part =
        json!({"type": "object", "properties": {"n": {"type": "boolean"}}, "required": ["n"]});
    let (folder, _) = released(json!({"part": part}));
    write(folder.path(), 2, json!({}), json!([{"op": "split", "path": "part", "into": "Part"}]));
    fs::create_dir(folder.path().join("modules/Part")).unwrap();
    fs::write(folder.path().join("modules/Part/v1.schema.json"), part.to_string()).unwrap();
    let served = |restricted: &str| {
        fs::write(folder.path().join("restricted.json"), restricted).unwrap();
        let stored = r#"[{"StructName": "M", "Data": {"part": {"n": true}}}]"#;
        Contract::read(&folder)
            .map(|own| own.client("first").unwrap().serve(stored).unwrap().json().to_owned())
    };
    assert!(served("[]").unwrap().contains("true"));
    assert_eq!(served(r#"["Part"]"#).unwrap(), "[]");
    assert!(served(r#"["Pard"]"#).unwrap_err().to_string().contains("did you mean Part?"));
}

#[test]
fn a_secret_inside_a_foreign_value_restricts_its_module() {
    use item_core::{ItemData, Registry, StateModule};

    #[derive(Clone, Debug, PartialEq, ItemData)]
    struct Clue {
        #[item(visible = "server")]
        answer: u8,
    }

    #[derive(
        Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
    )]
    struct Outside<T> {
        inner: Vec<T>,
    }

    #[derive(Clone, Debug, PartialEq, ItemData)]
    struct Between {
        #[item(foreign)]
        outside: Outside<Clue>,
    }

    macro_rules! modules {
        ($($name:ident($inner:ty))*) => {{
            $(#[derive(Clone, Debug, PartialEq, StateModule)]
            #[item(register = false)]
            struct $name {
                #[item(foreign)]
                outside: Outside<$inner>,
            })*
            Registry::builder()$(.module::<$name>())*.build().unwrap()
        }};
    }

    let (folder, types) = (TempDir::new().unwrap(), modules!(Near(Clue) Deep(Between) Plain(u8)));
    item_schema::Exporter::new(&types).export(&folder).unwrap();
    assert_eq!(Vec::from_iter(Contract::read(&folder).unwrap().restricted()), ["Deep", "Near"]);
}

#[test]
fn a_part_of_a_restricted_module_is_restricted_and_the_check_tells_of_each_change() {
    let part =
        json!({"type": "object", "properties": {"n": {"type": "boolean"}}, "required": ["n"]});
    let (folder, _) = released(json!({"part": part}));
    let with = |restricted: &str| {
        fs::write(folder.path().join("restricted.json"), restricted).unwrap();
        Contract::read(&folder).unwrap()
    };
    let rules = |new: &Contract, old| {
        Vec::from_iter(new.check(old).changes().iter().map(|one| one.rule().to_owned()))
    };
    let (open, closed) = (with("[]"), with(r#"["M"]"#));
    assert_eq!(
        [rules(&open, &closed), rules(&closed, &open)],
        [["secret-shown"], ["hidden-from-client"]]
    );

    write(folder.path(), 2, json!({}), json!([{"op": "split", "path": "part", "into": "Part"}]));
    fs::create_dir(folder.path().join("modules/Part")).unwrap();
    fs::write(folder.path().join("modules/Part/v1.schema.json"), part.to_string()).unwrap();
    assert!(with(r#"["M"]"#).restricted().eq(["M", "Part"]));
    assert!(with(r#"["M", "!Part"]"#).restricted().eq(["M"]));
}
