//! The lines by which a step of GitHub Actions annotates a pull request.

use std::path::{Component, Path, PathBuf};

use item_schema::Finding;

#[derive(Clone, Copy)]
pub enum Level {
    Error,
    Warning,
    Notice,
}

pub struct Annotation<'a> {
    pub level: Level,
    /// From the top of the repository, where a step starts.
    pub file: &'a Path,
    pub line: Option<usize>,
    pub title: &'a str,
    pub message: &'a str,
}

impl<'a> Annotation<'a> {
    pub fn of(finding: &'a Finding, message: &'a str) -> Annotation<'a> {
        let file = finding.file().unwrap_or(Path::new(""));
        let level = if finding.is_breaking() { Level::Error } else { Level::Warning };
        Annotation { level, file, line: finding.line(), title: finding.rule(), message }
    }
}

impl std::fmt::Display for Annotation<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let file =
            PathBuf::from_iter(self.file.components().filter(|part| *part != Component::CurDir));
        let file = file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let level = ["error", "warning", "notice"][self.level as usize];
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
