//! An expression as a name with arguments.

use super::tokens::{Kind, Token, listed};

/// An expression such as `FText::FromString("a")`, `FVector{1, 2, 3}`, `{}` or `EKind::First`.
pub(super) struct Call<'a> {
    /// The last name before any template arguments. It is empty for bare braces.
    pub name: &'a str,
    /// The type that it constructs, or else what stands before its last `::`. It can be empty.
    pub owner: &'a str,
    /// Whether it calls a constructor: it names a type, or is bare braces.
    pub constructs: bool,
    pub arguments: Option<Vec<&'a [Token]>>,
}

impl<'a> Call<'a> {
    pub(super) fn new(tokens: &'a [Token]) -> Option<Call<'a>> {
        let (head, arguments) = match tokens.split_last()? {
            (Token { kind: Kind::Group('(' | '{', inside), .. }, head) => {
                (head, Some(listed(inside).collect()))
            }
            _ => (tokens, None),
        };
        let path = head.split(|token| token.is('<')).next()?;
        let name = path.last().map_or(Some(""), Token::word)?;
        let is_type =
            matches!(name.as_bytes(), [] | [b'F' | b'T', b'A'..=b'Z', ..]) && name != "TEXT";
        let constructs = is_type && arguments.is_some();
        let qualifier = path.iter().filter_map(Token::word).nth_back(1).unwrap_or_default();
        let owner = if constructs { name } else { qualifier };
        let is_path = path.iter().all(|token| token.word().is_some() || token.is(':'));
        is_path.then_some(Call { name, owner, constructs, arguments })
    }

    /// The arguments, if it calls a constructor.
    pub(super) fn constructor_arguments(&self) -> Option<&[&'a [Token]]> {
        self.arguments.as_deref().filter(|_| self.constructs)
    }
}
