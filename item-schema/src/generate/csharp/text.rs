//! Puts any text into C# so that it stays text, and lays code out.

/// C# also ends a line at U+0085, U+2028 and U+2029, and XML cannot hold the last two characters.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}')
}

/// A string literal on one line.
pub(super) fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal.push_str(r"\n"),
            c if is_unprintable(c) => literal.push_str(&format!(r"\u{:04X}", u32::from(c))),
            c => literal.push(c),
        }
    }
    literal + "\""
}

/// A literal for JSON, which is easier on the eye with its quotes unescaped.
pub(super) fn json_literal(json: &impl ToString) -> String {
    let text = json.to_string();
    let fits_raw =
        !text.starts_with('"') && !text.contains(r#"""""#) && !text.contains(is_unprintable);
    if fits_raw && text.contains('"') { format!(r#""""{text}""""#) } else { literal(&text) }
}

/// Text for a doc comment, on one line.
pub(super) fn xml(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    escaped.replace(is_unprintable, " ")
}

/// A doc comment from a user's `docs` and our own `note`, which is XML. With no docs, the note is
/// the summary.
pub(super) fn doc_comment(docs: &str, note: &str) -> String {
    let lines: Vec<String> = docs.trim().lines().map(xml).collect();
    let summary = match &lines[..] {
        [] => return format!("/// <summary>{note}</summary>\n"),
        [line] => format!("/// <summary>{line}</summary>\n"),
        lines => {
            let body: String = lines
                .iter()
                .map(|line| format!("/// {line}").trim_end().to_owned() + "\n")
                .collect();
            format!("/// <summary>\n{body}/// </summary>\n")
        }
    };
    format!("{summary}/// <remarks>{note}</remarks>\n")
}

pub(super) fn indent(code: &str) -> String {
    let lines = code.lines().map(|line| match line {
        "" => "\n".to_owned(),
        line => format!("    {line}\n"),
    });
    lines.collect()
}

/// A type's declaration, with a blank line between its members.
pub(super) fn declaration(head: &str, members: &[String]) -> String {
    match members {
        [] => format!("{head};\n"),
        _ => format!("{head}\n{{\n{}}}\n", indent(&members.join("\n"))),
    }
}

/// Elements between brackets, each on a line of its own. The opening one starts no line.
pub(super) fn listed(
    (open, close): (char, char),
    elements: impl IntoIterator<Item = String>,
) -> String {
    let lines: String = elements.into_iter().map(|element| element + ",\n").collect();
    if lines.is_empty() {
        return format!("{open}{close}");
    }
    format!("{open}\n{}{close}", indent(&lines))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_line_or_its_literal() {
        assert_eq!(literal("\"\\\n\r\u{85}\u{2028}é"), r#""\"\\\n\u000D\u0085\u2028é""#);
        assert_eq!(json_literal(&r#"["\"",""]"#), r#""""["\"",""]""""#);
        assert_eq!(json_literal(&r#""a""#), r#""\"a\"""#);
        assert_eq!(
            doc_comment("</summary>\u{2029}class\rX", "N"),
            "/// <summary>&lt;/summary&gt; class X</summary>\n/// <remarks>N</remarks>\n"
        );
    }
}
