//! One mistake gives one finding, which says where it is.

use item_schema::{Contract, Validator};
use item_tests::{CONTRACT, list_of};

use crate::held::PAYLOAD;

fn strict() -> Validator {
    Validator::new(&Contract::read("../schemas").unwrap())
}

fn findings(validator: &Validator, json: &str) -> Vec<String> {
    let verdict = validator.validate_new(json);
    verdict
        .findings()
        .map(|f| format!("{}:{} {} {f}", f.line().unwrap(), f.column().unwrap(), f.rule()))
        .collect()
}

#[test]
fn one_mistake_gives_one_finding() {
    let entry = "entry 0 (RemnantItemState)";
    for (right, wrong, finding) in [
        (r#""tier": 2"#, r#""tier": 11"#, format!("4:75 value {entry}: echoMods[0].rolledModifier.tier: expected an integer from 0 to 10, found 11")),
        (r#""Awakened""#, "7", format!(r#"3:21 value {entry}: state: expected "Sealed" or "Awakened", found 7"#)),
        (r#""state""#, r#""stat""#, format!(r#"3:12 unknown-key {entry}: stat: expected the key "state", found "stat""#)),
        (r#", "target": 15"#, "", format!("6:28 missing-key {entry}: activeDesire.target: expected an integer from 0 to 2147483647, found no such key")),
        (r#""schemaVersion": 1"#, r#""schemaVersion": 2"#, format!("2:29 version {entry}: schemaVersion: expected version 1, found 2")),
        ("RemnantItemState", "RemnantState", r#"1:17 unknown-module entry 0 (RemnantState): StructName: expected the name of a module, found "RemnantState""#.into()),
        ("12.5", "12.5.", "4:91 syntax expected JSON, found a syntax error: expected `,` or `}`".into()),
        ("12.5", "1e999", format!("4:87 value {entry}: echoMods[0].rolledModifier.value: expected a number from -3.4028235e38 to 3.4028235e38, found 1e999")),
    ] {
        assert_eq!(findings(&strict(), &PAYLOAD.replace(right, wrong)), [finding]);
    }
}

#[test]
fn each_entry_has_its_own_verdict() {
    let good = &PAYLOAD.trim()[1..PAYLOAD.trim().len() - 1];
    let verdict = strict()
        .validate_new(format!(r#"[{{"StructName":"VeiledState","Data":[1e999]}},{good},{good}]"#));
    let entries: Vec<_> =
        verdict.entries().iter().map(|entry| (entry.name().unwrap(), entry.is_valid())).collect();
    assert_eq!(
        entries,
        [("VeiledState", false), ("RemnantItemState", true), ("RemnantItemState", false)]
    );
    assert_eq!(verdict.entries()[2].findings()[0].rule(), "duplicate");
}

#[test]
fn open_passes_unknown_names_versions_and_keys_but_no_wrong_value() {
    for (from, to, passes) in [
        ("RemnantItemState", "Future", true),
        (r#""schemaVersion": 1"#, r#""schemaVersion": 9"#, true),
        (r#""tier""#, r#""glow": 1, "tier""#, true),
        (r#""Data""#, r#""Signature": 1, "Data""#, true),
        (r#""tier": 2"#, r#""tier": 11"#, false),
    ] {
        let json = PAYLOAD.replace(from, to);
        assert_eq!(findings(&strict().open(true), &json).is_empty(), passes, "{to}");
        assert!(!findings(&strict(), &json).is_empty());
    }
}

#[test]
fn what_a_schema_cannot_see_is_checked_too() {
    let (validator, sample) = (Validator::new(&CONTRACT), CONTRACT.sample("Scalars").unwrap());
    for (key, value, is_valid) in [
        ("long\": 1", "9223372036854775807.0", true),
        ("long\": 1", "9223372036854775808.0", false),
        ("long\": 1", "-9223372036854775809", false),
        ("huge\": 1", "18446744073709551615", true),
        ("huge\": 1", "18446744073709551615.0", true),
        ("huge\": 1", "18446744073709551616", false),
        ("price\": 1.5", "0.123456", true),
        ("price\": 1.5", "0.1234567", false),
    ] {
        let json = sample.replace(key, &format!("{} {value}", key.split(' ').next().unwrap()));
        assert_eq!(findings(&validator, &json).len(), usize::from(!is_valid), "{key} {value}");
    }
}

#[test]
fn a_fault_in_a_foreign_value_is_found_beside_others() {
    let json = list_of("Outside", r#""colour":{"rgb":[1,2,-3],"name":""},"gems":7"#);
    let verdict = Validator::new(&CONTRACT).validate_new(json);
    assert_eq!(
        verdict.findings().map(|finding| finding.path()).collect::<Vec<_>>(),
        ["colour.rgb[2]", "gems"]
    );
}

#[test]
fn an_entry_of_endless_mistakes_gives_a_bounded_report() {
    let json = list_of("Collections", &format!(r#""gems":[{}]"#, vec!["0"; 50_000].join(",")));
    assert_eq!(findings(&Validator::new(&CONTRACT), &json).len(), 100);
}

#[test]
fn an_open_verdict_does_not_depend_on_a_number_beside_the_key() {
    let registry = item_tests::m!({ tier: Option<u8>, must: u8, raw: item_core::RawJson });
    let contract = item_schema::Contract::read(item_tests::exported(&registry)).unwrap();
    let validator = Validator::new(&contract).open(true);
    for raw in ["1", "1e400"] {
        let is_valid = |keys| {
            validator
                .validate_new(item_tests::list_of("M", &format!(r#"{keys},"raw":{raw}"#)))
                .is_valid()
        };
        assert!(is_valid(r#""Tier":300,"must":1"#), "{raw}");
        assert!(!is_valid(r#""tier":300,"must":1"#) && !is_valid(r#""Must":1"#), "{raw}");
    }
}
