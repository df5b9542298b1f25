//! The reader of `catalog.json`.

use item_model::{Role, Scope};

use super::names::Names;
use super::text::literal;
use crate::names::csharp::type_names;
use crate::names::model::Model;

/// `None` if the contract has no fragment.
pub(super) fn file(model: &Model<'_>, names: &Names<'_>) -> Option<String> {
    let fragments =
        model.stored.iter().filter(|history| history.role == Role::Fragment).map(|history| {
            let (name, class) = (literal(&history.name), names.identifier(&history.name));
            format!(
                "        [{name}] = ({}, typeof(global::{}.{class})),\n",
                history.latest().0,
                names.namespace
            )
        });
    let fragments = Some(String::from_iter(fragments)).filter(|rows| !rows.is_empty())?;
    // The contract's own types keep their names.
    let mut scope = Scope::new(type_names(model).values().map(String::as_str));
    let template = super::fill(include_str!("templates/Catalog.cs"), names.namespace);
    let template = template
        .replace("__Catalog__", &scope.claim("ItemCatalog"))
        .replace("__Definition__", &scope.claim("ItemDefinition"));
    Some(template.replace("__Fragments__\n", &fragments))
}
