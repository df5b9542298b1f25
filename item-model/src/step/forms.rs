//! The steps that can be declared. Each is one row, which the derive, the migration file, generated
//! Rust and the reference page all work from.

use super::Argument::{self, Name, Path, Value};
use super::Options;
use crate::json::{Exact, Json};
use crate::plan::{
    Counting, Function, Matching, Operation, PathPattern, PatternSegment, Rounding, Target,
    part_key,
};

/// How one kind of step is written, and what it means.
#[derive(Debug)]
pub struct StepForm {
    /// Its name in an attribute, and its `op` in a file.
    pub name: &'static str,
    /// Its positional arguments in an attribute, each with its key in a file.
    pub parameters: &'static [(&'static str, Parameter)],
    /// The optional `key = value` arguments that may follow.
    pub options: &'static [(&'static str, Parameter)],
    /// An example attribute, for messages.
    pub example: &'static str,
    /// A sentence for the reference page, with each parameter in braces. Options follow it.
    pub sentence: &'static str,
    /// Its operations, before their matching is resolved.
    pub(super) lower: fn(&[Argument], &Options) -> Result<Vec<Operation>, String>,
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
    /// The name of a module or fragment.
    Type,
}

/// Every step but [`HOOK`].
pub const STEP_FORMS: &[StepForm] = &[
    StepForm {
        name: "rename",
        parameters: &[("from", Parameter::KeyPath), ("to", Parameter::KeyPath)],
        options: &[],
        example: r#"rename("old", "new")"#,
        sentence: "{from} becomes {to}",
        lower: |arguments, _| {
            let [Path(from), Path(to)] = arguments else { unreachable!("{CHECKED}") };
            if from.split_at_element().0 != to.split_at_element().0 {
                return Err("a key can move only within one element, so both paths must agree up to their last `[]` or `[*]`".to_owned());
            }
            Ok(vec![Operation::Move { from: from.clone(), to: Some(to.clone()) }])
        },
    },
    StepForm {
        name: "add",
        parameters: &[("path", Parameter::KeyPath), ("value", Parameter::Value)],
        options: &[],
        example: r#"add("path", value)"#,
        sentence: "{path} is added as {value}",
        lower: |arguments, _| {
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
        options: &[],
        example: r#"replace("path", old, new)"#,
        sentence: "in {path}, {old} becomes {new}",
        lower: |arguments, _| {
            let [Path(path), Value(old), Value(new)] = arguments else { unreachable!("{CHECKED}") };
            let (path, old, new) = (path.clone(), old.clone(), new.clone());
            Ok(vec![Operation::Replace { path, old, matching: Matching::Exact, new }])
        },
    },
    StepForm {
        name: "remove",
        parameters: &[("path", Parameter::KeyPath)],
        options: &[(RESTORE_KEY, Parameter::Value)],
        example: r#"remove("path")"#,
        sentence: "{path} is removed",
        lower: |arguments, _| {
            let [Path(path)] = arguments else { unreachable!("{CHECKED}") };
            Ok(vec![Operation::Move { from: path.clone(), to: None }])
        },
    },
    StepForm {
        name: "scale",
        parameters: &[("path", Parameter::Path), ("by", Parameter::Scalar)],
        options: &[("per", Parameter::Scalar), ("round", Parameter::Name)],
        example: r#"scale("path", 1000)"#,
        sentence: "{path} is multiplied by {by}",
        lower: |arguments, options| {
            let [Path(path), Value(by)] = arguments else { unreachable!("{CHECKED}") };
            let function = Function::Scale {
                by: factor(by).ok_or("the factor must be a positive number up to 1000000000, with at most six decimal places; `per` divides further")?,
                per: options.value("per").map_or(Some(1), divisor).ok_or("`per` must be a whole number from 1 to 1000000000")?,
                round: options.name("round").map(|word| one_of(word, Rounding::WORDS)).transpose()?,
            };
            Ok(vec![Operation::Compute { path: path.clone(), function }])
        },
    },
    StepForm {
        name: "convert",
        parameters: &[("path", Parameter::Path), ("to", Parameter::Name)],
        options: &[
            ("unit", Parameter::Name),
            ("round", Parameter::Name),
            ("otherwise", Parameter::Value),
        ],
        example: r#"convert("path", "string")"#,
        sentence: "{path} is converted to {to}",
        lower: |arguments, options| {
            let [Path(path), Name(to)] = arguments else { unreachable!("{CHECKED}") };
            let to = target(to, options)?;
            let function = Function::Convert { to, otherwise: options.value("otherwise").cloned() };
            Ok(vec![Operation::Compute { path: path.clone(), function }])
        },
    },
    StepForm {
        name: "was",
        parameters: &[("name", Parameter::Type)],
        options: &[],
        example: r#"was("OldName")"#,
        sentence: "its name was {name}",
        lower: |_, _| Ok(Vec::new()),
    },
    StepForm {
        name: "split",
        parameters: &[("path", Parameter::KeyPath), ("into", Parameter::Type)],
        options: &[],
        example: r#"split("path", "NewModule")"#,
        sentence: "{path} becomes the module {into}",
        lower: |arguments, _| {
            let [Path(path), Name(into)] = arguments else { unreachable!("{CHECKED}") };
            if !path.split_at_element().0.is_empty() {
                return Err(
                    "an item has one of each module, so the path cannot lead through a list or map"
                        .to_owned(),
                );
            }
            let to = PathPattern(vec![PatternSegment::Key(part_key(into))]);
            Ok(vec![Operation::Move { from: path.clone(), to: Some(to) }])
        },
    },
];

/// The option of `remove` that gives the key a value on the way down.
pub(super) const RESTORE_KEY: &str = "restore";
/// The option of [`HOOK`] that names its inverse.
pub const DOWN_KEY: &str = "down";

/// The most decimal places of a factor. More would not survive as a float literal in Rust.
const FACTOR_PLACES: i64 = 6;

fn factor(json: &Json) -> Option<Exact> {
    let Json::Number(text) = json else { return None };
    Some(Exact::new(text))
        .filter(|by| by.scaled(FACTOR_PLACES).is_some_and(|n| (1..=10_i128.pow(15)).contains(&n)))
}

fn divisor(json: &Json) -> Option<u64> {
    json.as_integer()?.try_into().ok().filter(|per| (1..=1_000_000_000).contains(per))
}

/// The target that `convert` calls `word`.
fn target(word: &str, options: &Options) -> Result<Target, String> {
    let round = options.name("round").map(|word| one_of(word, Rounding::WORDS)).transpose()?;
    let unit = options.name("unit");
    let counted = Target::counted(&Counting::new(unit.unwrap_or("s"), round)?);
    let find = |all: &[Target]| all.iter().find(|target| target.word() == word).cloned();
    match (find(&Target::PLAIN), find(&counted), unit) {
        (None, None, _) => {
            let others = counted.iter().filter(|target| target.range().is_none());
            let words = Target::PLAIN.map(|target| target.word()).into_iter();
            let words = words.chain(others.map(Target::word)).map(|word| format!("{word:?}"));
            Err(format!("expected one of {}, found {word:?}", Vec::from_iter(words).join(", ")))
        }
        (None, Some(_), None) => Err(format!(
            "{word:?} converts between a number and a time, so it needs a `unit`: {}",
            Counting::UNITS
        )),
        (_, Some(Target::Count(_, None)), _) if round.is_some() => {
            Err("a \"number\" keeps its fraction; to round it, convert to \"integer\"".to_owned())
        }
        (_, Some(target), Some(_)) => Ok(target),
        (Some(target), _, None) if round.is_none() => Ok(target),
        _ => Err("`unit` is for a conversion between a number and a time, and `round` needs it"
            .to_owned()),
    }
}

fn one_of<T, const N: usize>(word: &str, known: [(&str, T); N]) -> Result<T, String> {
    let words = known.each_ref().map(|(own, _)| format!("{own:?}")).join(", ");
    let found = known.into_iter().find(|(own, _)| *own == word);
    found.map(|(_, value)| value).ok_or_else(|| format!("expected one of {words}, found {word:?}"))
}

/// A function of the game's, which an attribute writes as `with = function`.
pub const HOOK: &StepForm = &StepForm {
    name: "hook",
    parameters: &[("name", Parameter::Name)],
    options: &[(DOWN_KEY, Parameter::Name)],
    example: "with = function",
    sentence: "the game runs its function {name}",
    lower: |arguments, _| {
        let [Name(name)] = arguments else { unreachable!("{CHECKED}") };
        Ok(vec![Operation::Call { at: Vec::new(), name: name.clone(), function: None }])
    },
};

const CHECKED: &str = "the arguments have been checked against the parameters";
