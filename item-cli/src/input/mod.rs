//! Payload files: one JSON document or JSON Lines, read in batches and worked on in parallel.

mod decoding;
mod select;

use std::io::{self, BufRead, BufReader, Read};
use std::ops::{AddAssign, Range};
use std::path::Path;

use rayon::prelude::*;
use serde::de::IgnoredAny;

pub use self::select::{Listed, Lists, Places, Selector};

/// The size of a document that holds lists among other things.
pub const MAX_DOCUMENT_BYTES: usize = 256 << 20;

/// How far past its limit a line is followed to find the next one.
const MAX_SKIPPED: usize = 112 << 20;

/// Enough work to be worth waking a thread for.
const BATCH_BYTES_PER_THREAD: usize = 512 << 10;
const BATCH_LINES_PER_THREAD: usize = 4096;
/// Fixed, so that neither the result nor the memory depends on the number of cores.
const RUNS_PER_BATCH: usize = 8;

/// One JSON text of an input.
pub struct Document<'a> {
    /// Where it starts, counted from 1.
    pub line: usize,
    /// The line number in JSON Lines. A document that is the whole input is row 1.
    pub row: usize,
    /// A text over the limit is cut, but is still longer than the limit.
    pub bytes: &'a [u8],
}

/// How much an input had to work on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    /// The documents that are not blank.
    pub documents: u64,
    /// Those that have a place for lists, though it may be empty.
    pub with_place: u64,
    /// The lists.
    pub lists: u64,
    /// The lists that have a key.
    pub keyed: u64,
}

impl Seen {
    /// A document that is one list, or is taken for one.
    pub const ONE_LIST: Seen = Seen { documents: 1, with_place: 1, lists: 1, keyed: 0 };

    pub fn of(Lists { all, has_place, .. }: &Lists<'_>) -> Seen {
        let keyed = all.iter().filter(|list| list.key.is_some()).count() as u64;
        Seen { documents: 1, with_place: u64::from(*has_place), lists: all.len() as u64, keyed }
    }
}

impl AddAssign for Seen {
    fn add_assign(&mut self, other: Seen) {
        self.documents += other.documents;
        self.with_place += other.with_place;
        self.lists += other.lists;
        self.keyed += other.keyed;
    }
}

/// A file or stream of payloads.
pub struct Input<'a> {
    reader: BufReader<Box<dyn Read + Send + 'a>>,
    extension: String,
    /// The number of lines read so far.
    line: usize,
    is_one_document: bool,
}

#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    documents: Vec<(usize, Range<usize>)>,
}

impl<'a> Input<'a> {
    /// The extension of `name` helps to tell JSON Lines from one document.
    pub fn new(reader: impl Read + Send + 'a, name: &Path) -> io::Result<Input<'a>> {
        let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let reader = BufReader::with_capacity(128 << 10, decoding::utf8(reader)?);
        Ok(Input { reader, extension, line: 0, is_one_document: false })
    }

    /// Gives `sink` the result of `work` on each document, in order. The next batch is read while
    /// one is worked on, and no more are held. Returns the number of lines, of which a document
    /// counts only its first.
    pub fn process<T: Send, E: From<io::Error>>(
        self,
        limit: usize,
        work: impl Fn(Document<'_>) -> T + Sync,
        sink: impl FnMut(T) -> Result<(), E>,
    ) -> Result<usize, E> {
        let work = |batch: Vec<Document<'_>>| batch.into_par_iter().map(&work).collect();
        self.process_batches(limit, rayon::current_num_threads(), work, sink)
    }

    /// As `process`, but `work` takes a run of documents. The runs are the same whatever the number of threads.
    pub fn process_runs<T: Send, E: From<io::Error>>(
        self,
        limit: usize,
        work: impl Fn(&[Document<'_>]) -> T + Sync,
        sink: impl FnMut(T) -> Result<(), E>,
    ) -> Result<usize, E> {
        let work = |batch: Vec<Document<'_>>| {
            batch.par_chunks(batch.len().div_ceil(RUNS_PER_BATCH)).map(&work).collect()
        };
        self.process_batches(limit, RUNS_PER_BATCH, work, sink)
    }

    /// Each batch is enough work for so many `threads`.
    fn process_batches<T: Send, E: From<io::Error>>(
        mut self,
        limit: usize,
        threads: usize,
        work: impl Fn(Vec<Document<'_>>) -> Vec<T> + Sync,
        mut sink: impl FnMut(T) -> Result<(), E>,
    ) -> Result<usize, E> {
        let (mut current, mut next) = (self.start(limit)?, Batch::default());
        let is_one_document = self.is_one_document;
        while !current.documents.is_empty() {
            let document = |(line, range): &(usize, Range<usize>)| Document {
                line: *line,
                row: if is_one_document { 1 } else { *line },
                bytes: &current.bytes[range.clone()],
            };
            let (read, results) = rayon::join(
                || self.refill(&mut next, limit, threads),
                || work(current.documents.iter().map(document).collect()),
            );
            results.into_iter().try_for_each(&mut sink)?;
            read?;
            std::mem::swap(&mut current, &mut next);
        }
        Ok(self.line)
    }

    /// The first lines, or the whole input if it is one document.
    fn start(&mut self, limit: usize) -> io::Result<Batch> {
        let mut batch = Batch::default();
        while batch.documents.len() < 2 && self.read_line(&mut batch, limit)? {}
        let text =
            |index: usize| batch.documents.get(index).map(|(_, range)| &batch.bytes[range.clone()]);
        let is_document = match (text(0), text(1), self.extension.as_str()) {
            (first, _, "jsonl" | "ndjson") if first != Some(b"[") => false,
            // An empty stream is a query with no rows. An empty `.json` file is a broken document.
            (None, _, extension) => extension == "json",
            (Some(first), second, _) => {
                first.len() <= limit && second.is_some_and(|second| continues(first, second))
            }
        };
        if is_document {
            let (line, start) =
                batch.documents.first().map_or((1, 0), |(line, range)| (*line, range.start));
            // Blank lines were dropped, and the lines after them must keep their numbers.
            if let [(first, _), (second, range)] = &batch.documents[..] {
                batch
                    .bytes
                    .splice(range.start..range.start, vec![b'\n'; (second - first - 1).min(limit)]);
            }
            let room = (limit + 1).saturating_sub(batch.bytes.len() - start);
            self.reader.by_ref().take(room as u64).read_to_end(&mut batch.bytes)?;
            self.reader = BufReader::new(Box::new(io::empty()));
            (self.line, self.is_one_document) = (line, true);
            batch.documents = vec![(line, start..batch.bytes.len())];
        }
        Ok(batch)
    }

    fn refill(&mut self, batch: &mut Batch, limit: usize, threads: usize) -> io::Result<()> {
        batch.bytes.clear();
        batch.documents.clear();
        while batch.bytes.len() < BATCH_BYTES_PER_THREAD * threads
            && batch.documents.len() < BATCH_LINES_PER_THREAD * threads
            && self.read_line(batch, limit)?
        {}
        Ok(())
    }

    /// Adds the next line to the batch, unless it is blank. `false` at the end of the input.
    fn read_line(&mut self, batch: &mut Batch, limit: usize) -> io::Result<bool> {
        let start = batch.bytes.len();
        let room = (limit + "\r\n".len()) as u64;
        if self.reader.by_ref().take(room).read_until(b'\n', &mut batch.bytes)? == 0 {
            return Ok(false);
        }
        self.line += 1;
        let mut line = &batch.bytes[start..];
        if line.len() as u64 == room && !line.ends_with(b"\n") {
            if self.reader.by_ref().take(MAX_SKIPPED as u64).skip_until(b'\n')? == MAX_SKIPPED {
                let cause = format!(
                    "line {} has over {} MiB, so nothing after it is read",
                    self.line,
                    (limit + MAX_SKIPPED) >> 20
                );
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
        } else {
            line = line.trim_ascii_end();
        }
        match line.len() {
            0 => batch.bytes.truncate(start),
            length => batch.documents.push((self.line, start..start + length)),
        }
        Ok(true)
    }
}

/// Whether `second` carries on a document that `first` starts, rather than being the next row. A
/// broken first row must not make one document of a whole table.
fn continues(first: &[u8], second: &[u8]) -> bool {
    let parse = |line| serde_json::from_slice::<IgnoredAny>(line);
    let first = first.trim_ascii_start();
    let Some(open @ (b'[' | b'{')) = first.first() else { return false };
    let is_closed = matches!((open, first.last()), (b'[', Some(b']')) | (b'{', Some(b'}')));
    let is_unfinished = parse(first).is_err_and(|error| error.is_eof() || !is_closed);
    is_unfinished && !(second.first() == Some(open) && parse(second).is_ok())
}
