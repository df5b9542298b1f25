//! From a transaction's log to its record and its deliveries.

use std::num::NonZeroU32;
use std::time::{SystemTime, UNIX_EPOCH};

use item_core::Handle;
use rustc_hash::FxHashMap;

use crate::ledger::{Change, Ledger, Note, Parcel};
use crate::save::format::SavedItem;
use crate::save::history::{Delivery, Detail, Entry, Goods, Outbox, Record, State, after};
use crate::{OwnerId, Placed, Refusal};

/// What the items that a transaction brings in were before, in a save or a delivery.
pub(crate) type Known = FxHashMap<Handle, State>;

/// What a keeper's inventory has to store beside its saves.
pub(crate) struct Recorder {
    pub detail: Detail,
    last: SystemTime,
    /// What an exchange adds is under just one of its owners, since they are all saved together.
    pub pending: FxHashMap<OwnerId, Outbox>,
    /// Of the transaction that is being committed, which may yet be undone.
    drafts: Vec<(OwnerId, Outbox)>,
    /// Of the delivery that is arriving.
    pub known: Known,
}

impl Recorder {
    pub(crate) fn new() -> Recorder {
        let (detail, pending, drafts, known) = Default::default();
        Recorder { detail, last: UNIX_EPOCH, pending, drafts, known }
    }

    /// Reads a transaction. `owner` is one of those whose things it changes, and `is_exchange` whether there are other parties.
    #[inline]
    pub(crate) fn draft(
        &mut self,
        owner: Option<OwnerId>,
        is_exchange: bool,
        ledger: &Ledger,
    ) -> Result<(), Refusal> {
        self.drafts.clear();
        if self.detail < Detail::Everything && !is_exchange && ledger.only_moves() {
            return Ok(());
        }
        let Some(owner) = owner else { return Ok(()) };
        let mut outbox = Outbox::default();
        let record = attributed(ledger, self.last);
        for parcel in ledger.parcels() {
            outbox.sent.push(delivery(parcel, record.cause.clone())?);
        }
        if self.detail > Detail::Nothing {
            let keeps_edits = record.actor.is_some() || record.cause.is_some();
            let [entries, ended] = entries(ledger.changes(), &self.known, |change| {
                is_kept(change, self.detail, keeps_edits)
            })?;
            let second = (!ended.is_empty()).then(|| Record { entries: ended, ..record.clone() });
            outbox.records.extend(self.stamped(Record { entries, ..record }));
            outbox.records.extend(second.and_then(|second| self.stamped(second)));
        }
        self.drafts.extend((!outbox.is_empty()).then_some((owner, outbox)));
        Ok(())
    }

    /// Reads what a load or a new catalog has renamed or split. That is stored with each owner's next change.
    pub(crate) fn draft_upkeep(
        &mut self,
        cause: &str,
        ledger: &Ledger,
        known: &Known,
    ) -> Result<(), Refusal> {
        self.drafts.clear();
        if self.detail == Detail::Nothing {
            return Ok(());
        }
        let size = |state: &Option<State>| {
            state.as_ref().map(|own| (own.definition().clone(), own.count()))
        };
        let mut by_owner = FxHashMap::<_, Vec<_>>::default();
        let [entries, _] =
            entries(ledger.changes(), known, |change| is_kept(change, Detail::Economy, false))?;
        for entry in entries {
            let owner = entry
                .after
                .as_ref()
                .and_then(|state| state.owner)
                .filter(|_| size(&entry.before) != size(&entry.after));
            owner
                .into_iter()
                .for_each(|owner| by_owner.entry(owner).or_default().push(entry.clone()));
        }
        for (owner, entries) in by_owner {
            let records = Vec::from_iter(self.stamped(Record::new(self.last, cause, entries)));
            self.drafts.push((owner, Outbox { records, ..Outbox::default() }));
        }
        Ok(())
    }

    pub(crate) fn drop_drafts(&mut self) {
        self.drafts.clear();
    }

    fn stamped(&mut self, record: Record) -> Option<Record> {
        (!record.entries.is_empty()).then(|| {
            self.last = after(self.last);
            Record { at: self.last, ..record }
        })
    }

    /// Call it after the commit. It gives the items that were sent.
    #[inline]
    pub(crate) fn keep_drafts(&mut self) -> Vec<Handle> {
        let mut sent = Vec::new();
        while let Some((owner, outbox)) = self.drafts.pop() {
            sent.extend(
                outbox.sent.iter().flat_map(|delivery| &delivery.items).map(|item| item.handle),
            );
            self.pending.entry(owner).or_default().append(outbox);
        }
        sent
    }
}

/// All that a transaction has done to items.
pub(super) fn whole_record(ledger: &Ledger) -> Result<Record, Refusal> {
    Ok(Record {
        entries: entries(ledger.changes(), &Known::default(), Change::is_real)?.concat(),
        ..attributed(ledger, after(UNIX_EPOCH))
    })
}

fn attributed(ledger: &Ledger, at: SystemTime) -> Record {
    let mut record = Record { at, actor: None, cause: None, note: None, entries: Vec::new() };
    for note in ledger.notes() {
        match note {
            Note::Actor(actor) => record.actor = Some(*actor),
            Note::Cause(cause) => record.cause = Some(cause.clone()),
            Note::Remark(remark) => record.note = Some(remark.clone()),
            Note::Answer(_) | Note::Sent(_) => {}
        }
    }
    record
}

fn is_kept(change: &Change, detail: Detail, keeps_edits: bool) -> bool {
    let Some((old, new)) = change.before.as_ref().zip(change.after.as_ref()) else {
        return change.is_real();
    };
    change.stored_with[0] != change.stored_with[1]
        || (old.count(), old.definition().id()) != (new.count(), new.definition().id())
        || !change.into.is_empty()
        || keeps_edits && old.item != new.item
        || detail == Detail::Everything && old != new
}

/// An entry for each change that is kept, and then those of a second record. A stack that gave some items away and was then
/// destroyed has one in each, so that only its rest can be restored.
fn entries(
    changes: Vec<Change>,
    known: &Known,
    is_kept: impl Fn(&Change) -> bool,
) -> Result<[Vec<Entry>; 2], Refusal> {
    let mut sources = FxHashMap::<_, Vec<_>>::default();
    for change in
        changes.iter().filter(|change| change.before.is_some() || known.contains_key(&change.item))
    {
        change.into.iter().for_each(|into| sources.entry(*into).or_default().push(change.item));
    }
    let (mut entries, mut ended) = (Vec::new(), Vec::new());
    for change in changes {
        let (before, from) =
            (known.get(&change.item).cloned(), sources.remove(&change.item).unwrap_or_default());
        if before.is_none() && from.is_empty() && !is_kept(&change) {
            continue;
        }
        let state = |item: Option<&Placed>, owner, in_transit| {
            let item = item
                .map(|item| SavedItem::with(item, change.bad_modules.as_deref()))
                .transpose()
                .map_err(Refusal::invalid)?;
            Ok::<_, Refusal>(item.map(|item| State { owner, in_transit, item }))
        };
        let before = before.or(state(change.before.as_ref(), change.stored_with[0], false)?);
        let mut after = state(
            change.after.as_ref().or(change.sent.as_ref()),
            change.stored_with[1],
            change.sent.is_some(),
        )?;
        if after.is_none()
            && !change.into.is_empty()
            && let Some((whole, count)) = before.as_ref().zip(NonZeroU32::new(change.destroyed()))
        {
            after = Some(State { item: SavedItem { count, ..whole.item.clone() }, ..*whole });
            ended.push(Entry::new(change.item, after.clone(), None));
        }
        entries.push(Entry { item: change.item, before, after, from, into: change.into });
    }
    Ok([entries, ended])
}

fn delivery(
    Parcel { id, from, to, items, goods }: &Parcel,
    cause: Option<String>,
) -> Result<Delivery, Refusal> {
    let items = items
        .iter()
        .map(|item| SavedItem::with(item, None))
        .collect::<Result<_, _>>()
        .map_err(Refusal::invalid)?;
    let goods = goods.iter().map(|(definition, count)| Goods {
        definition: definition.to_string(),
        count: *count,
        ..Goods::default()
    });
    Ok(Delivery {
        key: Delivery::key_of_send(*id),
        to: *to,
        from: *from,
        cause,
        items,
        goods: goods.collect(),
        fault: None,
        digest: None,
    })
}
