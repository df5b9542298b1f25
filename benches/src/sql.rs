//! The generated backfill and rollback, beside one hand-written `UPDATE`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use item_core::{ItemData, Registry, StateModule};
use item_schema::generate;
use item_schema::{Contract, Exporter, Rollback};

use crate::measure::{Table, Target, output, workspace};

const ROWS: u32 = 200_000;
const BATCH: u32 = 1000;
const ROUNDS: usize = 2;

const LIST: &str = r#"[
    {"StructName": "RelicState", "Data": {"schemaVersion": 1, "state": "Dormant", "desire": %s,
        "debugNote": "from a playtest", "echoMods": [
            {"rolledModifier": {"modifierId": "Fire", "tier": 2, "value": 12.5}},
            {"rolledModifier": {"modifierId": "Cold", "tier": 1, "value": 3.5}}]}},
    {"StructName": "CorruptedState", "Data": {"schemaVersion": 1, "bCorrupted": true,
        "corruptionType": {"tagName": "Corruption.Void"},
        "corruptedMod": {"modifierId": "Void", "tier": 3, "value": 7.5}}}]"#;

/// A module that is to be scaled and split, beside one that stays.
const UNSPLIT: &str = r#"[
    {"StructName": "Binding", "Data": {"schemaVersion": 1, "owner": "Ada", "time": %s,
        "note": {"text": "a gift from the guild", "stars": 3}}},
    {"StructName": "Wear", "Data": {"schemaVersion": 1, "now": 80, "max": 100}}]"#;

const BY_HAND: &str = "UPDATE persistence_items
    SET state_modules = jsonb_set(state_modules, '{0,Data,schemaVersion}', '2')";

/// Keeps saving a row that the running batch has just locked, and gives the longest wait in seconds.
/// Rows are in key order, so the first one still at version 1 is where the batch began.
const SAVER: &str = "
    CREATE PROCEDURE save(INOUT longest float8 DEFAULT 0) LANGUAGE plpgsql AS $$
    DECLARE
        next bigint := 1;
        start timestamptz;
    BEGIN
        LOOP
            SELECT handle INTO next FROM persistence_items
            WHERE handle >= next AND state_modules #> '{0,Data,schemaVersion}' = '1'
            ORDER BY handle LIMIT 1;
            EXIT WHEN NOT FOUND;
            start := clock_timestamp();
            UPDATE persistence_items SET state_modules = state_modules WHERE handle = next;
            COMMIT;
            longest := greatest(longest, extract(epoch FROM clock_timestamp() - start));
            PERFORM pg_sleep(0.002);
        END LOOP;
    END $$";

pub fn run(table: &mut Table) {
    let database = Database::new();
    database
        .query("CREATE TABLE persistence_items (handle bigint PRIMARY KEY, state_modules jsonb)");
    database.query(SAVER);
    database.apply(&generate::sql_with_rollback(&rollback(), &generate::Table::default()).unwrap());
    database.race_there_and_back(table);

    database.apply(&generate::sql(&contract(), &generate::Table::default()).unwrap());
    database.race(table, "with the GIN index");
    database.query("DROP INDEX persistence_items_state_modules_gin");
    database.race(table, "without the index");

    database.refill(LIST);
    let (batches, wait) = std::thread::scope(|scope| {
        let saver = scope.spawn(|| database.query("CALL save()"));
        (database.migrate(), saver.join().unwrap())
    });
    let mean = batches.iter().sum::<Duration>() / (ROWS / BATCH);
    table.ratio(
        "the longest wait of a save during the backfill",
        Duration::from_secs_f64(wait.trim().parse().unwrap()),
        (
            &format!("the longest batch (the mean is {mean:.2?})"),
            batches.into_iter().max().unwrap(),
        ),
        Target::AtMost(1.0),
    );
}

/// The example's relic up to version 2: four steps, one of them through a list.
fn contract() -> Contract {
    let folder = tempfile::tempdir().unwrap();
    for file in [
        "modules/RelicState/v1.schema.json",
        "modules/RelicState/v2.schema.json",
        "modules/RelicState/v2.migration.json",
        "modules/CorruptedState/v1.schema.json",
    ] {
        let copy = folder.path().join(file);
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(workspace().join("schemas").join(file), copy).unwrap();
    }
    Contract::read(folder).unwrap()
}

/// From the contract in which `Binding` is scaled and split to the one before.
fn rollback() -> Rollback {
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false, name = "Binding")]
    struct Unsplit {
        owner: String,
        time: u32,
        note: Option<Scribble>,
    }
    #[derive(Clone, Debug, PartialEq, ItemData)]
    struct Scribble {
        text: String,
        stars: u8,
    }
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(
        register = false,
        version = 2,
        migrate(to = 2, scale("time", 1000), split("note", "Note"))
    )]
    struct Binding {
        owner: String,
        time: u64,
    }
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct Note {
        text: String,
        stars: u8,
    }
    #[derive(Clone, Debug, PartialEq, StateModule)]
    #[item(register = false)]
    struct Wear {
        now: u16,
        max: u16,
    }
    let folder = tempfile::tempdir().unwrap();
    let builds = [
        Registry::builder().module::<Unsplit>(),
        Registry::builder().module::<Binding>().module::<Note>(),
    ];
    let [older, current] = builds.map(|build| {
        Exporter::new(&build.module::<Wear>().build().unwrap()).export(&folder).unwrap();
        Contract::read(&folder).unwrap()
    });
    Rollback::new(&current, &older).unwrap()
}

/// A schema of its own in the database that `DATABASE_URL` names.
pub struct Database {
    schema: String,
}

impl Database {
    pub fn new() -> Database {
        let database = Database { schema: format!("item_bench_{}", std::process::id()) };
        database.query(&format!("CREATE SCHEMA {}", database.schema));
        database
    }

    fn psql(&self) -> Command {
        let mut psql = Command::new("psql");
        psql.args(["-XAtq", "-v", "ON_ERROR_STOP=1"])
            .arg(std::env::var("DATABASE_URL").expect("DATABASE_URL"))
            .env("PGOPTIONS", format!("-c search_path={}", self.schema));
        psql
    }

    pub fn query(&self, sql: &str) -> String {
        output(self.psql().args(["-c", sql]))
    }

    pub fn apply(&self, files: &generate::Generated) {
        let folder = tempfile::tempdir().unwrap();
        for file in files.write(folder.path()).unwrap().written {
            output(self.psql().arg("-f").arg(file));
        }
    }

    fn time(&self, sql: &str) -> Duration {
        let start = Instant::now();
        self.query(sql);
        start.elapsed()
    }

    fn refill(&self, list: &str) {
        self.query(&format!(
            "TRUNCATE persistence_items;
             INSERT INTO persistence_items
             SELECT n, format('{list}', n)::jsonb FROM generate_series(1, {ROWS}) AS n"
        ));
        self.query("VACUUM ANALYZE persistence_items");
    }

    /// The time of each batch, by when its notice arrives.
    fn migrate(&self) -> Vec<Duration> {
        let (mut last, call) = (Instant::now(), format!("CALL items_migrate({BATCH})"));
        let mut psql = self.psql().args(["-c", &call]).stderr(Stdio::piped()).spawn().unwrap();
        let notices = BufReader::new(psql.stderr.take().unwrap()).lines();
        let times =
            notices.map(|_| std::mem::replace(&mut last, Instant::now()).elapsed()).collect();
        assert!(psql.wait().unwrap().success());
        let migrated = self.query(
            r#"SELECT count(*) FROM persistence_items WHERE state_modules
               @> '[{"Data": {"schemaVersion": 2, "echoMods": [{"bIsActive": true}]}}]'"#,
        );
        assert_eq!(migrated.trim(), ROWS.to_string());
        times
    }

    /// The rollback starts from what the backfill has left, and each peer from the same rows as our side.
    fn race_there_and_back(&self, table: &mut Table) {
        let notes = r#"SELECT count(*) FROM persistence_items WHERE state_modules @> '[{"StructName": "Note"}]'"#;
        let mut best = [Duration::MAX; 4];
        for _ in 0..ROUNDS {
            let mut time = |index: usize, sql: &str, expected: u32| {
                best[index] = best[index].min(self.time(sql));
                assert_eq!(self.query(notes).trim(), expected.to_string());
                self.query("VACUUM FULL ANALYZE persistence_items");
            };
            self.refill(UNSPLIT);
            time(1, BY_HAND, 0);
            self.refill(UNSPLIT);
            time(0, "CALL items_migrate()", ROWS);
            time(3, BY_HAND, ROWS);
            time(2, "CALL items_rollback()", 0);
        }
        let works = ["migrate and validate", "roll back"];
        for (work, [ours, theirs]) in works.into_iter().zip(best.as_chunks().0) {
            let work = format!("{work} {ROWS} rows by `scale` and `split`, with the GIN index");
            table.ratio(&work, *ours, ("one `jsonb_set`", *theirs), Target::AtMost(5.0));
        }
    }

    /// Each run needs fresh rows, and making them is not timed.
    fn race(&self, table: &mut Table, setting: &str) {
        let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
        for _ in 0..ROUNDS {
            self.refill(LIST);
            ours = ours.min(self.migrate().iter().sum());
            self.refill(LIST);
            theirs = theirs.min(self.time(BY_HAND));
        }
        let work = format!("migrate and validate {ROWS} rows by four steps, {setting}");
        table.ratio(&work, ours, ("one `jsonb_set`", theirs), Target::AtMost(5.0));
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let _ = self.psql().args(["-c", &format!("DROP SCHEMA {} CASCADE", self.schema)]).output();
    }
}
