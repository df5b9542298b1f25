//! The check on patterns, steps, unions, tuples, enums of integers and omitted keys.

use std::num::NonZero;

use item_core::{Decimal, ItemData};
use item_tests::m;

use crate::check::{brief, check};

macro_rules! enums {
    ($([$($option:tt)*] $name:ident { $($variants:tt)* })*) => {$(
        #[derive(Clone, Debug, PartialEq, ItemData)]
        #[item(name = "E", $($option)*)]
        enum $name { $($variants)* }
    )*};
}

enums! {
    [tag = "kind"] Two { Fire { dps: u8 }, Ice { slow: u8 } }
    [tag = "kind"] Three { Fire { dps: u8 }, Ice { slow: u8 }, Off }
    [tag = "kind"] Renamed { Flame { dps: u8 }, Ice { slow: u8 } }
    [tag = "kind"] Rekeyed { Fire { damage: u8 }, Ice { slow: u8 } }
    [tag = "kind"] Grown { Fire { dps: u8, lasts: u8 }, Ice { slow: u8 } }
    [tag = "type"] Retagged { Fire { dps: u8 }, Ice { slow: u8 } }
    [integer] Gaps { Low = 1, High = 5 }
    [integer] Filled { Low = 1, Middle = 3, High = 5 }
    [integer] Swapped { Low = 5, High = 1 }
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Fire {
    dps: u8,
}

#[test]
fn each_change_has_its_rule() {
    let cases = [
        (m!({ a: Two }), m!({ a: Three }), "variant-added a.kind"),
        (m!({ a: Three }), m!({ a: Two }), "variant-removed a.kind!"),
        (m!({ a: Gaps }), m!({ a: Filled }), "variant-added a"),
        (m!({ a: Filled }), m!({ a: Gaps }), "variant-removed a!"),
        (m!({ a: Gaps }), m!({ a: Swapped }), "variant-renumbered a"),
        (m!({ a: Gaps }), m!({ a: u8 }), "range-widened a"),
        (m!({ #[item(min = 1, max = 5)] a: u8 }), m!({ a: Filled }), "range-narrowed a!"),
        (
            m!({ #[item(min = 1, max = 5)] a: NonZero<u8> }),
            m!({ #[item(min = 1, max = 5)] a: u8 }),
            "",
        ),
        (m!({ a: i8 }), m!({ a: NonZero<i8> }), "range-narrowed a!"),
        (m!({ #[item(pattern = "^a+$")] a: String }), m!({ a: String }), "type-widened a"),
        (m!({ a: String }), m!({ #[item(pattern = "^a+$")] a: String }), "pattern-changed a!"),
        (
            m!({ #[item(pattern = "^a+$")] a: String }),
            m!({ #[item(pattern = "^a*$")] a: String }),
            "pattern-changed a",
        ),
        (
            m!({ #[item(pattern = r"\d")] a: String }),
            m!({ #[item(pattern = "[0-9]")] a: String }),
            "",
        ),
        (
            m!({ #[item(multiple_of = 10)] a: u8 }),
            m!({ #[item(multiple_of = 5)] a: u8 }),
            "range-widened a",
        ),
        (
            m!({ #[item(multiple_of = 5, max = 250)] a: u8 }),
            m!({ #[item(multiple_of = 10)] a: u8 }),
            "range-narrowed a!",
        ),
        (m!({ a: u8 }), m!({ #[item(multiple_of = 0.5)] a: Decimal }), "spelling-lost a"),
        (
            m!({ #[item(min = 0, max = 1)] a: Decimal }),
            m!({ #[item(multiple_of = 0.5)] a: Decimal }),
            "range-narrowed a!",
        ),
        (m!({ a: (u8, bool) }), m!({ a: (u16, bool) }), "range-widened a[]"),
        (m!({ a: (u16, bool) }), m!({ a: (u8, bool) }), "range-narrowed a[]!"),
        (m!({ a: (u8, bool) }), m!({ a: (u8, bool, u8) }), "type-changed a!"),
        (m!({ a: [u8; 2] }), m!({ a: (u8, u16) }), "range-widened a[]"),
        (m!({}), m!({ #[item(omit_none)] a: Option<u8> }), ""),
        (m!({ #[item(omit_none)] a: Option<u8> }), m!({ a: Option<u8> }), "type-widened a"),
        (m!({ a: u8 }), m!({ #[item(omit_none)] a: Option<u8> }), "type-widened a"),
        (m!({ a: Option<u8> }), m!({ #[item(omit_none)] a: Option<u8> }), "type-changed a!"),
    ];
    let found = Vec::from_iter(cases.iter().map(|(old, new, _)| brief(&check(old, new))));
    assert_eq!(found, cases.map(|(.., expected)| expected));
}

#[test]
fn a_fix_for_one_variant_harms_no_other() {
    let cases = [
        (m!({ a: Two }), m!({ a: Renamed }), r#"replace("a.kind", "Fire", TODO)"#),
        (m!({ a: Two }), m!({ a: Rekeyed }), r#"rename("a.dps", TODO)"#),
        (m!({ a: Two }), m!({ a: Grown }), "with = upgrade"),
        (m!({ a: Fire }), m!({ a: Two }), r#"add("a.kind", TODO)"#),
        (m!({ #[item(omit_none)] a: Option<u8> }), m!({ a: u8 }), r#"add("a", TODO)"#),
    ];
    for (old, new, steps) in cases {
        let report = check(&old, &new);
        assert_eq!(
            report.changes()[0].fix(),
            Some(&*format!("#[item(version = 2, migrate(to = 2, {steps}))]"))
        );
    }
}

#[test]
fn steps_are_proved_through_unions_and_multiples() {
    let cases = [
        (
            m!({ a: Two }),
            m!([version = 2, migrate(to = 2, rename("a.kind", "a.type"))] { a: Retagged }),
        ),
        (
            m!({ a: u8 }),
            m!([version = 2, migrate(to = 2, scale("a", 5))] { #[item(multiple_of = 5)] a: u16 }),
        ),
        (m!({ a: Filled }), m!([version = 2, migrate(to = 2, replace("a", 3, 1))] { a: Gaps })),
    ];
    for (old, new) in cases {
        assert_eq!(brief(&check(&old, &new)), "version-added");
    }
}
