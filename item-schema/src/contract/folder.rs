//! Reads the files of a schema folder into a contract.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{
    Adjustment, Json, Layout, Migration, Role, SchemaError, error_in_name, excerpt, read_schema,
    read_steps,
};

use super::builds::{self, CLIENTS_FOLDER, error_in_client_name};
use super::history::{MIGRATION_SUFFIX, SCHEMA_SUFFIX, folder_of};
use super::{Contract, History, RulesFile};
use crate::compile::compile;
use crate::error::RETIRED_FILE;
use crate::rules::RULES_FILE;
use crate::{Error, Finding, files};

/// The file that has the version of each module with `write`.
pub(crate) const WRITE_FILE: &str = "write.json";

/// The file that lists the modules which no client build is sent.
pub(crate) const RESTRICTED_FILE: &str = "restricted.json";

/// The bytes of a contract's files, by their paths inside the folder.
pub(crate) type Files = BTreeMap<PathBuf, Vec<u8>>;

/// What a path inside the folder is.
enum Part {
    Retired,
    Restricted,
    Write,
    Rules,
    Client(String),
    OfType { role: Role, name: String, file: String },
}

/// `None` for what is no part of the contract: generated code, notes, an editor's backups.
fn classify(path: &Path) -> Option<Part> {
    let parts: Vec<String> = path.iter().map(|part| part.to_string_lossy().into_owned()).collect();
    match &parts[..] {
        [file] if file.eq_ignore_ascii_case(RETIRED_FILE) => Some(Part::Retired),
        [file] if file.eq_ignore_ascii_case(RESTRICTED_FILE) => Some(Part::Restricted),
        [file] if file.eq_ignore_ascii_case(WRITE_FILE) => Some(Part::Write),
        [file] if file.eq_ignore_ascii_case(RULES_FILE) => Some(Part::Rules),
        [folder, file] if folder.eq_ignore_ascii_case(CLIENTS_FOLDER) && !file.starts_with('.') => {
            let (name, extension) = file.rsplit_once('.')?;
            extension.eq_ignore_ascii_case("json").then(|| Part::Client(name.to_owned()))
        }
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

pub(super) fn is_rules(path: &Path) -> bool {
    matches!(classify(path), Some(Part::Rules))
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

/// `dir` is used only in messages.
pub(super) fn parse(dir: &Path, files: &Files) -> Result<Contract, Error> {
    let mut contract = Contract { dir: dir.to_owned(), ..Contract::default() };
    let (mut writes, mut placed, mut clients) = (Vec::new(), Vec::new(), Vec::new());
    let mut restricted = Vec::new();
    for (inner, bytes) in files {
        let path = dir.join(inner);
        match classify(inner) {
            None => {}
            Some(Part::Retired) => {
                contract.retired.extend(names(&path, &files::parse(&path, bytes)?)?)
            }
            Some(Part::Restricted) => {
                restricted.push((names(&path, &files::parse(&path, bytes)?)?, path))
            }
            Some(Part::Write) => writes.push((files::parse(&path, bytes)?, path)),
            Some(Part::Rules) if contract.rules_file.is_some() => {
                return Err(Error::file(&path, "another file has this name too, ignoring case"));
            }
            Some(Part::Rules) => {
                contract.rules_file = Some(RulesFile { path, bytes: bytes.clone() }.into());
            }
            Some(Part::Client(name)) => clients.push((name, files::parse(&path, bytes)?, path)),
            Some(Part::OfType { role, name, file }) => {
                let history = history(&mut contract, role, &name, &path)?;
                let (version, adjustments) =
                    add_file(history, &path, &file, &files::parse(&path, bytes)?)?;
                let in_file =
                    |one| Finding { file: Some(path.clone()), ..Finding::of_adjustment(one) };
                contract.adjustments.extend(adjustments.into_iter().map(in_file));
                placed.push((name, version, path));
            }
        }
    }
    contract.types.values_mut().for_each(|history| history.migrations.sort_by_key(|one| one.to));
    contract.merge_former_names();
    for history in contract.types.values() {
        let newest = history.versions.last_key_value();
        if let Some(last) =
            history.migrations.last().filter(|last| newest.is_none_or(|(v, _)| *v < last.to))
        {
            let cause = format!("there is no v{}{SCHEMA_SUFFIX} to lead to", last.to);
            return Err(Error::file(&dir.join(history.migration_path(last.to)), cause));
        }
    }
    if let Some((history, to, cause)) = contract.error_in_lineages() {
        return Err(Error::file(&dir.join(history.migration_path(to)), cause));
    }
    for (folder, version, path) in placed {
        let own = contract.find(&folder).map(|history| history.name_at(version));
        if let Some(own) = own.filter(|own| *own != folder) {
            let cause = format!(
                "by `was`, version {version} has the name {own:?}, and lies in the folder of that name"
            );
            return Err(Error::file(&path, cause));
        }
    }
    contract.types.values_mut().for_each(History::resolve);
    writes.iter().try_for_each(|(json, path)| add_writes(&mut contract, path, json))?;
    restricted.iter().try_for_each(|(names, path)| restrict(&mut contract, path, names))?;
    clients
        .iter()
        .try_for_each(|(name, json, path)| add_client(&mut contract, name, path, json))?;
    Ok(contract)
}

fn add_client(contract: &mut Contract, name: &str, path: &Path, json: &Json) -> Result<(), Error> {
    let is_taken =
        contract.build(name).is_ok().then_some("another file has this name too, ignoring case");
    if let Some(cause) = error_in_client_name(name).or(is_taken) {
        return Err(Error::file(path, cause));
    }
    let read = |name: &str, version, schema: &Json| {
        Ok(compiled(path, read_schema(schema, name, version))?.0)
    };
    let build = builds::parse(name, path, json, read)?;
    contract.verify_build(&build).map_err(|cause| {
        Error::file(path, format!("{cause}; restore it, or run `items client remove {name}`"))
    })?;
    contract.builds.push(build);
    Ok(())
}

/// Adds a version file or a migration file, and returns its version.
fn add_file(
    history: &mut History,
    path: &Path,
    file: &str,
    json: &Json,
) -> Result<(u8, Vec<Adjustment>), Error> {
    let mut adjustments = Vec::new();
    let (version, is_new) = match (numbered(file, SCHEMA_SUFFIX), numbered(file, MIGRATION_SUFFIX))
    {
        (Some(version), _) => {
            let layout;
            (layout, adjustments) = compiled(path, read_schema(json, &history.name, version))?;
            (version, history.versions.insert(version, Arc::new(layout)).is_none())
        }
        (_, Some(to @ 2..)) => {
            let is_new = history.migration_to(to).is_none();
            let steps = read_steps(json).map_err(|error| in_file(path, &error))?;
            history.migrations.push(Migration { to, steps });
            (to, is_new)
        }
        _ => {
            return Err(Error::file(
                path,
                "expected a name such as `v1.schema.json` or `v2.migration.json`",
            ));
        }
    };
    if is_new {
        Ok((version, adjustments))
    } else {
        Err(Error::file(path, "another file has this name too, ignoring case"))
    }
}

/// The schema reader's result for the file at `path`, after making sure that its foreign schemas compile.
pub(crate) fn compiled(
    path: &Path,
    read: Result<(Layout, Vec<Adjustment>), SchemaError>,
) -> Result<(Layout, Vec<Adjustment>), Error> {
    let (layout, adjustments) = read.map_err(|error| in_file(path, &error))?;
    if layout.has_foreign() {
        compile(&layout, 1, false)
            .map_err(|cause| Error::file(path, format!("in a foreign schema: {cause}")))?;
    }
    Ok((layout, adjustments))
}

/// One error for all the problems in a file: the first as its cause, and a further line for each other.
fn in_file(path: &Path, error: &SchemaError) -> Error {
    let at = |(pointer, cause)| Error::File { path: path.to_owned(), pointer, cause };
    let mut places = error.places().cloned();
    let (pointer, cause) = places.next().unwrap_or_default();
    at((pointer, places.fold(cause, |all, place| format!("{all}\n{}", at(place)))))
}

fn add_writes(contract: &mut Contract, path: &Path, json: &Json) -> Result<(), Error> {
    let Json::Object(members) = json else {
        return Err(Error::file(
            path,
            r#"expected a version for each name, such as {"Soulbound": 2}"#,
        ));
    };
    for (name, version) in members {
        let refuse = |cause: String| Error::file(path, format!("{name:?}: {cause}"));
        let history = contract.module(name).map_err(refuse)?;
        let is_older =
            |version: &u8| *version < history.latest().0 && history.versions.contains_key(version);
        let older =
            version.as_integer().and_then(|version| version.try_into().ok()).filter(is_older);
        let older = older.ok_or_else(|| {
            refuse(format!(
                "expected a version below {} that has a schema, found {}",
                history.latest().0,
                excerpt(version)
            ))
        })?;
        let key = history.name.to_ascii_lowercase();
        if contract.types.get_mut(&key).and_then(|history| history.write.replace(older)).is_some() {
            return Err(refuse("this module is here twice".to_owned()));
        }
    }
    Ok(())
}

/// A part of a restricted module may have its secret, and so is restricted too, unless the file has `!` and its name.
fn restrict(contract: &mut Contract, path: &Path, lines: &BTreeSet<String>) -> Result<(), Error> {
    let (mut waiting, mut public) = (Vec::new(), BTreeSet::new());
    for line in lines {
        let name = line.strip_prefix('!').unwrap_or(line);
        if contract.find(name).is_some_and(|history| contract.is_retired(&history.name)) {
            continue;
        }
        let found =
            contract.module(name).map_err(|cause| Error::file(path, format!("{name:?}: {cause}")));
        match name == line {
            true => waiting.push(found?.name.clone()),
            false => _ = public.insert(found?.name.clone()),
        }
    }
    while let Some(name) = waiting.pop() {
        let history = contract.types.get_mut(&name.to_ascii_lowercase()).expect("it was found");
        if !std::mem::replace(&mut history.is_restricted, true) {
            let parts = Vec::from_iter(
                history.migrations.iter().flat_map(|one| one.parts()).map(str::to_owned),
            );
            let parts =
                parts.iter().filter_map(|part| Some(contract.module(part).ok()?.name.clone()));
            waiting.extend(parts.filter(|part| !public.contains(part)));
        }
    }
    Ok(())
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
    if let Some(cause) = error_in_name(name) {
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

fn names(path: &Path, json: &Json) -> Result<BTreeSet<String>, Error> {
    let names = json.elements().iter().map(|name| name.as_str().map(str::to_owned)).collect();
    match (json, names) {
        (Json::Array(_), Some(names)) => Ok(names),
        _ => Err(Error::file(path, r#"expected a list of names, such as ["Relic"]"#)),
    }
}
