//! C++ text as a tree of tokens, each with its line and its comments.
//!
//! No macro is expanded. Like UnrealHeaderTool, the rest looks only at what the reflection macros mark.

/// Bounds the recursion of whatever walks the tree.
pub(super) const MAX_NESTING: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Word(String),
    Number(String),
    /// A string literal, with its escapes read.
    Text(String),
    Mark(char),
    /// The opening bracket, and what it encloses.
    Group(char, Vec<Token>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Token {
    pub kind: Kind,
    pub line: usize,
    /// How many `#if`s around it depend on the build.
    pub conditions: usize,
    /// The comment right above it.
    pub above: String,
    /// The comment that follows it on its line.
    pub beside: String,
}

impl Token {
    pub(super) fn word(&self) -> Option<&str> {
        if let Kind::Word(word) = &self.kind { Some(word) } else { None }
    }

    pub(super) fn is(&self, mark: char) -> bool {
        self.kind == Kind::Mark(mark)
    }

    pub(super) fn group(&self, bracket: char) -> Option<&[Token]> {
        match &self.kind {
            Kind::Group(own, inside) if *own == bracket => Some(inside),
            _ => None,
        }
    }
}

/// The parts between commas. A trailing comma adds no empty part.
pub(super) fn listed(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.is(',')).filter(|part| !part.is_empty())
}

/// Splits a body into statements. Each ends with a semicolon, or with a closing brace that nothing continues.
pub(super) fn statements(mut tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    std::iter::from_fn(move || {
        let ends = |(index, token): (usize, &Token)| {
            let is_continued =
                |next: &Token| next.is(';') || next.is(',') || next.group('{').is_some();
            token.is(';')
                || token.group('{').is_some() && !tokens.get(index + 1).is_some_and(is_continued)
        };
        let last = tokens.iter().enumerate().position(ends).or(tokens.len().checked_sub(1))?;
        tokens.split_off(..=last)
    })
}

/// Lines end in `\n` alone. The error is a line, and what is wrong there.
pub(super) fn tokenize(text: &str) -> Result<Vec<Token>, (usize, String)> {
    let mut lexer = Lexer { rest: text, line: 1, ..Lexer::default() };
    while let Some(first) = lexer.rest.chars().next() {
        lexer.step(first).map_err(|cause| (lexer.line, cause))?;
    }
    match lexer.open.pop() {
        Some((_, opener)) => Err((opener.line, "this bracket is never closed".to_owned())),
        None => Ok(lexer.tokens),
    }
}

#[derive(Default)]
struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    /// The tokens of the innermost open group.
    tokens: Vec<Token>,
    /// For each open bracket, the tokens before it and the bracket itself.
    open: Vec<(Vec<Token>, Token)>,
    /// For each `#if` that is open, whether its branch is taken, if that is known.
    branches: Vec<Option<bool>>,
    comment: String,
    has_code_on_line: bool,
    has_comment_on_line: bool,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        taken
    }

    fn take_through(&mut self, end: &str) -> Result<&'a str, String> {
        let length =
            self.rest.find(end).ok_or_else(|| format!("there is no `{end}` to end this"))?;
        Ok(&self.take(length + end.len())[..length])
    }

    /// The rest of the line. A trailing backslash continues it on the next one.
    fn take_line(&mut self) -> &'a str {
        let mut ends = self.rest.match_indices('\n').map(|(index, _)| index);
        let end = ends.find(|end| !self.rest[..*end].ends_with('\\'));
        self.take(end.unwrap_or(self.rest.len()))
    }

    fn step(&mut self, first: char) -> Result<(), String> {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        match first {
            '\n' => {
                if !self.has_comment_on_line {
                    self.comment.clear();
                }
                (self.has_code_on_line, self.has_comment_on_line) = (false, false);
                self.take(1);
            }
            _ if first.is_whitespace() => _ = self.take(first.len_utf8()),
            '/' if self.rest.starts_with("//") => {
                let comment = self.take_line().trim_start_matches(['/', '!', '<']);
                self.add_comment(comment.strip_prefix(' ').unwrap_or(comment).trim_end());
            }
            '/' if self.rest.starts_with("/*") => {
                self.take(2);
                let lines =
                    self.take_through("*/")?.trim_matches(['*', '!', '<']).lines().map(|line| {
                        let line = line.trim();
                        line.strip_prefix("* ").unwrap_or(line.trim_start_matches('*'))
                    });
                self.add_comment(lines.collect::<Vec<_>>().join("\n").trim());
            }
            '#' if !self.has_code_on_line => self.directive(),
            '"' | '\'' => {
                let text = self.quoted(first);
                self.add(if first == '"' { Kind::Text(text) } else { Kind::Mark(first) })?;
            }
            _ if self.rest.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) => {
                let mut last = ' ';
                let end = self.rest.find(|c: char| {
                    let is_sign =
                        matches!((std::mem::replace(&mut last, c), c), ('e' | 'E', '+' | '-'));
                    !(is_in_word(c) || is_sign || c == '.' || c == '\'')
                });
                let number = self.take(end.unwrap_or(self.rest.len()));
                self.add(Kind::Number(number.replace('\'', "")))?;
            }
            _ if is_in_word(first) => {
                let word = self.take(self.rest.find(|c| !is_in_word(c)).unwrap_or(self.rest.len()));
                match (word, self.rest.starts_with('"')) {
                    ("L" | "u" | "u8" | "U", true) => {}
                    ("R" | "LR" | "uR" | "u8R" | "UR", true) => {
                        let end = format!("){}\"", &self.take_through("(")?[1..]);
                        let text = self.take_through(&end)?;
                        self.add(Kind::Text(text.to_owned()))?;
                    }
                    _ => self.add(Kind::Word(word.to_owned()))?,
                }
            }
            _ => {
                self.take(first.len_utf8());
                self.add(Kind::Mark(first))?;
            }
        }
        Ok(())
    }

    /// By the engine's convention, a comment that starts with `~` is not documentation.
    fn add_comment(&mut self, text: &str) {
        let target = match self.tokens.last_mut() {
            _ if text.starts_with('~') => return,
            Some(last) if self.has_code_on_line => &mut last.beside,
            None if self.has_code_on_line => return,
            _ => &mut self.comment,
        };
        target.extend((!target.is_empty()).then_some('\n'));
        target.push_str(text);
        self.has_comment_on_line = true;
    }

    fn directive(&mut self) {
        let mut words = self.take_line()[1..]
            .split(|c: char| c.is_whitespace() || c == '/')
            .filter(|word| !word.is_empty());
        let last = self.branches.last_mut();
        match (words.next(), words.next(), last) {
            (Some("if"), Some(known @ ("0" | "1")), _) => self.branches.push(Some(known == "1")),
            (Some(word), ..) if word.starts_with("if") => self.branches.push(None),
            (Some("else"), _, Some(branch)) => *branch = branch.map(|taken| !taken),
            (Some("elif"), _, Some(branch)) => *branch = (*branch == Some(true)).then_some(false),
            (Some("endif"), ..) => _ = self.branches.pop(),
            _ => {}
        }
    }

    /// Reads a quoted literal. It stops at the end of the line, since a branch that is not taken can hold an
    /// unclosed quote.
    fn quoted(&mut self, quote: char) -> String {
        let (mut text, mut rest) = (String::new(), &self.rest[1..]);
        while let Some(next) = rest.chars().next().filter(|next| *next != '\n') {
            rest = &rest[next.len_utf8()..];
            match next {
                '\\' => text.extend(escape(&mut rest)),
                _ if next == quote => break,
                _ => text.push(next),
            }
        }
        self.take(self.rest.len() - rest.len());
        text
    }

    fn add(&mut self, kind: Kind) -> Result<(), String> {
        self.has_code_on_line = true;
        let above = std::mem::take(&mut self.comment).trim().to_owned();
        if self.open.len().max(self.branches.len()) > MAX_NESTING {
            return Err(format!("this nests deeper than the limit of {MAX_NESTING} levels"));
        } else if self.branches.contains(&Some(false)) {
            return Ok(());
        }
        let conditions = self.branches.iter().filter(|branch| branch.is_none()).count();
        let token = Token { kind, line: self.line, conditions, above, beside: String::new() };
        match token.kind {
            Kind::Mark('(' | '[' | '{') => {
                self.open.push((std::mem::take(&mut self.tokens), token))
            }
            Kind::Mark(closer @ (')' | ']' | '}')) => {
                let bracket = match closer {
                    ')' => '(',
                    ']' => '[',
                    _ => '{',
                };
                let open = self.open.pop().filter(|(_, opener)| opener.is(bracket));
                let (outer, opener) =
                    open.ok_or_else(|| format!("this `{closer}` closes no `{bracket}`"))?;
                let inside = std::mem::replace(&mut self.tokens, outer);
                self.tokens.push(Token { kind: Kind::Group(bracket, inside), ..opener });
            }
            _ => self.tokens.push(token),
        }
        Ok(())
    }
}

/// Reads what follows a backslash.
fn escape(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    let (skipped, radix, most) = match first {
        'x' | 'U' => (1, 16, 8),
        'u' => (1, 16, 4),
        '0'..='7' => (0, 8, 3),
        _ => {
            *rest = &rest[first.len_utf8()..];
            let named = [
                ('n', '\n'),
                ('r', '\r'),
                ('t', '\t'),
                ('a', '\x07'),
                ('b', '\x08'),
                ('f', '\x0C'),
                ('v', '\x0B'),
            ];
            return Some(
                named
                    .iter()
                    .find(|(letter, _)| *letter == first)
                    .map_or(first, |(_, meant)| *meant),
            );
        }
    };
    let length = rest[skipped..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
    let digits;
    (digits, *rest) = rest[skipped..].split_at(length);
    char::from_u32(u32::from_str_radix(digits, radix).ok()?)
}
