//! The conformance corpus in the loader.

use std::num::ParseIntError;

use item_conformance::{Run, Runtime};
use item_core::{HoldReason, ItemData, Registry, StateModules};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

include!(concat!(env!("OUT_DIR"), "/contracts.rs"));

#[test]
fn the_loader_conforms() {
    let run = Run::new(Runtime::Loader);
    for (contract, registry) in registries() {
        for case in run.cases(contract) {
            let Ok(modules) = StateModules::from_json_with(&registry, &case.input) else {
                run.held(case, None);
                continue;
            };
            let written = modules.to_json().unwrap_or_else(|error| error.to_string());
            run.held(case, Some(reasons(&modules, &written)));
            run.output(case, &written);
        }
    }
    run.finish();
}

/// Why each entry is held, if it is. A held entry is found in `written` by its text.
fn reasons(modules: &StateModules, written: &str) -> Vec<Option<&'static str>> {
    let entries: Vec<&serde_json::value::RawValue> =
        serde_json::from_str(written).unwrap_or_default();
    let mut held = modules.held().collect::<Vec<_>>();
    // From the end, since of two equal entries the later one is held.
    let reasons = entries.iter().rev().map(|entry| {
        held.pop_if(|held| held.json() == entry.get()).map(|held| match held.reason() {
            HoldReason::Unknown => "unknown",
            HoldReason::Newer { .. } => "newer",
            HoldReason::Malformed(_) => "malformed",
            HoldReason::Duplicate => "duplicate",
            HoldReason::Clash { .. } => "clash",
            _ => "another reason",
        })
    });
    let mut reasons: Vec<_> = reasons.collect();
    reasons.reverse();
    reasons
}

/// The foreign type of the contract `fields`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Contact {
    phone: Phone,
    floor: u8,
}

/// Three digits, a hyphen and four digits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Phone(String);

impl TryFrom<String> for Phone {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Phone, Self::Error> {
        let form = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        if form.eq(*b"000-0000") { Ok(Phone(text)) } else { Err("not a phone number") }
    }
}

#[derive(ItemData)]
struct Spelled {
    digits: String,
}

#[derive(ItemData)]
struct Counted {
    count: u8,
}

/// The hook of the contract `steps`.
fn parse_count(old: Spelled) -> Result<Counted, ParseIntError> {
    Ok(Counted { count: old.digits.parse()? })
}
