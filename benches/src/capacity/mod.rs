//! How many saves one database takes from several servers, beside hand-written statements that store the same changes.
//!
//! At each autosave, every character who is online has used two stacks and looted an item. One in ten has also given an item to
//! a neighbour, and one in twenty has mailed one to another server.

mod by_hand;
mod keepers;

use std::sync::Barrier;
use std::time::{Duration, Instant};

use item_postgres::Store;
use sqlx::AssertSqlSafe;

use crate::measure::Table;
use crate::postgres::Database;
use crate::types::lists;

const CHARACTERS: i64 = 20_000;
const ITEMS: i64 = 100;
const SERVERS: i64 = 4;
/// On each server.
const ONLINE: i64 = 1000;
const AUTOSAVES: i64 = 3;

/// The lowest handle that is leased.
const FIRST_HANDLE: i64 = 1_000_000_000_000;

/// The side, ours or the hand-written one, and the server.
#[derive(Clone, Copy)]
struct Server(i64, i64);

impl Server {
    /// The characters of both sides are spread over the whole table.
    fn character(self, index: i64) -> i64 {
        (index * SERVERS + self.1 % SERVERS) * (CHARACTERS / SERVERS / ONLINE) + self.0
    }

    /// The item that a character gives away before an autosave, and who gets it.
    fn gift(self, index: i64, round: i64) -> Option<(i64, i64)> {
        let item = handle(self.character(index), 3 + round);
        (index % 10 == 0).then_some((item, self.character(index + 1)))
    }

    /// As `gift`, for the item that it mails.
    fn mail(self, index: i64, round: i64) -> Option<(i64, i64)> {
        let item = handle(self.character(index), 3 + round);
        (index % 20 == 5).then_some((item, Server(self.0, self.1 + 1).character(index)))
    }
}

/// A character's container is its part 0. Parts 1 and 2 are its stacks.
fn handle(character: i64, part: i64) -> i64 {
    FIRST_HANDLE + character * 1000 + part
}

/// What one server has measured.
#[derive(Default)]
struct Times {
    joining: Duration,
    playing: Duration,
    /// Of each transaction that stores characters.
    writes: Vec<Duration>,
}

pub fn run(table: &mut Table) {
    let database = Database::new();
    fill(&database);
    let count = |query: &'static str| -> i64 {
        database.runtime.block_on(sqlx::query_scalar(query).fetch_one(&database.pool)).unwrap()
    };
    let records = || count("SELECT count(*) FROM persistence_history");
    let [ours, theirs] = database.with_fsync(|| {
        let ours = together(&database, 0, keepers::serve);
        let recorded = records();
        let theirs = together(&database, 1, by_hand::serve);
        assert_eq!(records(), 2 * recorded);
        [ours, theirs]
    });
    assert_eq!(count("SELECT count(*) FROM persistence_deliveries WHERE arrived_at IS NULL"), 0);
    assert_eq!(count("SELECT count(*) FROM persistence_audit"), 0);

    let online = SERVERS * ONLINE;
    let mut rates = |work: &str, count: i64, time: fn(&Times) -> Duration| {
        let [ours, theirs] = [&ours, &theirs].map(|side| count as f64 / time(side).as_secs_f64());
        let (ratio, work) = (theirs / ours, format!("{work} a second, on {SERVERS} servers"));
        table.unjudged([
            &work,
            &format!("{ours:.0}"),
            &format!("by hand, {theirs:.0}"),
            &format!("{ratio:.2} times the time"),
        ]);
    };
    rates("characters joined", online, |side| side.joining);
    rates("characters saved", online * AUTOSAVES, |side| side.playing);
    let [ours, theirs] = [ours, theirs].map(|side| side.writes[side.writes.len() * 99 / 100]);
    table.beside("the slowest hundredth of those saves", ours, ("by hand", theirs));
}

/// Runs a side's servers at once, and gives the times of the slowest with the writes of all, sorted.
fn together(
    database: &Database,
    side: i64,
    serve: fn(&Database, Server, &Barrier) -> Times,
) -> Times {
    let (barrier, mut all) = (&Barrier::new(SERVERS as usize), Times::default());
    std::thread::scope(|scope| {
        let spawn = |server| scope.spawn(move || serve(database, Server(side, server), barrier));
        for server in Vec::from_iter((0..SERVERS).map(spawn)) {
            let own = server.join().unwrap();
            (all.joining, all.playing) =
                (all.joining.max(own.joining), all.playing.max(own.playing));
            all.writes.extend(own.writes);
        }
    });
    all.writes.sort_unstable();
    all
}

/// How long all the servers take over a phase.
fn phase(barrier: &Barrier, work: impl FnOnce()) -> Duration {
    barrier.wait();
    let start = Instant::now();
    work();
    barrier.wait();
    start.elapsed()
}

/// Every fourth item has modules.
fn fill(database: &Database) {
    let modules = lists(ITEMS as usize / 4, false);
    let modules = Vec::from_iter(modules.iter().map(|list| &*list.text)).join(",");
    let statements = format!(
        r#"SET persistence.keeps_revision = on;
        INSERT INTO persistence_characters (character_id, revision, ticket, format, rolls, cooldowns)
        SELECT id, 1, 0, 1, 0, '[]' FROM generate_series(0, {CHARACTERS} - 1) AS id;
        INSERT INTO persistence_containers (handle, character_id, kind, layout, rules)
        SELECT {FIRST_HANDLE} + character_id * 1000, character_id, 'Plain', '{{"List":{{"slots":200}}}}', '{{}}' FROM persistence_characters;
        DROP INDEX persistence_items_state_modules_gin;
        INSERT INTO persistence_items (handle, character_id, definition, count, container, slot, state_modules)
        SELECT own.handle + part, character_id, CASE WHEN part < 3 THEN 'arrow' ELSE 'rock' END, CASE WHEN part < 3 THEN 1000 ELSE 1 END,
            own.handle, jsonb_build_object('Index', part), CASE WHEN part % 4 = 0 THEN jsonb $json$[{modules}]$json$ -> (part / 4 - 1) ELSE '[]' END
        FROM persistence_containers AS own, generate_series(1, {ITEMS}) AS part ORDER BY 1;
        CREATE INDEX persistence_items_state_modules_gin ON persistence_items USING gin (state_modules jsonb_path_ops);
        INSERT INTO persistence_audited SELECT character_id FROM persistence_characters;
        INSERT INTO persistence_balances SELECT character_id, definition, sum(count) FROM persistence_items GROUP BY 1, 2;
        ANALYZE"#
    );
    database.runtime.block_on(async {
        Store::new(database.pool.clone()).migrate().await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(statements)).execute(&database.pool).await.unwrap();
    });
}
