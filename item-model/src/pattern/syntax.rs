//! A pattern as a tree, and its portable spelling.

use std::fmt::{self, Write};

pub(super) type Ranges = Vec<(char, char)>;

pub(super) enum Syntax {
    Start,
    End,
    Character(char),
    Class { is_negated: bool, ranges: Ranges },
    Group(Box<Syntax>),
    Sequence(Vec<Syntax>),
    Choice(Vec<Syntax>),
    Repeat { inner: Box<Syntax>, min: usize, max: Option<usize> },
}

impl Syntax {
    pub(super) fn parts(&self) -> &[Syntax] {
        match self {
            Syntax::Group(inner) | Syntax::Repeat { inner, .. } => std::slice::from_ref(inner),
            Syntax::Sequence(parts) | Syntax::Choice(parts) => parts,
            _ => &[],
        }
    }

    pub(super) fn any(&self, test: &dyn Fn(&Syntax) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// Whether this is `character`, or a class that contains it.
    pub(super) fn takes(&self, character: char) -> bool {
        match self {
            Syntax::Character(own) => *own == character,
            Syntax::Class { is_negated, ranges } => {
                ranges.iter().any(|(low, high)| (*low..=*high).contains(&character)) != *is_negated
            }
            _ => false,
        }
    }

    /// Whether every match reaches the end of the string.
    pub(super) fn always_ends(&self) -> bool {
        match self {
            Syntax::End => true,
            Syntax::Sequence(parts) => parts.iter().any(Syntax::always_ends),
            Syntax::Group(_) | Syntax::Choice(_) => self.parts().iter().all(Syntax::always_ends),
            _ => false,
        }
    }

    /// The number of characters and classes, with counted repetitions expanded.
    pub(super) fn size(&self) -> usize {
        match self {
            Syntax::Repeat { inner, min, max } => {
                inner.size().saturating_mul(max.unwrap_or(min + 1).max(1))
            }
            _ => self.parts().iter().map(Syntax::size).fold(0, usize::saturating_add).max(1),
        }
    }

    pub(super) fn sample(
        &self,
        rounds: usize,
        choose: &mut dyn FnMut(usize) -> usize,
        text: &mut String,
    ) {
        match self {
            Syntax::Character(character) => text.push(*character),
            Syntax::Class { ranges, .. } => {
                let ends = ranges.iter().flat_map(|(low, high)| [*low, *high]);
                let usual = ('a'..='z').chain('0'..='9').chain("AZ -_é🗡".chars());
                let all: Vec<char> =
                    usual.chain(ends).filter(|one| *one != '\0' && self.takes(*one)).collect();
                text.extend(all.get(choose(all.len().max(1))));
            }
            Syntax::Choice(parts) => parts[choose(parts.len())].sample(rounds, choose, text),
            Syntax::Repeat { inner, min, max } => {
                let more = rounds.min(max.map_or(usize::MAX, |max| max - min));
                // Only the outermost repetition grows, or the length would multiply.
                (0..min + more).for_each(|_| inner.sample(rounds.min(1), choose, text));
            }
            _ => self.parts().iter().for_each(|part| part.sample(rounds, choose, text)),
        }
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Syntax::Start => f.write_char('^'),
            Syntax::End => f.write_char('$'),
            Syntax::Character(character) => escaped(f, *character, r"^$\.*+?()[]{}|", ""),
            Syntax::Class { is_negated, ranges } => {
                f.write_str(if *is_negated { "[^" } else { "[" })?;
                for &(low, high) in ranges {
                    // In .NET a range cannot start with `\-`. In Rust `&&`, `~~` and `||` are operators.
                    let numbered = if high > low { "-&~|" } else { "&~|" };
                    let mut member = |before: &str, character| {
                        f.write_str(before)?;
                        escaped(f, character, r"\[]^-", numbered)
                    };
                    member("", low)?;
                    // In .NET, a range across the surrogates would take half a character.
                    if low <= '\u{D7FF}' && high >= '\u{E000}' {
                        member("-", '\u{D7FF}')?;
                        member("", '\u{E000}')?;
                    }
                    if high > low {
                        member("-", high)?;
                    }
                }
                f.write_char(']')
            }
            Syntax::Group(inner) => write!(f, "({inner})"),
            Syntax::Sequence(parts) => parts.iter().try_for_each(|part| part.fmt(f)),
            Syntax::Choice(parts) => {
                f.write_str(&parts.iter().map(Syntax::to_string).collect::<Vec<_>>().join("|"))
            }
            Syntax::Repeat { inner, min, max } => match (min, max) {
                (0, None) => write!(f, "{inner}*"),
                (1, None) => write!(f, "{inner}+"),
                (0, Some(1)) => write!(f, "{inner}?"),
                (_, None) => write!(f, "{inner}{{{min},}}"),
                (_, Some(max)) if min == max => write!(f, "{inner}{{{min}}}"),
                (_, Some(max)) => write!(f, "{inner}{{{min},{max}}}"),
            },
        }
    }
}

/// `special` characters get a backslash, and `numbered` ones are written by their number.
fn escaped(f: &mut fmt::Formatter<'_>, c: char, special: &str, numbered: &str) -> fmt::Result {
    match c {
        '\n' | '\r' | '\t' => write!(f, "{}", c.escape_default()),
        _ if special.contains(c) && !numbered.contains(c) => write!(f, "\\{c}"),
        ' '..='~' if !numbered.contains(c) => f.write_char(c),
        _ => write!(f, "\\u{:04X}", u32::from(c)),
    }
}
