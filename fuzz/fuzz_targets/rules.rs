#![no_main]

use std::fs;
use std::sync::LazyLock;

use item_schema::generate::{self, Table};
use item_schema::{Contract, Validator};
use tempfile::TempDir;

const SEEDS: [&str; 2] =
    [include_str!("../../schemas/rules.toml"), include_str!("../../benches/rules.toml")];
const PAYLOAD: &str = include_str!("../../examples/remnant/payload.json");

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    for name in ["RemnantItemState", "CorruptedState"] {
        let file = format!("modules/{name}/v1.schema.json");
        fs::create_dir_all(folder.path().join(&file).parent().unwrap()).unwrap();
        fs::copy(
            format!("{}/../schemas/{file}", env!("CARGO_MANIFEST_DIR")),
            folder.path().join(file),
        )
        .unwrap();
    }
    folder
});

fn run(input: &[u8]) {
    fs::write(FOLDER.path().join("rules.toml"), input).unwrap();
    let Ok(contract) = Contract::read(&*FOLDER) else { return };
    let validator = Validator::new(&contract).lenient(true);
    let respelled = PAYLOAD.replace("StructName", "structName");
    assert_eq!(validator.validate(PAYLOAD), validator.validate(&respelled));
    assert_eq!(
        validator.validate_change(respelled, PAYLOAD),
        validator.validate_change(PAYLOAD, PAYLOAD)
    );
    generate::sql(&contract, &Table::default()).unwrap();
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("rules", SEEDS), |input: &[u8]| {
    run(input);
});
