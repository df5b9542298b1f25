//! The steps of a fix, and the questions that it leaves to a person.

use std::sync::Arc;

use item_model::{Json, Operation, PLACEHOLDER, Step};

use crate::finding::Fix;

/// A question lists no more choices than this.
pub(super) const MOST_CHOICES: usize = 8;

pub(super) fn step<const N: usize>(name: &str, arguments: [Json; N]) -> Option<Step> {
    Step::new(name, arguments).ok()
}

/// `a, b or c`.
pub(super) fn one_of(choices: impl IntoIterator<Item = String>) -> String {
    let mut choices: Vec<String> = choices.into_iter().take(MOST_CHOICES + 1).collect();
    if let Some(beyond) = choices.get_mut(MOST_CHOICES) {
        "another".clone_into(beyond);
    }
    match choices.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

/// A step of a fix.
#[derive(Clone, Debug)]
pub(super) struct Remedy {
    pub step: Step,
    pub question: Option<Question>,
}

/// An argument of a step that only a person can know. The step holds a dummy value for it.
#[derive(Clone, Debug)]
pub(super) struct Question {
    /// The argument's key in a migration file.
    pub key: &'static str,
    /// What can be written there.
    pub choices: String,
}

impl From<Step> for Remedy {
    fn from(step: Step) -> Remedy {
        Remedy { step, question: None }
    }
}

impl Remedy {
    pub(super) fn asking(step: Step, key: &'static str, choices: impl Into<String>) -> Remedy {
        Remedy { step, question: Some(Question { key, choices: choices.into() }) }
    }
}

impl Fix {
    /// `options` go before `migrate` in the attribute.
    pub(super) fn new(
        options: &str,
        to: u8,
        remedies: impl IntoIterator<Item = Remedy>,
    ) -> Arc<Fix> {
        let (mut attribute, mut steps) = (format!("#[item({options}migrate(to = {to}"), Vec::new());
        let (mut deleted, mut questions) = (Vec::new(), Vec::new());
        for Remedy { step, question } in remedies {
            let (rust, json) = match &question {
                Some(question) => step.with_placeholder(question.key),
                None => (step.to_rust(), step.to_json()),
            };
            questions
                .extend(question.map(|one| format!("in {rust}, {PLACEHOLDER} is {}", one.choices)));
            if let [Operation::Move { from, to: None }] = step.operations() {
                deleted.push(from.to_string());
            }
            attribute += &format!(", {rust}");
            steps.push(json);
        }
        Arc::new(Fix {
            attribute: attribute + "))]",
            file_name: format!("v{to}.migration.json"),
            file: Json::object([("steps", Json::Array(steps))]).to_string(),
            deleted,
            questions,
        })
    }
}
