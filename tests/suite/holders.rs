//! `StateModules`, `Fragments`, `Item`, `Definition` and the registry.

use item_core::{
    Definition, Fragment, Fragments, HoldReason, Item, Registry, SaveEntry, StateModule,
    StateModules,
};
use item_tests::list_of;
use remnant::remnant::{HasRemnantFragment, RemnantFragment};

#[derive(Clone, Debug, Default, PartialEq, StateModule)]
#[item(name = "Charges", accessor = charges, after_load = Self::count_load, register = false)]
struct ChargeState {
    left: u8,
    #[item(skip)]
    loads: u8,
}

impl ChargeState {
    fn count_load(&mut self) {
        self.loads += 1;
    }
}

#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "CHARGES", register = false)]
struct ChargeFragment;

fn registry() -> Registry {
    Registry::builder().module::<ChargeState>().module::<ChargeState>().build().unwrap()
}

fn item() -> Item {
    let mut fragments = Fragments::new();
    fragments.add(RemnantFragment).unwrap();
    Item::new("7".parse().unwrap(), Definition::new("blade".parse().unwrap(), fragments))
}

#[test]
fn add_keeps_the_value_that_is_there() {
    let mut modules = StateModules::new();
    modules.add(ChargeState { left: 3, loads: 0 }).unwrap();
    assert_eq!(modules.add_default::<ChargeState>().unwrap().left, 3);

    let [module] = modules.iter().collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((module.name(), module.version()), ("Charges", 1));
    assert_eq!(module.downcast_ref(), modules.charges());
    assert_eq!(module.to_json().unwrap(), r#"{"schemaVersion":1,"left":3}"#);
}

#[test]
fn add_refuses_another_type_of_the_same_name() {
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(name = "charges", register = false)]
    struct Other;
    let mut modules = StateModules::new();
    modules.add(Other).unwrap();
    assert_eq!(modules.add_default::<ChargeState>().unwrap_err().held(), None);
}

#[test]
fn after_load_runs_once_on_either_path() {
    let entry = r#"{"StructName":"Charges","Data":{"schemaVersion":1,"left":1}}"#;
    for json in
        [format!("[{entry}]"), format!("[{entry},7]"), format!("[{}]", entry.to_uppercase())]
    {
        assert_eq!(
            StateModules::from_json_with(&registry(), json).unwrap().charges().unwrap().loads,
            1
        );
    }
}

#[test]
fn an_unregistered_type_is_unknown_to_the_global_registry() {
    let modules = StateModules::from_json(list_of("Charges", r#""left":1"#)).unwrap();
    assert_eq!(modules.held().next().unwrap().reason(), &HoldReason::Unknown);
}

#[test]
fn modules_and_fragments_share_their_names() {
    assert!(
        Registry::builder().module::<ChargeState>().fragment::<ChargeFragment>().build().is_err()
    );
}

#[test]
fn every_mutable_access_raises_the_revision() {
    let mut item = item();
    let accesses: [fn(&mut Item); 8] = [
        |item| assert!(item.add_default::<ChargeState>().is_ok()),
        |item| assert!(item.add(ChargeState::default()).is_ok()),
        |item| assert!(item.get_mut::<ChargeState>().is_some()),
        |item| assert!(item.charges_mut().is_some()),
        |item| assert!(item.remove::<ChargeState>().is_some()),
        |item| drop(item.set_modules(StateModules::from_json("[1]").unwrap())),
        |item| assert_eq!(item.discard_held(None).len(), 1),
        Item::mark_modules_dirty,
    ];
    for (before, access) in (0..).zip(accesses) {
        assert_eq!(
            (item.charges().is_some(), item.revision()),
            (item.has::<ChargeState>(), before)
        );
        access(&mut item);
    }
    assert_eq!(item.revision(), 8);
}

#[test]
fn a_definition_finds_fragments_by_type_and_name() {
    let definition = item().definition().clone();
    assert_eq!(definition.remnant_fragment(), Some(&RemnantFragment));
    assert!(!definition.has::<ChargeFragment>());
    assert_eq!(definition.by_name("remnantfragment").unwrap().name(), "RemnantFragment");

    let json = definition.fragments().to_json().unwrap();
    assert_eq!(json, list_of("RemnantFragment", ""));
    assert_eq!(&Fragments::from_json(json).unwrap(), definition.fragments());
}

#[test]
fn entries_carry_everything_there_and_back() {
    let json = r#"[{"StructName":"Charges","Data":{"schemaVersion":1,"left":1,"x":2}},{"data": 1e999, "structName":"Z"},7]"#;
    let entries = StateModules::from_json_with(&registry(), json).unwrap().to_entries().unwrap();
    let parts: Vec<_> = entries.iter().map(|entry| (entry.name(), entry.data())).collect();
    assert_eq!(parts[1..], [(Some("Z"), Some("1e999")), (None, None)]);
    assert_eq!(
        StateModules::from_entries_with(&registry(), &entries).unwrap().to_json().unwrap(),
        json
    );
    assert!(SaveEntry::new("Charges", "{},\"x\":1").is_err());
}

#[test]
fn a_skipped_field_does_not_decide_whether_stacks_merge() {
    let item = |spare: &str, cache| {
        let keys = format!(r#""era":{{"tagName":"A"}},"effect":"Nothing","spare":{spare}"#);
        let inner = format!(r#"{keys},"inner":{{{keys}}}"#);
        let definition = item_core::Definition::new("ore".parse().unwrap(), Default::default());
        let mut item = item_core::Item::new("1".parse().unwrap(), definition);
        item.set_modules(item_tests::load(item_tests::list_of("Nested", &inner)));
        item.get_mut::<item_tests::types::Nested>().unwrap().inner.as_mut().unwrap().cache = cache;
        item
    };
    assert!(item("null", 1).stacks_with(&item("null", 2)));
    assert!(!item("null", 1).stacks_with(&item(r#""Ice""#, 1)));
    assert_ne!(item("null", 1), item("null", 2));
}

#[test]
fn held_entries_compare_by_value_in_any_order() {
    let list = |numbers: &[&str]| {
        let entries =
            numbers.iter().map(|n| format!(r#"{{"StructName":"Later","Data":{{"n":{n}}}}}"#));
        item_tests::load(format!("[{}]", entries.collect::<Vec<_>>().join(",")))
    };
    assert_eq!(list(&["0", "1", "2", "2"]), list(&["0", "2.0", "1", "2"]));
    assert_ne!(list(&["0", "1", "2", "2"]), list(&["0", "2", "1", "1"]));
}
