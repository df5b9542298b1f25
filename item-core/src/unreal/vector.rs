use super::record_type;

/// Unreal's `FVector`, written as `{"x": .., "y": .., "z": ..}`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    /// Forward.
    pub x: f64,
    /// Right.
    pub y: f64,
    /// Up.
    pub z: f64,
}

impl Vector {
    /// The vector with these components.
    pub const fn new(x: f64, y: f64, z: f64) -> Vector {
        Vector { x, y, z }
    }
}

record_type!(Vector, "Unreal's FVector.", { 0 x: "x", 1 y: "y", 2 z: "z" });
