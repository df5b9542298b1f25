//! Types, and a reader and writer of lists, for System.Text.Json on .NET 8 and later.
//!
//! The code that is the same for every contract is in `templates`. It lives in a namespace of its
//! own with its `using` lines inside, where no name from the contract can hide one that it uses.

mod catalog;
mod names;
mod occasions;
mod shapes;
mod text;
mod types;
mod values;

use item_model::{MAX_BYTES, MAX_DEPTH, MAX_ENTRIES};

use self::names::Names;
use super::Generated;
use crate::names::model::Model;
use crate::rules::{MAX_CHARACTERS, MAX_ROUNDS};
use crate::{Contract, Error};

const PUBLIC: &[(&str, &str)] =
    &templates!(".cs": "ItemData", "ModuleEntry", "ModuleList", "ModuleList.Clients", "Tag");

const INTERNAL: &[(&str, &str)] = &templates!(
    ".cs": "Automaton", "Conversions", "Converter", "Decoding", "Downgrade", "Edits", "Envelope",
    "ExactNumber", "Functions", "Hooks", "Json", "KeyPattern", "Lineages", "ListConverters",
    "ListReader", "ListWriter", "Merger", "ModuleType", "Nearest", "Node", "Operation", "Pairing", "RuleContext",
    "RuleExpression", "RuleValue", "Rules", "Shape", "Shape.Collections", "Shape.Enums",
    "Shape.Numbers", "Shape.Records", "Shape.Respelled", "Shape.Strings", "Shape.Times", "Spelling",
    "Tree", "UnknownKeys", "View", "Walk"
);

/// Only for a contract that has a foreign type.
const FOREIGN: &[(&str, &str)] = &templates!(".cs": "Shape.Foreign");

/// The files of one namespace, to compile as part of any project.
///
/// # Errors
///
/// If `namespace` is not one that the code can have, or a foreign schema has a rule that the
/// reader would not enforce.
pub fn csharp(contract: &Contract, namespace: &str) -> Result<Generated, Error> {
    names::check_namespace(namespace)?;
    let model = Model::new(contract);
    let names = Names::new(&model, namespace);

    let mut files = Generated::new("csharp", ("// ", ""));
    // The compiler turns nullable annotations off in a `.g.cs` file, so each file turns them on.
    let mut add = |name: &str, text: &str| {
        files.add(&format!("{name}.g.cs"), &format!("#nullable enable\n\n{text}"));
    };
    add("Types", &types::file(&model, &names));
    add("Serialization.Contract", &shapes::file(contract, &model, &names)?);
    if let Some(text) = occasions::file(contract, &model, &names) {
        add("Occasions", &text);
    }
    if let Some(text) = catalog::file(&model, &names) {
        add("Catalog", &text);
    }

    let mut layouts = model.stored.iter().flat_map(|history| history.versions.values());
    let mut known = contract.builds.iter().flat_map(|build| &build.modules);
    let has_foreign =
        layouts.any(|layout| layout.has_foreign()) || known.any(|one| one.layout.has_foreign());
    let foreign = if has_foreign { FOREIGN } else { &[] };
    for (name, template) in PUBLIC {
        add(name, &fill(template, namespace));
    }
    for (name, template) in INTERNAL.iter().chain(foreign) {
        add(&format!("Serialization.{name}"), &fill(template, namespace));
    }
    Ok(files)
}

fn fill(template: &str, namespace: &str) -> String {
    template
        .replace("__MaxBytes__", &format!("{} * 1024 * 1024", MAX_BYTES >> 20))
        .replace("__MaxEntries__", &MAX_ENTRIES.to_string())
        .replace("__MaxDepth__", &MAX_DEPTH.to_string())
        .replace("__MaxRounds__", &MAX_ROUNDS.to_string())
        .replace("__MaxCharacters__", &MAX_CHARACTERS.to_string())
        .replace("__Namespace__", namespace)
}
