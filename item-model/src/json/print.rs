//! The tree as text.

use std::fmt::{self, Write};

use super::{Json, write_string};

const LINE_WIDTH: usize = 100;
const EXCERPT_WIDTH: usize = 60;

/// Compact JSON.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_flat::<false>(self, f)
    }
}

impl Json {
    /// Adds compact JSON to `out`, with less overhead than `Display` has.
    pub fn print(&self, out: &mut String) {
        // Writing to a string cannot fail.
        let _ = write_flat::<false>(self, out);
    }

    /// Indented JSON that ends in a newline. What is short and shallow stays on one line.
    pub fn pretty(&self) -> String {
        let mut out = String::new();
        // Writing to a string cannot fail.
        let _ = write_indented(self, &mut out, 0);
        out + "\n"
    }

    pub(super) fn is_container(&self) -> bool {
        matches!(self, Json::Array(_) | Json::Object(_))
    }

    pub(super) fn children(&self) -> impl Iterator<Item = (Option<&str>, &Json)> {
        let members = self.members().iter().map(|(key, value)| (Some(key.as_str()), value));
        members.chain(self.elements().iter().map(|element| (None, element)))
    }

    fn brackets(&self) -> (char, char) {
        if matches!(self, Json::Array(_)) { ('[', ']') } else { ('{', '}') }
    }
}

/// Adds a member to the compact text of an object that is open.
pub fn print_member(key: &str, value: &Json, out: &mut String) {
    if !out.ends_with('{') {
        out.push(',');
    }
    // Writing to a string cannot fail.
    let _ = write_string(key, out);
    out.push(':');
    value.print(out);
}

/// The start of a value's text, for a message.
pub fn excerpt(json: &Json) -> String {
    let mut out = Capped { text: String::new(), room: EXCERPT_WIDTH };
    match write_flat::<true>(json, &mut out) {
        Ok(()) => out.text,
        Err(fmt::Error) => out.text + "...",
    }
}

/// A writer that fails after `room` characters, so that a large value is never printed whole.
struct Capped {
    text: String,
    room: usize,
}

impl Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(character);
        }
        Ok(())
    }
}

fn write_flat<const SPACED: bool>(json: &Json, out: &mut impl Write) -> fmt::Result {
    match json {
        Json::Null => out.write_str("null"),
        Json::Bool(value) => out.write_str(if *value { "true" } else { "false" }),
        Json::Number(text) => out.write_str(text),
        Json::String(text) => write_string(text, out),
        Json::Array(_) | Json::Object(_) => {
            let (open, close) = json.brackets();
            out.write_char(open)?;
            for (index, (key, child)) in json.children().enumerate() {
                if index > 0 {
                    out.write_str(if SPACED { ", " } else { "," })?;
                }
                if let Some(key) = key {
                    write_string(key, out)?;
                    out.write_str(if SPACED { ": " } else { ":" })?;
                }
                write_flat::<SPACED>(child, out)?;
            }
            out.write_char(close)
        }
    }
}

fn write_indented(json: &Json, out: &mut String, indent: usize) -> fmt::Result {
    if json.children().next().is_none() {
        return write_flat::<true>(json, out);
    }
    let is_flat = |json: &Json| json.children().all(|(_, child)| !child.is_container());
    if json.children().filter(|(_, child)| child.is_container()).count() <= 1
        && json.children().all(|(_, child)| is_flat(child))
    {
        let used = out.len() - out.rfind('\n').map_or(0, |at| at + 1);
        let mut line = Capped { text: String::new(), room: LINE_WIDTH.saturating_sub(used + 1) };
        if write_flat::<true>(json, &mut line).is_ok() {
            return out.write_str(&line.text);
        }
    }
    let (open, close) = json.brackets();
    out.push(open);
    for (index, (key, child)) in json.children().enumerate() {
        write!(out, "{}\n{:2$}", if index > 0 { "," } else { "" }, "", indent + 2)?;
        if let Some(key) = key {
            write_string(key, out)?;
            out.push_str(": ");
        }
        write_indented(child, out, indent + 2)?;
    }
    write!(out, "\n{:indent$}{close}", "")
}
