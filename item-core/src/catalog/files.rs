//! The files of one catalog, and what the game and the tools make of them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use item_model::has_extension;

use super::fragment::FragmentType;
use super::outline::Problems;
use super::problem::{Found, with_excerpts};
use super::resolve::Tool;
use super::resolved::Resolution;
use super::source::Source;
use super::written::Written;
use super::{Catalog, CatalogError, CatalogProblem, ids, resolve};
use crate::DefinitionId;

const EXPORT_HINT: &str = "if the game has it, export the schemas again";

/// Definition files as text. A file that could not be read is reported when they are parsed.
#[derive(Clone)]
pub struct DefinitionFiles(pub Vec<Source>);

/// A definition file.
pub struct DefinitionFile {
    /// Its path.
    pub path: PathBuf,
    /// Its text, as it was written.
    pub text: String,
    /// Whether it is TOML, and not JSON.
    pub is_toml: bool,
    /// The fragments that its definitions state.
    pub fragments: Vec<Written>,
}

/// A definition whose fragments have not been read.
pub struct Listed {
    pub id: DefinitionId,
    pub aliases: Vec<DefinitionId>,
    pub is_abstract: bool,
    pub file: PathBuf,
    /// The definition as it was written, in JSON.
    pub json: String,
}

impl DefinitionFiles {
    /// Files that are in memory, each with its name.
    pub fn new(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> DefinitionFiles {
        let sources =
            files.into_iter().map(|(name, bytes)| Source::new(name.as_ref(), bytes.as_ref()));
        DefinitionFiles(sources.collect())
    }

    /// As `read_if_any`, where a folder with no file is a problem.
    pub fn read(dir: &Path) -> DefinitionFiles {
        let mut files = DefinitionFiles::read_if_any(dir);
        if files.0.is_empty() {
            files.0.push(Source::unreadable(dir, "there is no `.json` or `.toml` file here"));
        }
        files
    }

    /// The files in a folder and those below it, by path. Hidden files and schemas are left out.
    pub fn read_if_any(dir: &Path) -> DefinitionFiles {
        let entries = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter();
        let entries =
            entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name()));
        let mut sources = Vec::new();
        for entry in entries {
            match entry {
                Ok(entry) if entry.file_type().is_dir() || !holds_definitions(entry.path()) => {}
                Ok(entry) => sources.push(Source::read(entry.path())),
                Err(error) => {
                    let cause =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    sources.push(Source::unreadable(error.path().unwrap_or(dir), cause));
                }
            }
        }
        DefinitionFiles(sources)
    }

    /// Whether `read` takes the file at this path within its folder.
    pub fn includes(path: &Path) -> bool {
        holds_definitions(path) && !path.iter().any(is_hidden)
    }

    /// Checks the files against the game's types, and makes their catalog.
    pub(super) fn catalog(&self, types: &[FragmentType<'_>]) -> Result<Catalog, CatalogError> {
        resolve::catalog(&self.0, types, item_model::LINK_HINT, Tool::None)
    }

    /// Checks the files against types from schema files, and counts the definitions that are not abstract.
    pub fn check(&self, types: &[FragmentType<'_>]) -> Result<usize, CatalogError> {
        resolve::catalog(&self.0, types, EXPORT_HINT, Tool::None).map(|catalog| catalog.len())
    }

    /// Checks the files against types from schema files, and gives all that they say.
    pub fn resolve(&self, types: &[FragmentType<'_>]) -> Resolution {
        let mut resolution = Resolution::default();
        resolution.error =
            resolve::catalog(&self.0, types, EXPORT_HINT, Tool::Resolution(&mut resolution)).err();
        resolution
    }

    /// Gives each problem its excerpt. They should be in order.
    pub fn with_excerpts(&self, found: Vec<Found>) -> Vec<CatalogProblem> {
        with_excerpts(&self.0, found)
    }

    /// Checks the files, and gives each with its fragments as they are written.
    pub fn into_written(
        self,
        types: &[FragmentType<'_>],
    ) -> Result<Vec<DefinitionFile>, CatalogError> {
        let mut written = Vec::from_iter(self.0.iter().map(|_| Vec::new()));
        resolve::catalog(&self.0, types, EXPORT_HINT, Tool::Written(&mut written))?;
        let files = self.0.into_iter().zip(written).map(|(source, fragments)| DefinitionFile {
            is_toml: source.is_toml(),
            path: source.path,
            text: source.text,
            fragments,
        });
        Ok(files.collect())
    }

    /// The definitions' ids and aliases, which takes no fragment types.
    pub fn list(&self) -> Result<Vec<Listed>, CatalogError> {
        let mut problems = Problems::new(&self.0);
        let outlines = problems.outlines();
        ids::index(&outlines, &mut problems);
        problems.finish()?;
        let listed = outlines.into_iter().map(|outline| Listed {
            id: outline.id,
            aliases: outline.aliases.into_iter().map(|(alias, _)| alias).collect(),
            is_abstract: outline.is_abstract,
            file: self.0[outline.file].path.clone(),
            json: outline.text.to_owned(),
        });
        Ok(listed.collect())
    }
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn holds_definitions(path: &Path) -> bool {
    has_extension(path, &["toml"])
        || has_extension(path, &["json"]) && !has_extension(&path.with_extension(""), &["schema"])
}
