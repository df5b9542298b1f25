//! What the history costs a move and a save, and how a story grows with it.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use item_core::Handle;
use item_inventory::history::{Archive, Detail};
use item_inventory::{SaveFolder, Storage};
use item_postgres::Store;
use sqlx::AssertSqlSafe;

use crate::inventory::instructions_per_move;
use crate::keeper::{Game, autosaves};
use crate::measure::{Table, Target, race};
use crate::postgres::Database;

const SIZES: [u64; 2] = [10_000_000, 100_000];

/// Each item has so many records, spread over the whole history.
const PER_ITEM: u64 = 10;

pub fn run(table: &mut Table) {
    for (work, more) in [
        ("move an item within its owner, with history", &["own"][..]),
        ("move an item to another owner, with history", &[]),
    ] {
        let [on, off] =
            ["on", "off"].map(|history| instructions_per_move(1000, &[&[history], more].concat()));
        let cells = [
            format!("{on:.0} instructions"),
            format!("without, {off:.0}"),
            format!("{:.2} times as many", on / off),
        ];
        table.row([work, &cells[0], &cells[1], &cells[2], "at most 1.5"], on <= 1.5 * off);
    }

    let (database, folders) = (Database::new(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let work = |place| format!("autosave 10 characters with their records, {place}");
    let [with, without] = saves(folders.each_ref().map(|folder| SaveFolder::open(folder).unwrap()));
    table.ratio(&work("in a folder"), with, ("without", without), Target::AtMost(1.5));
    let [with, without] = database.with_fsync(|| saves([database.storage(), database.storage()]));
    table.ratio(
        &work("on PostgreSQL with `fsync`"),
        with,
        ("without", without),
        Target::AtMost(1.5),
    );
    drop(database);

    let work = |place| format!("an item's story among 10,000,000 records, {place}");
    let [many, few] = stories_in_folders();
    table.ratio(&work("in a folder"), many, ("among 100,000", few), Target::AtMost(3.0));
    let [many, few] = stories_in_databases();
    table.ratio(&work("on PostgreSQL"), many, ("among 100,000", few), Target::AtMost(3.0));
}

fn saves([first, second]: [impl Storage; 2]) -> [Duration; 2] {
    autosaves([
        Game::new(first, 0..10, 100, Detail::Economy),
        Game::new(second, 10..20, 100, Detail::Nothing),
    ])
}

/// Each call asks for another item.
fn stories(mut length: [impl FnMut(Handle) -> usize; 2]) -> [Duration; 2] {
    let mut sides = Vec::from_iter(length.iter_mut().zip(SIZES).map(|(length, size)| {
        let mut item = 0;
        move || {
            item = (item + 7919) % (size / PER_ITEM);
            assert_eq!(length(Handle::new(item + 1).unwrap()), PER_ITEM as usize);
        }
    }));
    let [many, few] = &mut sides[..] else { unreachable!() };
    race(20, [many, few])
}

fn stories_in_databases() -> [Duration; 2] {
    let databases = SIZES.map(|size| {
        let database = Database::new();
        database.runtime.block_on(async {
            Store::new(database.pool.clone()).migrate().await.unwrap();
            let fill = format!(
                r#"INSERT INTO persistence_history (handle, at, to_owner, to_definition, to_count, after)
                SELECT item, now() + n * interval '1 microsecond', 1, 'arrow', 1,
                    ('{{"handle":"' || item || '","definition":"arrow","count":1,"container":"0","slot":{{"Index":0}},"stateModules":[]}}')::json
                FROM generate_series(0, {size} - 1) AS n, LATERAL (SELECT n % ({size} / {PER_ITEM}) + 1) AS own (item);
                ANALYZE persistence_history"#
            );
            sqlx::raw_sql(AssertSqlSafe(fill)).execute(&database.pool).await.unwrap();
        });
        database
    });
    stories(databases.each_ref().map(|database| {
        |item| {
            database.runtime.block_on(Store::new(database.pool.clone()).story(item)).unwrap().len()
        }
    }))
}

/// Writes full segments with their indexes, and a last one that is half full.
fn write_log(folder: &Path, size: u64) {
    const PER_SEGMENT: u64 = 66_666;
    fs::create_dir_all(folder).unwrap();
    let last = size - PER_SEGMENT / 2;
    let starts = Vec::from_iter((0..last).step_by(PER_SEGMENT as usize).chain([last, size]));
    for pair in starts.windows(2) {
        let (mut log, mut pairs, mut offset) = (
            BufWriter::new(File::create(folder.join(format!("{}.jsonl", pair[0] + 1))).unwrap()),
            Vec::new(),
            0,
        );
        for n in pair[0]..pair[1] {
            let item = n % (size / PER_ITEM) + 1;
            let saved = format!(
                r#"{{"handle":"{item}","definition":"arrow","count":1,"container":"0","slot":{{"Index":0}},"stateModules":[]}}"#
            );
            let at = format!("2026-01-01T00:00:{:02}.{:06}Z", n / 1_000_000, n % 1_000_000);
            let line = format!(
                "{{\"format\":1,\"records\":[{{\"at\":\"{at}\",\"entries\":[{{\"item\":\"{item}\",\"after\":{{\"owner\":\"0\",\"item\":{saved}}}}}]}}]}}\n"
            );
            log.write_all(line.as_bytes()).unwrap();
            pairs.push([item, offset]);
            offset += line.len() as u64;
        }
        pairs.sort_unstable();
        if pair[1] < size {
            fs::write(
                folder.join(format!("{}.index", pair[0] + 1)),
                Vec::from_iter(pairs.into_iter().flatten().flat_map(u64::to_be_bytes)),
            )
            .unwrap();
        }
    }
}

fn stories_in_folders() -> [Duration; 2] {
    let paths = SIZES.map(|size| {
        let path = tempfile::tempdir().unwrap();
        write_log(&path.path().join("history"), size);
        path
    });
    stories(paths.each_ref().map(|path| {
        let mut folder = SaveFolder::open(path).unwrap();
        move |item| folder.story(item).unwrap().len()
    }))
}
