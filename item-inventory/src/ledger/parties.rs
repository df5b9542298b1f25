//! Reads from the log whose things a transaction has changed.

use item_core::Handle;

use super::{Ledger, Note, Undo};
use crate::ContainerId;
use crate::exchange::{Exchanges, Party};
use crate::spec::Kind;

/// The parties to one transaction. The buffers are reused, so that a commit allocates nothing.
#[derive(Default)]
pub(crate) struct Parties {
    /// Sorted, which puts the owners first.
    pub changed: Vec<Party>,
    /// Unowned containers that have been removed, or have got an owner.
    ended: Vec<Party>,
    /// Containers that an owner's save had, and no longer has.
    disowned: Vec<ContainerId>,
}

impl Parties {
    /// Reads the log, and so must precede the commit. Unless `is_exact`, `changed` may be left empty
    /// when there is only one party.
    #[inline]
    pub(crate) fn read(&mut self, ledger: &Ledger, is_exact: bool) {
        self.changed.clear();
        self.ended.clear();
        self.disowned.clear();
        // The commonest transaction of all has one party.
        if is_exact || !matches!(ledger.log[..], [Undo::Counted(..)]) {
            self.collect(ledger);
        }
    }

    fn collect(&mut self, Ledger { contents, log, origins, .. }: &Ledger) {
        let mut previous: Option<ContainerId> = None;
        for undo in log {
            // A bag that was later moved or removed has its own entry, which names where it was.
            let container = match undo {
                Undo::Lifted(_, from) => Some(origins[*from].0.container),
                Undo::Counted(item, _) => contents.item(*item).map(|item| item.container),
                Undo::Placed(_, id) | Undo::Opened(id) => Some(*id),
                Undo::Closed(id, spec) | Undo::Respecified(id, spec) if spec.kind != Kind::Bag => {
                    let before = Party::of(*id, spec);
                    self.changed.push(before);
                    match (before, contents.party_of(*id)) {
                        (Party::Owner(_), Some(Party::Unowned(_))) => self.disowned.push(*id),
                        (Party::Unowned(_), now) if now != Some(before) => self.ended.push(before),
                        _ => {}
                    }
                    Some(*id)
                }
                Undo::Noted(note) => {
                    if let Note::Sent(parcel) = &**note {
                        self.changed.extend(parcel.from.map(Party::Owner));
                    }
                    None
                }
                Undo::CooldownSet(cooldown) => {
                    self.changed.extend(cooldown.0.map(Party::Owner));
                    None
                }
                _ => None,
            };
            if container.is_some() && container != previous {
                self.changed.extend(container.and_then(|id| contents.party_of(id)));
                previous = container;
            }
        }
        self.changed.sort_unstable();
        self.changed.dedup();
    }

    /// Links the parties. Call it after the commit.
    #[inline]
    pub(crate) fn record(&self, exchanges: &Exchanges) {
        if self.changed.len() > 1 {
            exchanges.link(&self.changed);
            self.disowned.iter().for_each(|container| exchanges.note_disowned(*container));
        }
        self.ended.iter().for_each(|party| exchanges.release(*party));
    }
}

impl Ledger {
    /// The items that this transaction has made, changed, moved or removed, with repeats.
    pub(crate) fn touched_items(&self) -> impl Iterator<Item = Handle> {
        self.log.iter().filter_map(|undo| match undo {
            Undo::Lifted(item, _) | Undo::Placed(item, _) | Undo::Counted(item, _) => Some(*item),
            _ => None,
        })
    }
}
