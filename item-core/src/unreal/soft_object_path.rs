use std::fmt;
use std::sync::Arc;

use super::NONE;
use crate::ParseError;
use crate::shape::Text;
use crate::values::text_type;

/// Unreal's `FSoftObjectPath`: the path of an asset, such as `/Game/Items/Sword.Sword`.
///
/// The default is the empty path, which is written as `"None"`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SoftObjectPath(Option<Arc<str>>);

impl SoftObjectPath {
    /// Takes any text that is not empty and holds no NUL. `"None"` gives the empty path.
    pub fn new(text: &str) -> Result<SoftObjectPath, ParseError> {
        text.parse()
    }

    #[inline]
    fn parse(text: &str) -> Option<SoftObjectPath> {
        Text::SoftObjectPath
            .admits(text)
            .then(|| SoftObjectPath((text != NONE).then(|| text.into())))
    }

    /// The path, or `"None"`.
    #[inline]
    pub fn as_str(&self) -> &str {
        self.0.as_deref().unwrap_or(NONE)
    }

    /// Whether this is the empty path.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

text_type!(SoftObjectPath, |path| Order::Text(path.as_str()));

impl fmt::Display for SoftObjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
