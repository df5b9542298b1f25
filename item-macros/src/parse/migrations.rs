//! `migrate(to = N, ..)`.

use proc_macro2::{Span, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Ident, LitStr, Token};

use super::json::{JsonValue, quote};
use super::options::{Argument, Setting, Settings};
use super::values;
use crate::errors::{Errors, nearest};
use crate::model::{Migration, Step};

const STEPS: [(&str, &str); 6] = [
    ("to", "to = 2"),
    ("rename", r#"rename("old", "new")"#),
    ("add", r#"add("path", value)"#),
    ("replace", r#"replace("path", old, new)"#),
    ("remove", r#"remove("path")"#),
    ("with", "with = function"),
];

pub fn migration(option: &Ident, tokens: &TokenStream, errors: &mut Errors) -> Migration {
    let mut migration = Migration { to: None, span: option.span(), steps: Vec::new() };
    let Some(settings) = errors.keep(Settings::parse_terminated.parse2(tokens.clone())) else {
        return migration;
    };
    if settings.iter().filter(|setting| setting.name == "to").count() != 1 {
        errors
            .on(option, "say once which version these steps lead to, as in `migrate(to = 2, ..)`");
    }
    for Setting { name, argument } in &settings {
        let word = name.to_string();
        let Some((_, example)) = STEPS.iter().find(|(known, _)| *known == word) else {
            let advice = match nearest(&word, STEPS.iter().map(|(known, _)| *known)) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "there are `rename`, `add`, `replace`, `remove` and `with`".to_owned(),
            };
            errors.on(name, format!("unknown step `{name}`; {advice}"));
            continue;
        };
        let usage = Usage { span: name.span(), example };
        match (word.as_str(), argument) {
            ("to", Argument::Value(value)) => {
                (migration.to, migration.span) = (values::version(value, errors), value.span())
            }
            ("with", Argument::Value(value)) => {
                migration.steps.extend(values::path(value, errors).map(Step::Hook))
            }
            ("rename" | "add" | "replace" | "remove", Argument::List(tokens)) => {
                let step =
                    (|input: ParseStream<'_>| usage.step(&word, input)).parse2(tokens.clone());
                migration.steps.extend(errors.keep(step).map(Step::Data));
            }
            _ => drop(errors.keep::<()>(Err(usage.error()))),
        }
    }
    migration
}

struct Usage {
    span: Span,
    example: &'static str,
}

impl Usage {
    fn error(&self) -> syn::Error {
        syn::Error::new(self.span, format!("write this as `{}`", self.example))
    }

    /// The step as JSON, in the form of a migration file.
    fn step(&self, op: &str, input: ParseStream<'_>) -> syn::Result<String> {
        let comma = || {
            input
                .parse::<Token![,]>()
                .ok()
                .filter(|_| !input.is_empty())
                .ok_or_else(|| self.error())
        };
        let path = |must_end_in_key| {
            let path: LitStr = input.parse().map_err(|_| self.error())?;
            check_path(&path.value(), must_end_in_key)
                .map_err(|message| syn::Error::new(path.span(), message))?;
            Ok::<_, syn::Error>(path)
        };
        let scalar = || match (comma().map(|_| input.span())?, input.parse::<JsonValue>()?) {
            (_, value) if value.is_scalar() => Ok(value.0),
            (span, _) => Err(syn::Error::new(
                span,
                "`replace` takes a string, number, boolean or `null`; use `with` for more",
            )),
        };

        let first = path(op != "replace")?;
        let arguments = match op {
            "rename" => {
                let to = comma().and_then(|_| path(true))?;
                let element = |path: &LitStr| {
                    path.value().rsplit_once("[]").map(|(scope, _)| scope.to_owned())
                };
                if element(&first) != element(&to) {
                    let message = "a key can move only within one list element, so both paths must agree up to their last `[]`";
                    return Err(syn::Error::new(to.span(), message));
                }
                format!(r#""from":{},"to":{}"#, quote(&first)?, quote(&to)?)
            }
            "add" => format!(
                r#""path":{},"value":{}"#,
                quote(&first)?,
                comma().and_then(|_| input.parse::<JsonValue>())?.0
            ),
            "replace" => {
                format!(r#""path":{},"old":{},"new":{}"#, quote(&first)?, scalar()?, scalar()?)
            }
            _ => format!(r#""path":{}"#, quote(&first)?),
        };
        input.parse::<Option<Token![,]>>()?;
        if input.is_empty() {
            Ok(format!(r#"{{"op":"{op}",{arguments}}}"#))
        } else {
            Err(self.error())
        }
    }
}

fn check_path(path: &str, must_end_in_key: bool) -> Result<(), &'static str> {
    let keys: Vec<&str> = path.split('.').map(|part| part.trim_end_matches("[]")).collect();
    if keys.iter().any(|key| key.is_empty() || key.contains(['[', ']']))
        || keys.len() + path.matches("[]").count() > 100
    {
        Err(
            "a path is keys joined by dots, with `[]` for every element of a list, as in \"mods[].tier\"",
        )
    } else if keys[0].eq_ignore_ascii_case("schemaVersion") {
        Err("the version is stamped for you; remove this step")
    } else if must_end_in_key && path.ends_with("[]") {
        Err("this step works on a key, so the path cannot end in `[]`")
    } else {
        Ok(())
    }
}
