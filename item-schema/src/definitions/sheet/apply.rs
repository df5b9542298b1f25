//! From a sheet to the new text of each file, which is checked before any is written.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use item_core::__internal::{DefinitionFiles, Source};
use item_model::{Json, has_extension};
use rayon::prelude::*;

use super::columns::Column;
use super::draft::{Draft, drafts};
use super::edits::{self, Edited};
use super::grid::{Grid, Place};
use super::header::{Header, Mapping};
use super::translating::{TABLE, Target, Translated, translate};
use crate::definitions::{Definitions, Review, json, toml};
use crate::finding::Kind;
use crate::{Error, Finding, files};

/// The folder for the file of a new language.
const TRANSLATIONS: &str = "translations";

/// How many outdated cells are named.
const NAMED: usize = 5;

const NEEDS_JSON: &str = "this takes a null or an integer past 2^63, which TOML cannot hold; put the definition in a `.json` file";

/// How to read a sheet, as `items sheet apply` does.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Apply {
    mapping: Mapping,
    into: Option<PathBuf>,
}

/// The edits of a sheet. They are valid, and have not been written yet.
#[must_use = "nothing is written until `write` is called"]
pub struct Edits {
    review: Review,
    warnings: Vec<Finding>,
    files: Vec<(PathBuf, String)>,
}

impl Edits {
    /// What they change.
    pub fn review(&self) -> &Review {
        &self.review
    }

    /// The warnings that they bring, and the cells that the files have overtaken.
    pub fn warnings(&self) -> &[Finding] {
        &self.warnings
    }

    /// The files that they change or make.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| &**path)
    }

    /// Writes all the files, or none.
    ///
    /// # Errors
    ///
    /// If one cannot be written.
    pub fn write(&self) -> Result<(), Error> {
        files::replace_all(self.files.iter().map(|(path, text)| (&**path, &**text)))
    }
}

impl Apply {
    /// Takes the column with this header for a path such as `Value.prices.Gold`, or for `id`. A header can have several.
    pub fn column(mut self, header: impl Into<String>, path: impl Into<String>) -> Apply {
        self.mapping.columns.push((header.into(), path.into()));
        self
    }

    /// Leaves out the column with this header.
    pub fn ignore(mut self, header: impl Into<String>) -> Apply {
        self.mapping.ignored.push(header.into());
        self
    }

    /// Chooses the sheet of a workbook that has several with ids.
    pub fn sheet(mut self, name: impl Into<String>) -> Apply {
        self.mapping.sheet = Some(name.into());
        self
    }

    /// Puts new definitions into this file of the folder. By default one joins the definition in the row above it, or
    /// else goes to a file with the name of the spreadsheet.
    pub fn into_file(self, file: impl Into<PathBuf>) -> Apply {
        Apply { into: Some(file.into()), ..self }
    }

    /// Finds the edits in an `.xlsx` or `.csv` file.
    ///
    /// # Errors
    ///
    /// [`Error::Sheet`] has every mistake and conflict, each with its cell.
    pub fn read(&self, all: Definitions, file: impl AsRef<Path>) -> Result<Edits, Error> {
        let (file, mut findings) = (file.as_ref(), Vec::new());
        let grid = self.mapping.choose(file, self.mapping.grids(file)?)?;
        let header = self.mapping.header(&all, &grid, &mut findings);
        let has_bad_header = !findings.is_empty();
        let rows = edits::read(&all, &grid, &header, &mut findings);
        let drafts = drafts(&all, &rows);
        let mut refused = Vec::from_iter(drafts.iter().flat_map(|draft| draft.refused.clone()));
        let translated = translate(&all, &header, &drafts, &mut refused);
        let mut left_out = Vec::new();
        let files = self.texts(&all, file, &rows, &drafts, &translated, &mut left_out)?;
        let is_partial = has_bad_header || !left_out.is_empty();
        refused.extend(left_out.into_iter().map(|place| (place, NEEDS_JSON.to_owned())));
        findings.extend(
            refused.into_iter().map(|(place, cause)| grid.finding("cell-invalid", place, cause)),
        );

        let new = all.with_files(&files);
        // What follows from a mistake that has been reported would only mislead.
        let failed = HashSet::<_>::from_iter(findings.iter().map(|finding| finding.line));
        let placed = Cells::new(&new, &grid, &header, &rows).place(news(&all, &new));
        findings.extend(placed.filter(|finding| {
            let has_bad_row =
                matches!(finding.kind, Kind::Cell(_)) && failed.contains(&finding.line);
            !(is_partial || has_bad_row)
        }));
        findings.sort_by_key(|finding| {
            (!matches!(finding.kind, Kind::Cell(_)), finding.line, finding.column)
        });
        if findings.iter().any(Finding::is_breaking) {
            findings.retain(Finding::is_breaking);
            return Err(Error::Sheet { findings });
        }
        findings.extend(outdated(&grid, &rows));
        drop(drafts);
        drop(rows);
        Ok(Edits { review: Review::new(all, new).with_names()?, warnings: findings, files })
    }

    /// Each file that changes, with its new text. `left_out` gets the cells that their file cannot hold.
    fn texts(
        &self,
        all: &Definitions,
        sheet: &Path,
        rows: &[Edited<'_>],
        drafts: &[Draft<'_>],
        translated: &Translated,
        left_out: &mut Vec<Place>,
    ) -> Result<Vec<(PathBuf, String)>, Error> {
        let named = Path::new(sheet.file_name().unwrap_or_default()).with_extension("toml");
        let into = self
            .into
            .as_deref()
            .map_or(&*named, |into| into.strip_prefix(&all.dir).unwrap_or(into));
        let mut changes = BTreeMap::<(PathBuf, Option<&str>), Vec<(&str, &Json, &Json)>>::new();
        let (mut rows, mut above) = (rows.iter().peekable(), None);
        for Draft { id, index, row, old, new, needs_json, .. } in
            drafts.iter().filter(|draft| draft.old != draft.new)
        {
            while let Some(earlier) =
                rows.next_if(|earlier| row.is_some_and(|row| earlier.place < row.place))
            {
                above = earlier.index.or(above);
            }
            let path = match index.or(above.filter(|_| self.into.is_none())) {
                Some(index) => all.source(index).path.clone(),
                None if DefinitionFiles::includes(into)
                    && into.components().all(|part| matches!(part, Component::Normal(_))) =>
                {
                    all.dir.join(into)
                }
                None => {
                    return Err(Error::file(
                        into,
                        "new definitions need a `.toml` or `.json` file inside the folder; name one with `--into`",
                    ));
                }
            };
            if has_extension(&path, &["toml"]) && !needs_json.is_empty() {
                left_out.extend(needs_json);
                continue;
            }
            changes.entry((path, None)).or_default().push((id, old, new));
        }
        let mut heads = HashMap::new();
        for (target, ids) in translated {
            let path = match target {
                Target::File(file) => all.files.0[*file].path.clone(),
                Target::Language(name) => {
                    let path = all.dir.join(TRANSLATIONS).join(format!("{name}.toml"));
                    heads.insert(path.clone(), format!("language = \"{name}\"\n"));
                    path
                }
            };
            changes.insert(
                (path, Some(TABLE)),
                ids.iter().map(|(id, [old, new])| (id.as_str(), old, new)).collect(),
            );
        }
        let sources =
            HashMap::<_, _>::from_iter(all.files.0.iter().map(|source| (&source.path, source)));
        let texts = changes.par_iter().map(|((path, table), changes)| {
            let old = match (sources.get(path), heads.get(path)) {
                (Some(source), None) => &source.text,
                // A file system may ignore case.
                _ if path.exists() => {
                    return Err(Error::file(path, "this file is in the way of a new one"));
                }
                (_, head) => head.map_or("", String::as_str),
            };
            let rewrite = if has_extension(path, &["toml"]) { rewrite_toml } else { json::rewrite };
            let new = rewrite(old, table.as_slice(), changes)
                .map_err(|cause| Error::file(path, cause))?;
            Ok((path.clone(), files::with_line_ends_of(old, new)))
        });
        texts.collect()
    }
}

/// Leaves out the keys that are null.
fn rewrite_toml(
    text: &str,
    keys: &[&str],
    changes: &[(&str, &Json, &Json)],
) -> Result<String, String> {
    let bare = Vec::from_iter(changes.iter().map(|(.., new)| toml::without_nulls((*new).clone())));
    let changes = changes.iter().zip(&bare).map(|((id, old, _), new)| (*id, *old, new));
    toml::rewrite(text, keys, &Vec::from_iter(changes))
}

impl Definitions {
    fn with_files(&self, files: &[(PathBuf, String)]) -> Definitions {
        let changed =
            files.par_iter().map(|(path, text)| (path, Source::new(path, text.as_bytes())));
        let mut sources = changed.collect::<BTreeMap<_, _>>();
        for source in &self.files.0 {
            sources.entry(&source.path).or_insert_with(|| source.clone());
        }
        Definitions::new(
            &self.contract,
            &self.dir,
            DefinitionFiles(sources.into_values().collect()),
        )
    }
}

/// What is wrong now and was not before, so that an old mistake in a rule stops nobody's work.
fn news(old: &Definitions, new: &Definitions) -> Vec<Finding> {
    let mut findings = new.validate();
    if !findings.is_empty() {
        let known = HashSet::<_>::from_iter(
            old.validate().into_iter().map(|finding| (finding.rule, finding.message)),
        );
        findings
            .retain(|finding| !known.contains(&(finding.rule.clone(), finding.message.clone())));
    }
    findings
}

fn outdated(grid: &Grid, rows: &[Edited<'_>]) -> Option<Finding> {
    let places = Vec::from_iter(rows.iter().flat_map(|row| &row.outdated));
    let others = places.iter().skip(1).take(NAMED).map(|place| grid.cell_name(**place));
    let more = places
        .len()
        .checked_sub(NAMED + 1)
        .filter(|more| *more > 0)
        .map(|more| format!("{more} more"));
    let others =
        Some(Vec::from_iter(others.chain(more)).join(", ")).filter(|others| !others.is_empty());
    let message = format!(
        "this cell counts as untouched, so the files keep their other value{}; to change that, export again",
        others.map(|others| format!("; so it is with {others}")).unwrap_or_default()
    );
    Some(Finding { is_breaking: false, ..grid.finding("outdated", **places.first()?, message) })
}

/// Finds the cell behind a finding about the new files.
struct Cells<'a> {
    new: &'a Definitions,
    grid: &'a Grid,
    header: &'a Header,
    /// By the index that each has in the new files.
    rows: HashMap<usize, &'a Edited<'a>>,
}

impl<'a> Cells<'a> {
    fn new(
        new: &'a Definitions,
        grid: &'a Grid,
        header: &'a Header,
        rows: &'a [Edited<'a>],
    ) -> Cells<'a> {
        Cells {
            new,
            grid,
            header,
            rows: rows.iter().filter_map(|row| Some((new.find(&row.id)?, row))).collect(),
        }
    }

    fn place(self, findings: Vec<Finding>) -> impl Iterator<Item = Finding> {
        findings.into_iter().map(move |finding| match self.find(&finding) {
            Some(place) => Finding {
                is_breaking: finding.is_breaking,
                ..self.grid.finding(&finding.rule, place, finding.message)
            },
            None => finding,
        })
    }

    /// In the nearest row with an edit, the column whose path is most like that of the finding.
    fn find(&self, finding: &Finding) -> Option<Place> {
        let Kind::Definition(problem) = &finding.kind else { return None };
        let (id, keys) = problem.keys().split_first()?;
        let mut rows = self
            .new
            .lineage(self.new.find(id)?)
            .take(self.new.all().len())
            .filter_map(|index| self.rows.get(&index));
        let row = rows.find(|row| row.index.is_none() || !row.edits.is_empty())?;
        let path = keys.join(".").to_lowercase();
        let likeness = |column: &Column| {
            column
                .name(self.new)
                .to_lowercase()
                .split('.')
                .zip(path.split('.'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let scored = self.header.columns().map(|(at, column)| {
            (
                likeness(column),
                row.edits.iter().any(|edit| edit.place.1 == at),
                std::cmp::Reverse(at),
            )
        });
        let best = scored
            .max()
            .filter(|(likeness, is_edited, _)| *likeness > 0 || *is_edited && row.edits.len() == 1);
        Some(best.map_or(row.place, |(.., at)| (row.place.0, at.0)))
    }
}
