#![no_main]

use std::fs;
use std::sync::LazyLock;

use item_schema::Contract;
use item_schema::definitions::Definitions;
use item_schema::definitions::sheet::{Apply, Export};

const ITEMS: &str = r#"# The base.
[weapon.fragments]
Display = { name = "Weapon" }
Value.prices.Gold = 3
Equipment.slots = ["Slot.Hand"]

[sword]
extends = "weapon"
"#;

const SEEDS: [&str; 3] = [
    "id,extends,Value.prices.Gold,Stack.max,Display.name@de\nsword,weapon,4.5,,Schwert\naxe,sword,,2,\n",
    "Prices\n\nid;Weight.weight;Equipment.slots;Size.shape\nsword;0,5;Slot.Hand;\"[\"\"##\"\"]\"\n",
    "id\nbow\n\0tags = [\"Slot.Hand\", \"Gold\"]\0[sword]\n",
];

static CONTRACT: LazyLock<Contract> =
    LazyLock::new(|| Contract::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../schemas")).unwrap());

fn apply(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let [items, sheet, export] =
        ["items", "in.csv", "out.csv"].map(|name| folder.path().join(name));
    fs::create_dir_all(items.join("translations")).unwrap();
    fs::write(items.join("base.toml"), ITEMS).unwrap();
    let files = [sheet.clone(), items.join("tags.toml"), items.join("translations/de.toml")];
    for (file, bytes) in files.iter().zip(input.split(|byte| *byte == 0)) {
        fs::write(file, bytes).unwrap();
    }
    let read = || Definitions::read(&CONTRACT, &items);
    let Ok(edits) = read().and_then(|all| Apply::default().read(all, &sheet)) else { return };
    edits.write().unwrap();
    Export::default().write(&read().unwrap(), &export).unwrap();
    assert_eq!(Apply::default().read(read().unwrap(), &export).unwrap().files().count(), 0);
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("sheet", SEEDS), |input: &[u8]| apply(input));
