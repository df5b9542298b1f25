//! Finds a sheet's header, and what each of its columns means.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::Path;

use super::columns::{Column, ID, MEMORY};
use super::grid::{Format, Grid, MAX_BYTES, MAX_ROWS_ABOVE, Row, too_large};
use super::memory::without_versions;
use super::{csv, xlsx};
use crate::definitions::Definitions;
use crate::{Error, Finding};

/// How to read the headers of a sheet that was made elsewhere.
#[derive(Clone, Debug, Default)]
pub(super) struct Mapping {
    pub sheet: Option<String>,
    /// A header, with the path that it stands for.
    pub columns: Vec<(String, String)>,
    pub ignored: Vec<String>,
}

pub(super) enum Role {
    Id,
    Memory,
    Values(Column),
    /// It is left out, or has been reported.
    Unused,
}

pub(super) struct Header {
    /// An index into the grid's rows.
    pub row: usize,
    /// One column can have several, as when it is both the id and the name.
    pub roles: BTreeMap<u32, Vec<Role>>,
}

impl Header {
    pub(super) fn all(&self) -> impl Iterator<Item = (u32, &Role)> {
        self.roles.iter().flat_map(|(at, roles)| roles.iter().map(|role| (*at, role)))
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = (u32, &Column)> {
        self.all().filter_map(|(at, role)| {
            if let Role::Values(column) = role { Some((at, column)) } else { None }
        })
    }

    pub(super) fn id(&self) -> u32 {
        self.all()
            .find(|(_, role)| matches!(role, Role::Id))
            .expect("it is what makes a row the header")
            .0
    }

    pub(super) fn memory(&self) -> Option<u32> {
        self.all().find(|(_, role)| matches!(role, Role::Memory)).map(|(at, _)| at)
    }
}

fn is_same(a: &str, b: &str) -> bool {
    without_versions(a).trim().to_lowercase() == without_versions(b).trim().to_lowercase()
}

impl Mapping {
    /// The paths that a header stands for.
    fn paths<'a>(&'a self, header: &'a str) -> Vec<&'a str> {
        let mapped = Vec::from_iter(
            self.columns
                .iter()
                .filter(|(own, _)| is_same(own, header))
                .map(|(_, path)| path.trim()),
        );
        let is_ignored = self.ignored.iter().any(|own| is_same(own, header));
        if mapped.is_empty() && !is_ignored {
            vec![without_versions(header).trim()]
        } else {
            mapped
        }
    }

    fn is_header(&self, row: &Row) -> bool {
        row.cells.iter().any(|(_, cell)| {
            self.paths(&cell.text()).iter().any(|path| path.eq_ignore_ascii_case(ID))
        })
    }

    fn header_row(&self, grid: &Grid) -> Option<usize> {
        grid.rows.iter().take(MAX_ROWS_ABOVE + 1).position(|row| self.is_header(row))
    }

    /// Every sheet that could be meant.
    pub(super) fn grids(&self, file: &Path) -> Result<Vec<Grid>, Error> {
        let (format, mut bytes) = (Format::of(file)?, Vec::new());
        let opened = std::fs::File::open(file).map_err(Error::io(file))?;
        if opened.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
            return Err(too_large(file));
        }
        opened.take(MAX_BYTES).read_to_end(&mut bytes).map_err(Error::io(file))?;
        match format {
            Format::Xlsx => xlsx::read(file, &bytes, self.sheet.as_deref()),
            Format::Csv if self.sheet.is_some() => {
                Err(Error::file(file, "a CSV file has no sheets to choose from"))
            }
            Format::Csv => Ok(vec![csv::read(file, &bytes, &|row| self.is_header(row))?]),
        }
    }

    /// The one of them that has a header.
    pub(super) fn choose(&self, file: &Path, mut grids: Vec<Grid>) -> Result<Grid, Error> {
        grids.retain(|grid| self.header_row(grid).is_some());
        match grids.len() {
            0 => Err(Error::file(
                file,
                format!(
                    "no row at the top has a column \"{ID}\"; name the column of ids with `--column \"HEADER={ID}\"`"
                ),
            )),
            1 => Ok(grids.remove(0)),
            _ => {
                let names = Vec::from_iter(
                    grids.iter().flat_map(|grid| &grid.name).map(|name| format!("{name:?}")),
                );
                Err(Error::file(
                    file,
                    format!(
                        "the sheets {} each have ids; choose one with `--sheet`",
                        names.join(", ")
                    ),
                ))
            }
        }
    }

    pub(super) fn header(
        &self,
        all: &Definitions,
        grid: &Grid,
        findings: &mut Vec<Finding>,
    ) -> Header {
        let row = self.header_row(grid).expect("the grid was chosen for its header");
        let (Row { number, cells }, mut seen, mut roles) =
            (&grid.rows[row], HashMap::new(), BTreeMap::new());
        let mut report = |at, message: String| {
            findings.push(grid.finding("column-invalid", (*number, at), message))
        };
        for (at, cell) in cells.iter().filter(|(_, cell)| !cell.text().trim().is_empty()) {
            let header = cell.text();
            let role = |path: &str| {
                let (role, identity) = match Column::parse(all, path) {
                    _ if path.eq_ignore_ascii_case(ID) => (Role::Id, ID.to_owned()),
                    _ if path.eq_ignore_ascii_case(MEMORY) => (Role::Memory, MEMORY.to_owned()),
                    Ok(column) => {
                        let identity = column.identity(all);
                        (Role::Values(column), identity)
                    }
                    Err(near) => {
                        let (header, near) = (
                            header.trim(),
                            near.map_or("map".to_owned(), |near| {
                                format!("did you mean {near:?}? Map")
                            }),
                        );
                        report(
                            *at,
                            format!(
                                "{path:?} is no value of a definition; {near} it with `--column \"{header}=PATH\"`, or leave it out with `--ignore \"{header}\"`"
                            ),
                        );
                        return Role::Unused;
                    }
                };
                let Some(first) = seen.insert(identity, *at) else { return role };
                report(*at, format!("{path:?} is also in {}", grid.cell_name((*number, first))));
                Role::Unused
            };
            roles.insert(*at, self.paths(&header).into_iter().map(role).collect());
        }
        for (header, _) in self
            .columns
            .iter()
            .filter(|(header, _)| !cells.iter().any(|(_, cell)| is_same(&cell.text(), header)))
        {
            report(0, format!("this row has no column {header:?}"));
        }
        Header { row, roles }
    }
}
