#![no_main]

use std::fs;
use std::path::Path;

use item_schema::generate::{self, Table};
use item_schema::import::{Import, Role};
use item_schema::{Contract, Validator};
use item_tests::{REGISTRY, exported, tree};
use tempfile::TempDir;

const FILES: [&str; 3] = ["v1.schema.json", "v2.schema.json", "v2.migration.json"];

/// The types of every contract at hand, without the white space that would waste mutations.
fn seeds() -> Vec<String> {
    let (root, every_type) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join(".."), exported(&REGISTRY));
    let contracts = ["schemas", "examples/schema-first/schemas", "tests/round_trip/by_hand"];
    let contracts =
        contracts.map(|dir| root.join(dir)).into_iter().chain([every_type.path().into()]);
    let roles = contracts.flat_map(|dir| ["modules", "fragments"].map(|role| dir.join(role)));
    let seed = |dir: fs::DirEntry| {
        let texts = FILES.iter().filter_map(|file| fs::read_to_string(dir.path().join(file)).ok());
        texts.map(|text| tree(&text).to_string()).collect::<Vec<_>>().join("\0")
    };
    roles.flat_map(fs::read_dir).flatten().flatten().map(seed).collect()
}

fn read_and_use(input: &[u8]) {
    let folder = TempDir::new().unwrap();
    let dir = folder.path().join("modules/M");
    fs::create_dir_all(&dir).unwrap();
    for (file, bytes) in FILES.iter().zip(input.split(|byte| *byte == 0)) {
        fs::write(dir.join(file), bytes).unwrap();
    }
    let Ok(contract) = Contract::read(&folder) else { return };
    assert!(contract.check(&contract).changes().is_empty());
    _ = (generate::rust(&contract, &[]), generate::csharp(&contract, "Game"));
    _ = (generate::typescript(&contract), generate::sql(&contract, &Table::default()));
    _ = generate::markdown(&contract, &Table::default());
    _ = generate::unreal(&contract, &generate::Header::default());

    FILES[1..].iter().for_each(|file| _ = fs::remove_file(dir.join(file)));
    let released = Contract::read(&folder).unwrap();
    let report = contract.check(&released);
    if let Ok(sample) = released.sample("M") {
        let migrated = contract.migrate(sample).unwrap();
        assert!(
            report.is_breaking()
                || Validator::new(&contract).validate_new(migrated.json()).is_valid()
        );
    }

    let first = fs::read(dir.join(FILES[0])).unwrap();
    let imported_into = |folder: &TempDir| {
        let import = Import { name: "M", role: Role::Module, version: None, pointer: "" };
        import.run("in.json".as_ref(), &first[..], folder.path()).unwrap().write().unwrap();
        Contract::read(folder).unwrap()
    };
    // In a new folder it may mean less: an optional key goes on allowing null only where it did.
    imported_into(&TempDir::new().unwrap());
    let report = imported_into(&folder).check(&released);
    assert!(report.changes().is_empty(), "{report}");
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("schema_files", seeds()), |input: &[u8]| {
    read_and_use(input);
});
