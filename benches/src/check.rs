//! The breaking-change check on 500 modules of five versions each, and on one with many renamed keys.

use std::fs;
use std::path::Path;
use std::process::Command;

use item_schema::testing::read_unproved;
use tempfile::TempDir;

use crate::measure::{Table, Target, output, program, race, workspace};

pub const MODULES: usize = 500;

/// Copies of the example's Remnant, in which each version renames a key, swaps one in the elements
/// of a list and renames a variant.
pub fn contract(versions: u8) -> TempDir {
    let template =
        fs::read_to_string(workspace().join("schemas/modules/RemnantItemState/v1.schema.json"))
            .unwrap();
    let folder = TempDir::new().unwrap();
    for module in (0..MODULES).map(|index| format!("Module{index}")) {
        let dir = folder.path().join("modules").join(&module);
        fs::create_dir_all(&dir).unwrap();
        for version in 1..=versions {
            let mut schema = template
                .replace("RemnantItemState", &module)
                .replace("\"const\": 1", &format!("\"const\": {version}"));
            for name in ["era", "bIsActive", "Sealed"] {
                schema = schema.replace(&format!("\"{name}\""), &format!("\"{name}{version}\""));
            }
            fs::write(dir.join(format!("v{version}.schema.json")), schema).unwrap();
            if let old @ 1.. = version - 1 {
                let steps = format!(
                    r#"{{"steps": [{{"op": "rename", "from": "era{old}", "to": "era{version}"}},
                    {{"op": "remove", "path": "echoMods[].bIsActive{old}"}},
                    {{"op": "add", "path": "echoMods[].bIsActive{version}", "value": true}},
                    {{"op": "replace", "path": "state", "old": "Sealed{old}", "new": "Sealed{version}"}}]}}"#
                );
                fs::write(dir.join(format!("v{version}.migration.json")), steps).unwrap();
            }
        }
    }
    folder
}

pub fn run(table: &mut Table) {
    let (items, current) = (program("items"), contract(5));
    for (work, released) in [
        ("check 500 modules, one new version each", 4),
        ("check 500 modules, four new versions each", 1),
    ] {
        let released = contract(released);
        let mut ours = || {
            let mut command = Command::new(&items);
            let report = output(
                command
                    .arg("check")
                    .arg("--schemas")
                    .arg(current.path())
                    .arg("--against")
                    .arg(released.path()),
            );
            assert!(report.ends_with(&format!("0 breaking changes, {MODULES} warnings\n")));
        };
        let read =
            |folder: &Path| assert_eq!(read_unproved(folder).unwrap().modules().count(), MODULES);
        let [ours, floor] = race(
            5,
            [&mut ours, &mut || [released.path(), current.path()].into_iter().for_each(read)],
        );
        table.ratio(work, ours, ("reading both folders", floor), Target::AtMost(2.0));
    }
    renames(table, &items);
}

/// A module whose keys are named `{word}0` and so on. With steps it is version 2, and version 1 has `old0`.
fn wide_module(count: usize, word: &str, has_steps: bool) -> TempDir {
    let folder = TempDir::new().unwrap();
    let dir = folder.path().join("modules/Wide");
    fs::create_dir_all(&dir).unwrap();
    let each = |part: &dyn Fn(usize) -> String| Vec::from_iter((0..count).map(part)).join(",");
    let schema = |word: &str| {
        let properties = each(&|index| format!(r#""{word}{index}": {{"type": "integer"}}"#));
        let required = each(&|index| format!(r#""{word}{index}""#));
        format!(r#"{{"type": "object", "properties": {{{properties}}}, "required": [{required}]}}"#)
    };
    fs::write(dir.join("v1.schema.json"), schema(if has_steps { "old" } else { word })).unwrap();
    if has_steps {
        let steps = each(&|index| {
            format!(r#"{{"op": "rename", "from": "old{index}", "to": "{word}{index}"}}"#)
        });
        fs::write(dir.join("v2.schema.json"), schema(word)).unwrap();
        fs::write(dir.join("v2.migration.json"), format!(r#"{{"steps": [{steps}]}}"#)).unwrap();
    }
    folder
}

fn renames(table: &mut Table, items: &Path) {
    for (work, word, has_steps) in [
        ("check 400 renames, and ask about each", "new", false),
        ("check 400 renames, and find each step", "Old", false),
        ("check 400 declared renames", "new", true),
    ] {
        let [mut many, mut few] = [400, 40].map(|count| {
            let (old, new) =
                (wide_module(count, "old", false), wide_module(count, word, has_steps));
            move || {
                let mut command = Command::new(items);
                command
                    .arg("check")
                    .arg("--schemas")
                    .arg(new.path())
                    .arg("--against")
                    .arg(old.path());
                assert_eq!(command.output().unwrap().status.code(), Some((!has_steps).into()));
            }
        });
        let [many, few] = race(9, [&mut many, &mut few]);
        table.ratio(work, many, ("40 renames", few), Target::AtMost(15.0));
    }
}
