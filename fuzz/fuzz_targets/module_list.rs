#![no_main]

use std::sync::LazyLock;

use item_core::__internal::load_carefully;
use item_core::{Registry, StateModules};
use item_schema::{Contract, Validator};
use item_tests::mutate::{mutated, payloads};
use item_tests::{CONTRACT, REGISTRY, tree};
use remnant::relic::RelicState;

struct Game {
    registry: Registry,
    contract: Contract,
    /// Strict, lenient and open.
    validators: [Validator; 3],
}

impl Game {
    fn new(registry: Registry, contract: Contract) -> Game {
        let new = || Validator::new(&contract);
        Game { validators: [new(), new().lenient(true), new().open(true)], registry, contract }
    }
}

/// Two registries: one with every field type, and one with migrations.
static GAMES: LazyLock<[Game; 2]> = LazyLock::new(|| {
    let example = Contract::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../schemas")).unwrap();
    let relic = Registry::builder().module::<RelicState>().build().unwrap();
    [Game::new(REGISTRY.clone(), CONTRACT.clone()), Game::new(relic, example)]
});

fn seeds() -> Vec<String> {
    let old = tree(include_str!("../../examples/remnant/relic-v1.json"));
    [payloads(300, true), mutated(&[old], 50, true)].concat()
}

fn run(Game { registry, contract, validators }: &Game, input: &[u8]) {
    let [strict, lenient, _] = validators.each_ref().map(|one| one.validate_new(input).is_valid());
    let (loaded, migrated) =
        (StateModules::from_json_with(registry, input), contract.migrate(input));
    assert_eq!(loaded, load_carefully(registry, input));
    assert!(lenient || !strict);
    let Ok(loaded) = loaded else { return assert!(!lenient && migrated.is_err()) };

    // A foreign type or a hook may refuse what its schema allows.
    let is_plain = |name: &str| {
        name != "Outside" && name != "RelicState" && registry.names().any(|own| own == name)
    };
    assert!(!(lenient && loaded.held().any(|held| held.name().is_some_and(is_plain))));

    let reloaded = |json: &str| StateModules::from_json_with(registry, json).unwrap();
    assert_eq!(reloaded(&loaded.to_json().unwrap()), loaded);
    let migrated = reloaded(migrated.unwrap().json());
    assert_eq!((migrated.len(), migrated.iter().count()), (loaded.len(), loaded.iter().count()));
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("module_list", seeds()), |input: &[u8]| {
    GAMES.iter().for_each(|game| run(game, input));
});
