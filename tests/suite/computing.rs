//! `scale`, `convert`, and the paths into maps and enums: what the check proves, demands and suggests.

use std::collections::{BTreeMap, BTreeSet};

use item_core::{Decimal, Handle, ItemData, Registry, StateModules};
use item_model::{Json, Step};
use item_schema::{Report, Validator};
use item_tests::histories::{before_and_after, samples};
use item_tests::types::{Effect, Gem};
use item_tests::{m, runner, tree};
use proptest::strategy::Strategy;

/// The report. If it passes, random old payloads must load, and the contract must migrate them alike.
fn check(old: &Registry, new: &Registry) -> Report {
    let (before, after) = before_and_after(old, new);
    let report = after.check(&before);
    for json in samples(old, 60).iter().filter(|_| !report.is_breaking()) {
        let (loaded, migrated) =
            (StateModules::from_json_with(new, json).unwrap(), after.migrate(json).unwrap());
        assert_eq!(loaded.held().next(), None, "{json}");
        assert!(Validator::new(&after).latest(true).validate(migrated.json()).is_valid(), "{json}");
        assert_eq!(StateModules::from_json_with(new, migrated.json()).unwrap(), loaded, "{json}");
    }
    report
}

/// The first finding on the way from a field `a` of one type to one of another, by these steps.
macro_rules! first {
    ($(#[$was:meta])? $old:ty => $(#[$is:meta])? $new:ty $(, $($steps:tt)*)?) => {{
        let new = m!([version = 2, migrate(to = 2 $(, $($steps)*)?)] { $(#[$is])? a: $new });
        check(&m!({ $(#[$was])? a: $old }), &new).changes()[0].clone()
    }};
}

const PASSES: &str = "version-added";

#[test]
fn a_scaled_value_has_to_fit_its_new_type() {
    for (change, rule) in [
        (first!(u32 => u64, scale("a", 1000)), PASSES),
        (first!(u32 => u32, scale("a", 1000)), "range-narrowed"),
        (first!(Option<i16> => Option<i16>, scale("a", 1, per = 60, round = "down")), PASSES),
        (first!(u8 => u8, scale("a", 0.5)), "type-changed"),
        (first!(u8 => Decimal, scale("a", 0.5)), PASSES),
        (first!(u8 => Decimal, scale("a", 1, per = 3)), "type-changed"),
        (first!(u8 => f32, scale("a", 1, per = 3)), PASSES),
        (first!(Decimal => i64, scale("a", 1000000)), "spelling-lost"),
        (first!(Decimal => i64, scale("a", 1000000, round = "nearest")), PASSES),
        (first!(#[item(min = 0, max = 1)] f32 => u8, scale("a", 100, round = "nearest")), PASSES),
        (first!(f32 => u64, scale("a", 100, round = "nearest")), "range-narrowed"),
        (first!(f32 => f32, scale("a", 2)), "range-narrowed"),
        (first!(String => String, scale("a", 2)), "step-stuck"),
        (first!(BTreeSet<u8> => BTreeSet<u16>, scale("a[]", 2)), PASSES),
        (first!(BTreeSet<u8> => BTreeSet<u8>, scale("a[]", 0.5, round = "up")), "set-repeats"),
        (first!(#[item(default = 5)] u8 => #[item(default = 50)] u16, scale("a", 10)), PASSES),
        (
            first!(#[item(default = 5)] u8 => #[item(default = 5)] u16, scale("a", 10)),
            "default-changed",
        ),
    ] {
        assert_eq!(change.rule(), rule, "{change}");
    }
    assert!(first!(u8 => u8, scale("a", 0.5)).message().ends_with("give the step a `round`"));
}

#[test]
fn a_conversion_that_can_fail_needs_an_otherwise() {
    for (change, rule) in [
        (first!(u64 => String, convert("a", "string")), PASSES),
        (first!(u32 => Handle, convert("a", "string")), PASSES),
        (first!(u64 => Handle, convert("a", "string")), "range-narrowed"),
        (first!(u8 => #[item(max_len = 2)] String, convert("a", "string")), "length-narrowed"),
        (first!(Option<f64> => Option<String>, convert("a", "string")), PASSES),
        (first!(Handle => u64, convert("a", "integer")), PASSES),
        (first!(String => u8, convert("a", "integer")), "step-stuck"),
        (first!(String => u8, convert("a", "integer", otherwise = 0)), PASSES),
        (first!(String => u8, convert("a", "integer", otherwise = 256)), "step-value"),
        (first!(bool => u8, convert("a", "integer")), PASSES),
        (first!(#[item(max = 1)] u8 => bool, convert("a", "boolean")), PASSES),
        (first!(u8 => bool, convert("a", "boolean")), "step-stuck"),
        (first!(Option<Gem> => Vec<Gem>, convert("a", "list")), "key-required"),
        (first!(Option<Gem> => #[item(default)] Vec<Gem>, convert("a", "list")), PASSES),
        (first!(Gem => String, convert("a", "string")), "step-stuck"),
    ] {
        assert_eq!(change.rule(), rule, "{change}");
    }
}

#[test]
fn a_conversion_keeps_the_range_of_its_own_version() {
    let builds = [
        m!({ a: String }),
        m!([version = 2, migrate(to = 2, convert("a", "integer", otherwise = 0))] { a: u8 }),
    ];
    let wider = m!([version = 3, migrate(to = 2, convert("a", "integer", otherwise = 0)), migrate(to = 3)] { a: u32 });
    let error = item_schema::Exporter::new(&wider)
        .export(item_tests::histories::released(&builds))
        .unwrap_err();
    assert!(error.to_string().contains(r#"otherwise = 0, as = "0 to 255")"#), "{error}");

    let stated = m!([version = 3, migrate(to = 2, convert("a", "integer", otherwise = 0, as = "0 to 255")), migrate(to = 3)] { a: u32 });
    let loaded =
        StateModules::from_json_with(&stated, item_tests::list_of("M", r#""a":"256""#)).unwrap();
    assert!(loaded.to_json().unwrap().contains(r#""a":0"#));
}

#[test]
fn paths_reach_into_maps_and_enums_and_any_key() {
    #[derive(Clone, Debug, PartialEq, ItemData)]
    enum Boosted {
        Heal(u64),
        Nothing,
        Flame {
            element: item_tests::types::Element,
            #[item(default = 3)]
            rounds: u8,
        },
        All(Vec<Effect>),
    }
    #[derive(Clone, Debug, PartialEq, ItemData)]
    struct Stone {
        grade: u8,
        name: Option<String>,
    }
    let dotted = m!([version = 2, migrate(to = 2, rename("[\"a.b\"]", "a"))] { a: u8 });
    for change in [
        first!(BTreeMap<String, Gem> => BTreeMap<String, Stone>, rename("a[*].cut", "a[*].grade")),
        first!(Effect => Boosted, scale("a.Heal", 10), rename("a.Burn.turns", "a.Burn.rounds"), rename("a.Burn", "a.Flame"), scale("a.Flame.rounds", 1)),
        check(&m!({ #[item(rename = "a.b")] a: u8 }), &dotted).changes()[0].clone(),
    ] {
        assert_eq!(change.rule(), PASSES, "{change}");
    }
    assert_eq!(first!(Vec<u8> => Vec<u16>, scale("a[*]", 2)).rule(), "step-stuck");
    assert_eq!(
        first!(BTreeMap<String, u8> => BTreeMap<String, u16>, scale("a[]", 2)).rule(),
        "step-stuck"
    );
}

#[test]
fn the_fix_converts_and_comes_in_both_forms_and_says_what_it_deletes() {
    for (change, step) in [
        (first!(u32 => String), r#"convert("a", "string")"#),
        (first!(String => u8), r#"convert("a", "integer", otherwise = TODO)"#),
        (first!(Gem => Vec<Gem>), r#"convert("a", "list")"#),
        (first!(BTreeMap<String, bool> => BTreeMap<String, u8>), r#"convert("a[*]", "integer")"#),
    ] {
        assert_eq!(change.fix().unwrap(), format!("#[item(version = 2, migrate(to = 2, {step}))]"));
        assert!(!change.fix_deletes_data());
    }
    let change = check(&m!({ a: u8 }), &m!({})).changes()[0].clone();
    assert_eq!(change.fix_json(), Some(r#"{"steps":[{"op":"remove","path":"a"}]}"#));
    assert!(
        change.fix_deletes_data()
            && change.to_string().ends_with("deletes what players have in: a")
    );
}

#[test]
fn rounding_agrees_with_integer_arithmetic() {
    let check = |(hundredths, by, per): (i32, i64, i64)| {
        let (dividend, divisor) =
            (i128::from(hundredths) * i128::from(by), 100_000 * i128::from(per));
        let nearest = dividend.signum() * ((2 * dividend.abs() + divisor) / (2 * divisor));
        let results = [
            ("down", dividend.div_euclid(divisor)),
            ("up", -(-dividend).div_euclid(divisor)),
            ("nearest", nearest),
        ];
        for (round, expected) in results {
            let step = format!(
                r#"{{"op":"scale","path":"a","by":{by}e-3,"per":{per},"round":"{round}"}}"#
            );
            let mut data = tree(&format!(r#"{{"a":{hundredths}e-2}}"#));
            Step::from_json(&tree(&step)).unwrap().apply(&mut data).unwrap();
            assert_eq!(data.get("a").map(Json::to_string), Some(expected.to_string()), "{step}");
        }
        Ok(())
    };
    runner(500).run(&(-300..300, (1..9_i64).prop_map(|by| by * 500), 1..7_i64), check).unwrap();
    runner(500).run(&(i32::MIN.., 1..1_000_000_000_000_i64, 1..=1_000_000_000_i64), check).unwrap();
}
