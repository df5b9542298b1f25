//! The files of a folder's history: `history/MICROSECONDS.jsonl`, each with a line for each write.
//!
//! A line counts once it has its line feed. A full segment gets an index: sorted pairs of a handle and the offset of a
//! line that has it, each as two big-endian `u64`. A segment without one is searched.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use item_core::Handle;
use serde::{Deserialize, Serialize};

use super::delivery::Delivery;
use super::record::Record;
use super::tally::Counts;
use crate::save::disk::{self, at};
use crate::{OwnerId, SaveFileError};

pub(super) const FOLDER: &str = "history";

pub(super) const FORMAT: u32 = 1;

const PAIR_BYTES: u64 = 16;

/// One write.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::save) struct Batch {
    pub format: u32,
    pub saves: Vec<Step>,
    pub records: Vec<Record>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sent: Vec<Delivery>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arrived: Vec<(OwnerId, String)>,
    /// What the balances gain with no record.
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub adjusted: Counts,
}

/// An owner's file, with its length and checksum before and after the write.
#[derive(Serialize, Deserialize)]
pub(in crate::save) struct Step {
    pub owner: OwnerId,
    pub before: Option<u64>,
    pub after: u64,
}

impl Batch {
    pub(in crate::save) fn is_empty(&self) -> bool {
        self.records.is_empty()
            && self.sent.is_empty()
            && self.arrived.is_empty()
            && self.adjusted.is_empty()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Segment {
    /// When it was begun, in microseconds since 1970.
    pub start: u64,
    pub path: PathBuf,
}

impl Segment {
    pub(super) fn new(saves: &Path, start: u64) -> Segment {
        Segment { start, path: saves.join(FOLDER).join(format!("{start}.jsonl")) }
    }

    /// Oldest first.
    pub(super) fn all(saves: &Path) -> Result<Vec<Segment>, SaveFileError> {
        let names = disk::names_in(&saves.join(FOLDER))?;
        let mut starts = Vec::from_iter(
            names.iter().filter_map(|name| name.strip_suffix(".jsonl")?.parse::<u64>().ok()),
        );
        starts.sort_unstable();
        Ok(starts.into_iter().map(|start| Segment::new(saves, start)).collect())
    }

    fn index(&self) -> PathBuf {
        self.path.with_extension("index")
    }

    /// `offset` is for messages.
    pub(super) fn parse(&self, line: &[u8], offset: u64) -> Result<Batch, SaveFileError> {
        let invalid = |cause: &dyn std::fmt::Display| {
            SaveFileError::invalid(format_args!("at byte {offset}"), cause)
                .in_file(Some(&self.path))
        };
        match serde_json::from_slice::<Batch>(line) {
            Ok(batch) if batch.format > FORMAT => {
                Err(invalid(&"this has a newer format; update the game"))
            }
            parsed => parsed.map_err(|error| invalid(&error)),
        }
    }

    /// Visits each line that has `needle`, with its offset.
    pub(super) fn scan(
        &self,
        needle: &str,
        mut visit: impl FnMut(Batch, u64),
    ) -> Result<(), SaveFileError> {
        let (mut reader, finder) = (
            BufReader::with_capacity(1 << 16, at(&self.path, File::open)?),
            memchr::memmem::Finder::new(needle),
        );
        let (mut line, mut offset) = (Vec::new(), 0);
        while at(&self.path, |_| reader.read_until(b'\n', &mut line))? > 0 && line.ends_with(b"\n")
        {
            if finder.find(&line).is_some() && !line.trim_ascii().is_empty() {
                visit(self.parse(&line, offset)?, offset);
            }
            offset += line.len() as u64;
            line.clear();
        }
        Ok(())
    }

    /// Visits each line that may have a record of an item.
    pub(super) fn find(
        &self,
        item: Handle,
        mut visit: impl FnMut(Batch),
    ) -> Result<(), SaveFileError> {
        let offsets = match File::open(self.index()).and_then(|index| offsets(index, item.get())) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return self.scan(&format!("\"{item}\""), |batch, _| visit(batch));
            }
            offsets => at(&self.index(), |_| offsets)?,
        };
        offsets.into_iter().try_for_each(|offset| {
            let (mut file, mut line) = (BufReader::new(at(&self.path, File::open)?), Vec::new());
            at(&self.path, |_| {
                file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_until(b'\n', &mut line))
            })?;
            self.parse(&line, offset).map(&mut visit)
        })
    }

    pub(super) fn write_index(&self) -> Result<(), SaveFileError> {
        let mut pairs = Vec::new();
        self.scan("", |batch, offset| {
            pairs.extend(
                batch
                    .records
                    .iter()
                    .flat_map(|record| &record.entries)
                    .map(|entry| [entry.item.get(), offset]),
            )
        })?;
        pairs.sort_unstable();
        pairs.dedup();
        let bytes = Vec::from_iter(pairs.into_iter().flatten().flat_map(u64::to_be_bytes));
        at(&self.index(), |index| disk::replace(index, &bytes, None))
    }

    pub(super) fn remove(&self) -> Result<(), SaveFileError> {
        disk::remove(&self.index()).and_then(|()| at(&self.path, fs::remove_file))
    }
}

fn offsets(mut index: File, item: u64) -> io::Result<Vec<u64>> {
    let count = index.metadata()?.len() / PAIR_BYTES;
    let mut pair = |at: u64| {
        let mut bytes = [0; PAIR_BYTES as usize];
        index.seek(SeekFrom::Start(at * PAIR_BYTES)).and_then(|_| index.read_exact(&mut bytes))?;
        let both = u128::from_be_bytes(bytes);
        io::Result::Ok(((both >> 64) as u64, both as u64))
    };
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if pair(middle)?.0 < item { (middle + 1, high) } else { (low, middle) };
    }
    let pairs = (low..count)
        .map(pair)
        .take_while(|own| !own.as_ref().is_ok_and(|(handle, _)| *handle != item));
    pairs.map(|own| Ok(own?.1)).collect()
}
