//! What a save is stored with, as arguments of `persistence_record`.

use std::collections::BTreeMap;

use item_core::{DefinitionId, Handle};
use item_inventory::__internal::{Counts, Delivery, Goods, Outbox, SavedItem};
use item_inventory::history::{Entry, Record, State};
use item_inventory::{ContainerId, OwnerId};
use serde::Serialize;

use crate::Character;
use crate::character::Next;

/// About the most bytes of records, and of deliveries, in one argument. After an outage there can be more than a
/// `jsonb` value or a message holds.
const PIECE: usize = 4 << 20;

#[derive(Default, Serialize)]
struct Argument<'a> {
    owners: Vec<OwnerId>,
    is_recorded: bool,
    history: Vec<HistoryRow<'a>>,
    sent: Vec<DeliveryRow<'a>>,
    arrived: &'a [(OwnerId, String)],
    digests: Option<&'a BTreeMap<String, String>>,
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

/// The argument of each call: none if there is nothing to store, and most often one. Only the last needs the saves
/// to be written.
pub(crate) fn arguments(all: &[(&Character, Next<'_>)], outbox: &Outbox) -> Vec<String> {
    let mut adjusted = Counts::default();
    for (character, next) in all.iter().filter(|_| !outbox.is_recorded) {
        adjusted.add_items(character.id(), character.rows.compared(*next), -1);
        adjusted.add_items(character.id(), &next.document.items, 1);
    }
    if outbox.is_empty() && adjusted.is_empty() {
        return Vec::new();
    }
    let (mut entries, mut sent) = (entries(outbox).peekable(), outbox.sent.iter().peekable());
    let mut arguments = Vec::new();
    loop {
        let piece = Argument {
            is_recorded: outbox.is_recorded,
            history: next_piece(&mut entries, entry_size)
                .map(|(record, entry)| history_row(record, entry))
                .collect(),
            sent: next_piece(&mut sent, delivery_size).map(delivery_row).collect(),
            ..Argument::default()
        };
        if entries.peek().is_none() && sent.peek().is_none() {
            arguments.push(json(&Argument {
                owners: all.iter().map(|(character, _)| character.id()).collect(),
                arrived: &outbox.arrived,
                digests: Some(&outbox.digests),
                adjusted: adjusted.iter().collect(),
                ..piece
            }));
            return arguments;
        }
        arguments.push(json(&piece));
    }
}

/// About how many bytes its arguments have.
pub(crate) fn size(outbox: &Outbox) -> usize {
    entries(outbox).map(entry_size).chain(outbox.sent.iter().map(delivery_size)).sum()
}

fn entries(outbox: &Outbox) -> impl Iterator<Item = (&Record, &Entry)> {
    outbox.records.iter().flat_map(|record| record.entries.iter().map(move |entry| (record, entry)))
}

fn next_piece<T: Copy>(
    rest: &mut impl Iterator<Item = T>,
    size: impl Fn(T) -> usize,
) -> impl Iterator<Item = T> {
    let mut taken = 0;
    std::iter::from_fn(move || {
        if taken < PIECE { rest.next().inspect(|one| taken += size(*one)) } else { None }
    })
}

/// An estimate of the bytes that a row or an item has besides its texts.
const OVERHEAD: usize = 300;

fn entry_size((record, entry): (&Record, &Entry)) -> usize {
    let texts = record.cause.iter().chain(&record.note).map(String::len);
    let items = entry.before.iter().chain(&entry.after).map(|state| item_size(&state.item));
    OVERHEAD + texts.chain(items).sum::<usize>()
}

fn delivery_size(delivery: &Delivery) -> usize {
    let texts = delivery.cause.iter().chain(delivery.goods.iter().map(|goods| &goods.definition));
    OVERHEAD + texts.map(String::len).chain(delivery.items.iter().map(item_size)).sum::<usize>()
}

fn item_size(item: &SavedItem) -> usize {
    let names = item.tags.iter().chain(item.numbers.keys()).map(|tag| tag.as_str().len());
    OVERHEAD
        + item.definition.as_str().len()
        + item.state_modules.json().len()
        + names.sum::<usize>()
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
