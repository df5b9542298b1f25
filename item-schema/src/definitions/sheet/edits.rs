//! Which cells of a sheet were edited: those that differ from the export.

use std::collections::HashMap;

use item_core::DefinitionId;
use item_model::{Json, Shape, Text, excerpt};
use rayon::prelude::*;

use super::cells::{Marks, cell_of, is_number, value_of};
use super::columns::{Column, Current, MEMORY, PLAIN, Record};
use super::grid::{Cell, Grid, Place, Row};
use super::header::{Header, Role};
use super::memory::{self, Entry};
use crate::Finding;
use crate::definitions::Definitions;

/// What the sums under a table are called.
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "grand total", "sum"];

pub(super) const EXPORT_AGAIN: &str = "export again, and make the edit there";

/// What a cell asks for.
pub(super) struct Edit<'a> {
    pub column: &'a Column,
    pub place: Place,
    /// Null if it was emptied.
    pub value: Json,
}

/// What one row asks for.
pub(super) struct Edited<'a> {
    pub id: String,
    /// `None` for a new definition.
    pub index: Option<usize>,
    /// The cell of its id.
    pub place: Place,
    pub row: &'a Row,
    /// What it was at the export.
    pub memory: Vec<Entry>,
    pub edits: Vec<Edit<'a>>,
    pub findings: Vec<Finding>,
    /// The untouched cells whose values have changed in the files.
    pub outdated: Vec<Place>,
}

struct Reader<'a> {
    all: &'a Definitions,
    grid: &'a Grid,
    header: &'a Header,
    marks: Marks,
    /// Each column with its place and the hash of its name, from left to right.
    columns: Vec<(u32, &'a Column, u32)>,
    /// Indexes into the columns.
    by_hash: HashMap<u32, usize>,
    by_path: HashMap<String, Vec<usize>>,
    has_translations: bool,
    /// For each kind, whether the export had it at another version.
    is_other_version: Vec<bool>,
    /// By id, since rows can be sorted without their memories. `None` if the sheet was never exported.
    memories: Option<HashMap<&'a str, Vec<Entry>>>,
    lower_ids: HashMap<String, &'a str>,
}

/// Each row that has an id.
pub(super) fn read<'a>(
    all: &'a Definitions,
    grid: &'a Grid,
    header: &'a Header,
    findings: &mut Vec<Finding>,
) -> Vec<Edited<'a>> {
    let rows = &grid.rows[header.row + 1..];
    let columns = Vec::from_iter(
        header.columns().map(|(at, column)| (at, column, memory::hash(&column.identity(all)))),
    );
    let used = header.all().filter(|(_, role)| !matches!(role, Role::Unused)).map(|(at, _)| at);
    findings.extend(grid.merges_below(grid.rows[header.row].number, &Vec::from_iter(used)));
    let has_numbers = |column: &Column| {
        let (layout, shape) = column.shape(all);
        is_number(layout.resolve_present(shape))
    };
    let numbers = Vec::from_iter(
        header.columns().filter(|(_, column)| has_numbers(column)).map(|(at, _)| at),
    );
    let mut marks = Marks { point: grid.is_comma_separated, comma: false };
    let cells = rows.iter().flat_map(|row| &row.cells);
    cells.filter(|(at, _)| numbers.binary_search(at).is_ok()).for_each(|(_, cell)| marks.see(cell));
    let memories = header.memory().map(|at| {
        let each = rows.iter().filter_map(|row| {
            let memory = memory::read(row.get(at)?);
            let cause = || format!("the column \"{MEMORY}\" remembers the export, and this cell of it was changed; export again");
            findings.extend(memory.is_none().then(|| grid.finding("cell-invalid", (row.number, at), cause())));
            memory
        });
        each.collect()
    });
    let by_hash = columns.iter().enumerate().map(|(index, (.., hash))| (*hash, index)).collect();
    let lower_ids =
        all.all().iter().map(|own| (own.id.as_str().to_lowercase(), own.id.as_str())).collect();
    let mut by_path = HashMap::<_, Vec<_>>::new();
    for (index, (_, column, _)) in columns.iter().enumerate() {
        by_path.entry(column.path(all)).or_default().push(index);
    }
    let has_translations =
        header.columns().any(|(_, own)| matches!(own, Column::Translation { .. }));
    let versions = header.memory().and_then(|at| grid.rows[header.row].get(at)).map(Cell::text);
    let is_other = |kind| versions.as_ref().is_some_and(|text| !memory::has_version(text, kind));
    let is_other_version = all.kinds.iter().map(is_other).collect();
    let reader = Reader {
        all,
        grid,
        header,
        marks,
        columns,
        by_hash,
        by_path,
        has_translations,
        is_other_version,
        memories,
        lower_ids,
    };

    let (mut edited, mut seen) = (Vec::new(), HashMap::new());
    for row in rows.par_iter().map(|row| reader.row(row)).collect::<Vec<_>>() {
        match row {
            Err(finding) => findings.push(*finding),
            Ok(None) => {}
            Ok(Some(mut row)) => {
                match seen.insert(row.index.ok_or_else(|| row.id.to_lowercase()), row.place) {
                    Some(first) => findings.push(grid.finding(
                        "cell-invalid",
                        row.place,
                        format!("{} is also in {}", Json::from(&*row.id), grid.cell_name(first)),
                    )),
                    None => {
                        findings.extend(row.findings.iter().cloned());
                        row.edits.sort_by_key(|edit| edit.place);
                        edited.push(row);
                    }
                }
            }
        }
    }
    edited
}

fn words(cell: Option<&Cell>) -> String {
    match cell {
        None => "nothing".to_owned(),
        Some(Cell::Text(text)) => excerpt(&text.as_str().into()),
        Some(other) => other.text().into_owned(),
    }
}

impl<'a> Reader<'a> {
    /// Without its outer spaces, unless a definition has those.
    fn id<'t>(&self, typed: &'t str) -> &'t str {
        if self.all.find(typed).is_some() { typed } else { typed.trim() }
    }

    /// `None` if it has nothing to say.
    fn row(&self, row: &'a Row) -> Result<Option<Edited<'a>>, Box<Finding>> {
        let place = (row.number, self.header.id());
        let refuse = |rule, place, cause: String| Box::new(self.grid.finding(rule, place, cause));
        let filled = || {
            row.cells.iter().filter(|(_, cell)| !cell.text().trim().is_empty()).map(|(at, _)| *at)
        };
        if let Some(at) = filled().find(|at| !self.header.roles.contains_key(at)) {
            let advice = if self.grid.name.is_none() {
                "; a field that has the separator in it goes in quotes"
            } else {
                ""
            };
            return Err(refuse(
                "cell-invalid",
                (row.number, at),
                format!("this cell has no header{advice}"),
            ));
        }
        let id = row
            .get(place.1)
            .map(|cell| value_of(&PLAIN, &Shape::Text(Text::Text), cell, self.marks));
        let id = id
            .transpose()
            .map_err(|cause| refuse("cell-invalid", place, format!("id: {cause}")))?
            .unwrap_or_default();
        let id = self.id(id.as_str().unwrap_or_default());
        // A table that is copied from Markdown ends in a fence.
        if id == "```" && filled().count() == 1 {
            return Ok(None);
        }
        if id.is_empty() {
            let has_values =
                filled().any(|at| self.columns.binary_search_by_key(&at, |(own, ..)| *own).is_ok());
            return if has_values {
                Err(refuse("cell-invalid", place, "this row has values, and no id".to_owned()))
            } else {
                Ok(None)
            };
        }
        DefinitionId::new(id).map_err(|error| refuse("cell-invalid", place, error.to_string()))?;
        let (index, memory) =
            (self.all.find(id), self.memories.as_ref().and_then(|all| all.get(id)));
        if index.is_none() && TOTALS.contains(&id.to_lowercase().trim_end_matches(':')) {
            let cause = "this looks like a row of totals; delete it, or write such a definition in a file first";
            return Err(refuse("cell-invalid", place, cause.to_owned()));
        }
        if let Some(other) =
            self.lower_ids.get(&id.to_lowercase()).filter(|_| index.is_none() && memory.is_none())
        {
            return Err(refuse(
                "cell-invalid",
                place,
                format!("{} differs from {} only in case", Json::from(id), Json::from(*other)),
            ));
        }

        // The columns that have a value in the files, in the sheet or in its memory.
        let mut columns = std::collections::BTreeMap::new();
        let record = index.map(|index| Record::new(self.all, index));
        if let (Some(record), Some(_)) = (&record, &self.memories) {
            let paths = record.paths(self.has_translations);
            let indexes = paths.iter().filter_map(|path| self.by_path.get(path)).flatten();
            columns.extend(indexes.map(|index| (*index, None)));
        }
        for (at, _) in &row.cells {
            let first = self.columns.partition_point(|(own, ..)| own < at);
            columns.extend(
                (first..self.columns.len())
                    .take_while(|index| self.columns[*index].0 == *at)
                    .map(|index| (index, None)),
            );
        }
        columns.extend(
            memory
                .into_iter()
                .flatten()
                .filter_map(|entry| Some((*self.by_hash.get(&entry.column)?, Some(*entry)))),
        );

        let (edits, findings, outdated) = Default::default();
        let mut edited = Edited {
            id: id.to_owned(),
            index,
            place,
            row,
            memory: memory.cloned().unwrap_or_default(),
            edits,
            findings,
            outdated,
        };
        for (column, then) in columns {
            self.cell(&mut edited, record.as_ref(), column, then);
        }
        match (index, memory) {
            (None, Some(_)) if edited.edits.is_empty() && edited.findings.is_empty() => Ok(None),
            (None, Some(_)) => Err(refuse(
                "conflict",
                place,
                format!(
                    "{} was edited here, and has gone from the files since the export",
                    Json::from(id)
                ),
            )),
            _ => Ok(Some(edited)),
        }
    }

    fn cell(
        &self,
        edited: &mut Edited<'a>,
        record: Option<&Record<'_>>,
        column: usize,
        then: Option<Entry>,
    ) {
        let (at, column, _) = self.columns[column];
        let (place, (layout, shape), cell) =
            ((edited.row.number, at), column.shape(self.all), edited.row.get(at));
        let mut report = |rule, cause: String| {
            edited.findings.push(self.grid.finding(
                rule,
                place,
                format!("{}.{}: {cause}", edited.id, column.name(self.all)),
            ));
        };
        let hash = memory::hash_cell;
        let (base, was_own) = then.map_or((hash(None), false), |entry| (entry.value, entry.is_own));
        let Current { cell: files, is_own, is_dropped } =
            record.map(|record| record.current(column)).unwrap_or_default();
        let is_current = hash(files.as_ref()) == base;
        // In a row that was added, an empty cell agrees with an inherited value.
        let is_outdated = !is_current && (is_own || !edited.memory.is_empty());
        if self.memories.is_some() && hash(cell) == base {
            return edited.outdated.extend(is_outdated.then_some(place));
        }
        let value =
            match cell.map_or(Ok(Json::Null), |cell| value_of(layout, shape, cell, self.marks)) {
                Ok(Json::String(id)) if matches!(column, Column::Extends) => self.id(&id).into(),
                Ok(value) => value,
                Err(cause) => return report("cell-invalid", cause),
            };
        let is_flag = matches!(column, Column::Abstract | Column::Data)
            || matches!(column, Column::Value { keys, .. } if keys.is_empty());
        let sheet =
            cell_of(layout, shape, &value).filter(|_| !(is_flag && value == Json::Bool(false)));
        if self.memories.is_none() {
            if value.is_null() {
                return;
            }
        } else if hash(sheet.as_ref()) == base {
            return edited.outdated.extend(is_outdated.then_some(place));
        } else if matches!(column, Column::Value { kind, .. } if self.is_other_version[*kind]) {
            return report(
                "conflict",
                format!(
                    "since the export this fragment has got another version, in which a value may mean something else; {EXPORT_AGAIN}"
                ),
            );
        } else if let Some(record) = record {
            let has_reverted = was_own && !is_own && !is_dropped;
            if value.is_null() && (has_reverted || is_dropped && !is_own && !is_current) {
                return;
            }
            // A change that the row only inherits was made in another cell.
            let is_in_row = was_own || is_own || is_dropped || record.lacks(column);
            if sheet != files && (has_reverted || is_in_row && !is_current) {
                let (sheet, files) = (words(sheet.as_ref()), words(files.as_ref()));
                return report(
                    "conflict",
                    format!(
                        "the sheet has {sheet}, and since its export the files have got {files}; {EXPORT_AGAIN}"
                    ),
                );
            }
        } else if sheet.is_none() {
            return;
        }
        // Even a value that the files have is asked for, since the sheet may also change what this row inherits.
        edited.edits.push(Edit { column, place, value });
    }
}
