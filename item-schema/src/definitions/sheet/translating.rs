//! The edits of translations, which go to the files of their languages.

use std::collections::{BTreeMap, HashMap, HashSet};

use item_model::{Json, language_key};

use super::cells::cell_of;
use super::columns::Column;
use super::draft::{Draft, InEffect, spelled};
use super::edits::{EXPORT_AGAIN, Edited};
use super::grid::{Cell, Place};
use super::header::Header;
use super::memory;
use crate::definitions::Definitions;

/// The table of a file that has the translations.
pub(super) const TABLE: &str = "text";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Target {
    File(usize),
    /// It has no file yet.
    Language(String),
}

/// For each file and each id in it, the texts before and after.
pub(super) type Translated = BTreeMap<Target, BTreeMap<String, [Json; 2]>>;

pub(super) fn translate(
    all: &Definitions,
    header: &Header,
    drafts: &[Draft<'_>],
    refused: &mut Vec<(Place, String)>,
) -> Translated {
    let translations = &all.resolution.translations;
    let sources =
        HashMap::<_, _>::from_iter(header.columns().map(|(at, column)| (column.name(all), at)));
    let (mut translated, mut tables, mut new_languages) =
        (Translated::new(), HashMap::new(), HashMap::new());
    let parents = drafts.iter().map(|draft| (draft.id, draft.parent)).collect();
    let mut so_far = SoFar { all, parents, edited: HashMap::new() };
    let mut drafts = Vec::from_iter(drafts);
    drafts.sort_by_key(|draft| draft.rank);
    for &Draft { id, row, ref in_effect, .. } in drafts {
        let Some(row) = row else { continue };
        let texts = std::cell::LazyCell::new(|| {
            Vec::from_iter(
                in_effect.fragments.iter().flat_map(|(kind, data)| all.kinds[*kind].texts(data)),
            )
        });
        for edit in &row.edits {
            let Column::Translation { path, language } = edit.column else { continue };
            let key = language_key(language);
            let own = translations.by_id.get(id).into_iter().flatten();
            let own = { own }
                .find(|one| one.path == *path && translations.languages[one.language].key == key);
            let entry = match (edit.value.as_str(), texts.iter().find(|(own, _)| own == path)) {
                (None, _) if own.is_some() => None,
                (None, None) => continue,
                (None, Some((_, now))) if so_far.find(id, path, now, &key).is_none() => continue,
                (Some(text), Some((_, now))) => {
                    // It translates what the translator saw, which the files may have changed since.
                    let source = match sources.get(path).and_then(|at| row.row.get(*at)) {
                        Some(Cell::Text(seen) | Cell::Field(seen)) => {
                            if seen.replace('\r', "") == now.replace('\r', "") { now } else { seen }
                        }
                        _ if is_unseen(all, row, in_effect, path) => {
                            let cause = format!(
                                "{id}.{path} is no longer the text that was exported; {EXPORT_AGAIN}"
                            );
                            refused.push((edit.place, cause));
                            continue;
                        }
                        _ => now,
                    };
                    if so_far.find(id, path, source, &key) == Some(text) {
                        continue;
                    }
                    Some(Json::object([("text", text.into()), ("source", source.as_str().into())]))
                }
                (text, _) => {
                    let cause = if text.is_some() {
                        "it has no such text to translate"
                    } else {
                        "this translation is inherited; empty it in the row that has it"
                    };
                    refused.push((edit.place, cause.to_owned()));
                    continue;
                }
            };
            so_far.edited.insert((id, path, key.clone()), entry.clone());
            let file = own.map(|one| one.file).or(translations
                .languages
                .iter()
                .find(|own| own.key == key)
                .map(|own| own.file));
            let target = file.map_or_else(
                || Target::Language(new_languages.entry(key).or_insert(language).to_string()),
                Target::File,
            );
            let under = own.map_or(id, |one| &one.under);
            let [_, new] =
                translated.entry(target).or_default().entry(under.to_owned()).or_insert_with(
                    || {
                        let old = file.and_then(|file| {
                            tables.entry(file).or_insert_with(|| table(all, file)).remove(under)
                        });
                        [old.clone().unwrap_or_default(), old.unwrap_or_else(|| Json::object([]))]
                    },
                );
            put(new, path, entry);
        }
    }
    translated
}

/// The translations, with the edits that have been made so far.
struct SoFar<'a> {
    all: &'a Definitions,
    /// What each definition with a draft extends.
    parents: HashMap<&'a str, Option<&'a str>>,
    /// The new entries, by id, path and the key of the language.
    edited: HashMap<(&'a str, &'a str, String), Option<Json>>,
}

impl<'a> SoFar<'a> {
    /// The translation of `source` that a definition has or inherits.
    fn find<'s>(&'s self, id: &'s str, path: &'s str, source: &str, key: &str) -> Option<&'s str> {
        let (all, translations) = (self.all, &self.all.resolution.translations);
        let parent = |id: &&str| match self.parents.get(id) {
            Some(parent) => *parent,
            None => Some(all.all()[all.all()[all.find(id)?].parent?].id.as_str()),
        };
        // The edits may make a cycle, which is refused later.
        let mut seen = HashSet::new();
        let mut line = std::iter::successors(Some(id), parent).take_while(|id| seen.insert(*id));
        line.find_map(|id| {
            let (text, own_source) = match self.edited.get(&(id, path, key.to_owned())) {
                Some(entry) => {
                    let get = |key| entry.as_ref()?.get(key)?.as_str();
                    (get("text")?, get("source")?)
                }
                None => {
                    let one = translations.by_id.get(id)?.iter().find(|one| {
                        one.path == path && translations.languages[one.language].key == key
                    })?;
                    (one.text.as_str(), one.source.as_str())
                }
            };
            (own_source == source).then_some(text)
        })
    }
}

/// Whether the value that has the text at `path` is neither the one that was exported nor one that the row has typed.
fn is_unseen(all: &Definitions, row: &Edited<'_>, in_effect: &InEffect, path: &str) -> bool {
    let kinds = in_effect.fragments.iter().map(|(kind, data)| (&all.kinds[*kind], data));
    let values = kinds
        .filter(|(kind, _)| path.starts_with(&kind.name))
        .flat_map(|(kind, data)| kind.values(data).into_iter().map(move |one| (kind, one)));
    let around = values.filter(|(kind, (keys, _))| {
        let rest = path.strip_prefix(&kind.path(keys));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    });
    let Some((kind, (keys, value))) = around.max_by_key(|(kind, (keys, _))| kind.path(keys).len())
    else {
        return false;
    };
    let name = kind.folded(&keys);
    let (column, now) = (memory::hash(&name), cell_of(&kind.layout, value.shape, value.json));
    row.memory
        .iter()
        .any(|then| then.column == column && then.value != memory::hash_cell(now.as_ref()))
        && !row.edits.iter().any(|edit| !edit.value.is_null() && edit.column.identity(all) == name)
}

fn table(all: &Definitions, file: usize) -> HashMap<String, Json> {
    let mut whole = Json::parse(all.files.0[file].json()).unwrap_or_default();
    match whole.remove(&spelled(&whole, TABLE)) {
        Some(Json::Object(members)) => members.into_iter().collect(),
        _ => HashMap::new(),
    }
}

/// A path without quotes has made a table of each of its parts.
fn put(texts: &mut Json, path: &str, entry: Option<Json>) {
    let mut outer = path.match_indices('.').map(|(at, _)| (&path[..at], &path[at + 1..]));
    let outer = outer.find(|(head, _)| texts.get(path).is_none() && texts.get(head).is_some());
    match (outer.and_then(|(head, rest)| Some((texts.get_mut(head)?, rest))), entry) {
        (Some((inner, rest)), entry) => put(inner, rest, entry),
        (None, Some(entry)) => texts.set(path, entry),
        (None, None) => drop(texts.remove(path)),
    }
}
