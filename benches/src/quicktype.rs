//! Generating types for 500 modules, beside quicktype. Both are timed as whole processes.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::check::{MODULES, contract};
use crate::measure::{Table, Target, output, program, race, workspace};

/// Our target, and the extension from which quicktype tells its own.
const TARGETS: &[(&str, &str)] = &[("csharp", "cs"), ("typescript", "ts")];

pub fn run(table: &mut Table) {
    let items = program("items");
    let quicktype = workspace().join("tests/interop/node_modules/.bin/quicktype");
    for (versions, words) in [(1, "one version"), (5, "five versions")] {
        let schemas = contract(versions);
        // quicktype knows nothing of versions, so it gets only the newest of each module. It takes
        // a type's name from its file's.
        let newest = TempDir::new().unwrap();
        let files: Vec<String> = (0..MODULES).map(|index| format!("Module{index}.json")).collect();
        for (index, file) in files.iter().enumerate() {
            let schema = format!("modules/Module{index}/v{versions}.schema.json");
            fs::copy(schemas.path().join(schema), newest.path().join(file)).unwrap();
        }
        for (target, extension) in TARGETS {
            let mut ours = || {
                generates(|out| {
                    let mut command = Command::new(&items);
                    command.args(["gen", target, "--out"]).arg(out);
                    if *target == "csharp" {
                        command.args(["--namespace", "Game.Items"]);
                    }
                    output(command.arg("--schemas").arg(schemas.path()));
                });
            };
            let mut theirs = || {
                generates(|out| {
                    let mut command = Command::new(&quicktype);
                    command.args(["--src-lang", "schema", "--out"]);
                    command.arg(out.join("Modules").with_extension(extension));
                    output(command.args(&files).current_dir(&newest));
                });
            };
            let [ours, theirs] = race(3, [&mut ours, &mut theirs]);
            let work = format!("generate {target} for {MODULES} modules of {words}");
            table.ratio(&work, ours, ("quicktype", theirs), Target::TimesAsFast(5.0));
        }
    }
}

/// Lets `generate` fill a new folder, which must then name the last module.
fn generates(generate: impl FnOnce(&Path)) {
    let out = TempDir::new().unwrap();
    generate(out.path());
    let last = format!("Module{}", MODULES - 1);
    let mut texts = fs::read_dir(&out).unwrap().map(|file| fs::read_to_string(file?.path()));
    assert!(texts.any(|text| text.unwrap().contains(&last)));
}
