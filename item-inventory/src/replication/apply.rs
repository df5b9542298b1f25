//! Applies an update to a replica's contents. It trusts the server about what fits where, but refuses
//! an update that would corrupt the structure.

use item_core::{Handle, Item, StateModules, Tag};
use rustc_hash::FxHashSet;

use super::PacketError;
use super::messages::{Entry, Field, Note, Update};
use super::packet::malformed;
use crate::contents::{Cells, Key};
use crate::ledger::{Ledger, definition_in};
use crate::limits::MAX_NESTING;
use crate::place::Position;
use crate::save::format::SavedContainer;
use crate::spec::Kind;
use crate::{ContainerId, ContainerSpec, Contents, Event, OwnerId};

/// The new state of an item.
struct Change {
    item: Item,
    at: Position,
    bag: Option<ContainerSpec>,
}

/// `seen` is the replica's sequence number. After an error, the caller must undo the changes.
///
/// Returns each container that the update describes, with whether the client may touch it.
pub(super) fn apply(
    ledger: &mut Ledger,
    update: Update,
    seen: u64,
) -> Result<Vec<(ContainerId, bool)>, PacketError> {
    let (mut changes, mut gone, mut closed, mut named) =
        (Vec::new(), Vec::new(), Vec::new(), FxHashSet::default());
    let (mut reshaped, mut described) = (Vec::new(), Vec::new());
    let mut once = |handle: Handle| {
        if named.insert(handle) {
            Ok(handle)
        } else {
            Err(malformed(format_args!("it has {handle} twice")))
        }
    };
    for entry in update.entries {
        match entry {
            Entry::Container { json, may_touch } => {
                let saved: SavedContainer = serde_json::from_str(&json).map_err(malformed)?;
                match ledger.contents.item(once(saved.id.handle())?) {
                    Some(_) => return Err(malformed(format_args!("{} is an item", saved.id))),
                    None => specify(ledger, saved.id, saved.spec()),
                }
                reshaped.push(saved.id);
                described.push((saved.id, may_touch));
            }
            Entry::ContainerGone(id) => closed.push(ContainerId::of(once(handle(id)?)?)),
            Entry::Item(id, fields) => {
                changes.push(change(ledger, once(handle(id)?)?, fields, seen)?)
            }
            Entry::ItemGone(id) => gone.push(once(handle(id)?)?),
            Entry::Cooldowns(owner, running) => {
                let owner = Some(OwnerId::new(owner));
                ledger.clear_cooldowns(owner);
                running.into_iter().for_each(|(definition, left)| {
                    ledger.restore_cooldown(owner, &definition, left)
                });
            }
            Entry::Note(at, note) if at > seen => ledger.emit(event(note)?),
            Entry::Note(..) | Entry::Answer(..) | Entry::Departure(..) | Entry::Value(..) => {}
        }
    }
    if update.base.is_none() {
        let items = ledger.contents.items().map(|item| item.handle());
        gone.extend(items.filter(|item| !named.contains(item)));
        let containers = ledger.contents.containers().map(|container| container.id());
        closed.extend(containers.filter(|id| !named.contains(&id.handle())));
    }

    // Changed items are lifted first, so that none is removed with a bag that it has left.
    for change in &changes {
        if let Some(key) = ledger.contents.items.key(change.item.handle()) {
            ledger.lift(key);
        }
    }
    for item in gone {
        if let Some(key) = ledger.contents.items.key(item) {
            ledger.remove(key);
        }
    }
    for id in closed {
        if ledger.contents.container(id).is_some_and(|container| container.bag().is_none()) {
            ledger.close(id);
        }
    }
    let lifted: Vec<(Key, Position)> =
        changes.into_iter().map(|change| store(ledger, change)).collect();
    for (key, at) in &lifted {
        verify_depth(ledger, *key, at.container)?;
        ledger.place(*key, at.clone(), cells_at(&ledger.contents, *key, at));
        reshaped.extend(ledger.contents.items[*key].inner_container());
    }
    // Only now is every chain of bags complete.
    lifted.iter().try_for_each(|(key, at)| verify_depth(ledger, *key, at.container).map(drop))?;
    for (key, at) in &lifted {
        let inner =
            ledger.contents.container(ContainerId::of(ledger.contents.items[*key].handle()));
        let height = inner.map_or(0, |inner| ledger.contents.height(inner));
        if verify_depth(ledger, *key, at.container)? + height > MAX_NESTING {
            return Err(malformed("its bags are too deep"));
        }
    }
    reshaped.into_iter().for_each(|container| update_cells(ledger, container));
    Ok(described)
}

/// The cells that an item covers by this replica's layouts. A dry run needs them.
fn cells_at(contents: &Contents, key: Key, at: &Position) -> Cells {
    let cells = contents.cells(&contents.containers[&at.container], &contents.items[key], &at.slot);
    cells.unwrap_or_else(Cells::none)
}

/// Recomputes the cells of a container's items, after a change to the container or its host.
pub(super) fn update_cells(ledger: &mut Ledger, container: ContainerId) {
    let contents = &ledger.contents;
    let members = contents.container(container).into_iter().flat_map(|found| &found.members);
    let stale = members.filter_map(|member| {
        let item = &contents.items[*member];
        let cells = cells_at(contents, *member, &item.position());
        (*cells != *contents.covered(item)).then_some((*member, cells))
    });
    let stale: Vec<(Key, Cells)> = stale.collect();
    stale.iter().for_each(|(key, _)| ledger.lift(*key));
    for (key, cells) in stale {
        ledger.place(key, ledger.contents.items[key].position(), cells);
    }
}

fn handle(number: u64) -> Result<Handle, PacketError> {
    Handle::new(number).ok_or_else(|| malformed(format_args!("{number} is no handle")))
}

fn event(note: Note) -> Result<Event, PacketError> {
    Ok(match note {
        Note::Used { item, owner, action } => {
            Event::Used { item: handle(item)?, owner: owner.map(OwnerId::new), action }
        }
        Note::Merged { item, into } => Event::Merged { item: handle(item)?, into: handle(into)? },
        Note::Broke { item } => Event::Broke { item: handle(item)? },
    })
}

fn specify(ledger: &mut Ledger, id: ContainerId, spec: ContainerSpec) {
    match ledger.contents.container(id) {
        Some(_) => ledger.respecify(id, spec),
        None => ledger.open(id, spec),
    }
}

fn change(
    ledger: &Ledger,
    id: Handle,
    fields: Vec<Field>,
    seen: u64,
) -> Result<Change, PacketError> {
    let contents = &ledger.contents;
    let (old, inner) = (contents.item(id), contents.container(ContainerId::of(id)));
    if old.is_none() && inner.is_some() {
        return Err(malformed(format_args!("{id} is a container")));
    }
    let (mut item, mut at) = old.map(|old| (old.item.clone(), old.position())).unzip();
    let mut bag = inner.map(|inner| inner.spec.clone());
    for field in fields {
        if let Field::Whole { definition, bag: described } = &field {
            let definition = definition_in(&contents.catalog, definition);
            let item = item.get_or_insert_with(|| Item::new(id, definition.clone()));
            item.set_definition(definition);
            let saved = described.as_deref().map(serde_json::from_str::<SavedContainer>);
            let saved = saved.transpose().map_err(malformed)?;
            bag = saved.map(|saved| ContainerSpec { kind: Kind::Bag, owner: None, ..saved.spec() });
        }
        let item =
            item.as_mut().ok_or_else(|| malformed(format_args!("item {id} has not been sent")))?;
        match field {
            Field::Whole { .. } => {
                set_numbers(item, Vec::new())?;
                set_tags(item, Vec::new());
                if !item.modules().is_empty() {
                    item.set_modules(StateModules::new());
                }
            }
            Field::Position(container, slot, state) => {
                let container = ContainerId::of(handle(container)?);
                at = Some(Position { container, slot, state: state.map(|state| state.0) });
            }
            Field::Count(count) => item.set_count(count),
            Field::Numbers(numbers) => set_numbers(item, numbers)?,
            Field::Tags(tags) => set_tags(item, tags),
            Field::Modules(json) => {
                let registry = contents.policies.registry().map_err(malformed)?;
                item.set_modules(StateModules::from_json_with(registry, json).map_err(malformed)?);
            }
            Field::Dirty(at) if at > seen => item.mark_modules_dirty(),
            Field::Dirty(_) => {}
        }
    }
    let (item, at) =
        item.zip(at).ok_or_else(|| malformed(format_args!("item {id} has no place")))?;
    Ok(Change { item, at, bag })
}

fn set_numbers(item: &mut Item, numbers: Vec<(Tag, f64)>) -> Result<(), PacketError> {
    let old: Vec<Tag> = item.numbers().map(|(key, _)| key.clone()).collect();
    old.iter().for_each(|key| _ = item.remove_number(key));
    numbers.into_iter().try_for_each(|(key, value)| item.set_number(key, value)).map_err(malformed)
}

fn set_tags(item: &mut Item, tags: Vec<Tag>) {
    item.tags().clone().iter().for_each(|tag| _ = item.remove_tag(tag));
    tags.into_iter().for_each(|tag| _ = item.add_tag(tag));
}

/// Puts the item's new state in the store, lifted.
fn store(ledger: &mut Ledger, Change { item, at, bag }: Change) -> (Key, Position) {
    let old = ledger.contents.items.key(item.handle());
    if let Some(key) = old.filter(|key| ledger.contents.items[*key].is_bag == bag.is_some()) {
        if let Some(spec) = bag {
            specify(ledger, ContainerId::of(item.handle()), spec);
        }
        ledger.replace(key, item);
        return (key, at);
    }
    if let Some(key) = old {
        ledger.remove(key);
    }
    (ledger.add_with(item, at.clone(), bag), at)
}

/// How many bags are around a container. It is an error if the item is one of them, or they are too
/// many.
fn verify_depth(ledger: &Ledger, key: Key, container: ContainerId) -> Result<usize, PacketError> {
    let (contents, item) = (&ledger.contents, ledger.contents.items[key].handle());
    let container = contents
        .container(container)
        .ok_or_else(|| malformed(format_args!("container {container} has not been sent")))?;
    let mut depth = 0;
    for bag in contents.outwards(container).filter_map(|around| around.bag()) {
        depth += 1;
        if bag == item || depth > MAX_NESTING {
            return Err(malformed("its bags are inside each other, or too deep"));
        }
    }
    Ok(depth)
}
