//! Reads and writes the files of a contract.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use item_model::{Json, MAX_BYTES};

use crate::Error;

pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    File::open(path).and_then(read_limited).map_err(Error::io(path))
}

/// Stops one byte past the limit, which `decode` then reports.
pub fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// `path` is for messages.
pub fn decode<'a>(path: &Path, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::file(path, format!("larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    item_model::decode(bytes).map_err(|error| Error::file(path, error))
}

/// `path` is for messages.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Json, Error> {
    Json::parse(&decode(path, bytes)?)
        .map_err(|error| Error::file(path, format!("not JSON: {error}")))
}

/// Whether the file says the same in the same order, however an editor has saved it.
pub fn holds(path: &Path, json: &Json) -> bool {
    fn same(a: &Json, b: &Json) -> bool {
        match (a, b) {
            (Json::Object(a), Json::Object(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && same(&a.1, &b.1))
            }
            (Json::Array(a), Json::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
            }
            _ => a == b,
        }
    }
    let Ok(bytes) = fs::read(path) else { return false };
    let Ok(text) = item_model::decode_text(&bytes) else { return false };
    Json::parse(&text).is_ok_and(|found| same(&found, json))
}

/// Refuses to compare `dir` with itself, which would pass whatever has changed.
pub fn verify_differs(dir: &Path, release: &Path) -> Result<(), Error> {
    match (dir.canonicalize(), release.canonicalize()) {
        (Ok(dir), Ok(other)) if dir == other => Err(Error::file(
            release,
            "this is the folder that is being checked, so nothing would be compared; give a copy of a release, or a git revision",
        )),
        _ => Ok(()),
    }
}

pub fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<(), Error> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
    }
    fs::write(path, text).map_err(Error::io(path))
}

pub fn write_all(files: &BTreeMap<PathBuf, Json>) -> Result<(), Error> {
    files.iter().try_for_each(|(path, json)| write(path, json.pretty()))
}

/// `text` with the line ends that `old` has.
pub fn with_line_ends_of(old: &str, text: String) -> String {
    if old.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}

/// Gives all the files their texts, or after an error none. Each keeps its permissions and its byte-order mark.
pub fn replace_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a str)>) -> Result<(), Error> {
    let mut drafts = Vec::new();
    let drafted = files.into_iter().try_for_each(|(path, text)| {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = real.exists().then(|| fs::read(&real)).transpose().map_err(Error::io(path))?;
        // A hidden file is no part of a catalog.
        let draft = real.with_file_name(format!(
            ".{}.draft",
            real.file_name().unwrap_or_default().to_string_lossy()
        ));
        let bytes = encoded_as(old.as_deref().unwrap_or_default(), text);
        drafts.push((real, draft, old));
        let (real, draft, _) = &drafts[drafts.len() - 1];
        write_draft(real, draft, &bytes).map_err(Error::io(path))
    });
    let mut renamed = 0;
    let result = drafted.and_then(|()| {
        drafts.iter().try_for_each(|(real, draft, _)| {
            fs::rename(draft, real).map(|()| renamed += 1).map_err(Error::io(real))
        })
    });
    if result.is_err() {
        for (real, _, old) in &drafts[..renamed] {
            _ = old.as_ref().map_or_else(|| fs::remove_file(real), |old| fs::write(real, old));
        }
        drafts[renamed..].iter().for_each(|(_, draft, _)| _ = fs::remove_file(draft));
    }
    result
}

fn write_draft(file: &Path, draft: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = file.metadata().ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "this file is read-only"));
    }
    draft.parent().map(fs::create_dir_all).transpose()?;
    fs::write(draft, bytes)?;
    permissions.map_or(Ok(()), |permissions| fs::set_permissions(draft, permissions))
}

fn encoded_as(old: &[u8], text: &str) -> Vec<u8> {
    let units = || [0xFEFF].into_iter().chain(text.encode_utf16());
    match old {
        [0xFF, 0xFE, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => units().flat_map(u16::to_be_bytes).collect(),
        [0xEF, 0xBB, 0xBF, ..] => [&old[..3], text.as_bytes()].concat(),
        _ => text.into(),
    }
}
