//! Runs a `with` function.

use std::fmt::Display;

use serde_json::Value;

use super::Stuck;
use crate::codec::{Context, FieldType, Limits};
use crate::error::message_of;
use crate::json::Json;
use crate::shape::{Builder, Layout};
use crate::wire::{Notes, VERSION_KEY, carry_unknown_keys};

pub type Hook = fn(&mut Json) -> Result<(), Stuck>;

#[diagnostic::on_unimplemented(
    message = "a `with` function cannot take or return `{Self}`",
    label = "neither item data nor raw JSON",
    note = "write it as `fn(Old) -> Result<New, E>`, where each side derives `ItemData` or is a `serde_json::Value`"
)]
pub trait HookData: Sized {
    /// It may mend `data`. `None` stands for a type that knows every key.
    fn from_data(data: &mut Json) -> Result<(Self, Option<Layout>), Stuck>;

    fn into_data(self) -> Result<Json, Stuck>;
}

pub fn run_hook<Old: HookData, New: HookData, E: Display>(
    data: &mut Json,
    function: impl FnOnce(Old) -> Result<New, E>,
) -> Result<(), Stuck> {
    let (old, layout) = Old::from_data(data)?;
    let new = function(old).map_err(|error| Stuck {
        is_refusal: true,
        ..Stuck::new("a value that the function accepts", format!("one that it refuses: {error}"))
    })?;
    let mut new = new.into_data()?;
    let Json::Object(members) = &mut new else {
        return Err(Stuck::new("an object from the function", crate::json::excerpt(&new)));
    };
    members.retain(|(key, _)| !key.eq_ignore_ascii_case(VERSION_KEY));
    match layout {
        Some(layout) => {
            for path in carry_unknown_keys(&layout, data, &mut new) {
                log::warn!("the unknown key {path} has no place after a migration");
            }
        }
        None => restore_numbers(data, &mut new),
    }
    *data = new;
    Ok(())
}

#[diagnostic::do_not_recommend]
impl<T: FieldType> HookData for T {
    fn from_data(data: &mut Json) -> Result<(T, Option<Layout>), Stuck> {
        let (layout, _) = Builder::build(|builder| T::shape(builder, &Limits::NONE));
        let mut notes = Notes::default();
        layout.mend(&layout.root, data, &mut notes);
        if let Some(note) = notes.first_fatal() {
            return Err(Stuck {
                path: note.path.clone(),
                ..Stuck::new(&note.expected, &note.found)
            });
        }
        let (text, cx) = (data.to_string(), Context::mended());
        match T::read(&mut serde_json::Deserializer::from_str(&text), &cx, &Limits::NONE) {
            Ok(value) => Ok((value, Some(layout))),
            Err(error) => Err(unfit(cx, &error)),
        }
    }

    fn into_data(self) -> Result<Json, Stuck> {
        let (mut bytes, cx) = (Vec::new(), Context::new());
        let written = self.write(&mut serde_json::Serializer::new(&mut bytes), &cx, &Limits::NONE);
        written
            .and_then(|()| Json::parse(&String::from_utf8_lossy(&bytes)))
            .map_err(|error| unfit(cx, &error))
    }
}

fn unfit(cx: Context, error: &serde_json::Error) -> Stuck {
    let found = format!("one that is not: {}", message_of(error));
    Stuck { path: cx.into_path(), ..Stuck::new("a value of the field's type", found) }
}

impl HookData for Value {
    fn from_data(data: &mut Json) -> Result<(Value, Option<Layout>), Stuck> {
        Ok((data.to_value(), None))
    }

    fn into_data(self) -> Result<Json, Stuck> {
        Json::parse(&self.to_string()).map_err(|error| unfit(Context::new(), &error))
    }
}

/// `Value` rounds long numbers. One that the function left alone gets its own text back.
fn restore_numbers(before: &Json, after: &mut Json) {
    match (before, after) {
        (Json::Number(_), after) if before.to_value() == after.to_value() => {
            after.clone_from(before)
        }
        (Json::Array(before), Json::Array(after)) => {
            before.iter().zip(after).for_each(|(before, after)| restore_numbers(before, after));
        }
        (Json::Object(before), Json::Object(after)) => {
            let before: std::collections::HashMap<_, _> =
                before.iter().map(|(key, value)| (key, value)).collect();
            for (key, after) in after {
                before.get(key).inspect(|before| restore_numbers(before, after));
            }
        }
        _ => {}
    }
}
