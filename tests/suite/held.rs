//! Entries that a build cannot read.

use item_core::{HoldReason, StateModules};
use item_tests::types::Empty;
use item_tests::{list_of, tree};
use remnant::corrupted::CorruptedState;
use remnant::fractured::FracturedState;
use remnant::remnant::RemnantItemState;
use remnant::veiled::{HasVeiledState, VeiledState};

pub const PAYLOAD: &str = include_str!("../../examples/remnant/payload.json");

const GOOD: &str =
    r#"{"StructName":"VeiledState","Data":{"schemaVersion":1,"veiledMods":[],"bUnveiled":false}}"#;
const UNKNOWN: &str =
    r#"{ "Data": {"n": 1e999, "m": 0.10000000000000000000001}, "StructName": "Future" }"#;
const MALFORMED: &str =
    r#"{"StructName":"FracturedState","Data":{"fracturedMod":{"tier":"high"}}}"#;

fn load(json: &str) -> StateModules {
    StateModules::from_json(json).unwrap()
}

pub fn reason(json: &str) -> String {
    let modules = load(json);
    assert_eq!(modules.iter().count(), 0, "{json}");
    modules.held().next().unwrap().reason().to_string()
}

#[test]
fn unknown_and_malformed_entries_survive_load_edit_save() {
    let mut modules = load(&format!("[{GOOD},{UNKNOWN},{MALFORMED}]"));
    assert_eq!((modules.iter().count(), modules.held().count()), (1, 2));
    modules.veiled_state_mut().unwrap().unveiled = true;
    let edited = GOOD.replace("false", "true");
    assert_eq!(modules.to_json().unwrap(), format!("[{edited},{UNKNOWN},{MALFORMED}]"));
}

#[test]
fn a_missing_state_is_held_and_never_sealed() {
    assert_eq!(
        reason(&PAYLOAD.replace(r#""state": "Awakened","#, "")),
        r#"malformed: state: expected "Sealed" or "Awakened", found no such key"#
    );
}

#[test]
fn a_reason_gives_the_path_and_what_was_expected_and_found() {
    let modules = load(&PAYLOAD.replace(r#""progress": 15"#, r#""progress": 3000000000"#));
    let HoldReason::Malformed(mismatch) = modules.held().next().unwrap().reason() else { panic!() };
    assert_eq!(
        (mismatch.path(), mismatch.expected(), mismatch.found()),
        ("activeDesire.progress", "an integer from 0 to 2147483647", "3000000000")
    );
}

#[test]
fn a_broken_wrapper_is_malformed() {
    for (entry, words) in [
        (r#"{"StructName":"Empty","Data":[1]}"#, "Data: expected an object, found [1]"),
        (r#"{"StructName":"Empty","Data":"{}"}"#, r#"Data: expected an object, found "{}""#),
        (r#"{"StructName":"Empty"}"#, "Data: expected an object, found no such key"),
        (r#"{"Data":{}}"#, "StructName: expected a type's name, found no such key"),
        ("7", r#"expected an object with "StructName" and "Data", found 7"#),
        (
            r#"{"StructName":"Empty","Data":{"schemaVersion":0}}"#,
            "schemaVersion: expected a version: an integer from 1, found 0",
        ),
        (
            r#"{"StructName":"Empty","Data":{"x":"\ud800"}}"#,
            "x: expected valid Unicode, found half a surrogate pair",
        ),
    ] {
        let list = format!("[{entry}]");
        assert_eq!(reason(&list), format!("malformed: {words}"));
        assert_eq!(load(&list).to_json().unwrap(), list);
    }
}

#[test]
fn a_newer_version_is_held_whatever_it_holds() {
    let json = r#"[{"StructName":"VeiledState","Data":{"schemaVersion":300,"veiledMods":7}}]"#;
    assert_eq!(reason(json), "newer: it is at version 300, and this build at 1");
}

#[test]
fn an_unknown_name_mentions_linking_and_a_fragment_is_no_module() {
    assert!(reason(&list_of("RemnantFragment", "")).contains("use my_game as _;"));
}

#[test]
fn an_entry_after_an_unreadable_one_of_its_name_is_a_duplicate() {
    let modules = load(&format!(r#"[{{"StructName":"veiledstate","Data":1}},{GOOD}]"#));
    assert_eq!(modules.get::<VeiledState>(), None);
    assert_eq!(modules.held().nth(1).unwrap().reason(), &HoldReason::Duplicate);
}

#[test]
fn remove_takes_held_duplicates_with_it() {
    let mut modules = load(&format!("[{GOOD},{UNKNOWN},{GOOD}]"));
    assert_eq!(modules.remove(), Some(VeiledState::default()));
    assert_eq!(modules.to_json().unwrap(), format!("[{UNKNOWN}]"));
}

#[test]
fn a_held_entry_blocks_add_until_it_is_discarded() {
    let mut modules = load(&format!("[{MALFORMED},7]"));
    let fracture = FracturedState { fractured_mod: Default::default() };
    assert_eq!(modules.remove::<FracturedState>(), None);

    let error = modules.add(fracture.clone()).unwrap_err();
    assert_eq!(error.held().unwrap().json(), MALFORMED);
    assert_eq!(error.into_value(), fracture);

    assert_eq!(modules.discard_held("fracturedstate").len(), 1);
    assert!(modules.add(fracture).is_ok());
    assert_eq!(modules.discard_held(None)[0].json(), "7");
    assert_eq!(modules.len(), 1);
}

#[test]
fn try_get_tells_absent_from_held() {
    let modules = load(&format!("[{GOOD},{MALFORMED},{GOOD}]"));
    assert_eq!(modules.try_get::<CorruptedState>(), Ok(None));
    assert_eq!(modules.try_get(), Ok(Some(&VeiledState::default())));
    assert_eq!(modules.try_get::<FracturedState>().unwrap_err().name(), Some("FracturedState"));

    let renamed = load(r#"[{"StructName": "Tainted", "Data": {}}]"#);
    assert_eq!(renamed.try_get::<CorruptedState>().unwrap_err().name(), Some("Tainted"));
}

#[test]
fn modules_from_two_crates_load_together() {
    let mut modules = load(PAYLOAD);
    modules.add(Empty).unwrap();
    let loaded = load(&modules.to_json().unwrap());
    assert!(loaded.has::<Empty>() && loaded.has::<RemnantItemState>());
}

#[test]
fn the_reference_payload_saves_back_as_equal_json() {
    assert_eq!(tree(&load(PAYLOAD).to_json().unwrap()), tree(PAYLOAD));
}

#[test]
fn equality_counts_held_entries_in_any_order() {
    let respaced = tree(UNKNOWN).pretty();
    assert_eq!(load(&format!("[{GOOD},{UNKNOWN}]")), load(&format!("[{respaced},{GOOD}]")));
    assert_ne!(load(&format!("[{GOOD},{UNKNOWN}]")), load(&format!("[{GOOD},{MALFORMED}]")));
    assert_ne!(load("[1,1,2]"), load("[1,2,2]"));
}
