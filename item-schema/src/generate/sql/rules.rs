//! The body of the function that runs the rules, in `templates/rules.sql`.

use item_model::{Field, Json, Role, Shape};

use super::Target;
use super::checks::Compiler;
use super::function::Variables;
use super::readers::Readers;
use super::text::{Code, comment, json, literal};
use crate::Contract;
use crate::rules::{MAX_CHARACTERS, MAX_ROUNDS, Named, Occasion, element_of};

pub(super) fn functions(
    target: &Target<'_>,
    contract: &Contract,
    readers: &mut Readers<'_>,
) -> String {
    let (mut code, schema) = (Code::new(), &target.body_schema);
    let mut variables = Variables::default();
    let rules = Vec::from_iter(contract.rules.rules.iter().filter(|rule| !rule.is_about_change));
    for (index, Named { name, is_old, layout }) in contract.rules.modules.iter().enumerate() {
        if !is_old && rules.iter().any(|rule| rule.names.contains(&index)) {
            variables.declare(&format!("module_{index}"), "jsonb");
            let (module, split_sources) =
                (literal(&name.to_ascii_lowercase()), json(&split_sources(contract, name)));
            code.line(format!(
                "data := {schema}items_rule_module(list, {module}, {split_sources});"
            ));
            code.line(format!(
                "data := CASE WHEN data = 'null' THEN data ELSE {} END;",
                readers.call(layout, "data", true)
            ));
            code.line(format!(
                "module_{index} := CASE WHEN jsonb_typeof(data) <> 'string' THEN data END;"
            ));
        }
    }
    for rule in rules {
        code.gap();
        code.line(comment(&rule.source));
        let occasion = rule.on.iter().map(|on| format!("occasion = {}", literal(on)));
        let needs = rule.needs.iter().map(|at| format!("module_{at} IS DISTINCT FROM 'null'"));
        let runs = Vec::from_iter(occasion.chain(needs));
        let runs = if runs.is_empty() { "true".to_owned() } else { runs.join(" AND ") };
        code.open(format!("IF {runs} THEN"));
        let truth =
            Compiler::new(&mut code, &mut variables, schema, rule.on.is_some()).truth(&rule.check);
        code.line(format!("truth := {truth};"));
        let unread = rule.names.iter().map(|at| {
            let name = literal(&contract.rules.modules[*at].name);
            format!("CASE WHEN module_{at} IS NULL THEN {name} END, ")
        });
        code.line(format!("module := coalesce({}NULL);", String::from_iter(unread)));
        code.open("IF module IS NOT NULL OR truth IS NOT TRUE THEN");
        code.line(format!("rule := {};", literal(&rule.name)));
        code.line("cause := CASE WHEN module IS NOT NULL THEN 'unreadable' WHEN NOT truth THEN 'false' ELSE 'error' END;");
        code.line("RETURN NEXT;");
        code.close("END IF;");
        code.close("END IF;");
    }
    // An occasion's rule must not pass only because SQL has no old item.
    for rule in contract.rules.rules.iter().filter(|rule| rule.is_about_change) {
        let Some(on) = &rule.on else { continue };
        code.gap();
        code.open(format!("IF occasion = {} THEN", literal(on)));
        let cause =
            format!("on {on}: the rule {} needs the old item, which SQL does not have", rule.name);
        code.line(format!("RAISE feature_not_supported USING MESSAGE = {};", literal(&cause)));
        code.close("END IF;");
    }
    let mut contexts = Code::new();
    for occasion in &contract.rules.occasions {
        contexts.open(format!("IF occasion = {} THEN", literal(&occasion.name)));
        contexts.line(format!("context := {};", readers.call(&occasion.layout(), "given", true)));
        contexts.close("END IF;");
    }
    let occasions =
        contract.rules.occasions.iter().map(|own| (own.name.as_str(), declaration(own)));
    let values = [
        ("variables", variables.lines()),
        ("body", code.finish_lines()),
        ("occasions", json(&Json::object(occasions))),
        ("contexts", contexts.finish_lines()),
        ("max_rounds", MAX_ROUNDS.to_string()),
        ("max_characters", MAX_CHARACTERS.to_string()),
    ];
    let values = values.each_ref().map(|(name, value)| (*name, value.as_str()));
    target.fill(include_str!("templates/rules.sql"), &values)
}

/// An occasion as `items_rule_context` takes it.
fn declaration(occasion: &Occasion) -> Json {
    let is_id = |field: &&Field| matches!(element_of(&field.shape), Shape::Text(text) if text.integers().is_some());
    let key = |field: &Field| field.key.clone();
    Json::object([
        ("keys", Json::array(occasion.values.iter().map(key))),
        ("ids", Json::array(occasion.values.iter().filter(is_id).map(key))),
    ])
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
