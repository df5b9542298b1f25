//! Steps as people declare them. Each is sugar for a few [`Operation`]s.

mod forms;
mod resolve;

use std::fmt;

use self::forms::RESTORE_KEY;
pub use self::forms::{DOWN_KEY, HOOK, Parameter, STEP_FORMS, StepForm};
pub(crate) use self::resolve::shape_at;
pub use self::resolve::{
    Unstated, resolve_in_contract, resolve_in_game, unstated_matchings, with_statements,
};
use crate::json::{Json, excerpt};
use crate::names::error_in_name;
use crate::plan::{Callback, Hook, Operation, PathPattern};
use crate::problem::Problem;

/// The key and option by which a step states its matching.
pub const MATCHING_KEY: &str = "as";

/// In an attribute, stands for an argument that a printed fix leaves to a person.
pub const PLACEHOLDER: &str = "TODO";

/// In a migration file, the only key of the object that stands for such an argument.
const PLACEHOLDER_KEY: &str = "$todo";

/// Why a step with a placeholder is refused.
pub const UNFILLED: &str = "fill in this placeholder; the check cannot know the value, and printed the choices below its fix";

/// The steps from version `to - 1` to `to`.
#[derive(Clone, Debug)]
pub struct Migration {
    /// The version that it leads to.
    pub to: u8,
    /// In the order they run.
    pub steps: Vec<Step>,
}

impl Migration {
    /// The name of the first hook. Tools cannot run a hook, so they stop before such a migration.
    pub fn hook(&self) -> Option<&str> {
        self.steps.iter().find_map(Step::hook_name)
    }

    /// The name that the type had before this migration, if this migration renames it.
    pub fn former_name(&self) -> Option<&str> {
        self.steps.iter().find_map(Step::former_name)
    }

    /// The modules that it splits off.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(Step::part)
    }

    /// The operations that its steps run.
    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.steps.iter().flat_map(Step::plan)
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
    options: Options,
    /// The words of `as = ".."`, which apply to the last keys of the path and then to the value.
    stated: Option<String>,
    /// Operations that run first, to put values in canonical spelling.
    prelude: Vec<Operation>,
    operations: Vec<Operation>,
    /// The inverse of a hook. Only the game has it.
    down: Option<Callback>,
}

/// The options that a step was given, in the order of its form.
#[derive(Clone, Debug, Default, PartialEq)]
struct Options(Vec<(&'static str, Argument)>);

impl Options {
    fn value(&self, key: &str) -> Option<&Json> {
        self.0.iter().find_map(|option| match option {
            (own, Argument::Value(value)) if *own == key => Some(value),
            _ => None,
        })
    }

    fn name(&self, key: &str) -> Option<&str> {
        self.0.iter().find_map(|option| match option {
            (own, Argument::Name(name)) if *own == key => Some(name.as_str()),
            _ => None,
        })
    }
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
            _ if *json == placeholder() => Err(UNFILLED.to_owned()),
            _ if holds_nul(json) => Err("PostgreSQL cannot store NUL; take it out".to_owned()),
            Parameter::Name => Ok(Argument::Name(text()?.to_owned())),
            Parameter::Type => match error_in_name(text()?) {
                Some(cause) => Err(cause),
                None => Ok(Argument::Name(text()?.to_owned())),
            },
            Parameter::Path | Parameter::KeyPath => match PathPattern::parse(text()?)? {
                path if parameter == Parameter::KeyPath && path.split_last_key().is_none() => {
                    Err("this step works on a key, so the path cannot end in `[]` or `[*]`"
                        .to_owned())
                }
                path => Ok(Argument::Path(path)),
            },
            Parameter::Scalar if matches!(json, Json::Array(_) | Json::Object(_)) => Err(format!(
                "`{step}` takes a string, number, boolean or `null`; a list or an object needs a function in the game"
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
    /// A step of the form `name`, with no options.
    pub fn new(name: &str, arguments: impl IntoIterator<Item = Json>) -> Result<Step, String> {
        let keys = find_form(name)?.parameters.iter().map(|(key, _)| *key);
        Step::from_json(&Json::object([("op", name.into())].into_iter().chain(keys.zip(arguments))))
    }

    /// The same step with the option `key = value`, which may be `as`.
    pub fn with(&self, key: &str, value: impl Into<Json>) -> Result<Step, String> {
        let mut json = self.to_json();
        json.set(key, value);
        Step::from_json(&json)
    }

    /// The step `with = name`. Only the game has the `function`.
    pub fn hook(name: &str, function: Option<Hook>) -> Step {
        Step {
            form: HOOK,
            arguments: vec![Argument::Name(name.to_owned())],
            options: Options::default(),
            stated: None,
            prelude: Vec::new(),
            operations: vec![Operation::Call {
                at: Vec::new(),
                name: name.to_owned(),
                function: function.map(Callback::new),
            }],
            down: None,
        }
    }

    /// A hook with `down = name`.
    #[must_use]
    pub fn with_down(self, name: &str, function: Hook) -> Step {
        let options = Options(vec![(DOWN_KEY, Argument::Name(name.to_owned()))]);
        Step { options, down: Some(Callback::new(function)), ..self }
    }

    /// Gives the hook or the `down` of that name its function, if it has none. It tells whether it did.
    pub fn supply(&mut self, name: &str, callback: &Callback) -> bool {
        let is_down = self.down_name() == Some(name);
        let up = self.operations.iter_mut().filter_map(|operation| match operation {
            Operation::Call { name: own, function, .. } if own == name => Some(function),
            _ => None,
        });
        let free = up.chain(is_down.then_some(&mut self.down)).filter(|slot| slot.is_none());
        free.map(|slot| *slot = Some(callback.clone())).count() > 0
    }

    /// Its name in an attribute.
    pub fn name(&self) -> &'static str {
        self.form.name
    }

    /// Reads a step of a migration file.
    pub fn from_json(json: &Json) -> Result<Step, String> {
        let get = |key: &str| json.get(key).ok_or_else(|| format!("the step has no {key:?}"));
        let text =
            |key: &str| get(key)?.as_str().ok_or_else(|| format!("{key:?} must be a string"));
        let form = find_form(text("op")?)?;
        let parse = |(key, parameter): &(&'static str, Parameter)| {
            Argument::parse(form.name, *parameter, get(key)?)
                .map_err(|cause| format!("{key:?}: {cause}"))
        };
        let arguments: Vec<Argument> =
            form.parameters.iter().map(parse).collect::<Result<_, _>>()?;
        let given = form.options.iter().filter(|(key, _)| json.get(key).is_some());
        let options = Options(
            given.map(|option| Ok((option.0, parse(option)?))).collect::<Result<_, String>>()?,
        );
        let stated =
            json.get(MATCHING_KEY).map(|_| text(MATCHING_KEY)).transpose()?.map(str::to_owned);
        let operations = (form.lower)(&arguments, &options)?;
        let mut step =
            Step { form, arguments, options, stated, prelude: Vec::new(), operations, down: None };
        resolve::apply_stated(&mut step)?;
        let known = step.to_json();
        match json.members().iter().find(|(key, _)| known.get(key).is_none()) {
            Some((key, _)) => Err(format!("this step takes no {key:?}")),
            None => Ok(step),
        }
    }

    /// The step as it is in a migration file.
    pub fn to_json(&self) -> Json {
        let arguments = self.arguments().map(|(key, argument)| (key, argument.to_json()));
        let options = self.options.0.iter().map(|(key, argument)| (*key, argument.to_json()));
        let stated = self.stated.as_deref().map(|words| (MATCHING_KEY, words.into()));
        let op = [("op", self.form.name.into())].into_iter();
        Json::object(op.chain(arguments).chain(options).chain(stated))
    }

    /// The step as it is written in `#[item(migrate(..))]`.
    pub fn to_rust(&self) -> String {
        if let Some(name) = self.hook_name() {
            let down = self.down_name().map(|down| format!(", {DOWN_KEY} = {down}"));
            return format!("with = {name}{}", down.unwrap_or_default());
        }
        self.rust_call(&self.to_json())
    }

    /// The step in an attribute and in a file, with a placeholder for each argument or option in `keys`.
    pub fn with_placeholders(&self, keys: &[&str]) -> (String, Json) {
        let mut json = self.to_json();
        for key in keys {
            json.set(key, placeholder());
        }
        (self.rust_call(&json), json)
    }

    /// The step in an attribute, with the arguments and options that `json` has after its `op`.
    fn rust_call(&self, json: &Json) -> String {
        let parts = json.members().iter().skip(1).enumerate().map(|(index, (key, value))| {
            let value =
                if *value == placeholder() { PLACEHOLDER.to_owned() } else { rust_json(value) };
            if index < self.arguments.len() { value } else { format!("{key} = {value}") }
        });
        format!("{}({})", self.form.name, parts.collect::<Vec<_>>().join(", "))
    }

    /// The step as a sentence, with each argument passed through `quote`.
    pub fn to_sentence(&self, quote: impl Fn(&str) -> String) -> String {
        let fill =
            |(index, part): (usize, &str)| match self.arguments().find(|(key, _)| *key == part) {
                Some((_, argument)) if index % 2 == 1 => quote(&argument.to_string()),
                _ => part.to_owned(),
            };
        let options = self
            .options
            .0
            .iter()
            .map(|(key, value)| format!(", {key} {}", quote(&value.to_string())));
        self.form.sentence.split(['{', '}']).enumerate().map(fill).chain(options).collect()
    }

    /// Whether both steps do the same when migrating up. `as`, `restore`, `down` and the name of a hook do not count.
    pub fn is_same(&self, other: &Step) -> bool {
        let options = |step: &Step| -> Vec<_> {
            step.options.0.iter().filter(|(key, _)| *key != RESTORE_KEY).cloned().collect()
        };
        self.form.name == other.form.name
            && (self.hook_name().is_some()
                || (&self.arguments, options(self)) == (&other.arguments, options(other)))
    }

    /// The name that `was` gives.
    pub fn former_name(&self) -> Option<&str> {
        self.type_name("name")
    }

    /// The module that `split` makes.
    pub fn part(&self) -> Option<&str> {
        self.type_name("into")
    }

    fn type_name(&self, key: &str) -> Option<&str> {
        let at = self.form.parameters.iter().position(|own| *own == (key, Parameter::Type))?;
        if let Argument::Name(name) = &self.arguments[at] { Some(name) } else { None }
    }

    /// The name of a hook's inverse.
    pub fn down_name(&self) -> Option<&str> {
        self.options.name(DOWN_KEY)
    }

    /// The inverse that the step declares: a call of `down`, or filling in the `restore` value.
    pub(crate) fn declared_inverse(&self) -> Option<Operation> {
        if let Some(name) = self.down_name() {
            return Some(Operation::Call {
                at: Vec::new(),
                name: name.to_owned(),
                function: self.down.clone(),
            });
        }
        let (value, path) = (self.options.value(RESTORE_KEY)?, self.operations.first()?.path()?);
        Some(Operation::Fill { path: path.clone(), value: value.clone() })
    }

    /// The name of its function, if it is a hook.
    pub fn hook_name(&self) -> Option<&str> {
        self.operations.iter().find_map(|operation| match operation {
            Operation::Call { name, .. } => Some(name.as_str()),
            _ => None,
        })
    }

    /// The operations that the step is lowered to.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    /// All that a runtime runs for the step: its prelude, and then its operations.
    pub fn plan(&self) -> impl Iterator<Item = &Operation> {
        self.prelude.iter().chain(&self.operations)
    }

    /// Runs the step on an entry's data. After an error, `data` may be partly changed.
    pub fn apply(&self, data: &mut Json) -> Result<(), Problem> {
        self.plan().try_for_each(|operation| operation.apply(data))
    }

    fn arguments(&self) -> impl Iterator<Item = (&'static str, &Argument)> {
        self.form.parameters.iter().map(|(key, _)| *key).zip(&self.arguments)
    }
}

fn placeholder() -> Json {
    Json::object([(PLACEHOLDER_KEY, true.into())])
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
