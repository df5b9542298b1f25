use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use item_model::Text;
use lean_string::LeanStr;

use super::{ParseError, text_key, text_type};
use crate::codec::Folded;

/// A dot-separated name such as `Item.Stolen`.
///
/// Tags compare without regard to ASCII case, and keep their spelling. No segment is empty, and
/// none holds a space, a control character, a quote or a comma.
///
/// ```
/// use item_core::Tag;
///
/// let tag = Tag::new("Damage.Fire")?;
/// assert_eq!(tag, Tag::new("damage.fire")?);
/// assert!(tag.matches(&Tag::new("Damage")?));
/// assert!(!tag.matches(&Tag::new("Dam")?));
/// # Ok::<(), item_core::ParseError>(())
/// ```
// Not interned: tags come from untrusted payloads, and a table of them would only ever grow. One of up to 16 bytes
// needs no allocation.
#[derive(Clone)]
pub struct Tag(LeanStr);

impl Tag {
    /// The tag with that text.
    ///
    /// # Errors
    ///
    /// If a segment is empty, or holds a character that a tag cannot.
    pub fn new(text: &str) -> Result<Tag, ParseError> {
        text.parse()
    }

    #[inline]
    pub(crate) fn parse(text: &str) -> Option<Tag> {
        Text::Tag.admits(text).then(|| Tag(text.into()))
    }

    /// Wraps any text, for a type with another syntax that compares as a tag does.
    pub(crate) fn unchecked(text: &str) -> Tag {
        Tag(text.into())
    }

    /// The tag as it was spelled.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this tag is `ancestor` or lies under it: `A.B` matches `A`, and `AB` does not.
    pub fn matches(&self, ancestor: &Tag) -> bool {
        self.0.split_at_checked(ancestor.0.len()).is_some_and(|(head, rest)| {
            head.eq_ignore_ascii_case(&ancestor.0) && (rest.is_empty() || rest.starts_with('.'))
        })
    }
}

text_type!(Tag, as_str, order: Order::folded; const ORD_IS_ORDER: bool = true;);
text_key!(Tag);

impl PartialEq for Tag {
    fn eq(&self, other: &Tag) -> bool {
        Folded(&self.0) == Folded(&other.0)
    }
}

impl Eq for Tag {}

impl Ord for Tag {
    fn cmp(&self, other: &Tag) -> Ordering {
        Folded(&self.0).cmp(&Folded(&other.0))
    }
}

impl PartialOrd for Tag {
    fn partial_cmp(&self, other: &Tag) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Tag {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.bytes().for_each(|byte| state.write_u8(byte.to_ascii_lowercase()));
        // No text holds this byte, so it marks the end.
        state.write_u8(0xFF);
    }
}
