//! The value of a `Decimal`.

use std::fmt;

const SCALE: i64 = 10_i64.pow(Millionths::PLACES);

/// A number with at most nine digits before the point and six after, as a count of millionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Millionths(i64);

impl Millionths {
    /// The number of decimal places.
    pub const PLACES: u32 = 6;
    /// 999,999,999.999999
    pub const MAX: Millionths = Millionths(1_000_000_000 * SCALE - 1);
    /// -999,999,999.999999
    pub const MIN: Millionths = Millionths(-Millionths::MAX.0);

    /// The number with `count` millionths, if that is in range.
    #[inline]
    pub const fn new(count: i64) -> Option<Millionths> {
        let in_range = Millionths::MIN.0 <= count && count <= Millionths::MAX.0;
        if in_range { Some(Millionths(count)) } else { None }
    }

    /// How many millionths it is.
    #[inline]
    pub const fn count(self) -> i64 {
        self.0
    }

    /// The value whose nearest double is `value`, if there is one.
    #[inline]
    pub const fn from_f64(value: f64) -> Option<Millionths> {
        // Rounds by hand, since `f64::round` is not `const` in the oldest supported Rust.
        match Millionths::new((value * SCALE as f64 + 0.5_f64.copysign(value)) as i64) {
            Some(exact) if exact.to_f64() == value => Some(exact),
            _ => None,
        }
    }

    /// The nearest double.
    #[inline]
    pub const fn to_f64(self) -> f64 {
        self.0 as f64 / SCALE as f64
    }
}

impl fmt::Display for Millionths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // With fifteen digits at most, the shortest text of the double is the decimal itself.
        fmt::Display::fmt(&self.to_f64(), f)
    }
}
