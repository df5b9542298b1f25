//! The change in effective values between two catalogs, grouped by the edit that causes it.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::PathBuf;

use item_core::DefinitionId;
use item_model::{Json, excerpt};
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::folder::Definitions;
use super::stacks::Touched;
use super::values::{FragmentKind, Value};

/// One value that has changed in the same way, and for one cause, in some definitions.
///
/// It displays as `weapon.Durability.max, 100 to 10, in 67 items`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The definition that was edited.
    pub cause: DefinitionId,
    /// Such as `Durability.max`, or `Display.name@de` for a translation.
    pub path: String,
    /// The definitions in which it takes effect, by their ids in the release.
    pub definitions: Vec<DefinitionId>,
    /// The file of the edit.
    pub file: PathBuf,
    /// Its line, counted from 1.
    pub line: usize,
    /// The stored items of those definitions, if they were counted.
    pub touched: Option<Touched>,
    pub(super) values: [Option<Json>; 2],
}

impl Change {
    /// The value before and after, for people.
    pub(super) fn words(&self) -> [String; 2] {
        self.values.each_ref().map(|value| value.as_ref().map_or("nothing".to_owned(), excerpt))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = self.words();
        write!(f, "{}.{}, {before} to {after}", self.cause, self.path)?;
        if self.definitions[..] != *std::slice::from_ref(&self.cause) {
            write!(f, ", in {}", counted(self.definitions.len(), "item"))?;
        }
        self.touched.iter().try_for_each(|touched| write!(f, ": {touched}"))
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let raw = |value: &Option<Json>| {
            serde_json::value::RawValue::from_string(value.as_ref()?.to_string()).ok()
        };
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("file", &self.file.to_string_lossy())?;
        map.serialize_entry("line", &self.line)?;
        map.serialize_entry("cause", &self.cause)?;
        map.serialize_entry("path", &self.path)?;
        map.serialize_entry("before", &raw(&self.values[0]))?;
        map.serialize_entry("after", &raw(&self.values[1]))?;
        map.serialize_entry("definitions", &self.definitions)?;
        map.serialize_entry("stacks", &self.touched.map(|own| own.stacks))?;
        map.serialize_entry("owners", &self.touched.map(|own| own.owners))?;
        map.end()
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A release and the present, which have the same fragment types.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub old: &'a Definitions,
    pub new: &'a Definitions,
}

impl<'a> Pair<'a> {
    /// The indexes of each released definition and of the one that its items now have.
    pub(super) fn kept(self) -> impl Iterator<Item = (usize, usize)> {
        self.old.concrete().filter_map(move |(index, own)| Some((index, self.now(&own.id)?)))
    }

    /// For each released id and alias, the index of its definition then, and now if its items still load.
    pub(super) fn names(self) -> impl Iterator<Item = (usize, Option<usize>)> {
        self.old.concrete().flat_map(move |(index, own)| {
            own.aliases.iter().chain([&own.id]).map(move |name| (index, self.now(name)))
        })
    }

    fn now(self, name: &DefinitionId) -> Option<usize> {
        self.new.find(name.as_str()).filter(|now| !self.new.all()[*now].is_abstract)
    }

    /// The definitions that no released one has become.
    pub(super) fn added(self) -> Vec<DefinitionId> {
        let kept = BTreeSet::from_iter(self.kept().map(|(_, now)| now));
        self.new
            .concrete()
            .filter(|(index, _)| !kept.contains(index))
            .map(|(_, own)| own.id.clone())
            .collect()
    }

    pub(super) fn changes(self) -> Vec<Change> {
        let mut groups = Groups::default();
        for (was, is) in self.kept() {
            let id = &self.old.all()[was].id;
            let flags = [self.old.all()[was].is_data, self.new.all()[is].is_data];
            if flags[0] != flags[1] {
                let place = || (self.new.all()[is].file, self.new.offset(is, None, NO_KEYS));
                groups.add(
                    self.new,
                    (&self.new.all()[is].id, "data".to_owned()),
                    flags.map(|flag| Some(flag.into())),
                    id,
                    place,
                );
            }
            for (kind, own) in self.new.kinds.iter().enumerate() {
                let data = [self.old.fragment(was, kind), self.new.fragment(is, kind)];
                if data[0] == data[1] || data.contains(&Some(None)) {
                    continue;
                }
                for (keys, values) in differences(own, data.map(Option::flatten)) {
                    let cause = self.cause((was, is), kind, &keys);
                    let place =
                        || (self.new.all()[cause].file, self.new.offset(cause, Some(kind), &keys));
                    groups.add(
                        self.new,
                        (&self.new.all()[cause].id, own.path(&keys)),
                        values,
                        id,
                        place,
                    );
                }
            }
        }
        self.add_translations(&mut groups);
        groups.all.sort_by(|a, b| {
            (b.definitions.len(), &a.file, a.line).cmp(&(a.definitions.len(), &b.file, b.line))
        });
        groups.all
    }

    /// The nearest of a definition and its ancestors whose own edit explains a change at these keys.
    pub(super) fn cause(self, (was, is): (usize, usize), kind: usize, keys: &[&str]) -> usize {
        let (old, new) = (self.old, self.new);
        let drops = |all: &'a Definitions, index: usize| {
            all.all()[index].without.iter().filter(move |(own, _)| *own == kind)
        };
        // The two lines of descent, for as long as they are the same.
        let mut line = vec![(was, is)];
        for (was, is) in old.lineage(was).zip(new.lineage(is)).skip(1) {
            if new.find(old.all()[was].id.as_str()) != Some(is) {
                break;
            }
            line.push((was, is));
        }
        let states = |&&(was, is): &&(usize, usize)| {
            old.stated_at(was, kind, keys) != new.stated_at(is, kind, keys)
        };
        let has = |&&(was, is): &&(usize, usize)| {
            old.stated(was, kind).is_some() != new.stated(is, kind).is_some()
                || !drops(old, was).eq(drops(new, is))
        };
        line.iter()
            .find(states)
            .or_else(|| line.iter().find(has))
            .or(line.last())
            .map_or(is, |(_, is)| *is)
    }

    fn add_translations(self, groups: &mut Groups) {
        let of = |all: &'a Definitions| {
            let translations = &all.resolution.translations;
            let each = translations
                .by_id
                .iter()
                .flat_map(|(id, own)| own.iter().map(move |one| (id, one)));
            let keyed = each.filter_map(|(id, one)| {
                let language = &translations.languages[one.language];
                Some(((self.new.find(id)?, &language.key, &one.path), (&language.name, one)))
            });
            std::collections::BTreeMap::from_iter(keyed)
        };
        let (before, after) = (of(self.old), of(self.new));
        for key in BTreeSet::from_iter(before.keys().chain(after.keys())) {
            let (pair, &(index, _, path)) = ([before.get(key), after.get(key)], key);
            let [was, is] = pair.map(|one| one.map(|(_, one)| (&one.text, &one.source)));
            let Some((language, _)) = pair[1].or(pair[0]).filter(|_| was != is) else { continue };
            let own = &self.new.all()[index];
            let place = || {
                pair[1].map_or_else(
                    || (own.file, self.new.offset(index, None, NO_KEYS)),
                    |(_, one)| (one.file, one.offset),
                )
            };
            let values = [was, is].map(|one| one.map(|(text, _)| text.as_str().into()));
            groups.add(self.new, (&own.id, format!("{path}@{language}")), values, &own.id, place);
        }
    }
}

pub(super) const NO_KEYS: &[&str] = &[];

/// The keys of each value that differs, with its value before and after. Of a fragment that comes or goes, the
/// defaults are left out.
fn differences<'a>(
    kind: &'a FragmentKind,
    data: [Option<&'a Json>; 2],
) -> Vec<(Vec<&'a str>, [Option<Json>; 2])> {
    let is_whole = data.contains(&None);
    let values = data.into_iter().flatten().flat_map(|data| kind.values(data));
    let mut seen = BTreeSet::new();
    let places = values
        .filter(|(keys, value)| !(is_whole && value.is_default) && seen.insert(kind.folded(keys)));
    let mut places = Vec::from_iter(places.map(|(keys, _)| keys));
    if places.is_empty() {
        places.push(Vec::new());
    }
    let changed = places.into_iter().filter_map(|keys| {
        let values = data.map(|data| kind.value(data?, &keys));
        let identity = |value: Option<Value<'_>>| {
            value.map(|value| kind.layout.identity(value.shape, value.json))
        };
        let [before, after] = values.map(|value| value.map(|value| value.json));
        (before != after && identity(values[0]) != identity(values[1]))
            .then(|| (keys, [before.cloned(), after.cloned()]))
    });
    changed.collect()
}

#[derive(Default)]
struct Groups {
    all: Vec<Change>,
    by_key: HashMap<(DefinitionId, String, [Option<String>; 2]), usize>,
}

impl Groups {
    /// `place` gives the cause's file and the offset in it.
    fn add(
        &mut self,
        new: &Definitions,
        (cause, path): (&DefinitionId, String),
        values: [Option<Json>; 2],
        id: &DefinitionId,
        place: impl FnOnce() -> (usize, usize),
    ) {
        let key = (
            cause.clone(),
            path.clone(),
            values.each_ref().map(|value| value.as_ref().map(Json::to_string)),
        );
        let index = *self.by_key.entry(key).or_insert_with(|| {
            let (file, offset) = place();
            let (line, file) = (new.line(file, offset), new.files.0[file].path.clone());
            self.all.push(Change {
                cause: cause.clone(),
                path,
                definitions: Vec::new(),
                file,
                line,
                touched: None,
                values,
            });
            self.all.len() - 1
        });
        self.all[index].definitions.push(id.clone());
    }
}
