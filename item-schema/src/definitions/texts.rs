//! The texts for players, and the state of their translations.

use item_core::__internal::Found;
use item_model::{excerpt, fallbacks};

use super::folder::{Definitions, Note};

/// How many of the missing translations are named.
const NAMED: usize = 3;

impl Definitions {
    /// Each text that is not empty, by its path.
    pub(crate) fn texts(&self, index: usize) -> Vec<(String, String)> {
        let fragments = self.all()[index].fragments.iter();
        fragments
            .filter_map(|(kind, data)| Some(self.kinds[*kind].texts(data.as_deref()?)))
            .flatten()
            .collect()
    }

    pub(super) fn check_translations(&self, notes: &mut Vec<Note>) {
        let translations = &self.resolution.translations;
        if translations.languages.is_empty() {
            return;
        }
        let texts = Vec::from_iter((0..self.all().len()).map(|index| self.texts(index)));
        let mut warn = |rule: &str, file, offset, message| {
            notes.push(Note {
                found: Found { file, offset, message, keys: Vec::new() },
                rule: rule.to_owned(),
                is_error: false,
            });
        };
        for (id, one) in
            translations.by_id.iter().flat_map(|(id, all)| all.iter().map(move |one| (id, one)))
        {
            let own = self.find(id);
            let now = own.and_then(|index| texts[index].iter().find(|(path, _)| *path == one.path));
            let is_unread = own.is_some_and(|index| {
                self.all()[index].fragments.iter().any(|(_, data)| data.is_none())
            });
            let (rule, cause) = match (own, now) {
                (None, _) => ("translation-orphaned", "there is no such definition".to_owned()),
                (_, None) if is_unread => continue,
                (_, None) => ("translation-orphaned", "the definition has no such text".to_owned()),
                (_, Some((_, now))) if *now == one.source => continue,
                (_, Some((_, now))) => {
                    let [then, now] = [&one.source, now].map(|text| excerpt(&text.as_str().into()));
                    (
                        "translation-stale",
                        format!(
                            "it translates {then}, and the text is now {now}, so players do not get it"
                        ),
                    )
                }
            };
            warn(rule, one.file, Some(one.offset), format!("{}.{}: {cause}", one.under, one.path));
        }
        for (language, own) in translations.languages.iter().enumerate() {
            let mut missing = Vec::new();
            for (index, definition) in self.concrete() {
                for (path, source) in &texts[index] {
                    let has = |own: &usize| {
                        texts[*own].iter().any(|text| (&text.0, &text.1) == (path, source))
                    };
                    let origin = self.lineage(index).take_while(has).last().unwrap_or(index);
                    let id = self.all()[origin].id.as_str();
                    let is_stale = translations
                        .by_id
                        .get(id)
                        .into_iter()
                        .flatten()
                        .any(|one| one.language == language && one.path == *path);
                    if !is_stale
                        && fallbacks(&own.key).all(|key| {
                            translations.find(definition.id.as_str(), path, source, key).is_none()
                        })
                    {
                        missing.push((origin, path));
                    }
                }
            }
            missing.sort();
            missing.dedup();
            if !missing.is_empty() {
                let named = missing
                    .iter()
                    .take(NAMED)
                    .map(|(index, path)| format!("{}.{path}", self.all()[*index].id));
                let more =
                    (missing.len() > NAMED).then(|| format!("and {} more", missing.len() - NAMED));
                let message =
                    format!("{} lacks {}", own.name, Vec::from_iter(named.chain(more)).join(", "));
                warn("translation-missing", own.file, None, message);
            }
        }
    }
}
