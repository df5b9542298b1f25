//! The rules in C#.

use item_schema::Contract;
use item_tests::rules::Suite;

use super::HARNESS;
use crate::rules::{SUITES, reader_agrees, trading};
use crate::tools::run;

fn namespace(suite: &Suite) -> String {
    format!("Ruled.{}", suite.name)
}

/// The contracts that the harness has to include, each with its namespace.
pub fn contracts() -> impl Iterator<Item = (String, Contract)> {
    let suites = SUITES.iter().map(|suite| (namespace(suite), suite.contract.clone()));
    suites.chain([("Trading".to_owned(), trading())])
}

#[test]
#[ignore = "needs .NET"]
fn the_same_rules_are_broken() {
    reader_agrees(|suite, lines| run(HARNESS.command().args(["rules", &namespace(suite)]), lines));
}

#[test]
#[ignore = "needs .NET"]
fn an_occasion_needs_all_its_values() {
    run(HARNESS.command().args(["check", "Occasions"]), "");
}
