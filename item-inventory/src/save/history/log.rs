//! Stores records and deliveries with a folder's saves, all or nothing.
//!
//! A write first flushes its batch to the log, without the line feed. Then it replaces the saves, makes and removes
//! the files of deliveries, and ends the line. So only the last line can be in doubt, and the saves' checksums settle it.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::delivery::{Delivery, Outbox};
use super::record::after;
pub(in crate::save) use super::segment::{Batch, Step};
use super::segment::{FOLDER, FORMAT, Segment};
use super::tally::Tally;
use crate::save::disk::{self, at};
use crate::{OwnerId, SaveFileError};

/// The folder with a file for each delivery that has not arrived, named `OWNER_KEY.json`.
const DELIVERIES: &str = "deliveries";

/// What the segments that have been removed add up to.
const BALANCES: &str = "balances.json";

/// A segment ends at this size, or at this age, so that old records can be removed.
const SEGMENT_BYTES: u64 = 16 << 20;
const SEGMENT_MICROS: u64 = 24 * 60 * 60 * 1_000_000;

#[derive(Default, Serialize, Deserialize)]
struct Balances {
    format: u32,
    /// The start of the last segment that it includes.
    through: u64,
    tally: Tally,
}

#[derive(Debug)]
pub(in crate::save) struct Log {
    saves: PathBuf,
    /// The newest segment, with the length of its lines that count.
    last: Option<(Segment, u64)>,
    /// Whether anything may follow those.
    is_in_doubt: bool,
    waiting: BTreeSet<(OwnerId, String)>,
    /// What was stored by writes that failed afterwards, and so will come again.
    stored_records: HashSet<SystemTime>,
    stored_keys: HashSet<String>,
}

pub(in crate::save) fn micros(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_micros() as u64)
}

/// The owner and the key of each delivery that has not arrived.
pub(in crate::save) fn waiting_in(
    saves: &Path,
) -> Result<BTreeSet<(OwnerId, String)>, SaveFileError> {
    let names = disk::names_in(&saves.join(DELIVERIES))?;
    let waiting = names.iter().filter_map(|name| {
        let (owner, key) = name.strip_suffix(".json")?.split_once('_')?;
        Some((OwnerId::new(owner.parse().ok()?), key.to_owned()))
    });
    Ok(waiting.collect())
}

pub(in crate::save) fn file_of_delivery(saves: &Path, owner: OwnerId, key: &str) -> PathBuf {
    saves.join(DELIVERIES).join(format!("{owner}_{key}.json"))
}

impl Log {
    pub(in crate::save) fn open(saves: &Path) -> Result<Log, SaveFileError> {
        let last = Segment::all(saves)?.pop().map(|segment| {
            let length = memchr::memrchr(b'\n', &at(&segment.path, fs::read)?)
                .map_or(0, |end| end as u64 + 1);
            Ok((segment, length))
        });
        let (stored_records, stored_keys) = Default::default();
        Ok(Log {
            saves: saves.to_owned(),
            last: last.transpose()?,
            is_in_doubt: true,
            waiting: waiting_in(saves)?,
            stored_records,
            stored_keys,
        })
    }

    /// Whether it has a starting balance.
    pub(in crate::save) fn has_begun(&self) -> bool {
        self.last.is_some()
    }

    /// What is in an outbox, and is not stored yet.
    pub(in crate::save) fn batch_of(&self, outbox: &Outbox) -> Batch {
        Batch {
            records: outbox
                .records
                .iter()
                .filter(|record| !self.stored_records.contains(&record.at))
                .cloned()
                .collect(),
            sent: outbox
                .sent
                .iter()
                .filter(|sent| !self.stored_keys.contains(&sent.key))
                .cloned()
                .collect(),
            arrived: outbox
                .arrived
                .iter()
                .filter(|own| self.waiting.contains(own))
                .cloned()
                .collect(),
            ..Batch::default()
        }
    }

    /// Notes that an outbox will not come again.
    pub(in crate::save) fn confirm(&mut self, outbox: &Outbox) {
        outbox.records.iter().for_each(|record| _ = self.stored_records.remove(&record.at));
        outbox.sent.iter().for_each(|sent| _ = self.stored_keys.remove(&sent.key));
    }

    /// Writes a batch that does not count yet, and gives its length.
    pub(in crate::save) fn begin(&mut self, batch: &mut Batch) -> Result<u64, SaveFileError> {
        batch.format = FORMAT;
        let mut line = serde_json::to_vec(batch).expect("a save holds nothing that JSON cannot");
        // Module lists are copied as text, and may be indented. In JSON a line feed is only whitespace.
        line.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
        let now = micros(after(UNIX_EPOCH));
        let is_full = |(segment, length): &(Segment, u64)| {
            *length >= SEGMENT_BYTES || now.saturating_sub(segment.start) >= SEGMENT_MICROS
        };
        if self.last.as_ref().is_none_or(is_full) {
            let start = self.last.as_ref().map_or(now, |(full, _)| now.max(full.start + 1));
            let (segment, folder) = (Segment::new(&self.saves, start), self.saves.join(FOLDER));
            at(&folder, fs::create_dir_all).and_then(|()| at(&self.saves, disk::sync_folder))?;
            // The first segment has the starting balance from the moment that it exists.
            let first = if self.last.is_none() { [&line[..], b"\n"].concat() } else { Vec::new() };
            if let Some((full, _)) = &self.last {
                at(&full.path, |path| File::options().append(true).open(path)?.sync_all())?;
            }
            at(&segment.path, |path| disk::replace(path, &first, None))?;
            match self.last.replace((segment, first.len() as u64)) {
                // A damaged line must not stop the saves.
                Some((full, _)) => {
                    _ = full
                        .write_index()
                        .inspect_err(|error| log::warn!("the history has no index: {error}"))
                }
                None => return Ok(0),
            }
        }
        self.is_in_doubt = true;
        self.append(&line, true).map(|()| line.len() as u64)
    }

    fn append(&self, bytes: &[u8], flushes: bool) -> Result<(), SaveFileError> {
        let (segment, _) = self.last.as_ref().expect("a batch has begun");
        at(&segment.path, |path| {
            let mut file = disk::retry_while_busy(|| File::options().append(true).open(path))?;
            file.write_all(bytes).and_then(|()| if flushes { file.sync_data() } else { Ok(()) })
        })
    }

    /// Makes the batch that has begun count, once its saves are stored. It is safe to repeat.
    pub(in crate::save) fn end(&mut self, batch: &Batch, length: u64) -> Result<(), SaveFileError> {
        if length == 0 {
            return Ok(());
        }
        let folder = self.saves.join(DELIVERIES);
        if !batch.sent.is_empty() {
            at(&folder, fs::create_dir_all).and_then(|()| at(&self.saves, disk::sync_folder))?;
        }
        for sent in &batch.sent {
            let bytes = serde_json::to_vec(sent).expect("a save holds nothing that JSON cannot");
            at(&file_of_delivery(&self.saves, sent.to, &sent.key), |file| {
                disk::replace(file, &bytes, None)
            })?;
            self.waiting.insert((sent.to, sent.key.clone()));
        }
        for arrived in &batch.arrived {
            disk::remove(&file_of_delivery(&self.saves, arrived.0, &arrived.1))?;
            self.waiting.remove(arrived);
        }
        if !batch.arrived.is_empty() {
            at(&folder, disk::sync_folder)?;
        }
        self.append(b"\n", false)?;
        self.last.iter_mut().for_each(|(_, own)| *own += length + 1);
        self.is_in_doubt = false;
        Ok(())
    }

    /// Ends a line that was cut short, or takes it back if `is_unwritten` holds for each of its saves.
    pub(in crate::save) fn settle(
        &mut self,
        is_unwritten: impl Fn(&Step) -> Result<bool, SaveFileError>,
    ) -> Result<(), SaveFileError> {
        let Some((segment, start)) = self.last.clone().filter(|_| self.is_in_doubt) else {
            return Ok(());
        };
        let (mut file, mut tail) = (
            at(&segment.path, |path| File::options().read(true).write(true).open(path))?,
            Vec::new(),
        );
        at(&segment.path, |_| {
            file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut tail))
        })?;
        // After a power cut, anything can follow a line whose line feed was not flushed.
        let mut values = serde_json::Deserializer::from_slice(&tail).into_iter::<IgnoredAny>();
        let line = values.next().and_then(Result::ok).map(|_| &tail[..values.byte_offset()]);
        let mut stored =
            line.map(|line| Ok((segment.parse(line, start)?, line.len() as u64))).transpose()?;
        if let Some((Batch { saves, .. }, _)) = &stored {
            let changed = saves
                .iter()
                .filter(|step| step.before != Some(step.after))
                .map(is_unwritten)
                .collect::<Result<Vec<_>, _>>()?;
            stored = stored.filter(|_| changed.is_empty() || changed.contains(&false));
        }
        if !tail.is_empty() {
            let length = start + stored.as_ref().map_or(0, |(_, length)| *length);
            at(&segment.path, |_| file.set_len(length).and_then(|()| file.sync_all()))?;
        }
        if let Some((batch, length)) = stored {
            self.stored_records.extend(batch.records.iter().map(|record| record.at));
            self.stored_keys.extend(batch.sent.iter().map(|sent| sent.key.clone()));
            self.end(&batch, length)?;
        }
        self.is_in_doubt = false;
        Ok(())
    }

    pub(in crate::save) fn delivery(
        &self,
        owner: OwnerId,
        key: &str,
    ) -> Result<Delivery, SaveFileError> {
        let file = file_of_delivery(&self.saves, owner, key);
        let delivery: Delivery = disk::read_json(&file)?;
        let is_named = (delivery.to, delivery.key.as_str()) == (owner, key);
        is_named.then_some(delivery).ok_or_else(|| {
            SaveFileError::invalid("key", "it is not that of the file's name").in_file(Some(&file))
        })
    }

    /// The deliveries that have not arrived, for one owner or for all.
    pub(in crate::save) fn waiting(
        &self,
        owner: Option<OwnerId>,
    ) -> impl Iterator<Item = Delivery> {
        let all = self.waiting.range((owner.unwrap_or(OwnerId::new(i64::MIN)), String::new())..);
        all.take_while(move |(own, _)| owner.is_none_or(|owner| owner == *own)).map(
            |(owner, key)| {
                self.delivery(*owner, key)
                    .unwrap_or_else(|error| Delivery::unreadable(*owner, key.clone(), error))
            },
        )
    }

    /// What these segments and all before them add up to.
    fn sum(&self, segments: &[Segment]) -> Result<Balances, SaveFileError> {
        let file = self.saves.join(FOLDER).join(BALANCES);
        let mut sum =
            if at(&file, fs::exists)? { disk::read_json(&file)? } else { Balances::default() };
        for segment in segments {
            if segment.start > sum.through {
                segment.scan("", |batch, _| {
                    batch.records.iter().for_each(|record| sum.tally.add(record));
                    batch.adjusted.iter().for_each(|(owner, definition, count)| {
                        sum.tally.balances.add(owner, definition, count)
                    });
                })?;
                (sum.format, sum.through) = (FORMAT, segment.start);
            }
        }
        Ok(sum)
    }

    pub(in crate::save) fn tally(&self) -> Result<Tally, SaveFileError> {
        Ok(self.sum(&Segment::all(&self.saves)?)?.tally)
    }

    /// Removes the oldest segment if it ended before that time, and tells whether it did.
    pub(in crate::save) fn prune(&mut self, before: SystemTime) -> Result<bool, SaveFileError> {
        let all = Segment::all(&self.saves)?;
        if all.get(1).is_none_or(|next| next.start > micros(before)) {
            return Ok(false);
        }
        let bytes = serde_json::to_vec(&self.sum(&all[..1])?).expect("its keys are strings");
        at(&self.saves.join(FOLDER).join(BALANCES), |file| disk::replace(file, &bytes, None))?;
        all[0].remove().map(|()| true)
    }
}
