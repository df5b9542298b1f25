//! The library's own structs, whose definitions a contract cannot change.

use super::{Field, Length, NamedType, Precision, RESERVED_PREFIX, Shape, Text};

/// The reserved struct of that name, such as `item.Vector`.
pub fn reserved_type(name: &str) -> Option<NamedType> {
    let name = name.strip_prefix(RESERVED_PREFIX)?;
    let all = |keys: &[&str], shape: Shape| {
        Vec::from_iter(keys.iter().map(|key| Field::new(key, shape.clone())))
    };
    let float = |precision: Precision| Shape::Float(precision, precision.range());
    let named = |name: &str| Shape::Named(format!("{RESERVED_PREFIX}{name}"));
    let fields = match name {
        "GameplayTag" => all(&["tagName"], Shape::Text(Text::Tag)),
        "GameplayTagContainer" => {
            all(&["gameplayTags"], Shape::Set(named("GameplayTag").into(), Length::ANY))
        }
        "Color" => all(&["r", "g", "b", "a"], Shape::integer(0..=255)),
        "LinearColor" => all(&["r", "g", "b", "a"], float(Precision::Single)),
        "IntPoint" => all(&["x", "y"], Shape::integer(i32::MIN.into()..=i32::MAX.into())),
        "Vector2D" => all(&["x", "y"], float(Precision::Double)),
        "Vector" => all(&["x", "y", "z"], float(Precision::Double)),
        "Rotator" => all(&["pitch", "yaw", "roll"], float(Precision::Double)),
        "Quat" => all(&["x", "y", "z", "w"], float(Precision::Double)),
        "Transform" => {
            [all(&["rotation"], named("Quat")), all(&["translation", "scale3D"], named("Vector"))]
                .concat()
        }
        _ => return None,
    };
    let more = if name == "GameplayTag" { " The empty tag is \"None\"." } else { "" };
    Some(NamedType { docs: format!("Unreal's F{name}.{more}"), shape: Shape::Struct(fields) })
}
