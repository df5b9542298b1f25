//! Puts any text into TypeScript so that it stays text.

use item_model::Json;

/// A string literal, on one line.
pub(super) fn literal(text: &str) -> String {
    escape_separators(Json::from(text).to_string())
}

/// A string literal that holds JSON, in the quotes that need the fewest escapes.
pub(super) fn json_literal(json: &Json) -> String {
    let text = json.to_string();
    if !text.contains('"') {
        return literal(&text);
    }
    escape_separators(format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'")))
}

/// A value as an expression, on one line. It must hold no long number and no key `__proto__`.
pub(super) fn inline(json: &Json) -> String {
    let list = |parts: Vec<String>| parts.join(", ");
    match json {
        Json::Array(elements) => format!("[{}]", list(elements.iter().map(inline).collect())),
        Json::Object(members) => {
            let members =
                members.iter().map(|(key, value)| format!("{}: {}", property(key), inline(value)));
            format!("{{ {} }}", list(members.collect()))
        }
        scalar => escape_separators(scalar.to_string()),
    }
}

/// JSON leaves these as they are, and TypeScript takes them for the end of a line.
fn escape_separators(text: String) -> String {
    if text.is_ascii() {
        return text;
    }
    text.replace('\u{2028}', r"\u2028").replace('\u{2029}', r"\u2029")
}

/// The name of a property, in quotes unless it is a plain identifier.
pub(super) fn property(key: &str) -> String {
    let is_plain = key.starts_with(|c: char| !c.is_ascii_digit())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '$'));
    if is_plain { key.to_owned() } else { literal(key) }
}

/// A doc comment with each line at `indent`, or nothing for no docs.
pub(super) fn doc_comment(docs: &str, indent: &str) -> String {
    // An `@` would start a tag, or a directive such as `@ts-ignore`.
    let docs = docs.trim().replace("*/", r"*\/").replace('@', r"\@");
    let docs = docs.replace(|c: char| c != '\n' && c != '\t' && is_unprintable(c), " ");
    match docs.lines().collect::<Vec<_>>()[..] {
        [] => String::new(),
        [line] => format!("{indent}/** {line} */\n"),
        ref lines => {
            let line = |line: &&str| format!("{indent} * {line}").trim_end().to_owned() + "\n";
            format!("{indent}/**\n{}{indent} */\n", lines.iter().map(line).collect::<String>())
        }
    }
}

fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn docs_end_no_comment_and_start_no_tag() {
        assert_eq!(doc_comment("a */ @deprecated\u{2028}b", ""), "/** a *\\/ \\@deprecated b */\n");
        assert_eq!(doc_comment("a\r\n\n/b", ""), "/**\n * a\n *\n * /b\n */\n");
    }

    #[test]
    fn json_stays_one_string() {
        assert_eq!(json_literal(&"it's \\\n\u{2028}".into()), r#"'"it\'s \\\\\\n\u2028"'"#);
    }
}
