//! Value types in the JSON form that Unreal Engine gives them.
//!
//! An `FDateTime` is a [`SystemTime`](std::time::SystemTime), and a reference to an object or class is a
//! [`SoftObjectPath`].
//!
//! The forms follow the engine's source. They have not been tried against a running engine.

mod gameplay_tag;
mod gameplay_tag_container;
mod guid;
mod math;
mod names;
mod soft_object_path;
mod text;
mod timespan;

pub use gameplay_tag::GameplayTag;
pub use gameplay_tag_container::GameplayTagContainer;
pub use guid::Guid;
pub use math::{Color, IntPoint, LinearColor, Quat, Rotator, Transform, Vector, Vector2D};
pub use names::{Name, PrimaryAssetId};
pub use soft_object_path::SoftObjectPath;
pub use text::Text;
pub use timespan::Timespan;

/// Unreal's word for an empty name or path.
const NONE: &str = "None";

/// Implements `FieldType` for a struct as the derive does, but under a reserved name.
macro_rules! record_type {
    ($type:ident, $docs:expr, { $($index:literal $field:ident: $key:literal),* } $($more:item)*) => {
        const _: () = {
            use serde::de::MapAccess;
            use serde::{Deserializer, Serializer};
            use $crate::codec::{Context, FieldType, Guesses, Limits, Reader, Record, Writer, read_record};
            use $crate::describe::{Builder};
            use item_model::{Shape};

            impl FieldType for $type {
                fn shape(builder: &mut Builder, _: &Limits) -> Shape {
                    let name = concat!("item.", stringify!($type));
                    builder.named($crate::__private::identify::<Self>(), name, &[], $docs, |builder| {
                        // The field has no default. The closure only lets the compiler infer the field's type.
                        Shape::Struct(vec![$(FieldType::describe_field(
                            None.map(|value: Self| value.$field),
                            builder,
                            [$key, ""],
                            &Limits::NONE,
                        )),*])
                    })
                }

                #[inline]
                fn write<S: Serializer>(&self, to: S, cx: &Context, _: &Limits) -> Result<S::Ok, S::Error> {
                    let mut to = Writer::open(to, cx, [$($key),*].len());
                    $(self.$field.write_field(&mut to, &[$key, concat!(",\"", $key, "\":")], &Limits::NONE);)*
                    to.close()
                }

                #[inline]
                fn read<'de, D: Deserializer<'de>>(from: D, cx: &Context, _: &Limits) -> Result<Self, D::Error> {
                    read_record(from, cx, &[$($key),*], 0)
                }

                $($more)*
            }

            impl Record for $type {
                #[inline]
                fn read_fields<'de, A: MapAccess<'de>>(_: usize, from: &mut Reader<'_, 'de, A>) -> Option<Self> {
                    $(let mut $field = None;)*
                    // Most of these structs declare their keys in the order in which `jsonb` sorts them.
                    const GUESSES: &[Guesses] = &[
                        $([($index, concat!(",\"", $key, "\":")), ($index, concat!(", \"", $key, "\": "))],)*
                        [(0, "}"); 2],
                    ];
                    let mut next = from.first_field(&GUESSES[0]);
                    while let Some(index) = next {
                        $(if index == $index {
                            FieldType::read_field(&mut $field, from, &Limits::NONE);
                            next = from.next_field(&GUESSES[$index + 1]);
                        })*
                    }
                    Some($type { $($field: FieldType::require($field, from, $index)?),* })
                }
            }
        };
        $crate::codec::bridge::serde_and_schemars!($type);
    };
}

use record_type;
