//! Types of other crates, and fields with `via`.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use indexmap::IndexMap;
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
        [&ours, &theirs].map(|registry| &registry.types().next().unwrap().described().layout);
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

#[test]
fn via_looks_through_collections_whose_own_type_does_not_convert() {
    use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
    use std::net::Ipv4Addr as Address;

    let stored = m!({
        #[item(max_len = 2)] a: Vec<u32>, b: Option<Vec<Option<u32>>>, c: [u32; 1], d: BTreeSet<u32>,
        e: BTreeMap<String, Vec<u32>>, f: BTreeSet<u32>, g: BTreeMap<u8, u32>, whole: String, h: Vec<u8>
    });
    let converted = m!({
        #[item(via = u32, max_len = 2)] a: Vec<Address>,
        #[item(via = u32)] b: Option<VecDeque<Option<Address>>>,
        #[item(via = u32)] c: [Address; 1],
        #[item(via = u32)] d: BTreeSet<Address>,
        #[item(via = u32)] e: HashMap<String, SmallVec<[Address; 1]>>,
        #[item(via = u32)] f: HashSet<Address>,
        #[item(via = u32)] g: IndexMap<u8, Address>,
        #[item(via = String)] whole: Vec<u8>,
        #[item(via = u8)] h: Vec<std::num::NonZeroU8>
    });
    let [a, b] = [&stored, &converted].map(|own| &own.types().next().unwrap().described().layout);
    assert_eq!(a, b);
    let keys = r#""a":[2,1],"b":[null,3],"c":[4],"d":[5,6],"e":{"x":[7]},"f":[8,9],"g":{"1":2},"whole":"ab","h":[1,2]"#;
    let load = |keys: &str| StateModules::from_json_with(&converted, list_of("M", keys)).unwrap();
    assert_eq!(
        (load(keys).held().next(), load(keys).to_json().unwrap()),
        (None, list_of("M", keys))
    );
    let held = format!("{:#}", load(&keys.replace("[1,2]", "[1,0]")).held().next().unwrap());
    assert!(held.contains("at 1, it does not convert"), "{held}");
}

#[test]
fn a_range_has_the_form_that_serde_gives_it() {
    use std::ops::{Range, RangeInclusive};

    let registry = m!({ damage: RangeInclusive<u8>, reach: Vec<Range<f32>> });
    let (damage, reach) = (serde_json::to_string(&(1..=6)), serde_json::to_string(&(0.5..2.5)));
    let list =
        list_of("M", &format!(r#""damage":{},"reach":[{}]"#, damage.unwrap(), reach.unwrap()));
    let modules = StateModules::from_json_with(&registry, &list).unwrap();
    assert!(format!("{modules:?}").contains("damage: 1..=6, reach: [0.5..2.5]"), "{modules:?}");
    assert_eq!(modules.to_json().unwrap(), list);
    let contract = item_schema::Contract::read(item_tests::exported(&registry)).unwrap();
    assert!(item_schema::Validator::new(&contract).validate(list).is_valid());
}
