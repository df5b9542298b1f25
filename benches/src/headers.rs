//! Importing Unreal headers, at two sizes. Both are timed as whole processes.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::measure::{Table, Target, output, program, race_parts, time, workspace};

/// So many headers like the Remnant's, each with a module, an enum and two structs of its own.
fn headers(count: usize) -> TempDir {
    let (folder, example) = (TempDir::new().unwrap(), workspace().join("examples/unreal/Source"));
    for shared in ["ItemInstanceStateModule.h", "RolledModifier.h"] {
        fs::copy(example.join(shared), folder.path().join(shared)).unwrap();
    }
    let remnant = fs::read_to_string(example.join("RemnantItemState.h")).unwrap();
    for index in 2..count {
        let names = ["FRemnantItemState", "ERemnantState", "FEchoMod", "FDesire"];
        let text = names
            .iter()
            .fold(remnant.clone(), |text, name| text.replace(name, &format!("{name}{index}")));
        fs::write(folder.path().join(format!("Remnant{index}.h")), text).unwrap();
    }
    folder
}

pub fn run(table: &mut Table) {
    let items = &program("items");
    let [mut many, mut few] = [2000, 200].map(headers).map(|source| {
        move || {
            let (schemas, mut command) = (TempDir::new().unwrap(), Command::new(items));
            command.arg("import").arg(source.path()).args([
                "--base",
                "FItemInstanceStateModule",
                "--schemas",
            ]);
            time(|| output(command.arg(schemas.path())))
        }
    });
    let [many, few] = race_parts(5, [&mut many, &mut few]);
    table.ratio("import 2,000 headers", many, ("200", few), Target::AtMost(12.0));
}
