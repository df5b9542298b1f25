//! Chooses the rows and columns of a sheet, and fills them.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use item_core::__internal::Resolved;
use item_model::{Json, error_in_language, language_key, nearest};
use rayon::prelude::*;

use super::cells::cell_of;
use super::columns::{Column, Current, ID, Record, leaves};
use super::draft::drafts;
use super::grid::{Cell, Format};
use super::header::Mapping;
use super::memory::{self, Entry};
use super::translating::translate;
use super::workbook::{self, Filled};
use super::{csv, edits};
use crate::definitions::Definitions;
use crate::definitions::changes::NO_KEYS;
use crate::definitions::values::FragmentKind;
use crate::{Error, files};

/// What to put into a sheet, as `items sheet export` does. By default it is everything.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Export {
    under: Vec<String>,
    with: Vec<String>,
    fragments: Vec<String>,
    languages: Vec<String>,
}

impl Export {
    /// Only the rows of this definition and of all that extend it. It can be given several times.
    pub fn under(mut self, id: impl Into<String>) -> Export {
        self.under.push(id.into());
        self
    }

    /// Only the rows that have this fragment.
    pub fn with(mut self, fragment: impl Into<String>) -> Export {
        self.with.push(fragment.into());
        self
    }

    /// Only the columns of this fragment, and of any others that are given.
    pub fn fragment(mut self, name: impl Into<String>) -> Export {
        self.fragments.push(name.into());
        self
    }

    /// Only the translations into this language, which may be a new one, and any others that are given.
    pub fn language(mut self, language: impl Into<String>) -> Export {
        self.languages.push(language.into());
        self
    }

    /// Writes an `.xlsx` or `.csv` file, and gives the number of its definitions.
    ///
    /// # Errors
    ///
    /// If an option names nothing, or the file is there and has anything that the definitions lack.
    pub fn write(&self, all: &Definitions, file: impl AsRef<Path>) -> Result<usize, Error> {
        let file = file.as_ref();
        let (format, indexes) = (Format::of(file)?, self.rows(all)?);
        let columns = self.columns(all, &indexes)?;
        if file.exists() && !is_spent(all, file) {
            return Err(Error::file(
                file,
                "this file has work that the definitions lack; apply it, delete it, or choose another name",
            ));
        }
        let hashes =
            Vec::from_iter(columns.iter().map(|column| memory::hash(&column.identity(all))));
        let rows = indexes.par_iter().map(|index| {
            let (record, id) = (Record::new(all, *index), all.all()[*index].id.as_str());
            let mut cells = vec![Filled { at: 0, cell: Cell::Text(id.to_owned()), is_own: true }];
            let mut entries = Vec::new();
            for (at, column) in (1..).zip(&columns) {
                let Current { cell, is_own, is_dropped } = record.current(column);
                if cell.is_some() || is_dropped {
                    let value = memory::hash_cell(cell.as_ref());
                    entries.push(Entry {
                        column: hashes[at - 1],
                        is_own: is_own || is_dropped,
                        value,
                    });
                }
                cells.extend(cell.map(|cell| Filled { at, cell, is_own }));
            }
            cells.push(Filled {
                at: columns.len() + 1,
                cell: memory::write(id, entries.into_iter()),
                is_own: true,
            });
            cells
        });
        let rows = rows.collect::<Vec<_>>();
        let names = [ID.to_owned()]
            .into_iter()
            .chain(columns.iter().map(|column| column.name(all)))
            .chain([memory::header(&all.kinds)]);
        let header = Vec::from_iter(names.map(Cell::Text));
        let bytes = match format {
            Format::Xlsx => workbook::write(all, &header, &columns, rows)
                .map_err(|cause| Error::file(file, format!("{cause}; export less, or as CSV")))?,
            Format::Csv => {
                let rows =
                    rows.iter().map(|row| row.iter().map(|own| (own.at, &own.cell)).collect());
                csv::write(
                    header.len(),
                    [header.iter().enumerate().collect()].into_iter().chain(rows),
                )
            }
        };
        files::write(file, bytes).map(|()| indexes.len())
    }

    fn rows(&self, all: &Definitions) -> Result<Vec<usize>, Error> {
        let roots = self.under.iter().map(|id| all.require(id)).collect::<Result<Vec<_>, _>>()?;
        let needed = kinds(all, &self.with)?;
        let is_wanted = |index: &usize| {
            (roots.is_empty() || all.lineage(*index).any(|own| roots.contains(&own)))
                && needed.iter().all(|kind| all.fragment(*index, *kind).is_some())
        };
        let mut rows = Vec::from_iter((0..all.all().len()).filter(is_wanted));
        rows.sort_by_cached_key(|index| {
            (all.all()[*index].file, all.offset(*index, None, NO_KEYS))
        });
        Ok(rows)
    }

    fn columns(&self, all: &Definitions, rows: &[usize]) -> Result<Vec<Column>, Error> {
        let any = |has: fn(&Resolved) -> bool| rows.iter().any(|index| has(&all.all()[*index]));
        let own = [
            (Column::Extends, true),
            (Column::Abstract, any(|own| own.is_abstract)),
            (Column::Data, any(|own| own.is_data)),
            (Column::Aliases, any(|own| !own.aliases.is_empty())),
        ];
        let mut columns = Vec::from_iter(
            own.into_iter().filter(|(_, is_used)| *is_used).map(|(column, _)| column),
        );
        if let Some(cause) = self.languages.iter().find_map(|language| error_in_language(language))
        {
            return Err(Error::file(&all.dir, cause));
        }
        let known = all
            .resolution
            .translations
            .languages
            .iter()
            .map(|own| &own.name)
            .filter(|_| self.languages.is_empty());
        let languages = BTreeMap::from_iter(
            known.chain(&self.languages).map(|name| (language_key(name), name)),
        );
        let mut chosen = kinds(all, &self.fragments)?;
        if chosen.is_empty() {
            chosen.extend((0..all.kinds.len()).filter(|kind| {
                rows.is_empty() || rows.iter().any(|index| all.fragment(*index, *kind).is_some())
            }));
            // Names come first, where a person looks for them.
            chosen.sort_by_key(|kind| !all.kinds[*kind].has_texts);
        }
        let of_kinds = chosen.par_iter().map(|index| {
            let (kind, mut columns) = (&all.kinds[*index], Vec::new());
            let data = Vec::from_iter(rows.iter().filter_map(|row| all.fragment(*row, *index)?));
            let translated = data
                .iter()
                .filter(|_| !languages.is_empty())
                .flat_map(|data| kind.texts(data))
                .map(|(path, _)| path);
            let mut translated = std::collections::BTreeSet::from_iter(translated);
            let in_each = |path: String| {
                languages.values().map(move |language| Column::Translation {
                    path: path.clone(),
                    language: (*language).clone(),
                })
            };
            for keys in keys_in_use(kind, &data) {
                let path = translated.take(&kind.path(&keys));
                columns.push(Column::Value {
                    kind: *index,
                    keys: keys.into_iter().map(str::to_owned).collect(),
                });
                columns.extend(path.into_iter().flat_map(in_each));
            }
            columns.extend(translated.into_iter().flat_map(in_each));
            columns
        });
        columns.extend(of_kinds.collect::<Vec<_>>().concat());
        // A key such as `a@de` would be read as another column.
        let mut seen = HashSet::new();
        columns.retain(|column| {
            Column::parse(all, column.name(all).trim()).as_ref() == Ok(column)
                && seen.insert(column.identity(all))
        });
        Ok(columns)
    }
}

fn kinds(all: &Definitions, names: &[String]) -> Result<Vec<usize>, Error> {
    let find = |name: &String| {
        all.kind(name).ok_or_else(|| {
            let advice = nearest(name, all.kinds.iter().map(|kind| &*kind.name))
                .map(|near| format!("; did you mean {near}?"));
            Error::of_type(name, format!("no such fragment{}", advice.unwrap_or_default()))
        })
    };
    names.iter().map(find).collect()
}

/// The keys of each column of a fragment, in the order of its fields. It has a column of its own where its other cells
/// would not show that it is there.
fn keys_in_use<'a>(kind: &'a FragmentKind, data: &[&'a Json]) -> Vec<Vec<&'a str>> {
    let mut used = HashSet::<_>::from_iter(leaves(kind, None));
    for values in data.iter().map(|data| kind.values(data)) {
        if values.iter().all(|(_, value)| cell_of(&kind.layout, value.shape, value.json).is_none())
        {
            used.insert(Vec::new());
        }
        used.extend(values.into_iter().map(|(keys, _)| keys));
    }
    let mut used = Vec::from_iter(used);
    used.sort_by_cached_key(|keys| {
        let field = |level: usize| {
            kind.layout
                .resolve_present(kind.shape_at(&keys[..level]))
                .fields()
                .iter()
                .position(|field| field.key == keys[level])
        };
        (
            Vec::from_iter(
                (0..keys.len()).map(|level| (field(level), keys[level].to_ascii_lowercase())),
            ),
            keys.clone(),
        )
    });
    used
}

/// Whether a file is an export with no edit that the definitions lack.
fn is_spent(all: &Definitions, file: &Path) -> bool {
    let (mapping, mut findings) = (Mapping::default(), Vec::new());
    let only = mapping.grids(file).ok().filter(|grids| grids.len() == 1);
    let Some(grid) = only.and_then(|grids| mapping.choose(file, grids).ok()) else { return false };
    let header = mapping.header(all, &grid, &mut findings);
    let rows = edits::read(all, &grid, &header, &mut findings);
    if header.memory().is_none() || !findings.is_empty() {
        return false;
    }
    let (drafts, mut refused) = (drafts(all, &rows), Vec::new());
    drafts.iter().all(|draft| draft.old == draft.new && draft.refused.is_empty())
        && translate(all, &header, &drafts, &mut refused).is_empty()
        && refused.is_empty()
}
