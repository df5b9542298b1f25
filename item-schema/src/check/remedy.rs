//! The steps of a fix, and the questions that it leaves to a person.

use std::sync::Arc;

use item_model::{Json, Operation, PLACEHOLDER, Step};

use crate::finding::Fix;

/// A question lists no more choices than this.
pub(super) const MOST_CHOICES: usize = 8;

/// The choices for `round`.
pub(super) const ROUNDINGS: &str = r#""nearest", "down" or "up""#;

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
    /// The further arguments to ask for, each with its choices.
    pub others: Vec<(&'static str, String)>,
}

impl From<Step> for Remedy {
    fn from(step: Step) -> Remedy {
        Remedy { step, question: None }
    }
}

impl Remedy {
    pub(super) fn asking(step: Step, key: &'static str, choices: impl Into<String>) -> Remedy {
        Remedy::asking_all(step, vec![(key, choices.into())])
    }

    /// With any number of questions, each an argument's key and its choices.
    pub(super) fn asking_all(step: Step, questions: Vec<(&'static str, String)>) -> Remedy {
        let mut all = questions.into_iter();
        let question =
            all.next().map(|(key, choices)| Question { key, choices, others: all.collect() });
        Remedy { step, question }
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
            let asked = question
                .into_iter()
                .flat_map(|one| [(one.key, one.choices)].into_iter().chain(one.others));
            let (keys, choices): (Vec<&str>, Vec<String>) = asked.unzip();
            let (rust, json) = match keys[..] {
                [] => (step.to_rust(), step.to_json()),
                _ => step.with_placeholders(&keys),
            };
            for (key, choices) in keys.iter().zip(choices) {
                let which = if keys.len() > 1 {
                    format!("the {PLACEHOLDER} of `{key}`")
                } else {
                    PLACEHOLDER.to_owned()
                };
                questions.push(format!("in {rust}, {which} is {choices}"));
            }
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
