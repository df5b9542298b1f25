//! Layouts as whole JSON Schema documents, and as validators compiled from those.

use std::collections::BTreeMap;
use std::sync::Arc;

use item_model::{
    DRAFT_07, Envelope, Json, Layout, Pattern, Problem, SchemaWriter, Shape, subschemas_mut,
};
use jsonschema::json::JsonText;

pub(crate) type Compiled = jsonschema::Validator<JsonText>;

/// The self-contained schema of `Data` at one version.
pub(crate) fn version_schema(name: &str, version: u8, layout: &Layout, open: bool) -> Json {
    let mut writer = SchemaWriter::new(layout, open, "");
    let root = writer.root(Some(version));
    document(name, &root, writer.into_definitions())
}

pub(crate) fn document(title: &str, root: &Json, definitions: BTreeMap<String, Json>) -> Json {
    let mut members =
        vec![("$schema".to_owned(), DRAFT_07.into()), ("title".to_owned(), title.into())];
    members.extend_from_slice(root.members());
    if !definitions.is_empty() {
        members.push(("definitions".to_owned(), Json::Object(definitions.into_iter().collect())));
    }
    Json::Object(members)
}

pub(crate) fn compile(layout: &Layout, version: u8, open: bool) -> Result<Compiled, String> {
    let schema = for_engine(version_schema("Data", version, layout, open));
    jsonschema::options_for::<JsonText>().build(&schema).map_err(|error| error.to_string())
}

/// A document with patterns that the validator's engine reads as the game does.
fn for_engine(mut document: Json) -> serde_json::Value {
    fn visit(schema: &mut Json) {
        if let Some(pattern) = schema.get("pattern").and_then(Json::as_str) {
            schema.set("pattern", across_surrogates(pattern));
        }
        if let Some(Json::Object(members)) = schema.get_mut("patternProperties") {
            members.iter_mut().for_each(|(pattern, _)| *pattern = across_surrogates(pattern));
        }
        if let Some(Json::Object(members)) = schema.get_mut("definitions") {
            members.iter_mut().for_each(|(_, definition)| visit(definition));
        }
        subschemas_mut(schema).into_iter().for_each(visit);
    }
    visit(&mut document);
    document.to_value()
}

/// Works around the regex crate. When it negates a class with one range up to U+D7FF and another from U+E000,
/// it wrongly matches those two characters. Adding a range that joins them prevents that.
fn across_surrogates(pattern: &str) -> String {
    let (mut fixed, mut start, mut is_escaped) = (String::new(), None, false);
    for character in pattern.chars() {
        fixed.push(character);
        match (character, start) {
            _ if is_escaped => {}
            ('[', None) => start = Some(fixed.len() - 1),
            (']', Some(from)) => {
                let class = Some(&fixed[from..]).filter(|class| class.starts_with("[^"));
                if let Some(Ok(class)) = class.map(Pattern::new)
                    && !class.is_found_in("\u{D7FF}\u{E000}")
                {
                    let members = &class.as_str()["[^".len()..];
                    fixed.replace_range(from.., &format!("[^\u{D7FF}-\u{E000}{members}"));
                }
                start = None;
            }
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    fixed
}

/// Validates a value with the JSON Schema of a shape. Unlike the shape, the schema can validate foreign types.
pub(crate) struct ValueSchema(Option<jsonschema::Validator>);

impl ValueSchema {
    pub(crate) fn new(layout: &Layout, shape: &Shape) -> ValueSchema {
        let layout = Layout { root: shape.clone(), types: layout.types.clone() };
        let mut writer = SchemaWriter::new(&layout, false, "");
        let schema = document("Value", &writer.root(None), writer.into_definitions());
        ValueSchema(jsonschema::validator_for(&for_engine(schema)).ok())
    }

    pub(crate) fn passes(&self, value: &Json) -> bool {
        self.0.as_ref().is_some_and(|schema| schema.is_valid(&value.to_value()))
    }
}

/// The open schema of each version that has a foreign type, which no shape can validate.
#[derive(Debug)]
pub(crate) struct ForeignSchemas(BTreeMap<u8, jsonschema::Validator>);

impl ForeignSchemas {
    pub(crate) fn new(versions: &BTreeMap<u8, Arc<Layout>>) -> ForeignSchemas {
        let foreign = versions.iter().filter(|(_, layout)| layout.has_foreign());
        let compiled = foreign.filter_map(|(version, layout)| {
            let schema = for_engine(version_schema("Data", *version, layout, true));
            Some((*version, jsonschema::validator_for(&schema).ok()?))
        });
        ForeignSchemas(compiled.collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses canonical data that has a foreign value which is invalid at this version.
    pub(crate) fn check(&self, version: u8, data: &Json) -> Result<(), Problem> {
        let Some(schema) = self.0.get(&version) else { return Ok(()) };
        match schema.validate(&Envelope::stamp(data.clone(), version).to_value()) {
            Ok(()) => Ok(()),
            Err(error) => Err(Problem::new(
                format!("a value that its schema allows at version {version}"),
                format!("another at {}", error.instance_path()),
            )),
        }
    }
}

pub(crate) fn passes_schema(layout: &Layout, shape: &Shape, value: &Json) -> bool {
    ValueSchema::new(layout, shape).passes(value)
}
