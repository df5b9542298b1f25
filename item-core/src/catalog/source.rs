//! One definition file, as JSON text whatever it was written in.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::toml::{self, Converted};
use crate::LoadError;

const MAX_FILE_BYTES: usize = 256 << 20;

pub(super) struct Source {
    pub path: PathBuf,
    /// The file's text, as it was written.
    pub text: String,
    toml: Option<Converted>,
    /// The errors that keep the file from being parsed, each with its offset in `text`.
    pub faults: Vec<(Option<usize>, String)>,
}

impl Source {
    pub(super) fn new(path: &Path, bytes: &[u8]) -> Source {
        if bytes.len() > MAX_FILE_BYTES {
            return Source::unreadable(
                path,
                format!("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
            );
        }
        let (text, _, false) = encoding_rs::UTF_8.decode(bytes) else {
            return Source::unreadable(path, LoadError::Encoding);
        };
        let mut source = Source {
            path: path.to_owned(),
            text: text.into_owned(),
            toml: None,
            faults: Vec::new(),
        };
        if has_extension(path, "toml") {
            source.toml = Some(toml::convert(&source.text, &mut source.faults));
        } else if !has_extension(path, "json") {
            return Source::unreadable(path, "expected a name that ends in `.json` or `.toml`");
        }
        source
    }

    fn unreadable(path: &Path, cause: impl ToString) -> Source {
        Source {
            path: path.to_owned(),
            text: String::new(),
            toml: None,
            faults: vec![(None, cause.to_string())],
        }
    }

    pub(super) fn is_toml(&self) -> bool {
        self.toml.is_some()
    }

    pub(super) fn json(&self) -> &str {
        self.toml.as_ref().map_or(&self.text, |converted| &converted.json)
    }

    /// Maps the offset of a value in `json()` to the offset in `text` of its key, or else of the value.
    pub(super) fn origin(&self, offset: usize) -> usize {
        if let Some(converted) = &self.toml {
            return converted.origin(offset);
        }
        let before = self.text[..offset].trim_ascii_end().strip_suffix(':');
        let key = before.and_then(|before| before.trim_ascii_end().strip_suffix('"')?.rfind('"'));
        key.unwrap_or(offset)
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// As [`read_files`], where a folder with no file is a problem.
pub(super) fn read_folder(dir: &Path) -> Vec<Source> {
    let mut sources = read_files(dir);
    if sources.is_empty() {
        sources.push(Source::unreadable(dir, "there is no `.json` or `.toml` file here"));
    }
    sources
}

/// In the order of their paths. Hidden files and schemas are left out.
pub(super) fn read_files(dir: &Path) -> Vec<Source> {
    let entries = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()));
    let mut sources = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || !holds_definitions(entry.path()) => {}
            Ok(entry) => sources.push(
                read(entry.path()).unwrap_or_else(|error| Source::unreadable(entry.path(), error)),
            ),
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                sources.push(Source::unreadable(error.path().unwrap_or(dir), cause));
            }
        }
    }
    sources
}

/// Whether [`read_files`] reads the file at this path within its folder.
pub(super) fn is_read(path: &Path) -> bool {
    holds_definitions(path) && !path.iter().any(is_hidden)
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn holds_definitions(path: &Path) -> bool {
    has_extension(path, "toml")
        || has_extension(path, "json") && !has_extension(&path.with_extension(""), "schema")
}

fn read(path: &Path) -> io::Result<Source> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Source::new(path, &bytes))
}
