//! Lists whose shape could make the work grow faster than their size.

use std::collections::BTreeSet;
use std::hint::black_box;

use item_core::{StateModule, StateModules};

use crate::measure::{Table, Target, race, race_parts, time};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, StateModule)]
#[item(register = false)]
struct Node {
    kids: BTreeSet<Node>,
}

const LINEAR: Target = Target::AtMost(15.0);

pub fn run(table: &mut Table) {
    let comparing = |count: usize| {
        let entry =
            |n| format!(r#"{{"StructName":"Later{n}","Data":{{"schemaVersion":1,"n":{n}}}}}"#);
        let forwards: Vec<String> = (0..count).map(entry).collect();
        let backwards: Vec<String> = (0..count).rev().map(entry).collect();
        let texts = [forwards, backwards].map(|entries| format!("[{}]", entries.join(",")));
        move || {
            let [a, b] = texts.each_ref().map(|text| StateModules::from_json(text).unwrap());
            time(|| assert!(a == b))
        }
    };
    let [large, small] = race_parts(50, [&mut comparing(1024), &mut comparing(102)]);
    table.ratio("compare 1,024 held entries in opposite orders", large, ("102", small), LINEAR);

    let saving = |depth: usize| {
        let mut modules = StateModules::new();
        modules
            .add((0..depth).fold(Node::default(), |kid, _| Node { kids: [kid].into() }))
            .unwrap();
        move || (0..100).for_each(|_| _ = black_box(modules.to_json().unwrap()))
    };
    let [large, small] = race(50, [&mut saving(48), &mut saving(4)]).map(|time| time / 100);
    table.ratio("save sets nested 48 deep", large, ("4 deep", small), LINEAR);
}
