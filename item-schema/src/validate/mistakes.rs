//! Makes the findings about a payload, and finds their places in its text.

use item_model::{
    Excerpt, Excerpter, LoadError, Locator, MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, Path, ceil_boundary,
    floor_boundary, offset_in, within_data,
};

use crate::finding::{Finding, Kind, Mistake};

impl Finding {
    /// The finding about a text that cannot be read as a list at all. For bytes that are not text, give
    /// the text before the first bad one.
    pub fn unreadable(error: &LoadError, text: &str) -> Finding {
        let whole = |rule, expected: &str, found: &str| {
            Finding::mistake(rule, Path::default(), expected, found)
        };
        let mut finding = match error {
            LoadError::Syntax { message, line, column, .. } => {
                let line_start: usize =
                    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
                let start = floor_boundary(text, line_start + column.saturating_sub(1));
                let finding = whole("syntax", "JSON", &format!("a syntax error: {message}"));
                Finding { span: Some(start..ceil_boundary(text, start + 1)), ..finding }
            }
            LoadError::NotAList { found, .. } => whole("value", "a list of entries", found)
                .with_advice("`--at` finds lists inside a larger document"),
            LoadError::TooLarge => Finding::too_large(MAX_BYTES),
            LoadError::TooManyEntries => {
                whole("limit", &format!("at most {MAX_ENTRIES} entries"), "more")
            }
            LoadError::TooDeep => {
                whole("limit", &format!("at most {MAX_DEPTH} levels of nesting"), "more")
            }
            _ => {
                let expected = "UTF-8, or UTF-16 with a byte-order mark";
                let finding = whole("encoding", expected, "bytes that are neither");
                Finding { span: Some(text.len()..text.len()), ..finding }
            }
        };
        number_lines([&mut finding], text);
        finding
    }

    /// The finding about a document of more than `limit` bytes.
    pub fn too_large(limit: usize) -> Finding {
        Finding::mistake("limit", Path::default(), &format!("at most {} MiB", limit >> 20), "more")
    }

    pub(super) fn mistake(rule: &'static str, route: Path, expected: &str, found: &str) -> Finding {
        let (path, message) =
            (within_data(&route).to_string(), format!("expected {expected}, found {found}"));
        let (expected, found) = (expected.to_owned(), found.to_owned());
        let mistake = Mistake { route, is_about_key: rule == "unknown-key", expected, found };
        let finding = Finding::new(Kind::Payload(mistake.into()), rule, message);
        Finding { path, span: Some(0..0), line: Some(1), column: Some(1), ..finding }
    }

    pub(super) fn about_key(mut self, is_about_key: bool) -> Finding {
        if let Kind::Payload(mistake) = &mut self.kind {
            mistake.is_about_key = is_about_key;
        }
        self
    }

    pub(super) fn with_advice(self, advice: &str) -> Finding {
        Finding { advice: Some(advice.to_owned()), ..self }
    }

    pub(super) fn mark(&mut self, text: &str, part: &str) {
        let start = offset_in(text, part);
        self.span = Some(start..start + part.len());
    }

    /// Marks the value, or its key if that is what is wrong, or the object that lacks it.
    pub(super) fn locate<'a>(&mut self, text: &'a str, entry: &mut Locator<'a>) {
        let Kind::Payload(mistake) = &self.kind else { return };
        match entry.find(&mistake.route) {
            Ok(value) if mistake.is_about_key => {
                let to_key = text[..offset_in(text, value)].trim_end_matches(|c| c != '"');
                let start = to_key[..to_key.len() - 1].rfind('"').unwrap_or(0);
                self.mark(text, &to_key[start..]);
            }
            Ok(value) => self.mark(text, value),
            Err(parent) => self.mark(text, &parent[..1]),
        }
    }
}

/// Gives findings, which come in the order of `text`, their lines and columns.
pub(super) fn number_lines<'a>(findings: impl IntoIterator<Item = &'a mut Finding>, text: &str) {
    let mut excerpter = Excerpter::new(text, 0);
    for finding in findings {
        let Excerpt { line, column, .. } = excerpter.at(finding.span().unwrap_or_default());
        (finding.line, finding.column) = (Some(line), Some(column));
    }
}
