//! The names that a generated accessor cannot have. The derive refuses them, and generated Rust avoids them.

use crate::format::Role;

/// The methods of both kinds of list, of `Item` and of `Definition`, with those of the prelude's
/// traits. An inherent method silently hides an accessor, so list each method that is added to these types.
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
    "get_mut",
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
    "unreadable",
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

/// The methods of the inventory's `ItemExt`, which would make an accessor of the same name ambiguous. `durability` is
/// left out, since the inventory's `Durability` fragment already takes that name.
const OF_THE_INVENTORY: &[&str] =
    &["charges_left", "display_name", "is_broken", "matches", "max_stack", "unit_weight"];

const FRAGMENTS: &[&str] = &["fragments", "id"];

/// The keywords that cannot be raw identifiers.
const UNUSABLE: &[&str] = &["crate", "self", "super"];

/// Every name that an accessor of a module or of a fragment cannot have.
pub fn taken_accessors() -> impl Iterator<Item = &'static str> {
    [SHARED, MODULES, OF_THE_INVENTORY, FRAGMENTS, UNUSABLE].into_iter().flatten().copied()
}

/// Whether a method of the library would hide an accessor of this name.
pub fn is_taken_accessor(name: &str, role: Role) -> bool {
    let own = if role == Role::Module { [MODULES, OF_THE_INVENTORY] } else { [FRAGMENTS, &[]] };
    SHARED.contains(&name) || own.iter().any(|names| names.contains(&name))
}

/// Whether this word can be a method's name, with `r#` if need be.
pub fn can_name_accessor(name: &str) -> bool {
    !UNUSABLE.contains(&name)
}
