use std::fmt;

use item_model::Text;

use super::text_type;
use crate::codec::MapKey;

/// A UUID, written in lower case with hyphens.
///
/// It is what generated Rust has for one. With the feature `uuid`, that crate's type is the same in the
/// contract, and the two convert by `From`.
///
/// ```
/// use item_core::Uuid;
///
/// let id: Uuid = "00000000-0000-0000-0000-0000000000FF".parse()?;
/// assert_eq!(id, Uuid::from_u128(255));
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uuid(u128);

impl Uuid {
    /// The UUID with these bits, of which the highest are written first.
    pub const fn from_u128(bits: u128) -> Uuid {
        Uuid(bits)
    }

    /// The UUID's bits.
    pub const fn as_u128(self) -> u128 {
        self.0
    }

    fn parse(text: &str) -> Option<Uuid> {
        let digits = text.chars().filter_map(|digit| digit.to_digit(16));
        Text::Uuid
            .admits(text)
            .then(|| Uuid(digits.fold(0, |bits, digit| bits << 4 | u128::from(digit))))
    }
}

text_type!(Uuid, |id, to| order: Order::Printed(id.to_string()), write: to.collect_str(id));

impl MapKey for Uuid {
    fn from_key(key: &str) -> Option<Uuid> {
        Uuid::parse(key)
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = format!("{:032x}", self.0);
        f.pad(&[&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
    }
}

#[cfg(feature = "uuid")]
const _: () = {
    use item_model::Shape;
    use serde::{Deserializer, Serializer};

    use crate::codec::{Context, FieldType, Limits, Order};
    use crate::describe::Builder;

    impl From<uuid::Uuid> for Uuid {
        fn from(id: uuid::Uuid) -> Uuid {
            Uuid(id.as_u128())
        }
    }

    impl From<Uuid> for uuid::Uuid {
        fn from(id: Uuid) -> uuid::Uuid {
            uuid::Uuid::from_u128(id.0)
        }
    }

    impl FieldType for uuid::Uuid {
        fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
            Uuid::shape(builder, limits)
        }

        fn write<S: Serializer>(
            &self,
            to: S,
            cx: &Context,
            limits: &Limits,
        ) -> Result<S::Ok, S::Error> {
            Uuid::from(*self).write(to, cx, limits)
        }

        fn read<'de, D: Deserializer<'de>>(
            from: D,
            cx: &Context,
            limits: &Limits,
        ) -> Result<Self, D::Error> {
            Uuid::read(from, cx, limits).map(Self::from)
        }

        fn order(&self) -> Order<'_> {
            Uuid::from(*self).order().into_owned()
        }
    }

    impl MapKey for uuid::Uuid {
        fn from_key(key: &str) -> Option<Self> {
            Uuid::parse(key).map(Self::from)
        }
    }
};
