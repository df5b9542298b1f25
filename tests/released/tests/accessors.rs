//! An inherent method hides a user's generated accessor of the same name, with no warning.

use std::collections::BTreeSet;
use std::fs;

use item_test_released::fixture;

/// The blocks whose methods a call of an accessor would find first, or find ambiguous.
const BLOCKS: [&str; 7] = [
    "impl Item {",
    "impl Placed {",
    "impl Definition {",
    "impl StateModules {",
    "impl Fragments {",
    "impl $list {",
    "impl ItemExt for Item {",
];

/// The public methods in those blocks. `rustfmt` has put each block's end at its own indent.
fn methods(source: &str) -> Vec<String> {
    let (mut found, mut lines) = (Vec::new(), source.lines());
    while let Some(head) = lines.find(|line| BLOCKS.contains(&line.trim_start())) {
        let end = format!("{}}}", &head[..head.len() - head.trim_start().len()]);
        let block: String = lines.by_ref().take_while(|line| *line != end).collect();
        let start = if head.contains(" for ") { " fn " } else { "pub fn " };
        for function in block.replace("pub const fn ", "pub fn ").split(start).skip(1) {
            let signature = function.split('{').next().unwrap();
            let name = signature.split(['(', '<']).next().unwrap();
            found.extend(signature.contains("self").then(|| name.to_owned()));
        }
    }
    found
}

#[test]
fn no_new_method_can_hide_an_accessor() {
    let sources = ["../../item-core/src", "../../item-inventory/src"];
    let files = sources.into_iter().flat_map(walkdir::WalkDir::new).map(Result::unwrap);
    let texts = files.filter_map(|file| fs::read_to_string(file.path()).ok());
    let today: BTreeSet<String> = texts.flat_map(|text| methods(&text)).collect();
    assert!(
        ["by_name", "id", "revision", "slot", "charges"].iter().all(|own| today.contains(*own))
    );

    let released = fs::read_to_string(fixture("0.1/methods.txt")).unwrap();
    let released: BTreeSet<&str> = released.lines().collect();
    let refused = item_model::taken_accessors().map(str::to_owned);
    let new: Vec<String> =
        today.into_iter().chain(refused).filter(|name| !released.contains(&**name)).collect();
    assert!(new.is_empty(), "a released program may have accessors named {new:?}");
}
