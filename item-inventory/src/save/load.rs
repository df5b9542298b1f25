//! Loads a save into an inventory. Damage is refused here, and items that no longer fit are left to
//! `Ledger::restore`.

use std::collections::BTreeSet;
use std::time::Duration;

use item_core::__internal::save_and_report;
use item_core::{Handle, Item, NotFinite, Registry, StateModules};
use rustc_hash::FxHashMap;

use super::format::{Document, SavedItem, SavedKind, SavedModules};
use super::restore::{Lifted, definition_in};
use crate::contents::BadModules;
use crate::exchange::Party;
use crate::ledger::Ledger;
use crate::place::Position;
use crate::transaction::MAX_NESTING;
use crate::{ContainerId, Inventory, Loaded, OwnerId, Save, SaveFileError};

impl Inventory {
    /// Adds what is in a save to what is here, all or nothing. No creation hook runs, and no die is
    /// rolled. An item that no longer fits, or whose modules this build cannot load and save, goes
    /// to its owner's [recovery](crate::Contents::recovery) list.
    ///
    /// It is an error if anything in the save is here already, so a second load duplicates nothing.
    pub fn load(&mut self, save: &Save) -> Result<Loaded, SaveFileError> {
        self.verify_no_keeper("`join`")?;
        let loaded = self.commit_load(save)?;
        self.tell();
        Ok(loaded)
    }

    /// After an `Ok`, the caller must call `notify`.
    pub(crate) fn commit_load(&mut self, save: &Save) -> Result<Loaded, SaveFileError> {
        let loaded = match self.lineage.loaded_already(save) {
            Some(owner) => Err(SaveFileError::about(owner, "it is loaded already")),
            None => self.commit_unlinked(|ledger| load(ledger, &save.document)),
        };
        let loaded = loaded.map_err(|error| error.in_file(save.file.as_deref()))?;
        self.lineage.follow(save);
        self.relink(&save.document);
        if let Some(list) = self.recovery(None) {
            let contents = &self.ledger.contents;
            let is_listed =
                |item: &Handle| contents.item(*item).is_some_and(|own| own.container == list);
            self.spared.extend(save.document.handles().filter(is_listed));
        }
        Ok(loaded)
    }

    /// Links again the owners who were linked when the world was saved, and with them the ground and
    /// the transient containers, through which their items may have passed.
    fn relink(&self, document: &Document) {
        if document.exchanging.is_empty() {
            return;
        }
        let lost_in_a_crash = document.containers.iter().filter_map(|saved| {
            let party = Party::of(saved.id, &self.container(saved.id)?.spec);
            (matches!(party, Party::Unowned(_)) && !self.must_last(saved.id)).then_some(party)
        });
        let owners = document.exchanging.iter().copied().map(Party::Owner);
        let parties = Vec::from_iter(BTreeSet::from_iter(owners.chain(lost_in_a_crash)));
        if parties.len() > 1 {
            self.exchanges.link(&parties);
        }
    }
}

fn load(ledger: &mut Ledger, document: &Document) -> Result<Loaded, SaveFileError> {
    let extensions = ledger.contents.extensions.clone();
    let registry = extensions.modules().map_err(|error| SaveFileError::invalid("", error))?;
    let taken = |handle: Handle| format!("{handle} is in the save twice, or is loaded already");

    let (mut owners, mut merged) = (FxHashMap::default(), FxHashMap::default());
    for (index, saved) in document.containers.iter().enumerate() {
        let invalid =
            |cause: String| SaveFileError::invalid(format_args!("containers[{index}]"), cause);
        if ledger.is_in_use(saved.id.handle()) {
            return Err(invalid(taken(saved.id.handle())));
        }
        // An owner has one recovery list of each kind.
        let spec = saved.spec();
        let existing = || ledger.contents.recovery_list(saved.owner, !spec.is_open());
        let existing = (saved.kind == SavedKind::Recovery).then(existing).flatten();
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
            return Err(SaveFileError::invalid(
                format_args!("items[{index}].handle"),
                taken(saved.handle),
            ));
        }
        let mut item = item(saved, ledger)
            .map_err(|cause| SaveFileError::invalid(format_args!("items[{index}]"), cause))?;
        if !saved.state_modules.is_empty() {
            match modules(&saved.state_modules, registry) {
                Ok(modules) => _ = item.set_modules(modules),
                Err(bad) => ledger.set_aside(saved.handle, Some(bad)),
            }
        }
        keys.push(ledger.add(
            item,
            Position {
                container: merged.get(&saved.container).copied().unwrap_or(saved.container),
                slot: saved.slot.clone(),
                state: saved.equipment_state,
            },
        ));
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
        ledger.restore_cooldown(
            saved.owner,
            &saved.definition,
            Duration::from_micros(saved.microseconds_left),
        );
    }
    ledger.set_rolls(ledger.rolls.max(document.rolls));
    ledger.skip_past(document.handles().chain(document.last_handle));
    ledger.restore(&items).map_err(|refusal| SaveFileError::invalid("", refusal))
}

fn item(saved: &SavedItem, ledger: &Ledger) -> Result<Item, NotFinite> {
    let mut item =
        Item::new(saved.handle, definition_in(&ledger.contents.catalog, &saved.definition));
    item.set_count(saved.count);
    for (key, value) in &saved.numbers {
        item.set_number(key.clone(), *value)?;
    }
    for tag in saved.tags.iter() {
        item.add_tag(tag.clone());
    }
    Ok(item)
}

/// Loads a module list, and checks that it can be saved again while its text is still there to keep.
/// The defaults that a load adds can take a list past the limit on size.
fn modules(saved: &SavedModules, registry: &Registry) -> Result<StateModules, Box<BadModules>> {
    let bad = |cause: String| Box::new(BadModules { as_loaded: saved.clone(), cause });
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
