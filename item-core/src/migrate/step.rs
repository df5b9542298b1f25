//! Steps, and their form in a migration file.

use super::{Hook, Matching, Route};
use crate::json::{Json, excerpt};

/// The steps from version `to - 1` to `to`.
#[derive(Clone, Debug)]
pub struct Migration {
    pub to: u8,
    pub steps: Vec<Step>,
}

/// Every route but that of `Replace` ends in a key.
#[derive(Clone, Debug)]
pub enum Step {
    /// Both routes lie in the same list element.
    Rename {
        from: Route,
        to: Route,
    },
    Add {
        path: Route,
        value: Json,
    },
    /// Both values are scalars.
    Replace {
        path: Route,
        old: Json,
        new: Json,
        matching: Matching,
    },
    Remove {
        path: Route,
    },
    /// Only the game has the function.
    Hook {
        name: String,
        hook: Option<Hook>,
    },
}

impl Migration {
    /// The name of the first hook. Whatever works from files stops before such a migration.
    pub fn hook(&self) -> Option<&str> {
        self.steps.iter().find_map(|step| {
            if let Step::Hook { name, .. } = step { Some(name.as_str()) } else { None }
        })
    }

    pub fn to_json(&self) -> Json {
        Json::object([("steps", Json::array(self.steps.iter().map(Step::to_json)))])
    }
}

impl Step {
    pub fn to_json(&self) -> Json {
        let text = |route: &Route| Json::from(route.to_string());
        let (op, arguments) = match self {
            Step::Rename { from, to } => ("rename", vec![("from", text(from)), ("to", text(to))]),
            Step::Add { path, value } => {
                ("add", vec![("path", text(path)), ("value", value.clone())])
            }
            Step::Replace { path, old, new, .. } => {
                ("replace", vec![("path", text(path)), ("old", old.clone()), ("new", new.clone())])
            }
            Step::Remove { path } => ("remove", vec![("path", text(path))]),
            Step::Hook { name, .. } => ("hook", vec![("name", name.as_str().into())]),
        };
        Json::object([("op", op.into())].into_iter().chain(arguments))
    }

    pub fn from_json(json: &Json) -> Result<Step, String> {
        let any = |key: &str| json.get(key).ok_or_else(|| format!("the step has no {key:?}"));
        let text =
            |key: &str| any(key)?.as_str().ok_or_else(|| format!("{key:?} must be a string"));
        let value = |key: &str| match any(key)? {
            value if holds_nul(value) => {
                Err(format!("{key:?} holds NUL, which PostgreSQL cannot store"))
            }
            value => Ok(value.clone()),
        };
        let scalar = |key: &str| match value(key)? {
            Json::Array(_) | Json::Object(_) => {
                Err(format!("{key:?} must be a string, number, boolean or null"))
            }
            scalar => Ok(scalar),
        };
        let to_key = |key: &str| match Route::parse(text(key)?)? {
            route if route.split_last_key().is_none() => {
                Err(format!("{key:?} must end in a key, and not in `[]`"))
            }
            route => Ok(route),
        };
        let step = match text("op")? {
            "rename" => Step::Rename { from: to_key("from")?, to: to_key("to")? },
            "add" => Step::Add { path: to_key("path")?, value: value("value")? },
            "replace" => {
                let path = Route::parse(text("path")?)?;
                Step::Replace {
                    path,
                    old: scalar("old")?,
                    new: scalar("new")?,
                    matching: Matching::Exact,
                }
            }
            "remove" => Step::Remove { path: to_key("path")? },
            "hook" => Step::Hook { name: text("name")?.to_owned(), hook: None },
            other => {
                return Err(format!(
                    "expected rename, add, replace, remove or hook, found {}",
                    excerpt(&other.into())
                ));
            }
        };
        if let Step::Rename { from, to } = &step
            && from.split_at_element().0 != to.split_at_element().0
        {
            return Err("a key can move only within one list element".to_owned());
        }
        let known = step.to_json();
        match json.members().iter().find(|(key, _)| known.get(key).is_none()) {
            Some((key, _)) => Err(format!("this step takes no {key:?}")),
            None => Ok(step),
        }
    }

    /// The step as it is written in `#[item(migrate(..))]`.
    pub fn to_rust(&self) -> String {
        if let Step::Hook { name, .. } = self {
            return format!("with = {name}");
        }
        let json = self.to_json();
        let arguments: Vec<String> =
            json.members()[1..].iter().map(|(_, value)| rust_json(value)).collect();
        format!("{}({})", json.members()[0].1.as_str().unwrap_or_default(), arguments.join(", "))
    }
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
