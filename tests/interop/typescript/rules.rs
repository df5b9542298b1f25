//! The rules in TypeScript.

use serde_json::json;

use super::project::Project;
use crate::rules::{SUITES, reader_agrees, trading};
use crate::tools::run;

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn the_same_rules_are_broken() {
    let project =
        Project::with_relay(SUITES.iter().map(|suite| (suite.name.as_str(), &suite.contract)));
    project.write("violations.ts", include_str!("violations.ts"));
    project.compile(json!({}));
    reader_agrees(|suite, lines| run(project.node("violations.js").arg(&suite.name), lines));
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn an_occasion_needs_all_its_values() {
    let project = Project::new("module");
    project.generate("items", &trading());
    project.passes(include_str!("trading.ts"));
}
