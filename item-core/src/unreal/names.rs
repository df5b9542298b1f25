//! The engine's strings that compare without regard to case.

use item_model::Text;

use super::NONE;
use crate::values::{text_key, text_type};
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

        text_type!($type, as_str, order: Order::folded);
        text_key!($type);

        impl Default for $type {
            fn default() -> $type {
                $type(Tag::unchecked($empty))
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
