//! The same story on servers that share a database, where the blade is then sold.

use item_core::Handle;
use item_inventory::{ContainerSpec, HandleSource, Inventory, OwnerId, Refusal};
use item_postgres::{Character, Offered, Store, StoreError, Trade};
use item_schema::{Contract, Validator};
use remnant::game;
use remnant::remnant::{RemnantItemState, RemnantState};
use sqlx::{PgPool, Row};

use crate::{Outcome, SEED, journey, story};

const WHO_HAS_AN_AWAKENED_REMNANT: &str = r#"SELECT character_id FROM persistence_items
    WHERE state_modules @> '[{"StructName":"RemnantItemState","Data":{"state":"Awakened"}}]'"#;

/// An item changes hands only if it keeps the rules in `schemas/rules.toml`.
fn check(rules: &Validator, offered: &Offered<'_>) -> Result<(), Refusal> {
    let list = offered.item.modules().to_json().map_err(|error| Refusal::new(error.to_string()))?;
    match rules.validate(list).violations() {
        [] => Ok(()),
        [first, ..] => Err(Refusal::new(first.message().to_owned())),
    }
}

#[tokio::main(flavor = "current_thread")]
pub async fn with_a_database(url: &str) -> Outcome {
    let pool = PgPool::connect(url).await?;
    let store = Store::new(pool.clone());
    store.migrate().await?;

    let (mut world, mut hero) = new_character(&store).await?;
    let blade = story::play(&mut world, hero.id())?;
    journey::to_a_client(&mut world, hero.id(), blade)?;
    journey::to_the_backend(&world, blade)?;

    let save = world.save_owner(hero.id())?;
    store.save(&mut hero, &save).await?;
    let elsewhere = load(&store, hero.id()).await?;
    println!("\nLoaded on another server: {}", journey::compare(&world, &elsewhere, blade)?);
    // `raw_sql` prepares nothing, so it also works behind a pooler.
    let owners = sqlx::raw_sql(WHO_HAS_AN_AWAKENED_REMNANT).fetch_all(&pool).await?;
    if !owners.iter().any(|row| row.get::<i64, _>(0) == hero.id().get()) {
        return Err("the query missed the hero".into());
    }
    println!("A query for awakened Remnants finds the hero.");

    sell(&store, hero.id(), blade).await?;

    match store.save(&mut hero, &save).await {
        Err(error @ StoreError::Conflict { .. }) => {
            println!("The first server still has the blade, and cannot save it: {error}");
            Ok(())
        }
        Err(error) => Err(error.into()),
        Ok(()) => Err("a stale save went through".into()),
    }
}

async fn sell(store: &Store, hero: OwnerId, blade: Handle) -> Outcome {
    let (mut shop, mut merchant) = new_character(store).await?;
    let (forgery, arrows) = shop.transact(|tx| {
        let stall = tx.add_container(ContainerSpec::list(8).owner(merchant.id()))?;
        let forgery = tx.create("ember_blade", 1, stall)?;
        tx.edit(forgery, |remnant: &mut RemnantItemState| remnant.state = RemnantState::Awakened)?;
        Ok((forgery, tx.create("arrow", 200, stall)?))
    })?;
    let save = shop.save_owner(merchant.id())?;
    store.save(&mut merchant, &save).await?;

    let rules = Validator::new(&Contract::read(journey::SCHEMAS)?);
    let rule = |offered: &Offered<'_>| check(&rules, offered);
    let swindle = Trade::new((hero, [blade]), (merchant.id(), [forgery]));
    match store.trade(&swindle, game::world()?, rule).await {
        Err(StoreError::Refused(refusal)) => println!("A merchant's offer is refused: {refusal}"),
        Err(error) => return Err(error.into()),
        Ok(()) => return Err("a forgery was traded".into()),
    }

    let bargain = Trade::new((hero, [blade]), (merchant.id(), [arrows]));
    store.trade(&bargain, game::world()?, rule).await?;
    let shop = load(store, merchant.id()).await?;
    let sold = shop.item(blade).ok_or("the merchant did not get the blade")?;
    println!("Sold for 200 arrows. The merchant has: {}", story::describe(sold));
    Ok(())
}

/// A server with one character, who has nothing yet.
async fn new_character(store: &Store) -> Outcome<(Inventory, Character)> {
    let mut handles = store.lease(100).await?;
    // A game has its own numbers for characters. A handle will do here: no earlier run has had it.
    let number = handles.next_handle().ok_or("the lease is empty")?.get();
    let character = store.load(OwnerId::new(number.try_into()?)).await?;
    let mut world = game::world()?.with_seed(SEED).with_handles(handles);
    world.load(character.stored())?;
    Ok((world, character))
}

async fn load(store: &Store, character: OwnerId) -> Outcome<Inventory> {
    let mut world = game::world()?.with_handles(store.lease(100).await?);
    world.load(store.load(character).await?.stored())?;
    Ok(world)
}
