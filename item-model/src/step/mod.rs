//! Steps as people declare them. Each is sugar for a few [`Operation`]s.

mod forms;
mod resolve;

use std::fmt;

pub use self::forms::{HOOK, Parameter, STEP_FORMS, StepForm};
pub use self::resolve::{Unstated, resolve_in_contract, resolve_in_game, unstated_matchings};
use crate::json::{Json, excerpt};
use crate::plan::{Hook, Operation, PathPattern};
use crate::problem::Problem;
use crate::spelling::Matching;

/// The key and option by which a step states its matching.
pub const MATCHING_KEY: &str = "as";

/// The steps from version `to - 1` to `to`.
#[derive(Clone, Debug)]
pub struct Migration {
    /// The version that it leads to.
    pub to: u8,
    /// In the order they run.
    pub steps: Vec<Step>,
}

impl Migration {
    /// The name of the first hook. Whatever works from files stops before such a migration.
    pub fn hook(&self) -> Option<&str> {
        self.steps.iter().find_map(Step::hook_name)
    }

    /// The operations of all its steps.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.steps.iter().flat_map(Step::operations)
    }

    /// The migration file.
    pub fn to_json(&self) -> Json {
        Json::object([("steps", Json::array(self.steps.iter().map(Step::to_json)))])
    }
}

/// One declared step, and the operations that it stands for.
#[derive(Clone, Debug)]
pub struct Step {
    form: &'static StepForm,
    arguments: Vec<Argument>,
    /// The words of `as = ".."`, which are for the last keys of the path and then the value.
    stated: Vec<(&'static str, Matching)>,
    operations: Vec<Operation>,
}

/// An argument that has been checked against its [`Parameter`].
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A path.
    Path(PathPattern),
    /// JSON.
    Value(Json),
    /// A string.
    Name(String),
}

impl Argument {
    /// Checks the argument of the step `step`.
    pub fn parse(step: &str, parameter: Parameter, json: &Json) -> Result<Argument, String> {
        let text = || json.as_str().ok_or("expected a string");
        match parameter {
            _ if holds_nul(json) => Err("PostgreSQL cannot store NUL; take it out".to_owned()),
            Parameter::Name => Ok(Argument::Name(text()?.to_owned())),
            Parameter::Path | Parameter::KeyPath => match PathPattern::parse(text()?)? {
                path if parameter == Parameter::KeyPath && path.split_last_key().is_none() => {
                    Err("this step works on a key, so the path cannot end in `[]`".to_owned())
                }
                path => Ok(Argument::Path(path)),
            },
            Parameter::Scalar if matches!(json, Json::Array(_) | Json::Object(_)) => Err(format!(
                "`{step}` takes a string, number, boolean or `null`; use `with` for more"
            )),
            Parameter::Value | Parameter::Scalar => Ok(Argument::Value(json.clone())),
        }
    }

    fn to_json(&self) -> Json {
        match self {
            Argument::Value(value) => value.clone(),
            other => other.to_string().into(),
        }
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Argument::Path(path) => path.fmt(f),
            Argument::Value(value) => value.fmt(f),
            Argument::Name(name) => name.fmt(f),
        }
    }
}

impl Step {
    /// A step of the form `name`. It is an error if a path would not read back as it is, as with a
    /// key that holds a dot.
    pub fn new(name: &str, arguments: Vec<Argument>) -> Result<Step, String> {
        let form = find_form(name)?;
        let reads_back = |((_, parameter), argument): (&(_, Parameter), &Argument)| {
            Argument::parse(name, *parameter, &argument.to_json()).as_ref() == Ok(argument)
        };
        if arguments.len() != form.parameters.len()
            || !form.parameters.iter().zip(&arguments).all(reads_back)
        {
            return Err(format!("write this as `{}`", form.example));
        }
        Step::lowered(form, arguments)
    }

    fn lowered(form: &'static StepForm, arguments: Vec<Argument>) -> Result<Step, String> {
        Ok(Step { form, operations: (form.lower)(&arguments)?, arguments, stated: Vec::new() })
    }

    /// The step `with = name`. Only the game has the `function`.
    pub fn hook(name: &str, function: Option<Hook>) -> Step {
        let operations = vec![Operation::Call { name: name.to_owned(), function }];
        Step {
            form: HOOK,
            arguments: vec![Argument::Name(name.to_owned())],
            stated: Vec::new(),
            operations,
        }
    }

    /// The same step with `as = words`.
    pub fn stating(mut self, words: &str) -> Result<Step, String> {
        let known = |word| Matching::WORDS.into_iter().find(|(own, _)| *own == word);
        let stated: Option<Vec<_>> = words.split('.').map(known).collect();
        self.stated = stated.ok_or_else(|| {
            format!(
                "expected exact, tag, variant, integer or field, found {}",
                excerpt(&words.into())
            )
        })?;
        resolve::apply_stated(&mut self)?;
        Ok(self)
    }

    /// Reads a step of a migration file.
    pub fn from_json(json: &Json) -> Result<Step, String> {
        let get = |key: &str| json.get(key).ok_or_else(|| format!("the step has no {key:?}"));
        let text =
            |key: &str| get(key)?.as_str().ok_or_else(|| format!("{key:?} must be a string"));
        let form = find_form(text("op")?)?;
        let arguments = form.parameters.iter().map(|(key, parameter)| {
            Argument::parse(form.name, *parameter, get(key)?)
                .map_err(|cause| format!("{key:?}: {cause}"))
        });
        let mut step = Step::lowered(form, arguments.collect::<Result<_, _>>()?)?;
        if json.get(MATCHING_KEY).is_some() {
            let words = text(MATCHING_KEY)?;
            step = step.stating(words).map_err(|cause| format!("{MATCHING_KEY:?}: {cause}"))?;
        }
        let known = step.to_json();
        match json.members().iter().find(|(key, _)| known.get(key).is_none()) {
            Some((key, _)) => Err(format!("this step takes no {key:?}")),
            None => Ok(step),
        }
    }

    /// The step as it is in a migration file.
    pub fn to_json(&self) -> Json {
        let arguments = self.arguments().map(|(key, argument)| (key, argument.to_json()));
        let stated = self.stated_words().map(|words| (MATCHING_KEY, words.into()));
        Json::object([("op", self.form.name.into())].into_iter().chain(arguments).chain(stated))
    }

    /// The step as it is written in `#[item(migrate(..))]`.
    pub fn to_rust(&self) -> String {
        if let Some(name) = self.hook_name() {
            return format!("with = {name}");
        }
        let arguments = self.arguments.iter().map(|argument| rust_json(&argument.to_json()));
        let stated = self.stated_words().map(|words| format!("{MATCHING_KEY} = {words:?}"));
        format!("{}({})", self.form.name, arguments.chain(stated).collect::<Vec<_>>().join(", "))
    }

    /// The step as a sentence, with each argument passed through `quote`.
    pub fn to_sentence(&self, quote: impl Fn(&str) -> String) -> String {
        let fill =
            |(index, part): (usize, &str)| match self.arguments().find(|(key, _)| *key == part) {
                Some((_, argument)) if index % 2 == 1 => quote(&argument.to_string()),
                _ => part.to_owned(),
            };
        self.form.sentence.split(['{', '}']).enumerate().map(fill).collect()
    }

    /// Whether both do the same. To state the matching, or to rename a function, changes nothing.
    pub fn is_same(&self, other: &Step) -> bool {
        self.form.name == other.form.name
            && (self.hook_name().is_some() || self.arguments == other.arguments)
    }

    /// The name of its function, if it is a hook.
    pub fn hook_name(&self) -> Option<&str> {
        self.operations.iter().find_map(|operation| match operation {
            Operation::Call { name, .. } => Some(name.as_str()),
            _ => None,
        })
    }

    /// What it is lowered to.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// Runs it on an entry's data. After an error `data` is half done.
    pub fn apply(&self, data: &mut Json) -> Result<(), Problem> {
        self.operations.iter().try_for_each(|operation| operation.apply(data))
    }

    fn arguments(&self) -> impl Iterator<Item = (&'static str, &Argument)> {
        self.form.parameters.iter().map(|(key, _)| *key).zip(&self.arguments)
    }

    fn stated_words(&self) -> Option<String> {
        let words: Vec<&str> = self.stated.iter().map(|(word, _)| *word).collect();
        (!words.is_empty()).then(|| words.join("."))
    }
}

fn find_form(name: &str) -> Result<&'static StepForm, String> {
    STEP_FORMS.iter().chain([HOOK]).find(|form| form.name == name).ok_or_else(|| {
        let names: Vec<&str> = STEP_FORMS.iter().map(|form| form.name).collect();
        format!("expected {} or {}, found {}", names.join(", "), HOOK.name, excerpt(&name.into()))
    })
}

fn holds_nul(json: &Json) -> bool {
    json.as_str().is_some_and(|text| text.contains('\0'))
        || json.elements().iter().any(holds_nul)
        || json.members().iter().any(|(key, value)| key.contains('\0') || holds_nul(value))
}

/// JSON with Rust's escapes in its strings.
fn rust_json(json: &Json) -> String {
    match json {
        Json::String(text) => format!("{text:?}"),
        Json::Array(elements) => {
            format!("[{}]", elements.iter().map(rust_json).collect::<Vec<_>>().join(", "))
        }
        Json::Object(members) => {
            let members: Vec<_> = members
                .iter()
                .map(|(key, value)| format!("{key:?}: {}", rust_json(value)))
                .collect();
            format!("{{{}}}", members.join(", "))
        }
        other => other.to_string(),
    }
}
