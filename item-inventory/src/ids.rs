//! The ids of owners and containers.

use std::fmt;

use item_core::Handle;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::limits::MAX_NESTING;

/// A character, a guild or whoever else has containers. The game chooses the number.
///
/// In JSON it is a decimal string, as a [`Handle`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OwnerId(i64);

impl OwnerId {
    /// The owner with that number.
    pub const fn new(number: i64) -> OwnerId {
        OwnerId(number)
    }

    /// The owner's number.
    pub const fn get(self) -> i64 {
        self.0
    }
}

impl fmt::Display for OwnerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for OwnerId {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for OwnerId {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<OwnerId, D::Error> {
        let text = String::deserialize(from)?;
        let invalid = |_| {
            de::Error::invalid_value(de::Unexpected::Str(&text), &"a 64-bit integer in a string")
        };
        text.parse().map(OwnerId).map_err(invalid)
    }
}

/// The permanent id of a container. It is a [`Handle`], and a bag's container has the bag's handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ContainerId(Handle);

impl ContainerId {
    /// The container of a bag, or the one that was stored as this handle.
    pub const fn of(handle: Handle) -> ContainerId {
        ContainerId(handle)
    }

    /// The handle that it stands for.
    pub const fn handle(self) -> Handle {
        self.0
    }

    /// This container and those around it, where `place_of` gives a bag's container. It ends even if damaged bags are
    /// inside each other.
    #[doc(hidden)]
    pub fn outwards(
        self,
        place_of: impl Fn(Handle) -> Option<ContainerId>,
    ) -> impl Iterator<Item = ContainerId> {
        std::iter::successors(Some(self), move |inner| place_of(inner.0)).take(MAX_NESTING + 2)
    }
}

impl fmt::Display for ContainerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Both ids can be fields of a module.
const _: () = {
    use item_core::__private::{
        Builder, Context, FieldType, Limits, MapKey, Order, Shape, Text, read_text,
    };

    macro_rules! field_type {
        ($type:ident as $text:ident, $number:expr, $mention:expr) => {
            impl FieldType for $type {
                fn shape(_: &mut Builder, _: &Limits) -> Shape {
                    Shape::Text(Text::$text)
                }

                fn write<S: Serializer>(
                    &self,
                    to: S,
                    _: &Context,
                    _: &Limits,
                ) -> Result<S::Ok, S::Error> {
                    to.collect_str(self)
                }

                fn read<'de, D: Deserializer<'de>>(
                    from: D,
                    cx: &Context,
                    _: &Limits,
                ) -> Result<Self, D::Error> {
                    read_text(from, Text::$text.expected(), Self::from_key)
                        .inspect(|id| id.mention(cx))
                }

                fn order(&self) -> Order<'_> {
                    Order::Whole($number(self.0).into())
                }
            }

            impl MapKey for $type {
                fn from_key(key: &str) -> Option<Self> {
                    key.parse().ok().filter(|_| Text::$text.admits(key)).map($type)
                }

                fn mention(&self, cx: &Context) {
                    $mention(cx, self.0);
                }
            }
        };
    }

    field_type!(OwnerId as OwnerId, i64::from, |_, _| ());
    field_type!(ContainerId as Handle, Handle::get, |cx: &Context, id: Handle| cx
        .mention(item_core::__internal::Mention::Container(id.get())));
};
