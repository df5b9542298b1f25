//! Accessors that could never be called.

use crate::errors::Errors;
use crate::model::{Container, Derive};

/// The methods of both kinds of list, of `Item` and of `Definition`, with those of the prelude's
/// traits. An inherent method beats an accessor without a word, so a method that is added to one of
/// these types must take its name from here.
const SHARED: &[&str] = &[
    "add",
    "add_default",
    "borrow",
    "by_name",
    "clone",
    "clone_from",
    "clone_into",
    "discard_held",
    "eq",
    "fmt",
    "get",
    "has",
    "held",
    "into",
    "is_empty",
    "iter",
    "len",
    "ne",
    "remove",
    "serialize",
    "to_entries",
    "to_json",
    "to_owned",
    "try_get",
    "try_into",
    "type_id",
];

const MODULES: &[&str] = &[
    "add_tag",
    "container",
    "copy_as",
    "count",
    "definition",
    "dirty_marks",
    "equipment_state",
    "handle",
    "inner_container",
    "mark_modules_dirty",
    "modules",
    "number",
    "numbers",
    "remove_number",
    "remove_tag",
    "revision",
    "set_count",
    "set_definition",
    "set_modules",
    "set_number",
    "slot",
    "stacks_with",
    "stance",
    "tags",
];

const FRAGMENTS: &[&str] = &["fragments", "id"];

/// The keywords that not even `r#` makes a name of.
const UNUSABLE: &[&str] = &["crate", "self", "super"];

/// Every name that an accessor of a module or of a fragment cannot have.
pub fn taken() -> impl Iterator<Item = &'static str> {
    [SHARED, MODULES, FRAGMENTS, UNUSABLE, &["get_mut"]].into_iter().flatten().copied()
}

pub fn check(container: &mut Container, errors: &mut Errors) {
    let own = if container.derive == Derive::StateModule { MODULES } else { FRAGMENTS };
    let Some(stored) = &mut container.stored else { return };
    let Some(accessor) = &stored.accessor else { return };
    let name = accessor.text.as_str();

    let problem = if SHARED.contains(&name) || own.contains(&name) || name == "get_mut" {
        format!("the accessor `{name}` would be hidden by the library's own method")
    } else if UNUSABLE.contains(&name)
        || syn::parse_str::<syn::Ident>(&format!("r#{name}")).is_err()
    {
        format!("`{name}` cannot be the name of an accessor")
    } else {
        return;
    };
    let advice = "name it with `#[item(accessor = other_name)]`, or do without with `#[item(accessor = false)]`";
    errors.at(accessor.span, format!("{problem}; {advice}"));
    stored.accessor = None;
}
