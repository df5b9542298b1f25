//! Puts any text into Markdown so that it stays text.

/// Text on one line, in which no character is markup.
pub fn escaped(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut escaped = String::new();
    for (index, character) in line.char_indices() {
        // These characters start a list or a horizontal rule at the start of a line.
        let starts_a_block = index == digits && "-+=.)".contains(character);
        if starts_a_block || "\\`*_[]<>&|#~$!".contains(character) {
            escaped.push('\\');
        }
        escaped.push(if character.is_control() { char::REPLACEMENT_CHARACTER } else { character });
    }
    escaped
}

/// A code span that is safe in a table.
pub fn code(text: &str) -> String {
    let one_line = text
        .chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect::<String>();
    // Renderers disagree on how to escape `|` in a code span.
    if one_line.contains(['|', '`']) || one_line.trim() != one_line || one_line.is_empty() {
        return format!("<code>{}</code>", escaped(&one_line));
    }
    format!("`{one_line}`")
}

pub fn longest_run_of_ticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
