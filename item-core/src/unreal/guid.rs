use std::fmt;

use item_model::Text;

use crate::values::{text_key, text_type};

/// Unreal's `FGuid`, written as 32 upper-case hex digits. The default is all zeros.
///
/// ```
/// use item_core::unreal::Guid;
///
/// let guid: Guid = "000000000000000000000000000000FF".parse()?;
/// assert_eq!(guid.as_u128(), 255);
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Guid(u128);

impl Guid {
    /// The guid with these bits. Unreal's `A` is the highest 32.
    pub const fn from_u128(bits: u128) -> Guid {
        Guid(bits)
    }

    /// The guid's bits.
    pub const fn as_u128(self) -> u128 {
        self.0
    }

    fn parse(text: &str) -> Option<Guid> {
        u128::from_str_radix(text, 16).ok().filter(|_| Text::Guid.admits(text)).map(Guid)
    }
}

text_type!(Guid, printed);
text_key!(Guid);

impl fmt::Display for Guid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032X}", self.0)
    }
}
