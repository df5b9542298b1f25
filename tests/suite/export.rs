//! Writing the contract folder.

use std::fs;

use item_core::{Fragment, ItemData, Registry, StateModule};
use item_schema::{Contract, Error, Exporter, Validator};
use item_tests::types::{Empty, Nested};
use item_tests::{REGISTRY, exported, list_of, only};
use tempfile::TempDir;

fn refusal(registry: &Registry, folder: &TempDir) -> String {
    Exporter::new(registry).export(folder).unwrap_err().to_string()
}

#[test]
fn output_is_repeatable_and_a_second_export_changes_nothing() {
    let (first, second) = (TempDir::new().unwrap(), exported(&REGISTRY));
    let written = Exporter::new(&REGISTRY).export(&first).unwrap().written().to_vec();
    assert_eq!(written.len(), 12);
    for file in written {
        let twin = second.path().join(file.strip_prefix(&first).unwrap());
        assert_eq!(fs::read(file).unwrap(), fs::read(twin).unwrap());
    }
    assert!(Exporter::new(&REGISTRY).export(&first).unwrap().written().is_empty());
}

#[test]
fn reading_a_contract_gives_the_shapes_that_were_exported() {
    // The shapes are private to a contract, but its debug form shows them whole.
    let read = format!("{:?}", Contract::read(exported(&REGISTRY)).unwrap());
    for info in REGISTRY.types() {
        assert!(
            read.contains(&format!("{:?}", info.described().layout.settled())),
            "{}",
            info.name
        );
    }
}

#[test]
fn a_stale_file_is_named_and_line_ends_are_no_change() {
    let (folder, exporter) = (exported(&REGISTRY), Exporter::new(&REGISTRY));
    let bundle = folder.path().join("state-modules.schema.json");
    let text = fs::read_to_string(&bundle).unwrap();
    let entries = walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let text = fs::read_to_string(file.path()).unwrap();
        fs::write(file.path(), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    }
    exporter.verify(&folder).unwrap();
    exporter.assert_current(&folder);

    fs::write(&bundle, text.replace("1024", "1025")).unwrap();
    assert!(
        matches!(exporter.verify(&folder), Err(Error::Stale { files, .. }) if files == [bundle])
    );
}

#[test]
fn an_empty_registry_is_refused() {
    let empty = Registry::builder().build().unwrap();
    assert!(refusal(&empty, &TempDir::new().unwrap()).contains("use my_game as _;"));
}

#[test]
fn a_name_leaves_the_contract_only_by_retiring_and_never_returns() {
    let both = Registry::builder().module::<Empty>().module::<Nested>().build().unwrap();
    let folder = exported(&both);
    let message = refusal(&only::<Nested>(), &folder);
    assert!(
        message.starts_with("Empty is in the contract") && message.contains("use my_game as _;")
    );

    fs::write(folder.path().join("retired.json"), r#"["Empty"]"#).unwrap();
    assert!(refusal(&only::<Nested>(), &folder).contains("\n  item_core::retire!(\"Empty\");\n"));
    let aware = Registry::builder().module::<Nested>().retire("empty");
    let unlisted = refusal(&aware.clone().retire("Other").build().unwrap(), &folder);
    assert_eq!(unlisted, "Other: the game retires this name, but retired.json does not list it");
    Exporter::new(&aware.build().unwrap()).export(&folder).unwrap();
    assert!(folder.path().join("modules/Empty/v1.schema.json").exists());
    let contract = Contract::read(&folder).unwrap();
    assert!(!Validator::new(&contract).validate(list_of("Empty", "")).is_valid());
    assert!(Validator::new(&contract).open(true).validate(list_of("Empty", "")).is_valid());

    assert!(refusal(&both, &folder).contains("retired.json"));
}

#[test]
fn a_contract_of_fragments_alone_admits_only_the_empty_list() {
    #[derive(Clone, Debug, PartialEq, Fragment)]
    #[item(register = false)]
    struct Lone;
    let folder = exported(&Registry::builder().fragment::<Lone>().build().unwrap());
    let validator = Validator::new(&Contract::read(&folder).unwrap());
    assert!(
        validator.validate("[]").is_valid() && !validator.validate(list_of("Lone", "")).is_valid()
    );
}

#[test]
fn mistakes_that_only_show_at_run_time_stop_the_export() {
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct BadDefault {
        #[item(default, min = 1)]
        level: u8,
    }
    #[derive(Clone, Debug, PartialEq, ItemData)]
    struct Gem;
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct TwoGems {
        mine: Gem,
        theirs: item_tests::types::Gem,
    }
    let folder = TempDir::new().unwrap();
    assert_eq!(
        refusal(&only::<BadDefault>(), &folder),
        "BadDefault: the default of `level` cannot be saved: expected an integer from 1 to 255, found 0"
    );
    assert!(
        refusal(&only::<TwoGems>(), &folder)
            .contains("`item_tests::types::Gem` are both named Gem")
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    // Loading it would make an item that could never be saved again.
    let loaded =
        item_core::StateModules::from_json_with(&only::<BadDefault>(), list_of("BadDefault", ""));
    assert_eq!(loaded.unwrap().held().count(), 1);
}

#[test]
fn a_name_that_windows_reserves_is_refused_unless_it_has_shipped() {
    macro_rules! named {
        ($($options:tt)*) => {{
            #[derive(Clone, Debug, PartialEq, StateModule)]
            #[item(accessor = false, register = false, $($options)*)]
            struct Device;
            Registry::builder().module::<Device>().build().unwrap()
        }};
    }
    let folder = exported(&named!(name = "Auxiliary"));
    let renamed = named!(name = "Aux", version = 2, migrate(to = 2, was("Auxiliary")));
    assert!(refusal(&renamed, &folder).contains("Windows reserves this name"));
    for registry in [named!(name = "Aux"), named!(name = "com1.Port"), named!(name = "LPT²")] {
        let refusal = refusal(&registry, &TempDir::new().unwrap());
        assert!(refusal.contains("Windows reserves this name"), "{refusal}");
    }
    exported(&named!(name = "Com10"));

    let (old, new) = (folder.path().join("modules/Auxiliary"), folder.path().join("modules/Aux"));
    fs::rename(old, &new).unwrap();
    let text = fs::read_to_string(new.join("v1.schema.json")).unwrap();
    fs::write(new.join("v1.schema.json"), text.replace("Auxiliary", "Aux")).unwrap();
    Exporter::new(&named!(name = "Aux")).export(&folder).unwrap();
}
