//! Layouts as whole JSON Schema documents, and as validators compiled from those.

use std::collections::BTreeMap;

use item_model::{DRAFT_07, Json, Layout, SchemaWriter, Shape};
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
    let schema = version_schema("Data", version, layout, open).to_value();
    jsonschema::options_for::<JsonText>().build(&schema).map_err(|error| error.to_string())
}

/// Tells whether a value passes the schema of a shape, which alone knows about foreign types.
pub(crate) struct ValueSchema(Option<jsonschema::Validator>);

impl ValueSchema {
    pub(crate) fn new(layout: &Layout, shape: &Shape) -> ValueSchema {
        let layout = Layout { root: shape.clone(), types: layout.types.clone() };
        let mut writer = SchemaWriter::new(&layout, false, "");
        let schema = document("Value", &writer.root(None), writer.into_definitions());
        ValueSchema(jsonschema::validator_for(&schema.to_value()).ok())
    }

    pub(crate) fn passes(&self, value: &Json) -> bool {
        self.0.as_ref().is_some_and(|schema| schema.is_valid(&value.to_value()))
    }
}

pub(crate) fn passes_schema(layout: &Layout, shape: &Shape, value: &Json) -> bool {
    ValueSchema::new(layout, shape).passes(value)
}
