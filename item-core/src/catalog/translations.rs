//! The files that put a catalog's texts into other languages.

use item_model::{Segment, error_in_language, excerpt, language_key};
use rustc_hash::FxHashMap;

use super::outline::{Named, Outline, Problems, members, name};
use crate::DefinitionId;

/// How many parts of a dotted key are followed. A value has no more levels.
const MAX_LEVELS: usize = item_model::MAX_DEPTH;

/// One text of one definition, in one language.
#[derive(Clone)]
pub struct Translation {
    /// An index into the languages.
    pub language: usize,
    /// Such as `Display.name`.
    pub path: String,
    pub text: String,
    /// The text that it was made from.
    pub source: String,
    /// The id or alias that its file has it under.
    pub under: String,
    pub file: usize,
    /// Where it is in the file's text.
    pub offset: usize,
}

/// A language that has a file.
#[derive(Clone)]
pub struct Language {
    /// As its first file spells it.
    pub name: String,
    pub key: String,
    pub file: usize,
}

/// All the translations of a catalog.
#[derive(Clone, Default)]
pub struct Translations {
    pub languages: Vec<Language>,
    /// By the definition's own id, or by one that no definition has.
    pub by_id: FxHashMap<String, Vec<Translation>>,
    /// What each definition extends. It is empty if there is no language.
    parents: FxHashMap<DefinitionId, DefinitionId>,
}

impl Translations {
    /// `parents` has no cycle unless a problem has been reported.
    pub(super) fn read(
        (outlines, by_id, parents): (&[Outline<'_>], &FxHashMap<&str, usize>, &[Option<usize>]),
        problems: &mut Problems<'_>,
    ) -> Translations {
        let mut all = Translations::default();
        for (file, keys) in std::mem::take(&mut problems.translation_files) {
            let own_id = |id: &str| {
                by_id.get(id).map_or(id, |index| outlines[*index].id.as_str()).to_owned()
            };
            all.read_file(file, &keys, &own_id, problems);
        }
        if !all.languages.is_empty() {
            let pairs = outlines.iter().zip(parents);
            let pairs = pairs.filter_map(|(own, parent)| {
                Some((own.id.clone(), outlines[(*parent)?].id.clone()))
            });
            all.parents = pairs.collect();
        }
        all
    }

    /// The translation of a text as it is now, in exactly that language: the definition's own, or else an ancestor's.
    pub fn find(&self, id: &str, path: &str, source: &str, key: &str) -> Option<&Translation> {
        let language = self.languages.iter().position(|own| own.key == key)?;
        let chain =
            std::iter::successors(Some(id), |id| self.parents.get(*id).map(DefinitionId::as_str));
        let mut all =
            chain.take(self.parents.len() + 1).filter_map(|id| self.by_id.get(id)).flatten();
        all.find(|one| one.language == language && one.path == path && one.source == source)
    }

    fn read_file(
        &mut self,
        file: usize,
        keys: &[Named<'_>],
        own_id: &dyn Fn(&str) -> String,
        problems: &mut Problems<'_>,
    ) {
        let get = |wanted: &str| keys.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted));
        let Some((language, at)) = get("language").and_then(|(_, value)| name(value)) else {
            return;
        };
        if let Some(cause) = error_in_language(&language) {
            return problems.add_in(file, at, vec![key("language")], cause);
        }
        let wanted = language_key(&language);
        let index = self.languages.iter().position(|own| own.key == wanted).unwrap_or_else(|| {
            self.languages.push(Language { name: language.to_string(), key: wanted, file });
            self.languages.len() - 1
        });
        let Some((_, texts)) = get("text") else { return };
        let Ok(definitions) = members(texts) else {
            return problems.add_in(
                file,
                texts,
                vec![key("text")],
                "expected a table for each definition",
            );
        };
        for (id, texts) in definitions {
            let own = self.by_id.entry(own_id(&id)).or_default();
            for (path, at, pair) in entries(texts, String::new(), 0) {
                let place = || {
                    [key("text"), key(&id)]
                        .into_iter()
                        .chain((!path.is_empty()).then(|| key(&path)))
                        .collect()
                };
                let Some((text, source)) = pair else {
                    let cause = r#"expected a translation with what it translates, as in "Display.name" = { text = "Espada", source = "Sword" }"#;
                    problems.add_in(file, at, place(), cause);
                    continue;
                };
                if own.iter().any(|other| other.language == index && other.path == path) {
                    let cause = format!(
                        "this has a translation into {} already",
                        excerpt(&(*language).into())
                    );
                    problems.add_in(file, at, place(), cause);
                }
                let (under, offset) = (id.to_string(), problems.offset(file, at));
                own.push(Translation { language: index, path, text, source, under, file, offset });
            }
        }
    }
}

fn key(name: &str) -> Segment {
    Segment::Key(name.to_owned())
}

/// A path, with its JSON, and its text and source if it has just those.
type Found<'a> = (String, &'a str, Option<(String, String)>);

/// A dotted key without quotes makes tables.
fn entries(json: &str, path: String, level: usize) -> Vec<Found<'_>> {
    let Some(all) = members(json).ok().filter(|_| level < MAX_LEVELS) else {
        return vec![(path, json, None)];
    };
    let get = |wanted: &str| {
        let (_, value) = all.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted))?;
        name(value).map(|(text, _)| text.into_owned()).filter(|text| !item_model::has_nul(text))
    };
    match (get("text"), get("source")) {
        (None, None) => {
            let inner =
                |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
            all.iter().flat_map(|(key, value)| entries(value, inner(key), level + 1)).collect()
        }
        (text, source) => {
            vec![(path, json, text.zip(source).filter(|_| all.len() == 2 && level > 0))]
        }
    }
}
