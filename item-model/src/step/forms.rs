//! The steps that can be declared. Each is one row, which the derive, the migration file, generated
//! Rust and the reference page all work from.

use super::Argument::{self, Name, Path, Value};
use crate::plan::Operation;
use crate::spelling::Matching;

/// How one kind of step is written, and what it means.
#[derive(Debug)]
pub struct StepForm {
    /// Its name in an attribute, and its `op` in a file.
    pub name: &'static str,
    /// In the order of the attribute, each with its key in a file.
    pub parameters: &'static [(&'static str, Parameter)],
    /// The attribute, for a message.
    pub example: &'static str,
    /// A sentence for the reference page, with each parameter in braces.
    pub sentence: &'static str,
    /// Its operations, before their matching is resolved.
    pub(super) lower: fn(&[Argument]) -> Result<Vec<Operation>, String>,
}

/// What an argument of a step may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parameter {
    /// Any path.
    Path,
    /// A path that ends in a key.
    KeyPath,
    /// Any JSON.
    Value,
    /// A string, number, boolean or null.
    Scalar,
    /// Any string.
    Name,
}

/// Every step but [`HOOK`].
pub const STEP_FORMS: &[StepForm] = &[
    StepForm {
        name: "rename",
        parameters: &[("from", Parameter::KeyPath), ("to", Parameter::KeyPath)],
        example: r#"rename("old", "new")"#,
        sentence: "{from} becomes {to}",
        lower: |arguments| {
            match arguments {
            [Path(from), Path(to)] if from.split_at_element().0 == to.split_at_element().0 => {
                Ok(vec![Operation::Move { from: from.clone(), to: Some(to.clone()) }])
            }
            _ => Err("a key can move only within one list element, so both paths must agree up to their last `[]`".to_owned()),
        }
        },
    },
    StepForm {
        name: "add",
        parameters: &[("path", Parameter::KeyPath), ("value", Parameter::Value)],
        example: r#"add("path", value)"#,
        sentence: "{path} is added as {value}",
        lower: |arguments| {
            let [Path(path), Value(value)] = arguments else { unreachable!("{CHECKED}") };
            Ok(vec![Operation::Fill { path: path.clone(), value: value.clone() }])
        },
    },
    StepForm {
        name: "replace",
        parameters: &[
            ("path", Parameter::Path),
            ("old", Parameter::Scalar),
            ("new", Parameter::Scalar),
        ],
        example: r#"replace("path", old, new)"#,
        sentence: "in {path}, {old} becomes {new}",
        lower: |arguments| {
            let [Path(path), Value(old), Value(new)] = arguments else { unreachable!("{CHECKED}") };
            let (path, old, new) = (path.clone(), old.clone(), new.clone());
            Ok(vec![Operation::Replace { path, old, matching: Matching::Exact, new }])
        },
    },
    StepForm {
        name: "remove",
        parameters: &[("path", Parameter::KeyPath)],
        example: r#"remove("path")"#,
        sentence: "{path} is removed",
        lower: |arguments| {
            let [Path(path)] = arguments else { unreachable!("{CHECKED}") };
            Ok(vec![Operation::Move { from: path.clone(), to: None }])
        },
    },
];

/// A function of the game's, which an attribute writes as `with = function`.
pub const HOOK: &StepForm = &StepForm {
    name: "hook",
    parameters: &[("name", Parameter::Name)],
    example: "with = function",
    sentence: "the game runs its function {name}",
    lower: |arguments| {
        let [Name(name)] = arguments else { unreachable!("{CHECKED}") };
        Ok(vec![Operation::Call { name: name.clone(), function: None }])
    },
};

const CHECKED: &str = "the arguments have been checked against the parameters";
