//! One migration, and a sound check, on generated shapes.

mod reference;
mod soundness;

use item_conformance::{Allowance, Runtime};
use item_core::{Registry, StateModules};
use item_model::Json;
use item_schema::{Contract, Validator};
use item_tests::histories::{HISTORIES, before_and_after, samples};
use item_tests::mutate::mutated;
use item_tests::tree;

#[test]
fn the_generated_histories_use_every_field_type_and_step() {
    let infos = HISTORIES
        .iter()
        .flat_map(|history| &history.registries)
        .flat_map(item_core::Registry::types);
    let described: String = infos
        .map(|info| format!("{:?}{:?}", info.described().layout, info.described().migrations))
        .collect();
    for part in [
        "Bool",
        "range: 0..=255",
        "range: 0..=18446744073709551615",
        "range: -9223372036854775808",
        "Float(Single",
        "Float(Double",
        "Decimal(",
        "String(",
        "Text(Tag)",
        "Text(Handle)",
        "Text(DefinitionId)",
        "Text(Guid)",
        "Text(SoftObjectPath)",
        "item.GameplayTagContainer",
        "item.Vector",
        "Option(",
        "List(List(",
        "min: 2, max: Some(2)",
        "Set(Text(Tag)",
        "Set(Integer",
        "key: String",
        "key: Integer",
        "key: Text(Tag)",
        "data: Some(Struct",
        "Foreign(",
        "Text(Instant)",
        "Text(Duration)",
        "Tuple(",
        "Union(",
        "among: Named",
        "name: \"rename\"",
        "name: \"add\"",
        "name: \"remove\"",
        "matching: Exact",
        "matching: Variant",
        "matching: Integer",
        "matching: AnyCase",
        "Each, Each, Key",
    ] {
        assert!(described.contains(part), "no {part}");
    }
}

#[test]
fn the_loader_and_the_command_migrate_alike() {
    for history in HISTORIES.iter() {
        let (any, newest) =
            (Validator::new(&history.contract), Validator::new(&history.contract).latest(true));
        for json in &history.payloads {
            assert!(any.validate(json).is_valid(), "{json}");
            let migrated = history.contract.migrate(json).unwrap();
            assert!(
                migrated.unmigrated().is_empty() && newest.validate(migrated.json()).is_valid(),
                "{json}"
            );
            assert_eq!(history.load(migrated.json()), history.load(json));
        }
    }
}

#[test]
fn the_loader_and_the_command_agree_on_respelled_and_damaged_payloads() {
    let foreign = Allowance::named("migrate-skips-foreign-schemas", Runtime::Items);
    for history in HISTORIES.iter() {
        let load = |json: &str| StateModules::from_json_with(&history.registries[2], json);
        let lenient = Validator::new(&history.contract).lenient(true);
        for json in
            mutated(&history.payloads.iter().map(|json| tree(json)).collect::<Vec<_>>(), 150, true)
        {
            let Ok(loaded) = load(&json) else { continue };
            let migrated = history.contract.migrate(&json).unwrap();
            let agree = load(migrated.json()).unwrap() == loaded
                && migrated.unmigrated().len() == loaded.held().count();
            assert!(
                agree || loaded.held().any(|held| foreign.excuses_text(&format!("{held:#}"))),
                "{json}"
            );
            assert!(
                !lenient.validate(&json).is_valid() || loaded.held().next().is_none(),
                "{json}"
            );
        }
    }
    foreign.assert_used();
}

/// Whether `new` has every value that `old` has. Sets may have been sorted anew.
fn has_all_of(new: &Json, old: &Json) -> bool {
    match (new, old) {
        (Json::Object(_), Json::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| has_all_of(new, old)))
        }
        (Json::Array(new), Json::Array(old)) => {
            new.len() == old.len()
                && old.iter().all(|old| new.iter().any(|new| has_all_of(new, old)))
        }
        _ => new == old,
    }
}

fn assert_values_survive(old: &Registry, new: &Registry, after: &Contract) {
    let data = |modules: StateModules| {
        assert_eq!(modules.held().next(), None);
        let saved = modules.to_json().unwrap();
        let mut data = tree(&saved).elements()[0].get("Data").unwrap().clone();
        data.remove("schemaVersion");
        (saved, data)
    };
    let steps = reference::steps(new);
    for json in samples(old, 40) {
        // The old build writes out what each missing key meant to it.
        let (_, mut meant) = data(StateModules::from_json_with(old, &json).unwrap());
        steps.iter().for_each(|step| reference::apply(step, &mut meant));

        let (saved, loaded) = data(StateModules::from_json_with(new, &json).unwrap());
        assert!(has_all_of(&loaded, &meant), "{json}\nmeant {meant}\nloaded {loaded}");
        assert!(Validator::new(after).validate(saved).is_valid(), "{json}");
    }
}

#[test]
fn what_the_check_passes_loads_intact_and_what_it_refuses_is_proved() {
    let (mut passed, mut refused, mut proofs) = (0, 0, 0);
    for builds in item_test_shapes::pairs() {
        let (old, edited) = builds.registries.split_first().unwrap();
        for new in edited {
            let (before, after) = before_and_after(old, new);
            let report = after.check(&before);
            if !report.is_breaking() {
                assert_values_survive(old, new, &after);
                passed += 1;
                continue;
            }
            refused += 1;
            for change in report.changes().iter().filter(|change| change.is_breaking()) {
                let Some(proof) = change.proof() else {
                    // These lose a value, or may, and leave the payload valid.
                    assert!(
                        [
                            "default-changed",
                            "type-changed",
                            "step-misses",
                            "foreign-changed",
                            "spelling-lost"
                        ]
                        .contains(&change.rule()),
                        "{change}"
                    );
                    continue;
                };
                assert!(Validator::new(&before).validate(proof).is_valid(), "{change}");
                let migrated = after.migrate(proof).unwrap();
                assert!(
                    !Validator::new(&after).latest(true).validate(migrated.json()).is_valid(),
                    "{change}"
                );
                proofs += 1;
            }
        }
    }
    assert!(
        passed > 40 && refused > 30 && proofs > 30,
        "{passed} passed, {refused} refused, {proofs} proofs"
    );
}
