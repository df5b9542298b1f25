//! A server that is told what has changed, and stores that by prepared statements. It parses no item.

use std::sync::Barrier;
use std::time::Instant;

use sqlx::{ConnectOptions, PgConnection};

use super::{AUTOSAVES, ITEMS, ONLINE, Server, Times, handle, phase};
use crate::postgres::Database;

const JOIN: &str = "SELECT * FROM persistence_items WHERE character_id = $1";

/// The characters, their stacks, their new items, and a gift or mail with its receiver.
const SAVE: &str = "WITH raised AS (
        UPDATE persistence_characters SET revision = revision + 1 WHERE character_id = ANY ($1)
    ), used AS (
        UPDATE persistence_items SET count = count - 1 WHERE handle = ANY ($2) RETURNING *
    ), looted AS (
        INSERT INTO persistence_items (handle, character_id, definition, count, container, slot)
        SELECT handle, id, 'rock', 1, handle / 1000 * 1000, jsonb_build_object('Index', handle % 1000)
        FROM unnest($3, $1) AS new (handle, id) RETURNING *
    ), given AS (
        UPDATE persistence_items SET character_id = $5, container = container + ($5 - character_id) * 1000
        WHERE handle = $4 RETURNING *
    ), mailed AS (
        DELETE FROM persistence_items WHERE handle = $6 RETURNING *
    ), delivery AS (
        INSERT INTO persistence_deliveries (key, character_id, sender) SELECT 'send-' || handle, $7, character_id FROM mailed
    ), sent AS (
        INSERT INTO persistence_sent_items SELECT 'send-' || handle, 0, handle, definition, count, to_json(mailed) FROM mailed
    )
    INSERT INTO persistence_history (at, handle, from_owner, from_definition, from_count, before, to_owner, to_definition, to_count, after)
    SELECT now(), handle, character_id, definition, count + 1, to_json(used), character_id, definition, count, to_json(used) FROM used
    UNION ALL SELECT now(), handle, NULL, NULL, NULL, NULL, character_id, definition, count, to_json(looted) FROM looted
    UNION ALL SELECT now(), handle, $1[1], definition, count, to_json(given), $5, definition, count, to_json(given) FROM given
    UNION ALL SELECT now(), handle, character_id, definition, count, to_json(mailed), $7, definition, count, to_json(mailed) FROM mailed";

const DUE: &str =
    "SELECT key FROM persistence_deliveries WHERE character_id = ANY ($1) AND arrived_at IS NULL";

const ARRIVE: &str = "WITH arrived AS (
        UPDATE persistence_deliveries SET arrived_at = now() WHERE key = $1 RETURNING character_id
    ), raised AS (
        UPDATE persistence_characters SET revision = revision + 1 WHERE character_id = (SELECT character_id FROM arrived)
    ), sent AS (
        DELETE FROM persistence_sent_items WHERE key = $1 RETURNING *
    ), placed AS (
        INSERT INTO persistence_items (handle, character_id, definition, count, container, slot, state_modules)
        SELECT handle, character_id, definition, count, (item ->> 'container')::bigint, item -> 'slot', item -> 'state_modules'
        FROM sent, arrived
    )
    INSERT INTO persistence_history (at, handle, from_owner, from_definition, from_count, before, to_owner, to_definition, to_count, after)
    SELECT now(), handle, character_id, definition, count, item, character_id, definition, count, item FROM sent, arrived";

pub fn serve(database: &Database, server: Server, barrier: &Barrier) -> Times {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let settings = [
        ("persistence.keeps_revision", "on"),
        ("plan_cache_mode", "force_generic_plan"),
        ("enable_seqscan", "off"),
    ];
    let options = sqlx::postgres::PgConnectOptions::clone(&database.pool.connect_options());
    let connection = &mut runtime.block_on(options.options(settings).connect()).unwrap();
    let online = Vec::from_iter((0..ONLINE).map(|index| server.character(index)));
    let mut times = Times::default();
    times.joining = phase(barrier, || {
        for id in &online {
            let rows = runtime.block_on(sqlx::query(JOIN).bind(id).fetch_all(&mut *connection));
            assert_eq!(rows.unwrap().len() as i64, ITEMS);
        }
    });
    times.playing = phase(barrier, || {
        for round in 0..AUTOSAVES {
            // Who gets a gift is saved with who gives it.
            for index in (0..ONLINE).filter(|index| index % 10 != 1) {
                let start = Instant::now();
                runtime.block_on(save(connection, server, index, round));
                times.writes.push(start.elapsed());
            }
            runtime.block_on(receive(connection, &online));
        }
        barrier.wait();
        runtime.block_on(receive(connection, &online));
    });
    times
}

async fn save(connection: &mut PgConnection, server: Server, index: i64, round: i64) {
    let ((gift, neighbour), (mail, receiver)) =
        (server.gift(index, round).unzip(), server.mail(index, round).unzip());
    let ids = Vec::from_iter([server.character(index)].into_iter().chain(neighbour));
    let stacks = Vec::from_iter(ids.iter().flat_map(|id| [handle(*id, 1), handle(*id, 2)]));
    let loot = Vec::from_iter(ids.iter().map(|id| handle(*id, ITEMS + 1 + round)));
    let query = sqlx::query(SAVE).bind(ids).bind(stacks).bind(loot);
    query.bind(gift).bind(neighbour).bind(mail).bind(receiver).execute(connection).await.unwrap();
}

async fn receive(connection: &mut PgConnection, online: &[i64]) {
    let due = sqlx::query_scalar::<_, String>(DUE).bind(online).fetch_all(&mut *connection);
    for key in due.await.unwrap() {
        sqlx::query(ARRIVE).bind(key).execute(&mut *connection).await.unwrap();
    }
}
