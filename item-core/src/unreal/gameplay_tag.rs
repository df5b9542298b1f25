use std::fmt;
use std::str::FromStr;

use item_model::{Shape, Text};
use serde::{Deserializer, Serializer};

use super::{NONE, record_type};
use crate::codec::{Context, FieldType, Limits, MapKey, Order, read_text_of};
use crate::describe::Builder;
use crate::{ParseError, Tag};

/// Unreal's `FGameplayTag`: a [`Tag`] that may be empty, written as `{"tagName": "A.B"}`.
///
/// The default is the empty tag, which is written as `"None"` and matches nothing. As the key of a
/// map, a tag is just its name.
///
/// ```
/// use item_core::unreal::GameplayTag;
///
/// let era = GameplayTag::new("Era.Debug")?;
/// assert!(era.matches(&GameplayTag::new("Era")?));
/// assert!(GameplayTag::new("None")?.is_empty());
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameplayTag {
    name: TagName,
}

impl GameplayTag {
    /// The tag with that text. `"None"` gives the empty tag.
    ///
    /// # Errors
    ///
    /// As for [`Tag::new`].
    pub fn new(text: &str) -> Result<GameplayTag, ParseError> {
        Tag::new(text).map(GameplayTag::from)
    }

    /// The tag, unless this is the empty one.
    pub fn tag(&self) -> Option<&Tag> {
        self.name.0.as_ref()
    }

    /// The tag as it was spelled, or `"None"`.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.name.as_str()
    }

    /// Whether this is the empty tag.
    pub fn is_empty(&self) -> bool {
        self.tag().is_none()
    }

    /// Whether this tag is `ancestor` or lies under it. The empty tag matches nothing.
    pub fn matches(&self, ancestor: &GameplayTag) -> bool {
        self.tag().zip(ancestor.tag()).is_some_and(|(tag, ancestor)| tag.matches(ancestor))
    }
}

record_type!(GameplayTag, "Unreal's FGameplayTag. The empty tag is \"None\".", { 0 name: "tagName" }
    #[inline]
    fn order(&self) -> Order<'_> {
        Order::folded(self.as_str())
    }
);

impl MapKey for GameplayTag {
    #[inline]
    fn from_key(key: &str) -> Option<GameplayTag> {
        Tag::parse(key).map(GameplayTag::from)
    }

    fn from_unreal_key(key: &str) -> Option<GameplayTag> {
        Tag::from_unreal_key(key).map(GameplayTag::from)
    }

    fn key_shape(_: &mut Builder) -> Shape {
        Shape::Text(Text::Tag)
    }
}

impl From<Tag> for GameplayTag {
    #[inline]
    fn from(tag: Tag) -> GameplayTag {
        GameplayTag { name: TagName::new(tag) }
    }
}

impl FromStr for GameplayTag {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<GameplayTag, ParseError> {
        GameplayTag::new(text)
    }
}

impl AsRef<str> for GameplayTag {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for GameplayTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for GameplayTag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GameplayTag({:?})", self.as_str())
    }
}

/// The value of `tagName`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct TagName(Option<Tag>);

impl TagName {
    #[inline]
    fn new(tag: Tag) -> TagName {
        TagName(Some(tag).filter(|tag| !tag.as_str().eq_ignore_ascii_case(NONE)))
    }

    #[inline]
    fn as_str(&self) -> &str {
        self.0.as_ref().map_or(NONE, Tag::as_str)
    }
}

impl FieldType for TagName {
    fn shape(_: &mut Builder, _: &Limits) -> Shape {
        Shape::Text(Text::Tag)
    }

    #[inline]
    fn write<S: Serializer>(&self, to: S, _: &Context, _: &Limits) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.as_str())
    }

    #[inline]
    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        _: &Limits,
    ) -> Result<Self, D::Error> {
        read_text_of(from, cx, Text::Tag, Tag::parse).map(TagName::new)
    }
}
