//! `items show`, and what `validate` and `check` find in definitions.

use serde_json::{Value, json};

use super::{BASE, Desk};
use crate::{SCHEMAS, items, items_in};

#[test]
fn show_says_where_each_value_comes_from() {
    let desk = Desk::new(BASE);
    let words =
        |id: &str| Vec::from_iter(desk.ok(&format!("show {id}")).split_whitespace()).join(" ");
    for part in [
        "Value.prices.Gold 25 items/base.toml:14",
        "Durability.max 100 items/base.toml:6, from weapon",
        "Durability.atZero \"Break\" default",
    ] {
        assert!(words("sword").contains(part), "{}", words("sword"));
    }
    assert!(words("weapon").contains("sword extends items/base.toml:10"));
    desk.refuses("show swrod", &["did you mean \"sword\""]);
}

#[test]
fn the_sample_of_each_fragment_is_valid() {
    for name in std::fs::read_dir(format!("{SCHEMAS}/fragments")).unwrap() {
        let sample = items(&["sample", name.unwrap().file_name().to_str().unwrap()], "");
        assert_eq!(
            Desk::new(&sample.out).ok("validate"),
            "1 definition checked, all valid\n",
            "{sample:?}"
        );
    }
}

#[test]
fn each_mistake_is_one_finding_in_a_designers_words() {
    for (fragments, expected) in [
        ("StatRolls = { stats = { Damage = { min = 9, max = 2 } } }", "[empty-roll]"),
        ("Size = { shape = ['#x'] }", "[bad-shape]"),
        (
            "Stack = { max = 2 }\nNestedContainer = { layout = { List = { slots = 1 } } }",
            "[bag-stacks]",
        ),
        ("Weight = { weight = 0,5 }", "0.5"),
        ("Value = { prices = { Currency.Gold = 1 } }", "write \"Currency.Gold\""),
        ("Weight = { weight = 1\nStack = { max = 2 }\n[b]", "is never closed"),
    ] {
        Desk::new(&format!("[a.fragments]\n{fragments}\n"))
            .refuses("validate", &[expected, "\n1 problem\n"]);
    }
    assert!(Desk::new("[sword]\n['Sword ']").ok("validate").contains("warning[similar-id]"));
}

#[test]
fn a_misspelled_tag_is_found_with_or_without_declarations() {
    let worn = |id, slot| format!("[{id}.fragments]\nEquipment = {{ slots = ['{slot}'] }}\n");
    let desk = Desk::new(
        &[worn("a", "Slot.MainHand"), worn("b", "slot.mainhand"), worn("c", "Slot.MainHnad")]
            .concat(),
    );
    assert!(desk.ok("validate").contains("warning[rare-tag]"));
    desk.write("Tags.ini", "[/Script/GameplayTags.GameplayTagsSettings]\r\n+GameplayTagList=(Tag=\"Slot.MainHand\",DevComment=\"\")\r\n");
    for declared in ["tags = ['Slot.MainHand']", "unreal = '../Tags.ini'"] {
        desk.write("items/tags.toml", declared);
        desk.refuses(
            "validate",
            &["[unknown-tag]", "did you mean \"Slot.MainHand\"", "\n1 problem\n"],
        );
    }
    desk.refuses(
        "validate --format github",
        &["::error file=items/base.toml,line=6,title=unknown-tag::"],
    );
    desk.ok("gen editor");
    let schema: Value = serde_json::from_str(&desk.read("items/definitions.schema.json")).unwrap();
    assert_eq!(
        schema["definitions"]["item.Tag"]["anyOf"][0]["enum"],
        json!(["Slot", "Slot.MainHand"])
    );
}

#[test]
fn a_rule_runs_on_what_is_in_effect() {
    let desk = Desk::new(&format!(
        "{BASE}[club]\nextends = 'weapon'\nwithout = ['Value']\nfragments.Display.name = 'Club'\n"
    ));
    for name in ["Display", "Durability", "Equipment", "Stack", "Value", "Weight"] {
        let file = format!("fragments/{name}/v1.schema.json");
        desk.write(&format!("schemas/{file}"), std::fs::read(format!("{SCHEMAS}/{file}")).unwrap());
    }
    let page =
        include_str!("../../../../docs/rules.md").split("## Rules on definitions").nth(1).unwrap();
    let cheap = "[cheap]\non = 'definition'\nfragment = 'Value'\ncheck = 'self.prices.all(key, self.prices[key] < 20.0)'\nmessage = 'Too dear.'\n";
    desk.write(
        "schemas/rules.toml",
        format!("{}{cheap}", page.split("```toml").nth(1).unwrap().split("```").next().unwrap()),
    );
    desk.refuses(
        "validate",
        &[
            "error[cheap] items/base.toml:14:1: sword.Value: Too dear.",
            "error[weapons-have-a-value] items/base.toml:24:",
            "\n2 problems\n",
        ],
    );
    desk.refuses("gen catalog --out out", &["Too dear."]);
}

#[test]
fn what_would_displace_items_fails_until_it_is_accepted_by_name() {
    let bag = |slots| {
        format!(
            "[bag.fragments]\nNestedContainer = {{ layout = {{ List = {{ slots = {slots} }} }} }}\n"
        )
    };
    for (new, rule) in [
        (BASE.replace("max = 64", "max = 8") + &bag(4), "stack-lowered"),
        (format!("{BASE}Size = {{ shape = ['##'] }}\n{}", bag(4)), "shape-grew"),
        (BASE.replace("MainHand", "MainHnad") + &bag(4), "slot-lost"),
        (format!("{BASE}{}", bag(3)), "bag-shrank"),
        (format!("{BASE}[bag]"), "bag-gone"),
    ] {
        let desk = Desk::new(&new);
        desk.write("old/base.toml", format!("{BASE}{}", bag(4)));
        desk.refuses("check --against old", &[&format!("breaking[{rule}]"), "\n1 breaking change"]);
        let line = desk.run("check --against old").out.split('`').nth(1).unwrap().to_owned();
        desk.write("items/accepted.txt", &line);
        desk.ok("check --against old");
        desk.write("old/accepted.txt", &line);
        desk.refuses("check --against old", &[rule]);
    }
}

#[test]
fn a_change_is_grouped_by_its_cause_and_counted_in_rows() {
    let desk = Desk::new(&BASE.replace("max = 100", "max = 10").replace("max = 64", "max = 8"));
    desk.write("old/base.toml", BASE);
    let row = |(handle, (owner, id, count))| {
        json!({"handle": handle, "character_id": owner, "definition": id, "count": count, "container": 99, "slot": {"Index": handle}}).to_string() + "\n"
    };
    let rows = String::from_iter(
        [(1, "sword", 1), (1, "axe", 1), (2, "axe", 1), (2, "arrow", 9), (3, "arrow", 8)]
            .into_iter()
            .enumerate()
            .map(row),
    );
    let check = |format, rows: &str| {
        items_in(
            desk.0.path(),
            &[
                "check",
                "--definitions=items",
                "--against=old",
                "--rows=-",
                "--schemas",
                SCHEMAS,
                "--format",
                format,
            ],
            rows,
        )
    };
    let text = check("text", &rows).out;
    assert!(
        text.starts_with("weapon.Durability.max, 100 to 10, in 2 items: 3 stacks of 2 owners\n")
            && text.contains("touches: 1 stack of 1 owner"),
        "{text}"
    );
    assert!(
        check("markdown", &rows)
            .out
            .contains("| `weapon.Durability.max` | `100` | `10` | 2 | 3 | 2 |")
    );
    assert!(check("github", &rows).out.contains("::notice file=items/base.toml,line=6,"));
    assert!(check("text", "").errors.contains("no stored item was read"));

    let sent = json!({"handle": "5", "definition": "axe", "count": 1, "container": "9", "slot": {"Index": 0}});
    desk.write("saves/deliveries/4_send-6.json", json!({"to": "4", "items": [sent]}).to_string());
    let counted = desk.run("check --against old --saves saves").out;
    assert!(counted.contains("in 2 items: 1 stack of 1 owner\n"), "{counted}");
}

#[test]
fn an_alias_that_moves_displaces_only_the_stacks_that_are_stored_under_it() {
    let files = |owner| {
        format!("a.fragments.Stack.max = 50\nb.fragments.Stack.max = 10\n{owner}.aliases = ['x']\n")
    };
    let desk = Desk::new(&files("b"));
    desk.write("old/base.toml", files("a"));
    let row = |id| json!({"handle": 1, "character_id": 1, "definition": id, "count": 30, "container": 9, "slot": {"Index": 0}});
    desk.write("rows.jsonl", format!("{}\n{}\n", row("x"), row("a")));
    desk.refuses("check --against old --rows rows.jsonl", &["breaking[stack-lowered]", "50 to 10"]);
    assert!(!desk.run("check --against old --rows rows.jsonl").out.contains("2 stacks"));
}
