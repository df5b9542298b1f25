//! What the default constructor of a `USTRUCT` does to its members.

use super::tokens::{Kind, Token, listed, statements};

/// One step of a constructor.
pub(super) enum Effect {
    /// Gives a member the value of an expression. In the list before the body, the name can also be a base's.
    Sets(String, Vec<Token>),
    /// Changes a member, or whatever else has that name, in a way that is not understood.
    Changes(String),
    /// Can change any member.
    Unknown,
}

pub(super) struct Constructor {
    /// What is between the colon and the body. Each effect has its line.
    pub list: Vec<(usize, Effect)>,
    pub body: Vec<(usize, Effect)>,
}

impl Constructor {
    /// `tokens` go from its parameters through its body. `None` if it has no body.
    pub(super) fn new(tokens: &[Token]) -> Option<Constructor> {
        let (parameters, rest) = tokens.split_first()?;
        let end = rest.iter().rposition(|token| token.group('{').is_some())?;
        let effect = |member: &str, first: &Token, value: Vec<Token>| {
            let is_in_every_build = first.conditions <= parameters.conditions;
            match is_in_every_build {
                true => Effect::Sets(member.to_owned(), value),
                false => Effect::Changes(member.to_owned()),
            }
        };
        let list = rest[..end].windows(2).filter_map(|pair| {
            let (member, Kind::Group('(' | '{', inside)) = (pair[0].word()?, &pair[1].kind) else {
                return None;
            };
            let value = match listed(inside).count() {
                1 if pair[1].group('(').is_some() => inside.clone(),
                _ => vec![Token { kind: Kind::Group('{', inside.clone()), ..pair[1].clone() }],
            };
            Some((pair[0].line, effect(member, &pair[0], value)))
        });
        let body = statements(rest[end].group('{')?).filter(|own| !own[0].is(';')).map(|own| {
            let statement = match own {
                [this, _, arrow, rest @ ..] if this.word() == Some("this") && arrow.is('>') => rest,
                _ => own,
            };
            let assignments = statement.iter().filter(|token| token.is('=')).count();
            let effect = match statement {
                _ if assignments > 1 => Effect::Unknown,
                [first @ Token { kind: Kind::Word(member), .. }, next, rest @ .., _] => {
                    match next.kind {
                        Kind::Mark('=') => effect(member, first, rest.to_vec()),
                        Kind::Mark('.' | '+' | '-' | '*' | '/' | '|' | '&')
                        | Kind::Group('[', _) => Effect::Changes(member.clone()),
                        _ => Effect::Unknown,
                    }
                }
                _ => Effect::Unknown,
            };
            (own[0].line, effect)
        });
        Some(Constructor { list: list.collect(), body: body.collect() })
    }
}

/// Whether a constructor with these parameters can be called without arguments.
pub(super) fn takes_no_arguments(parameters: &[Token]) -> bool {
    let first = listed(parameters).next();
    first.is_none_or(|first| {
        first.iter().any(|token| token.is('='))
            || matches!(first, [only] if only.word() == Some("void"))
    })
}

/// The default constructor that the statement defines, as `FA::FA() {..}`, with the name of its struct.
pub(super) fn definition(statement: &[Token]) -> Option<(&str, Constructor)> {
    let start = statement.windows(5).position(|own| {
        let is_path = own[1].is(':') && own[2].is(':') && own[0].kind == own[3].kind;
        is_path && own[4].group('(').is_some_and(takes_no_arguments)
    })?;
    let rest = &statement[start + 4..];
    let is_defaulted = rest.iter().any(|token| token.word() == Some("default"));
    let empty = is_defaulted.then(|| Constructor { list: Vec::new(), body: Vec::new() });
    Some((statement[start].word()?, Constructor::new(rest).or(empty)?))
}

/// Whether the text can have such a definition. It spares the tokenizer most `.cpp` files.
pub(super) fn may_define(text: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices("::").any(|(index, _)| {
        let before = text[..index].trim_end().rsplit(|c| !is_in_word(c)).next();
        let after = text[index + 2..].trim_start().split(|c| !is_in_word(c)).next();
        before == after && before.is_some_and(|name| name.starts_with('F'))
    })
}
