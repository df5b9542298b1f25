//! `items import --rows`: counts a dump on every core.

use std::io;
use std::path::Path;

use item_model::{Excerpt, Excerpter, offset_in};
use item_schema::Finding;
use item_schema::import::{Census, Position, Rows};
use rayon::prelude::*;
use serde::Serialize;

use crate::input::{Document, Places, Selector};
use crate::output::{Format, Output, counted, inert};
use crate::source::Source;
use crate::{Failure, Status, complain};

/// How many lists of one large document are counted together.
const RUN: usize = 1024;

/// An error has been reported.
pub fn read(file: &Path, at: Option<&Selector>) -> Result<Rows, Status> {
    let (source, places) = (Source::new(file), Places { at, key: None });
    let (mut rows, mut has_documents) = (Rows::default(), false);
    let work = |documents: &[Document<'_>]| {
        let mut rows = Rows::default();
        documents.iter().for_each(|document| count(&mut rows, document, places));
        rows
    };
    let sink = |later| {
        has_documents = true;
        rows.append(later);
        io::Result::Ok(())
    };
    let read = source.open().and_then(|input| input.process_runs(places.limit(), work, sink));
    read.map_err(|error| source.failed(&error))?;
    source.progress.finish_and_clear();
    if rows.lists() > 0 {
        return Ok(rows);
    }
    complain(match has_documents {
        true => format!("{}: `--at` matches nothing", source.name),
        false => source.nothing_read(),
    });
    Err(Status::InputAtFault)
}

fn count(rows: &mut Rows, &Document { line, bytes, .. }: &Document<'_>, places: Places<'_>) {
    let text = places.at.and_then(|_| str::from_utf8(bytes).ok());
    let text = text.map(|text| text.trim_start_matches('\u{feff}'));
    let Some((text, lists)) = text.and_then(|text| Some((text, places.lists(text).ok()?.all)))
    else {
        // This also names the cause for a document in which no list can be found.
        return rows.add(bytes, Position { line, column: 1 });
    };
    let mut starts = Excerpter::new(text, 0);
    let placed = Vec::from_iter(lists.iter().map(|list| {
        let start = offset_in(text, list.text);
        let Excerpt { line: own, column, .. } = starts.at(start..start);
        (list.text, Position { line: line + own - 1, column })
    }));
    let add = |rows: &mut Rows, run: &[(&str, Position)]| {
        run.iter().for_each(|(list, at)| rows.add(list, *at));
    };
    if placed.len() <= RUN {
        return add(rows, &placed);
    }
    for batch in placed.chunks(8 * RUN) {
        let runs = batch.par_chunks(RUN).map(|run| {
            let mut rows = Rows::default();
            add(&mut rows, run);
            rows
        });
        runs.collect::<Vec<_>>().into_iter().for_each(|later| rows.append(later));
    }
}

#[derive(Serialize)]
struct Summary<'a> {
    summary: Vec<Line<'a>>,
    findings: &'a [Finding],
    lists: u64,
}

#[derive(Serialize)]
struct Line<'a> {
    module: &'a str,
    version: u8,
    count: u64,
    line: usize,
}

pub fn summarize(rows: &Rows, format: Format) -> Result<(), Failure> {
    let (census, findings, mut out) = (rows.census(), rows.faults(), Output::new());
    let summary =
        Vec::from_iter(census.iter().map(|Census { module, version, count, first, .. }| Line {
            module,
            version: *version,
            count: *count,
            line: first.line,
        }));
    if format == Format::Json {
        return out.json(&Summary { summary, findings: &findings, lists: rows.lists() });
    }
    let lines = summary.iter().map(|Line { module, version, count, line }| {
        [
            count.to_string(),
            module.escape_debug().to_string(),
            version.to_string(),
            line.to_string(),
        ]
    });
    let heading = ["count", "module", "version", "first line"].map(str::to_owned);
    let table = Vec::from_iter([heading].into_iter().chain(lines));
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max();
    let [a, b, c] = [0, 1, 2].map(|column| width(column).unwrap_or(0));
    for [count, module, version, line] in &table {
        writeln!(out, "{}", inert(&format!("{count:>a$}  {module:b$}  {version:c$}  {line}")))?;
    }
    findings.iter().try_for_each(|finding| writeln!(out, "{}", inert(&finding.to_string())))?;
    writeln!(out, "{} read", counted(rows.lists(), "list"))?;
    out.flush()
}
