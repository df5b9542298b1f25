//! Field types that syntax alone rules out, and for which there is particular advice. The compiler
//! judges the rest, by trait.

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
        Type::Tuple(_) => {
            "a tuple has no keys to query; use a struct that derives `ItemData`, or an array"
        }
        Type::Array(array) => return check(&array.elem, errors),
        Type::Path(path) => match last_name(ty).unwrap_or_default().as_str() {
            "usize" | "isize" => {
                "this integer's size depends on the platform; use one such as `u32` or `i64`"
            }
            "u128" | "i128" => {
                "an integer can have 64 bits at most; use a `String`, or `unreal::Guid` for an id"
            }
            "char" | "str" => "use a `String` here",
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
