use item_model::Text;
use lean_string::LeanStr;

use super::NONE;
use crate::ParseError;
use crate::values::{text_key, text_type};

/// Unreal's `FSoftObjectPath`: the path of an asset, such as `/Game/Items/Sword.Sword`.
///
/// It also holds a reference to an object or class, which the engine writes as `Class'/Game/Path.Name'`.
/// The default is the empty path, which is written as `"None"`.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SoftObjectPath(Option<LeanStr>);

impl SoftObjectPath {
    /// The path with that text. `"None"` gives the empty path.
    ///
    /// # Errors
    ///
    /// If it is empty, or holds NUL.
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

text_type!(SoftObjectPath, as_str, order: Order::Text);
text_key!(SoftObjectPath);
