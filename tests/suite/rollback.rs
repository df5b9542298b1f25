//! Going down loses nothing.

use item_conformance::{Allowance, Runtime};
use item_core::{ItemData, Registry, StateModules};
use item_schema::{Contract, Rollback, Validator};
use item_tests::histories::{HISTORIES, before_and_after, released};
use item_tests::mutate::mutated;
use item_tests::releases::{Bound, CONTRACTS, Note, REGISTRIES, second};
use item_tests::{list_of, m, runner, tree};
use proptest::option;
use proptest::prelude::*;

fn load(registry: &Registry, json: &str) -> StateModules {
    StateModules::from_json_with(registry, json).unwrap()
}

fn contract(builds: &[Registry]) -> Contract {
    Contract::read(released(builds)).unwrap()
}

/// The older build is the judge: it reads what went down and saves it in its own way.
#[test]
fn going_down_loses_nothing() {
    let (mut down, mut stayed, mut with_unknown_keys) = (0, 0, 0);
    let foreign = Allowance::named("migrate-skips-foreign-schemas", Runtime::Items);
    for history in HISTORIES.iter() {
        let (saved, newest) = (history.saved(), &history.registries[2]);
        let damaged = mutated(&saved.iter().map(|json| tree(json)).collect::<Vec<_>>(), 60, false);
        for version in [1, 2] {
            let older = history.contract_at(version);
            let (rollback, strict) =
                (Rollback::new(&history.contract, &older).unwrap(), Validator::new(&older));
            for json in saved.iter().chain(&damaged) {
                let (Ok(before), Ok(after)) =
                    (StateModules::from_json_with(newest, json), rollback.migrate(json))
                else {
                    continue;
                };
                if before.held().any(|held| foreign.excuses_text(&format!("{held:#}"))) {
                    continue;
                }
                // `==` does not compare unknown keys, and the text would tell a tag's spellings apart.
                assert_eq!(load(newest, after.json()), before, "{json}\n{after:?}");
                let saved =
                    |modules: &StateModules| tree(&modules.to_json().unwrap().to_ascii_lowercase());
                assert_eq!(saved(&load(newest, after.json())), saved(&before), "{json}\n{after:?}");
                if before.held().next().is_some() {
                    continue;
                }
                let old = load(&history.registries[version - 1], after.json());
                assert_eq!(old.held().count(), after.unmigrated().len(), "{json}\n{after:?}");
                assert_eq!(load(newest, &old.to_json().unwrap()), before, "{json}\n{after:?}");
                match after.unmigrated() {
                    [] if strict.validate(after.json()).is_valid() => down += 1,
                    [] => with_unknown_keys += 1,
                    _ => stayed += 1,
                }
            }
        }
    }
    foreign.assert_used();
    assert!(
        down > 300 && stayed > 300 && with_unknown_keys > 10,
        "{down}, {stayed}, {with_unknown_keys}"
    );
}

#[test]
fn a_build_with_write_saves_the_older_version_exactly_where_it_can_hold_the_value() {
    let owners =
        prop_oneof![any::<u32>().prop_map(|n| n.to_string()), "[0-9a-]{0,3}", "[1-9][0-9]{9,11}"];
    let times =
        prop_oneof![any::<u32>().prop_map(|n| u64::from(n) * 1000), 0..3000_u64, any::<u64>()];
    let values = (option::weighted(0.9, (owners, times)), option::of("[a-z]{0,3}"));
    let result = runner(400).run(&values, |(soulbound, text)| {
        let mut modules = StateModules::new();
        if let Some(text) = text.clone() {
            modules.add(Note { text }).unwrap();
        }
        if let Some((owner, time)) = soulbound.clone() {
            modules.add(second::Soulbound { owner, time }).unwrap();
        }
        let json = modules.to_json().unwrap();
        prop_assert_eq!(&load(&REGISTRIES[1], &json), &modules);

        let fits = soulbound.and_then(|(owner, time)| {
            let owner = owner.parse::<u32>().ok().filter(|number| number.to_string() == owner)?;
            Some((owner, u32::try_from(time / 1000).ok().filter(|_| time % 1000 == 0)?, text))
        });
        let old = load(&REGISTRIES[0], &json);
        let read = old
            .get::<Bound>()
            .map(|bound| (bound.owner, bound.time, bound.note.clone().map(|note| note.text)));
        prop_assert_eq!(old.held().count(), if fits.is_some() { 0 } else { modules.len() });
        prop_assert_eq!(read, fits);
        prop_assert_eq!(tree(CONTRACTS[1].migrate(&json).unwrap().json()), tree(&json));
        prop_assert!(Validator::new(&CONTRACTS[1]).latest(true).validate(&json).is_valid());
        Ok(())
    });
    result.unwrap();
}

#[derive(ItemData)]
struct Text {
    text: String,
}

#[derive(ItemData)]
struct Count {
    count: u32,
}

fn up(old: Text) -> Result<Count, std::num::ParseIntError> {
    Ok(Count { count: old.text.parse()? })
}

/// Wrong above 99.
fn down(new: Count) -> Result<Text, std::num::ParseIntError> {
    Ok(Text { text: new.count.min(99).to_string() })
}

#[test]
fn a_function_goes_down_only_in_the_game_and_only_where_its_inverse_is_right() {
    let builds = [
        m!({ text: String }),
        m!([version = 2, migrate(to = 2, with = up)] { count: u32 }),
        m!([version = 2, migrate(to = 2, with = up, down = down)] { count: u32 }),
    ];
    let (older, current) = before_and_after(&builds[0], &builds[2]);
    let rollback = Rollback::new(&current, &older).unwrap();
    let list = |count: u32| {
        format!(r#"[{{"StructName":"M","Data":{{"schemaVersion":2,"count":{count}}}}}]"#)
    };
    let reason = |rollback: &Rollback, count| {
        rollback.migrate(list(count)).unwrap().unmigrated()[0].message().to_owned()
    };
    assert!(reason(&rollback, 7).ends_with("only the game can undo `up`"));
    assert!(
        reason(&rollback.clone().with_functions(&builds[1]).unwrap(), 7)
            .ends_with("`with = up` has no `down`")
    );

    let rollback = rollback.with_functions(&builds[2]).unwrap();
    assert_eq!(rollback.migrate(list(7)).unwrap().json(), list_of("M", r#""text":"7""#));
    assert!(reason(&rollback, 100).ends_with("it would come back up as another value"));

    let (_, without_down) = before_and_after(&builds[0], &builds[1]);
    assert!(!current.check(&without_down).is_breaking());
}

#[test]
fn restore_gives_a_required_key_back_and_can_be_added_later() {
    let builds = [
        m!({ a: u8, b: u8 }),
        m!([version = 2, migrate(to = 2, remove("b"))] { a: u8 }),
        m!([version = 2, migrate(to = 2, remove("b", restore = 9))] { a: u8 }),
    ];
    let down = |count| {
        let rollback = Rollback::new(&contract(&builds[..count]), &contract(&builds[..1])).unwrap();
        rollback.migrate(r#"[{"StructName":"M","Data":{"schemaVersion":2,"a":1}}]"#).unwrap()
    };
    assert!(down(2).unmigrated()[0].message().contains("b: expected an integer"), "{:?}", down(2));
    assert_eq!(down(3).json(), list_of("M", r#""a":1,"b":9"#));
}

#[test]
fn what_the_older_contract_reads_stays_as_it_came_and_what_it_does_not_is_reported() {
    let builds = [m!({ a: u8 }), m!({ a: u16 })];
    let rollback = Rollback::new(&contract(&builds), &contract(&builds[..1])).unwrap();
    let list = r#"[{"structName": "m", "data": {"A": 255}}]"#;
    assert_eq!(rollback.migrate(list).unwrap().json(), list);
    assert_eq!(rollback.migrate(list).unwrap().unmigrated(), []);
    let wide = rollback.migrate(list_of("M", r#""a":256"#)).unwrap();
    assert!(wide.unmigrated()[0].message().starts_with("in the older contract"), "{wide:?}");

    let error = Rollback::new(&CONTRACTS[0], &CONTRACTS[2]).unwrap_err().to_string();
    assert!(error.contains("is that the older of the two?"), "{error}");
}

#[test]
fn the_check_says_whether_every_value_can_go_down() {
    let verdict = |new: Registry| {
        let builds = [m!({ a: u8, b: Option<u8> }), new];
        let (older, current) = (contract(&builds[..1]), contract(&builds));
        let change = current.check(&older).changes()[0].clone();
        if let Some(proof) = change.proof() {
            assert!(Validator::new(&current).latest(true).validate(proof).is_valid(), "{change}");
            assert_eq!(
                Rollback::new(&current, &older).unwrap().migrate(proof).unwrap().unmigrated().len(),
                1
            );
        }
        (change.message().split("; ").nth(1).unwrap()[..11].to_owned(), change.proof().is_some())
    };
    let (every, some, tried) =
        (("every value", false), ("some values", true), ("all values ", false));
    for (new, (words, has_proof)) in [
        (m!([version = 2, migrate(to = 2, rename("a", "c"))] { c: u8, b: Option<u8> }), every),
        (m!([version = 2, migrate(to = 2, remove("b"))] { a: u8 }), every),
        (m!([version = 2, migrate(to = 2, remove("a", restore = 0))] { b: Option<u8> }), every),
        (m!([version = 2, migrate(to = 2, remove("a"))] { b: Option<u8> }), some),
        (m!([version = 2, migrate(to = 2, rename("a", "c"))] { c: u16, b: Option<u8> }), some),
        (m!([version = 2, migrate(to = 2, scale("a", 10))] { a: u16, b: Option<u8> }), some),
        (
            m!([version = 2, migrate(to = 2, add("c", true))] { a: u8, b: Option<u8>, c: bool }),
            some,
        ),
        (m!([version = 2, migrate(to = 2, scale("a", 1))] { a: u8, b: Option<u8> }), tried),
    ] {
        assert_eq!(verdict(new), (words.to_owned(), has_proof));
    }
}
