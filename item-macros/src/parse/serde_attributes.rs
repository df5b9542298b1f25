//! Reports each `#[serde(..)]`, which these derives do not read, and says what to write instead.

use quote::ToTokens;
use syn::{Attribute, Lit};

use super::setting::{Argument, Place, Setting, Settings};
use crate::errors::Errors;
use crate::model::literal;

pub fn answer(attribute: &Attribute, place: Place, errors: &mut Errors) {
    const START: &str = "`#[serde(..)]` has no effect here";
    match attribute.parse_args_with(Settings::parse_terminated) {
        Ok(settings) if !settings.is_empty() => {
            for setting in &settings {
                errors.on(&setting.name, format!("{START}; {}", advice(setting, place)));
            }
        }
        _ => errors.on(attribute, format!("{START}; use `#[item(..)]`")),
    }
}

fn advice(setting: &Setting, place: Place) -> String {
    let text = match &setting.argument {
        Argument::Value(value) => literal(value),
        _ => None,
    };
    let quoted = text.map_or("\"..\"".to_owned(), |text| text.to_token_stream().to_string());
    let unquoted = if let Some(Lit::Str(text)) = text { Some(text.value()) } else { None };
    let instead = |option: &str| format!("write `#[item({option})]`");

    match (setting.name.to_string().as_str(), place, unquoted) {
        ("rename", Place::Type { .. }, _) => instead(&format!("name = {quoted}")),
        ("rename", ..) => instead(&format!("rename = {quoted}")),
        ("default", Place::Field { .. }, Some(function)) => {
            instead(&format!("default = {function}()"))
        }
        ("default", ..) => instead("default"),
        ("skip" | "skip_serializing" | "skip_deserializing", Place::Field { .. }, _) => {
            instead("skip")
        }
        ("crate", ..) => instead("crate = path::to::item_core"),
        ("from" | "try_from" | "into", ..) => {
            "mark each field of this type `#[item(via = ThatType)]`".into()
        }
        ("with" | "serialize_with" | "deserialize_with", ..) => {
            "put it on a type with serde's own derives, and mark that field `#[item(foreign)]`"
                .into()
        }
        ("rename_all" | "rename_all_fields", ..) => {
            "keys are always lowerCamelCase, and `#[item(rename = \"..\")]` changes one".into()
        }
        ("alias", ..) => {
            "any letter case already loads, and `#[item(migrate(..))]` renames an old key".into()
        }
        ("skip_serializing_if", _, Some(test)) if test.ends_with("is_none") => instead("omit_none"),
        ("skip_serializing_if", ..) => {
            "remove it: every key is written, so that SQL can match it".into()
        }
        ("deny_unknown_fields", ..) => "remove it: the schema already refuses unknown keys".into(),
        ("transparent", ..) => "remove it: a newtype is already written as its field".into(),
        ("tag", ..) => instead(&format!("tag = {quoted}")),
        ("content" | "untagged", ..) => {
            "remove it: a variant is written as `\"Name\"` or `{\"Name\": ..}`, or with `#[item(tag = \"..\")]`".into()
        }
        _ => "remove it: `#[item(..)]` has no equivalent".into(),
    }
}
