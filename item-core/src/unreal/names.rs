//! The engine's strings that compare without regard to case.

use std::fmt;

use item_model::Text;

use super::NONE;
use crate::codec::{Folded, MapKey};
use crate::values::text_type;
use crate::{ParseError, Tag};

macro_rules! name_type {
    ($(#[$docs:meta])* $type:ident, empty: $empty:expr) => {
        $(#[$docs])*
        #[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(Tag);

        impl $type {
            /// The value with that text.
            ///
            /// # Errors
            ///
            /// If the text is not in the type's form, or holds NUL.
            pub fn new(text: &str) -> Result<$type, ParseError> {
                text.parse()
            }

            fn parse(text: &str) -> Option<$type> {
                Text::$type.admits(text).then(|| $type(Tag::unchecked(text)))
            }

            /// The text as it was spelled.
            pub fn as_str(&self) -> &str {
                self.0.as_str()
            }

            /// Whether this is the default.
            pub fn is_empty(&self) -> bool {
                self.as_str().eq_ignore_ascii_case($empty)
            }
        }

        text_type!($type, |name, to|
            order: Order::Folded(Folded(name.as_str())),
            write: to.serialize_str(name.as_str())
        );

        impl MapKey for $type {
            fn from_key(key: &str) -> Option<$type> {
                $type::parse(key)
            }
        }

        impl Default for $type {
            fn default() -> $type {
                $type(Tag::unchecked($empty))
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.as_str().fmt(f)
            }
        }

        impl AsRef<str> for $type {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }
    };
}

name_type! {
    /// Unreal's `FName`: any text but an empty one. The default is `"None"`.
    ///
    /// Names compare without regard to ASCII case, so a map finds a key whose first letter the engine has lowered.
    ///
    /// ```
    /// use item_core::unreal::Name;
    ///
    /// assert_eq!(Name::new("Main Hand")?, Name::new("main Hand")?);
    /// # Ok::<(), item_core::ParseError>(())
    /// ```
    Name, empty: NONE
}

name_type! {
    /// Unreal's `FPrimaryAssetId`, such as `"Weapon:Sword"`. The default is `""`.
    ///
    /// Ids compare without regard to ASCII case.
    PrimaryAssetId, empty: ""
}
