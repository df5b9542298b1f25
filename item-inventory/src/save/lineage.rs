//! Which stored state a save follows.
//!
//! An owner's time in an inventory, from a load to an unload or a discard, is a [`Stay`]. It knows
//! the revision that is stored, and each save that is taken meanwhile shares it. A store takes a
//! save only through an [`Attempt`], which checks that the save is the next of its stay and comes with
//! all of its group.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::exchange::{Exchanges, Moment, next_moment};
use crate::panics::lock;
use crate::{ExchangeGroup, OwnerId, Save};

/// Tells one stored state from another, within this process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(pub u64);

impl Revision {
    /// A file's revision is derived from its bytes, so the format needs no key for it, and an edit by
    /// hand changes it.
    pub(super) fn of(bytes: &[u8]) -> Revision {
        Revision((bytes.len() as u64) << 32 | u64::from(crc32fast::hash(bytes)))
    }

    /// Mixes in the file's path, so that a copy with the same bytes has another revision.
    pub(super) fn in_file(self, real_path: &Path) -> Revision {
        Revision(BuildHasherDefault::<DefaultHasher>::default().hash_one((self.0, real_path)))
    }
}

/// Where a save comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// From JSON, or taken by the game from an inventory that a keeper stores.
    Unknown,
    /// From a file, which may be a world's or one owner's.
    File { bytes: Revision, in_file: Revision },
    /// From a store of owners. The revision is `None` for one who was never stored.
    Store { owner: OwnerId, revision: Option<Revision> },
    /// Taken of a whole inventory.
    World { files: Arc<Mutex<Files>>, moment: Moment },
    /// Taken of one owner.
    Owner { stay: Arc<Stay>, capture: Arc<Capture> },
}

impl Origin {
    /// For a save that was taken of an inventory: the files that it may replace, and its moment.
    pub(super) fn files(&self) -> Option<(&Mutex<Files>, Moment)> {
        match self {
            Origin::World { files, moment } => Some((files, *moment)),
            Origin::Owner { stay, capture } => Some((&stay.copies, capture.moment)),
            _ => None,
        }
    }
}

/// What the saves of one group have in common.
#[derive(Debug)]
pub(crate) struct Capture {
    pub group: ExchangeGroup,
    pub moment: Moment,
    pub exchanges: Exchanges,
    pub is_stored: AtomicBool,
}

impl Capture {
    /// Ends the group's links, once all of its saves are stored.
    pub(crate) fn settle(&self) {
        self.is_stored.store(true, Ordering::Relaxed);
        self.exchanges.settle(&self.group, self.moment);
    }
}

/// The files that an inventory has loaded or written. Two may have the same revision.
#[derive(Clone, Debug, Default)]
pub(crate) struct Files(Vec<KnownFile>);

#[derive(Clone, Copy, Debug)]
struct KnownFile {
    revision: Revision,
    /// When the file's contents were taken. A save from before this moment may not replace the file.
    moment: Moment,
    /// The inventory loaded this file, and did not create it.
    is_loaded: bool,
}

impl Files {
    pub(super) fn verify_replaceable(&self, stored: Revision, by: Moment) -> Result<(), Rejection> {
        let known = self.0.iter().filter(|file| file.revision == stored);
        match known.map(|file| file.moment).min() {
            None => Err(Rejection::Stale),
            Some(moment) if moment > by => Err(Rejection::Outdated),
            Some(_) => Ok(()),
        }
    }

    /// Records the revision that a file is about to have. Until `replaced` is called, the file may have
    /// the old one or the new.
    pub(super) fn add(&mut self, old: Option<Revision>, revision: Revision, moment: Moment) {
        let is_loaded = self.0.iter().any(|file| Some(file.revision) == old && file.is_loaded);
        self.0.push(KnownFile { revision, moment, is_loaded });
    }

    pub(super) fn replaced(&mut self, old: Option<Revision>) {
        if let Some(index) = self.0.iter().position(|file| Some(file.revision) == old) {
            self.0.remove(index);
        }
    }

    /// Forgets the loaded files, after a second load or the removal of an owner. A save of the whole
    /// inventory then no longer continues the first file, and so may not replace it.
    fn forget_loaded(&mut self) {
        self.0.retain(|file| !file.is_loaded);
    }
}

/// One owner's time in an inventory.
#[derive(Debug)]
pub(crate) struct Stay {
    state: Mutex<State>,
    /// Files that got copies of the owner's saves while the owner was stored elsewhere.
    copies: Mutex<Files>,
}

#[derive(Debug)]
struct State {
    /// The revisions that the store may have. There are two after a write whose outcome is not known.
    follows: Vec<Option<Revision>>,
    /// The moment of the latest save that may have been stored, or 0.
    latest: Moment,
    is_loaded: bool,
    presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Presence {
    Present,
    /// Loading the save of this moment resumes the stay.
    Unloaded(Moment),
    Discarded,
}

impl Stay {
    fn new(follows: Vec<Option<Revision>>, is_loaded: bool) -> Arc<Stay> {
        let state = State { follows, latest: 0, is_loaded, presence: Presence::Present };
        Arc::new(Stay { state: Mutex::new(state), copies: Mutex::default() })
    }

    pub(super) fn follows(&self, stored: Option<Revision>) -> bool {
        lock(&self.state).follows.contains(&stored)
    }

    fn is_stored(&self) -> bool {
        lock(&self.state).follows.iter().any(Option::is_some)
    }

    /// The stay of an inventory that loads one of this stay's saves.
    fn after_loading(self: &Arc<Stay>, capture: &Capture) -> Arc<Stay> {
        let mut state = lock(&self.state);
        if state.presence == Presence::Unloaded(capture.moment) {
            state.presence = Presence::Present;
            return self.clone();
        }
        let follows = match state.follows[..] {
            [stored] if state.latest == capture.moment => vec![stored],
            _ if capture.group.owners().len() == 1 => vec![None],
            // The save is one side of an exchange that may never be stored, so no store may take it
            // alone.
            _ => Vec::new(),
        };
        Stay::new(follows, true)
    }
}

/// What one inventory has loaded and stored.
#[derive(Default)]
pub(crate) struct Lineage {
    pub files: Arc<Mutex<Files>>,
    has_loaded: bool,
    /// Behind a lock, since taking a save has only a shared reference and may begin a new owner's stay.
    stays: Mutex<FxHashMap<OwnerId, Arc<Stay>>>,
}

impl Lineage {
    pub(crate) fn has(&self, owner: OwnerId) -> bool {
        lock(&self.stays).contains_key(&owner)
    }

    /// Whether there is an earlier state of the owner that could be loaded again.
    pub(crate) fn has_earlier_state(&self, owner: OwnerId) -> bool {
        let stays = lock(&self.stays);
        stays.get(&owner).is_some_and(|stay| stay.is_stored() || lock(&stay.state).is_loaded)
    }

    pub(crate) fn stay(&self, owner: OwnerId) -> Arc<Stay> {
        lock(&self.stays).entry(owner).or_insert_with(|| Stay::new(vec![None], false)).clone()
    }

    /// Whether the owner is loaded, and has its own file or database rows.
    pub(crate) fn is_stored(&self, owner: OwnerId) -> bool {
        lock(&self.stays).get(&owner).is_some_and(|stay| stay.is_stored())
    }

    /// An owner in this save who is loaded from a store already. Comparing handles would miss an owner
    /// whose items have all changed since.
    pub(crate) fn loaded_already(&self, save: &Save) -> Option<OwnerId> {
        owners(save).into_iter().find(|owner| self.is_stored(*owner))
    }

    /// Takes note of a save that has been loaded.
    pub(crate) fn follow(&mut self, save: &Save) {
        let mut known = match &save.origin {
            Origin::File { bytes, .. } => {
                vec![KnownFile { revision: *bytes, moment: 0, is_loaded: true }]
            }
            Origin::World { files, moment } => {
                lock(files).0.iter().copied().filter(|file| file.moment <= *moment).collect()
            }
            _ => Vec::new(),
        };
        for owner in owners(save) {
            let stay = match &save.origin {
                Origin::Store { revision, .. } => Stay::new(vec![*revision], true),
                Origin::File { in_file, .. } if save.document.belongs_to(owner) => {
                    Stay::new(vec![Some(*in_file)], true)
                }
                Origin::Owner { stay, capture } => stay.after_loading(capture),
                _ => Stay::new(vec![None], true),
            };
            // Saves of the owner from before this load lack the loaded items, so no store may take
            // them.
            self.discard(owner);
            lock(&self.stays).insert(owner, stay);
        }
        let mut files = lock(&self.files);
        if mem::replace(&mut self.has_loaded, true) {
            files.forget_loaded();
        } else {
            let moment = next_moment();
            known.iter_mut().for_each(|file| (file.moment, file.is_loaded) = (moment, true));
            files.0.append(&mut known);
        }
    }

    /// `moment` is that of the owner's last save.
    pub(crate) fn unload(&mut self, owner: OwnerId, moment: Moment) {
        self.end(owner, Presence::Unloaded(moment));
    }

    /// From now on, no store takes a save of this stay.
    pub(crate) fn discard(&mut self, owner: OwnerId) {
        self.end(owner, Presence::Discarded);
    }

    fn end(&mut self, owner: OwnerId, presence: Presence) {
        if let Some(stay) = lock(&self.stays).remove(&owner) {
            lock(&stay.state).presence = presence;
            lock(&self.files).forget_loaded();
        }
    }
}

/// The owners that a save covers, each once.
fn owners(save: &Save) -> Vec<OwnerId> {
    let mut owners: Vec<OwnerId> = save.document.owners().flatten().collect();
    if let Origin::Store { owner, .. } = save.origin {
        owners.push(owner);
    }
    owners.sort_unstable();
    owners.dedup();
    owners
}

/// Why a store may not take a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    /// The stored revision is not the one that the save follows.
    #[error("it does not follow what is stored; load that into the inventory first")]
    Stale,
    /// A later save has been stored, or the stay was discarded.
    #[error("a later save came first, or the owner was discarded after this one was taken")]
    Outdated,
    /// Some of the save's group are missing.
    #[error("this owner has exchanged items with others, and can be stored only with its group")]
    PartOfGroup,
    /// The save has no stay.
    #[error(
        "it was not taken by `save_owner`, `save_group` or `unload`, or a `Keeper` has its owner"
    )]
    NotTaken,
}

/// A write that has begun. Unless it is confirmed, the store may have the old state or the new.
#[must_use]
pub struct Attempt {
    capture: Arc<Capture>,
    stays: Vec<(Arc<Stay>, Revision)>,
}

impl Attempt {
    /// Each step is a save, its owner's stored revision, and the revision after the write. There is at
    /// least one step, and at most one for each owner. An error has the index of the step at fault.
    pub fn begin(
        steps: &[(&Save, Option<Revision>, Revision)],
    ) -> Result<Attempt, (usize, Rejection)> {
        let Origin::Owner { capture: first, .. } = &steps[0].0.origin else {
            return Err((0, Rejection::NotTaken));
        };
        let mut stays = Vec::new();
        for (index, (save, stored, next)) in steps.iter().enumerate() {
            let Origin::Owner { stay, capture } = &save.origin else {
                return Err((index, Rejection::NotTaken));
            };
            if !Arc::ptr_eq(capture, first) || capture.group.owners().len() != steps.len() {
                return Err((index, Rejection::PartOfGroup));
            }
            let state = lock(&stay.state);
            if state.presence == Presence::Discarded || state.latest > capture.moment {
                return Err((index, Rejection::Outdated));
            }
            if !state.follows.contains(stored) {
                return Err((index, Rejection::Stale));
            }
            stays.push((stay.clone(), *next));
        }
        for ((stay, next), (_, stored, _)) in stays.iter().zip(steps) {
            let mut state = lock(&stay.state);
            (state.follows, state.latest) = (vec![*stored, Some(*next)], first.moment);
        }
        Ok(Attempt { capture: first.clone(), stays })
    }

    /// Records that the write has succeeded.
    pub fn confirm(self) {
        for (stay, next) in self.stays {
            lock(&stay.state).follows = vec![Some(next)];
        }
        self.capture.settle();
    }
}
