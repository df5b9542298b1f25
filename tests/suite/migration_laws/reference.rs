//! The steps as the manual describes them, sharing no code with the loader's.
//!
//! They take only valid data in canonical spelling, and panic where a step cannot apply.

use std::fs;

use item_core::Registry;
use item_model::Json;
use item_tests::{exported, tree};

/// The steps of the only module in a registry, from the migration files that it exports.
pub fn steps(registry: &Registry) -> Vec<Json> {
    let (folder, name) = (exported(registry), registry.names().next().unwrap());
    let files = (2..).map(|to| folder.path().join(format!("modules/{name}/v{to}.migration.json")));
    let texts =
        files.take_while(|file| file.exists()).map(|file| fs::read_to_string(file).unwrap());
    texts.flat_map(|text| tree(&text).get("steps").unwrap().elements().to_vec()).collect()
}

pub fn apply(step: &Json, data: &mut Json) {
    let argument = |key| step.get(key).unwrap();
    let path = |key| segments(argument(key).as_str().unwrap());
    match argument("op").as_str().unwrap() {
        "rename" => rename(data, &path("from"), &path("to")),
        "add" => {
            let path = path("path");
            let (key, parent) = path.split_last().unwrap();
            for object in select(data, parent) {
                if !object.is_null() && object.get(key).is_none() {
                    object.set(key, argument("value").clone());
                }
            }
        }
        "replace" => {
            let values = select(data, &path("path")).into_iter();
            for value in values.filter(|value| matches(value, argument("old"))) {
                *value = argument("new").clone();
            }
        }
        "remove" => _ = take(data, &path("path")),
        op => panic!("the reference has no step {op:?}"),
    }
}

/// `a[].b` gives `a`, `[]` and `b`.
fn segments(path: &str) -> Vec<String> {
    path.replace("[]", ".[]").split('.').map(str::to_owned).collect()
}

/// Every value at the end of a path. A null or missing value on the way is skipped.
fn select<'a>(value: &'a mut Json, path: &[String]) -> Vec<&'a mut Json> {
    let [segment, rest @ ..] = path else { return vec![value] };
    let children: Vec<&mut Json> = match (segment.as_str(), value) {
        (_, Json::Null) => Vec::new(),
        ("[]", Json::Array(elements)) => elements.iter_mut().collect(),
        (key, object @ Json::Object(_)) if key != "[]" => object.get_mut(key).into_iter().collect(),
        (_, other) => panic!("{other} has no {segment}"),
    };
    children.into_iter().flat_map(|child| select(child, rest)).collect()
}

fn take(value: &mut Json, path: &[String]) -> Vec<Json> {
    let (key, parent) = path.split_last().unwrap();
    select(value, parent).into_iter().filter_map(|object| object.remove(key)).collect()
}

/// A value moves within the innermost list element that holds it.
fn rename(data: &mut Json, from: &[String], to: &[String]) {
    let shared = from.iter().rposition(|segment| segment == "[]").map_or(0, |index| index + 1);
    for element in select(data, &from[..shared]) {
        if let Some(value) = take(element, &from[shared..]).pop() {
            put(element, &to[shared..], value);
        }
    }
}

fn put(target: &mut Json, keys: &[String], value: Json) {
    if target.is_null() {
        *target = Json::object([]);
    }
    let (key, rest) = keys.split_first().unwrap();
    match target.get_mut(key) {
        Some(taken) if rest.is_empty() => panic!("{key} is taken by {taken}"),
        Some(inner) => put(inner, rest, value),
        None if rest.is_empty() => target.set(key, value),
        None => {
            let mut inner = Json::Null;
            put(&mut inner, rest, value);
            target.set(key, inner);
        }
    }
}

/// A tag matches in any case. Of the generated steps' old values, only the tags have a dot.
fn matches(value: &Json, old: &Json) -> bool {
    match (value.as_str(), old.as_str()) {
        (Some(value), Some(tag)) if tag.contains('.') => value.eq_ignore_ascii_case(tag),
        _ => value == old,
    }
}
