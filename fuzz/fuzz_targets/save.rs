#![no_main]

use item_fuzz::{CATALOG, assert_survives_a_save, empty_world, furnished_world};
use item_inventory::Save;
use item_tests::mutate::mutated;
use item_tests::tree;

fn seeds() -> Vec<String> {
    let world = furnished_world();
    let saves = [world.save(), empty_world(&CATALOG).save()];
    let saves = saves.map(|save| save.unwrap().to_json());
    [saves.to_vec(), mutated(&saves.map(|save| tree(&save)), 100, true)].concat()
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("save", seeds()), |input: &[u8]| {
    let Ok(save) = Save::from_json(input) else { return };
    assert_eq!(save.to_json(), serde_json::to_string(save.document()).unwrap());
    if input.starts_with(b"{") {
        assert_eq!(*save.document(), serde_json::from_slice(input).unwrap());
    }
    let mut world = empty_world(&CATALOG);
    match world.load(&save) {
        Ok(_) => assert_survives_a_save(&world),
        Err(_) => assert_eq!((world.items().count(), world.containers().count()), (0, 0)),
    }
});
