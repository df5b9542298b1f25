//! Counts the entries of lists by module and version.

use std::borrow::Cow;
use std::collections::BTreeMap;

use item_model::{
    DATA_KEY, Json, Lexer, MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, NAME_KEY, VERSION_KEY,
    integer_from_text, nests_deeper_than,
};

use super::counts::{Count, Counts, Position, Table, Tally, Visit};
use super::kind::Kind;
use super::place::Objects;

/// Bounds the memory of a [`Rows`], at a few hundred bytes for each.
const MAX_COUNTERS: usize = 120_000;

/// What a dump of stored lists holds, as counts. Its memory is bounded, however many lists it is given.
///
/// To use several threads, give each a run of lists, and [`append`](Rows::append) the results in order.
///
/// ```no_run
/// use item_schema::import::{Position, Rows};
///
/// let mut rows = Rows::default();
/// for (line, list) in (1..).zip(std::fs::read_to_string("rows.jsonl")?.lines()) {
///     rows.add(list, Position { line, column: 1 });
/// }
/// rows.import("schemas".as_ref(), Rows::RARE)?.write()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Rows {
    pub(super) lists: u64,
    pub(super) modules: Table<Module, 2048>,
    /// The lists and entries that no contract allows, by cause.
    pub(super) faults: Counts<&'static str>,
    /// The wrappers that load and are not canonical.
    pub(super) spellings: Counts<&'static str>,
    /// At least the number of counters.
    counters: usize,
}

#[derive(Debug, Default)]
pub(super) struct Module(pub BTreeMap<u8, (Count, Objects)>);

/// How many entries have one name and version.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The name, in its commonest spelling.
    pub module: String,
    /// The `schemaVersion`.
    pub version: u8,
    /// The number of entries.
    pub count: u64,
    /// The first list that has one.
    pub first: Position,
}

/// The parts of an entry. `data` and `version` are JSON.
#[derive(Default)]
struct Wrapper<'a> {
    name: Option<Cow<'a, str>>,
    data: Option<&'a str>,
    version: Option<&'a str>,
    is_respelled: bool,
    has_other_key: bool,
}

impl Rows {
    /// The share of a place's values below which something is taken for dirt, unless there is a reason to choose another.
    pub const RARE: f64 = 0.02;

    /// Counts one list, given as text or as UTF-8. One that cannot be read is counted as dirt.
    pub fn add(&mut self, list: impl AsRef<[u8]>, at: Position) {
        let room = MAX_COUNTERS - self.counters;
        let mut visit = Visit { at, room };
        self.lists += 1;
        if let Err(cause) = self.note_list(list.as_ref(), &mut visit) {
            self.faults.note(cause, "", &mut visit);
        }
        self.grow(room - visit.room);
    }

    /// Adds the counts of the lists that come after these.
    pub fn append(&mut self, later: Rows) {
        self.lists += later.lists;
        self.modules.merge(later.modules);
        self.faults.add_all(&later.faults);
        self.spellings.add_all(&later.spellings);
        self.grow(later.counters);
    }

    /// The number of lists.
    pub fn lists(&self) -> u64 {
        self.lists
    }

    /// The number of entries of each name and version, sorted. Past 2,048 names, the rarest are left out.
    pub fn census(&self) -> Vec<Census> {
        let all = self.modules.entries.iter().flat_map(|module| {
            module.tally.0.iter().map(|(&version, (count, _))| Census {
                module: module.text().to_owned(),
                version,
                count: count.n,
                first: count.first,
            })
        });
        let mut all = Vec::from_iter(all);
        all.sort_by(|a, b| (&a.module, a.version).cmp(&(&b.module, b.version)));
        all
    }

    /// Keeps half the room free for the next list.
    fn grow(&mut self, counters: usize) {
        self.counters += counters;
        if self.counters <= MAX_COUNTERS / 2 {
            return;
        }
        // The modules with the most counters give way first, so one with wild keys takes nothing from the others.
        let mut floor = 1_u64;
        loop {
            self.counters = self.modules.shrink(0);
            if self.counters <= MAX_COUNTERS / 3 {
                return;
            }
            let named = self.modules.entries.iter_mut().map(|entry| &mut entry.tally);
            let all = named.chain(self.modules.under_others.as_deref_mut());
            let all = Vec::from_iter(all.map(|module| (module.shrink(0), module)));
            let most = all.iter().map(|(counters, _)| *counters).max().unwrap_or(0);
            for (_, module) in all.into_iter().filter(|(counters, _)| 2 * counters >= most) {
                module.shrink(floor);
            }
            // By now only names and versions are left, and those alone are too many.
            self.modules.shrink(floor >> 32);
            floor = floor.saturating_mul(2);
        }
    }

    fn note_list(&mut self, bytes: &[u8], visit: &mut Visit) -> Result<(), &'static str> {
        if bytes.len() > MAX_BYTES {
            return Err("a list past the limit of its size");
        }
        let text = str::from_utf8(bytes).map_err(|_| "a row that is not UTF-8")?;
        let text = text.trim_start_matches('\u{feff}');
        if nests_deeper_than(text, MAX_DEPTH) {
            return Err("a list that nests past the limit");
        }
        let Some(entries) = wrappers(&mut Lexer::new(text)) else {
            return match Json::parse(text) {
                Ok(Json::Null) => {
                    self.spellings.note("null for an empty list", "", visit);
                    Ok(())
                }
                Ok(Json::Array(_)) => Err("a list with more entries than the limit"),
                Ok(_) => Err("a row that is not a list"),
                Err(_) => Err("a row that is not JSON"),
            };
        };
        for (index, entry) in entries.iter().enumerate() {
            if let Err(cause) = self.note_entry(entry, &entries[..index], visit) {
                self.faults.note(cause, "", visit);
            }
        }
        Ok(())
    }

    fn note_entry(
        &mut self,
        entry: &Wrapper<'_>,
        earlier: &[Wrapper<'_>],
        visit: &mut Visit,
    ) -> Result<(), &'static str> {
        let name = entry.name.as_deref().ok_or("an entry with no string for \"StructName\"")?;
        let data = entry.data.ok_or("an entry with no object for \"Data\"")?;
        let version = entry.version.map_or(Some(1), version_in);
        let version = version.ok_or("a \"schemaVersion\" that is not from 1 to 255")?;
        let mut names = earlier.iter().filter_map(|other| other.name.as_deref());
        if names.any(|other| other.eq_ignore_ascii_case(name)) {
            return Err("a module that is twice in one list");
        }
        if entry.has_other_key {
            self.faults.note("a key beside \"StructName\" and \"Data\"", "", visit);
        }
        for (is_there, spelling) in [
            (entry.is_respelled, "\"StructName\", \"Data\" or \"schemaVersion\" in another case"),
            (entry.version.is_none(), "no \"schemaVersion\", which means 1"),
            (
                entry.version.is_some_and(|text| text.starts_with('"')),
                "a \"schemaVersion\" in a string",
            ),
        ] {
            if is_there {
                self.spellings.note(spelling, "", visit);
            }
        }
        if let Some(Module(versions)) = self.modules.note(name, || Kind::Word, visit) {
            let new = || (Count { n: 0, ..visit.count("") }, Objects::default());
            let (count, objects) = versions.entry(version).or_insert_with(new);
            count.n += 1;
            objects.note(&mut Lexer::new(data), visit);
        }
        Ok(())
    }
}

fn version_in(text: &str) -> Option<u8> {
    let number =
        integer_from_text(text.trim_matches('"')).or_else(|| Json::parse(text).ok()?.as_integer());
    number?.try_into().ok().filter(|version| *version > 0)
}

/// Reads the whole list before anything is counted, since it may break off, and a name may follow its data.
fn wrappers<'a>(lexer: &mut Lexer<'a>) -> Option<Vec<Wrapper<'a>>> {
    let mut all = Vec::new();
    lexer.eat(b'[')?;
    while lexer.has_next(b']', all.is_empty())? {
        if all.len() == MAX_ENTRIES {
            return None;
        }
        let mut entry = Wrapper::default();
        match lexer.peek() {
            b'{' => entry.read(lexer)?,
            _ => lexer.skip_value()?,
        }
        all.push(entry);
    }
    lexer.end().map(|()| all)
}

impl<'a> Wrapper<'a> {
    fn read(&mut self, lexer: &mut Lexer<'a>) -> Option<()> {
        let mut is_first = true;
        lexer.eat(b'{')?;
        while lexer.has_next(b'}', std::mem::take(&mut is_first))? {
            let key = lexer.key()?;
            let (is_name, is_data) = (self.spells(key, NAME_KEY), self.spells(key, DATA_KEY));
            self.has_other_key |= !is_name && !is_data;
            match lexer.peek() {
                b'"' if is_name => self.name = Some(lexer.kept_string()?),
                b'{' if is_data => self.read_data(lexer)?,
                _ => lexer.skip_value()?,
            }
        }
        Some(())
    }

    fn read_data(&mut self, lexer: &mut Lexer<'a>) -> Option<()> {
        let (start, mut is_first) = (lexer.offset(), true);
        lexer.eat(b'{')?;
        while lexer.has_next(b'}', std::mem::take(&mut is_first))? {
            match self.spells(lexer.key()?, VERSION_KEY) {
                true => self.version = Some(lexer.value()?),
                false => lexer.skip_value()?,
            }
        }
        self.data = Some(lexer.since(start));
        Some(())
    }

    #[inline]
    fn spells(&mut self, text: &str, key: &str) -> bool {
        let is_respelled = text != key && text.eq_ignore_ascii_case(key);
        self.is_respelled |= is_respelled;
        is_respelled || text == key
    }
}

impl Tally for Module {
    fn merge(&mut self, later: Module) {
        for (version, (count, objects)) in later.0 {
            let new = || (Count { n: 0, ..count.clone() }, Objects::default());
            let own = self.0.entry(version).or_insert_with(new);
            own.0.add(&count);
            own.1.merge(objects);
        }
    }

    fn shrink(&mut self, floor: u64) -> usize {
        self.0.values_mut().map(|(_, objects)| 1 + objects.shrink(floor)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counters_are_bounded_however_many_keys_the_rows_have() {
        let mut rows = Rows::default();
        rows.add(r#"[{"StructName": "Once", "Data": {"a": 1}}]"#, Position::default());
        for line in 0..12_000 {
            let (a, b) = (line % 101, line % 103);
            let data = format!(r#"{{"m": {{"a{a}": {{"b{b}": {{"c{line}": ["x{line}"]}}}}}}}}"#);
            rows.add(
                format!(r#"[{{"StructName": "M", "Data": {data}}}]"#),
                Position { line, column: 1 },
            );
        }
        assert!(rows.modules.shrink(0) <= MAX_COUNTERS / 2);
        assert_eq!(Vec::from_iter(rows.census().iter().map(|one| one.count)), [12_000, 1]);
        assert!(rows.modules.get("Once").unwrap().tally.0[&1].1.keys.get("a").is_some());
    }
}
