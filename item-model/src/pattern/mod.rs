//! Patterns of strings: the part of regular expressions that Rust, .NET, JavaScript, Python and
//! PostgreSQL all have.
//!
//! Syntax that those engines read differently, such as `\d` and `.`, has the meaning that JSON Schema gives it, and is
//! written out as a class that they all read alike.

mod automaton;
mod parse;
mod syntax;

use std::fmt;
use std::sync::Arc;

use self::syntax::Syntax;
use crate::json::Json;

/// A regular expression. It matches anywhere in a string, unless it has `^` and `$`.
#[derive(Clone)]
pub struct Pattern(Arc<Compiled<Matcher>>);

type Matcher = dyn Fn(&str) -> bool + Send + Sync + std::panic::RefUnwindSafe;

struct Compiled<F: ?Sized> {
    text: String,
    syntax: Syntax,
    has_end: bool,
    /// A trait object, so that a game links the regex engine only if it makes a pattern.
    is_match: F,
}

impl Pattern {
    /// Compiles a pattern. The error names the part that is not portable.
    pub fn new(source: &str) -> Result<Pattern, String> {
        let syntax = parse::parse(source)?;
        let (text, has_end) = (syntax.to_string(), syntax.any(&|part| matches!(part, Syntax::End)));
        let regex = regex_lite::Regex::new(&text).map_err(|error| error.to_string())?;
        let is_match = move |text: &str| regex.is_match(text);
        Ok(Pattern(Arc::new(Compiled { text, syntax, has_end, is_match })))
    }

    /// The spelling that every engine reads alike.
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// Its automaton as a table, which C# and SQL can run whatever its size.
    pub fn automaton(&self) -> Json {
        automaton::table(&self.0.syntax)
    }

    /// An upper bound on the transitions that an engine has once it has removed the empty ones.
    pub fn transitions(&self) -> usize {
        automaton::transitions(&self.0.syntax)
    }

    /// Whether it has a `$`. In .NET and Python that also matches before a final newline, so such a
    /// pattern admits no string that ends in one.
    pub fn has_end(&self) -> bool {
        self.0.has_end
    }

    /// Whether the rule of [`has_end`](Pattern::has_end) may refuse a string that JSON Schema admits.
    pub(crate) fn may_lose_newline(&self) -> bool {
        let Compiled { syntax, has_end, .. } = &*self.0;
        *has_end && (!syntax.always_ends() || syntax.any(&|part| part.takes('\n')))
    }

    /// Whether it matches, with `$` only at the very end. It takes time linear in the text.
    pub fn is_found_in(&self, text: &str) -> bool {
        (self.0.is_match)(text)
    }

    /// Whether a contract accepts `text`: it matches, and obeys the rule of [`has_end`](Pattern::has_end).
    pub fn admits(&self, text: &str) -> bool {
        self.is_found_in(text) && !(self.has_end() && text.ends_with('\n'))
    }

    /// A string that matches, unless an anchor prevents it. `choose(n)` picks a number below `n`. A repetition runs up
    /// to `rounds` times more than its minimum.
    pub fn sample(&self, rounds: usize, choose: &mut dyn FnMut(usize) -> usize) -> String {
        let mut text = String::new();
        self.0.syntax.sample(rounds, choose, &mut text);
        text
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Pattern) -> bool {
        self.as_str() == other.as_str()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
