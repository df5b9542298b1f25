//! Reads a migration file.

use super::node::{Node, SchemaError};
use crate::{Json, Step};

/// The steps of a migration file, with their matching not yet resolved.
pub fn read_steps(json: &Json) -> Result<Vec<Step>, SchemaError> {
    let file = Node::new(json, String::new())?;
    let Some(Json::Array(steps)) = file.take("steps") else {
        return Err(file.wrong("steps", "a list"));
    };
    file.finish()?;
    let step = |(index, step)| {
        Step::from_json(step).map_err(|cause| SchemaError::new(format!("/steps/{index}"), cause))
    };
    steps.iter().enumerate().map(step).collect()
}
