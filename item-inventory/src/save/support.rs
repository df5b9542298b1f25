//! What support asks of a folder of saves, and its repairs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use item_core::Handle;
use rustc_hash::{FxHashMap, FxHashSet};

use super::disk::{self, at};
use super::file::Target;
use super::folder::{file_of, owners_in};
use super::format::{Document, SavedContainer, SavedItem, closed_bags};
use super::history::{
    Audit, Batch, Counts, Delivery, Entry, Holder, Record, State, after, file_of_delivery, micros,
    records_of, waiting_in,
};
use crate::handles::FromClock;
use crate::spec::{Access, Kind};
use crate::{
    ContainerId, ContainerLayout, ContainerRules, HandleSource, OwnerId, Save, SaveFileError,
    SaveFolder,
};

/// The file of each delivery that has not arrived. Each has `items`, as a save does.
#[doc(hidden)]
pub fn deliveries_in(saves: &Path) -> Result<Vec<PathBuf>, SaveFileError> {
    Ok(waiting_in(saves)?.iter().map(|(to, key)| file_of_delivery(saves, *to, key)).collect())
}

impl Save {
    /// For `item-postgres`: the deliveries that move with an owner's save, if that was read from a folder. One for an
    /// owner who has no save there moves with its sender, or else with the folder's first owner.
    #[doc(hidden)]
    pub fn deliveries_with(&self, owner: OwnerId) -> Result<Vec<Delivery>, SaveFileError> {
        let folder = self.file.as_deref().and_then(Path::parent);
        let Some(saves) = folder.filter(|saves| self.file == Some(file_of(owner, saves))) else {
            return Ok(Vec::new());
        };
        // The parent of a bare file name is empty.
        let saves = &Path::new(".").join(saves);
        let has_save = |owner: &OwnerId| file_of(*owner, saves).exists();
        let mut deliveries = Vec::new();
        for (to, key) in waiting_in(saves)? {
            if to != owner && has_save(&to) {
                continue;
            }
            let delivery: Delivery = disk::read_json(&file_of_delivery(saves, to, &key))?;
            let carrier = match [delivery.to].into_iter().chain(delivery.from).find(has_save) {
                None => owners_in(saves)?.first().copied(),
                found => found,
            };
            deliveries.extend((carrier == Some(owner)).then_some(delivery));
        }
        Ok(deliveries)
    }
}

/// Visits every stored item, in saves and in deliveries.
fn visit_items(
    saves: &Path,
    mut visit: impl FnMut(Holder, &SavedItem),
) -> Result<(), SaveFileError> {
    for owner in owners_in(saves)? {
        Save::read(file_of(owner, saves))?
            .document
            .items
            .iter()
            .for_each(|item| visit(Holder { owner, in_transit: false }, item));
    }
    for file in deliveries_in(saves)? {
        let Delivery { to: owner, items, .. } = disk::read_json(&file)?;
        items.iter().for_each(|item| visit(Holder { owner, in_transit: true }, item));
    }
    Ok(())
}

/// See `Archive::holders`.
#[doc(hidden)]
pub fn holders_in(saves: &Path, item: Handle) -> Result<Vec<Holder>, SaveFileError> {
    let mut holders = Vec::new();
    visit_items(saves, |holder, own| holders.extend((own.handle == item).then_some(holder)))
        .map(|()| holders)
}

fn refusal(item: Handle, cause: impl std::fmt::Display) -> SaveFileError {
    SaveFileError::invalid(format_args!("item {item}"), cause)
}

/// Whether its owner may not touch what is in a bag, or in a bag within it.
fn hides_anything(document: &Document, bag: Handle) -> bool {
    let places = FxHashMap::from_iter(document.items.iter().map(|own| (own.handle, own.container)));
    let around = |id: ContainerId| id.outwards(|bag| places.get(&bag).copied());
    let mut closed = closed_bags(&document.items);
    closed.extend(document.containers.iter().filter(|own| !own.spec().is_open()).map(|own| own.id));
    let bag = ContainerId::of(bag);
    around(bag).any(|outer| closed.contains(&outer))
        || closed.iter().any(|inner| around(*inner).any(|outer| outer == bag))
}

fn add_recovery_list(document: &mut Document, id: ContainerId, owner: OwnerId, is_hidden: bool) {
    let list = SavedContainer {
        id,
        kind: Kind::Recovery,
        owner: Some(owner),
        tag: None,
        layout: ContainerLayout::List { slots: None },
        rules: ContainerRules {
            access: is_hidden.then_some(Access::Hidden),
            ..ContainerRules::default()
        },
        transient: false,
    };
    document.format = document.format.max(list.format());
    document.containers.push(list);
}

impl SaveFolder {
    /// The path, once no write is in doubt.
    pub(crate) fn settled(&mut self) -> Result<&Path, SaveFileError> {
        self.complete().map(|()| &*self.path)
    }

    pub(crate) fn due_to(&mut self, owners: &[OwnerId]) -> Result<Vec<Delivery>, SaveFileError> {
        self.complete()?;
        Ok(owners.iter().flat_map(|owner| self.log.waiting(Some(*owner))).collect())
    }

    pub(crate) fn prune_log(&mut self, before: SystemTime) -> Result<bool, SaveFileError> {
        self.log.prune(before)
    }

    pub(crate) fn audit_files(&mut self) -> Result<Audit, SaveFileError> {
        self.complete()?;
        self.begin_history()?;
        let (mut stored, mut first, mut doubled) =
            (Counts::default(), FxHashMap::default(), BTreeMap::<_, Vec<_>>::new());
        visit_items(&self.path, |holder, item| {
            stored.add_items(holder.owner, [item], 1);
            if let Some(earlier) = first.insert(item.handle, holder) {
                doubled.entry(item.handle).or_insert_with(|| vec![earlier]).push(holder);
            }
        })?;
        Ok(self.log.tally()?.audit(&stored, doubled))
    }

    pub(crate) fn accept_files(&mut self, owner: OwnerId) -> Result<(), SaveFileError> {
        let mut batch = Batch::default();
        for own in self.audit_files()?.differences.iter().filter(|own| own.owner == owner) {
            batch.adjusted.add(owner, &own.definition, own.stored - own.expected);
        }
        self.store(&[], batch)
    }

    pub(crate) fn restore_item(
        &mut self,
        item: Handle,
        actor: Option<OwnerId>,
        note: &str,
    ) -> Result<OwnerId, SaveFileError> {
        self.complete()?;
        let last = |item| Ok::<_, SaveFileError>(records_of(&self.path, item)?.pop());
        let record = last(item)?.ok_or_else(|| refusal(item, "the history has no record of it"))?;
        let destroyed = record
            .entries
            .iter()
            .filter(|entry| entry.is_destruction())
            .filter_map(|entry| entry.before.clone());
        let mut gone = Document::empty();
        let mut owner = None;
        for state in destroyed {
            owner = if state.item.handle == item { state.owner } else { owner };
            gone.items.push(state.item);
        }
        let to = owner.ok_or_else(|| {
            refusal(
                item,
                "its last stored record does not destroy it: it still exists, was merged or dropped, or is restored already",
            )
        })?;
        let (candidates, mut elsewhere) =
            (gone.clone().take_items(|own| own.handle == item), FxHashSet::default());
        let handles = FxHashSet::from_iter(candidates.iter().map(|own| own.handle));
        visit_items(&self.path, |_, own| elsewhere.extend(handles.get(&own.handle).copied()))?;
        if elsewhere.contains(&item) {
            return Err(refusal(item, "it is stored already"));
        }
        // What was in it may have been restored by itself.
        for own in &candidates[1..] {
            elsewhere.extend(
                last(own.handle)?.is_none_or(|own| own.at != record.at).then_some(own.handle),
            );
        }
        gone.items = candidates;
        gone.take_items(|own| elsewhere.contains(&own.handle));
        let mut items = gone.items;
        items[0].equipment_state = None;

        let state = |item: &SavedItem| {
            Some(State { owner: Some(to), in_transit: true, item: item.clone() })
        };
        let mut entries =
            Vec::from_iter(items.iter().map(|own| Entry::new(own.handle, None, state(own))));
        entries.sort_by_key(|entry| entry.item);
        let key = format!("restore-{item}-{}", micros(record.at));
        let record = Record {
            actor,
            note: Some(note.to_owned()),
            ..Record::new(after(record.at), "Restore", entries)
        };
        let delivery = Delivery {
            key,
            to,
            from: actor,
            cause: record.cause.clone(),
            items,
            goods: Vec::new(),
            fault: None,
            digest: None,
        };
        self.store(&[], Batch { records: vec![record], sent: vec![delivery], ..Batch::default() })
            .map(|()| to)
    }

    /// Takes one owner's copy of an item that is stored twice out of its save, on the record. Of what is in that copy, each item
    /// that is stored twice goes too, and the others go to the owner's recovery list. That is the
    /// [hidden one](crate::Contents::hidden_recovery) if the bag hid anything from its owner.
    pub fn remove_copy(
        &mut self,
        item: Handle,
        owner: OwnerId,
        actor: Option<OwnerId>,
        note: &str,
    ) -> Result<(), SaveFileError> {
        let audit = self.audit_files()?;
        let holder = Holder { owner, in_transit: false };
        if !audit.doubled.get(&item).is_some_and(|holders| holders.contains(&holder)) {
            return Err(refusal(
                item,
                format_args!("it is not both in the save of owner {owner} and somewhere else"),
            ));
        }
        let (file, mut batch) = (file_of(owner, &self.path), Batch::default());
        let mut save = Save::read(&file)?;
        let is_hidden = hides_anything(&save.document, item);
        let taken = save.document.take_items(|own| own.handle == item);
        let (mut copies, mut others): (Vec<_>, Vec<_>) =
            taken.into_iter().partition(|own| audit.doubled.contains_key(&own.handle));
        if !others.is_empty() {
            let id = FromClock.next_handle().ok_or_else(|| refusal(item, "there is no clock"))?;
            let list = ContainerId::of(id);
            add_recovery_list(&mut save.document, list, owner, is_hidden);
            // A load finds each a free slot.
            for own in
                others.iter_mut().filter(|own| audit.doubled.contains_key(&own.container.handle()))
            {
                own.container = list;
            }
            save.document.items.extend(others);
        }

        // The balance never had a copy that came from a backup, so it must not lose one.
        let mut removed = Counts::default();
        removed.add_items(owner, &copies, 1);
        for own in audit.differences.iter().filter(|own| own.owner == owner) {
            batch.adjusted.add(
                owner,
                &own.definition,
                (own.stored - own.expected).clamp(0, removed.get(owner, &own.definition)),
            );
        }
        copies.sort_by_key(|own| own.handle);
        let entries = copies.into_iter().map(|item| {
            Entry::new(
                item.handle,
                Some(State { owner: Some(owner), in_transit: false, item }),
                None,
            )
        });
        batch.records.push(Record {
            actor,
            note: Some(note.to_owned()),
            ..Record::new(after(UNIX_EPOCH), "RemoveCopy", entries.collect())
        });
        self.store(&[(owner, Target::inspect(&file)?, save.to_bytes())], batch)
    }

    /// For `items migrate --saves`: gives each save and delivery what `rewrite` makes of its bytes, and counts those that change.
    /// Nothing is written unless all of them can be read.
    #[doc(hidden)]
    pub fn rewrite<E: From<SaveFileError>>(
        &mut self,
        mut rewrite: impl FnMut(&Path, &[u8]) -> Result<Vec<u8>, E>,
    ) -> Result<usize, E> {
        self.complete()?;
        let mut files = Vec::new();
        for owner in owners_in(&self.path)? {
            let file = file_of(owner, &self.path);
            let old = at(&file, fs::read)?;
            let parse =
                |bytes: &[u8]| Save::from_json(bytes).map_err(|error| error.in_file(Some(&file)));
            let before = parse(&old)?;
            let new = rewrite(&file, &old)?;
            if parse(&new)?.document != before.document {
                files.push((owner, Target::inspect(&file)?, new));
            }
        }
        let mut deliveries = Vec::new();
        for file in deliveries_in(&self.path)? {
            let old = at(&file, fs::read)?;
            let before: Delivery = disk::parse_json(&file, &old)?;
            let new = rewrite(&file, &old)?;
            if disk::parse_json::<Delivery>(&file, &new)? != before {
                deliveries.push((file, new));
            }
        }
        self.store(&files, Batch::default())?;
        for (file, new) in &deliveries {
            at(file, |file| disk::replace(file, new, None))?;
        }
        Ok(files.len() + deliveries.len())
    }
}
