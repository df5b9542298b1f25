//! Python's strings and docstrings, in which no text of a schema becomes code.

use std::fmt::Write;

/// With the quotes that need fewer escapes, as formatters choose them.
pub(super) fn literal(text: &str) -> String {
    let quote = if text.matches('"').count() > text.matches('\'').count() { '\'' } else { '"' };
    format!("{quote}{}{quote}", escaped(text, quote))
}

fn escaped(text: &str, quote: char) -> String {
    text.chars().fold(String::new(), |mut out, one| {
        let _ = match one {
            '\n' => write!(out, "\\n"),
            _ if one == '\\' || one == quote => write!(out, "\\{one}"),
            // These also keep text from being shown in another order than it is read.
            _ if one.is_control() || matches!(one, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}') => {
                write!(out, "\\u{:04x}", u32::from(one))
            }
            _ => write!(out, "{one}"),
        };
        out
    })
}

/// The lines of a docstring, or nothing for no docs.
pub(super) fn docstring(docs: &str, indent: &str) -> String {
    let line = |line: &str| escaped(line.trim_end(), '\\').replace("\"\"\"", "\\\"\\\"\\\"");
    match &Vec::from_iter(docs.trim().lines().map(line))[..] {
        [] => String::new(),
        [one] => {
            let space = |is_needed| if is_needed { " " } else { "" };
            format!(
                "{indent}\"\"\"{}{one}{}\"\"\"\n",
                space(one.starts_with('"')),
                space(one.ends_with('"'))
            )
        }
        [first, rest @ ..] => {
            let rest = rest.iter().map(|line| {
                if line.is_empty() { "\n".to_owned() } else { format!("{indent}{line}\n") }
            });
            format!("{indent}\"\"\"{first}\n{}{indent}\"\"\"\n", rest.collect::<String>())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_literal_or_its_docstring() {
        assert_eq!(literal("a'\"\\\n\r\u{202e}"), r#""a'\"\\\n\u000d\u202e""#);
        assert_eq!(docstring("\"\"\"\"; x\\", ""), "\"\"\"\\\"\\\"\\\"\"; x\\\\\"\"\"\n");
        assert_eq!(docstring("a \"b\"", ""), "\"\"\"a \"b\" \"\"\"\n");
    }
}
