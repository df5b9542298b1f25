#![no_main]

use std::fs;

use item_schema::Contract;
use item_schema::generate::{self, Header};
use item_schema::import::{Role, Structs, import_headers};
use tempfile::TempDir;

const SEED: &str = include_str!("../../tests/headers/Kit.h");

fn import_twice(input: &[u8]) {
    let folder = TempDir::new().unwrap();
    let (header, schemas) = (folder.path().join("A.h"), folder.path().join("schemas"));
    fs::write(&header, input).unwrap();
    let import =
        || import_headers(&header, Structs::DerivedFrom("FModuleBase"), Role::Module, &schemas);
    let Ok(imported) = import() else { return };
    imported.write().unwrap();
    assert_eq!(import().unwrap().stale().count(), 0);
    _ = generate::unreal(&Contract::read(&schemas).unwrap(), &Header::default());
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("header", [SEED]), |input: &[u8]| {
    import_twice(input);
});
