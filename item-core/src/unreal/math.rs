//! The engine's structs of plain numbers.

use super::record_type;

/// Declares a struct whose fields are all public, with `new`, as a field type.
macro_rules! plain_struct {
    (
        $(#[$attribute:meta])*
        $type:ident { $($(#[$docs:meta])* $index:literal $field:ident: $inner:ty = $key:literal,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $type {
            $($(#[$docs])* pub $field: $inner,)*
        }

        impl $type {
            /// The value with these components.
            pub const fn new($($field: $inner),*) -> $type {
                $type { $($field),* }
            }
        }

        record_type!($type, concat!("Unreal's F", stringify!($type), "."), { $($index $field: $key),* });
    };
}

plain_struct! {
    /// Unreal's `FVector`, written as `{"x": .., "y": .., "z": ..}`.
    #[derive(Default)]
    Vector {
        /// Forward.
        0 x: f64 = "x",
        /// Right.
        1 y: f64 = "y",
        /// Up.
        2 z: f64 = "z",
    }
}

plain_struct! {
    /// Unreal's `FVector2D`.
    #[derive(Default)]
    Vector2D {
        /// The first component.
        0 x: f64 = "x",
        /// The second.
        1 y: f64 = "y",
    }
}

plain_struct! {
    /// Unreal's `FIntPoint`.
    #[derive(Default, Eq, PartialOrd, Ord, Hash)]
    IntPoint {
        /// The column.
        0 x: i32 = "x",
        /// The row.
        1 y: i32 = "y",
    }
}

plain_struct! {
    /// Unreal's `FRotator`, in degrees.
    #[derive(Default)]
    Rotator {
        /// Around the right axis.
        0 pitch: f64 = "pitch",
        /// Around the up axis.
        1 yaw: f64 = "yaw",
        /// Around the forward axis.
        2 roll: f64 = "roll",
    }
}

plain_struct! {
    /// Unreal's `FQuat`. The default is no rotation. Its length is not checked.
    Quat {
        /// The axis's X component.
        0 x: f64 = "x",
        /// The axis's Y component.
        1 y: f64 = "y",
        /// The axis's Z component.
        2 z: f64 = "z",
        /// The scalar part.
        3 w: f64 = "w",
    }
}

impl Default for Quat {
    fn default() -> Quat {
        Quat::new(0.0, 0.0, 0.0, 1.0)
    }
}

plain_struct! {
    /// Unreal's `FTransform`. The default changes nothing.
    Transform {
        /// The rotation, which applies after the scale.
        0 rotation: Quat = "rotation",
        /// The translation, which applies last.
        1 translation: Vector = "translation",
        /// The scale. Its key is `scale3D`.
        2 scale: Vector = "scale3D",
    }
}

impl Default for Transform {
    fn default() -> Transform {
        Transform::new(Quat::default(), Vector::default(), Vector::new(1.0, 1.0, 1.0))
    }
}

plain_struct! {
    /// Unreal's `FColor`, in sRGB. The default is transparent black.
    #[derive(Default, Eq, PartialOrd, Ord, Hash)]
    Color {
        /// Red.
        0 r: u8 = "r",
        /// Green.
        1 g: u8 = "g",
        /// Blue.
        2 b: u8 = "b",
        /// 255 is opaque.
        3 a: u8 = "a",
    }
}

plain_struct! {
    /// Unreal's `FLinearColor`. The default is transparent black.
    #[derive(Default)]
    LinearColor {
        /// Red.
        0 r: f32 = "r",
        /// Green.
        1 g: f32 = "g",
        /// Blue.
        2 b: f32 = "b",
        /// 1 is opaque.
        3 a: f32 = "a",
    }
}
