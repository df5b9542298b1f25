//! Users' text inside C++.

use std::fmt::Write;

/// A string literal in ASCII, so that no compiler's code page changes it.
pub(super) fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        _ = match u32::from(character) {
            _ if matches!(character, '"' | '\\') => write!(literal, "\\{character}"),
            0x20..0x7F => write!(literal, "{character}"),
            code @ ..0x80 => write!(literal, "\\{code:03o}"),
            code @ ..=0xFFFF => write!(literal, "\\u{code:04X}"),
            code => write!(literal, "\\U{code:08X}"),
        };
    }
    literal + "\""
}

/// A doc comment, which the editor shows as the tooltip.
pub(super) fn comment(docs: &str, indent: &str) -> String {
    let docs = docs
        .replace("*/", "* /")
        .replace("/*", "/ *")
        .replace(|c: char| c.is_control() && c != '\n', " ");
    match docs.lines().collect::<Vec<_>>()[..] {
        [] => String::new(),
        [only] => format!("{indent}/** {only} */\n"),
        ref lines => {
            let lines =
                lines.iter().map(|line| format!("{indent} * {line}").trim_end().to_owned() + "\n");
            format!("{indent}/**\n{}{indent} */\n", lines.collect::<String>())
        }
    }
}

pub(super) fn macro_call(name: &str, specifiers: &[&str], metas: &[String]) -> String {
    let metas =
        if metas.is_empty() { String::new() } else { format!(", meta=({})", metas.join(", ")) };
    format!("{name}({}{metas})", specifiers.join(", "))
}
