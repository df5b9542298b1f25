//! The library's own structs, whose definitions a contract cannot change.

use super::{Field, Length, Precision, Shape, Text};

/// The shape of the reserved struct of that name, such as `item.Vector`.
pub fn reserved_shape(name: &str) -> Option<Shape> {
    let field = Field::new;
    let double = || Shape::Float(Precision::Double, Precision::Double.range());
    Some(Shape::Struct(match name {
        "item.GameplayTag" => vec![field("tagName", Shape::Text(Text::Tag))],
        "item.GameplayTagContainer" => {
            let tag = Shape::Named("item.GameplayTag".to_owned());
            vec![field("gameplayTags", Shape::Set(tag.into(), Length::ANY))]
        }
        "item.Vector" => ["x", "y", "z"].map(|key| field(key, double())).into(),
        _ => return None,
    }))
}
