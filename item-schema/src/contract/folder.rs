//! Where each thing lies in the folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{Json, Migration, Role, Step};

use super::node::{Node, Read, SchemaError};
use super::{Adjustment, Contract, History, reader};
use crate::error::RETIRED_FILE;
use crate::{Error, files};

const SCHEMA_SUFFIX: &str = ".schema.json";
const MIGRATION_SUFFIX: &str = ".migration.json";

/// The bytes of a contract's files, by their paths inside the folder.
pub(crate) type Files = BTreeMap<PathBuf, Vec<u8>>;

fn folder_of(role: Role) -> &'static str {
    if role == Role::Module { "modules" } else { "fragments" }
}

pub(crate) fn version_path(role: Role, name: &str, version: u8) -> PathBuf {
    [folder_of(role), name, &format!("v{version}{SCHEMA_SUFFIX}")].iter().collect()
}

pub(crate) fn migration_path(role: Role, name: &str, to: u8) -> PathBuf {
    [folder_of(role), name, &format!("v{to}{MIGRATION_SUFFIX}")].iter().collect()
}

/// What a path inside the folder is.
enum Part {
    Retired,
    OfType { role: Role, name: String, file: String },
}

/// `None` for what is no part of the contract: generated code, notes, an editor's backups.
fn classify(path: &Path) -> Option<Part> {
    let parts: Vec<String> = path.iter().map(|part| part.to_string_lossy().into_owned()).collect();
    match &parts[..] {
        [file] if file.eq_ignore_ascii_case(RETIRED_FILE) => Some(Part::Retired),
        [folder, name, file] if !name.starts_with('.') && !file.starts_with('.') => {
            let roles = [Role::Module, Role::Fragment];
            let role =
                roles.into_iter().find(|&role| folder.eq_ignore_ascii_case(folder_of(role)))?;
            let file = Some(file.to_ascii_lowercase()).filter(|file| file.ends_with(".json"))?;
            Some(Part::OfType { role, name: name.clone(), file })
        }
        _ => None,
    }
}

pub(super) fn is_part(path: &Path) -> bool {
    classify(path).is_some()
}

pub(super) fn read_files(dir: &Path) -> Result<Files, Error> {
    let mut found = Files::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        let listed =
            fs::read_dir(dir.join(&folder)).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        for entry in listed.map_err(Error::io(dir.join(&folder).components().as_path()))? {
            let path = folder.join(entry.file_name());
            if is_part(&path) {
                found.insert(path, files::read(&entry.path())?);
            } else if leads_to_types(&path) && entry.path().is_dir() {
                folders.push(path);
            }
        }
    }
    Ok(found)
}

fn leads_to_types(path: &Path) -> bool {
    ["Name/v1.json", "v1.json"].iter().any(|rest| is_part(&path.join(rest)))
}

/// `dir` is for messages.
pub(super) fn parse(dir: &Path, files: &Files) -> Result<Contract, Error> {
    let mut contract = Contract::default();
    for (inner, bytes) in files {
        let path = dir.join(inner);
        match classify(inner) {
            None => {}
            Some(Part::Retired) => {
                contract.retired.extend(retired(&path, &files::parse(&path, bytes)?)?)
            }
            Some(Part::OfType { role, name, file }) => {
                let history = history(&mut contract, role, &name, &path)?;
                let adjustments = add_file(history, &path, &file, &files::parse(&path, bytes)?)?;
                contract.adjustments.extend(adjustments.into_iter().map(|one| (path.clone(), one)));
            }
        }
    }
    for history in contract.types.values_mut() {
        history.resolve();
        let newest = history.versions.last_key_value();
        if let Some(last) =
            history.migrations.last().filter(|last| newest.is_none_or(|(v, _)| *v < last.to))
        {
            let path = dir.join(migration_path(history.role, &history.name, last.to));
            return Err(Error::file(
                &path,
                format!("there is no v{}{SCHEMA_SUFFIX} to lead to", last.to),
            ));
        }
    }
    Ok(contract)
}

fn add_file(
    history: &mut History,
    path: &Path,
    file: &str,
    json: &Json,
) -> Result<Vec<Adjustment>, Error> {
    let mut adjustments = Vec::new();
    let is_new = match (numbered(file, SCHEMA_SUFFIX), numbered(file, MIGRATION_SUFFIX)) {
        (Some(version), _) => {
            let layout;
            (layout, adjustments) =
                reader::read(json, &history.name, version).map_err(|error| error.in_file(path))?;
            history.versions.insert(version, Arc::new(layout)).is_none()
        }
        (_, Some(to @ 2..)) => {
            let is_new = history.migration_to(to).is_none();
            history
                .migrations
                .push(Migration { to, steps: steps(json).map_err(|error| error.in_file(path))? });
            is_new
        }
        _ => {
            return Err(Error::file(
                path,
                "expected a name such as `v1.schema.json` or `v2.migration.json`",
            ));
        }
    };
    if is_new {
        Ok(adjustments)
    } else {
        Err(Error::file(path, "another file has this name too, ignoring case"))
    }
}

fn steps(json: &Json) -> Read<Vec<Step>> {
    let file = Node::new(json, String::new())?;
    let Some(Json::Array(steps)) = file.take("steps") else {
        return Err(file.wrong("steps", "a list"));
    };
    file.finish()?;
    let step = |(index, step)| {
        Step::from_json(step).map_err(|cause| SchemaError::new(format!("/steps/{index}"), cause))
    };
    steps.iter().enumerate().map(step).collect()
}

fn numbered(file: &str, suffix: &str) -> Option<u8> {
    let digits = file.strip_prefix('v')?.strip_suffix(suffix)?;
    digits.parse().ok().filter(|version: &u8| *version > 0 && version.to_string() == digits)
}

fn history<'a>(
    contract: &'a mut Contract,
    role: Role,
    name: &str,
    path: &Path,
) -> Result<&'a mut History, Error> {
    if let Some(cause) = super::soundness::error_in_name(name) {
        return Err(Error::file(path, cause));
    }
    let new = || History::new(name, role);
    let history = contract.types.entry(name.to_ascii_lowercase()).or_insert_with(new);
    if history.name != name || history.role != role {
        let cause =
            format!("the {} {} has this name too, ignoring case", history.role, history.name);
        return Err(Error::file(path, cause));
    }
    Ok(history)
}

fn retired(path: &Path, json: &Json) -> Result<BTreeSet<String>, Error> {
    let names = json.elements().iter().map(|name| name.as_str().map(str::to_owned)).collect();
    match (json, names) {
        (Json::Array(_), Some(names)) => Ok(names),
        _ => Err(Error::file(path, r#"expected a list of names, such as ["OldModule"]"#)),
    }
}
