//! A delivery that arrives.

use item_core::{Item, SaveEntry, StateModules};

use super::load::{item_of, modules_of};
use super::recording::Known;
use crate::ledger::Lifted;
use crate::place::Position;
use crate::save::format::{SavedModules, closed_bags};
use crate::save::history::{Delivery, Goods, State};
use crate::{ContainerId, Inventory, Refusal, Transaction};

impl Inventory {
    /// Gives an owner all of a delivery, or refuses. After an `Ok`, the caller must call `notify`.
    pub(crate) fn commit_arrival(&mut self, delivery: &Delivery) -> Result<(), Refusal> {
        if let Some(fault) = &delivery.fault {
            return Err(Refusal::invalid(fault));
        }
        let state = |item: &_| State {
            owner: Some(delivery.to),
            in_transit: true,
            item: Clone::clone(item),
        };
        let known = Known::from_iter(delivery.items.iter().map(|item| (item.handle, state(item))));
        self.recorder().into_iter().for_each(|recorder| recorder.known = known.clone());
        let mut panics = crate::panics::DeferredPanic::default();
        let outcome = panics.run(|| {
            self.commit(|tx, _| {
                tx.because(delivery.cause.as_deref().unwrap_or("Delivery")).note(&delivery.key);
                tx.arriving(|tx| {
                    hand_over(tx, delivery)?;
                    delivery.goods.iter().try_for_each(|goods| create(tx, goods, delivery))
                })
            })
        });
        if let Some(recorder) = self.recorder() {
            recorder.known.clear();
            if outcome == Some(Ok(())) {
                let outbox = recorder.pending.entry(delivery.to).or_default();
                outbox.arrived.push((delivery.to, delivery.key.clone()));
                outbox
                    .digests
                    .extend(delivery.digest.clone().map(|own| (delivery.key.clone(), own)));
            }
        }
        outcome.unwrap_or_else(|| Err(Refusal::invalid("the game's code panicked as it arrived")))
    }
}

/// Refuses a list that this build cannot read whole.
fn readable(tx: &Transaction<'_>, list: &SavedModules) -> Result<StateModules, Refusal> {
    let modules = modules_of(list, tx.policies.registry().map_err(Refusal::invalid)?)
        .map_err(|bad| Refusal::invalid(bad.cause))?;
    let is_whole = modules.unreadable().next().is_none();
    if is_whole { Ok(modules) } else { Err(Refusal::Held) }
}

fn hand_over(tx: &mut Transaction<'_>, delivery: &Delivery) -> Result<(), Refusal> {
    let mut lifted = Vec::new();
    for saved in &delivery.items {
        let is_top = lifted.is_empty();
        // An unknown item in a bag is recovered, as in a load, so that it does not hold up the rest.
        if is_top || tx.catalog.get(&saved.definition).is_some() {
            tx.item_definition(saved.definition.as_str())?;
        }
        if tx.ledger.is_in_use(saved.handle) {
            return Err(Refusal::invalid(format_args!("item {} is here already", saved.handle)));
        }
        // Each bag comes before what is in it, so none can be inside itself.
        if !is_top && !tx.item(saved.container.handle()).is_some_and(|bag| bag.is_lifted()) {
            return Err(Refusal::invalid(format_args!(
                "item {} is in no bag of its delivery",
                saved.handle
            )));
        }
        let mut item = item_of(saved, tx.ledger)?;
        item.set_modules(readable(tx, &saved.state_modules)?);
        // The container that it was sent from must not decide which recovery list its contents go to.
        let container = if is_top { ContainerId::of(saved.handle) } else { saved.container };
        let at = Position { container, slot: saved.slot.clone(), state: saved.equipment_state };
        let key = tx.ledger.add(item, at);
        lifted.push(Lifted { key, owner: Some(delivery.to), depth: 1 });
    }
    let Some((top, inside)) = lifted.split_first() else { return Ok(()) };
    tx.ledger.skip_past(delivery.items.iter().map(|item| item.handle));
    let loaded = tx.ledger.restore(inside, &closed_bags(&delivery.items))?;
    loaded.recovered().iter().for_each(|recovered| log::warn!("{recovered}"));
    tx.hand_over(top.key, delivery.to, delivery.is_restore())
}

fn create(tx: &mut Transaction<'_>, goods: &Goods, delivery: &Delivery) -> Result<(), Refusal> {
    let given = readable(tx, &goods.state_modules)?.to_entries().map_err(Refusal::invalid)?;
    let policies = tx.policies.clone();
    let prepare = |item: &mut Item| {
        goods.numbers.iter().try_for_each(|(key, value)| item.set_number(key.clone(), *value))?;
        goods.tags.iter().for_each(|tag| _ = item.add_tag(tag.clone()));
        if !given.is_empty() {
            // A module that is given replaces the one that a creation hook has made.
            let mut all = item.modules().to_entries().map_err(Refusal::invalid)?;
            all.retain(|own| given.iter().all(|other: &SaveEntry| other.name() != own.name()));
            all.extend(given.iter().cloned());
            item.set_modules(
                StateModules::from_entries_with(
                    policies.registry().map_err(Refusal::invalid)?,
                    &all,
                )
                .map_err(Refusal::invalid)?,
            );
        }
        Ok(())
    };
    // After a roll, what does not fit would go to the recovery list, and not wait.
    tx.ledger.has_rolled = false;
    tx.create_with(&goods.definition, goods.count, delivery.to, prepare).map(drop)
}
