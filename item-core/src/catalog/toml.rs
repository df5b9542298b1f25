//! Converts TOML to JSON text, and maps each value back to its place in the TOML.

use std::fmt::Write;

use toml::de::{DeTable, DeValue};

type Faults = Vec<(Option<usize>, String)>;

#[derive(Clone, Default)]
pub(super) struct Converted {
    pub json: String,
    /// Where each value starts in the JSON, and where it or its key starts in the TOML.
    origins: Vec<(usize, usize)>,
}

pub(super) fn convert(text: &str, faults: &mut Faults) -> Converted {
    let (table, errors) = DeTable::parse_recoverable(text);
    faults.extend(super::syntax::explain(text, &errors));
    let mut converted = Converted::default();
    if faults.is_empty() {
        converted.value(&DeValue::Table(table.into_inner()), 0, faults);
    }
    converted
}

impl Converted {
    pub(super) fn origin(&self, offset: usize) -> usize {
        let after = self.origins.partition_point(|(start, _)| *start <= offset);
        self.origins[after.saturating_sub(1)].1
    }

    fn value(&mut self, value: &DeValue<'_>, origin: usize, faults: &mut Faults) {
        self.origins.push((self.json.len(), origin));
        let mut refuse = |cause: &str| faults.push((Some(origin), cause.to_owned()));
        match value {
            DeValue::String(text) => self.string(text),
            DeValue::Boolean(flag) => _ = write!(self.json, "{flag}"),
            DeValue::Integer(integer) => {
                match i128::from_str_radix(integer.as_str(), integer.radix()) {
                    Ok(integer) => _ = write!(self.json, "{integer}"),
                    Err(_) => refuse("this integer is too large"),
                }
            }
            DeValue::Float(float)
                if float.as_str().ends_with(|last: char| last.is_ascii_digit()) =>
            {
                self.json += float.as_str().trim_start_matches('+');
            }
            DeValue::Float(_) => refuse("a number must be finite"),
            DeValue::Datetime(_) => refuse("no fragment holds a date; put it in quotes"),
            DeValue::Array(elements) => {
                self.json.push('[');
                for (index, element) in elements.iter().enumerate() {
                    self.json.extend((index > 0).then_some(','));
                    self.value(element.get_ref(), element.span().start, faults);
                }
                self.json.push(']');
            }
            DeValue::Table(members) => {
                self.json.push('{');
                for (index, (key, member)) in members.iter().enumerate() {
                    self.json.extend((index > 0).then_some(','));
                    self.string(key.get_ref());
                    self.json.push(':');
                    self.value(member.get_ref(), key.span().start, faults);
                }
                self.json.push('}');
            }
        }
    }

    fn string(&mut self, text: &str) {
        self.json += &serde_json::to_string(text).expect("any string can be JSON");
    }
}
