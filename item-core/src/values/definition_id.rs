use std::borrow::Borrow;
use std::sync::Arc;

use item_model::Text;

use super::{ParseError, text_key, text_type};

/// The name of a [`Definition`](crate::Definition), such as `iron_sword`.
///
/// Any text that is not empty and holds no control character. Case matters.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId(Arc<str>);

impl DefinitionId {
    /// The id with that text.
    ///
    /// # Errors
    ///
    /// If it is empty, or holds a control character.
    pub fn new(text: &str) -> Result<DefinitionId, ParseError> {
        text.parse()
    }

    fn parse(text: &str) -> Option<DefinitionId> {
        Text::DefinitionId.admits(text).then(|| DefinitionId(text.into()))
    }

    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

text_type!(DefinitionId, as_str, order: Order::Text);
text_key!(DefinitionId);

impl Borrow<str> for DefinitionId {
    fn borrow(&self) -> &str {
        &self.0
    }
}
