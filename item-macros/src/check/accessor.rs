//! Accessors that could never be called.

use item_model::{Role, can_name_accessor, is_taken_accessor};

use crate::errors::Errors;
use crate::model::{Container, Derive};

pub fn check(container: &mut Container, errors: &mut Errors) {
    let role = if container.derive == Derive::StateModule { Role::Module } else { Role::Fragment };
    let Some(stored) = &mut container.stored else { return };
    let Some(accessor) = &stored.accessor else { return };
    let name = accessor.text.as_str();

    let problem = if is_taken_accessor(name, role) {
        format!("the accessor `{name}` would clash with the library's own method")
    } else if !can_name_accessor(name)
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
