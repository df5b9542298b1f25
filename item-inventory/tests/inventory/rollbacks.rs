//! A save has what this build cannot use. The character loads, and nothing is lost.

use item_core::{Handle, Item, ItemData, Registry, StateModule};
use item_inventory::*;

use crate::common::*;

struct Belt;

impl Layout for Belt {
    fn slots(&self, _: &Item, _: Site<'_>) -> Vec<Slot> {
        vec![Slot::Index(0)]
    }

    fn cells(&self, _: &Item, _: &Slot, _: Site<'_>) -> Option<Vec<u32>> {
        Some(vec![0])
    }
}

fn misfits(loaded: &Loaded) -> Vec<(Handle, Misfit)> {
    loaded.recovered().iter().map(|recovered| (recovered.item, recovered.misfit)).collect()
}

#[test]
fn a_container_waits_for_its_layout_or_rule_and_its_items_are_recovered() {
    let pouch = r#"pouch.fragments.NestedContainer.layout.Custom = "Belt""#;
    let catalog = catalog_of(&format!("{pouch}\n{ITEMS}"));
    let newer = || {
        let added = extensions().layout("Belt", Belt).rule("Any", |_: &Arrival<'_>| Ok(()));
        world_of(catalog.clone()).with_extensions(added)
    };
    let mut world = newer();
    let [belt, ruled, pack] =
        [ContainerSpec::custom("Belt"), ContainerSpec::list(1).rule("Any"), ContainerSpec::list(4)]
            .map(|spec| world.add_container(spec.owner(ANN)).unwrap());
    let homes = [belt, ruled, inside(create(&mut world, "pouch", 1, pack))];
    let rocks = homes.map(|home| create(&mut world, "rock", 1, home));

    let (mut older, loaded) = reloaded(&world, catalog.clone());
    assert_eq!(misfits(&loaded), rocks.map(|rock| (rock, Misfit::NotRegistered)));
    assert!(loaded.recovered()[1].to_string().contains("no rule is registered as Any"));
    homes.iter().for_each(|home| _ = refused(&mut older, |tx| tx.move_to(rocks[0], *home)));
    older.transact(|tx| tx.move_to(rocks[0], ANN)).unwrap();
    assert_eq!(Link::new(&mut older).replica.total(pack, "rock"), 1);

    let mut again = newer();
    again.load(&older.save().unwrap()).unwrap();
    for (rock, home) in rocks.into_iter().zip(homes) {
        again.transact(|tx| tx.move_to(rock, home)).unwrap();
        assert_eq!(again.item(rock), world.item(rock));
    }
}

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Diary {
    pages: Vec<Page>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(default)]
struct Page {
    text: String,
}

impl Default for Page {
    fn default() -> Page {
        Page { text: "x".repeat(1 << 20) }
    }
}

/// A world whose save gave a stack of coins this list.
fn loaded_with(list: &str) -> (Inventory, Loaded, Handle) {
    let (mut source, [pack]) = with([ContainerSpec::list(4)]);
    let coins = create(&mut source, "coin", 5, pack);
    let json = saved(&source).replace(r#""stateModules":[]"#, &format!(r#""stateModules":{list}"#));
    let mut world = world();
    let loaded = world.load(&Save::from_json(json).unwrap()).unwrap();
    (world, loaded, coins)
}

/// It is small, and passes 16 MiB once its defaults are written.
fn swelling() -> String {
    format!(r#"[{{"StructName":"Diary","Data":{{"pages":[{}]}}}}]"#, ["{}"; 16].join(","))
}

#[test]
fn a_bad_list_is_reported_and_saved_as_it_came_and_stops_nothing() {
    let too_many = format!("[{}]", ["0"; 1025].join(","));
    for (list, cause) in [(&*swelling(), "16 MiB"), (&too_many, "1024"), ("{}", "an object")] {
        let (mut world, loaded, coins) = loaded_with(list);
        assert_eq!(misfits(&loaded), [(coins, Misfit::BadModules)]);
        assert!(loaded.recovered()[0].to_string().contains(cause), "{}", loaded.recovered()[0]);
        assert!(Link::new(&mut world).replica.item(coins).is_some());

        world.set_catalog(catalog()).unwrap();
        refused(&mut world, |tx| tx.destroy(coins).and(Err::<(), _>(Refusal::new("No."))));
        for count in [1, 5] {
            let refusal = refused(&mut world, |tx| tx.move_part(coins, count, ANN));
            assert!(matches!(refusal, Refusal::BadModules { .. }), "{refusal}");
        }
        assert!(world.unload(ANN).unwrap().to_json().contains(list));
    }
}

#[test]
fn an_item_with_a_bad_list_comes_out_in_a_build_that_can_keep_it() {
    let (world, _, coins) = loaded_with(&swelling());
    let mut other = crate::common::world()
        .with_extensions(extensions().registry(Registry::builder().build().unwrap()));
    other.load(&world.save().unwrap()).unwrap();
    other.transact(|tx| tx.move_to(coins, ANN)).unwrap();
    assert_eq!(other.item(coins).unwrap().modules().to_json().unwrap(), swelling());
}

#[test]
fn an_edit_that_equality_overlooks_must_still_be_savable() {
    #[derive(Clone, Debug, StateModule)]
    struct Age {
        days: f64,
    }

    impl PartialEq for Age {
        fn eq(&self, _: &Age) -> bool {
            true
        }
    }

    let (mut world, _, coins) = loaded_with(r#"[{"StructName":"Age","Data":{"days":1}}]"#);
    let refusal = refused(&mut world, |tx| {
        tx.edit_item(Target::WholeStack(coins), |item| {
            item.get_mut::<Age>().unwrap().days = f64::NAN;
            Ok(item.add_tag(tag("Old")))
        })
    });
    assert!(refusal.to_string().starts_with("cannot save Age: days"), "{refusal}");
}
