//! Strings, with their patterns and formats.

use super::facets::Facets;
use super::node::{Node, Read, SchemaError, pointer_to};
use super::{Reader, unions};
use crate::shape::unmatched;
use crate::{Json, Length, NO_NUL_PATTERN, Pattern, Shape, Text, excerpt, subschemas_mut};

/// Validators disagree on these, and Ajv's strict mode refuses a `format` without a plug-in.
pub(super) const FORMAT_KEYWORDS: [&str; 4] =
    ["format", "contentEncoding", "contentMediaType", "contentSchema"];

/// How each pattern that pydantic gives a `Decimal` starts. Its lookahead is not portable.
const PYDANTIC_DECIMAL: &str = "^(?!^[-+.]*$)[+-]?0*";
/// What pydantic writes for a finite `Decimal`. That can have an exponent, which its own pattern lacks.
const DECIMAL_TEXT: &str = r"^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([Ee][+-]?[0-9]+)?$";

fn is_pydantic_decimal(node: &Node<'_>) -> bool {
    let pattern = node.json.get("pattern").and_then(Json::as_str);
    pattern.is_some_and(|pattern| pattern.starts_with(PYDANTIC_DECIMAL))
}

impl<'a> Reader<'a> {
    /// Pydantic reads a `Decimal` from a number or a string, and writes a string. This keeps the string.
    pub(super) fn prefer_decimal_text(&mut self, pointer: &str, choices: &mut Vec<Node<'a>>) {
        let [number, text] = &choices[..] else { return };
        if number.json.get("type") == Some(&"number".into()) && is_pydantic_decimal(text) {
            self.tightened(pointer, "a `Decimal` must be in a string, as pydantic writes it");
            choices.remove(0);
        }
    }

    pub(super) fn string(&mut self, facets: &Facets<'a>) -> Read<Shape> {
        let length = facets.length("Length")?;
        if let Some(text) = self.formatted(facets, length) {
            return Ok(Shape::Text(text));
        }
        let mut pattern = None;
        for node in &facets.nodes {
            if node.take_if("pattern", &NO_NUL_PATTERN.into()) {
                continue;
            }
            let Some(own) = self.pattern_of(node)? else { continue };
            if !node.take_if("not", &unmatched(&own)) && own.may_lose_newline() {
                self.tightened(
                    &node.pointer,
                    "it cannot end in a newline, since its pattern has `$`",
                );
            }
            if pattern.replace(own.clone()).is_some_and(|other| other != own) {
                return Err(facets.cannot_hold("pattern", "a string has one pattern"));
            }
        }
        let Some(values) = facets.values()? else { return Ok(Shape::String(length, pattern)) };
        let fits = |name: &&str| {
            length.contains(name.chars().count())
                && pattern.as_ref().is_none_or(|pattern| pattern.admits(name))
        };
        unions::names(facets, values.iter().filter_map(|value| value.as_str()).filter(fits))
    }

    /// The library's type for a `format`. It replaces any pattern, which tools add only to restate the format.
    fn formatted(&mut self, facets: &Facets<'a>, length: Length) -> Option<Text> {
        let format = facets.having("format").next()?.json.get("format")?;
        let has_format = |text: &Text| text.rule().format.is_some_and(|own| *format == own.into());
        let text = Text::ALL.iter().copied().find(has_format)?;
        if facets.has("enum") || facets.has("const") {
            return None;
        }
        self.tightened(&facets.pointer, format!("it must be {}", text.expected()));
        if facets.has("pattern") || length != Length::ANY {
            self.loosened(&facets.pointer, "its format takes the place of its pattern and length");
        }
        for node in &facets.nodes {
            node.take_if("format", format);
            node.take("pattern");
        }
        Some(text)
    }

    /// Reads `pattern`. One that is not portable is an error, unless the schema also has a `format`.
    pub(super) fn pattern_of(&mut self, node: &Node<'a>) -> Read<Option<Pattern>> {
        let Some(source) = node.take("pattern") else { return Ok(None) };
        let source = source.as_str().ok_or_else(|| node.wrong("pattern", "a string"))?;
        let is_decimal = is_pydantic_decimal(node);
        if is_decimal {
            let change =
                "a `Decimal` is a string with any number of digits, and may have an exponent";
            self.loosened(&node.pointer, change);
        }
        match Pattern::new(if is_decimal { DECIMAL_TEXT } else { source }) {
            Ok(pattern) => Ok(Some(pattern)),
            Err(cause) if node.has("format") => {
                self.loosened(&node.pointer, format!("its pattern is not checked, since {cause}"));
                Ok(None)
            }
            Err(cause) => {
                Err(SchemaError::new(pointer_to(&node.pointer, "pattern"), cause).mistake())
            }
        }
    }

    /// Takes the format keywords that are still unread, and reports them as not checked.
    pub(super) fn drop_formats(&mut self, node: &Node<'a>) {
        for keyword in FORMAT_KEYWORDS.into_iter().filter(|keyword| node.is_unread(keyword)) {
            self.not_checked(&node.pointer, keyword, node.take(keyword));
        }
    }

    /// Removes every format from a foreign schema.
    pub(super) fn drop_formats_in(&mut self, schema: &mut Json, pointer: &str) {
        for keyword in FORMAT_KEYWORDS {
            self.not_checked(pointer, keyword, schema.remove(keyword).as_ref());
        }
        subschemas_mut(schema).into_iter().for_each(|inner| self.drop_formats_in(inner, pointer));
    }

    pub(super) fn not_checked(&mut self, pointer: &str, keyword: &str, value: Option<&Json>) {
        if let Some(value) = value {
            self.loosened(pointer, format!("\"{keyword}\": {} is not checked", excerpt(value)));
        }
    }
}
