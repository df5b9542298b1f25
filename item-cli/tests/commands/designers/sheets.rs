//! `items sheet`, on CSV files.

use serde_json::{Value, json};

use super::{BASE, Desk};

#[test]
fn an_untouched_export_changes_no_byte() {
    for base in [BASE, include_str!("../../../../examples/remnant/items/base.toml")] {
        let desk = Desk::new(base);
        for file in ["a.csv", "a.xlsx"] {
            desk.ok(&format!("sheet export {file}"));
            assert_eq!(desk.ok(&format!("sheet apply {file}")), "nothing to change\n");
        }
        assert_eq!(desk.base(), base);
    }
}

#[test]
fn only_the_edited_values_change_and_children_go_on_inheriting() {
    let desk = Desk::new(&BASE.replace('\n', "\r\n"));
    let printed =
        desk.edit(&[("weapon", "Durability.max", "10"), ("sword", "Display.name", "Blade")]);
    assert_eq!(
        printed,
        "weapon.Durability.max, 100 to 10, in 2 items\nsword.Display.name, \"Sword\" to \"Blade\"\nwrote: items/base.toml\n"
    );
    assert_eq!(
        desk.base(),
        BASE.replace("max = 100", "max = 10")
            .replace("\"Sword\"", "\"Blade\"")
            .replace('\n', "\r\n")
    );
    assert!(desk.ok("sheet apply a.csv").ends_with("nothing to change\n"));
}

#[test]
fn an_emptied_cell_takes_its_value_away() {
    let desk = Desk::new(BASE);
    desk.edit(&[
        ("sword", "Value.prices.Gold", ""),
        ("axe", "Value.prices.Gems", ""),
        ("arrow", "Stack.max", ""),
    ]);
    assert_eq!(desk.value("sword", "/Value/prices"), json!({"Gems": 1, "Gold": 10}));
    assert_eq!(desk.value("axe", "/Value/prices"), json!({"Gold": 10}));
    assert_eq!(desk.value("arrow", "/Stack"), Value::Null);
    assert!(desk.ok("sheet apply a.csv").ends_with("nothing to change\n"));

    desk.edit(&[("axe", "Value.prices.Gems", "1"), ("axe", "Durability.max", "")]);
    assert!(desk.base().contains("without = [\"Durability\"]"), "{}", desk.base());
    assert_eq!(desk.value("axe", "/Value/prices/Gems"), 1);
}

#[test]
fn a_new_row_states_only_what_it_does_not_inherit_and_a_missing_row_deletes_nothing() {
    let desk = Desk::new(BASE);
    desk.ok("sheet export --under weapon a.csv");
    let text = desk.read("a.csv");
    let copy = text
        .lines()
        .find(|line| line.starts_with("axe,"))
        .unwrap()
        .replacen("axe", "mace", 1)
        .replace("Axe", "Mace");
    desk.write(
        "a.csv",
        String::from_iter(
            text.lines()
                .filter(|line| !line.starts_with("sword,"))
                .chain([&*copy])
                .map(|line| format!("{line}\n")),
        ),
    );
    assert_eq!(desk.ok("sheet apply a.csv"), "1 new definition: mace\nwrote: items/base.toml\n");
    assert_eq!(
        desk.base(),
        format!(
            "{BASE}\n[mace]\nextends = \"weapon\"\n\n[mace.fragments]\nDisplay = {{ name = \"Mace\" }}\n"
        )
    );
}

#[test]
fn two_designers_edits_merge_unless_they_are_in_one_cell() {
    let desk = Desk::new(BASE);
    for (file, cell) in [
        ("a.csv", ("weapon", "Value.prices.Gold", "11")),
        ("b.csv", ("axe", "Value.prices.Gold", "7")),
        ("c.csv", ("weapon", "Value.prices.Gold", "12")),
    ] {
        desk.ok(&format!("sheet export {file}"));
        desk.type_in(file, &[cell]);
    }
    desk.ok("sheet apply a.csv");
    assert!(desk.ok("sheet apply b.csv").contains("warning[outdated]"));
    assert_eq!(["weapon", "axe"].map(|id| desk.value(id, "/Value/prices/Gold")), [11, 7]);
    desk.refuses("sheet apply c.csv", &["error[conflict]", "the sheet has 12", "have got 11"]);
    desk.refuses("sheet export c.csv", &["has work that the definitions lack"]);
    desk.ok("sheet export a.csv");
}

#[test]
fn a_stale_sheet_brings_no_definition_back() {
    let desk = Desk::new(BASE);
    desk.ok("sheet export a.csv");
    desk.write("items/base.toml", BASE.split("[arrow").next().unwrap());
    assert_eq!(desk.ok("sheet apply a.csv"), "nothing to change\n");
    desk.type_in("a.csv", &[("arrow", "Stack.max", "5")]);
    desk.refuses("sheet apply a.csv", &["has gone from the files"]);
}

#[test]
fn every_error_of_a_run_has_its_cell() {
    let desk = Desk::new(BASE);
    desk.write("a.csv", "id,extends,Stack.max,Weight.weight\n\narrow,,0,#REF!\nbolt,wepon,5,\n,,3,\narrow,,,\nAxe,,,\nnet,,,,7\n");
    let parts = [
        "C3: arrow.Stack.max: expected",
        "D3: arrow.Weight.weight: its formula",
        "B4: bolt.extends: no definition",
        "A5: this row",
        "A6: \"arrow\" is also in A3",
        "A7: \"Axe\" differs",
        "E8: this cell has no header",
        "7 problems",
    ];
    desk.refuses("sheet apply a.csv", &parts);
    desk.write("a.csv", "id,Cost,Stack.mxa\narrow,1,2\n");
    desk.refuses("sheet apply a.csv", &["B1: \"Cost\" is no value", "did you mean \"Stack.max\""]);
    desk.write("a.csv", "id,Display.name\narrow,\"open\nbolt,Bolt\n");
    desk.refuses("sheet apply a.csv", &["B2: it opens a quote"]);
}

#[test]
fn a_file_as_people_save_it_gives_what_a_clean_one_does() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let results = [
        b"id,Weight.weight,Display.name\nbolt,27.5,\"B\xC3\xB6lt, long\"\n".to_vec(),
        "\u{feff}Gear, spring;;\r\n;;\r\n ID ;weight.WEIGHT;display.name\r\n\r\nbolt ;27,5;Bölt, long\r\n;;\r\n".into(),
        "```csv\nid;Weight.weight;Display.name\nbolt;27,5;Bölt, long\n```\n".into(),
        "id; Weight.weight; Display.name\nbolt; 27,5; Bölt, long\n".into(),
        utf16("\u{feff}id\tWeight.weight\tDisplay.name\nbolt\t27.500000000000004\tBölt, long"),
    ];
    for bytes in results {
        let desk = Desk::new(BASE);
        desk.write("new.csv", bytes);
        desk.ok("sheet apply new.csv");
        assert_eq!(
            desk.read("items/new.toml").trim(),
            "[bolt.fragments]\nDisplay = { name = \"Bölt, long\" }\nWeight = { weight = 27.5 }"
        );
    }
    let desk = Desk::new(BASE);
    for (bytes, cause) in [
        (&b"id;Weight.weight\nbolt;1.500\n"[..], "thousands"),
        (b"id;Weight.weight\nbolt;1.200,5\n", "without a separator of thousands"),
        (b"id,Stack.max\nbolt,5\nTotal,5\n", "A3: this looks like a row of totals"),
        (b"id,Stack.max\nbolt,1.2E+3\n", "lost digits"),
        ("a,".repeat(16_385).as_bytes(), "row 1 has more than 16384 cells"),
        (format!("id\n\n{}", ",".repeat(5 << 20)).as_bytes(), "row 3 has more than 4 MiB"),
        (
            format!("id\n\"{}", "é\n".repeat(2 << 20)).as_bytes(),
            "row 2 has more than 4 MiB, or opens a quote",
        ),
        (b"id\nb\xF6lt\n", "line 2 is not UTF-8"),
    ] {
        desk.write("new.csv", bytes);
        desk.refuses("sheet apply new.csv", &[cause]);
    }
    desk.write("new.csv", "id,extends,Display.name\nbolt, weapon ,Bolt\n");
    desk.ok("sheet apply new.csv");
    assert!(desk.read("items/new.toml").contains("extends = \"weapon\""));
}

#[test]
fn text_stays_text() {
    let names = [
        "=1+1", "+1", "-x", "@a", "'=b", "007", "1/2", "Mar 3", "TRUE", "#N/A", "a\nb", " x ",
        "\"", "'plain",
    ];
    let files =
        Value::from_iter(names.iter().enumerate().map(|(at, name)| {
            (format!("0{at}"), json!({"fragments": {"Display": {"name": name}}}))
        }));
    let desk = Desk::new(BASE);
    desk.write("items/odd.json", files.to_string());
    desk.ok("sheet export a.csv");
    let text = desk.read("a.csv");
    assert!(
        text.split([',', '\n'])
            .all(|field| !field.trim_start_matches('"').starts_with(['=', '+', '-', '@', '#'])),
        "{text}"
    );

    // As a sheet that was never exported, it makes the same definitions.
    let other = Desk::new("[rock]");
    other.write("a.csv", text.replace(",exported", ",old"));
    other.ok("sheet apply a.csv --ignore old");
    for (at, name) in names.iter().enumerate() {
        assert_eq!(other.value(&format!("0{at}"), "/Display/name"), *name);
    }
}

#[test]
fn a_json_file_keeps_its_layout() {
    let (desk, text) =
        (Desk::new(BASE), "{\n  \"rope\": {\"fragments\": {\"Stack\":   {\"max\": 2}}}\n}\n");
    desk.write("items/more.json", text);
    desk.edit(&[("rope", "Stack.max", "3"), ("net", "Stack.max", "4")]);
    assert_eq!(
        desk.read("items/more.json"),
        text.replace("2}}}", "3}}},\n  \"net\": {\"fragments\": {\"Stack\": {\"max\": 4}}}")
    );
}

#[test]
fn a_translation_follows_the_text_that_it_was_made_from() {
    let desk = Desk::new(BASE);
    desk.edit(&[("sword", "Display.name@pt", "Espada"), ("axe", "display.NAME@de", "Axt")]);
    let file = "language = \"pt\"\n\n[text.sword]\n\"Display.name\" = { text = \"Espada\", source = \"Sword\" }\n";
    assert_eq!(desk.read("items/translations/pt.toml"), file);
    assert!(desk.ok("validate").contains("pt lacks arrow.Display.name, axe.Display.name"));
    assert!(
        desk.edit(&[("sword", "Display.name", "Blade")]).contains("warning[translation-stale]")
    );
    desk.edit(&[("sword", "Display.name@pt", "Gume"), ("axe", "Display.name@de", "")]);
    assert_eq!(
        desk.read("items/translations/pt.toml"),
        file.replace("Espada", "Gume").replace("Sword", "Blade")
    );
    assert!(!desk.read("items/translations/de.toml").contains("Axt"));
}

/// Whatever is typed, each cell then has that value in effect, and applying it again changes nothing.
#[test]
fn what_is_typed_is_what_is_in_effect() {
    let (desk, mut random) = (Desk::new(BASE), 7_u64);
    let mut below = |limit: u64| {
        random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (random >> 33) % limit
    };
    let columns = ["Value.prices.Gold", "Value.prices.Gems", "Weight.weight", "Durability.max"];
    for _ in 0..12 {
        let cells = ["weapon", "sword", "axe"]
            .map(|id| (id, columns[below(4) as usize], Some(below(4)).filter(|value| *value > 0)));
        let before =
            cells.map(|(id, column, _)| desk.value(id, &format!("/{}", column.replace('.', "/"))));
        let texts =
            cells.map(|(.., value)| value.map(|value| value.to_string()).unwrap_or_default());
        desk.edit(&[0, 1, 2].map(|at| (cells[at].0, cells[at].1, &*texts[at])));
        for ((id, column, value), before) in
            cells.into_iter().zip(before).filter(|((.., value), _)| value.is_some())
        {
            let now = desk.value(id, &format!("/{}", column.replace('.', "/")));
            assert!(
                now == json!(value) || before == json!(value),
                "{id}.{column}\n{}",
                desk.base()
            );
        }
        assert!(desk.ok("sheet apply a.csv").ends_with("nothing to change\n"), "{}", desk.base());
    }
}

#[test]
fn a_null_inside_a_cell_is_kept_or_refused() {
    let desk = Desk::new("[crate]");
    let limit = |default| json!({"type": ["integer", "null"], "minimum": 0, "maximum": 9, "default": default});
    let drop = json!({"type": "object", "properties": {"max": limit(json!(1)), "min": limit(Value::Null)}, "additionalProperties": false});
    desk.fragment("Loot", 1, json!({"drops": {"type": "array", "items": drop, "default": []}}));
    let write = |id, key| {
        desk.write("a.csv", format!("id,Loot.drops\n{id},\"[{{\"\"{key}\"\":null}}]\"\n"))
    };
    write("chest", "max");
    desk.refuses("sheet apply a.csv", &["B2", "TOML cannot hold", "\n1 problem"]);
    desk.ok("sheet apply a.csv --into more.json");
    assert!(desk.read("items/more.json").contains(r#"[{"max": null}]"#));
    write("crate", "min");
    desk.ok("sheet apply a.csv");
    assert!(desk.base().contains("drops = [{}]"), "{}", desk.base());
}

#[test]
fn a_fragment_whose_cells_are_emptied_goes_unless_each_was_the_rows_own() {
    let cells = [("axe", "Durability.max", ""), ("axe", "Durability.atZero", "")];
    for (own, left) in
        [("{ max = 5 }", Value::Null), ("{ max = 5, atZero = 'Destroy' }", json!(100))]
    {
        let desk =
            Desk::new(&BASE.replace("[axe]", &format!("[axe]\nfragments.Durability = {own}")));
        desk.edit(&cells);
        assert_eq!(desk.value("axe", "/Durability/max"), left);
        assert!(desk.ok("sheet apply a.csv").ends_with("nothing to change\n"));
    }
}

#[test]
fn an_id_or_alias_that_stored_items_lose_is_reported() {
    let desk = Desk::new(&BASE.replace("[axe]", "[axe]\naliases = ['hatchet']"));
    let printed = desk.edit(&[("axe", "aliases", ""), ("arrow", "abstract", "yes")]);
    assert!(printed.contains("[alias-removed]") && printed.contains("[id-removed]"), "{printed}");
}
