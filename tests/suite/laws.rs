//! Saved is valid, valid loads, nothing is lost, and the two paths agree.

use std::sync::LazyLock;

use item_conformance::{Allowance, Runtime};
use item_core::__internal::{load_carefully, load_fast};
use item_core::StateModules;
use item_model::{Json, Parsed, split};
use item_schema::Validator;
use item_tests::mutate::{like_jsonb, payloads, rounds_past_its_bound};
use item_tests::types::{Loose, Outside};
use item_tests::{CONTRACT, REGISTRY, exported, load, runner, tree, values};

static PAYLOADS: LazyLock<Vec<String>> = LazyLock::new(|| payloads(4000, true));

fn bundle(file: &str) -> jsonschema::Validator {
    let text = std::fs::read_to_string(exported(&REGISTRY).path().join(file)).unwrap();
    jsonschema::validator_for(&serde_json::from_str(&text).unwrap()).unwrap()
}

#[test]
fn what_is_saved_is_valid() {
    let (validator, bundle) = (Validator::new(&CONTRACT), bundle("state-modules.schema.json"));
    let check = |modules: StateModules| {
        let json = modules.to_json().unwrap();
        assert_eq!(validator.validate(&json).findings().next().map(ToString::to_string), None);
        assert!(bundle.is_valid(&serde_json::from_str(&json).unwrap()), "{json}");
        Ok(())
    };
    runner(300).run(&values::modules(), check).unwrap();
}

#[test]
fn save_then_load_gives_an_equal_value_in_either_order_of_keys() {
    let check = |modules: StateModules| {
        let json = modules.to_json().unwrap();
        let mut reordered = tree(&json);
        like_jsonb(&mut reordered);
        for text in [json.clone(), reordered.pretty()] {
            // A foreign or raw value always takes the careful path.
            let is_fast = load_fast(&REGISTRY, &text).is_some();
            assert_eq!(is_fast, !modules.has::<Outside>() && !modules.has::<Loose>(), "{text}");
            let loaded = load(text);
            assert_eq!(loaded, modules);
            // Equal text shows what `==` on floats would not: the sign of a zero.
            assert_eq!(loaded.to_json().unwrap(), json);
        }
        Ok(())
    };
    runner(300).run(&values::modules(), check).unwrap();
}

#[test]
fn what_is_valid_loads_with_nothing_held() {
    let foreign = Allowance::named("foreign-type-may-refuse", Runtime::Loader);
    for validator in [Validator::new(&CONTRACT), Validator::new(&CONTRACT).lenient(true)] {
        let valid: Vec<_> =
            PAYLOADS.iter().filter(|json| validator.validate(json).is_valid()).collect();
        assert!((1000..3000).contains(&valid.len()), "{} are valid", valid.len());
        for json in valid {
            let loaded = load(json);
            let held = loaded.held().find(|held| {
                !(held.name() == Some("Outside") && foreign.excuses_text(&format!("{held:#}")))
            });
            assert_eq!(held, None, "{json}");
        }
    }
    foreign.assert_used();
}

#[test]
fn whatever_loads_saves_as_valid_apart_from_unknown_keys() {
    let validator = Validator::new(&CONTRACT);
    for json in PAYLOADS.iter() {
        let Ok(loaded) = StateModules::from_json_with(&REGISTRY, json) else { continue };
        if loaded.held().next().is_none() {
            let verdict = validator.validate(loaded.to_json().unwrap());
            let finding = verdict.findings().find(|finding| finding.rule() != "unknown-key");
            assert!(finding.is_none(), "{finding:?} in {json}");
        }
    }
}

#[test]
fn load_then_save_keeps_every_entry_and_unknown_key() {
    let validator = Validator::new(&CONTRACT).lenient(true);
    let unknown_keys = |json: &str| {
        validator
            .validate(json)
            .findings()
            .filter(|finding| finding.rule() == "unknown-key")
            .count()
    };
    let (mut held, mut unknown) = (0, 0);
    for json in PAYLOADS.iter() {
        let Ok(loaded) = StateModules::from_json_with(&REGISTRY, json) else { continue };
        let saved = loaded.to_json().unwrap();
        assert_eq!(split(&saved).unwrap().len(), split(json).unwrap().len(), "{json}");
        assert!(
            loaded.held().all(|held| json.contains(held.json()) && saved.contains(held.json()))
        );
        assert_eq!(unknown_keys(&saved), unknown_keys(json), "{json}");
        assert_eq!(load(&saved), loaded, "{json}");
        held += loaded.held().count();
        unknown += unknown_keys(json);
    }
    assert!(held > 1000 && unknown > 100, "{held} held, {unknown} unknown keys");
}

#[test]
fn the_fast_path_and_the_careful_path_agree() {
    let outcome = |loaded: Result<StateModules, _>| {
        loaded.map(|modules| {
            let reasons: Vec<_> = modules.held().map(|held| held.reason().clone()).collect();
            (modules.to_json().unwrap(), reasons)
        })
    };
    let cut_or_spliced = PAYLOADS.iter().take(1500).enumerate().map(|(index, json)| {
        let (head, tail) = json.split_at(json.floor_char_boundary(index * 7919 % (json.len() + 1)));
        let filler = [",", " ", "]", "}", "\"", "\\ud800", "0", "\u{c}"][index % 8];
        if index % 5 == 0 { head.to_owned() } else { [head, filler, tail].concat() }
    });
    let frames = ["[,]", "[] x", "[]]", "[", "", " [ ] "].map(str::to_owned);
    let taken = PAYLOADS.iter().filter(|json| load_fast(&REGISTRY, json).is_some()).count();
    assert!((400..PAYLOADS.len()).contains(&taken), "the fast path took {taken}");
    for json in PAYLOADS.iter().cloned().chain(cut_or_spliced).chain(frames) {
        let (fast, careful) = (
            StateModules::from_json_with(&REGISTRY, &json),
            load_carefully(&REGISTRY, json.as_bytes()),
        );
        assert_eq!(outcome(fast), outcome(careful), "{json}");
    }
}

#[test]
fn the_validator_accepts_nothing_that_its_bundle_refuses() {
    for (open, file) in
        [(false, "state-modules.schema.json"), (true, "state-modules.open.schema.json")]
    {
        let (validator, bundle) = (Validator::new(&CONTRACT).open(open), bundle(file));
        for json in PAYLOADS.iter().filter(|json| validator.validate(json).is_valid()) {
            let value: Json = Parsed::from_text(json).unwrap().json;
            assert!(bundle.is_valid(&value.to_value()) || rounds_past_its_bound(json), "{json}");
        }
    }
}

#[test]
fn every_sample_is_valid_and_loads() {
    for name in CONTRACT.modules() {
        let loaded = load(CONTRACT.sample(name).unwrap());
        assert_eq!(loaded.iter().map(|module| module.name()).collect::<Vec<_>>(), [name]);
    }
}
