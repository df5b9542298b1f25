//! Follows `docs/designers.md`.

use std::process::Command;

use serde_json::json;

use super::Desk;

const PAGE: &str = include_str!("../../../../docs/designers.md");

fn blocks(language: &str) -> Vec<&'static str> {
    PAGE.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_table_becomes_a_catalog_with_higher_prices_and_a_second_language() {
    let (desk, texts) = (Desk(tempfile::tempdir().unwrap()), blocks("text"));
    desk.write("gear.csv", texts[0]);
    for (owner, ids) in [(1, &["Hook Spear", "Cudgel", "Rope"][..]), (2, &["Hook Spear"])] {
        let item = |(at, id)| json!({"handle": format!("{owner}{at}"), "definition": id, "count": 1, "container": owner.to_string(), "slot": {"Index": at}});
        let containers = [json!({"id": owner.to_string(), "owner": owner.to_string()})];
        desk.write(&format!("saves/{owner}.json"), json!({"containers": containers, "items": Vec::from_iter(ids.iter().enumerate().map(item))}).to_string());
    }
    let git = |line: &str| {
        let script = format!("git -c user.name=test -c user.email=test@example.com {line}");
        assert!(
            Command::new("sh")
                .args(["-c", &script])
                .current_dir(desk.0.path())
                .output()
                .unwrap()
                .status
                .success(),
            "{line}"
        );
    };
    git("init");
    let mut printed = String::new();
    for line in blocks("sh").into_iter().flat_map(str::lines) {
        match line.split_once(' ').unwrap() {
            ("git", rest) => git(rest),
            (_, rest) => printed += &desk.ok(&rest.replace(" --definitions items", "")),
        }
        if line.contains("export") && line.ends_with("weapons.xlsx") {
            desk.calculate("weapons", &[("12", "12*1.1"), ("0.5", "ROUND(0.5*1.1;2)")]);
        } else if line.contains("export") {
            desk.type_in("texts.csv", &[("Rope", "Display.name@pt-BR", "Corda")]);
        }
    }
    assert!(printed.contains(texts[1]) && printed.contains("translation-missing"), "{printed}");
    assert!(desk.read("items/translations/pt-BR.toml").contains("Corda"));
    assert_eq!(desk.value("Rope", "/Value/prices/Gold"), 1);
}
