#![no_main]

use std::sync::LazyLock;

use item_schema::{Client, ClientSave, Contract, Validator};

const SEED: &str = concat!(
    include_str!("../../examples/clients/stored.json"),
    "\0",
    include_str!("../../examples/clients/incoming.json")
);

static BACKEND: LazyLock<(Client, Validator)> = LazyLock::new(|| {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/conformance/contracts/clients");
    let contract = Contract::read(folder).unwrap();
    (contract.client("old").unwrap(), Validator::new(&contract).open(true).lenient(true))
});

fn exchange(input: &[u8]) {
    let ((client, validator), mut parts) = (&*BACKEND, input.splitn(2, |byte| *byte == 0));
    let (stored, incoming) = (parts.next().unwrap(), parts.next().unwrap_or(b"[]"));
    let Ok(served) = client.serve(stored) else { return };
    let sent = served.json().as_bytes();
    let untouched = client.merge(stored, ClientSave { sent, incoming: sent }).unwrap();
    assert!(!untouched.is_changed() && untouched.findings().is_empty());
    if let Ok(merged) = client.merge(stored, ClientSave { sent, incoming }) {
        let is_valid = |list: &[u8]| validator.validate(list).findings().next().is_none();
        assert!(!is_valid(stored) || is_valid(merged.json().as_bytes()));
    }
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("merge", [SEED]), |input: &[u8]| exchange(input));
