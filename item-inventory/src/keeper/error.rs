use std::error::Error;
use std::fmt;
use std::sync::Arc;

/// Why a [`Keeper`](crate::Keeper) could not read or store something.
#[derive(Clone, Debug)]
pub struct StorageError {
    cause: Arc<dyn Error + Send + Sync>,
    is_conflict: bool,
}

impl StorageError {
    /// A failure that a later try may not have.
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> StorageError {
        StorageError { cause: cause.into().into(), is_conflict: false }
    }

    /// Someone else has written an owner since it was read, so the keeper's copy is stale.
    pub fn conflict(cause: impl Into<Box<dyn Error + Send + Sync>>) -> StorageError {
        StorageError { is_conflict: true, ..StorageError::new(cause) }
    }

    /// Whether it is a [`conflict`](StorageError::conflict).
    pub fn is_conflict(&self) -> bool {
        self.is_conflict
    }

    /// The storage's own error, such as a [`SaveFileError`](crate::SaveFileError), to downcast.
    pub fn get_ref(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.cause
    }
}

impl fmt::Display for StorageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl Error for StorageError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.cause.source()
    }
}
