//! Three releases on one table, with two builds saving at every stage. `docs/changing.md` has the story.
//!
//! 1. The module is `Bound`, and the sword is `old_sword`, with its next id as an alias.
//! 2. `Bound` becomes `Soulbound` and `Note`, but is written as before. The sword is `sword`.
//! 3. `write` is gone.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use item_core::{Catalog, Handle, Item};
use item_inventory::{ContainerSpec, Extensions, Inventory, OwnerId};
use item_postgres::Character;
use item_schema::Rollback;
use item_schema::generate;
use item_tests::releases::{Bound, CONTRACTS, Note, REGISTRIES, Scribble, second, third};

use crate::database::Database;

const CHARACTERS: i64 = 50;
const ITEMS_OF_EACH: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Build {
    First,
    Second,
    Third,
}

/// What an item's modules mean, in any release.
#[derive(Clone, Debug, PartialEq)]
struct State {
    owner: u32,
    millis: u64,
    note: Option<String>,
}

impl State {
    fn can_go_down(&self) -> bool {
        self.millis.is_multiple_of(1000)
    }
}

impl Build {
    fn world(self) -> Inventory {
        let definitions = match self {
            Build::First => "[old_sword]\naliases = [\"sword\"]",
            _ => "[sword]\naliases = [\"old_sword\"]",
        };
        let files = [("items.toml", definitions)];
        let registry = &REGISTRIES[self as usize];
        Inventory::new(Catalog::from_files_with(registry, files).unwrap())
            .with_extensions(Extensions::new().registry(registry.clone()))
    }

    /// `None` if it holds the entry.
    fn read(self, item: &Item) -> Option<State> {
        let (owner, millis) = match self {
            Build::First => {
                let Bound { owner, time, note } = item.get::<Bound>()?.clone();
                return Some(State {
                    owner,
                    millis: u64::from(time) * 1000,
                    note: note.map(|note| note.text),
                });
            }
            Build::Second => item.get::<second::Soulbound>().map(|one| (&one.owner, one.time))?,
            Build::Third => item.get::<third::Soulbound>().map(|one| (&one.owner, one.time))?,
        };
        Some(State {
            owner: owner.parse().unwrap(),
            millis,
            note: item.get::<Note>().map(|note| note.text.clone()),
        })
    }

    fn write(self, item: &mut Item, State { owner, millis, note }: State) {
        let mut modules = item_core::StateModules::new();
        match self {
            Build::First => {
                let (time, note) = (
                    (millis / 1000).try_into().unwrap(),
                    note.clone().map(|text| Scribble { text }),
                );
                _ = modules.add(Bound { owner, time, note });
            }
            Build::Second => {
                _ = modules.add(second::Soulbound { owner: owner.to_string(), time: millis })
            }
            Build::Third => {
                _ = modules.add(third::Soulbound { owner: owner.to_string(), time: millis })
            }
        }
        if let Some(text) = note.filter(|_| self != Build::First) {
            modules.add(Note { text }).unwrap();
        }
        item.set_modules(modules);
    }
}

struct Game {
    database: Database,
    /// What each item's last save meant.
    truth: RefCell<BTreeMap<Handle, State>>,
}

impl Game {
    async fn launch() -> Game {
        let game = Game { database: Database::new().await, truth: RefCell::default() };
        for id in (1..=CHARACTERS).map(OwnerId::new) {
            let store = &game.database.store;
            let mut world = Build::First.world().with_handles(store.lease(2000).await.unwrap());
            let mut character = store.load(id).await.unwrap();
            let stash = world.add_container(ContainerSpec::list(ITEMS_OF_EACH).owner(id)).unwrap();
            for number in 0..ITEMS_OF_EACH {
                let note = number.is_multiple_of(3).then(|| format!("note {number}"));
                let item = world.transact(|tx| tx.create("old_sword", 1, stash)).unwrap();
                game.set(
                    Build::First,
                    &mut world,
                    item,
                    State { owner: number, millis: u64::from(number) * 1000, note },
                );
            }
            store.save(&mut character, &world.save_owner(id).unwrap()).await.unwrap();
        }
        game
    }

    fn set(&self, build: Build, world: &mut Inventory, item: Handle, state: State) {
        self.truth.borrow_mut().insert(item, state.clone());
        let edit = |item: &mut Item| {
            build.write(item, state);
            Ok(())
        };
        world.transact(|tx| tx.edit_item(item, edit)).unwrap();
    }

    /// Loads a character, and asserts that all which the build can read is right. Gives the other items.
    async fn load(&self, build: Build, id: i64) -> (Inventory, Character, Vec<Handle>) {
        let (mut world, character) =
            (build.world(), self.database.store.load(OwnerId::new(id)).await.unwrap());
        world.load(character.stored()).unwrap();
        assert_eq!(
            (world.items().count(), world.recovery(OwnerId::new(id))),
            (ITEMS_OF_EACH as usize, None)
        );
        let mut held = Vec::new();
        for item in world.items() {
            match build.read(item) {
                Some(state) => assert_eq!(state, self.truth.borrow()[&item.handle()], "{build:?}"),
                None => held.push(item.handle()),
            }
        }
        (world, character, held)
    }

    /// Each of these characters logs in, changes every fiftieth item, and is saved.
    async fn play(&self, build: Build, characters: Range<i64>) {
        for id in characters {
            let (mut world, mut character, _) = self.load(build, id).await;
            let mut items: Vec<_> =
                world.items().filter_map(|item| Some((item.handle(), build.read(item)?))).collect();
            items.sort_by_key(|(handle, _)| *handle);
            for (index, (item, State { owner, millis, note })) in
                items.into_iter().step_by(50).enumerate()
            {
                let elapsed = if build != Build::First && index % 4 == 0 { 1500 } else { 1000 };
                let note = note.xor(Some(format!("by {build:?}")));
                self.set(
                    build,
                    &mut world,
                    item,
                    State { owner: owner + 1, millis: millis + elapsed, note },
                );
            }
            let save = world.save_owner(character.id()).unwrap();
            self.database.store.save(&mut character, &save).await.unwrap();
        }
    }

    /// Asserts that a build reads the whole table, but for the first, which holds just what cannot go down.
    async fn assert_readable(&self, build: Build) {
        let mut held = Vec::new();
        for id in 1..=CHARACTERS {
            held.extend(self.load(build, id).await.2);
        }
        held.sort();
        assert_eq!(held, if build == Build::First { self.too_new() } else { Vec::new() });
    }

    fn too_new(&self) -> Vec<Handle> {
        self.truth
            .borrow()
            .iter()
            .filter(|(_, state)| !state.can_go_down())
            .map(|(item, _)| *item)
            .collect()
    }

    /// Applies a release's SQL, with the rollback to the first.
    fn deploy(&self, build: Build) {
        let files = generate::sql_with_rollback(&rollback(build), &Default::default()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        for file in files.write(folder.path()).unwrap().written {
            self.database.psql(&["-f", file.to_str().unwrap()]).unwrap();
        }
    }

    async fn assert_views_are_right(&self) {
        let (millis, notes) =
            self.truth.borrow().values().fold((0, 0), |(millis, notes), state| {
                (millis + state.millis.cast_signed(), notes + i64::from(state.note.is_some()))
            });
        let sums = "SELECT unnest(ARRAY[(SELECT sum(time)::bigint FROM items_soulbound), (SELECT count(text) FROM items_note)])";
        assert_eq!(self.database.numbers(sums).await, [millis, notes]);
    }

    async fn roll_back(&self, players: [Range<i64>; 2]) {
        let [first, second] = players;
        tokio::join!(
            self.database.run("CALL items_rollback(500)"),
            self.play(Build::First, first),
            self.play(Build::Second, second)
        );
        self.assert_readable(Build::First).await;
        let stuck = self
            .database
            .numbers("SELECT DISTINCT handle FROM items_rollback_stuck ORDER BY 1")
            .await;
        assert!(
            stuck
                .iter()
                .map(|handle| Handle::new(handle.cast_unsigned()).unwrap())
                .eq(self.too_new())
        );
    }

    async fn rows_of(&self, name: &str) -> i64 {
        let sql = format!(
            r#"SELECT count(*) FROM persistence_items WHERE state_modules @> '[{{"StructName": "{name}"}}]'"#
        );
        self.database.numbers(&sql).await[0]
    }
}

fn rollback(from: Build) -> Rollback {
    Rollback::new(&CONTRACTS[from as usize], &CONTRACTS[0]).unwrap()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn three_releases_and_two_rollbacks_lose_nothing() {
    let game = Game::launch().await;
    let (database, all) = (&game.database, i64::from(ITEMS_OF_EACH) * CHARACTERS);

    // The second release needs no work to be rolled back, and its backfill keeps it so.
    game.deploy(Build::Second);
    tokio::join!(
        database.run("CALL items_migrate()"),
        game.play(Build::First, 1..4),
        game.play(Build::Second, 4..7)
    );
    tokio::join!(game.play(Build::Second, 1..3), game.play(Build::First, 4..6));
    assert_eq!(game.rows_of("Soulbound").await, game.too_new().len() as i64);
    game.assert_readable(Build::First).await;
    game.assert_views_are_right().await;

    // The third has saved some characters, and is rolled back before its backfill.
    game.deploy(Build::Third);
    tokio::join!(game.play(Build::Third, 3..10), game.play(Build::Second, 10..12));
    assert!(game.rows_of("Soulbound").await > 7000);
    game.roll_back([8..10, 6..8]).await;

    // It comes back, and this time the backfill runs.
    tokio::join!(game.play(Build::Third, 1..3), game.play(Build::Second, 20..22));
    tokio::join!(
        database.run("CALL items_migrate(500)"),
        game.play(Build::Third, 1..6),
        game.play(Build::Third, 30..35)
    );
    assert_eq!(game.rows_of("Soulbound").await, all);
    game.assert_readable(Build::Second).await;
    game.assert_views_are_right().await;

    // The store begins the rollback after the backfill, and SQL ends it.
    let batch =
        database.store.roll_back("back", &rollback(Build::Third), 5000).await.unwrap().unwrap();
    assert_eq!(batch.rewritten() as i64, game.rows_of("Bound").await);
    assert!(batch.rewritten() > 4900 && !batch.stuck().is_empty());
    game.roll_back([4..7, 30..33]).await;

    assert!(game.too_new().len() > 50);
    game.assert_readable(Build::Third).await;
}
