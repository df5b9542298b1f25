//! Prints how often empty lists allocate. It is a program of its own, since counting would slow
//! every other measurement.

use std::hint::black_box;

use item_core::{Registry, StateModules};

fn main() {
    let registry = Registry::global().unwrap();
    let counted = allocation_counter::measure(|| {
        black_box(black_box(StateModules::new()).clone());
        black_box(StateModules::from_json_with(registry, "[]").unwrap());
    });
    println!("{}", counted.count_total);
}
