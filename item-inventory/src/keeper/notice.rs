use crate::{Loaded, OwnerId, Refusal, StorageError};

/// What a [`Keeper`](crate::Keeper) has done since the last [`poll`](crate::Keeper::poll). Each
/// that has an error is also logged, through `log`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// The owner's things are in the inventory, and can change.
    #[non_exhaustive]
    Joined {
        /// Who.
        owner: OwnerId,
        /// Nothing of it is stored, so it has nothing. Give it its containers.
        is_new: bool,
        /// What could not be put back as it was.
        loaded: Loaded,
    },
    /// The owner could not be loaded, and is not here. What is stored stays as it is.
    #[non_exhaustive]
    NotJoined {
        /// Who.
        owner: OwnerId,
        /// Why.
        error: StorageError,
    },
    /// The owner is no longer here, and another server can load it. It follows every `leave`. The owner
    /// was stored first, unless [`Reverted`](Notice::Reverted) has said otherwise.
    #[non_exhaustive]
    Left {
        /// Who.
        owner: OwnerId,
    },
    /// The owner's changes since it was last stored are gone, with those of all its group. It joins
    /// again by itself, unless it was leaving.
    #[non_exhaustive]
    Reverted {
        /// Who.
        owner: OwnerId,
        /// The conflict, or `None` after [`revert`](crate::Keeper::revert).
        error: Option<StorageError>,
    },
    /// The storage failed. Nothing is lost: each autosave tries again, until it succeeds or the game calls
    /// [`revert`](crate::Keeper::revert).
    #[non_exhaustive]
    Failed {
        /// The owners who are not stored yet. It is empty if the failure was in leasing handles, or in the archive.
        owners: Vec<OwnerId>,
        /// Why.
        error: StorageError,
    },
    /// A [delivery](crate::Transaction::send) has arrived and is stored, so no server tells of it a second time.
    #[non_exhaustive]
    Delivered {
        /// For whom.
        owner: OwnerId,
        /// Who sent it, if an owner did.
        from: Option<OwnerId>,
        /// What names it. That of a backend's grant is `grant-` and then the backend's own key.
        key: String,
    },
    /// A delivery cannot arrive yet, and is tried again at each autosave. This comes once after each join.
    #[non_exhaustive]
    Waiting {
        /// For whom.
        owner: OwnerId,
        /// What names it.
        key: String,
        /// Why, such as that there is no room.
        refusal: Refusal,
    },
}

impl Notice {
    /// What went wrong, if anything did.
    pub fn error(&self) -> Option<&StorageError> {
        match self {
            Notice::NotJoined { error, .. } | Notice::Failed { error, .. } => Some(error),
            Notice::Reverted { error, .. } => error.as_ref(),
            Notice::Joined { .. }
            | Notice::Left { .. }
            | Notice::Delivered { .. }
            | Notice::Waiting { .. } => None,
        }
    }
}
