//! The Rust that is committed for the example's contract exports that contract.

#[rustfmt::skip]
#[path = "../../../schemas/generated/rust/items.rs"]
pub mod items;

#[test]
fn the_committed_rust_finds_its_contract_current() {
    let registry = item_core::Registry::global().unwrap();
    item_schema::Exporter::new(registry).verify("../../schemas").unwrap();
}
