//! A sheet whose files, schemas or parents have changed since its export.

use serde_json::json;

use super::{BASE, Desk};

type Cells<'a> = &'a [(&'a str, &'a str, &'a str)];

/// Two people edit exports of `base`. The first has applied, and `b.csv` is the sheet of the second.
fn after_another(base: &str, first: Cells<'_>, second: Cells<'_>) -> Desk {
    let desk = Desk::new(base);
    desk.ok("sheet export b.csv");
    desk.type_in("b.csv", second);
    desk.edit(first);
    assert!(desk.ok("sheet apply a.csv").ends_with("nothing to change\n"));
    desk
}

#[test]
fn an_edit_for_another_version_of_its_fragment_is_a_conflict() {
    let desk = Desk::new("[bomb.fragments]\nFuse = { time = 90 }\n[big]\nextends = 'bomb'\n");
    let time = |maximum| json!({"time": {"type": "integer", "minimum": 0, "maximum": maximum, "default": 0}});
    desk.fragment("Fuse", 1, time(1000));
    desk.ok("sheet export old.csv");
    desk.type_in("old.csv", &[("big", "Fuse.time", "120"), ("mine", "Fuse.time", "30")]);
    desk.fragment("Fuse", 2, time(1_000_000));
    let steps = json!({"steps": [{"op": "scale", "path": "time", "by": 1000}]});
    desk.write("schemas/fragments/Fuse/v2.migration.json", steps.to_string());
    desk.write(
        "items/base.toml",
        desk.base().replace("time = 90", "schemaVersion = 2, time = 90000"),
    );
    desk.refuses(
        "sheet apply old.csv",
        &["C3: big.Fuse.time", "C4: mine.Fuse.time", "another version"],
    );

    desk.edit(&[("big", "Fuse.time", "120000")]);
    assert_eq!(desk.value("big", "/Fuse/time"), 120_000);
    assert_eq!(desk.ok("sheet apply a.csv --ignore exported"), "nothing to change\n");
}

#[test]
fn taking_a_value_away_conflicts_with_typing_in_its_cell() {
    let [gold, gems] = ["Value.prices.Gold", "Value.prices.Gems"];
    let dropped = BASE.replace("[axe]", "[axe]\nwithout = ['Value.prices.Gold']");
    let restated = BASE.replace("[axe]", "[axe]\nfragments.Value.prices.Gold = 10");
    for (base, first) in [
        (BASE, &[("axe", gold, "")][..]),
        (BASE, &[("axe", gold, ""), ("axe", gems, "")]),
        (&dropped, &[("axe", gold, "10")]),
        (&restated, &[("axe", gold, "")]),
    ] {
        after_another(base, first, &[("axe", gold, "20")])
            .refuses("sheet apply b.csv", &["error[conflict]", "axe.Value.prices.Gold"]);
    }
    let desk = after_another(BASE, &[("weapon", gems, "")], &[("axe", gems, "20")]);
    desk.ok("sheet apply b.csv");
    assert_eq!(desk.value("axe", "/Value/prices/Gems"), 20);
}

#[test]
fn a_value_that_the_files_have_is_kept_when_the_sheet_changes_the_parent() {
    let gold = "Value.prices.Gold";
    let desk = after_another(
        BASE,
        &[("sword", gold, "")],
        &[("sword", gold, "10"), ("weapon", gold, "3")],
    );
    desk.ok("sheet apply b.csv");
    assert_eq!(desk.value("sword", "/Value/prices/Gold"), 10);

    let desk = after_another(
        BASE,
        &[("weapon", gold, "5")],
        &[("axe", gold, "5"), ("axe", "extends", "sword")],
    );
    desk.ok("sheet apply b.csv");
    assert_eq!(desk.value("axe", "/Value/prices/Gold"), 5);
}

#[test]
fn a_translation_is_compared_with_what_the_sheet_makes_of_the_parents() {
    let desk = Desk::new(&format!("{BASE}[dirk]\nextends = 'sword'\n"));
    desk.edit(&[("sword", "Display.name@pt", "Espada")]);
    desk.ok("sheet export a.csv");
    desk.write("b.csv", "id,extends,Display.name@pt\nfoil,sword,Espada\ndirk,,Espada\nepee,sword,Gume\nsword,,Gume\n");
    desk.ok("sheet apply b.csv");
    let file = desk.read("items/translations/pt.toml");
    assert_eq!(["Espada", "Gume"].map(|text| file.matches(text).count()), [2, 1], "{file}");
}

#[test]
fn a_cell_that_is_emptied_again_is_outdated() {
    for (id, column) in
        [("axe", "Weight.weight"), ("net", "Weight.weight"), ("axe", "Display.name@pt")]
    {
        let desk = Desk::new(BASE);
        desk.edit(&[(id, column, "5")]);
        assert_eq!(desk.ok("sheet apply a.csv"), "nothing to change\n");
        desk.type_in("a.csv", &[(id, column, "")]);
        assert!(desk.ok("sheet apply a.csv").contains("warning[outdated]"), "{id}.{column}");
    }
}

#[test]
fn a_translation_of_a_changed_text_is_refused_if_the_sheet_lacks_its_source() {
    let desk = after_another(
        BASE,
        &[("sword", "Display.name", "Club")],
        &[("sword", "Display.name@pt", "Espada"), ("axe", "Display.name@pt", "Machado")],
    );
    desk.refuses(
        "sheet apply b.csv --ignore Display.name",
        &["sword.Display.name is no longer", "\n1 problem"],
    );
}
