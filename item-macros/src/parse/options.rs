//! The options in `#[item(..)]`: which exist, where they go and how they are written.

use item_model::nearest;
use proc_macro2::Span;
use syn::{Attribute, Expr, Meta, Path, Type};

use super::setting::{Argument, Place, Setting, Settings};
use super::{serde_attributes, values};
use crate::errors::Errors;
use crate::model::{Limit, Name};

#[derive(Clone, Copy, PartialEq)]
enum Home {
    AnyType,
    Stored,
    Module,
    Struct,
    Enum,
    AnyField,
    NamedField,
    Variant,
}

#[derive(Clone, Copy)]
enum Form {
    Flag,
    Value,
    FlagOrValue,
    /// A list in parentheses. Such an option may be given several times.
    List,
}

struct Known {
    name: &'static str,
    home: Home,
    form: Form,
    example: &'static str,
}

const fn known(name: &'static str, home: Home, form: Form, example: &'static str) -> Known {
    Known { name, home, form, example }
}

const KNOWN: &[Known] = &[
    known("name", Home::AnyType, Form::Value, "name = \"Sword\""),
    known("crate", Home::AnyType, Form::Value, "crate = items"),
    known("version", Home::Stored, Form::Value, "version = 2"),
    known("migrate", Home::Stored, Form::List, "migrate(to = 2, remove(\"key\"))"),
    known("write", Home::Stored, Form::Value, "write = 1"),
    known("history", Home::Stored, Form::Value, "history = \"schemas\""),
    known("write_schema", Home::Stored, Form::Value, "write_schema = \"{..}\""),
    known("after_load", Home::Stored, Form::Value, "after_load = repair"),
    known("accessor", Home::Stored, Form::Value, "accessor = sword"),
    known("register", Home::Stored, Form::Value, "register = false"),
    known("visible", Home::Module, Form::Value, "visible = \"owner\""),
    known("default", Home::Struct, Form::Flag, "default"),
    known("unreal", Home::Struct, Form::Flag, "unreal"),
    known("tag", Home::Enum, Form::Value, "tag = \"kind\""),
    known("integer", Home::Enum, Form::Flag, "integer"),
    known("numbered", Home::Enum, Form::Flag, "numbered"),
    known("rename", Home::NamedField, Form::Value, "rename = \"key\""),
    known("default", Home::NamedField, Form::FlagOrValue, "default = 1"),
    known("omit_none", Home::NamedField, Form::Flag, "omit_none"),
    known("unit", Home::NamedField, Form::Value, "unit = \"ms\""),
    known("translate", Home::NamedField, Form::Flag, "translate"),
    known("skip", Home::NamedField, Form::Flag, "skip"),
    known("visible", Home::NamedField, Form::Value, "visible = \"owner\""),
    known("visible_if", Home::NamedField, Form::Value, "visible_if = is_revealed"),
    known("min", Home::AnyField, Form::Value, "min = 0"),
    known("max", Home::AnyField, Form::Value, "max = 10"),
    known("multiple_of", Home::AnyField, Form::Value, "multiple_of = 5"),
    known("min_len", Home::AnyField, Form::Value, "min_len = 1"),
    known("max_len", Home::AnyField, Form::Value, "max_len = 10"),
    known("pattern", Home::AnyField, Form::Value, "pattern = \"^[a-z]+$\""),
    known("via", Home::AnyField, Form::Value, "via = [f32; 3]"),
    known("raw_schema", Home::AnyField, Form::Value, "raw_schema = \"{..}\""),
    known("foreign", Home::AnyField, Form::Flag, "foreign"),
    known("rename", Home::Variant, Form::Value, "rename = \"Name\""),
];

impl Home {
    fn includes(self, place: Place) -> bool {
        match (self, place) {
            (Home::AnyType, Place::Type { .. })
            | (Home::AnyField, Place::Field { .. })
            | (Home::Variant, Place::Variant) => true,
            (Home::Stored, Place::Type { is_stored, .. }) => is_stored,
            (Home::Module, Place::Type { is_module, .. }) => is_module,
            (Home::Struct, Place::Type { has_keys, .. }) => has_keys,
            (Home::Enum, Place::Type { is_enum, .. }) => is_enum,
            (Home::NamedField, Place::Field { is_named }) => is_named,
            _ => false,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Home::AnyType => "a type",
            Home::Stored => "a type that derives `StateModule` or `Fragment`",
            Home::Module => "a type that derives `StateModule`",
            Home::Struct => "a struct with named fields",
            Home::Enum => "an enum",
            Home::AnyField => "a field",
            Home::NamedField => "a named field",
            Home::Variant => "a variant",
        }
    }
}

/// The options on one type, field or variant, without those that were reported as errors.
pub struct Options(Vec<Setting>);

impl Options {
    pub fn parse(attributes: &[Attribute], place: Place, errors: &mut Errors) -> Options {
        let mut options = Options(Vec::new());
        for attribute in attributes {
            if attribute.path().is_ident("serde") {
                serde_attributes::answer(attribute, place, errors);
            } else if !attribute.path().is_ident("item") {
                continue;
            } else if let Meta::List(list) = &attribute.meta {
                let settings = errors.keep(list.parse_args_with(Settings::parse_terminated));
                settings.into_iter().flatten().for_each(|one| options.add(one, place, errors));
            } else {
                errors.on(&attribute.meta, "write the options in parentheses: `#[item(..)]`");
            }
        }
        options
    }

    fn add(&mut self, setting: Setting, place: Place, errors: &mut Errors) {
        let name = &setting.name;
        let Some(known) = KNOWN.iter().find(|k| name == k.name && k.home.includes(place)) else {
            return errors.on(name, misplaced(&name.to_string(), place));
        };
        match (known.form, &setting.argument) {
            (Form::List, Argument::List(_)) => self.0.push(setting),
            (Form::List, _) => errors
                .on(name, format!("write `{name}` with parentheses, as in `{}`", known.example)),
            _ if self.find(known.name).is_some() => {
                errors.on(name, format!("`{name}` is given twice; remove one"));
            }
            (Form::Flag | Form::FlagOrValue, Argument::None)
            | (Form::Value | Form::FlagOrValue, Argument::Value(_) | Argument::Type(_)) => {
                self.0.push(setting)
            }
            (Form::Flag, _) => {
                errors.on(name, format!("`{name}` takes no value here; write `{name}` alone"))
            }
            _ => errors.on(name, format!("write `{name}` with a value, as in `{}`", known.example)),
        }
    }

    pub fn find(&self, name: &str) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.name == name)
    }

    pub fn all(&self) -> &[Setting] {
        &self.0
    }

    pub fn flag(&self, name: &str) -> Option<Span> {
        self.find(name).map(|setting| setting.name.span())
    }

    pub fn value(&self, name: &str) -> Option<&Expr> {
        if let Argument::Value(value) = &self.find(name)?.argument { Some(value) } else { None }
    }

    pub fn ty(&self, name: &str) -> Option<&Type> {
        if let Argument::Type(ty) = &self.find(name)?.argument { Some(ty) } else { None }
    }

    pub fn name(&self, option: &str, errors: &mut Errors) -> Option<Name> {
        values::string(self.value(option)?, errors)
    }

    pub fn path(&self, option: &str, errors: &mut Errors) -> Option<Path> {
        values::path(self.value(option)?, errors)
    }

    pub fn limit(&self, option: &str, errors: &mut Errors) -> Option<Limit> {
        let value = self.value(option)?;
        let value = match option {
            "pattern" => values::pattern(value, errors)?,
            "raw_schema" => values::string(value, errors).map(|_| value.clone())?,
            _ => values::limit(value, option.ends_with("_len"), errors)?,
        };
        Some(Limit { option: self.find(option)?.name.clone(), value })
    }
}

fn misplaced(name: &str, place: Place) -> String {
    let homes: Vec<&str> =
        KNOWN.iter().filter(|k| k.name == name).map(|k| k.home.words()).collect();
    let here = || KNOWN.iter().filter(|known| known.home.includes(place)).map(|known| known.name);
    match (name, place) {
        ("rename", Place::Type { .. }) => "a type is renamed with `name = \"..\"`".to_owned(),
        ("name", Place::Field { is_named: true } | Place::Variant) => {
            "a field or variant is renamed with `rename = \"..\"`".to_owned()
        }
        _ if !homes.is_empty() => format!("`{name}` belongs on {}", homes.join(" or ")),
        _ => match nearest(name, here()) {
            Some(nearest) => format!("unknown option `{name}`; did you mean `{nearest}`?"),
            None => {
                let all: Vec<String> = here().map(|name| format!("`{name}`")).collect();
                format!("unknown option `{name}`; here you can use {}", all.join(", "))
            }
        },
    }
}
