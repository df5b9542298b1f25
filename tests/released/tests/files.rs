//! The files of backend teams and designers.

use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use item_schema::definitions::sheet::Apply;
use item_schema::definitions::{self, Definitions};
use item_schema::{ClientSave, Contract, Occasion, Validator};
use item_test_released::{fixture, world_0_2};

use crate::stored::copied;

const STORED: &str = concat!(
    r#"[{"StructName":"Loan","Data":{"schemaVersion":2,"lender":"1","since":"1970-01-01T00:00:00Z","#,
    r#""window":"PT1M30S","deposit":3}},{"StructName":"Watched","Data":{"schemaVersion":1,"case":7}}]"#
);

fn contract() -> Contract {
    Contract::read(fixture("0.2.0/schemas/served")).unwrap()
}

#[test]
fn a_recorded_client_is_served_its_version_and_no_restricted_module() {
    let client = contract().client("1.0").unwrap();
    let sent = client.serve(STORED).unwrap().json().to_owned();
    let data = r#"{"schemaVersion":1,"lender":"1","since":"1970-01-01T00:00:00Z","window":90}"#;
    assert_eq!(sent, format!(r#"[{{"StructName":"Loan","Data":{data}}}]"#));
    let incoming = sent.replace(":90", ":60");
    let merged = client.merge(STORED, ClientSave { sent, incoming }).unwrap();
    assert_eq!(merged.json(), STORED.replace("PT1M30S", "PT1M"));
}

#[test]
fn an_occasion_means_what_it_did() {
    let verdicts = [(1, 89), (1, 90), (2, 0)].map(|(seller, seconds)| {
        let now = UNIX_EPOCH + Duration::from_secs(seconds);
        let trade = Occasion::new("trade").with("seller", seller).at(now);
        Validator::new(&contract()).on(&trade).unwrap().validate(STORED).is_valid()
    });
    assert_eq!(verdicts, [true, false, false]);
}

#[test]
fn tags_translations_and_rules_on_definitions_still_count() {
    let world = world_0_2::empty();
    assert_eq!(world.catalog().text("sword", "Display.name", "pt-BR"), Some("Espada"));
    assert!(world.catalog().get("loot").unwrap().is_data());

    let copy = copied(&fixture("0.2.0/definitions"));
    let broken = || {
        let validation = definitions::validate(&contract(), &copy).unwrap();
        let faults = validation.findings.iter().filter(|finding| finding.is_breaking());
        let mut rules = Vec::from_iter(faults.map(|finding| finding.rule().to_owned()));
        rules.sort();
        rules
    };
    assert_eq!(broken(), [""; 0]);
    let more = "gem.fragments = { Stack.max = 101, Display = { name = 'Gem', category = 'Gem' } }";
    fs::write(copy.path().join("more.toml"), more).unwrap();
    assert_eq!(broken(), ["stacks-are-small", "unknown-tag"]);
}

#[test]
fn an_accepted_change_is_still_accepted() {
    let (now, earlier) = (fixture("0.2.0/definitions"), copied(&fixture("0.2.0/definitions")));
    let is_breaking = |max: &str| {
        let items = fs::read_to_string(now.join("items.toml")).unwrap().replace("100", max);
        fs::write(earlier.path().join("items.toml"), items).unwrap();
        let review = definitions::check(&contract(), &now, earlier.path().to_str().unwrap());
        review.unwrap().report().is_breaking()
    };
    assert!(is_breaking("200"));
    fs::remove_file(earlier.path().join("accepted.txt")).unwrap();
    assert!(!is_breaking("200"));
}

/// Without its memory, a sheet would set each cell again, and so undo the change in the file.
#[test]
fn an_exported_sheet_remembers_what_it_was_made_from() {
    let copy = copied(&fixture("0.2.0/definitions"));
    let file = copy.path().join("items.toml");
    fs::write(&file, fs::read_to_string(&file).unwrap().replace("100", "99")).unwrap();
    for sheet in ["0.2.0/sheet.csv", "0.2.0/sheet.xlsx"] {
        let all = Definitions::read(&contract(), &copy).unwrap();
        assert_eq!(Apply::default().read(all, fixture(sheet)).unwrap().files().count(), 0);
    }
}
