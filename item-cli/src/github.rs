//! The lines by which a step of GitHub Actions annotates a pull request.

use std::path::{Component, Path, PathBuf};

pub struct Annotation<'a> {
    pub is_error: bool,
    /// From the top of the repository, where a step starts.
    pub file: &'a Path,
    pub line: Option<usize>,
    pub title: &'a str,
    pub message: &'a str,
}

impl std::fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let file =
            PathBuf::from_iter(self.file.components().filter(|part| *part != Component::CurDir));
        let file = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let level = if self.is_error { "error" } else { "warning" };
        let (file, line, title) = (property(&file), self.line.unwrap_or(1), property(self.title));
        write!(f, "::{level} file={file},line={line},title={title}::{}", data(self.message))
    }
}

/// On one line, so that no text can start a command of its own.
fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
