//! Field types that syntax alone rules out, and for which there is particular advice. The compiler
//! checks the rest, by trait.

use item_model::Shape;
use syn::{GenericArgument, PathArguments, Type};

use crate::errors::Errors;
use crate::model::{bare, last_name};

const BEHAVIOUR: &str = "an item holds data, not behaviour; store an enum or a tag that names the behaviour, and act on it in a system";

/// Reports the first part of `ty` that cannot be saved, and tells whether there was none.
pub fn check(ty: &Type, errors: &mut Errors) -> bool {
    let advice = match bare(ty) {
        Type::FnPtr(_) | Type::TraitObject(_) | Type::ImplTrait(_) => BEHAVIOUR,
        Type::Reference(_) | Type::Ptr(_) => {
            "a reference cannot be loaded; own the value, or store a `Handle` or `DefinitionId`"
        }
        Type::Slice(_) => "a slice cannot be loaded; use a `Vec`",
        Type::Tuple(tuple) if (1..=Shape::MAX_TUPLE).contains(&tuple.elems.len()) => {
            return tuple.elems.iter().all(|ty| check(ty, errors));
        }
        Type::Tuple(_) => "a tuple has 1 to 12 elements; use a struct that derives `ItemData`",
        Type::Array(array) => return check(&array.elem, errors),
        Type::Path(path) => match last_name(ty).unwrap_or_default().as_str() {
            "u128" | "i128" => {
                "an integer can have 64 bits at most; use a `String`, or a `Uuid` for an id"
            }
            _ => return path.path.segments.iter().all(|part| arguments(&part.arguments, errors)),
        },
        _ => return true,
    };
    errors.on(bare(ty), advice);
    false
}

fn arguments(arguments: &PathArguments, errors: &mut Errors) -> bool {
    let PathArguments::AngleBracketed(list) = arguments else { return true };
    list.args.iter().all(|argument| match argument {
        GenericArgument::Type(ty) => check(ty, errors),
        _ => true,
    })
}
