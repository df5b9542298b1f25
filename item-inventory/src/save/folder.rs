//! A file for each owner, of which several can be replaced as one.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::disk::{self, at, retry_while_busy};
use super::file::Target;
use super::generation::Generation;
use super::history::{Batch, Log, Step};
use super::{Attempt, Origin, Revision};
use crate::{GroupSave, OwnerId, Save, SaveFileError};

/// The folder to which a group's saves are written first. After a crash it is ignored.
const DRAFT: &str = ".draft";
/// Renaming the draft to this commits the write. The next call that finds a journal completes it.
const JOURNAL: &str = ".journal";
/// An empty file, which is locked while the folder is open.
const LOCK: &str = ".lock";

/// A folder with a save for each owner, such as `7.json`. It can be open only once at a time.
///
/// Give it to a [`Keeper`](crate::Keeper), whose page has an example.
#[derive(Debug)]
pub struct SaveFolder {
    pub(crate) path: PathBuf,
    lock: File,
    generation: Generation,
    pub(super) log: Log,
}

/// An owner's file, with what it is to have.
pub(super) type Replacement = (OwnerId, Target, Vec<u8>);

impl SaveFolder {
    /// Opens a folder, which is made if it is not there, and completes a write that was interrupted.
    ///
    /// It is an error of the kind [`ResourceBusy`](ErrorKind::ResourceBusy) if the folder is open
    /// already, here or in another process. It is [`Invalid`](SaveFileError::Invalid) if a backup was
    /// copied over it, and has left newer files that could double an item.
    pub fn open(path: impl AsRef<Path>) -> Result<SaveFolder, SaveFileError> {
        let path = at(path.as_ref(), std::path::absolute)?;
        at(&path, fs::create_dir_all)?;
        let lock = at(&path.join(LOCK), lock)?;
        let generation = Generation::open(&path)?;
        let mut folder = SaveFolder { log: Log::open(&path)?, path, lock, generation };
        folder.complete()?;
        Ok(folder)
    }

    /// An owner's save, or `None` for one who was never stored. It is an error if the file has
    /// anyone else's containers, as a copy of another owner's does.
    pub fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, SaveFileError> {
        self.complete()?;
        let file = file_of(owner, &self.path);
        let mut save = match Save::read(&file) {
            Err(SaveFileError::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {
                return self.verify_still_there().map(|()| None);
            }
            read => read?,
        };
        if let Origin::File { in_file, .. } = save.origin {
            save.origin = Origin::Store { owner, revision: Some(in_file) };
        }
        match save.document.containers.iter().position(|container| container.owner != Some(owner)) {
            None => Ok(Some(save)),
            Some(index) => Err(SaveFileError::invalid(
                format_args!("containers[{index}].owner"),
                format_args!("this file is for owner {owner}, and that container is not theirs"),
            )
            .in_file(Some(&file))),
        }
    }

    /// Replaces the file of each owner in a group, and ends the links between them. However the
    /// process ends, and after an error too, all of them [read](SaveFolder::read) as the old or all
    /// as the new.
    ///
    /// It is a [`Conflict`](SaveFileError::Conflict) if a file is not what its owner was loaded from
    /// or last stored as, and [`Outdated`](SaveFileError::Outdated) after a later save or a discard.
    pub fn write(&mut self, group: &GroupSave) -> Result<(), SaveFileError> {
        self.complete()?;
        let (mut files, mut steps) = (Vec::new(), Vec::new());
        // A journal that cannot be completed would block the whole folder, so every file is checked
        // first.
        for (owner, save) in group.saves() {
            let (target, bytes) = (Target::inspect(&file_of(owner, &self.path))?, save.to_bytes());
            let (stored, next) = target.step(&bytes);
            if stored.is_none() {
                self.verify_still_there()?;
            }
            steps.push((save, stored, next));
            files.push((owner, target, bytes));
        }
        let attempt = Attempt::begin(&steps).map_err(|(index, rejection)| {
            SaveFileError::rejected(&file_of(files[index].0, &self.path), rejection)
        })?;

        let mut batch = self.log.batch_of(&group.outbox);
        if !group.outbox.is_recorded && (self.log.has_begun() || !batch.is_empty()) {
            self.adjust(group, &mut batch)?;
        }
        self.store(&files, batch)?;
        self.log.confirm(&group.outbox);
        attempt.confirm();
        Ok(())
    }

    /// Has the balances follow saves that no records explain.
    fn adjust(&self, group: &GroupSave, batch: &mut Batch) -> Result<(), SaveFileError> {
        for (owner, save) in group.saves() {
            let old = Save::read(file_of(owner, &self.path));
            batch.adjusted.add_items(owner, old.iter().flat_map(|old| &old.document.items), -1);
            batch.adjusted.add_items(owner, &save.document.items, 1);
        }
        batch.sent.iter().for_each(|sent| batch.adjusted.add_items(sent.to, &sent.items, 1));
        batch.arrived.iter().try_for_each(|(owner, key)| {
            self.log
                .delivery(*owner, key)
                .map(|own| batch.adjusted.add_items(*owner, &own.items, -1))
        })
    }

    /// Replaces the files and stores the batch, all or nothing.
    pub(super) fn store(
        &mut self,
        files: &[Replacement],
        mut batch: Batch,
    ) -> Result<(), SaveFileError> {
        // A write of several files makes a journal.
        let replaces_only = matches!(files, [] | [(_, Target { stored: Some(_), .. }, _)]);
        if !replaces_only || !batch.sent.is_empty() || !batch.arrived.is_empty() {
            self.generation.advance()?;
        }
        if batch.is_empty() {
            return self.replace(files);
        }
        self.begin_history()?;
        let step = |(owner, target, bytes): &Replacement| Step {
            owner: *owner,
            before: target.stored.map(|own| own.0),
            after: Revision::of(bytes).0,
        };
        batch.saves = files.iter().map(step).collect();
        let length = self.log.begin(&mut batch)?;
        self.replace(files)?;
        self.log.end(&batch, length)
    }

    /// Takes what is stored as the starting balance, unless there is one. A file that cannot be read has nothing.
    pub(super) fn begin_history(&mut self) -> Result<(), SaveFileError> {
        if !self.log.has_begun() {
            let mut batch = Batch::default();
            for owner in owners_in(&self.path)? {
                let save = Save::read(file_of(owner, &self.path));
                batch.adjusted.add_items(
                    owner,
                    save.iter().flat_map(|save| &save.document.items),
                    1,
                );
            }
            self.log.waiting(None).for_each(|own| batch.adjusted.add_items(own.to, &own.items, 1));
            self.log.begin(&mut batch)?;
        }
        Ok(())
    }

    fn replace(&mut self, files: &[Replacement]) -> Result<(), SaveFileError> {
        if files.len() < 2 {
            return files.iter().try_for_each(|(_, target, bytes)| target.replace(bytes));
        }
        let draft = self.remove_draft()?;
        at(&draft, fs::create_dir)?;
        for (owner, _, bytes) in files {
            at(&file_of(*owner, &draft), |file| disk::replace(file, bytes, None))?;
        }
        at(&draft, |draft| disk::rename(draft, &self.path.join(JOURNAL)))?;
        self.complete_journal()
    }

    /// A missing file means a new owner, unless the whole folder has gone, as after an unmount.
    fn verify_still_there(&self) -> Result<(), SaveFileError> {
        match at(&self.path.join(LOCK), fs::exists)? {
            true => Ok(()),
            false => {
                let cause = "this folder, or its `.lock`, has gone since it was opened";
                Err(SaveFileError::io(&self.path, io::Error::other(cause)))
            }
        }
    }

    /// Completes or takes back a write that was cut short.
    pub(super) fn complete(&mut self) -> Result<(), SaveFileError> {
        self.complete_journal()?;
        self.log.settle(|step| match fs::read(file_of(step.owner, &self.path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(step.before.is_none()),
            bytes => at(&file_of(step.owner, &self.path), |_| bytes)
                .map(|bytes| (!bytes.is_empty()).then(|| Revision::of(&bytes).0) == step.before),
        })
    }

    /// Copies the journal's saves to their files. It is safe to repeat.
    fn complete_journal(&mut self) -> Result<(), SaveFileError> {
        let journal = self.path.join(JOURNAL);
        if !at(&journal, fs::exists)? {
            return Ok(());
        }
        // A power cut must not lose the journal after the first copy.
        at(&self.path, disk::sync_folder)?;
        for entry in at(&journal, fs::read_dir)? {
            let entry = at(&journal, |_| entry)?.path();
            // A file manager may have left a file of its own.
            let Some(owner) = owner_of(&entry) else { continue };
            let bytes = at(&entry, |entry| retry_while_busy(|| fs::read(entry)))?;
            // A damaged copy must not replace a sound file.
            _ = Save::from_json(&bytes).map_err(|error| error.in_file(Some(&entry)))?;
            Target::inspect(&file_of(owner, &self.path))?.replace(&bytes)?;
        }
        // A power cut must not bring the journal back over later saves. A rename is flushed, and a
        // removal is not.
        let draft = self.remove_draft()?;
        at(&journal, |journal| disk::rename(journal, &draft))?;
        self.remove_draft().map(drop)
    }

    /// Removes the draft if there is one, and returns its path.
    fn remove_draft(&self) -> Result<PathBuf, SaveFileError> {
        let draft = self.path.join(DRAFT);
        if at(&draft, fs::exists)? {
            at(&draft, |draft| retry_while_busy(|| fs::remove_dir_all(draft)))?;
        }
        Ok(draft)
    }
}

impl Drop for SaveFolder {
    fn drop(&mut self) {
        // Closing the file is not enough while a child process that is starting has a copy of it.
        _ = self.lock.unlock();
    }
}

/// The system releases the lock however the process ends.
fn lock(path: &Path) -> io::Result<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::new(
            ErrorKind::ResourceBusy,
            "this folder of saves is open already, in this process or another",
        )),
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => Err(error),
        _ => Ok(file),
    }
}

pub(super) fn file_of(owner: OwnerId, folder: &Path) -> PathBuf {
    folder.join(format!("{owner}.json"))
}

/// The inverse of [`file_of`].
fn owner_of(file: &Path) -> Option<OwnerId> {
    let owner = OwnerId::new(file.file_stem()?.to_str()?.parse().ok()?);
    (file_of(owner, file.parent()?) == file).then_some(owner)
}

/// The owners who have a file, in rising order.
#[doc(hidden)]
pub fn owners_in(folder: &Path) -> Result<Vec<OwnerId>, SaveFileError> {
    let mut owners = Vec::from_iter(
        disk::names_in(folder)?.iter().filter_map(|name| owner_of(&folder.join(name))),
    );
    owners.sort_unstable();
    Ok(owners)
}
