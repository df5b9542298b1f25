//! Brings an entry's data from one version to the next. The steps are data, so that the loader, the
//! `items` command and generated code all run the same ones.

mod apply;
mod hook;
mod matching;
mod route;
mod step;

pub use apply::Stuck;
pub use hook::{Hook, HookData, run_hook};
pub use matching::{Matching, resolve_matching};
pub use route::{Route, Turn};
pub use step::{Migration, Step};

/// A step as the derive writes it.
pub enum DeclaredStep {
    /// In the form of a migration file.
    Data(&'static str),
    Hook(&'static str, Hook),
}

/// `declared` has the steps to version 2, then those to 3, and so on.
pub(crate) fn from_declared(declared: &[&[DeclaredStep]]) -> Vec<Migration> {
    let step = |step: &DeclaredStep| match *step {
        DeclaredStep::Hook(name, hook) => Step::Hook { name: name.to_owned(), hook: Some(hook) },
        DeclaredStep::Data(text) => {
            let step =
                crate::json::Json::parse(text).ok().and_then(|json| Step::from_json(&json).ok());
            step.expect("the derive has checked the step")
        }
    };
    declared
        .iter()
        .zip(2..=u8::MAX)
        .map(|(steps, to)| Migration { to, steps: steps.iter().map(step).collect() })
        .collect()
}
