//! What a careful reading finds.

use super::DATA_KEY;
use crate::Mismatch;
use crate::json::{Json, Path, Segment, excerpt};

/// Of each kind, an entry keeps this many notes. A hostile one could give millions.
const KEPT: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// A value that cannot load.
    Fault,
    /// A required key is not there, so the entry cannot load.
    MissingKey,
    /// A map has fewer keys than it must, so the entry cannot load.
    TooFewKeys,
    UnknownKey,
    /// Not canonical, and mended.
    Spelling,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub kind: NoteKind,
    /// From the entry, so mostly by way of `Data`, with keys in canonical spelling.
    pub path: Path,
    pub expected: String,
    pub found: String,
    /// Whether it is the key at `path` that is wrong, and not its value.
    pub is_about_key: bool,
}

impl Note {
    pub fn is_fatal(&self) -> bool {
        matches!(self.kind, NoteKind::Fault | NoteKind::MissingKey | NoteKind::TooFewKeys)
    }

    pub fn to_mismatch(&self) -> Mismatch {
        Mismatch::new(&within_data(&self.path), &self.expected, &self.found)
    }
}

/// A path from the entry as people know it: from `Data`, for what lies inside that.
pub fn within_data(path: &Path) -> Path {
    match &path.0[..] {
        [Segment::Key(first), rest @ ..] if first == DATA_KEY && !rest.is_empty() => {
            Path(rest.to_vec())
        }
        _ => path.clone(),
    }
}

/// Takes notes on the way through an entry.
#[derive(Debug, Default)]
pub struct Notes {
    list: Vec<Note>,
    counts: [usize; 5],
    at: Path,
}

impl Notes {
    pub fn iter(&self) -> impl Iterator<Item = &Note> {
        self.list.iter()
    }

    pub fn first_fatal(&self) -> Option<&Note> {
        self.iter().find(|note| note.is_fatal())
    }

    pub fn count(&self, kind: NoteKind) -> usize {
        self.counts[kind as usize]
    }

    pub(super) fn fatal_count(&self) -> usize {
        [NoteKind::Fault, NoteKind::MissingKey, NoteKind::TooFewKeys]
            .map(|kind| self.count(kind))
            .iter()
            .sum()
    }

    /// `words` gives what was expected and what was found.
    pub fn add(&mut self, kind: NoteKind, words: impl FnOnce() -> (String, String)) {
        self.push(kind, kind == NoteKind::UnknownKey, words);
    }

    fn push(
        &mut self,
        kind: NoteKind,
        is_about_key: bool,
        words: impl FnOnce() -> (String, String),
    ) {
        self.counts[kind as usize] += 1;
        if self.count(kind) <= KEPT {
            let (expected, found) = words();
            self.list.push(Note { kind, path: self.at.clone(), expected, found, is_about_key });
        }
    }

    pub(super) fn fault(&mut self, expected: impl FnOnce() -> String, found: &Json) {
        self.add(NoteKind::Fault, || (expected(), excerpt(found)));
    }

    pub(super) fn respell(&mut self, value: &mut Json, canonical: Json) {
        self.add(NoteKind::Spelling, || (excerpt(&canonical), excerpt(value)));
        *value = canonical;
    }

    pub(super) fn respell_key(&mut self, key: &mut String, canonical: &str) {
        if key != canonical {
            self.push(NoteKind::Spelling, true, || {
                (format!("the key {}", quote(canonical)), quote(key))
            });
            canonical.clone_into(key);
        }
    }

    pub(super) fn ambiguous(&mut self, first: &str, second: &str) {
        self.add(NoteKind::Fault, || {
            (
                "one spelling of the key".into(),
                format!("both {} and {}", quote(first), quote(second)),
            )
        });
    }

    pub(super) fn missing(&mut self, expected: impl FnOnce() -> String) {
        self.add(NoteKind::MissingKey, || (expected(), "no such key".into()));
    }

    pub(super) fn unknown(&mut self, key: &str) {
        self.under(key, |notes| {
            notes.add(NoteKind::UnknownKey, || ("a known key".into(), quote(key)));
        });
    }

    pub fn inside<T>(&mut self, segment: Segment, work: impl FnOnce(&mut Notes) -> T) -> T {
        self.at.0.push(segment);
        let result = work(self);
        self.at.0.pop();
        result
    }

    pub fn under<T>(&mut self, key: &str, work: impl FnOnce(&mut Notes) -> T) -> T {
        self.inside(Segment::Key(key.to_owned()), work)
    }

    pub(super) fn at<T>(&mut self, path: Path, work: impl FnOnce(&mut Notes) -> T) -> T {
        let outer = std::mem::replace(&mut self.at, path);
        let result = work(self);
        self.at = outer;
        result
    }
}

pub(super) fn quote(text: &str) -> String {
    excerpt(&text.into())
}
