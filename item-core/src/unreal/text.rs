use crate::ParseError;
use crate::values::text_type;

/// Unreal's `FText`, as the string that the converter writes for it.
///
/// That is the text in the writer's language, or with `WriteTextAsComplexString` a macro such as
/// `NSLOCTEXT(..)`. Either is kept as it is.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(String);

impl Text {
    /// The text with that string.
    ///
    /// # Errors
    ///
    /// If it holds NUL.
    pub fn new(text: &str) -> Result<Text, ParseError> {
        text.parse()
    }

    fn parse(text: &str) -> Option<Text> {
        item_model::Text::Text.admits(text).then(|| Text(text.to_owned()))
    }

    /// The string.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

text_type!(Text, as_str, order: Order::Text);
