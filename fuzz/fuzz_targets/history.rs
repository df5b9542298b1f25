#![no_main]

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use item_fuzz::{CATALOG, HERO, empty_world};
use item_inventory::history::Archive;
use item_inventory::{ContainerSpec, Keeper, SaveFolder};

fn keeper(folder: SaveFolder) -> Keeper {
    let mut keeper = Keeper::new(empty_world(&CATALOG), folder).unwrap();
    keeper.join(HERO);
    _ = keeper.flush();
    keeper
}

/// The log, the delivery and the save of a short game, each with its place in the folder.
static PLAYED: LazyLock<[(PathBuf, Vec<u8>); 3]> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let mut keeper = keeper(SaveFolder::open(&folder).unwrap());
    let played = keeper.transact(|tx| {
        tx.add_container(ContainerSpec::list(4).owner(HERO))?;
        let arrows = tx.create("arrow", 20, HERO)?;
        Ok([tx.split(arrows, 5, HERO)?, tx.create("satchel", 1, HERO)?])
    });
    let [arrows, bag] = played.unwrap();
    keeper.transact(|tx| tx.destroy(arrows).and_then(|()| tx.send(bag, HERO))).unwrap();
    keeper.leave(HERO);
    drop(keeper);
    let only = |name: &str| {
        Path::new(name)
            .join(folder.path().join(name).read_dir().unwrap().next().unwrap().unwrap().file_name())
    };
    [only("history"), only("deliveries"), "1.json".into()]
        .map(|file| (file.clone(), fs::read(folder.path().join(file)).unwrap()))
});

fn open(input: &[u8]) {
    let (path, mut parts) = (tempfile::tempdir().unwrap(), input.splitn(2, |byte| *byte == 0));
    for (file, played) in &*PLAYED {
        let file = path.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, parts.next().unwrap_or(played)).unwrap();
    }
    let Ok(mut folder) = SaveFolder::open(&path) else { return };
    _ = folder.audit();
    let all = std::time::UNIX_EPOCH..std::time::SystemTime::now();
    for record in folder.history(HERO, all).into_iter().flatten().take(4) {
        assert!(record.entries.is_empty() || !record.to_string().is_empty());
        for entry in record.entries.iter().take(4) {
            _ = (folder.story(entry.item), folder.restore(entry.item, None, ""));
        }
    }
    keeper(folder);
}

fn seed() -> [Vec<u8>; 1] {
    [[&PLAYED[0].1[..], &PLAYED[1].1].join(&0)]
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("history", seed()), |input: &[u8]| open(input));
