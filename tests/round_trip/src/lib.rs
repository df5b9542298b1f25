//! Exporting the Rust that was generated from a contract gives that contract again.
//!
//! The generated code is public, so that clippy and the doctests see it as they would a user's.

use item_core::Registry;
// What generated code asks its parent module for.
use item_test_shapes::Tint;
use item_tests::types::Colour;

type NullableArrayOfColour = Option<Vec<Colour>>;

fn unchanged(data: serde_json::Value) -> Result<serde_json::Value, String> {
    Ok(data)
}

include!(concat!(env!("OUT_DIR"), "/contracts/all.rs"));

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use item_core::StateModules;
    use item_schema::{Contract, Exporter, Validator};
    use item_tests::exported;

    use super::contracts;

    #[test]
    fn the_generated_types_find_their_contract_current() {
        for (name, folder, registry) in contracts() {
            Exporter::new(&registry)
                .verify(folder)
                .unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }

    #[test]
    fn an_exported_file_comes_back_byte_for_byte() {
        for (name, folder, registry) in
            contracts().into_iter().filter(|(name, ..)| *name != "by_hand")
        {
            let (again, mut compared) = (exported(&registry), 0);
            for info in registry.types() {
                let dir = format!("{}s/{}", info.role, info.name);
                for file in fs::read_dir(again.path().join(&dir)).unwrap().map(Result::unwrap) {
                    let original = Path::new(folder).join(&dir).join(file.file_name());
                    assert_eq!(
                        fs::read_to_string(file.path()).unwrap(),
                        fs::read_to_string(original).unwrap(),
                        "{name}"
                    );
                    compared += 1;
                }
            }
            assert!(compared > 0, "{name}");
        }
    }

    #[test]
    fn types_from_files_written_by_hand_save_what_those_files_allow() {
        let (_, folder, registry) = contracts().pop().unwrap();
        let contract = Contract::read(folder).unwrap();
        for name in contract.modules() {
            let modules =
                StateModules::from_json_with(&registry, contract.sample(name).unwrap()).unwrap();
            assert_eq!(modules.held().next(), None);
            assert!(Validator::new(&contract).validate(modules.to_json().unwrap()).is_valid());
        }
    }
}
