//! `migrate(to = N, ..)`.

use item_model::{DOWN_KEY, HOOK, Json, MATCHING_KEY, Parameter, STEP_FORMS, StepForm, nearest};
use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Ident, LitStr, Token};

use super::json::{JsonValue, is_placeholder};
use super::setting::{Argument, Setting, Settings};
use super::values;
use crate::errors::Errors;
use crate::model::{Migration, Step};

const DOWN_EXAMPLE: &str = "with = function, down = inverse";

/// The name and an example of each setting that `migrate` takes.
fn settings_known() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
    let steps = STEP_FORMS.iter().map(|form| (form.name, form.example));
    [("to", "to = 2")]
        .into_iter()
        .chain(steps)
        .chain([("with", HOOK.example), (DOWN_KEY, DOWN_EXAMPLE)])
}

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
        let Some((_, example)) = settings_known().find(|(known, _)| *known == word) else {
            let advice = match nearest(&word, settings_known().map(|(known, _)| known)) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => {
                    let names: Vec<String> =
                        STEP_FORMS.iter().map(|form| format!("`{}`", form.name)).collect();
                    format!("there are {} and `with`", names.join(", "))
                }
            };
            errors.on(name, format!("unknown step `{name}`; {advice}"));
            continue;
        };
        let usage = Usage { span: name.span(), example };
        let form = STEP_FORMS.iter().find(|form| form.name == word);
        match (word.as_str(), form, argument) {
            ("to", _, Argument::Value(value)) => {
                (migration.to, migration.span) = (values::version(value, errors), value.span())
            }
            ("with", _, Argument::Value(value)) => migration
                .steps
                .extend(values::path(value, errors).map(|up| Step::Hook { up, down: None })),
            (DOWN_KEY, _, Argument::Value(value)) => match migration.steps.last_mut() {
                Some(Step::Hook { down: down @ None, .. }) => *down = values::path(value, errors),
                _ => errors.add(usage.error()),
            },
            (_, Some(form), Argument::List(tokens)) => {
                let step =
                    (|input: ParseStream<'_>| usage.step(form, input)).parse2(tokens.clone());
                migration
                    .steps
                    .extend(errors.keep(step).map(|step| Step::Data(Box::new(step), name.span())));
            }
            _ => errors.add(usage.error()),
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

    fn step(&self, form: &StepForm, input: ParseStream<'_>) -> syn::Result<item_model::Step> {
        let (mut arguments, mut last) = (Vec::new(), self.span);
        for (_, parameter) in form.parameters {
            let is_path = matches!(parameter, Parameter::Path | Parameter::KeyPath);
            if input.is_empty() || is_path && !input.peek(LitStr) && !is_placeholder(input) {
                return Err(self.error());
            }
            last = input.span();
            let at = |message| syn::Error::new(last, message);
            let json = json(input)?;
            item_model::Argument::parse(form.name, *parameter, &json).map_err(at)?;
            arguments.push(json);
            if !input.is_empty() {
                input.parse::<Token![,]>().map_err(|_| self.error())?;
            }
        }
        let keys = form.parameters.iter().map(|(key, _)| *key);
        let mut written =
            Json::object([("op", form.name.into())].into_iter().chain(keys.zip(arguments)));
        // A step may lack an option that follows. An error is shown at the argument with which it arose.
        let mut step = item_model::Step::from_json(&written).map_err(|message| (last, message));
        let mut given = Vec::new();
        while !input.is_empty() {
            let key =
                input.call(Ident::parse_any).ok().filter(|_| input.parse::<Token![=]>().is_ok());
            let key = key.ok_or_else(|| self.error())?;
            let known: Vec<&str> =
                form.options.iter().map(|(own, _)| *own).chain([MATCHING_KEY]).collect();
            if !known.iter().any(|own| key == own) || given.contains(&key) {
                let message =
                    format!("`{}` takes each of these once: `{}`", form.name, known.join("`, `"));
                return Err(syn::Error::new(key.span(), message));
            }
            let (span, value) = (input.span(), json(input)?);
            written.set(&key.to_string(), value);
            step = item_model::Step::from_json(&written).map_err(|message| match step {
                Err(earlier) if earlier.1 == message => earlier,
                _ => (span, message),
            });
            given.push(key);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        step.map_err(|(span, message)| syn::Error::new(span, message))
    }
}

fn json(input: ParseStream<'_>) -> syn::Result<Json> {
    let span = input.span();
    Json::parse(&input.parse::<JsonValue>()?.0).map_err(|error| syn::Error::new(span, error))
}
