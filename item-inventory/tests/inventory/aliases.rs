//! Definitions that have been renamed.

use std::time::Duration;

use item_core::{Catalog, DefinitionId, StateModule};
use item_inventory::replication::{Replica, Server};
use item_inventory::*;

use crate::common::*;

#[derive(Clone, Debug, PartialEq, StateModule)]
struct BrewedFrom {
    kind: DefinitionId,
}

/// A catalog of potions, each with its id, aliases and cooldown.
fn potions(all: &[(&str, &[&str], u32)]) -> Catalog {
    let definitions = all.iter().map(|(id, aliases, cooldown)| {
        let usable = format!("Usable = {{ action = 'Heal', cooldown = {cooldown} }}");
        format!("[{id}]\naliases = {aliases:?}\nfragments = {{ Stack.max = 10, {usable} }}\n")
    });
    catalog_of(&definitions.collect::<String>())
}

/// Ann has used one of three of each potion.
fn played(catalog: Catalog) -> Inventory {
    let mut world = world_of(catalog.clone());
    world.add_container(ContainerSpec::list(9).owner(ANN)).unwrap();
    for definition in catalog.iter() {
        let stack = create(&mut world, definition.id().as_str(), 3, ANN);
        world.transact(|tx| tx.use_item(stack)).unwrap();
    }
    world
}

#[test]
fn an_alias_creates_counts_and_consumes_the_same_items() {
    let mut world = played(potions(&[("elixir", &["salve"], 5)]));
    let before = world.total(ANN, "elixir");
    let stack = create(&mut world, "salve", 4, ANN);
    world.transact(|tx| tx.consume_from(ANN, "salve", 1)).unwrap();
    assert_eq!(["salve", "elixir"].map(|id| world.total(ANN, id)), [before + 3; 2]);
    assert_eq!(world.items().map(|item| item.handle()).collect::<Vec<_>>(), [stack]);
    assert_eq!(world.cooldown(ANN, "salve"), Duration::from_secs(5));
    assert!(!saved(&world).contains("salve"));
}

#[test]
fn prerequisites_follow_aliases() {
    let mut world = world_of(catalog_of(
        r#"
        key.aliases = ["old_key"]
        [charm]
        aliases = ["old_charm"]
        fragments.Stack.max = 5
        fragments.Prerequisites = { to = "Hold", required = ["old_key"], forbidden = ["old_charm"] }
        "#,
    ));
    world.add_container(ContainerSpec::list(9).owner(ANN)).unwrap();
    let refusal =
        |world: &mut Inventory, count| refused(world, |tx| tx.create("charm", count, ANN));
    assert!(matches!(refusal(&mut world, 1), Refusal::NeedsItem { .. }));
    create(&mut world, "key", 1, ANN);
    assert!(matches!(refusal(&mut world, 2), Refusal::ForbiddenItem { .. }));
    create(&mut world, "charm", 1, ANN);
    assert!(matches!(refusal(&mut world, 1), Refusal::ForbiddenItem { .. }));
}

#[test]
fn several_ids_become_one_and_the_longer_cooldown_stays_however_the_catalog_comes() {
    for (salve, tonic, elixir) in [(9, 5, 2), (5, 9, 2), (2, 5, 9)] {
        let old = potions(&[("salve", &[], salve), ("tonic", &[], tonic), ("elixir", &[], elixir)]);
        let new = potions(&[("elixir", &["salve", "tonic"], 1)]);
        let mut world = played(old.clone());
        let total: u64 = world.items().map(|item| u64::from(item.count())).sum();

        let (loaded, report) = reloaded(&world, new.clone());
        let newer_client = replica(&mut world, new.clone());
        let mut updated_client = replica(&mut world, old);
        updated_client.set_catalog(new.clone());
        assert_eq!(
            [report, world.set_catalog(new).unwrap()],
            [Loaded::default(), Loaded::default()]
        );

        for contents in [&*loaded, &*world, &*newer_client, &*updated_client] {
            assert_eq!(contents.total(ANN, "elixir"), total);
            assert_eq!(contents.cooldown(ANN, "elixir"), Duration::from_secs(9));
        }
        assert_eq!(saved(&loaded), saved(&world));
        assert!(!saved(&world).contains("salve") && !saved(&world).contains("tonic"));
    }
}

fn replica(world: &mut Inventory, catalog: Catalog) -> Replica {
    let mut server = Server::new(world);
    let (client, mut replica) = (server.connect(world, ANN), Replica::new(catalog));
    replica.receive(&server.packet(world, client).unwrap()).unwrap();
    replica
}

#[test]
fn a_rename_survives_a_rollback_if_the_new_id_shipped_as_an_alias_first() {
    let prepared = potions(&[("salve", &["elixir"], 5)]);
    let first = played(prepared.clone());
    let (mut renamed, _) = reloaded(&first, potions(&[("elixir", &["salve"], 5)]));
    assert_eq!(saved(&renamed), saved(&first).replace("salve", "elixir"));
    assert_eq!(saved(&reloaded(&renamed, prepared.clone()).0), saved(&first));
    assert!(replica(&mut renamed, prepared).items().eq(first.items()));

    let (_, unprepared) = reloaded(&renamed, potions(&[("salve", &[], 5)]));
    assert_eq!(unprepared.recovered()[0].misfit, Misfit::UnknownDefinition);
}

#[test]
fn an_alias_that_comes_late_frees_a_recovered_item_and_rewrites_no_module() {
    let mut world = played(potions(&[("salve", &[], 5)]));
    let item = world.items().next().unwrap().handle();
    set_modules(&mut world, item, r#"[{"StructName":"BrewedFrom","Data":{"kind":"salve"}}]"#);
    assert_eq!(world.set_catalog(potions(&[("elixir", &[], 5)])).unwrap().recovered().len(), 1);

    let (mut world, _) = reloaded(&world, potions(&[("elixir", &["salve"], 5)]));
    world.transact(|tx| tx.move_to(item, ANN)).unwrap();
    let item = world.item(item).unwrap();
    assert_eq!(item.definition().id().as_str(), "elixir");
    assert_eq!(item.brewed_from().unwrap().kind.as_str(), "salve");
}
