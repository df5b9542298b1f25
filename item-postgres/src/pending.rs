//! Saves on their way to the rows.

use item_core::Handle;
use item_inventory::{__internal, Save};
use sqlx::{PgConnection, PgPool};

use crate::changes::Changes;
use crate::stuck::storable_entries;
use crate::{Character, StoreError, Stuck};

/// A character with what it is about to be.
pub(crate) struct Pending<'a> {
    character: &'a mut Character,
    save: Save,
    stuck: Vec<Stuck>,
}

impl<'a> Pending<'a> {
    pub(crate) fn new(character: &'a mut Character, save: &Save) -> Pending<'a> {
        Pending { character, save: save.clone(), stuck: Vec::new() }
    }
}

/// All or none. It tries again after finding its own lost write, or a list that cannot be stored.
pub(crate) async fn write(mut pending: Vec<Pending<'_>>, pool: &PgPool) -> Result<(), StoreError> {
    let mut connection = pool.acquire().await?;
    loop {
        let pairs: Vec<_> = pending.iter().map(|one| (&*one.character, &one.save)).collect();
        match Changes::of(&pairs)?.write(&mut connection).await {
            Err(StoreError::Conflict { character: stale }) => {
                for one in pending.iter_mut().filter(|one| one.character.id() == stale) {
                    one.character.catch_up(&mut connection).await?;
                }
            }
            Err(StoreError::Unstorable { item, cause }) => {
                fall_back(&mut pending, item, cause, &mut connection).await?;
            }
            written => break written?,
        }
    }
    pending.into_iter().for_each(|one| one.character.advance(one.save, one.stuck));
    Ok(())
}

/// Replaces a list that PostgreSQL has refused. The item's owner, place and count are still saved,
/// or it could be doubled.
async fn fall_back(
    pending: &mut [Pending<'_>],
    item: Handle,
    cause: String,
    connection: &mut PgConnection,
) -> Result<(), StoreError> {
    // It may have changed hands.
    let mut stored = pending.iter().flat_map(|one| &one.character.document().items);
    let stored = stored.find(|old| old.handle == item).map(|old| old.state_modules.clone());
    for one in pending {
        let document = __internal::document(&one.save);
        let Some(index) = document.items.iter().position(|new| new.handle == item) else {
            continue;
        };
        if one.stuck.iter().any(|stuck| stuck.item == item) {
            // The list was not the trouble.
            break;
        }
        let mut document = document.clone();
        let list = &mut document.items[index].state_modules;
        let (storable, outcome) = match stored {
            Some(stored) => (stored, "its modules stay as they were last stored"),
            None => {
                (storable_entries(list, connection).await?, "it is stored without some entries")
            }
        };
        *list = storable;
        one.save = __internal::save(document);
        one.stuck.push(Stuck { item, reason: format!("{outcome}: {cause}") });
        return Ok(());
    }
    Err(StoreError::Unstorable { item, cause })
}
