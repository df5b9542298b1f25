//! The members whose JSON the converter cannot write and read back as the contract has it.

use item_model::{Shape, Text};

use super::declarations::Declarations;
use super::members::{Property, Type};
use crate::unreal::{OPTIONAL_GUARD, OPTIONAL_GUARD_HEADER, meta};

/// Refuses a property of a type that does not survive the converter. The error says what to write.
pub(super) fn verify_type(declarations: &Declarations, property: &Property) -> Result<(), String> {
    let Property { name, ty, specifiers, .. } = property;
    if let ("TOptional", [inner]) = (ty.name.as_str(), &ty.arguments[..]) {
        if inner.is_container() {
            return Err(format!(
                "the converter cannot read {name} back, since it is a TOptional of a container; \
                use the container alone, with `meta=({})` if the key can be missing",
                meta::OMIT_NONE
            ));
        } else if !declarations.needs_optionals {
            return Err(format!(
                "up to Unreal 5.6 the converter writes the TOptional {name} as \"(5)\" or \"()\", and cannot read 5; \
                use a plain value and a bool. With 5.8 or later, include \"{OPTIONAL_GUARD_HEADER}\" and add `{OPTIONAL_GUARD}`"
            ));
        }
    }
    let mut types = [ty].into_iter().chain(&ty.arguments);
    match types.find(|ty| declarations.flag_enums.contains(&ty.name)) {
        Some(Type { name: flags, .. }) if specifiers.get(meta::ONE_FLAG).is_none() => Err(format!(
            "the converter writes a combination of {flags} as \"\", and cannot read that; make {name} an integer \
            with `meta=(Bitmask, BitmaskEnum=..)`, or if it never holds a combination, add `meta=({})`",
            meta::ONE_FLAG
        )),
        _ => Ok(()),
    }
}

/// The engine compares the keys and elements of type `FString` without regard to case, as it does names. The
/// result tells whether the shape still says otherwise, since a name can have no pattern.
pub(super) fn ignore_case(shape: &mut Shape, property: &Property) -> bool {
    let is_string = property.ty.arguments.first().is_some_and(|own| own.name == "FString");
    match shape {
        _ if !is_string || property.specifiers.get(meta::CASE_SENSITIVE).is_some() => false,
        Shape::Set(inner, _) | Shape::Map { key: inner, .. } => {
            if **inner == Shape::ANY_STRING {
                **inner = Shape::Text(Text::Name);
            }
            matches!(**inner, Shape::String(..))
        }
        _ => false,
    }
}
