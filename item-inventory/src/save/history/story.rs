//! Reads a folder's records. That takes no lock.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use item_core::Handle;

use super::record::{Entry, Record};
use super::segment::Segment;
use crate::{OwnerId, SaveFileError};

/// How many splits or merges a story follows in each direction.
const MAX_HOPS: usize = 100;

/// Each record that has an entry for the item, whole, and oldest first.
pub(in crate::save) fn records_of(
    saves: &Path,
    item: Handle,
) -> Result<Vec<Record>, SaveFileError> {
    let mut found = Vec::new();
    for segment in Segment::all(saves)? {
        segment.find(item, |batch| {
            found.extend(
                batch
                    .records
                    .into_iter()
                    .filter(|record| record.entries.iter().any(|entry| entry.item == item)),
            )
        })?;
    }
    Ok(found)
}

/// See `Archive::story`.
#[doc(hidden)]
pub fn story_in(saves: &Path, item: Handle) -> Result<Vec<Record>, SaveFileError> {
    let (mut story, mut seen) = (BTreeMap::<SystemTime, Record>::new(), HashSet::from([item]));
    // Each stack, with the latest and the earliest time at which it is part of the story.
    let mut waiting = vec![(item, None, None, 0)];
    while let Some((stack, until, since, hops)) = waiting.pop() {
        for mut record in records_of(saves, stack)? {
            if until.is_some_and(|until| record.at > until)
                || since.is_some_and(|since| record.at < since)
            {
                continue;
            }
            record.entries.retain(|entry| entry.item == stack);
            let Entry { before, after, from, into, .. } = &record.entries[0];
            let parents = from
                .iter()
                .filter(|_| before.is_none() && since.is_none())
                .map(|from| (*from, Some(record.at), None, hops + 1));
            let heirs = into
                .iter()
                .filter(|_| after.is_none() && until.is_none())
                .map(|into| (*into, None, Some(record.at), hops + 1));
            waiting.extend(
                parents.chain(heirs).filter(|(next, ..)| hops < MAX_HOPS && seen.insert(*next)),
            );
            let entries = std::mem::take(&mut record.entries);
            let own = story.entry(record.at).or_insert(record);
            own.entries.extend(entries);
            own.entries.sort_by_key(|entry| entry.item);
        }
    }
    Ok(story.into_values().collect())
}

/// See `Archive::history`.
#[doc(hidden)]
pub fn history_in(
    saves: &Path,
    owner: OwnerId,
    time: Range<SystemTime>,
) -> Result<Vec<Record>, SaveFileError> {
    let (all, mut found) = (Segment::all(saves)?, Vec::new());
    let has_ended = |at: usize| {
        all.get(at + 1)
            .is_some_and(|next| UNIX_EPOCH + Duration::from_micros(next.start) < time.start)
    };
    for segment in
        all.iter().enumerate().filter(|(at, _)| !has_ended(*at)).map(|(_, segment)| segment)
    {
        segment.scan(&format!("\"owner\":\"{owner}\""), |batch, _| {
            for mut record in batch.records.into_iter().filter(|record| time.contains(&record.at)) {
                record.entries.retain(|entry| {
                    [&entry.before, &entry.after]
                        .into_iter()
                        .flatten()
                        .any(|state| state.owner == Some(owner))
                });
                found.extend((!record.entries.is_empty()).then_some(record));
            }
        })?;
    }
    found.sort_by_key(|record| record.at);
    Ok(found)
}
