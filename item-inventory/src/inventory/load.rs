//! Loads a save into an inventory. Damage is refused here, and items that no longer fit are left to
//! `Ledger::restore`.

use std::collections::BTreeSet;
use std::time::Duration;

use item_core::__internal::save_and_report;
use item_core::{Catalog, Handle, Item, NotFinite, Registry, StateModules};
use rustc_hash::FxHashMap;

use super::recording::{Known, Recorder};
use crate::contents::BadModules;
use crate::exchange::Party;
use crate::ledger::{Ledger, Lifted, definition_in};
use crate::limits::MAX_NESTING;
use crate::place::Position;
use crate::save::format::{CLOSED, Document, SavedItem, SavedModules, closed_bags};
use crate::save::history::State;
use crate::spec::Kind;
use crate::{
    Container, ContainerId, Inventory, Loaded, OwnerId, Placed, Refusal, Save, SaveFileError,
};

impl Inventory {
    /// Adds what is in a save to what is here, all or nothing. No creation hook runs, and no die is
    /// rolled. An item that no longer fits, or whose modules this build cannot load and save, goes
    /// to its owner's [recovery](crate::Contents::recovery) list.
    ///
    /// It is an error if anything in the save is here already, so a second load duplicates nothing.
    pub fn load(&mut self, save: &Save) -> Result<Loaded, SaveFileError> {
        self.verify_no_keeper("`join`")?;
        let loaded = self.commit_load(save)?;
        self.notify();
        Ok(loaded)
    }

    /// After an `Ok`, the caller must call `notify`.
    pub(crate) fn commit_load(&mut self, save: &Save) -> Result<Loaded, SaveFileError> {
        let loaded = match self.lineage.loaded_already(save) {
            Some(owner) => Err(SaveFileError::about(owner, "it is loaded already")),
            None => self.commit_unlinked(|ledger, recorder| {
                let loaded = load(ledger, &save.document)?;
                recorder
                    .map_or(Ok(()), |recorder| record_load(recorder, ledger, &save.document))
                    .map_err(|refusal| SaveFileError::invalid("", refusal))?;
                Ok(loaded)
            }),
        };
        let loaded = loaded.map_err(|error| error.in_file(save.file.as_deref()))?;
        self.ledger.rolls = self.ledger.rolls.max(save.document.rolls);
        self.lineage.follow(save);
        self.relink(&save.document);
        if let Some(list) = self.recovery(None) {
            let contents = &self.ledger.contents;
            let is_listed =
                |item: &Handle| contents.item(*item).is_some_and(|item| item.container == list);
            self.kept_on_discard.extend(save.document.handles().filter(is_listed));
        }
        Ok(loaded)
    }

    /// Swaps in another catalog, with the result of a save and a load.
    ///
    /// It is refused if a bag would have a layout or rule that is not registered.
    pub fn set_catalog(&mut self, catalog: Catalog) -> Result<Loaded, Refusal> {
        let found = self.items().map(|item| {
            let depth = self.outwards(&self.containers[&item.container]).count() as u8 - 1;
            // An item in a transient container must not reach an owner's save by way of the owner's
            // recovery list.
            let root = self.root(item.container).filter(|root| !root.spec.is_transient);
            (item.clone(), root.and_then(|root| root.spec.owner), depth)
        });
        let found: Vec<_> = found.collect();
        let closed = self.items().filter(|item| item.is_closed_bag());
        let were_closed = closed.filter_map(Placed::inner_container).collect();
        let bad_modules = self.bad_modules.clone();
        let is_unowned = |root: &&Container| root.spec.owner.is_none() || root.spec.is_transient;
        let unowned = self.containers().filter(is_unowned).filter(|root| !root.is_recovery());
        let unowned: FxHashMap<ContainerId, ContainerId> = unowned
            .flat_map(|root| self.inwards(root).map(|inner| (inner.id(), root.id())))
            .collect();

        let loaded = self.commit_unlinked(|ledger, recorder| {
            for (item, ..) in found.iter().rev() {
                ledger.remove(ledger.contents.key(item.handle())?);
            }
            ledger.set_catalog(catalog.clone());
            let items = found.into_iter().map(|(mut placed, owner, depth)| {
                let at = placed.position();
                placed.item.set_definition(definition_in(&catalog, placed.item.definition().id()));
                Lifted { key: ledger.add(placed.item, at), owner, depth }
            });
            let items: Vec<Lifted> = items.collect();
            for item in items.iter().map(|lifted| &ledger.contents.items[lifted.key]) {
                let bag = item.inner_container().map(|inner| &ledger.contents.containers[&inner]);
                bag.and_then(|bag| ledger.unregistered(bag)).map_or(Ok(()), Err)?;
            }
            bad_modules.into_iter().for_each(|(item, bad)| ledger.set_aside(item, Some(bad)));
            let loaded = ledger.restore(&items, &were_closed)?;
            recorder
                .map_or(Ok(()), |recorder| {
                    recorder.draft_upkeep("Catalog", ledger, &Known::default())
                })
                .map(|()| loaded)
        })?;
        if let Some(tracker) = &mut self.tracker {
            tracker.up_to_date.clear();
        }
        // Unowned containers share one recovery list. An item from the ground links the list with the
        // ground, and an item from a lasting chest must survive a discard of that group.
        if let Some(list) = self.recovery(None) {
            for recovered in loaded.recovered() {
                match unowned.get(&recovered.from) {
                    Some(root) if self.is_only_in_world_saves(*root) => {
                        _ = self.kept_on_discard.insert(recovered.item)
                    }
                    Some(root) => self.exchanges.link(&[*root, list].map(Party::Unowned)),
                    None => {}
                }
            }
        }
        self.notify();
        Ok(loaded)
    }

    /// Links again the owners who were linked when the world was saved, and with them the ground and
    /// the transient containers, through which their items may have passed.
    fn relink(&self, document: &Document) {
        if document.exchanging.is_empty() {
            return;
        }
        self.exchanges.lose_trace(&document.exchanging);
        let unstored = document.containers.iter().map(|saved| saved.id);
        let unstored = unstored
            .filter(|id| !self.is_only_in_world_saves(*id))
            .filter_map(|id| self.party_of(id).filter(|party| party.owner().is_none()));
        let owners = document.exchanging.iter().copied().map(Party::Owner);
        let parties = Vec::from_iter(BTreeSet::from_iter(owners.chain(unstored)));
        if parties.len() > 1 {
            self.exchanges.link(&parties);
        }
    }
}

fn load(ledger: &mut Ledger, document: &Document) -> Result<Loaded, SaveFileError> {
    let policies = ledger.contents.policies.clone();
    let registry = policies.registry().map_err(|error| SaveFileError::invalid("", error))?;
    let taken = |handle: Handle| format!("{handle} is in the save twice, or is loaded already");

    let (mut owners, mut merged) = (FxHashMap::default(), FxHashMap::default());
    for (index, saved) in document.containers.iter().enumerate() {
        let invalid =
            |cause: String| SaveFileError::invalid(format_args!("containers[{index}]"), cause);
        if ledger.is_in_use(saved.id.handle()) {
            return Err(invalid(taken(saved.id.handle())));
        }
        let spec = policies.with_assumed_rule(saved.spec());
        // An owner has one recovery list of each kind.
        let existing = || ledger.contents.recovery_list(saved.owner, !spec.is_open());
        let existing = (saved.kind == Kind::Recovery).then(existing).flatten();
        match existing {
            Some(list) => _ = merged.insert(saved.id, list),
            None => ledger.open(saved.id, spec),
        }
        owners.insert(existing.unwrap_or(saved.id), saved.owner.filter(|_| !saved.transient));
    }

    ledger.reserve(document.items.len());
    let mut keys = Vec::with_capacity(document.items.len());
    for (index, saved) in document.items.iter().enumerate() {
        if ledger.is_in_use(saved.handle) {
            let path = format!("items[{index}].handle");
            return Err(SaveFileError::invalid(path, taken(saved.handle)));
        }
        let mut item = item_of(saved, ledger)
            .map_err(|cause| SaveFileError::invalid(format_args!("items[{index}]"), cause))?;
        if !saved.state_modules.is_empty() {
            match modules_of(&saved.state_modules, registry) {
                Ok(modules) => _ = item.set_modules(modules),
                Err(bad) => ledger.set_aside(saved.handle, Some(bad)),
            }
        }
        let container = merged.get(&saved.container).copied().unwrap_or(saved.container);
        let at = Position { container, slot: saved.slot.clone(), state: saved.equipment_state };
        keys.push(ledger.add(item, at));
    }

    let mut items = Vec::with_capacity(keys.len());
    for (index, key) in keys.into_iter().enumerate() {
        let found = trace(ledger, &owners, ledger.contents.items[key].container);
        let (owner, depth) = found.map_err(|cause| {
            SaveFileError::invalid(format_args!("items[{index}].container"), cause)
        })?;
        items.push(Lifted { key, owner, depth });
    }

    for saved in &document.cooldowns {
        let left = Duration::from_micros(saved.microseconds_left);
        ledger.restore_cooldown(saved.owner, &saved.definition, left);
    }
    ledger.skip_past(document.handles().chain(document.last_handle));
    ledger
        .restore(&items, &closed_bags(&document.items))
        .map_err(|refusal| SaveFileError::invalid("", refusal))
}

/// A load follows aliases and splits stacks, which the next save stores.
fn record_load(
    recorder: &mut Recorder,
    ledger: &Ledger,
    document: &Document,
) -> Result<(), Refusal> {
    let is_same = |saved: &SavedItem| {
        ledger.contents.item(saved.handle).is_some_and(|now| {
            (now.definition().id(), now.count()) == (&saved.definition, saved.count.get())
        })
    };
    if document.items.iter().all(is_same) {
        return Ok(());
    }
    let owner = document.containers.first().and_then(|container| container.owner);
    let known = document
        .items
        .iter()
        .map(|item| (item.handle, State { owner, in_transit: false, item: item.clone() }));
    recorder.draft_upkeep("Catalog", ledger, &known.collect())
}

pub(super) fn item_of(saved: &SavedItem, ledger: &Ledger) -> Result<Item, NotFinite> {
    let mut item =
        Item::new(saved.handle, definition_in(&ledger.contents.catalog, &saved.definition));
    item.set_count(saved.count);
    for (key, value) in &saved.numbers {
        item.set_number(key.clone(), *value)?;
    }
    for tag in saved.tags.iter().filter(|tag| **tag != *CLOSED) {
        item.add_tag(tag.clone());
    }
    Ok(item)
}

/// Loads a module list, and checks that it can be saved again while its text is still there to keep.
/// The defaults that a load adds can take a list past the limit on size.
pub(super) fn modules_of(
    saved: &SavedModules,
    registry: &Registry,
) -> Result<StateModules, Box<BadModules>> {
    let bad = |cause: String| Box::new(BadModules { as_loaded: saved.json().into(), cause });
    let modules = StateModules::from_json_with(registry, saved.json())
        .map_err(|error| bad(error.to_string()))?;
    save_and_report(&modules, drop).map_err(|error| bad(error.to_string()))?;
    Ok(modules)
}

/// Follows bags outwards to a container of this save, and gives its owner and the number of bags.
fn trace(
    ledger: &Ledger,
    owners: &FxHashMap<ContainerId, Option<OwnerId>>,
    mut container: ContainerId,
) -> Result<(Option<OwnerId>, u8), String> {
    for depth in 0..=MAX_NESTING as u8 {
        if let Some(owner) = owners.get(&container) {
            return Ok((*owner, depth));
        }
        let bag = ledger.contents.item(container.handle()).filter(|bag| bag.is_lifted());
        container =
            bag.ok_or_else(|| format!("the save has no container or bag {container}"))?.container;
    }
    Err(format!("its bags are inside each other, or more than {MAX_NESTING} deep"))
}
