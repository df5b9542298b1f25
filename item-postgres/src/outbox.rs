//! What a save is stored with, as the argument of `persistence_record`.

use item_core::{DefinitionId, Handle};
use item_inventory::__internal::{Counts, Delivery, Goods, Outbox};
use item_inventory::history::{Entry, Record, State};
use item_inventory::{ContainerId, OwnerId};
use serde::Serialize;

use crate::Character;
use crate::character::Next;

#[derive(Serialize)]
struct Argument<'a> {
    owners: Vec<OwnerId>,
    is_recorded: bool,
    history: Vec<HistoryRow<'a>>,
    sent: Vec<DeliveryRow<'a>>,
    arrived: Vec<&'a str>,
    adjusted: Vec<(OwnerId, &'a DefinitionId, i64)>,
}

/// An item is text here, since `jsonb` cannot hold every list of modules.
#[derive(Serialize)]
struct HistoryRow<'a> {
    handle: Handle,
    at: String,
    actor: Option<OwnerId>,
    cause: Option<&'a str>,
    note: Option<&'a str>,
    from_owner: Option<OwnerId>,
    from_definition: Option<&'a DefinitionId>,
    from_count: Option<u32>,
    from_container: Option<ContainerId>,
    from_transit: bool,
    to_owner: Option<OwnerId>,
    to_definition: Option<&'a DefinitionId>,
    to_count: Option<u32>,
    to_transit: bool,
    came_from: &'a [Handle],
    went_into: &'a [Handle],
    before: Option<String>,
    after: Option<String>,
}

#[derive(Serialize)]
struct DeliveryRow<'a> {
    key: &'a str,
    character_id: OwnerId,
    sender: Option<OwnerId>,
    cause: Option<&'a str>,
    goods: &'a [Goods],
    items: Vec<SentRow<'a>>,
}

#[derive(Serialize)]
struct SentRow<'a> {
    position: usize,
    handle: Handle,
    definition: &'a DefinitionId,
    count: u32,
    item: String,
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a save holds nothing that JSON cannot")
}

/// `None` if there is nothing to store.
pub(crate) fn argument(all: &[(&Character, Next<'_>)], outbox: &Outbox) -> Option<String> {
    let mut adjusted = Counts::default();
    for (character, next) in all.iter().filter(|_| !outbox.is_recorded) {
        adjusted.add_items(character.id(), character.rows.compared(*next), -1);
        adjusted.add_items(character.id(), &next.document.items, 1);
    }
    (!outbox.is_empty() || !adjusted.is_empty()).then(|| {
        json(&Argument {
            owners: all.iter().map(|(character, _)| character.id()).collect(),
            is_recorded: outbox.is_recorded,
            history: outbox
                .records
                .iter()
                .flat_map(|record| record.entries.iter().map(|entry| history_row(record, entry)))
                .collect(),
            sent: outbox.sent.iter().map(delivery_row).collect(),
            arrived: outbox.arrived.iter().map(|(_, key)| key.as_str()).collect(),
            adjusted: adjusted.iter().collect(),
        })
    })
}

fn history_row<'a>(record: &'a Record, entry: &'a Entry) -> HistoryRow<'a> {
    let (before, after) = (entry.before.as_ref(), entry.after.as_ref());
    HistoryRow {
        handle: entry.item,
        at: Record::time(record.at),
        actor: record.actor,
        cause: record.cause.as_deref(),
        note: record.note.as_deref(),
        from_owner: before.and_then(|state| state.owner),
        from_definition: before.map(State::definition),
        from_count: before.map(State::count),
        from_container: before.map(|state| state.place().0),
        from_transit: before.is_some_and(|state| state.in_transit),
        to_owner: after.and_then(|state| state.owner),
        to_definition: after.map(State::definition),
        to_count: after.map(State::count),
        to_transit: after.is_some_and(|state| state.in_transit),
        came_from: &entry.from,
        went_into: &entry.into,
        before: before.map(|state| json(&state.item)),
        after: after.map(|state| json(&state.item)),
    }
}

fn delivery_row(Delivery { key, to, from, cause, items, goods, .. }: &Delivery) -> DeliveryRow<'_> {
    let items = items.iter().enumerate().map(|(position, item)| SentRow {
        position,
        handle: item.handle,
        definition: &item.definition,
        count: item.count.get(),
        item: json(item),
    });
    DeliveryRow {
        key,
        character_id: *to,
        sender: *from,
        cause: cause.as_deref(),
        goods,
        items: items.collect(),
    }
}
