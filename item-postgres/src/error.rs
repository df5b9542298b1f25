use item_core::{Handle, Held};
use item_inventory::{OwnerId, Refusal, SaveFileError};

/// Why the store did not do something. After any but [`Database`](StoreError::Database), the call
/// has changed no character.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoreError {
    /// A save or a trade from elsewhere came first, so this server's copy is stale.
    #[error("character {character} has changed since it was loaded")]
    #[non_exhaustive]
    Conflict {
        /// The stale character.
        character: OwnerId,
    },
    /// An item or a container in the save is stored as another character's.
    #[error(
        "{handle} is stored as {}",
        owner.map_or("another character's".to_owned(), |owner| format!("character {owner}'s"))
    )]
    #[non_exhaustive]
    OwnedElsewhere {
        /// The item or container.
        handle: Handle,
        /// Whose it is, unless they have just parted with it.
        owner: Option<OwnerId>,
    },
    /// A new item or container has a handle that another server could have too.
    #[error("{handle} is from no lease; give the inventory the handles of `Store::lease`")]
    #[non_exhaustive]
    NotLeased {
        /// The item or container.
        handle: Handle,
    },
    /// An item has something that its row cannot hold, as under a constraint of your own.
    #[error("item {item} cannot be stored: {cause}")]
    #[non_exhaustive]
    Unstorable {
        /// The item.
        item: Handle,
        /// What PostgreSQL said.
        cause: String,
    },
    /// The save is not the next of this character, or does not come with all of its group.
    #[error("the save of character {character} is refused: {cause}")]
    #[non_exhaustive]
    WrongSave {
        /// The character that it was given for.
        character: OwnerId,
        /// What is wrong.
        cause: String,
    },
    /// A character's rows are damaged, or are of a newer format.
    #[error("character {character}: {source}")]
    #[non_exhaustive]
    Unreadable {
        /// The character.
        character: OwnerId,
        /// What is wrong, and where.
        source: SaveFileError,
    },
    /// A trade was refused.
    #[error(transparent)]
    Refused(#[from] TradeRefusal),
    /// The item was not destroyed, or has been restored.
    #[error("{cause}")]
    #[non_exhaustive]
    NotRestored {
        /// The item.
        item: Handle,
        /// Why not.
        cause: String,
    },
    /// A later release has migrated the tables.
    #[error("the tables are at version {version}, and this build knows {supported}; update it")]
    #[non_exhaustive]
    NewerTables {
        /// The database's version.
        version: u32,
        /// This build's.
        supported: u32,
    },
    /// The database failed, or could not be reached.
    ///
    /// The work may have been committed all the same. Make the call again: none takes effect twice.
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// Why a trade did not happen. It prints as a sentence for a player.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TradeRefusal {
    /// Nothing is offered, or both sides are one character.
    #[error("A trade takes two characters and at least one item.")]
    Empty,
    /// Whoever offers the item does not have it.
    #[error("An offered item is gone.")]
    #[non_exhaustive]
    NotOwned {
        /// The item.
        item: Handle,
    },
    /// The item has an entry that this build cannot read, and so no rule can check.
    #[error("An offered item cannot be traded just now.")]
    #[non_exhaustive]
    Held {
        /// The item, which may be in an offered bag.
        item: Handle,
        /// Its first held entry.
        #[source]
        entry: Held,
    },
    /// The game's rule said no.
    #[error("{refusal}")]
    #[non_exhaustive]
    Rule {
        /// The item, which may be in an offered bag.
        item: Handle,
        /// What the rule said.
        refusal: Refusal,
    },
    /// The item, or the container that it would go to, does not load as it is stored. The inventory
    /// lacks some of the game's catalog or extensions, or the character has not played since they changed.
    #[error("An offered item cannot be traded until both have played again.")]
    #[non_exhaustive]
    Misfit {
        /// The item, which may be in an offered bag.
        item: Handle,
    },
    /// The inventory said no, as when there is no room.
    #[error(transparent)]
    Inventory(#[from] Refusal),
}
