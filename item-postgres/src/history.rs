//! Questions about the history, and repairs. Each is a view or a function that a backend's own SQL can use too.

use std::ops::Range;
use std::time::SystemTime;

use item_core::Handle;
use item_inventory::__internal::Delivery;
use item_inventory::OwnerId;
use item_inventory::history::{Audit, Holder, Record};
use serde::de::DeserializeOwned;

use crate::statement::Statement;
use crate::{Store, StoreError};

/// A query for the JSON of a record for each row of history.
macro_rules! records {
    ($rows:literal) => {
        concat!(
            r#"SELECT json_build_object(
                'at', to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'), 'actor', actor::text, 'cause', cause, 'note', note,
                'entries', json_build_array(json_build_object(
                    'item', handle::text, 'from', came_from::text[], 'into', went_into::text[],
                    'before', CASE WHEN before IS NOT NULL THEN json_build_object('owner', from_owner::text, 'inTransit', from_transit, 'item', before) END,
                    'after', CASE WHEN after IS NOT NULL THEN json_build_object('owner', to_owner::text, 'inTransit', to_transit, 'item', after) END
                ))
            )::text FROM "#,
            $rows,
            " ORDER BY at, handle"
        )
    };
}

const HOLDERS: &str = "
    SELECT json_build_object('owner', character_id::text, 'inTransit', in_transit)::text
    FROM persistence_holders WHERE handle = $1 ORDER BY in_transit, character_id";

/// One statement, so that all of it is of one moment.
const AUDIT: &str = r#"
    SELECT json_build_object(
        'differences', ARRAY(
            SELECT json_build_object('owner', character_id::text, 'definition', definition, 'stored', stored, 'expected', expected)
            FROM persistence_audit ORDER BY character_id, definition COLLATE "C"),
        'doubled', (
            SELECT coalesce(json_object_agg(handle, holders), '{}') FROM (
                SELECT handle, json_agg(json_build_object('owner', character_id::text, 'inTransit', in_transit) ORDER BY in_transit, character_id) AS holders
                FROM persistence_doubled GROUP BY handle) AS doubled),
        'flows', ARRAY(SELECT to_json(flow) FROM persistence_flows AS flow ORDER BY definition COLLATE "C", cause COLLATE "C")
    )::text"#;

/// An item that is stored elsewhere too would give its receiver a conflict at each save, so its delivery waits.
const DUE: &str = "
    SELECT character_id, key, encode(persistence_digest(goods::text), 'hex'), json_build_object(
        'key', key, 'to', character_id::text, 'from', sender::text, 'cause', cause, 'goods', goods,
        'items', ARRAY(SELECT item FROM persistence_sent_items WHERE key = d.key ORDER BY position))::text
    FROM persistence_deliveries AS d
    WHERE arrived_at IS NULL AND character_id = ANY ($1::bigint[])
        AND NOT EXISTS (SELECT FROM persistence_sent_items AS sent WHERE key = d.key
            AND EXISTS (SELECT FROM persistence_items WHERE handle = sent.handle OFFSET 0) OFFSET 0)
    ORDER BY sent_at, key";

/// These are the methods of an [`Archive`](item_inventory::history::Archive), which says what each does.
impl Store {
    /// What has happened to an item, through splits and merges.
    pub async fn story(&self, item: Handle) -> Result<Vec<Record>, StoreError> {
        self.parsed(Statement::new(records!("persistence_story($1)"), &[&item])).await.map(joined)
    }

    /// What a character has got, lost and changed within a time.
    pub async fn history(
        &self,
        character: OwnerId,
        time: Range<SystemTime>,
    ) -> Result<Vec<Record>, StoreError> {
        let [since, until] = [time.start, time.end].map(Record::time);
        self.parsed(Statement::new(
            records!("persistence_history_of($1, $2, $3)"),
            &[&character, &since, &until],
        ))
        .await
        .map(joined)
    }

    /// Who has an item now.
    pub async fn holders(&self, item: Handle) -> Result<Vec<Holder>, StoreError> {
        self.parsed(Statement::new(HOLDERS, &[&item])).await
    }

    /// Compares all that is stored with the history.
    pub async fn audit(&self) -> Result<Audit, StoreError> {
        Ok(self.parsed(Statement::new(AUDIT, &[])).await?.pop().unwrap_or_default())
    }

    /// Takes what a character has now as right.
    pub async fn accept(&self, character: OwnerId) -> Result<(), StoreError> {
        Ok(Statement::new("SELECT persistence_accept($1)", &[&character]).run(&self.pool).await?)
    }

    /// Sends a destroyed item back to the character who had it, at most once, and gives that character.
    pub async fn restore(
        &self,
        item: Handle,
        actor: Option<OwnerId>,
        note: &str,
    ) -> Result<OwnerId, StoreError> {
        let actor = actor.map(|actor| actor.to_string()).unwrap_or_default();
        let restore = Statement::new(
            "SELECT persistence_restore($1, nullif($2, '')::bigint, $3)",
            &[&item, &actor, &note],
        );
        match restore.row::<(i64,)>(&self.pool).await {
            Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some("IT006") => {
                Err(StoreError::NotRestored { item, cause: error.message().to_owned() })
            }
            row => Ok(OwnerId::new(row?.ok_or(sqlx::Error::RowNotFound)?.0)),
        }
    }

    /// One that this build cannot read waits.
    pub(crate) async fn due(&self, characters: &[OwnerId]) -> Result<Vec<Delivery>, StoreError> {
        let list =
            format!("{{{}}}", Vec::from_iter(characters.iter().map(OwnerId::to_string)).join(","));
        let rows = Statement::new(DUE, &[&list]).rows(&self.pool).await?;
        let parse = |(to, key, digest, json): (i64, String, String, String)| {
            serde_json::from_str(&json)
                .map(|delivery| Delivery { digest: Some(digest), ..delivery })
                .unwrap_or_else(|error| Delivery::unreadable(OwnerId::new(to), key, error))
        };
        Ok(rows.into_iter().map(parse).collect())
    }

    pub(crate) async fn prune(&self, before: SystemTime) -> Result<bool, StoreError> {
        let prune = Statement::new(
            "SET LOCAL lock_timeout = '500ms'; SELECT persistence_prune($1)",
            &[&Record::time(before)],
        );
        Ok(prune.row(&self.pool).await? == Some((true,)))
    }

    async fn parsed<T: DeserializeOwned>(
        &self,
        statement: Statement,
    ) -> Result<Vec<T>, StoreError> {
        let rows: Vec<(String,)> = statement.rows(&self.pool).await?;
        rows.iter()
            .map(|(json,)| {
                serde_json::from_str(json).map_err(|error| sqlx::Error::Decode(error.into()).into())
            })
            .collect()
    }
}

/// Makes one record of the rows of each.
fn joined(mut rows: Vec<Record>) -> Vec<Record> {
    rows.dedup_by(|next, first| {
        let is_same = (next.at, next.actor, &next.cause) == (first.at, first.actor, &first.cause);
        first.entries.extend(next.entries.drain(..if is_same { 1 } else { 0 }));
        is_same
    });
    rows
}
