#![no_main]

use item_schema::Contract;
use item_schema::import::{Position, Rows};

fn seeds() -> [String; 2] {
    let line = |list: &str| String::from_iter(list.split_whitespace()) + "\n";
    let remnant = line(include_str!("../../examples/remnant/payload.json"));
    let relic = line(include_str!("../../examples/remnant/relic-v1.json"));
    let later = relic.replace("Version\":1", "Version\":2").replace("desire", "deeds");
    [remnant.repeat(2), relic + &later]
}

fn infer(input: &[u8]) {
    let mut rows = Rows::default();
    for (line, list) in (1..).zip(input.split(|byte| *byte == b'\n')) {
        rows.add(list, Position { line, column: 1 });
    }
    _ = (rows.census(), rows.faults());
    let folder = tempfile::tempdir().unwrap();
    let Ok(imported) = rows.import(folder.path(), 0.02) else { return };
    imported.write().unwrap();
    if !rows.census().is_empty() && imported.unconfirmed_migrations().is_empty() {
        let _: Contract = item_schema::testing::read_unproved(&folder).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("rows", seeds()), |input: &[u8]| infer(input));
