//! The steps that a derive declares, and the `with` functions among them.

use std::fmt::Display;

use item_model::{
    Hook, Json, Layout, Migration, Problem, ProblemKind, Problems, Step, VERSION_KEY,
    carry_unknown_keys, excerpt, message_of,
};
use serde_json::Value;

use crate::codec::direct::Parser;
use crate::codec::{Context, FieldType, Limits, print};
use crate::describe::Builder;

/// A step as the derive writes it.
pub enum DeclaredStep {
    /// In the form of a migration file.
    Data(&'static str),
    /// The name and function of `with`, and those of its `down`.
    Hook((&'static str, Hook), Option<(&'static str, Hook)>),
}

/// `declared` has the steps to version 2, then those to 3, and so on.
pub(crate) fn from_declared(declared: &[&[DeclaredStep]]) -> Vec<Migration> {
    let step = |step: &DeclaredStep| match *step {
        DeclaredStep::Hook((name, up), None) => Step::hook(name, Some(up)),
        DeclaredStep::Hook((name, up), Some((inverse, down))) => {
            Step::hook(name, Some(up)).with_down(inverse, down)
        }
        DeclaredStep::Data(text) => {
            let step = Json::parse(text).ok().and_then(|json| Step::from_json(&json).ok());
            step.expect("the derive has checked the step")
        }
    };
    declared
        .iter()
        .zip(2..=u8::MAX)
        .map(|(steps, to)| Migration { to, steps: steps.iter().map(step).collect() })
        .collect()
}

#[diagnostic::on_unimplemented(
    message = "a `with` function cannot take or return `{Self}`",
    label = "neither item data nor raw JSON",
    note = "write it as `fn(Old) -> Result<New, E>`, where each side derives `ItemData` or is a `serde_json::Value`"
)]
pub trait HookData: Sized {
    /// Converts `data`, which it may normalize, and returns the type's layout. The layout is `None` for a type that
    /// keeps every key.
    fn from_data(data: &mut Json) -> Result<(Self, Option<Layout>), Problem>;

    fn into_data(self) -> Result<Json, Problem>;
}

pub fn run_hook<Old: HookData, New: HookData, E: Display>(
    data: &mut Json,
    function: impl FnOnce(Old) -> Result<New, E>,
) -> Result<(), Problem> {
    let (old, layout) = Old::from_data(data)?;
    let new = function(old).map_err(|error| Problem {
        kind: ProblemKind::Refused,
        ..Problem::new("a value that the function accepts", format!("one that it refuses: {error}"))
    })?;
    let mut new = new.into_data()?;
    let Json::Object(members) = &mut new else {
        return Err(Problem::new("an object from the function", excerpt(&new)));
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
    fn from_data(data: &mut Json) -> Result<(T, Option<Layout>), Problem> {
        let (layout, _) = Builder::build(|builder| T::shape(builder, &Limits::NONE));
        let mut problems = Problems::default();
        layout.normalize(&layout.root, data, &mut problems);
        if let Some(problem) = problems.first_fatal() {
            return Err(problem.clone());
        }
        let (text, cx) = (data.to_string(), Context::lenient());
        match T::read(&mut Parser::new(&text, false), &cx, &Limits::NONE) {
            Ok(value) => Ok((value, Some(layout))),
            Err(error) => Err(field_problem(cx, &error.into_json())),
        }
    }

    fn into_data(self) -> Result<Json, Problem> {
        let (mut text, cx) = (String::new(), Context::new());
        let written = print(&self, &mut text, &cx);
        written.and_then(|()| Json::parse(&text)).map_err(|error| field_problem(cx, &error))
    }
}

fn field_problem(cx: Context, error: &serde_json::Error) -> Problem {
    let found = format!("one that is not: {}", message_of(error));
    Problem { path: cx.into_path(), ..Problem::new("a value of the field's type", found) }
}

impl HookData for Value {
    fn from_data(data: &mut Json) -> Result<(Value, Option<Layout>), Problem> {
        Ok((data.to_value(), None))
    }

    fn into_data(self) -> Result<Json, Problem> {
        Json::parse(&self.to_string()).map_err(|error| field_problem(Context::new(), &error))
    }
}

/// Restores the text of each number that the function left unchanged, since `Value` rounds long numbers.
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
                if let Some(before) = before.get(key) {
                    restore_numbers(before, after);
                }
            }
        }
        _ => {}
    }
}
