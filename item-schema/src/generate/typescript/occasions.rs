//! `occasions.ts`: the occasions of `rules.toml`, as a type for callers and as data for the rules.

use item_model::{Field, Json, Shape, Text};

use super::text::{inline, json_literal, literal};
use crate::Contract;
use crate::names::model::Model;
use crate::names::typescript::type_names;
use crate::rules::{Occasion, element_of};

pub(super) fn file(contract: &Contract) -> String {
    let occasions = &contract.rules.occasions;
    let cases: String = occasions.iter().map(case).collect();
    format!(
        "/** An occasion of `rules.toml`, with the values that its rules need. */
export type Occasion ={};

/** The `shapes` of each occasion's values, and the pattern of each that is a string with a syntax. */
export const occasions = new Map<string, {{ shapes: string; patterns: [key: string, pattern: string][] }}>([{}
]);
",
        if cases.is_empty() { " { readonly on: never }" } else { &cases },
        occasions.iter().map(row).collect::<String>(),
    )
}

/// The line of `types.ts` that makes the type public. A type of the contract keeps the name if it has it.
pub(super) fn export(contract: &Contract, model: &Model<'_>) -> &'static str {
    let is_taken = || type_names(model).values().any(|name| name == "Occasion");
    match contract.rules.occasions.is_empty() || is_taken() {
        true => "",
        false => "\nexport type { Occasion } from \"./occasions.js\";\n",
    }
}

fn case(occasion: &Occasion) -> String {
    let member = |Field { key, shape, .. }: &Field| format!("; readonly {key}: {}", type_of(shape));
    let members: String = occasion.values.iter().map(member).collect();
    format!("\n  | {{ readonly on: {}{members} }}", literal(&occasion.name))
}

fn type_of(shape: &Shape) -> String {
    match shape {
        Shape::List(element, _) if matches!(**element, Shape::Integer(_)) => {
            format!("readonly ({})[]", type_of(element))
        }
        Shape::List(element, _) => format!("readonly {}[]", type_of(element)),
        Shape::Bool => "boolean".to_owned(),
        Shape::Integer(_) => "number | bigint".to_owned(),
        Shape::Float(..) => "number".to_owned(),
        Shape::Text(Text::Instant) => "Date".to_owned(),
        _ => "string".to_owned(),
    }
}

fn row(occasion: &Occasion) -> String {
    let patterns = occasion.values.iter().filter_map(|field| match element_of(&field.shape) {
        Shape::Text(text) if *text != Text::Instant => {
            Some(Json::array([field.key.clone(), text.whole_pattern()]))
        }
        _ => None,
    });
    format!(
        "\n  [{}, {{\n    shapes: {},\n    patterns: {},\n  }}],",
        literal(&occasion.name),
        json_literal(&occasion.layout().to_table()),
        inline(&Json::array(patterns)),
    )
}
