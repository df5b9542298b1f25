//! The same story on servers that share a database, where the blade is then sold.

use item_core::Handle;
use item_inventory::{ContainerSpec, HandleSource, Keeper, OwnerId, Refusal};
use item_postgres::{Database, Offered, Store, StoreError, Trade};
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
    // A trade leaves the modules as they were.
    match rules.validate_change(&list, &list).violations() {
        [] => Ok(()),
        [first, ..] => Err(Refusal::new(first.message().to_owned())),
    }
}

#[tokio::main(flavor = "current_thread")]
pub async fn with_a_database(url: &str) -> Outcome {
    let pool = PgPool::connect(url).await?;
    let store = Store::new(pool.clone());
    store.migrate().await?;

    // A game has its own numbers for characters. Handles will do here: no earlier run has had them.
    let mut handles = store.lease(2).await?;
    let mut new_character = || -> Outcome<OwnerId> {
        Ok(OwnerId::new(handles.next_handle().ok_or("the lease is empty")?.get().try_into()?))
    };
    let (hero, merchant) = (new_character()?, new_character()?);

    let mut world = server(url, hero)?;
    let blade = story::play(&mut world, hero)?;
    journey::to_a_client(&mut world, hero, blade)?;
    journey::to_the_backend(&world, blade)?;

    world.flush()?;
    let elsewhere = server(url, hero)?;
    println!("\nLoaded on another server: {}", journey::compare(&world, &elsewhere, blade)?);
    // `raw_sql` prepares nothing, so it also works behind a pooler.
    let owners = sqlx::raw_sql(WHO_HAS_AN_AWAKENED_REMNANT).fetch_all(&pool).await?;
    if !owners.iter().any(|row| row.get::<i64, _>(0) == hero.get()) {
        return Err("the query missed the hero".into());
    }
    println!("A query for awakened Remnants finds the hero.");

    sell(&store, url, [hero, merchant], blade).await?;

    world.transact(|tx| tx.unequip(blade))?;
    let error = world.flush().err().ok_or("a stale save went through")?;
    println!("The first server still has the blade, and cannot save it: {error}");
    println!("It has loaded the hero again, with {} arrows.", world.total(hero, "arrow"));
    Ok(())
}

async fn sell(store: &Store, url: &str, [hero, merchant]: [OwnerId; 2], blade: Handle) -> Outcome {
    let mut shop = server(url, merchant)?;
    let (forgery, arrows) = shop.transact(|tx| {
        let stall = tx.add_container(ContainerSpec::list(8).owner(merchant))?;
        let forgery = tx.create("ember_blade", 1, stall)?;
        tx.edit(forgery, |remnant: &mut RemnantItemState| remnant.state = RemnantState::Awakened)?;
        Ok((forgery, tx.create("arrow", 200, stall)?))
    })?;
    shop.leave(merchant);
    shop.flush()?;

    let rules = Validator::new(&Contract::read(journey::SCHEMAS)?);
    let rule = |offered: &Offered<'_>| check(&rules, offered);
    let swindle = Trade::new((hero, [blade]), (merchant, [forgery]));
    match store.trade(&swindle, game::world()?, rule).await {
        Err(StoreError::Refused(refusal)) => println!("A merchant's offer is refused: {refusal}"),
        Err(error) => return Err(error.into()),
        Ok(()) => return Err("a forgery was traded".into()),
    }

    let bargain = Trade::new((hero, [blade]), (merchant, [arrows]));
    store.trade(&bargain, game::world()?, rule).await?;
    shop.join(merchant);
    shop.flush()?;
    let sold = shop.item(blade).ok_or("the merchant did not get the blade")?;
    println!("Sold for 200 arrows. The merchant has: {}", story::describe(sold));
    Ok(())
}

/// A server with one character. A game would go on with its frames, and `poll`, where this waits.
fn server(url: &str, character: OwnerId) -> Outcome<Keeper> {
    let mut world = Keeper::new(game::world()?.with_seed(SEED), Database::new(url)?)?;
    world.join(character);
    world.flush()?;
    Ok(world)
}
