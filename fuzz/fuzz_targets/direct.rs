#![no_main]

use std::sync::LazyLock;

use item_core::Registry;
use item_tests::direct::*;
use item_tests::mutate::{mutated, payloads};
use item_tests::{REGISTRY, only, tree};
use remnant::relic::RelicState;

/// A registry whose module has migrations.
static RELICS: LazyLock<Registry> = LazyLock::new(only::<RelicState>);

/// Short inputs fuzz best, so each list has one entry.
fn seeds() -> Vec<String> {
    let lists = payloads(300, true).into_iter().map(|list| tree(&list));
    let entries = lists.flat_map(|list| list.elements().to_vec());
    let lists: Vec<_> = entries.map(|entry| tree(&format!("[{entry}]"))).collect();
    let data = lists.iter().flat_map(bare_data).map(|data| data.to_string());
    let edits = lists.iter().zip(mutated(&lists, lists.len(), true));
    let old = tree(include_str!("../../examples/remnant/relic-v1.json"));
    let edits = edits.map(|(list, edited)| format!("{edited}\0{list}"));
    data.chain(edits).chain(mutated(&[old], 50, true)).collect()
}

fn run(input: &str) {
    let (text, edited) = input.split_once('\0').unwrap_or((input, "[]"));
    assert_tree_agrees(text);
    assert_serde_json_agrees(text);
    assert_paths_agree(&REGISTRY, text.as_bytes());
    assert_paths_agree(&RELICS, text.as_bytes());
    assert_edits_agree(text, edited);
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("direct", seeds()), |input: &[u8]| {
    run(&String::from_utf8_lossy(input));
});
