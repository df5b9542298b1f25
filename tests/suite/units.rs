//! The unit of a number: in schemas, in the check and in generated code.

use std::collections::BTreeMap;
use std::fs;

use item_core::{Decimal, StateModules};
use item_schema::generate::{self, Generated, Header, Table};
use item_schema::import::{Role, Structs, import_headers};
use item_schema::{Contract, Exporter};
use item_tests::{exported, list_of, m};
use tempfile::TempDir;

use crate::check::{brief, check};
use crate::fixes::steps;

/// The report on a field `a` that goes from one unit and type to another, within a version or by steps.
macro_rules! change {
    ($was:literal $old:ty => $is:literal $new:ty) => {
        check(&m!({ #[item(unit = $was)] a: $old }), &m!({ #[item(unit = $is)] a: $new }))
    };
    ($was:literal $old:ty => $is:literal $new:ty, $($steps:tt)*) => {
        check(
            &m!({ #[item(unit = $was)] a: $old }),
            &m!([version = 2, migrate(to = 2, $($steps)*)] { #[item(unit = $is)] a: $new }),
        )
    };
}

#[test]
fn stating_a_unit_is_no_change_and_dropping_one_takes_a_version() {
    let (plain, seconds) = (m!({ a: u32 }), m!({ #[item(unit = "s")] a: u32 }));
    assert_eq!(brief(&check(&plain, &seconds)), "");
    assert_eq!(brief(&change!("Seconds" u32 => "s" u32)), "");
    let report = check(&seconds, &plain);
    assert_eq!((&*brief(&report), steps(&report.changes()[0])), ("unit-dropped a", ""));
    let next = m!([version = 2, migrate(to = 2)] { a: u32 });
    assert_eq!(brief(&check(&seconds, &next)), "version-added");
}

#[test]
fn a_changed_unit_is_breaking_and_its_fix_is_the_exact_scale() {
    for (report, expected) in [
        (change!("s" u32 => "ms" u64), r#"scale("a", 1000)"#),
        (change!("h" Option<u8> => "min" Option<u16>), r#"scale("a", 60)"#),
        (change!("ms" u32 => "s" u32), r#"scale("a", 1, per = 1000, round = TODO)"#),
        (change!("in" Vec<u8> => "cm" Vec<f32>), r#"scale("a[]", 127, per = 50)"#),
        (change!("lb" u8 => "kg" f64), r#"scale("a", 45359237, per = 100000000)"#),
        (
            change!("%" BTreeMap<String, u8> => "x" BTreeMap<String, Decimal>),
            r#"scale("a[*]", 1, per = 100)"#,
        ),
        (change!("d" u8 => "ns" u64), r#"scale("a", 100000), scale("a", 864000000)"#),
        (change!("ticks" u8 => "s" u8), r#"scale("a", TODO)"#),
        (change!("s" u8 => "kg" u8), r#"scale("a", TODO)"#),
        (change!("s" u8 => "ms" u32, scale("a", 100)), r#"scale("a", 100), scale("a", 10)"#),
    ] {
        assert_eq!((&*brief(&report), steps(&report.changes()[0])), ("unit-changed a", expected));
    }
    for report in [
        change!("s" u32 => "ms" u64, scale("a", 1000)),
        change!("in" u8 => "cm" f32, scale("a", 2.54)),
        change!("ticks" u8 => "ms" u32, scale("a", 50)),
        change!("s" u8 => "s" u32, scale("a", 2)),
    ] {
        assert_eq!(brief(&report), "version-added");
    }
}

#[test]
fn a_renamed_key_keeps_its_unit_and_a_new_suffix_asks() {
    let old = m!({ #[item(unit = "s", default = 90)] grace_secs: u32 });
    let report = check(&old, &m!({ #[item(unit = "ms", default = 90_000)] grace_ms: u64 }));
    assert_eq!(
        steps(&report.changes()[0]),
        r#"rename("graceSecs", "graceMs"), scale("graceMs", 1000)"#
    );
    let fixed = m!([version = 2, migrate(to = 2, rename("graceSecs", "graceMs"), scale("graceMs", 1000))]
        { #[item(unit = "ms", default = 90_000)] grace_ms: u64 });
    assert_eq!(brief(&check(&old, &fixed)), "version-added");
    let loaded = StateModules::from_json_with(&fixed, list_of("M", r#""graceSecs":7"#)).unwrap();
    assert!(loaded.to_json().unwrap().contains(r#""graceMs":7000"#));
    let bare = m!([version = 2, migrate(to = 2, rename("graceSecs", "graceMs"))] { #[item(unit = "ms", default)] grace_ms: u64 });
    assert_eq!(brief(&check(&old, &bare)), "unit-changed graceMs");

    let report = check(&m!({ grace_secs: u32 }), &m!({ grace_ms: u32 }));
    assert_eq!(
        steps(&report.changes()[0]),
        r#"rename("graceSecs", "graceMs"), scale("graceMs", TODO)"#
    );
    assert!(report.changes()[0].fix_questions()[0].contains("1000 if the numbers go from s to ms"));
    let report = check(&m!({ grace_secs: u32 }), &m!({ grace_seconds: u32 }));
    assert_eq!(steps(&report.changes()[0]), r#"rename("graceSecs", "graceSeconds")"#);
}

#[derive(Clone, Debug, PartialEq, item_core::ItemData)]
struct Span {
    from: u32,
    to: u32,
}

#[test]
fn a_unit_anywhere_in_a_renamed_key_asks_for_a_factor_until_a_step_gives_one() {
    for (old, new, expected) in [
        (
            m!({ grace_secs: u32 }),
            m!({ wait_ms: u64 }),
            r#"scale("graceSecs", TODO), rename("graceSecs", TODO)"#,
        ),
        (
            m!({ secs_left: u32 }),
            m!({ ms_left: u64 }),
            r#"scale("secsLeft", TODO), rename("secsLeft", TODO)"#,
        ),
        (
            m!({ grace_min: u32 }),
            m!({ #[item(unit = "s")] grace: u64 }),
            r#"scale("graceMin", TODO), rename("graceMin", TODO)"#,
        ),
        (m!({ damage_min: u32 }), m!({ least_damage: u32 }), r#"rename("damageMin", TODO)"#),
        (
            m!({ grace_secs: Span }),
            m!({ grace_ms: Span }),
            r#"rename("graceSecs", "graceMs"), scale("graceMs.from", TODO), scale("graceMs.to", TODO)"#,
        ),
    ] {
        assert_eq!(steps(&check(&old, &new).changes()[0]), expected);
    }
    let old = m!({ grace_secs: u32 });
    let bare = m!([version = 2, migrate(to = 2, rename("graceSecs", "waitMs"))] { wait_ms: u64 });
    assert_eq!(brief(&check(&old, &bare)), "unit-changed waitMs");
    let stated = m!([version = 2, migrate(to = 2, rename("graceSecs", "waitMs"), scale("waitMs", 1))] { wait_ms: u64 });
    assert_eq!(brief(&check(&old, &stated)), "version-added");
}

#[test]
fn a_unit_in_a_comment_counts_however_it_is_typed_or_is_reported() {
    let read = |key: &str| {
        let schema = format!(r#"{{"properties": {{"a": {key}}}, "required": ["a"]}}"#);
        let (layout, adjustments) =
            item_model::read_schema(&item_tests::tree(&schema), "M", 1).unwrap();
        let is_reported = adjustments.iter().any(|one| one.change.contains("the unit of"));
        (layout.fields()[0].unit.as_ref().map(ToString::to_string), is_reported)
    };
    let number = |comment: &str| format!(r#"{{"type": "integer", "$comment": "{comment}"}}"#);
    let typed = ["unit:ms", "Unit: ms.", "units = millis", "note, unit: ms, more"].map(number);
    let inner = number("unit: ms");
    let nested = [
        format!(r#"{{"type": "array", "items": {inner}}}"#),
        format!(r#"{{"type": "object", "additionalProperties": {inner}}}"#),
        format!(r#"{{"anyOf": [{inner}, {{"type": "null"}}]}}"#),
    ];
    for key in typed.iter().chain(&nested) {
        assert_eq!(read(key), (Some("ms".to_owned()), false), "{key}");
    }
    assert_eq!(read(r#"{"type": "string", "$comment": "unit: ms"}"#), (None, true));
}

#[test]
fn only_numbers_have_a_unit() {
    let error =
        Exporter::new(&m!({ #[item(unit = "s")] a: String })).export(TempDir::new().unwrap());
    assert!(error.unwrap_err().to_string().contains("`a` has a `unit`, which is for a number"));
}

fn text_of(generated: Generated) -> String {
    let folder = TempDir::new().unwrap();
    let written = generated.write(folder.path()).unwrap().written;
    written.iter().map(|file| fs::read_to_string(folder.path().join(file)).unwrap()).collect()
}

#[test]
fn schemas_generated_code_and_headers_carry_the_unit() {
    let registry = m!({
        #[item(unit = "hours")] grace: i32,
        #[item(unit = "gold", omit_none)] price: Option<Decimal>,
    });
    let folder = exported(&registry);
    let schema = fs::read_to_string(folder.path().join("modules/M/v1.schema.json")).unwrap();
    assert!(
        schema.contains(r#""$comment": "unit: h""#) && schema.contains("omit_none; unit: gold")
    );
    Exporter::new(&registry).verify(&folder).unwrap();

    let contract = Contract::read(&folder).unwrap();
    let (table, column, key) = ("items".into(), "modules".into(), "id".into());
    let table = Table { table, column, key, owner_rights: false };
    let header = text_of(generate::unreal(&contract, &Header::default()).unwrap());
    assert!(
        header.contains(r#"Units="Hours""#) && header.contains(r#"ItemUnit="gold""#),
        "{header}"
    );
    for (generated, part) in [
        (generate::rust(&contract, &[]).unwrap(), r#"unit = "h""#),
        (generate::markdown(&contract, &table).unwrap(), ", in `h`"),
        (generate::openapi(&contract), "Unit: h."),
        (generate::typescript(&contract), "Unit: h."),
        (generate::csharp(&contract, "Game").unwrap(), "Unit: h."),
        (generate::sql(&contract, &table).unwrap(), "Unit: h."),
    ] {
        assert!(text_of(generated).contains(part), "{part}");
    }

    let file = folder.path().join("M.h");
    let import = |header: &str| {
        fs::write(&file, header).unwrap();
        import_headers(&file, Structs::Named("M"), Role::Module, folder.path())
    };
    assert_eq!(import(&header).unwrap().stale().count(), 0);
    let error = import(&header.replace(r#"Units="Hours""#, "ForceUnits=Minutes")).err().unwrap();
    assert!(error.to_string().contains(r#"scale("grace", 60)"#), "{error}");
}
