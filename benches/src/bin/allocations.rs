//! Counts allocations. It is a program of its own, since counting would slow every other
//! measurement.

use std::hint::black_box;

use allocation_counter::measure;
use item_benches::{catalog, kinds, world};
use item_core::{Handle, Item, Registry, StateModules};

fn main() {
    let (registry, catalog) = (Registry::global().unwrap(), catalog());
    let definition = catalog.get(&kinds()[0]).unwrap();
    let figure = match std::env::args().nth(1).unwrap().as_str() {
        "empty-list" => {
            let counted = measure(|| {
                black_box(black_box(StateModules::new()).clone());
                black_box(StateModules::from_json_with(registry, "[]").unwrap());
            });
            counted.count_total
        }
        "plain-item" => {
            let item = || Item::new(Handle::new(1).unwrap(), definition.clone());
            measure(|| drop(black_box(item()))).count_total
        }
        "bytes-of-a-million" => {
            let counted = measure(|| std::mem::forget(world(catalog.clone(), 1_000_000)));
            counted.bytes_current.unsigned_abs()
        }
        other => panic!("no measurement is named {other}"),
    };
    println!("{figure}");
}
