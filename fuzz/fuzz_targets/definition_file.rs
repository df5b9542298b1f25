#![no_main]

use item_core::{Catalog, Fragments};
use item_fuzz::{CATALOG, HERO, assert_survives_a_save, empty_world};
use item_inventory::ContainerSpec;
use item_schema::testing::Sampler;

/// The example's file, each of its definitions as JSON, and random values of every fragment.
fn seeds() -> Vec<String> {
    let file = |name: &str, data: String| {
        let base = format!(r#""a":{{"fragments":{{"{name}":{data}}}}}"#);
        format!(r#"{{{base},"b":{{"extends":"a"}},"c":{{"extends":"b","without":["{name}"]}}}}"#)
    };
    let fragments = CATALOG.iter().flat_map(|definition| definition.fragments().iter());
    let mut seeds: Vec<String> =
        fragments.map(|fragment| file(fragment.name(), fragment.to_json().unwrap())).collect();
    for info in item_core::Registry::global().unwrap().types() {
        let layout = &info.described().layout;
        let values = (0..4).filter_map(|seed| Sampler::random(layout, seed).value(&layout.root));
        seeds.extend(values.map(|data| file(info.name, data.to_string())));
    }
    seeds.push(include_str!("../../examples/remnant/items/base.toml").to_owned());
    seeds
}

fn load(name: &str, input: &[u8]) {
    let catalog = match Catalog::from_files([(name, input)]) {
        Ok(catalog) => catalog,
        Err(error) => {
            return assert!(!error.problems().is_empty() && !error.to_string().is_empty());
        }
    };
    let mut world = empty_world(&catalog);
    _ = world.check_catalog();
    world.add_container(ContainerSpec::grid(4, 4).owner(HERO)).unwrap();
    for definition in catalog.iter() {
        let json = definition.fragments().to_json().unwrap();
        assert_eq!(&Fragments::from_json(json).unwrap(), definition.fragments());
        _ = world.transact(|tx| tx.create(definition.id(), 2, HERO));
    }
    assert_survives_a_save(&world);
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("definition_file", seeds()), |input: &[u8]| {
    ["items.toml", "items.json"].iter().for_each(|name| load(name, input));
});
