//! Contracts that are inferred from rows.

mod sampling;

use std::fs;
use std::path::Path;

use item_model::{Json, Layout, Shape, Text, read_schema};
use item_schema::import::{Position, Rows};
use item_schema::{Contract, Validator};
use item_tests::{list_of, tree};
use tempfile::TempDir;

use self::sampling::{Dice, dump};

/// Infers from runs of lists, as the command does. Gives the folder and the report.
fn infer(lists: &[String], rare: f64) -> (TempDir, String) {
    let (folder, mut all) = (TempDir::new().unwrap(), Rows::default());
    for run in Vec::from_iter((1..).zip(lists)).chunks(97) {
        let mut rows = Rows::default();
        run.iter().for_each(|&(line, list)| rows.add(list, Position { line, column: 1 }));
        all.append(rows);
    }
    let imported = all.import(folder.path(), rare).unwrap();
    imported.write().unwrap();
    (folder, imported.adjustments().iter().map(|one| format!("{one}\n")).collect())
}

fn layout(folder: &Path, name: &str, version: u8) -> Layout {
    let text = fs::read_to_string(folder.join(format!("modules/{name}/v{version}.schema.json")));
    read_schema(&tree(&text.unwrap()), name, version).unwrap().0
}

/// The shape of a key that has these values in 200 rows, and the report.
fn guess(value: impl Fn(usize) -> String) -> (Shape, String) {
    let lists = Vec::from_iter((1..=200).map(|n| list_of("M", &format!(r#""k": {}"#, value(n)))));
    let (folder, report) = infer(&lists, Rows::RARE);
    let layout = layout(folder.path(), "M", 1);
    (layout.resolve(&layout.fields()[0].shape).clone(), report)
}

fn entry(name: &str, version: u8, keys: &str) -> String {
    format!(r#"[{{"StructName": "{name}", "Data": {{"schemaVersion": {version}, {keys}}}}}]"#)
}

const LEDGER: &str = r#"{"required": ["at", "day", "id", "wait", "side", "stats", "bySlot", "marks", "effect"], "properties": {
    "at": {"type": "string", "format": "date-time"}, "day": {"type": "string", "format": "date"},
    "id": {"type": "string", "format": "uuid"}, "wait": {"type": "string", "format": "duration"},
    "side": {"enum": ["left", "right", "both"]}, "note": {"type": "string", "$comment": "omit_none"},
    "owner": {"type": ["integer", "null"]},
    "stats": {"type": "object", "additionalProperties": {"type": "number"}},
    "bySlot": {"type": "object", "propertyNames": {"pattern": "^[0-9]+$"},
        "additionalProperties": {"required": ["worn"], "properties": {"worn": {"type": "boolean"}}}},
    "marks": {"type": "array", "items": {"type": "array", "items": {"type": "integer"}}},
    "effect": {"oneOf": [{"const": "Off"}, {"required": ["Heal"], "properties": {"Heal": {"type": "integer"}}}]}}}"#;

#[test]
fn with_one_row_in_a_hundred_damaged_the_clean_rows_are_valid_and_the_damaged_are_found() {
    let ledger = TempDir::new().unwrap();
    fs::create_dir_all(ledger.path().join("modules/Ledger")).unwrap();
    fs::write(ledger.path().join("modules/Ledger/v1.schema.json"), LEDGER).unwrap();
    let example = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../schemas"));
    for (known, seed) in [(example, 1), (example, 2), (ledger.path(), 3), (ledger.path(), 4)] {
        let lists = dump(known, 3000, &mut Dice(seed));
        let (folder, report) = infer(&lists, Rows::RARE);
        // A person who confirms the migrations knows the true ones, which have to fit the guessed versions.
        for to in [2, 3] {
            let file = format!("modules/RelicState/v{to}.migration.json");
            if known.join(&file).exists() {
                fs::copy(known.join(&file), folder.path().join(&file)).unwrap();
            }
        }
        let inferred = Contract::read(&folder).unwrap_or_else(|error| panic!("{error}\n{report}"));
        assert!(inferred.modules().eq(Contract::read(known).unwrap().modules()), "{report}");
        let validator = Validator::new(&inferred);
        for (line, list) in (1..).zip(&lists) {
            let is_found = validator.validate_new(list).findings().next().is_some();
            assert_eq!(is_found, line % 100 == 0, "line {line}: {list}\n{report}");
        }
        let dirt = Vec::from_iter(report.lines().filter(|line| line.starts_with("dirt")));
        assert!(dirt.len() > 10, "{report}");
        assert!(dirt.iter().all(|line| line.ends_with("00)")), "{report}");
    }
}

#[test]
fn strings_get_the_type_that_they_have_and_no_other() {
    let text = |value: fn(usize) -> String| guess(|n| format!("{:?}", value(n))).0;
    for kind in [
        Text::Instant,
        Text::Date,
        Text::Duration,
        Text::Timespan,
        Text::Uuid,
        Text::Guid,
        Text::Tag,
    ] {
        assert_eq!(text(kind.rule().sample), Shape::Text(kind));
    }
    assert_eq!(text(|n| format!("2026.01.31-12.00.{:02}", n % 60)), Shape::Text(Text::Instant));
    let plain: [fn(usize) -> String; 6] = [
        |n| format!("Sword{}.png", n % 3),
        |n| format!("{:032x}", n * 16 + 10),
        |n| format!("09:{:02}:00", n % 60),
        |n| format!("player{n}"),
        |n| (n % 3).to_string(),
        |_| "Fire".to_owned(),
    ];
    for value in plain {
        assert_eq!(text(value), Shape::ANY_STRING, "{}", value(1));
    }
    let (shape, report) = guess(|_| r#""2026-01-31T12:00:00""#.to_owned());
    assert!(
        shape == Shape::ANY_STRING && report.contains("200 of 200 are times with no offset"),
        "{report}"
    );
}

#[test]
fn numbers_get_the_widest_type_of_their_kind() {
    assert_eq!(guess(|n| (n % 3).to_string()).0, Shape::integer(i64::MIN.into()..=i64::MAX.into()));
    assert_eq!(guess(|n| (u64::MAX >> (n % 2)).to_string()).0, Shape::integer(0..=u64::MAX.into()));
    let (shape, report) = guess(|n| format!("{n}.0"));
    assert!(matches!(shape, Shape::Float(..)) && report.contains("all 200 are whole"), "{report}");
}

#[test]
fn a_map_is_told_from_a_struct() {
    let is_map = |value: fn(usize) -> String| matches!(guess(value).0, Shape::Map { .. });
    assert!(is_map(|n| format!(r#"{{"player{n}": 1}}"#)));
    assert!(is_map(|_| r#"{"1": 1, "2": 1}"#.to_owned()));
    assert!(is_map(|n| format!(r#"{{"{}": 1}}"#, ["fire", "ice", "void"][n % 3])));
    assert!(!is_map(|_| r#"{"x": 1, "y": 1, "z": 1}"#.to_owned()));
    assert!(!is_map(|n| format!(r#"{{"x": 1, "{}": 1}}"#, ["y", "z"][n % 2])));
    let (tags, _) = guess(|n| format!(r#"{{"(TagName=\"Stat.N{n}\")": 1}}"#));
    assert!(matches!(tags, Shape::Map { key, .. } if *key == Shape::Text(Text::Tag)));
}

#[test]
fn unreals_spellings_give_the_contract_that_canonical_rows_give() {
    let canonical = |n: usize| {
        let state = ["Sealed", "Awake"][n % 2];
        list_of("Gem", &format!(r#""tier": {n}, "state": "{state}", "era": {{"tagName": "None"}}"#))
    };
    let unreal = |n: usize| {
        let state = ["EState::Sealed", "awake"][n % 2];
        format!(
            r#"[{{"data": {{"Tier": "{n}", "state": "{state}", "era": {{"TAGNAME": "None"}}}}, "structName": "gem"}}]"#
        )
    };
    let mixed = Vec::from_iter((0..300).map(|n| if n % 3 == 0 { unreal(n) } else { canonical(n) }));
    let (folder, report) = infer(&mixed, Rows::RARE);
    let (clean, _) = infer(&Vec::from_iter((0..300).map(canonical)), Rows::RARE);
    assert_eq!(layout(folder.path(), "Gem", 1), layout(clean.path(), "Gem", 1));
    assert!(layout(folder.path(), "Gem", 1).types.contains_key("item.GameplayTag"));
    assert!(
        report.contains(r#"spelling Gem v1: "Tier" for "tier" (100 of 300, as on line 1)"#),
        "{report}"
    );
    let validator = Validator::new(&Contract::read(&folder).unwrap()).lenient(true);
    assert!(mixed.iter().all(|list| validator.validate_new(list).findings().next().is_none()));
}

#[test]
fn an_entry_that_mixes_versions_is_dirt_though_it_is_not_rare() {
    let list = |n: usize| match n {
        1..=100 => entry("Gem", 1, r#""hp": 1"#),
        _ if n.is_multiple_of(10) => entry("Gem", 2, r#""hp": 1"#),
        _ => entry("Gem", 2, r#""health": 1"#),
    };
    let (folder, report) = infer(&Vec::from_iter((1..=200).map(list)), Rows::RARE);
    let newest = layout(folder.path(), "Gem", 2);
    assert!(matches!(newest.fields(), [only] if only.key == "health" && only.is_required()));
    assert!(
        report.contains(r#"dirt Gem v2: the key "hp" of version 1 (10 of 100, as on line 110)"#),
        "{report}"
    );
}

#[test]
fn a_rare_module_or_version_is_real_unless_it_looks_like_a_slip() {
    let mut lists = vec![entry("Socket", 4, r#""size": 1"#); 500];
    lists.extend([
        entry("Socket", 2, r#""width": 1"#),
        entry("Socket", 1, r#""size": 1"#),
        entry("Socket", 99, r#""depth": 1"#),
        entry("Junk", 1, r#""a": 1"#),
    ]);
    for name in ["Sokcet", "Curse", "../up", "NUL"] {
        lists.extend(vec![entry(name, 1, r#""a": 1"#); 3]);
    }
    let (folder, report) = infer(&lists, Rows::RARE);
    let files =
        walkdir::WalkDir::new(folder.path().join("modules")).min_depth(1).sort_by_file_name();
    let names =
        files.into_iter().map(|file| file.unwrap().file_name().to_string_lossy().into_owned());
    assert_eq!(
        Vec::from_iter(names).join(" "),
        "Curse v1.schema.json Socket v2.schema.json v3.migration.json v4.migration.json v4.schema.json"
    );
    assert_eq!(report.lines().filter(|line| line.starts_with("dirt")).count(), 6, "{report}");
}

#[test]
fn with_a_share_of_zero_a_rare_key_is_kept() {
    let mut lists = vec![list_of("M", r#""a": 1"#); 200];
    lists.push(list_of("M", r#""a": 1, "b": true"#));
    let keys = |rare| layout(infer(&lists, rare).0.path(), "M", 1).fields().len();
    assert_eq!((keys(Rows::RARE), keys(0.0)), (1, 2));
}

#[test]
fn no_migration_takes_effect_until_it_is_confirmed_even_one_that_needs_no_step() {
    let lists = [entry("Buff", 1, r#""time": 5"#), entry("Buff", 2, r#""time": 5000"#)];
    let (folder, _) = infer(&lists, Rows::RARE);
    let error = Contract::read(&folder).unwrap_err().to_string();
    assert!(error.contains("v2.migration.json: at /steps/0: this migration is a guess"), "{error}");
    let confirmed = Json::object([("steps", Json::Array(Vec::new()))]).to_string();
    fs::write(folder.path().join("modules/Buff/v2.migration.json"), confirmed).unwrap();
    Contract::read(&folder).unwrap();
}

#[test]
fn no_guess_lets_a_migration_change_a_value() {
    let seed = |n: usize| (n as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    for other in ["-1", "0.5"] {
        let (shape, report) =
            guess(|n| if n % 10 == 0 { other.into() } else { seed(n).to_string() });
        assert!(matches!(shape, Shape::Foreign(_)) && report.contains("would round"), "{report}");
    }
    let (round, _) = guess(|n| ["100000000000000000000", "0.5"][n % 2].into());
    assert!(matches!(round, Shape::Float(..)));
    let (spells, _) =
        guess(|n| format!(r#""{}""#, ["Fire::Bolt", "Ice::Bolt", "Ice::Wall"][n % 3]));
    assert_eq!(spells, Shape::ANY_STRING);
}
