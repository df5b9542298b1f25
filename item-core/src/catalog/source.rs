//! One definition file, as JSON text whatever it was written in.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use item_model::has_extension;

use super::toml::{self, Converted};
use crate::LoadError;

const MAX_FILE_BYTES: usize = 256 << 20;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    /// The file's text, as it was written.
    pub text: String,
    toml: Option<Converted>,
    /// The errors that keep the file from being parsed, each with its offset in `text`.
    pub faults: Vec<(Option<usize>, String)>,
}

impl Source {
    pub fn new(path: &Path, bytes: &[u8]) -> Source {
        if bytes.len() > MAX_FILE_BYTES {
            return Source::unreadable(
                path,
                format!("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
            );
        }
        let Ok(text) = item_model::decode_text(bytes) else {
            return Source::unreadable(path, LoadError::Encoding);
        };
        let mut source = Source {
            path: path.to_owned(),
            text: text.into_owned(),
            toml: None,
            faults: Vec::new(),
        };
        if has_extension(path, &["toml"]) {
            source.toml = Some(toml::convert(&source.text, &mut source.faults));
        } else if !has_extension(path, &["json"]) {
            return Source::unreadable(path, "expected a name that ends in `.json` or `.toml`");
        }
        source
    }

    pub(super) fn read(path: &Path) -> Source {
        let mut bytes = Vec::new();
        let limit = MAX_FILE_BYTES as u64 + 1;
        match File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)) {
            Ok(_) => Source::new(path, &bytes),
            Err(error) => Source::unreadable(path, error),
        }
    }

    pub(super) fn unreadable(path: &Path, cause: impl ToString) -> Source {
        Source {
            path: path.to_owned(),
            text: String::new(),
            toml: None,
            faults: vec![(None, cause.to_string())],
        }
    }

    pub fn is_toml(&self) -> bool {
        self.toml.is_some()
    }

    pub fn json(&self) -> &str {
        self.toml.as_ref().map_or(&self.text, |converted| &converted.json)
    }

    /// Maps the offset of a value in `json()` to the offset in `text` of its key, or else of the value.
    pub fn origin(&self, offset: usize) -> usize {
        if let Some(converted) = &self.toml {
            return converted.origin(offset);
        }
        let before = self.text[..offset].trim_ascii_end().strip_suffix(':');
        let key = before.and_then(|before| before.trim_ascii_end().strip_suffix('"')?.rfind('"'));
        key.unwrap_or(offset)
    }
}
