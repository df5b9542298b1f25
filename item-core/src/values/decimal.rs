use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use item_model::{Exact, Json, Millionths, Shape};
use serde::{Deserialize, Deserializer, Serializer, de, ser};

use super::ParseError;
use crate::codec::bridge::serde_and_schemars;
use crate::codec::{Bound, Context, FieldType, Kind, Limits, Order, refuse};
use crate::describe::Builder;

const SCALE: i64 = 10_i64.pow(Decimal::PLACES);

/// A number that is exact to six decimal places, for weights and prices.
///
/// It has at most nine digits before the point. Fifteen digits in all is what a double carries
/// unchanged, so the value is the same in JavaScript and Unreal.
///
/// ```
/// use item_core::Decimal;
///
/// let weight: Decimal = "0.1".parse()?;
/// assert_eq!(weight.checked_mul(12), "1.2".parse().ok());
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal(Millionths);

impl Decimal {
    /// The number of decimal places.
    pub const PLACES: u32 = Millionths::PLACES;
    /// 0
    pub const ZERO: Decimal = Decimal::from_millionths(0).unwrap();
    /// 1
    pub const ONE: Decimal = Decimal::from_millionths(SCALE).unwrap();
    /// 999,999,999.999999
    pub const MAX: Decimal = Decimal(Millionths::MAX);
    /// -999,999,999.999999
    pub const MIN: Decimal = Decimal(Millionths::MIN);

    /// The decimal with that many millionths, if that is in range.
    pub const fn from_millionths(millionths: i64) -> Option<Decimal> {
        match Millionths::new(millionths) {
            Some(value) => Some(Decimal(value)),
            None => None,
        }
    }

    /// The value in millionths.
    pub const fn millionths(self) -> i64 {
        self.0.count()
    }

    /// The decimal whose nearest double is `value`, if there is one: `0.1` has one, and
    /// `0.1 + 0.2` has none.
    pub const fn from_f64(value: f64) -> Option<Decimal> {
        match Millionths::from_f64(value) {
            Some(value) => Some(Decimal(value)),
            None => None,
        }
    }

    /// The nearest double.
    pub const fn to_f64(self) -> f64 {
        self.0.to_f64()
    }

    /// The sum, if it is in range.
    pub const fn checked_add(self, other: Decimal) -> Option<Decimal> {
        Decimal::from_millionths(self.millionths() + other.millionths())
    }

    /// The difference, if it is in range.
    pub const fn checked_sub(self, other: Decimal) -> Option<Decimal> {
        Decimal::from_millionths(self.millionths() - other.millionths())
    }

    /// `count` times the value, if that is in range.
    pub const fn checked_mul(self, count: i64) -> Option<Decimal> {
        Decimal::from_millionths(self.millionths().saturating_mul(count))
    }

    fn range(limits: &Limits) -> RangeInclusive<Millionths> {
        let end = |bound: Option<Bound>| Millionths::from_f64(bound?.real);
        end(limits.min).unwrap_or(Millionths::MIN)..=end(limits.max).unwrap_or(Millionths::MAX)
    }

    fn step(limits: &Limits) -> Option<Millionths> {
        Millionths::from_f64(limits.step?.real).filter(|step| step.count() > 1)
    }

    fn within(value: f64, limits: &Limits) -> Result<Decimal, String> {
        let (range, step) = (Decimal::range(limits), Decimal::step(limits));
        let fits = |decimal: &Decimal| {
            range.contains(&decimal.0)
                && step.is_none_or(|step| decimal.millionths() % step.count() == 0)
        };
        let decimal = Decimal::from_f64(value).filter(fits);
        decimal.ok_or_else(|| refuse(&Shape::Decimal(range, step), &value))
    }
}

impl From<i16> for Decimal {
    fn from(whole: i16) -> Decimal {
        Decimal::from_millionths(i64::from(whole) * SCALE).expect("an `i16` has five digits")
    }
}

impl FromStr for Decimal {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Decimal, ParseError> {
        let millionths = match Json::parse(text) {
            Ok(Json::Number(number)) => Exact::new(&number).scaled(Decimal::PLACES.into()),
            _ => None,
        };
        millionths.and_then(|value| Decimal::from_millionths(value.try_into().ok()?)).ok_or_else(
            || {
                ParseError::new(
                    "a number with at most nine digits before the point and six after",
                    text,
                )
            },
        )
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FieldType for Decimal {
    const KIND: Kind = Kind::DECIMAL;

    fn shape(_: &mut Builder, limits: &Limits) -> Shape {
        Shape::Decimal(Decimal::range(limits), Decimal::step(limits))
    }

    fn write<S: Serializer>(&self, to: S, _: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
        Decimal::within(self.to_f64(), limits).map_err(ser::Error::custom)?;
        if self.millionths() % SCALE == 0 && to.is_human_readable() {
            return to.serialize_i64(self.millionths() / SCALE);
        }
        to.serialize_f64(self.to_f64())
    }

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        _: &Context,
        limits: &Limits,
    ) -> Result<Self, D::Error> {
        Decimal::within(f64::deserialize(from)?, limits).map_err(de::Error::custom)
    }

    fn order(&self) -> Order<'_> {
        Order::Whole(self.millionths().into())
    }
}

serde_and_schemars!(Decimal);
