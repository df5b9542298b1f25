//! Adopts a JSON Schema that was written elsewhere.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use item_model::{Json, Role, Source, has_extension, import_schema, referenced_files};

use super::draft::{Draft, Imported};
use super::yaml;
use crate::contract::compiled;
use crate::{Error, files};

/// How many files beside the schema its references can lead to.
const MAX_FILES: usize = 1000;

/// What a JSON Schema is to become.
#[derive(Clone, Copy, Debug)]
pub struct Import<'a> {
    /// The name of the type.
    pub name: &'a str,
    /// Whether it is a module or a fragment.
    pub role: Role,
    /// The newest that the folder has, by default.
    pub version: Option<u8>,
    /// The place of the schema in its file, as a JSON Pointer.
    pub pointer: &'a str,
}

impl Import<'_> {
    /// What `schema`, which came from `source`, makes of the folder `dir`.
    ///
    /// # Errors
    ///
    /// If the schema says what a contract cannot, or the change would [break old saves](Error::Breaking).
    pub fn run(&self, source: &Path, schema: impl Read, dir: &Path) -> Result<Imported, Error> {
        let Import { name, role, .. } = *self;
        let schema = files::read_limited(schema).map_err(Error::io(source))?;
        let mut draft = Draft::open(dir)?;
        let earlier = draft
            .history(name, role)?
            .versions
            .last_key_value()
            .map(|(version, layout)| (*version, layout.clone()));
        let version = self.version.or(earlier.as_ref().map(|(version, _)| *version)).unwrap_or(1);

        let document = parse(source, &schema)?;
        let file = source.file_name().unwrap_or_default().to_string_lossy();
        let others = files_beside(source, &file, &document)?;
        let whole =
            Source { document: &document, file: &file, pointer: self.pointer, others: &others };
        let earlier = earlier.as_ref().map(|(_, layout)| &**layout);
        let (layout, adjustments) =
            compiled(source, import_schema(&whole, name, version, earlier))?;
        draft.add(name, role, version, layout)?;
        draft.finish(adjustments)
    }
}

/// Reads JSON or YAML. Where the file's name does not tell, a text that starts with a bracket is JSON.
fn parse(path: &Path, bytes: &[u8]) -> Result<Json, Error> {
    let is_yaml = |text: &str| {
        has_extension(path, &["yaml", "yml"])
            || !has_extension(path, &["json"]) && !text.trim_start().starts_with(['{', '['])
    };
    files::parse(path, bytes).or_else(|error| match item_model::decode(bytes) {
        Ok(text) if bytes.len() <= item_model::MAX_BYTES && is_yaml(&text) => {
            yaml::parse(&text).map_err(|cause| Error::file(path, cause))
        }
        _ => Err(error),
    })
}

/// The files that `document` leads to. The reader reports a reference that it needs to any other.
fn files_beside(
    source: &Path,
    file: &str,
    document: &Json,
) -> Result<BTreeMap<String, Json>, Error> {
    let (mut found, mut waiting) = (BTreeMap::new(), referenced_files(document, file));
    while let Some(name) = waiting.pop() {
        let path = source.with_file_name(&name);
        let is_schema = has_extension(&path, &["json", "yaml", "yml"]);
        if name == file || found.contains_key(&name) || !is_schema || !path.is_file() {
            continue;
        } else if found.len() == MAX_FILES {
            return Err(Error::file(
                source,
                format!("it leads to more files than the limit of {MAX_FILES}"),
            ));
        }
        let json = parse(&path, &files::read(&path)?)?;
        waiting.extend(referenced_files(&json, &name));
        found.insert(name, json);
    }
    Ok(found)
}
