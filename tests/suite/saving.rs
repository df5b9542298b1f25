//! The canonical spelling, and the values that cannot be saved.

use item_core::unreal::Vector;
use item_core::{StateModule, StateModules};
use item_tests::types::{Collections, Effect, Element, Level, Nested, Outside, Scalars};
use item_tests::{CONTRACT, load};

fn refusal<T: StateModule>(edit: impl FnOnce(&mut T)) -> String {
    let mut modules = load(CONTRACT.sample(T::NAME).unwrap());
    edit(modules.get_mut().unwrap());
    let error = modules.to_json().unwrap_err();
    assert_eq!(error.module(), Some(T::NAME));
    error.to_string().split_once(": ").unwrap().1.to_owned()
}

#[test]
fn nan_fails_the_save_and_names_the_field() {
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct Boost {
        factor: Option<f64>,
    }
    let mut modules = StateModules::new();
    modules.add(Boost { factor: Some(f64::NAN) }).unwrap();
    assert_eq!(
        modules.to_json().unwrap_err().to_string(),
        "cannot save Boost: factor: expected a finite number, found NaN"
    );
}

#[test]
fn a_value_past_its_limit_fails_the_save_and_names_the_field() {
    let far = Some(Vector::new(0.0, f64::INFINITY, 0.0));
    let cases = [
        (
            refusal(|s: &mut Scalars| s.level = Level(0)),
            "level: expected an integer from 1 to 60, found 0",
        ),
        (
            refusal(|s: &mut Scalars| s.chance = 0.2),
            "chance: expected a number from 0.0 to 0.1, found 0.2",
        ),
        (
            refusal(|s: &mut Scalars| s.weight = Some(100.into())),
            "weight: expected a number from 0 to 99.5",
        ),
        (
            refusal(|s: &mut Scalars| s.initials.clear()),
            "short-name: expected a string of 1 to 3 characters",
        ),
        (refusal(|s: &mut Scalars| s.text = "a\0".into()), "text: expected a string without NUL"),
        (
            refusal(|c: &mut Collections| c.list = vec![None; 5]),
            "list: expected a list of at most 4 elements, found 5",
        ),
        (
            refusal(|c: &mut Collections| c.by_element = [(Element::Air, f32::NAN)].into()),
            "byElement[\"Arcane Air\"]: expected a number",
        ),
        (
            refusal(|c: &mut Collections| c.by_name = [("\0".into(), Default::default())].into()),
            "byName[\"\\u0000\"]: expected a string without NUL",
        ),
        (refusal(|n: &mut Nested| n.place = far), "place.y: expected a finite number, found inf"),
        (
            refusal(|n: &mut Nested| n.effect = Effect::All(vec![Effect::Heal(501)])),
            "effect.All[0].Heal: expected an integer from 0 to 500",
        ),
        (
            refusal(|o: &mut Outside| o.colour.alpha = Some(f64::NAN)),
            "colour: expected a finite number, found NaN",
        ),
        (
            refusal(|o: &mut Outside| o.colour.name = "\0".into()),
            "colour: expected a string without NUL",
        ),
    ];
    for (found, expected) in cases {
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn sets_and_maps_are_written_sorted() {
    let collections = Collections {
        numbers: [10, -1, 9].into(),
        words: ["b", "B", "a"].map(String::from).into(),
        elements: [Element::Ice, Element::Air, Element::Fire].into(),
        tags: ["b", "C", "A"].into_iter().map(|tag| tag.parse().unwrap()).collect(),
        by_offset: [(10, true), (-1, true), (9, true)].into(),
        ..Collections::default()
    };
    let json = serde_json::to_string(&collections).unwrap();
    for part in [
        r#""numbers":[-1,9,10]"#,
        r#""words":["B","a","b"]"#,
        r#""elements":["Arcane Air","Fire","Ice"]"#,
        r#""tags":["A","b","C"]"#,
        r#""byOffset":{"-1":true,"9":true,"10":true}"#,
    ] {
        assert!(json.contains(part), "{part} in {json}");
    }
}

#[test]
fn no_modules_is_an_empty_list() {
    assert_eq!(StateModules::new().to_json().unwrap(), "[]");
    assert_eq!(size_of::<StateModules>(), size_of::<usize>());
}

#[test]
fn nested_sets_are_sorted_and_each_element_is_written_once() {
    use std::collections::BTreeSet;

    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, item_core::StateModule)]
    #[item(register = false)]
    struct Node {
        kids: BTreeSet<Node>,
    }
    // With work that doubled at each level, this would never end.
    let nested = |depth| {
        let grow = |node, _| Node { kids: [Node::default(), node].into() };
        let mut modules = item_core::StateModules::new();
        modules.add((0..depth).fold(Node::default(), grow)).unwrap();
        modules
    };
    let (modules, registry) = (nested(48), item_tests::only::<Node>());
    let json = modules.to_json().unwrap();
    assert!(json.contains(r#"1,"kids":[{"kids":[]},{"kids":[{"kids":[]},{"#), "{json}");
    assert_eq!(item_core::StateModules::from_json_with(&registry, json).unwrap(), modules);
    assert!(postcard::to_stdvec(modules.get::<Node>().unwrap()).is_ok());
    assert!(nested(49).to_json().unwrap_err().to_string().ends_with("100 levels deep"));
}
