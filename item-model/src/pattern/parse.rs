//! Reads a pattern, and refuses what is not portable.

use super::syntax::{Ranges, Syntax};

/// PostgreSQL's limit.
const MAX_COUNT: usize = 255;
/// Bounds the work for each character of a text. It is also RE2's limit on nested counts.
const MAX_SIZE: usize = 1000;
const MAX_NESTING: usize = 12;

const DIGITS: &[(char, char)] = &[('0', '9')];
const WORD: &[(char, char)] = &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
const LINE_ENDS: &[(char, char)] = &[('\n', '\n'), ('\r', '\r'), ('\u{2028}', '\u{2029}')];
const SPACES: &[(char, char)] = &[
    ('\t', '\r'),
    (' ', ' '),
    ('\u{A0}', '\u{A0}'),
    ('\u{1680}', '\u{1680}'),
    ('\u{2000}', '\u{200A}'),
    ('\u{2028}', '\u{2029}'),
    ('\u{202F}', '\u{202F}'),
    ('\u{205F}', '\u{205F}'),
    ('\u{3000}', '\u{3000}'),
    ('\u{FEFF}', '\u{FEFF}'),
];

type Parsed<T> = Result<T, String>;

pub(super) fn parse(source: &str) -> Parsed<Syntax> {
    let too_large =
        || format!("a pattern can have {MAX_SIZE} characters, with each count written out");
    if source.len() > 16 * MAX_SIZE {
        return Err(too_large());
    }
    let mut parser = Parser { rest: source };
    let syntax = parser.choice(0)?;
    match parser.rest {
        "" if syntax.size() > MAX_SIZE => Err(too_large()),
        "" => Ok(syntax),
        _ => Err(refuse(")", "it closes no group")),
    }
}

fn refuse(part: &str, reason: &str) -> String {
    format!("a pattern cannot have `{}`: {reason}", part.replace(char::is_control, " "))
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// The text read since `start`, which is an earlier value of `rest`.
    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn choice(&mut self, depth: usize) -> Parsed<Syntax> {
        let mut options = Vec::new();
        while options.is_empty() || self.eat("|") {
            let mut parts = Vec::new();
            while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
                let atom = self.atom(depth)?;
                parts.push(self.repeated(atom)?);
            }
            options.push(Syntax::Sequence(parts));
        }
        Ok(Syntax::Choice(options))
    }

    fn atom(&mut self, depth: usize) -> Parsed<Syntax> {
        let start = self.rest;
        match self.next() {
            Some('^') => Ok(Syntax::Start),
            Some('$') => Ok(Syntax::End),
            Some('.') => Ok(Syntax::Class { is_negated: true, ranges: LINE_ENDS.into() }),
            Some('[') => self.class(start),
            Some('(') if depth == MAX_NESTING => {
                Err(refuse("(", &format!("groups can nest {MAX_NESTING} deep")))
            }
            Some('(') if !self.eat("?:") && self.eat("?") => {
                _ = (self.eat("<"), self.next());
                Err(refuse(self.since(start), "there are no lookarounds, flags or named groups"))
            }
            Some('(') => {
                let inner = Syntax::Group(self.choice(depth + 1)?.into());
                self.eat(")").then_some(inner).ok_or_else(|| refuse("(", "it is never closed"))
            }
            Some('*' | '+' | '?' | '{') => Err(refuse(
                self.since(start),
                "it repeats nothing; a backslash makes it a character",
            )),
            _ => {
                self.rest = start;
                self.member()
            }
        }
    }

    fn repeated(&mut self, atom: Syntax) -> Parsed<Syntax> {
        let start = self.rest;
        let (min, max) = match self.next() {
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('?') => (0, Some(1)),
            Some('{') => self.counts().ok_or_else(|| {
                let reason = format!("a count is {{n}}, {{n,}} or {{n,m}}, up to {MAX_COUNT}");
                refuse(self.since(start), &reason)
            })?,
            _ => {
                self.rest = start;
                return Ok(atom);
            }
        };
        // A lazy repetition matches the same strings as a greedy one.
        self.eat("?");
        match atom {
            Syntax::Start | Syntax::End => Err(refuse(self.since(start), "it repeats an anchor")),
            _ => Ok(Syntax::Repeat { inner: atom.into(), min, max }),
        }
    }

    fn counts(&mut self) -> Option<(usize, Option<usize>)> {
        let (inside, rest) = self.rest.split_once('}')?;
        self.rest = rest;
        let count =
            |text: &str| text.parse().ok().filter(|n| *n <= MAX_COUNT && !text.contains('+'));
        let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
        let (min, max) = (count(min)?, if max.is_empty() { None } else { Some(count(max)?) });
        max.is_none_or(|max| min <= max).then_some((min, max))
    }

    fn class(&mut self, class: &'a str) -> Parsed<Syntax> {
        let (is_negated, mut ranges) = (self.eat("^"), Ranges::new());
        while !self.eat("]") {
            let start = self.rest;
            if self.eat("[:") || self.eat("&&") {
                return Err(refuse(self.since(start), "in a class, only some engines know it"));
            } else if start.is_empty() {
                return Err(refuse("[", "it is never closed"));
            }
            let low = self.member()?;
            let is_range =
                !matches!(self.rest.as_bytes(), b"-" | [b'-', b']', ..]) && self.eat("-");
            match (low, is_range.then(|| self.member()).transpose()?) {
                (Syntax::Character(only), None) => ranges.push((only, only)),
                (Syntax::Class { is_negated: false, ranges: more }, None) => ranges.extend(more),
                (Syntax::Character(low), Some(Syntax::Character(high))) if low <= high => {
                    ranges.push((low, high));
                }
                _ => {
                    return Err(refuse(
                        self.since(start),
                        "in a class, it is no character or range",
                    ));
                }
            }
        }
        match ranges.is_empty() {
            true => Err(refuse(self.since(class), "a class needs a character")),
            false => Ok(Syntax::Class { is_negated, ranges }),
        }
    }

    /// One character, or an escape.
    fn member(&mut self) -> Parsed<Syntax> {
        let start = self.rest;
        let character = match (self.eat("\\"), self.next()) {
            (true, Some(letter @ ('d' | 'D' | 'w' | 'W' | 's' | 'S'))) => {
                let ranges = match letter.to_ascii_lowercase() {
                    'd' => DIGITS,
                    'w' => WORD,
                    _ => SPACES,
                };
                let is_negated = letter.is_ascii_uppercase();
                return Ok(Syntax::Class { is_negated, ranges: ranges.into() });
            }
            (true, Some('n')) => Some('\n'),
            (true, Some('r')) => Some('\r'),
            (true, Some('t')) => Some('\t'),
            (true, Some('f')) => Some('\u{C}'),
            (true, Some('v')) => Some('\u{B}'),
            (true, Some('x')) => self.hex(2),
            (true, Some('u')) => self.hex(4),
            (true, other) => other.filter(|c| c.is_ascii_punctuation() || *c == ' '),
            (false, other) => other,
        };
        match character {
            Some(character @ ..='\u{FFFF}') => Ok(Syntax::Character(character)),
            Some(_) => Err(refuse(self.since(start), ".NET takes it for two characters")),
            None => Err(refuse(self.since(start), "engines do not agree on this escape")),
        }
    }

    fn hex(&mut self, length: usize) -> Option<char> {
        let (digits, rest) =
            self.rest.split_at_checked(length).filter(|_| !self.rest.starts_with('+'))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        self.rest = rest;
        char::from_u32(number)
    }
}
