use std::fmt;

use item_model::Text;

use super::{text_key, text_type};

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

text_type!(Uuid, printed);
text_key!(Uuid);

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = format!("{:032x}", self.0);
        f.pad(&[&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
    }
}

#[cfg(feature = "uuid")]
const _: () = {
    use crate::codec::{MapKey, Order, stored_as};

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

    stored_as!(uuid::Uuid as Uuid,
        write: |id| Uuid::from(*id),
        read: Self::from;

        fn order(&self) -> Order<'_> {
            Uuid::from(*self).order().into_owned()
        }
    );

    impl MapKey for uuid::Uuid {
        fn from_key(key: &str) -> Option<Self> {
            Uuid::parse(key).map(Self::from)
        }
    }
};
