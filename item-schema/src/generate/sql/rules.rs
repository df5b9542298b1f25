//! The rules as data for the interpreter in `templates/rules.sql`.

use item_model::{Json, Role};

use super::layouts::table;
use super::text::{Code, comment, json, literal};
use super::{Target, patterns};
use crate::Contract;
use crate::rules::{MAX_CHARACTERS, MAX_ROUNDS, Named};

pub(super) fn functions(target: &Target<'_>, contract: &Contract) -> String {
    let (mut code, schema) = (Code::new(), &target.body_schema);
    let rules = Vec::from_iter(contract.rules.rules.iter().filter(|rule| !rule.is_about_change));
    for (index, Named { name, is_old, layout }) in contract.rules.modules.iter().enumerate() {
        if !is_old && rules.iter().any(|rule| rule.names.contains(&index)) {
            let (module, split_sources) =
                (literal(&name.to_ascii_lowercase()), json(&split_sources(contract, name)));
            code.open(format!(
                "modules[{index}] := {schema}items_rule_module(list, {module}, {split_sources},"
            ));
            code.line(json(&table(layout)));
            code.close(");");
        }
    }
    for rule in rules {
        code.gap();
        code.line(comment(&rule.source));
        code.open(format!(
            "IF {schema}items_rule_is_broken({}, modules) THEN",
            json(&rule.to_table(patterns::spelled))
        ));
        code.line(format!("RETURN NEXT {};", literal(&rule.name)));
        code.close("END IF;");
    }
    let values = [
        ("body", code.finish_lines()),
        ("max_rounds", MAX_ROUNDS.to_string()),
        ("max_characters", MAX_CHARACTERS.to_string()),
    ];
    let values = values.each_ref().map(|(name, value)| (*name, value.as_str()));
    target.fill(include_str!("templates/rules.sql"), &values)
}

/// For each name of a module that `part` was split from, the last version that still contained it.
fn split_sources(contract: &Contract, part: &str) -> Json {
    let find = |name: &str| contract.lineage(name);
    let parents = contract.live(Role::Module).filter(|history| history.changes_entries());
    let split_sources = parents.flat_map(|history| {
        let has_part =
            |version: &u8| history.lineage().parts_after(*version, &find).contains(&part);
        let last = (1..history.latest().0).rfind(has_part);
        history
            .names()
            .filter_map(move |name| Some((name.to_ascii_lowercase(), Json::integer(last?))))
    });
    Json::Object(split_sources.collect())
}
