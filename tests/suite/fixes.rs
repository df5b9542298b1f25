//! A printed fix is right, or has a placeholder.

use item_core::{ItemData, Registry, StateModule};
use item_model::read_steps;
use item_schema::{Contract, Finding};
use item_tests::{exported, m, tree};

use crate::check::check;

/// The steps of a change's fix.
pub fn steps(change: &Finding) -> &str {
    let fix = change.fix().unwrap().strip_prefix("#[item(version = 2, migrate(to = 2").unwrap();
    fix.strip_suffix("))]").unwrap().trim_start_matches(", ")
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Plain {
    armour: u8,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Healthy {
    armour: u8,
    #[item(default)]
    hp: u8,
}

#[test]
fn a_rename_is_printed_only_where_no_other_reading_is_left() {
    let both = r#"rename("gold", TODO), rename("gems", TODO)"#;
    for (old, new, expected) in [
        (m!({ gold: u32, gems: u32 }), m!({ soft_currency: u32, hard_currency: u32 }), both),
        (m!({ gold: u32, gems: u32 }), m!({ gold_price: u32, coins: u32 }), both),
        (m!({ gold: u32, gems: u32 }), m!({ gold_coins: u32 }), both),
        (m!({ gold: u32 }), m!({ xp: u32 }), r#"rename("gold", TODO)"#),
        (m!({ gold: u32 }), m!({ coins: Option<u16> }), r#"rename("gold", TODO)"#),
        (m!({ hp: u8, stats: Plain }), m!({ stats: Healthy }), r#"rename("hp", TODO)"#),
        (
            m!({ gold: u32, owner: String }),
            m!({ owner_name: String, gold_coins: u32 }),
            r#"rename("gold", TODO), rename("owner", TODO)"#,
        ),
        (m!({ tradable: bool }), m!({ non_tradable: bool }), r#"rename("tradable", TODO)"#),
        (
            m!({ #[item(rename = "max_hp")] a: u8, #[item(rename = "min_hp")] b: u8 }),
            m!({ min_hp: u8, max_hp: u8 }),
            r#"rename("max_hp", "maxHp"), rename("min_hp", "minHp")"#,
        ),
        (
            m!({ grace: u8 }),
            m!([version = 2, migrate(to = 2, scale("grase", 1000))] { grace: u32 }),
            "scale(TODO, 1000)",
        ),
        // The old default of one key must not be printed for a key that may be the other's.
        (
            m!({ #[item(default = 1)] gold: u32, #[item(default = 2)] gems: u32 }),
            m!({ soft: u32, hard: u32 }),
            both,
        ),
    ] {
        assert_eq!(steps(&check(&old, &new).changes()[0]), expected);
    }
}

#[test]
fn a_placeholder_comes_with_its_choices_and_is_refused_in_a_file() {
    let report =
        check(&m!({ gold: u32, gems: u32 }), &m!({ soft: u32, hard: u32, owner_id: String }));
    let change = &report.changes()[0];
    assert_eq!(
        change.fix_questions(),
        [
            r#"in rename("gold", TODO), TODO is "soft" or "hard"; to delete the values instead, write remove("gold")"#,
            r#"in rename("gems", TODO), TODO is "soft" or "hard"; to delete the values instead, write remove("gems")"#,
            r#"in add("ownerId", TODO), TODO is what old entries get: a string"#,
        ]
    );
    assert_eq!(report.to_string().matches("fix: ").count(), 1);

    let error = read_steps(&tree(change.fix_json().unwrap())).unwrap_err();
    let (pointer, cause) = error.places().next().unwrap();
    assert!(pointer == "/steps/0" && cause.contains("fill in this placeholder"), "{cause}");
}

macro_rules! modules {
    ($($name:ident $fields:tt)*) => {{
        $(#[derive(Clone, Debug, PartialEq, StateModule)] #[item(register = false)] struct $name $fields)*
        let registry = Registry::builder()$(.module::<$name>())*.build().unwrap();
        Contract::read(exported(&registry)).unwrap()
    }};
}

#[test]
fn a_module_is_neither_renamed_nor_split_on_a_guess() {
    let old = modules! { Gold { amount: u32 } Gems { amount: u32 } };
    let report = modules! { Soft { amount: u32 } Hard { amount: u32 } }.check(&old);
    assert_eq!(steps(&report.changes()[0]), "was(TODO)");
    assert!(report.changes()[0].fix_questions()[0].ends_with(r#""Gems" or "Gold""#));

    let old = modules! { Bound { wait: u32 } };
    for (new, choice) in [
        (modules! { Bound { delay: u32 } Cooldown { wait: u32 } }, "moved to Cooldown,"),
        (
            modules! { Bound {} Cooldown { wait: u32 } Fuse { wait: u32 } },
            "moved to Cooldown or Fuse,",
        ),
    ] {
        let report = new.check(&old);
        assert_eq!(steps(&report.changes()[0]), r#"rename("wait", TODO)"#);
        assert!(report.changes()[0].fix_questions()[0].contains(choice), "{report}");
    }
}
