//! Types of other crates, and fields with `via`.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use indexmap::IndexMap;
use item_core::__internal::types;
use item_core::{Date, Handle, StateModule, StateModules, Uuid};
use item_inventory::ContainerId;
use item_tests::{list_of, m, only};
use smallvec::SmallVec;

#[test]
fn a_type_of_another_crate_is_the_same_in_the_contract_and_in_the_save() {
    let ours = m!({ at: SystemTime, on: Date, wait: Duration, id: Uuid, by: BTreeMap<String, u8>, few: Vec<u8>, bag: Handle });
    let theirs = m!({
        at: DateTime<Utc>, on: NaiveDate, wait: TimeDelta, id: uuid::Uuid, by: IndexMap<String, u8>,
        few: SmallVec<[u8; 2]>, bag: ContainerId
    });
    let [a, b] =
        [&ours, &theirs].map(|registry| &types(registry).next().unwrap().described().layout);
    assert_eq!(a, b);
    let keys = r#""at":"1969-12-31T23:59:59.000000001Z","on":"1600-02-29","wait":"P1DT0.5S","id":"123e4567-e89b-42d3-a456-426614174000","by":{"a":1,"b":2},"few":[1,2,3],"bag":"7""#;
    for registry in [ours, theirs] {
        let modules = StateModules::from_json_with(&registry, list_of("M", keys)).unwrap();
        assert_eq!((modules.held().next(), modules.to_json().unwrap()), (None, list_of("M", keys)));
    }
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false)]
struct Narrowed {
    #[item(via = i8)]
    level: Option<u64>,
    wait: Option<Duration>,
}

#[test]
fn a_value_that_does_not_convert_is_held_or_fails_the_save() {
    let registry = only::<Narrowed>();
    let load = |keys| StateModules::from_json_with(&registry, list_of("Narrowed", keys)).unwrap();
    let held = load(r#""level":-1"#).held().next().unwrap().reason().to_string();
    assert!(held.contains("does not convert"), "{held}");

    let mut modules = load(r#""level":100"#);
    assert_eq!(modules.get(), Some(&Narrowed { level: Some(100), wait: None }));
    for (value, said) in [
        (Narrowed { level: Some(200), wait: None }, "level: it does not convert"),
        (Narrowed { level: None, wait: Some(Duration::MAX) }, "wait: expected a duration"),
    ] {
        *modules.get_mut().unwrap() = value;
        let error = modules.to_json().unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
}
