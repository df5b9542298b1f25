//! Adopts a JSON Schema that was written elsewhere.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{
    Adjustment, Json, Migration, Role, Source, error_in_name, import_schema, referenced_files,
};

use crate::compile::version_schema;
use crate::contract::{History, compiled};
use crate::{Contract, Error, files};

/// How many files beside the schema its references can lead to.
const MAX_FILES: usize = 1000;

/// What a schema is to become.
pub struct Import<'a> {
    pub name: &'a str,
    pub role: Role,
    /// The newest that the folder has, by default.
    pub version: Option<u8>,
    /// The place of the schema in its file, as a JSON Pointer.
    pub pointer: &'a str,
}

pub struct Imported {
    pub adjustments: Vec<Adjustment>,
    pub written: Vec<PathBuf>,
    /// A new migration file, which has no steps yet.
    pub empty_migration: Option<PathBuf>,
}

impl Import<'_> {
    /// Writes `schema`, which came from `source`, into the folder `dir`. On an error, nothing is written.
    pub fn run(&self, source: &Path, schema: &[u8], dir: &Path) -> Result<Imported, Error> {
        let Import { name, role, .. } = *self;
        let refuse = |cause: String| Err(Error::of_type(name, cause));
        let before = Contract::read_or_empty(dir)?;
        if let Some(cause) = error_in_name(name) {
            return refuse(cause);
        }
        if name.to_ascii_lowercase().starts_with("std") {
            return refuse(
                "names that start with `Std` are reserved for the library's fragments".to_owned(),
            );
        }
        let mut contract = before.clone();
        let history = contract.history_for(name, role)?;
        let newest = history.versions.keys().next_back().copied();
        let version = self.version.or(newest).unwrap_or(1);
        if !(newest.unwrap_or(1)..=newest.map_or(1, |newest| newest.saturating_add(1)))
            .contains(&version)
        {
            return refuse(format!("version {version} is neither the newest one nor the next"));
        }

        let document = files::parse(source, schema)?;
        let file = source.file_name().unwrap_or_default().to_string_lossy();
        let others = files_beside(source, &file, &document)?;
        let whole =
            Source { document: &document, file: &file, pointer: self.pointer, others: &others };
        let earlier = history.versions.values().next_back().map(|layout| &**layout);
        let (layout, adjustments) =
            compiled(source, import_schema(&whole, name, version, earlier))?;
        let mut wanted = BTreeMap::from([(
            dir.join(history.version_path(version)),
            version_schema(name, version, &layout, false),
        )]);
        history.versions.insert(version, Arc::new(layout));
        history.resolve();
        let empty_migration =
            add_migration(history, version).then(|| dir.join(history.migration_path(version)));
        match &empty_migration {
            Some(path) => {
                _ = wanted
                    .insert(path.clone(), Migration { to: version, steps: Vec::new() }.to_json())
            }
            None => {
                let report = contract.check(&before);
                if report.is_breaking() {
                    return Err(Error::Breaking { report });
                }
            }
        }
        wanted.extend(contract.derived_files(dir));
        wanted.retain(|path, json| !files::holds(path, json));
        files::write_all(&wanted)?;
        Ok(Imported { adjustments, written: wanted.into_keys().collect(), empty_migration })
    }
}

/// The JSON files that `document` leads to. The reader reports a reference that it needs to any other.
fn files_beside(
    source: &Path,
    file: &str,
    document: &Json,
) -> Result<BTreeMap<String, Json>, Error> {
    let (mut found, mut waiting) = (BTreeMap::new(), referenced_files(document, file));
    while let Some(name) = waiting.pop() {
        let path = source.with_file_name(&name);
        let is_json = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("json"));
        if name == file || found.contains_key(&name) || !is_json || !path.is_file() {
            continue;
        } else if found.len() == MAX_FILES {
            return Err(Error::file(
                source,
                format!("it leads to more files than the limit of {MAX_FILES}"),
            ));
        }
        let json = files::parse(&path, &files::read(&path)?)?;
        waiting.extend(referenced_files(&json, &name));
        found.insert(name, json);
    }
    Ok(found)
}

/// Whether the version needed one.
fn add_migration(history: &mut History, to: u8) -> bool {
    let is_needed = to > 1 && history.migration_to(to).is_none();
    history.migrations.extend(is_needed.then_some(Migration { to, steps: Vec::new() }));
    is_needed
}
