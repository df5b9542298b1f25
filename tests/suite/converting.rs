//! `convert` between numbers and times, and between names and tags: the derive, the proof and the fix.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use item_core::unreal::{GameplayTag, Name, Timespan};
use item_core::{Registry, StateModule, StateModules};
use item_model::{Json, Step};
use item_schema::{Contract, Error, Exporter, Report, Rollback};
use item_tests::{exported, list_of, m, only};

/// The report if `new` would break what `old` has saved.
fn refusal(old: &Registry, new: &Registry) -> Option<Report> {
    match Exporter::new(new).export(exported(old)) {
        Ok(_) => None,
        Err(Error::Breaking { report, .. } | Error::Unproved { report, .. }) => Some(report),
        Err(other) => panic!("{other}"),
    }
}

fn assert_says(old: Registry, new: Registry, words: &str) {
    let report = refusal(&old, &new).expect(words).to_string();
    assert!(report.contains(words) && !report.contains("with = upgrade"), "{report}");
}

#[test]
fn the_derive_converts_to_times_and_tags_and_back_down() {
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false, version = 2, migrate(
        to = 2,
        convert("a", "duration", unit = "s"),
        convert("b", "instant", otherwise = "1970-01-01T00:00:00Z", unit = "ms"),
        convert("c[]", "gameplay_tag", otherwise = {"tagName": "None"}),
    ))]
    struct M {
        a: Duration,
        b: SystemTime,
        c: Vec<GameplayTag>,
    }
    let (old, new) = (m!({ a: u32, b: i64, c: Vec<Name> }), only::<M>());
    let list = list_of("M", r#""a":90,"b":1500,"c":["Fire"]"#);
    let expected = M {
        a: Duration::from_secs(90),
        b: UNIX_EPOCH + Duration::from_millis(1500),
        c: vec![GameplayTag::new("Fire").unwrap()],
    };
    assert_eq!(StateModules::from_json_with(&new, &list).unwrap().get::<M>(), Some(&expected));

    let folder = exported(&old);
    let before = Contract::read(&folder).unwrap();
    Exporter::new(&new).export(&folder).unwrap();
    let after = Contract::read(&folder).unwrap();
    let up = after.migrate(&list).unwrap();
    assert_eq!(Rollback::new(&after, &before).unwrap().migrate(up.json()).unwrap().json(), list);
}

#[test]
fn a_chain_of_conversions_goes_down_through_each_type() {
    let new = m!([version = 2, migrate(
        to = 2,
        scale("a", 1, per = 1000),
        convert("a", "timespan", unit = "s", round = "nearest"),
        convert("a", "integer", unit = "us", round = "nearest"),
    )] { a: i64 });
    let folder = exported(&m!({ a: i32 }));
    let before = Contract::read(&folder).unwrap();
    Exporter::new(&new).export(&folder).unwrap();
    let (after, list) = (Contract::read(&folder).unwrap(), list_of("M", r#""a":1500"#));
    let up = after.migrate(&list).unwrap();
    assert!(up.json().contains(r#""a":1500000"#), "{}", up.json());
    assert_eq!(Rollback::new(&after, &before).unwrap().migrate(up.json()).unwrap().json(), list);
}

#[test]
fn the_fix_is_a_conversion_that_asks_for_what_is_not_known() {
    assert_says(
        m!({ #[item(default = 5)] a: i32 }),
        m!({ a: Timespan }),
        r#"add("a", 5), convert("a", "timespan", unit = TODO))"#,
    );
    assert_says(m!({ a: i32 }), m!({ a: Timespan }), r#"convert("a", "timespan", unit = TODO))"#);
    assert_says(
        m!({ #[item(unit = "ms")] a: i32 }),
        m!({ a: Timespan }),
        r#"convert("a", "timespan", unit = "ms"))"#,
    );
    assert_says(
        m!({ a: i64 }),
        m!({ a: SystemTime }),
        r#"convert("a", "instant", unit = TODO, otherwise = TODO)"#,
    );
    assert_says(
        m!({ a: f32 }),
        m!({ a: Duration }),
        "unit = TODO, round = TODO, otherwise = TODO)",
    );
    assert_says(
        m!({ a: Timespan }),
        m!({ #[item(unit = "s")] a: i64 }),
        r#""integer", unit = "s", round = TODO)"#,
    );
    assert_says(m!({ a: Duration }), m!({ a: f64 }), r#"convert("a", "number", unit = TODO)"#);
    assert_says(
        m!({ a: Name }),
        m!({ a: GameplayTag }),
        r#"convert("a", "gameplay_tag", otherwise = TODO)"#,
    );
    assert_says(m!({ a: GameplayTag }), m!({ a: Name }), r#"convert("a", "name"))"#);
}

#[test]
fn the_check_refuses_a_conversion_that_can_fail_round_or_mistake_the_unit() {
    let to_duration =
        || m!([version = 2, migrate(to = 2, convert("a", "duration", unit = "s"))] { a: Duration });
    assert!(refusal(&m!({ a: u32 }), &to_duration()).is_none());
    assert_says(m!({ a: i32 }), to_duration(), "it needs `otherwise = value`");
    let mistaken =
        refusal(&m!({ #[item(unit = "ms")] a: u32 }), &to_duration()).unwrap().to_string();
    assert!(
        mistaken.contains("was in ms, and the steps convert it as if it were in s"),
        "{mistaken}"
    );
    assert_says(
        m!({ a: f32 }),
        m!([version = 2, migrate(to = 2, convert("a", "duration", unit = "s", otherwise = "PT0S"))] { a: Duration }),
        "it needs `round`",
    );
    assert_says(
        m!({ a: Timespan }),
        m!([version = 2, migrate(to = 2, convert("a", "integer", unit = "s", round = "down"))] { #[item(unit = "ms")] a: i64 }),
        "was in s and is now in ms",
    );
}

#[test]
fn a_variant_becomes_a_tag_only_once_its_spelling_is_settled() {
    #[derive(Clone, Debug, PartialEq, item_core::ItemData)]
    enum Element {
        Fire,
    }
    let direct =
        m!([version = 2, migrate(to = 2, convert("a", "gameplay_tag"))] { a: GameplayTag });
    let report = refusal(&m!({ a: Element }), &direct).unwrap().to_string();
    assert!(report.contains("a `replace` for each variant"), "{report}");
    let replaced = m!([version = 2, migrate(
        to = 2,
        replace("a", "Fire", "Element.Fire", as = "variant"),
        convert("a", "gameplay_tag"),
    )] { a: GameplayTag });
    assert!(refusal(&m!({ a: Element }), &replaced).is_none());
}

#[test]
fn a_step_with_a_missing_or_useless_option_is_refused() {
    for (options, cause) in [
        (r#""to": "duration""#, "it needs a `unit`"),
        (r#""to": "duration", "unit": "kg""#, "`unit` must be"),
        (
            r#""to": "string", "unit": "s""#,
            "`unit` is for a conversion between a number and a time",
        ),
        (r#""to": "integer", "round": "up""#, "`round` needs it"),
        (r#""to": "number", "unit": "s", "round": "up""#, "keeps its fraction"),
    ] {
        let json = Json::parse(&format!(r#"{{"op": "convert", "path": "a", {options}}}"#)).unwrap();
        let error = Step::from_json(&json).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
