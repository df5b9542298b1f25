//! `was` and `split`: in the game, the folder and the check. The conformance cases have the lists.

use std::fs;

use item_core::{Catalog, Fragment, ItemData, Registry, StateModule, StateModules};
use item_schema::{Contract, Exporter, Validator};
use item_tests::histories::released;
use item_tests::releases::third::Soulbound;
use item_tests::releases::{CONTRACTS, Note, REGISTRIES};
use item_tests::{exported, list_of, tree};
use tempfile::TempDir;

/// A registry of these modules.
macro_rules! build {
    ($($(#[$($options:tt)*])? $name:ident { $($fields:tt)* })*) => {{
        $(
            #[derive(Clone, Debug, PartialEq, StateModule)]
            #[item(register = false, accessor = false, $($($options)*)?)]
            struct $name { $($fields)* }
        )*
        Registry::builder()$(.module::<$name>())*.build().unwrap()
    }};
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Inner {
    text: String,
}

/// Why `new` cannot be exported over the folder of `old`.
fn refusal(old: &Registry, new: &Registry) -> String {
    Exporter::new(new).export(exported(old)).unwrap_err().to_string()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn a_held_entry_counts_as_each_module_that_it_would_give() {
    let load = |json: &str| StateModules::from_json_with(&REGISTRIES[2], json).unwrap();
    let note = || Note { text: "new".to_owned() };
    let mut unsplit = load(&list_of("Bound", r#""owner":"nobody""#));
    assert!(unsplit.try_get::<Soulbound>().is_err() && unsplit.try_get::<Note>().is_err());
    assert!(unsplit.add(note()).is_err());
    assert!(unsplit.add(Soulbound { owner: "1".to_owned(), time: 0 }).is_err());
    unsplit.discard_held("Bound");
    assert!(unsplit.add(note()).is_ok());

    let mut split = load(r#"[{"StructName":"Soulbound","Data":{"schemaVersion":2}}]"#);
    assert!(split.try_get::<Soulbound>().is_err() && split.add(note()).is_ok());
}

#[test]
fn the_loser_of_a_clash_is_held_and_goes_with_the_winner() {
    let json = r#"[{"StructName":"Bound","Data":{"owner":1,"time":1}},
                   {"StructName":"Soulbound","Data":{"schemaVersion":2,"owner":"2","time":5}}]"#;
    let mut modules = StateModules::from_json_with(&REGISTRIES[2], json).unwrap();
    assert_eq!(modules.try_get::<Soulbound>().unwrap().unwrap().owner, "2");
    assert_has(
        &modules.held().next().unwrap().to_string(),
        "another entry has a different Soulbound",
    );
    // It would come alive at the next load.
    assert!(modules.remove::<Soulbound>().is_some() && modules.is_empty());
}

#[test]
fn the_old_name_keeps_its_folder_and_write_has_a_file_outside_it() {
    let folder = released(&REGISTRIES[..2]);
    let files =
        walkdir::WalkDir::new(folder.path().join("modules")).min_depth(2).sort_by_file_name();
    let files = files
        .into_iter()
        .map(|file| file.unwrap().path().strip_prefix(&folder).unwrap().to_owned());
    let names =
        ["Bound/v1.schema", "Note/v1.schema", "Soulbound/v2.migration", "Soulbound/v2.schema"];
    assert!(files.eq(names.map(|name| std::path::PathBuf::from(format!("modules/{name}.json")))));
    let written = || tree(&fs::read_to_string(folder.path().join("write.json")).unwrap());
    assert_eq!(written(), tree(r#"{"Soulbound": 1}"#));
    Exporter::new(&REGISTRIES[1]).verify(&folder).unwrap();
    assert!(Exporter::new(&REGISTRIES[2]).verify(&folder).is_err());
    Exporter::new(&REGISTRIES[2]).export(&folder).unwrap();
    assert_eq!(written(), tree("{}"));

    assert_eq!(CONTRACTS[2].check(&CONTRACTS[1]).changes(), []);
    assert!(CONTRACTS[2].modules().eq(["Note", "Soulbound"]));
    let old = list_of("Bound", r#""owner":1,"time":1"#);
    let is_latest = |contract| Validator::new(contract).latest(true).validate(&old).is_valid();
    assert_eq!(CONTRACTS.each_ref().map(is_latest), [true, true, false]);
    let bundle = fs::read_to_string(folder.path().join("state-modules.schema.json")).unwrap();
    assert!(jsonschema::is_valid(&tree(&bundle).to_value(), &tree(&old).to_value()));
}

#[test]
fn an_empty_folder_takes_a_build_with_a_past() {
    let build = build! {
        #[version = 3, migrate(to = 2, remove("a")), migrate(to = 3, was("Old"), split("b", "Part"))] New {}
        #[version = 2, migrate(to = 2)] Part { text: String }
    };
    let folder = exported(&build);
    assert!(folder.path().join("modules/Old/v2.migration.json").exists());
    Exporter::new(&build).verify(&folder).unwrap();
}

#[test]
fn a_module_that_is_gone_beside_a_like_one_gets_was_suggested() {
    let (old, new) = (
        build! { Bound { owner: u8, since: u8 } },
        build! { Soulbound { owner: u8, #[item(rename = "SINCE_")] since: u8 } Other { c: u8 } },
    );
    let fix = r#"#[item(version = 2, migrate(to = 2, was("Bound"), rename("since", "SINCE_")))]"#;
    assert_has(&refusal(&old, &new), &format!("If it has become Soulbound, put `{fix}` on that"));
    let report =
        Contract::read(exported(&new)).unwrap().check(&Contract::read(exported(&old)).unwrap());
    assert_eq!(report.changes()[0].fix(), Some(fix));
    assert!(!refusal(&old, &build! { Other { c: u8 } }).contains("become"));
}

#[test]
fn keys_that_have_moved_to_a_new_module_get_split_suggested() {
    let new = build! { Bound { owner: u8 } Memo { text: String } };
    for (old, steps) in [
        (build! { Bound { owner: u8, note: Option<Inner> } }, r#"split("note", TODO)"#),
        (
            build! { Bound { owner: u8, text: String } },
            r#"rename("text", "memo.text"), split("memo", TODO)"#,
        ),
        (build! { Bound { owner: u8, note: u8 } }, r#"remove("note")"#),
    ] {
        let refusal = refusal(&old, &new);
        assert_has(&refusal, &format!("migrate(to = 2, {steps}))]"));
        assert_eq!(refusal.contains(r#"TODO is "Memo""#), steps.contains("split"));
        assert_eq!(refusal.contains("deletes"), steps.starts_with("remove"));
    }
}

#[test]
fn what_is_split_off_has_to_fit_version_1_of_its_module() {
    let old = build! { Bound { note: Inner } };
    let new = build! { #[version = 2, migrate(to = 2, split("note", "Memo"))] Bound {} Memo { body: String } };
    let refusal = refusal(&old, &new);
    assert_has(
        &refusal,
        "breaking[key-renamed] Bound: note.text: in version 1 of Memo, this key is gone",
    );
    assert_has(&refusal, r#"migrate(to = 2, rename("note.text", TODO), split("note", "Memo"))"#);
    assert_has(&refusal, r#"TODO is "note.body";"#);
}

#[test]
fn a_split_needs_a_new_module_of_its_own() {
    let old = build! { A { x: Inner } B { x: Inner } };
    for (new, cause) in [
        (
            build! { #[version = 2, migrate(to = 2, split("x", "C"))] A {} B { x: Inner } },
            "which the contract does not have",
        ),
        (
            build! { #[version = 2, migrate(to = 2, split("x", "B"))] A {} B { x: Inner } },
            "which items can have already",
        ),
        (
            build! { #[version = 2, migrate(to = 2, split("x", "C"))] A {} B { x: Inner } #[version = 2, migrate(to = 2)] C { text: String } },
            "which has no schema of version 1",
        ),
        (
            build! { #[version = 2, migrate(to = 2, split("x", "C"))] A {} #[version = 2, migrate(to = 2, split("x", "C"))] B {} C { text: String } },
            "C is already split off A",
        ),
        (
            build! { #[version = 2, migrate(to = 2, split("x", "B"))] A {} #[version = 2, migrate(to = 2, split("x", "A"))] B {} },
            "would never end",
        ),
    ] {
        assert_has(&refusal(&old, &new), cause);
    }
}

#[test]
fn a_folder_in_which_a_name_means_two_things_is_refused() {
    let error = |file: &str, text: &str| {
        let folder: TempDir = released(&REGISTRIES[..]);
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        Contract::read(&folder).unwrap_err().to_string()
    };
    let schema = r#"{"type": "object", "properties": {}}"#;
    assert_has(
        &error("modules/Soulbound/v1.schema.json", schema),
        "version 1 has the name \"Bound\"",
    );
    assert_has(
        &error("modules/Bound/v2.schema.json", schema),
        "version 2 has the name \"Soulbound\"",
    );
    assert_has(&error("retired.json", r#"["Bound"]"#), "a former name stays valid");
    assert_has(&error("write.json", r#"{"Soulbound": 2}"#), "expected a version below 2");
    assert_has(&error("write.json", r#"{"Soulbond": 1}"#), "did you mean Soulbound?");
    assert_has(&error("write.json", r#"{"Soulbound": 1, "Bound": 1}"#), "here twice");
}

#[test]
fn a_former_name_stays_taken() {
    let builder = Registry::builder().module::<Soulbound>().module::<item_tests::releases::Bound>();
    assert_has(&builder.build().unwrap_err().to_string(), "Bound");

    let folder = released(&REGISTRIES[..]);
    fs::write(folder.path().join("retired.json"), r#"["Soulbound"]"#).unwrap();
    let reuse = build! { Bound {} Note { text: String } };
    assert_has(
        &Exporter::new(&reuse).export(&folder).unwrap_err().to_string(),
        "a former name of Soulbound",
    );
}

#[test]
fn a_definition_may_give_a_fragment_under_its_old_name() {
    #[derive(Clone, Debug, PartialEq, Fragment)]
    #[item(register = false, version = 2, migrate(to = 2, was("Heft"), scale("mass", 1000)))]
    struct Mass {
        mass: u32,
    }
    let registry = Registry::builder().fragment::<Mass>().build().unwrap();
    let load = |text: &str| Catalog::from_files_with(&registry, [("items.toml", text)]);
    let catalog =
        load("[old.fragments]\nHeft = { mass = 2 }\n[new.fragments]\nMass = { mass = 2 }").unwrap();
    let mass = |id| catalog.get(id).unwrap().fragments().get::<Mass>().unwrap().mass;
    assert_eq!([mass("old"), mass("new")], [2000, 2]);
    assert!(load("[both.fragments]\nHeft = { mass = 2 }\nMass = { mass = 2 }").is_err());
}
