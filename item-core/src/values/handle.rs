use std::fmt;

use item_model::integer_from_text;

use super::text_type;
use crate::codec::{Context, MapKey, Mention};

/// The permanent identity of one item: it survives every move, save and trade.
///
/// In JSON it is a decimal string, since JavaScript and Unreal read numbers as doubles. It is below
/// 2^63, so that it fits a SQL `BIGINT`.
///
/// ```
/// use item_core::Handle;
///
/// assert_eq!(Handle::new(42), "42".parse().ok());
/// assert_eq!(Handle::new(u64::MAX), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(u64);

impl Handle {
    /// The handle with that number, if it is below 2^63.
    pub const fn new(number: u64) -> Option<Handle> {
        if number <= i64::MAX as u64 { Some(Handle(number)) } else { None }
    }

    /// The handle's number.
    pub const fn get(self) -> u64 {
        self.0
    }

    #[inline]
    fn parse(text: &str) -> Option<Handle> {
        Handle::new(integer_from_text(text)?.try_into().ok()?)
    }
}

text_type!(Handle, |handle, to|
    order: Order::Whole(handle.0.into()),
    write: to.serialize_str(itoa::Buffer::new().format(handle.0)),
    read: MapKey::mention
);

impl MapKey for Handle {
    fn from_key(key: &str) -> Option<Handle> {
        Handle::parse(key)
    }

    #[inline]
    fn mention(&self, cx: &Context) {
        cx.mention(Mention::Handle(self.0));
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
