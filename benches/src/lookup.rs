//! Finding a module, and having none.

use std::hint::black_box;

use http::Extensions;
use item_core::StateModules;

use crate::measure::{Table, Target, allocations, race};
use crate::types::{State00, State11, State22, lists};

pub fn run(table: &mut Table) {
    // Every 32nd list starts with the same type, and has one, two or all three of these.
    let lists = lists(32 * 333, false);
    let modules: Vec<_> =
        lists.iter().step_by(32).map(|list| StateModules::from_json(&list.text).unwrap()).collect();
    let extensions = modules.iter().map(|modules| {
        let mut extensions = Extensions::new();
        modules.get::<State00>().map(|state| extensions.insert(state.clone()));
        modules.get::<State11>().map(|state| extensions.insert(state.clone()));
        modules.get::<State22>().map(|state| extensions.insert(state.clone()));
        assert_eq!(extensions.len(), modules.len());
        extensions
    });
    let extensions: Vec<_> = extensions.collect();

    macro_rules! get_each {
        ($holders:expr) => {
            &mut || {
                for holder in &$holders {
                    black_box(black_box(holder).get::<State00>());
                    black_box(black_box(holder).get::<State11>());
                    black_box(black_box(holder).get::<State22>());
                }
            }
        };
    }
    let [ours, theirs] = race(20_000, [get_each!(modules), get_each!(extensions)]);
    table.ratio(
        "999 `get`s among 1 to 3 modules",
        ours,
        ("`http::Extensions`", theirs),
        Target::AtMost(1.0),
    );

    let (size, allocations) = (size_of::<StateModules>(), allocations("empty-list"));
    let result = format!("{size} bytes, {allocations} allocations");
    table.row(["no modules", "", "", &result, "8 bytes, none"], size == 8 && allocations == 0);
}
