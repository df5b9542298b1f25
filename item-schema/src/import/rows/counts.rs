//! Counters that take bounded memory, however many different things they see.

use item_model::{floor_boundary, same_text};

use super::kind::Kind;

/// The longest text that is kept.
const MAX_TEXT: usize = 200;
/// The most spellings of one text that are counted apart.
const MAX_SPELLINGS: usize = 4;

/// Where a list starts in its file, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column in characters.
    pub column: usize,
}

/// The list that is being counted.
pub(super) struct Visit {
    pub at: Position,
    /// How many more counters there may be.
    pub room: usize,
}

impl Visit {
    pub(super) fn count(&mut self, example: &str) -> Count {
        self.room = self.room.saturating_sub(1);
        Count { n: 1, first: self.at, example: example[..floor_boundary(example, MAX_TEXT)].into() }
    }
}

/// How often something was seen, and the first time.
#[derive(Clone, Debug)]
pub(super) struct Count {
    pub n: u64,
    pub first: Position,
    pub example: Box<str>,
}

impl Count {
    pub(super) fn add(&mut self, other: &Count) {
        self.n += other.n;
        if other.first < self.first {
            (self.first, self.example) = (other.first, other.example.clone());
        }
    }

    pub(super) fn sum<'a>(all: impl IntoIterator<Item = &'a Count>) -> Option<Count> {
        let mut all = all.into_iter();
        let mut sum = all.next()?.clone();
        all.for_each(|count| sum.add(count));
        Some(sum)
    }
}

/// What was counted in some rows.
pub(super) trait Tally: Default {
    /// Adds what was counted in later rows.
    fn merge(&mut self, later: Self);

    /// Stops counting apart each text that was seen at most `floor` times. Returns the number of counters left.
    fn shrink(&mut self, floor: u64) -> usize;
}

impl Tally for () {
    fn merge(&mut self, (): ()) {}

    fn shrink(&mut self, _: u64) -> usize {
        0
    }
}

/// A count for each of a few cases.
#[derive(Clone, Debug)]
pub(super) struct Counts<K>(pub Vec<(K, Count)>);

impl<K> Default for Counts<K> {
    fn default() -> Self {
        Counts(Vec::new())
    }
}

impl<K: Copy + PartialEq> Counts<K> {
    #[inline]
    pub(super) fn note(&mut self, case: K, example: &str, visit: &mut Visit) {
        match self.0.iter_mut().find(|(own, _)| *own == case) {
            Some((_, count)) => count.n += 1,
            None => self.add(case, &visit.count(example)),
        }
    }

    pub(super) fn add(&mut self, case: K, more: &Count) {
        match self.0.iter_mut().find(|(own, _)| *own == case) {
            Some((_, count)) => count.add(more),
            None => {
                self.0.reserve_exact(1);
                self.0.push((case, more.clone()));
            }
        }
    }

    pub(super) fn add_all(&mut self, other: &Counts<K>) {
        other.0.iter().for_each(|(case, count)| self.add(*case, count));
    }

    pub(super) fn sum(&self, is_wanted: impl Fn(K) -> bool) -> Option<Count> {
        Count::sum(self.0.iter().filter(|(case, _)| is_wanted(*case)).map(|(_, count)| count))
    }

    pub(super) fn n(&self, is_wanted: impl Fn(K) -> bool) -> u64 {
        self.0.iter().filter(|(case, _)| is_wanted(*case)).map(|(_, count)| count.n).sum()
    }
}

/// A text in any ASCII case, with what was counted under it.
#[derive(Clone, Debug)]
pub(super) struct Entry<T> {
    /// The example of each is the spelling.
    pub spellings: Vec<Count>,
    pub tally: T,
}

impl<T> Entry<T> {
    pub(super) fn n(&self) -> u64 {
        self.spellings.iter().map(|one| one.n).sum()
    }

    /// The commonest spelling.
    pub(super) fn text(&self) -> &str {
        &self.spellings.iter().rev().max_by_key(|one| one.n).unwrap_or(&self.spellings[0]).example
    }

    pub(super) fn count(&self) -> Count {
        let first = self.spellings.iter().map(|one| one.first).min().unwrap_or_default();
        Count { n: self.n(), first, example: self.text().into() }
    }

    fn add_spelling(&mut self, more: Count) {
        match self.spellings.iter().position(|own| own.example == more.example) {
            Some(index) => self.spellings[index].add(&more),
            None if self.spellings.len() < MAX_SPELLINGS => self.spellings.push(more),
            None => self.spellings[MAX_SPELLINGS - 1].n += more.n,
        }
    }
}

/// Counts up to `MAX` texts apart, and all others together. A merge keeps the commonest.
#[derive(Clone, Debug, Default)]
pub(super) struct Table<T, const MAX: usize> {
    pub entries: Vec<Entry<T>>,
    /// For each entry.
    hashes: Vec<u32>,
    /// The entry after the one last found. Keys come in the same order in most objects.
    next: usize,
    /// The texts that have no entry.
    pub others: Counts<Kind>,
    /// What was counted under those.
    pub under_others: Option<Box<T>>,
}

fn hash_in_any_case(text: &str) -> u32 {
    text.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add((byte | 0x20).into()))
}

impl<T: Tally, const MAX: usize> Table<T, MAX> {
    /// Counts `text`, and gives the tally for what is under it. `None` if there is no room for one.
    #[inline]
    pub(super) fn note(
        &mut self,
        text: &str,
        kind: impl FnOnce() -> Kind,
        visit: &mut Visit,
    ) -> Option<&mut T> {
        let expected = if self.next < self.entries.len() { self.next } else { 0 };
        let is_expected = |entry: &Entry<T>| same_text(&*entry.spellings[0].example, text);
        let index = match self.entries.get(expected).is_some_and(is_expected) {
            true => {
                self.entries[expected].spellings[0].n += 1;
                Some(expected)
            }
            false => self.note_unexpected(text, visit),
        };
        let Some(index) = index else {
            self.others.note(kind(), text, visit);
            if self.under_others.is_none() && visit.room > 0 {
                self.under_others = Some(Box::default());
            }
            return self.under_others.as_deref_mut();
        };
        self.next = index + 1;
        Some(&mut self.entries[index].tally)
    }

    fn note_unexpected(&mut self, text: &str, visit: &mut Visit) -> Option<usize> {
        if text.len() > MAX_TEXT {
            return None;
        }
        let hash = hash_in_any_case(text);
        let Some(index) = self.index_of(hash, text) else {
            if self.entries.len() == MAX || visit.room == 0 {
                return None;
            }
            self.push(hash, Entry { spellings: vec![visit.count(text)], tally: T::default() });
            return Some(self.entries.len() - 1);
        };
        let entry = &mut self.entries[index];
        match entry.spellings.iter_mut().find(|own| *own.example == *text) {
            Some(count) => count.n += 1,
            None => entry.add_spelling(visit.count(text)),
        }
        Some(index)
    }

    fn push(&mut self, hash: u32, entry: Entry<T>) {
        if self.entries.is_empty() {
            self.entries.reserve_exact(1);
        }
        self.hashes.push(hash);
        self.entries.push(entry);
    }

    fn index_of(&self, hash: u32, text: &str) -> Option<usize> {
        // `contains` compares many hashes at once, which a search for the index does not.
        let all = self.hashes.contains(&hash).then_some(self.hashes.iter().zip(&self.entries));
        all?.position(|(own, entry)| {
            *own == hash && entry.spellings[0].example.eq_ignore_ascii_case(text)
        })
    }

    pub(super) fn get(&self, text: &str) -> Option<&Entry<T>> {
        self.index_of(hash_in_any_case(text), text).map(|index| &self.entries[index])
    }

    /// The kinds of all the texts.
    pub(super) fn kinds(&self) -> Counts<Kind> {
        let mut kinds = self.others.clone();
        let spellings = self.entries.iter().flat_map(|entry| &entry.spellings);
        spellings.for_each(|count| kinds.add(Kind::of_string(&count.example), count));
        kinds
    }

    /// Counts the entries that `stays` refuses among the others.
    fn retain(&mut self, mut stays: impl FnMut(&Entry<T>) -> bool) {
        let all =
            std::mem::take(&mut self.hashes).into_iter().zip(std::mem::take(&mut self.entries));
        for (hash, entry) in all {
            if stays(&entry) {
                self.push(hash, entry);
                continue;
            }
            entry
                .spellings
                .iter()
                .for_each(|one| self.others.add(Kind::of_string(&one.example), one));
            self.under_others.get_or_insert_default().merge(entry.tally);
        }
    }
}

impl<T: Tally, const MAX: usize> Tally for Table<T, MAX> {
    fn merge(&mut self, later: Self) {
        for (hash, entry) in later.hashes.into_iter().zip(later.entries) {
            let Some(index) = self.index_of(hash, &entry.spellings[0].example) else {
                self.push(hash, entry);
                continue;
            };
            let own = &mut self.entries[index];
            entry.spellings.into_iter().for_each(|spelling| own.add_spelling(spelling));
            own.tally.merge(entry.tally);
        }
        self.others.add_all(&later.others);
        if let Some(under) = later.under_others {
            self.under_others.get_or_insert_default().merge(*under);
        }
        if let Some(excess) = self.entries.len().checked_sub(MAX + 1) {
            let mut counts = Vec::from_iter(self.entries.iter().map(Entry::n));
            let floor = *counts.select_nth_unstable(excess).1;
            let mut ties = MAX - counts.iter().filter(|n| **n > floor).count();
            self.retain(|entry| {
                let is_tie = entry.n() == floor && ties > 0;
                ties -= usize::from(is_tie);
                is_tie || entry.n() > floor
            });
        }
    }

    fn shrink(&mut self, floor: u64) -> usize {
        if floor > 0 {
            self.retain(|entry| entry.n() > floor);
        }
        let own = self.entries.iter_mut().map(|one| one.spellings.len() + one.tally.shrink(floor));
        let own: usize = own.sum();
        own + self.others.0.len() + self.under_others.as_mut().map_or(0, |one| one.shrink(floor))
    }
}
