//! Writes `histories()`, whose edits come with the right steps, and `pairs()`, whose edits may not.

mod edit;
mod model;
mod source;

use model::{Maker, Module};

fn main() {
    let mut maker = Maker::new(20_261_225);
    let mut code = String::new();

    let histories = (0..12).map(|index| {
        let mut versions = vec![Module {
            name: format!("H{index}"),
            root: maker.record(3, 4..7),
            migrations: vec![],
        }];
        for _ in 0..2 {
            let mut next = versions[versions.len() - 1].clone();
            let steps = (0..5).flat_map(|_| maker.edit_with_steps(&mut next.root)).collect();
            next.migrations.push(steps);
            versions.push(next);
        }
        versions
    });
    let histories: Vec<_> = histories.collect();
    source::function("histories", &histories, &mut code);

    let pairs = (0..12).map(|index| {
        let first =
            Module { name: format!("P{index}"), root: maker.record(2, 3..5), migrations: vec![] };
        let edited: Vec<_> = (0..12).map(|_| maker.careless_edit(&first)).collect();
        [vec![first], edited].concat()
    });
    source::function("pairs", &pairs.collect::<Vec<_>>(), &mut code);

    std::fs::write(format!("{}/shapes.rs", std::env::var("OUT_DIR").unwrap()), code).unwrap();
    println!("cargo::rerun-if-changed=build");
}
