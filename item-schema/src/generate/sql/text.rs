//! Puts any text into SQL so that it stays text. Nothing quoted here spans lines, so code that
//! holds it can be indented.

use item_model::Json;

/// Markers for a schema that is known only when the file is applied, which replaces them. Users' text can
/// never look like a marker, since [`literal`] and [`identifier`] escape each `*`.
pub(super) const OWN_SCHEMA: &str = "/*schema*/";
pub(super) const TABLE_SCHEMA: &str = "/*schema of*/";

/// A string constant that means the same whatever `standard_conforming_strings` is.
pub(super) fn literal(text: &str) -> String {
    let escaped: String = text
        .chars()
        .map(|c| match c {
            '\'' => "''".to_owned(),
            '\\' => r"\\".to_owned(),
            '\n' => r"\n".to_owned(),
            // Only documentation can hold a NUL, and PostgreSQL cannot store one.
            '\0' => char::REPLACEMENT_CHARACTER.to_string(),
            c if needs_escape(c) => format!(r"\x{:02X}", u32::from(c)),
            c => c.to_string(),
        })
        .collect();
    format!("{}'{escaped}'", if escaped.contains('\\') { "E" } else { "" })
}

/// A constant for a place where PostgreSQL expects `jsonb`.
pub(super) fn json(value: &Json) -> String {
    literal(&value.to_string())
}

/// A `jsonb` constant over several lines, for an object keyed by module names, which need no escapes.
/// PostgreSQL joins string constants on successive lines.
pub(super) fn json_lines(value: &Json) -> String {
    value.pretty().lines().map(literal).collect::<Vec<_>>().join("\n        ")
}

pub(super) fn text_array<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> String {
    let texts: Vec<String> = texts.into_iter().map(|text| literal(text.as_ref())).collect();
    if texts.is_empty() { "'{}'".to_owned() } else { format!("ARRAY[{}]", texts.join(", ")) }
}

/// A quoted identifier for `regclass` and similar types, which take no escapes. Wrap it in `literal`.
pub(super) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Always in quotes, since each release of PostgreSQL may reserve more words.
pub(super) fn identifier(name: &str) -> String {
    let quoted = quoted(name);
    if !name.contains(needs_escape) {
        return quoted;
    }
    let escape = |c: char| match c {
        c if c == '\\' || needs_escape(c) => format!(r"\{:04X}", u32::from(c)),
        c => c.to_string(),
    };
    format!("U&{}", quoted.chars().map(escape).collect::<String>())
}

fn needs_escape(c: char) -> bool {
    c.is_ascii_control() || c == '*'
}

pub(super) fn comment(text: &str) -> String {
    format!("-- {}", text.replace(char::is_control, " ").replace("/*", "/ *"))
}

/// Replaces each `${name}`, and gives each `$$` body a tag that does not occur in it. The inserted values are
/// not searched for `${name}` or `$$`.
pub(super) fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let substitute = |part: &str| {
        let mut pieces = part.split("${");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').expect("a template closes its braces");
            let value = values.iter().find(|(known, _)| *known == name);
            filled.extend([value.expect("a template gets the values that it names").1, rest]);
        }
        filled
    };
    let parts = template.split("$$").map(substitute).enumerate();
    parts.map(|(index, part)| if index % 2 == 0 { part } else { dollar_quoted(&part) }).collect()
}

fn dollar_quoted(body: &str) -> String {
    let mut tag = "$$".to_owned();
    while body.contains(&tag) {
        tag.insert(1, 'q');
    }
    format!("{tag}{body}{tag}")
}

/// Lines of PL/pgSQL, indented by their nesting.
pub(super) struct Code {
    lines: Vec<String>,
    depth: usize,
}

impl Code {
    /// For the inside of a function's outermost block.
    pub fn new() -> Code {
        Code { lines: Vec::new(), depth: 1 }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.lines.push("    ".repeat(self.depth) + line.as_ref());
    }

    /// A blank line, unless nothing comes before it.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|line| !line.ends_with(" THEN")) {
            self.lines.push(String::new());
        }
    }

    pub fn open(&mut self, line: impl AsRef<str>) {
        self.line(line);
        self.depth += 1;
    }

    pub fn close(&mut self, line: impl AsRef<str>) {
        self.depth -= 1;
        self.line(line);
    }

    /// Ends one branch and starts the next.
    pub fn branch(&mut self, line: impl AsRef<str>) {
        self.close(line);
        self.depth += 1;
    }

    /// As `finish`, with a newline after the last line.
    pub fn finish_lines(self) -> String {
        self.lines.into_iter().map(|line| line + "\n").collect()
    }

    pub fn finish(self) -> String {
        self.lines.join("\n")
    }
}
