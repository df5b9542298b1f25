//! Loading and saving. The peers get each entry's bare data, with its type known.

use std::hint::black_box;
use std::time::Duration;

use item_core::{Registry, StateModules};

use crate::gear::GEAR;
use crate::measure::{Table, Target, race};
use crate::sets::{List, Set};
use crate::spellings::{jsonb, unreal, with_unknown_key};
use crate::types::{REMNANTS, Tagged};

const LISTS: usize = 960;
const ROUNDS: usize = 100;

pub fn run(table: &mut Table) {
    for set in [&REMNANTS, &GEAR] {
        run_set(&mut Rows { table, set: set.name, registry: (set.registry)() }, set);
    }
    beside_typetag(table, "load", &REMNANTS.lists(LISTS, str::to_owned));
    beside_typetag(table, "load from `jsonb`", &REMNANTS.lists(LISTS, jsonb));
}

fn run_set(rows: &mut Rows<'_>, set: &'static Set) {
    // Only our text changes, so the peers keep their easiest input.
    let respelled = |respell: &dyn Fn(&str) -> String| {
        let lists = set.lists(LISTS, str::to_owned).into_iter();
        Vec::from_iter(lists.map(|list| List { text: respell(&list.text), ..list }))
    };
    let canonical = respelled(&str::to_owned);
    let as_it_came = |list: &List, saved: &str| list.text == saved;

    rows.load("load", &canonical, 0.75);
    rows.load("load from `jsonb`", &set.lists(LISTS, jsonb), 0.8);
    rows.save("save", &canonical, 0.7, as_it_came);
    rows.load("load in Unreal's spelling", &respelled(&|text| unreal(set, text)), 2.0);
    for (place, in_list) in [("", None), (" in a list", Some(set.list_of_structs))] {
        let lists = respelled(&|text| with_unknown_key(text, in_list));
        rows.load(&format!("load with an unknown key{place}"), &lists, 3.0);
        rows.save(&format!("save with an unknown key{place}"), &lists, 3.0, as_it_came);
    }
    let old = set.old_lists(LISTS);
    rows.load("load through two migrations", &old, 5.0);
    rows.save("save with `write`", &old, 5.0, |_, saved| saved.contains(r#""schemaVersion":2"#));
}

struct Rows<'a> {
    table: &'a mut Table,
    set: &'static str,
    registry: Registry,
}

impl Rows<'_> {
    /// Loads a list, and asserts that it has the values that the peers get.
    fn loaded(&self, list: &List) -> StateModules {
        let modules = StateModules::from_json_with(&self.registry, &list.text).unwrap();
        assert_eq!(modules.iter().count(), list.entries.len(), "{modules:?}");
        for (module, (kind, data)) in modules.iter().zip(&list.entries) {
            let (ours, theirs) = (module.to_json().unwrap(), (kind.keep)(data).with_serde_json());
            assert_eq!(ours.split_once(',').unwrap().1, &theirs[1..]);
        }
        modules
    }

    fn load(&mut self, work: &str, lists: &[List], most: f64) {
        lists.iter().for_each(|list| drop(self.loaded(list)));
        let load = |list: &List| StateModules::from_json_with(&self.registry, &list.text).unwrap();
        let entries = || lists.iter().flat_map(|list| &list.entries);
        let times = race(
            ROUNDS,
            [
                &mut || lists.iter().for_each(|list| drop(black_box(load(list)))),
                &mut || entries().for_each(|(kind, data)| (kind.with_serde_json)(data)),
                &mut || entries().for_each(|(kind, data)| (kind.with_sonic)(data)),
            ],
        );
        self.report(work, times, most);
    }

    fn save(&mut self, work: &str, lists: &[List], most: f64, is_right: fn(&List, &str) -> bool) {
        // Whichever side was made first would get the holes in the heap, and miss the cache more.
        let (mut modules, mut plain) = (Vec::new(), Vec::new());
        for list in lists {
            modules.push(self.loaded(list));
            plain.extend(list.entries.iter().map(|(kind, data)| (kind.keep)(data)));
        }
        for (list, modules) in lists.iter().zip(&modules) {
            assert!(is_right(list, &modules.to_json().unwrap()), "{modules:?}");
        }
        let times = race(
            ROUNDS,
            [
                &mut || modules.iter().for_each(|list| drop(black_box(list.to_json().unwrap()))),
                &mut || plain.iter().for_each(|value| drop(black_box(value.with_serde_json()))),
                &mut || plain.iter().for_each(|value| drop(black_box(value.with_sonic()))),
            ],
        );
        self.report(work, times, most);
    }

    fn report(&mut self, work: &str, times: [Duration; 3], most: f64) {
        let work = format!("{}: {work}", self.set);
        let [ours, serde_json, sonic] = times.map(|time| time / LISTS as u32);
        self.table.ratio(&work, ours, ("serde_json", serde_json), Target::AtMost(most));
        self.table.beside(&work, ours, ("sonic-rs", sonic));
    }
}

fn beside_typetag(table: &mut Table, work: &str, lists: &[List]) {
    let texts = || lists.iter().map(|list| &list.text);
    let tagged = |text| serde_json::from_str::<Vec<Box<dyn Tagged>>>(text).unwrap();
    let [ours, typetag] = race(
        ROUNDS,
        [
            &mut || {
                texts().for_each(|text| drop(black_box(StateModules::from_json(text).unwrap())))
            },
            &mut || texts().for_each(|text| drop(black_box(tagged(text)))),
        ],
    )
    .map(|time| time / LISTS as u32);
    let work = format!("{}: {work}", REMNANTS.name);
    table.ratio(&work, ours, ("typetag", typetag), Target::TimesAsFast(2.5));
}
