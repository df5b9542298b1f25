//! Each rule of the breaking-change check.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::fs;

use item_core::{ItemData, Registry, StateModule};
use item_schema::testing::read_unproved;
use item_schema::{Contract, Error, Exporter, Report, Validator};
use item_tests::histories::{before_and_after, released};
use item_tests::types::{Colour, Effect, Element, Gem};
use item_tests::{exported, m, only};
use tempfile::TempDir;

/// The report, with each proof confirmed.
pub fn check(old: &Registry, new: &Registry) -> Report {
    let (before, after) = before_and_after(old, new);
    let report = after.check(&before);
    let breaking = report.changes().iter().filter(|change| change.is_breaking());
    for proof in breaking.filter_map(|change| change.proof()) {
        assert!(Validator::new(&before).validate(proof).is_valid(), "{proof}");
        assert!(
            !Validator::new(&after)
                .latest(true)
                .validate(after.migrate(proof).unwrap().json())
                .is_valid(),
            "{proof}"
        );
    }
    report
}

/// Each finding as `rule path`, with `!` if it is breaking and has a proof.
pub fn brief(report: &Report) -> String {
    let changes = report.changes().iter();
    let brief = changes.map(|c| {
        let mark = if c.is_breaking() && c.proof().is_some() { "!" } else { "" };
        format!("{} {}{mark}", c.rule(), c.path())
    });
    brief.map(|line| line.trim().to_owned()).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, ItemData)]
enum Two {
    Fire,
    Ice,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, ItemData)]
enum Renamed {
    Flame,
    Ice,
}

#[test]
fn a_breaking_change_comes_with_its_rule_its_proof_and_its_steps() {
    let cases = [
        (m!({}), m!({ a: bool }), "key-required a!", r#"add("a", TODO)"#),
        (m!({ #[item(default = 3)] a: u8 }), m!({ a: u8 }), "key-required a!", r#"add("a", 3)"#),
        (m!({ a: Option<u8> }), m!({}), "key-removed a!", r#"remove("a")"#),
        (
            m!({ desire: Vec<u8> }),
            m!({ active_desire: Vec<u8> }),
            "key-renamed desire!",
            r#"rename("desire", TODO)"#,
        ),
        (
            m!({ a: u8 }),
            m!({ b: bool }),
            "key-removed a!, key-required b!",
            r#"rename("a", TODO), add("b", TODO)"#,
        ),
        (
            m!({ a: Vec<Two> }),
            m!({ a: Vec<Renamed> }),
            "variant-removed a[]!",
            r#"replace("a[]", "Fire", TODO)"#,
        ),
        (
            m!({ #[item(default = 1)] a: u8 }),
            m!({ #[item(default = 2)] a: u8 }),
            "default-changed a",
            r#"add("a", 1)"#,
        ),
        (
            m!({ a: Option<u8> }),
            m!({ a: u8 }),
            "type-changed a!, key-required a!",
            r#"replace("a", null, TODO), add("a", TODO)"#,
        ),
        (m!({ a: u16 }), m!({ a: u8 }), "range-narrowed a!", "with = upgrade"),
        (m!({ a: f32 }), m!({ #[item(min = 0)] a: f32 }), "range-narrowed a!", "with = upgrade"),
        (
            m!({ a: String }),
            m!({ #[item(max_len = 500)] a: String }),
            "length-narrowed a!",
            "with = upgrade",
        ),
        (
            m!({ a: Vec<u8> }),
            m!({ #[item(min_len = 1)] a: Vec<u8> }),
            "length-narrowed a!",
            "with = upgrade",
        ),
        (m!({ a: Vec<u8> }), m!({ a: BTreeSet<u8> }), "set-repeats a!", "with = upgrade"),
        (m!({ a: u16 }), m!({ a: Option<f32> }), "spelling-lost a", r#"scale("a", 1)"#),
        (m!({ a: u64 }), m!({ a: f64 }), "type-changed a", "with = upgrade"),
        (
            m!({ a: String }),
            m!({ a: item_core::Tag }),
            "type-changed a!",
            r#"convert("a", "tag", otherwise = TODO)"#,
        ),
        (
            m!({ a: BTreeMap<i16, bool> }),
            m!({ a: BTreeMap<i8, bool> }),
            "range-narrowed a!",
            "with = upgrade",
        ),
        (
            m!({ #[item(foreign)] a: Colour }),
            m!({ #[item(foreign)] a: Vec<Colour> }),
            "foreign-changed a!",
            "with = upgrade",
        ),
    ];
    for (old, new, findings, steps) in cases {
        let report = check(&old, &new);
        assert_eq!(brief(&report), findings);
        assert_eq!(
            report.changes()[0].fix().unwrap(),
            format!("#[item(version = 2, migrate(to = 2, {steps}))]")
        );
    }
}

#[test]
fn a_safe_change_passes_with_a_warning_if_a_rollback_would_hold_entries() {
    let cases = [
        (
            m!({ a: Effect }),
            m!({ /** Docs. */ a: Effect, b: Option<u8>, #[item(default)] c: Gem }),
            "",
        ),
        (m!({ a: u8 }), m!({ #[item(default)] a: u8 }), ""),
        (m!({ #[item(foreign)] a: Colour }), m!({ #[item(foreign)] a: Colour, b: Option<u8> }), ""),
        (m!({ a: Two }), m!({ a: Element }), "variant-added a"),
        (m!({ a: u8 }), m!({ a: i64 }), "range-widened a"),
        (m!({ a: [u8; 2] }), m!({ a: Vec<u8> }), "length-widened a"),
        (m!({ a: f32 }), m!({ a: Option<f64> }), "type-widened a"),
        (
            m!({ a: u8 }),
            m!([version = 2, migrate(to = 2, rename("a", "b"))] { b: u8 }),
            "version-added",
        ),
    ];
    for (old, new, warnings) in cases {
        let report = check(&old, &new);
        assert_eq!((brief(&report).as_str(), report.is_breaking()), (warnings, false));
    }
}

#[test]
fn a_new_version_is_proved_by_its_steps() {
    let old = m!({ desire: u8, kinds: BTreeSet<Two>, #[item(default)] gem: Gem, effect: Effect });
    macro_rules! v2 {
        ($($steps:tt)*) => {
            m!([version = 2, migrate(to = 2, $($steps)*)] { wish: u8, kinds: BTreeSet<Two>, #[item(default)] gem: Gem, effect: Effect })
        };
    }
    for (new, findings) in [
        (v2!(), "key-renamed desire!"),
        (v2!(rename("desrie", "wish")), "step-misses desrie"),
        (v2!(remove("desire"), add("wish", "high")), "step-value wish!"),
        (v2!(rename("desire", "gem")), "step-stuck desire!"),
        (
            v2!(rename("desire", "wish"), remove("effect.Heal.turns")),
            "step-stuck effect.Heal.turns!",
        ),
        (v2!(rename("desire", "wish"), replace("kinds[]", "Fire", "Ice")), "set-repeats kinds!"),
        (v2!(rename("desire", "wish"), replace("gem.cut", 0, 1)), "default-changed gem"),
        (v2!(rename("gem.cut", "wish"), rename("desire", "gem.cut")), "key-required wish!"),
    ] {
        assert_eq!(brief(&check(&old, &new)), findings);
    }
    let report = check(&old, &v2!(rename("desrie", "wish")));
    assert!(report.changes()[0].message().ends_with(r#"did you mean "desire"?"#));
    assert_eq!(
        report.changes()[0].fix(),
        Some(r#"#[item(version = 2, migrate(to = 2, rename("desire", TODO)))]"#)
    );
}

#[test]
fn steps_can_rename_a_variant_wherever_it_occurs_and_shave_a_range() {
    let old = m!({ set: BTreeSet<Two>, map: BTreeMap<Two, u8>, level: u8 });
    let new = m!([version = 2, migrate(to = 2, replace("set[]", "Fire", "Flame"), rename("map.Fire", "map.Flame"), replace("level", 0, 1))]
        { set: BTreeSet<Renamed>, map: BTreeMap<Renamed, u8>, #[item(min = 1)] level: u8 });
    assert_eq!(brief(&check(&old, &new)), "version-added");
}

#[test]
fn a_change_in_a_shared_type_is_reported_for_each_module_and_place() {
    macro_rules! build {
        ($type:ty) => {{
            #[derive(Clone, Debug, PartialEq, ItemData)]
            struct Roll {
                tier: $type,
            }
            #[derive(Clone, Debug, PartialEq, StateModule)]
            #[item(register = false)]
            struct A {
                best: Roll,
                all: Vec<Roll>,
            }
            #[derive(Clone, Debug, PartialEq, StateModule)]
            #[item(register = false)]
            struct B {
                roll: Option<Roll>,
            }
            Registry::builder().module::<A>().module::<B>().build().unwrap()
        }};
    }
    let report = check(&build!(u16), &build!(u8));
    let places: Vec<_> =
        report.changes().iter().map(|change| (change.module().unwrap(), change.path())).collect();
    assert_eq!(places, [("A", "best.tier"), ("A", "all[].tier"), ("B", "roll.tier")]);
}

#[test]
fn what_was_released_cannot_be_edited_or_deleted() {
    let builds = [m!({ a: u8 }), m!([version = 2, migrate(to = 2, rename("a", "b"))] { b: u16 })];
    let after = |edit: &dyn Fn(&std::path::Path)| {
        let folder = released(&builds);
        let before = Contract::read(&folder).unwrap();
        edit(&folder.path().join("modules/M"));
        brief(&read_unproved(&folder).unwrap().check(&before))
    };
    let replace = |file: &'static str, from: &'static str, to: &'static str| {
        after(&move |dir| {
            fs::write(dir.join(file), fs::read_to_string(dir.join(file)).unwrap().replace(from, to))
                .unwrap()
        })
    };
    assert_eq!(replace("v1.schema.json", "255", "254"), "version-edited a!");
    assert_eq!(replace("v1.schema.json", "255", "256"), "version-edited a");
    assert_eq!(replace("v1.schema.json", "\"title\"", "\"description\""), "");
    assert_eq!(replace("v2.migration.json", "\"b\"", "\"c\""), "migration-edited");
    assert_eq!(
        after(&|dir| fs::remove_file(dir.join("v1.schema.json")).unwrap()),
        "version-deleted !"
    );
    assert_eq!(after(&|dir| fs::remove_dir_all(dir).unwrap()), "type-removed !");
    assert_eq!(
        after(&|dir| fs::write(dir.join("../../retired.json"), "[\"M\"]").unwrap()),
        "type-retired"
    );

    let (first, gap) = (Contract::read(exported(&builds[0])).unwrap(), released(&builds));
    fs::remove_file(gap.path().join("modules/M/v2.migration.json")).unwrap();
    assert_eq!(brief(&Contract::read(&gap).unwrap().check(&first)), "migration-missing");
    fs::write(gap.path().join("retired.json"), "[\"m\"]").unwrap();
    assert_eq!(brief(&first.check(&Contract::read(&gap).unwrap())), "name-reused");
}

#[test]
fn a_breaking_change_is_not_exported() {
    let (old, new) = (m!({ a: u8 }), m!({ b: u8 }));
    let folder = exported(&old);
    for result in
        [Exporter::new(&new).export(&folder).map(drop), Exporter::new(&new).verify(&folder)]
    {
        assert!(
            matches!(result, Err(Error::Breaking { report, .. }) if brief(&report) == "key-renamed a!")
        );
    }
    Exporter::new(&old).verify(&folder).unwrap();
}

#[test]
fn an_export_tries_each_hook_on_old_payloads() {
    #[derive(ItemData)]
    struct Old {
        a: u8,
    }
    #[derive(ItemData)]
    struct New {
        b: u8,
    }
    fn clamps(old: Old) -> Result<New, Infallible> {
        Ok(New { b: old.a.min(9) })
    }
    fn copies(old: Old) -> Result<New, Infallible> {
        Ok(New { b: old.a })
    }
    fn panics(old: Old) -> Result<New, Infallible> {
        Ok(New { b: 9 / old.a })
    }
    fn refuses_some(old: Old) -> Result<New, &'static str> {
        if old.a > 9 { Err("too many") } else { Ok(New { b: old.a }) }
    }
    fn refuses_all(_: Old) -> Result<New, &'static str> {
        Err("no")
    }
    let export = |new: Registry| {
        let folder: TempDir = exported(&m!({ a: u8 }));
        match Exporter::new(&new).export(&folder) {
            Ok(exported) => Ok(exported
                .warnings()
                .iter()
                .map(|warning| warning.rule())
                .collect::<Vec<_>>()
                .join(" ")),
            Err(Error::Breaking { report, .. }) => {
                Err(brief(&report).rsplit(", ").next().unwrap().to_owned())
            }
            Err(error) => panic!("{error}"),
        }
    };
    macro_rules! with {
        ($hook:ident) => {
            export(m!([version = 2, migrate(to = 2, with = $hook)] { #[item(max = 9)] b: u8 }))
        };
    }
    assert_eq!(with!(clamps), Ok("hook-unproved version-added".into()));
    assert_eq!(with!(refuses_some), Ok("hook-unproved version-added hook-refuses".into()));
    assert_eq!(with!(copies), Err("hook-fails b!".into()));
    assert_eq!(with!(panics), Err("hook-fails !".into()));
    assert_eq!(with!(refuses_all), Err("hook-fails !".into()));
}

#[test]
fn a_change_that_would_move_a_generated_name_is_breaking() {
    let report = check(
        &m!({ max_hp: u8 }),
        &m!({ #[item(default, rename = "max_hp")] other: u8, max_hp: u8 }),
    );
    assert_eq!(brief(&report), "name-moved maxHp");
    for part in ["C# property `MaxHp`", "Rust field `max_hp`", "SQL column `max_hp`"] {
        assert!(report.is_breaking() && report.to_string().contains(part), "{report}");
    }
    let locked = m!([unreal] { locked: bool });
    let both = m!({ #[item(default)] locked: bool, #[item(rename = "bLocked")] old: bool });
    assert_eq!(brief(&check(&locked, &both)), "name-moved bLocked");
    // A column gives way to one that is spread out from a struct.
    let spread = m!({ gem_cut: u8, gem: Option<Gem> });
    assert_eq!(brief(&check(&m!({ gem_cut: u8 }), &spread)), "name-moved gemCut");

    #[derive(Clone, Debug, PartialEq, ItemData)]
    #[item(name = "Edge")]
    enum Old {
        #[item(rename = "Edge-1")]
        Minus,
    }
    #[derive(Clone, Debug, PartialEq, ItemData)]
    #[item(name = "Edge")]
    enum New {
        #[item(rename = "Edge+1")]
        Plus,
        #[item(rename = "Edge-1")]
        Minus,
    }
    let report = check(&m!({ e: Old }), &m!({ e: New }));
    assert_eq!(brief(&report), "variant-added e, name-moved Edge.Edge-1");

    // A type of another module can take a type's name.
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct First {
        e: New,
    }
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct Second {
        e: Old,
    }
    let grown = Registry::builder().module::<First>().module::<Second>().build().unwrap();
    assert_eq!(brief(&check(&only::<Second>(), &grown)), "type-added, name-moved Edge");
}

#[test]
fn a_name_that_a_removed_key_frees_is_a_warning() {
    let old = m!({ #[item(rename = "max_hp")] other: u8, max_hp: u8 });
    let new = m!([version = 2, migrate(to = 2, remove("max_hp"))] { max_hp: u8 });
    assert_eq!(brief(&check(&old, &new)), "version-added, name-freed maxHp");
}

#[test]
fn retiring_a_module_is_a_warning_in_the_check_and_in_the_export_that_does_it() {
    let folder = exported(&m!({}));
    let before = Contract::read(&folder).unwrap();
    fs::write(folder.path().join("retired.json"), r#"["M"]"#).unwrap();
    assert_eq!(brief(&Contract::read(&folder).unwrap().check(&before)), "type-retired");

    let others = Registry::builder().module::<item_tests::types::Empty>().retire("M");
    let others = others.build().unwrap();
    let rules = || {
        let exported = Exporter::new(&others).export(&folder).unwrap();
        exported.warnings().iter().map(|change| change.rule().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(rules(), ["type-added", "type-retired"]);
    assert_eq!(rules(), [""; 0]);
}

#[test]
fn a_default_cannot_gain_a_value_under_a_key_that_it_left_out() {
    #[derive(Clone, Debug, Default, PartialEq, ItemData)]
    #[item(name = "Inner")]
    struct Before {
        #[item(omit_none)]
        a: Option<u8>,
    }

    #[derive(Clone, Debug, PartialEq, ItemData)]
    #[item(name = "Inner")]
    struct After {
        a: Option<u8>,
    }

    let report = check(
        &m!({ #[item(default)] o: Before }),
        &m!({ #[item(default = After { a: Some(5) })] o: After }),
    );
    assert!(brief(&report).contains("default-changed o"), "{report}");
}
