//! Reads and writes the files of a contract.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use item_model::{Json, MAX_BYTES};

use crate::Error;

pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    File::open(path).and_then(read_limited).map_err(Error::io(path))
}

/// Stops one byte past the limit, which `parse` then reports.
pub fn read_limited(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// `path` is for messages.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Json, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::file(path, format!("larger than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let text = item_model::decode(bytes).map_err(|error| Error::file(path, error))?;
    Json::parse(&text).map_err(|error| Error::file(path, format!("not JSON: {error}")))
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

pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
    }
    fs::write(path, text).map_err(Error::io(path))
}

pub fn write_all(files: &BTreeMap<PathBuf, Json>) -> Result<(), Error> {
    files.iter().try_for_each(|(path, json)| write(path, &json.pretty()))
}
