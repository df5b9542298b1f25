//! What the tests of rules in each runtime share.

use std::sync::LazyLock;

use item_schema::Contract;
use item_tests::exported;
use item_tests::rules::{Item, Suite, kit, suites};
use serde_json::json;

pub static SUITES: LazyLock<Vec<Suite>> = LazyLock::new(suites);

/// `run` gets a line for each item: a JSON array of its list, the old one or null, whether the mode is
/// strict, and the JSON of a trade's values or null. For each it prints the name and message of every violation.
pub fn reader_agrees(run: impl Fn(&Suite, &str) -> String) {
    let mut differences = Vec::new();
    for suite in &*SUITES {
        let lines = suite.items.iter().map(|item| {
            format!(
                "{}\n",
                json!([
                    item.list,
                    item.before,
                    item.is_strict,
                    item.given.as_ref().map(ToString::to_string)
                ])
            )
        });
        let output = run(suite, &lines.collect::<String>());
        let found =
            Vec::from_iter(output.lines().map(|line| Some(serde_json::from_str(line).unwrap())));
        differences.extend(suite.differences(&found));
    }
    report(differences);
}

pub fn report(differences: Vec<(&Item, String)>) {
    let lines = differences.iter().map(|(item, line)| {
        format!("{line}\n  before: {:.400}\n", item.before.as_deref().unwrap_or("-"))
    });
    assert!(
        differences.is_empty(),
        "{} differ:\n{:.9000}",
        differences.len(),
        lines.collect::<String>()
    );
}

/// A `Kit` can be traded by its owner, for two hours.
pub fn trading() -> Contract {
    let folder = exported(&kit::registry());
    let rules = r#"
        occasions.trade = { seller = "OwnerId" }
        occasions.mail = { zone = "Tag", to = ["Handle"] }
        own = { on = "trade", module = "Kit", check = "self.owner == ctx.seller" }
        fresh = { on = "trade", module = "Kit", check = "now < self.at + 'PT2H'" }
        counted = { module = "Kit", check = "10 / self.count > 0" }
    "#;
    std::fs::write(folder.path().join("rules.toml"), rules).unwrap();
    Contract::read(folder).unwrap()
}
