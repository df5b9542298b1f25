//! Loading and saving. The floor is serde_json on bare data, with the type known.

use std::hint::black_box;

use item_core::StateModules;

use crate::measure::{Table, Target, race};
use crate::types::{Tagged, lists};

const LISTS: u32 = 960;
const ROUNDS: usize = 300;

pub fn run(table: &mut Table) {
    for (work, data_first) in
        [("load a list, name first", false), ("load a list, `Data` first", true)]
    {
        let lists = lists(LISTS as usize, data_first);
        for list in &lists {
            assert_eq!(
                StateModules::from_json(&list.text).unwrap().iter().count(),
                list.entries.len()
            );
        }
        let mut ours = || {
            lists
                .iter()
                .for_each(|list| drop(black_box(StateModules::from_json(&list.text).unwrap())))
        };
        let mut floor = || {
            lists.iter().flat_map(|list| &list.entries).for_each(|(kind, data)| (kind.parse)(data))
        };
        let mut typetag = || {
            for list in &lists {
                black_box(serde_json::from_str::<Vec<Box<dyn Tagged>>>(&list.text).unwrap());
            }
        };
        let [ours, floor, typetag] =
            race(ROUNDS, [&mut ours, &mut floor, &mut typetag]).map(|time| time / LISTS);
        table.ratio(work, ours, ("serde_json", floor), Target::AtMost(1.25));
        table.ratio(work, ours, ("typetag", typetag), Target::TimesAsFast(2.5));
    }

    let lists = lists(LISTS as usize, false);
    let modules: Vec<_> =
        lists.iter().map(|list| StateModules::from_json(&list.text).unwrap()).collect();
    let plain: Vec<_> =
        lists.iter().flat_map(|list| &list.entries).map(|(kind, data)| (kind.keep)(data)).collect();
    assert_eq!(modules[2].to_json().unwrap(), lists[2].text);
    let mut ours =
        || modules.iter().for_each(|modules| drop(black_box(modules.to_json().unwrap())));
    let mut floor = || plain.iter().for_each(|value| drop(black_box(value.to_json())));
    let [ours, floor] = race(ROUNDS, [&mut ours, &mut floor]).map(|time| time / LISTS);
    table.ratio("save a list", ours, ("serde_json", floor), Target::AtMost(1.2));
}
