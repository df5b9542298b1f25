//! A step finds the spellings of its own version, and says so where the game could not tell.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs;

use item_core::{ItemData, Registry, StateModules, Tag};
use item_schema::{Contract, Error, Exporter};
use item_tests::histories::released;
use item_tests::{list_of, m, tree};
use tempfile::TempDir;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, ItemData)]
enum Tier {
    Low,
    High,
}

/// The fix for the first finding that stops the export of `new` over these builds.
fn demanded(builds: &[Registry], new: &Registry) -> String {
    let Err(Error::Breaking { report, .. }) = Exporter::new(new).export(released(builds)) else {
        panic!("the export passed");
    };
    assert_eq!(report.changes()[0].rule(), "matching-unstated", "{report}");
    report.changes()[0].fix().unwrap().to_owned()
}

/// Requires that the newest build and the contract both bring `keys` from version 1 to `expected`.
fn assert_migrates(builds: &[Registry], keys: &str, expected: &str) {
    let (list, contract) = (list_of("M", keys), Contract::read(released(builds)).unwrap());
    let loaded = StateModules::from_json_with(builds.last().unwrap(), &list).unwrap();
    for json in [&loaded.to_json().unwrap(), contract.migrate(&list).unwrap().json()] {
        let mut data = tree(json).elements()[0].get("Data").unwrap().clone();
        data.remove("schemaVersion");
        assert_eq!(data, tree(&format!("{{{expected}}}")), "{json}");
    }
}

fn tag_builds() -> Vec<Registry> {
    vec![m!({ t: Tag }), m!([version = 2, migrate(to = 2, replace("t", "A.B", "A.C"))] { t: Tag })]
}

#[test]
fn a_later_version_does_not_change_what_a_released_step_finds() {
    let widened = m!([version = 3, migrate(to = 2, replace("t", "A.B", "A.C")), migrate(to = 3)] { t: String });
    let fix = demanded(&tag_builds(), &widened);
    assert_eq!(fix, r#"#[item(migrate(to = 2, replace("t", "A.B", "A.C", as = "tag")))]"#);

    let mut builds = tag_builds();
    builds.push(m!([version = 3, migrate(to = 2, replace("t", "A.B", "A.C", as = "tag")), migrate(to = 3)] { t: String }));
    assert_migrates(&builds, r#""t":"a.b""#, r#""t":"A.C""#);
}

#[test]
fn a_step_that_changes_the_type_states_the_old_one() {
    let unstated = m!([version = 2, migrate(to = 2, replace("e", "Low", 0), replace("e", "High", 1))] { e: u8 });
    assert!(demanded(&[m!({ e: Tier })], &unstated).contains(r#""High", 1, as = "variant")"#));
    let stated = m!([version = 2, migrate(to = 2, replace("e", "Low", 0, as = "variant"), replace("e", "High", 1, as = "variant"))] { e: u8 });
    assert_migrates(&[m!({ e: Tier }), stated], r#""e":"ETier::High""#, r#""e":1"#);

    let wrong =
        m!([version = 2, migrate(to = 2, replace("s", "a", "b", as = "tag"))] { s: String });
    assert!(demanded(&[m!({ s: String })], &wrong).contains(r#"as = "exact""#));
}

#[test]
fn a_key_is_found_as_the_kind_of_key_that_it_was() {
    let old = || m!({ m: BTreeMap<Tier, u8> });
    let widened =
        m!([version = 2, migrate(to = 2, rename("m.Low", "m.Least"))] { m: BTreeMap<String, u8> });
    assert!(demanded(&[old()], &widened).contains(r#""m.Least", as = "variant""#));
    let removed = m!([version = 2, migrate(to = 2, remove("m.Low"))] { m: BTreeMap<Tier, u8> });
    assert_migrates(&[old(), removed], r#""m":{"E::Low":1,"E::High":2}"#, r#""m":{"High":2}"#);

    let builds = [
        m!({ hp: Option<u8>, #[item(rename = "ns::hp")] other: Option<u8> }),
        m!([version = 2, migrate(to = 2, remove("hp"))] { #[item(rename = "ns::hp")] other: Option<u8> }),
    ];
    assert_migrates(&builds, r#""ns::hp":7"#, r#""ns::hp":7"#);
}

#[test]
fn a_step_whose_result_is_dropped_states_nothing_unless_a_function_may_read_it() {
    let mut builds = tag_builds();
    builds.push(m!([version = 3, migrate(to = 2, replace("t", "A.B", "A.C")), migrate(to = 3, remove("t"))] {}));
    assert_migrates(&builds, r#""t":"a.b""#, "");

    fn clear(_: serde_json::Value) -> Result<serde_json::Value, Infallible> {
        Ok(serde_json::json!({}))
    }
    let hooked = m!([version = 3, migrate(to = 2, replace("t", "A.B", "A.C")), migrate(to = 3, with = clear)] {});
    assert!(demanded(&tag_builds(), &hooked).contains(r#"as = "tag""#));
}

#[test]
fn a_folder_that_was_released_without_the_statement_gets_a_warning() {
    let builds = [
        m!({ t: Tag }),
        m!([version = 2, migrate(to = 2, replace("t", "A", "B", as = "tag"))] { t: String }),
    ];
    let folder: TempDir = released(&builds);
    let stated = Contract::read(&folder).unwrap();
    let step = r#"{"steps": [{"op": "replace", "path": "t", "old": "A", "new": "B"}]}"#;
    fs::write(folder.path().join("modules/M/v2.migration.json"), step).unwrap();
    let unstated = Contract::read(&folder).unwrap();

    let rules = |new: &Contract, old| {
        new.check(old).changes().iter().map(|change| change.rule().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(rules(&unstated, &unstated), ["matching-differs"]);
    assert_eq!(rules(&stated, &unstated), [""; 0]);
    assert_eq!(rules(&unstated, &stated), ["matching-unstated"]);
}
