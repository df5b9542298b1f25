//! Reads a migration file.

use super::node::{Node, SchemaError};
use crate::{Json, Step};

const UNCONFIRMED_KEY: &str = "$todo";
const UNCONFIRMED: &str =
    "this migration is a guess; confirm or correct its steps, and then delete this placeholder";

/// Stands among the steps of a migration that is a guess, and keeps the file from being read until a person deletes it.
pub fn unconfirmed_step(question: &str) -> Json {
    Json::object([(UNCONFIRMED_KEY, question.into())])
}

/// The steps of a migration file, with their matching not yet resolved.
pub fn read_steps(json: &Json) -> Result<Vec<Step>, SchemaError> {
    let file = Node::new(json, String::new())?;
    let Some(Json::Array(steps)) = file.take("steps") else {
        return Err(file.wrong("steps", "a list"));
    };
    file.finish()?;
    let step = |(index, step): (usize, &Json)| {
        let step = match step.get(UNCONFIRMED_KEY) {
            Some(_) => Err(UNCONFIRMED.to_owned()),
            None => Step::from_json(step),
        };
        step.map_err(|cause| SchemaError::new(format!("/steps/{index}"), cause))
    };
    steps.iter().enumerate().map(step).collect()
}
