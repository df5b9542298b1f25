//! The edits of translations, which go to the files of their languages.

use std::collections::{BTreeMap, HashMap};

use item_model::{Json, language_key};

use super::columns::Column;
use super::draft::{Draft, spelled};
use super::grid::{Cell, Place};
use super::header::Header;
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
                (Some(text), Some((_, in_effect))) => {
                    // It translates what the translator saw, which the files may have changed since.
                    let source = match sources.get(path).and_then(|at| row.row.get(*at)) {
                        Some(Cell::Text(seen) | Cell::Field(seen))
                            if seen.replace('\r', "") != in_effect.replace('\r', "") =>
                        {
                            seen
                        }
                        _ => in_effect,
                    };
                    let parent = row
                        .edits
                        .iter()
                        .find(|edit| *edit.column == Column::Extends)
                        .and_then(|edit| edit.value.as_str());
                    let known = translations.find(
                        parent.filter(|_| row.index.is_none()).unwrap_or(id),
                        path,
                        source,
                        &key,
                    );
                    if known.is_some_and(|one| one.text == text) {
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
