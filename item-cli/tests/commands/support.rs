//! Follows `docs/support.md`, and the other commands on a folder of saves.

use std::fs;
use std::path::Path;

use item_core::Catalog;
use item_inventory::{ContainerSpec, Inventory, Keeper, OwnerId, SaveFolder};
use tempfile::TempDir;

use crate::{SCHEMAS, items_in};

const PAGE: &str = include_str!("../../../docs/support.md");

fn game(root: &Path) -> Keeper {
    let inventory =
        Inventory::new(Catalog::from_files([("items.toml", "[sword]\n[axe]")]).unwrap());
    let mut game = Keeper::new(inventory, SaveFolder::open(root.join("saves")).unwrap()).unwrap();
    [7, 8].map(OwnerId::new).into_iter().for_each(|owner| game.join(owner));
    game.flush().unwrap();
    game
}

#[test]
fn a_lost_sword_and_a_doubled_one_go_from_the_complaint_to_the_repair() {
    let (root, [seven, eight]) = (TempDir::new().unwrap(), [7, 8].map(OwnerId::new));
    let (file, mut world) = (root.path().join("saves/7.json"), game(root.path()));
    [seven, eight]
        .into_iter()
        .for_each(|owner| _ = world.add_container(ContainerSpec::list(4).owner(owner)).unwrap());
    let sword = world.transact(|tx| tx.because("Quest").create("sword", 1, seven)).unwrap();
    world.transact(|tx| tx.by(seven).because("Salvage").destroy(sword)).unwrap();
    world.flush().unwrap();
    let mut world = Some(world);

    // Each block of commands is followed by what it prints, without the times.
    let blocks = Vec::from_iter(
        PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')),
    );
    let untimed = |text: &str| {
        Vec::from_iter(text.lines().map(|line| {
            line.split_once("Z ").map_or(line, |(_, rest)| rest).replace(&sword.to_string(), "1042")
        }))
    };
    let pairs =
        Vec::from_iter(blocks.windows(2).filter(|pair| pair[0].0 == "sh" && pair[1].0 == "text"));
    assert_eq!(pairs.len(), 4);
    for (step, pair) in pairs.into_iter().enumerate() {
        match step {
            1 => drop(world.take()),
            2 => {
                let mut world = game(root.path());
                let backup = fs::read(&file).unwrap();
                world.transact(|tx| tx.because("Trade").move_to(sword, eight)).unwrap();
                drop(world);
                fs::write(&file, backup).unwrap();
            }
            _ => {}
        }
        let run = |line: &str| {
            items_in(
                root.path(),
                &Vec::from_iter(line.replace("1042", &sword.to_string()).split(' ').skip(1)),
                "",
            )
        };
        let printed = String::from_iter(
            pair[0].1.lines().map(run).map(|outcome| outcome.out + &outcome.errors),
        );
        assert_eq!(untimed(&printed), untimed(pair[1].1));
    }
    assert_eq!([seven, eight].map(|owner| game(root.path()).total(owner, "sword")), [0, 1]);
}

#[test]
fn a_folder_is_validated_and_migrated_whole_under_its_lock() {
    let root = TempDir::new().unwrap();
    let run =
        |command| items_in(root.path(), &[command, "--saves", "saves", "--schemas", SCHEMAS], "");
    assert!(run("validate").status == 2 && !root.path().join("saves").exists());
    let old = include_str!("../../../examples/remnant/relic-v1.json");
    let save = |owner: u8| {
        let container = format!(
            r#"{{"id":"{owner}0","kind":"Plain","owner":"{owner}","layout":{{"List":{{"slots":1}}}},"rules":{{}}}}"#
        );
        let item = format!(
            r#"{{"handle":"{owner}1","definition":"axe","count":1,"container":"{owner}0","slot":{{"Index":0}},"stateModules":{old}}}"#
        );
        format!(
            r#"{{"format":1,"rolls":0,"containers":[{container}],"items":[{item}],"cooldowns":[]}}"#
        )
    };
    let lock = SaveFolder::open(root.path().join("saves")).unwrap();
    let [first, second] = [1, 2].map(|owner| root.path().join(format!("saves/{owner}.json")));
    fs::write(&first, save(1)).unwrap();
    fs::write(&second, &save(2)[..50]).unwrap();
    assert!(
        ["validate", "migrate"]
            .map(run)
            .iter()
            .all(|outcome| outcome.errors.contains("open already"))
    );
    drop(lock);

    assert!(run("migrate").errors.contains("2.json") && run("validate").status == 1);
    assert_eq!(fs::read_to_string(&first).unwrap(), save(1));
    fs::write(&second, save(2)).unwrap();
    let sent = root.path().join("saves/deliveries/1_send-9.json");
    let items = &serde_json::from_str::<serde_json::Value>(&save(3)).unwrap()["items"];
    fs::create_dir(sent.parent().unwrap()).unwrap();
    fs::write(&sent, format!(r#"{{"key":"send-9","to":"1","items":{items},"goods":[]}}"#)).unwrap();
    assert!(run("validate").out.starts_with("3 lists checked, all valid"));
    assert_eq!(
        [run("migrate").out, run("migrate").out],
        ["3 files rewritten\n", "0 files rewritten\n"]
    );
    for file in [second, sent] {
        assert!(fs::read_to_string(file).unwrap().contains(r#""schemaVersion":3"#));
    }
}
