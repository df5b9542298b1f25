use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use item_model::Text;

use super::{ParseError, text_type};
use crate::codec::MapKey;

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

text_type!(DefinitionId, |id, to| order: Order::Text(&id.0), write: to.serialize_str(&id.0));

impl MapKey for DefinitionId {
    fn from_key(key: &str) -> Option<DefinitionId> {
        DefinitionId::parse(key)
    }
}

impl fmt::Display for DefinitionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl AsRef<str> for DefinitionId {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for DefinitionId {
    fn borrow(&self) -> &str {
        &self.0
    }
}
