//! Splits a file into definitions, and each definition into its keys. Fragments stay as JSON text.

use std::borrow::Cow;
use std::fmt;

use item_model::{Json, Path, Segment, excerpt, message_of, nearest, offset_in};
use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::problem::Found;
use super::source::Source;
use crate::{CatalogError, DefinitionId};

const KEYS: [&str; 6] = ["abstract", "aliases", "data", "extends", "without", "fragments"];

const TRANSLATION_KEYS: [&str; 2] = ["language", "text"];
const TAG_KEYS: [&str; 2] = ["tags", "unreal"];

/// Finding the nearest name is slow in a large catalog, so only this many problems get a suggestion.
const MAX_SUGGESTIONS: usize = 100;

/// A name, with a slice of the file's JSON: the member's value, or the string that spells the name.
pub(super) type Named<'a> = (Cow<'a, str>, &'a str);

/// One definition as it was written.
pub(super) struct Outline<'a> {
    pub id: DefinitionId,
    pub file: usize,
    pub text: &'a str,
    pub is_abstract: bool,
    /// `None` if it is inherited.
    pub is_data: Option<bool>,
    /// Each alias, with the slice of JSON that spells it.
    pub aliases: Vec<(DefinitionId, &'a str)>,
    pub extends: Option<Named<'a>>,
    pub without: Vec<Named<'a>>,
    pub fragments: Vec<Named<'a>>,
}

pub(super) struct Problems<'a> {
    sources: &'a [Source],
    found: Vec<Found>,
    /// The files that could not be parsed.
    unread: Vec<usize>,
    /// The files that have a `language`, with their keys.
    pub translation_files: Vec<(usize, Vec<Named<'a>>)>,
    pub tag_files: Vec<usize>,
}

impl<'a> Problems<'a> {
    pub(super) fn new(sources: &'a [Source]) -> Problems<'a> {
        let (found, unread, translation_files, tag_files) = Default::default();
        Problems { sources, found, unread, translation_files, tag_files }
    }

    /// Reports a problem. `at` is the slice of the definition's JSON to point at, and `path` leads to
    /// that slice.
    pub(super) fn add(
        &mut self,
        outline: &Outline<'_>,
        at: &str,
        path: impl IntoIterator<Item = Segment>,
        cause: impl fmt::Display,
    ) {
        let path = [Segment::Key(outline.id.to_string())].into_iter().chain(path).collect();
        self.add_in(outline.file, at, path, cause);
    }

    pub(super) fn add_in(
        &mut self,
        file: usize,
        at: &str,
        path: Vec<Segment>,
        cause: impl fmt::Display,
    ) {
        let keys = path.iter().map_while(|segment| match segment {
            Segment::Key(key) => Some(key.clone()),
            Segment::Index(_) => None,
        });
        let keys = keys.collect();
        let message =
            if path.is_empty() { cause.to_string() } else { format!("{}: {cause}", Path(path)) };
        self.found.push(Found { file, offset: Some(self.offset(file, at)), message, keys });
    }

    /// Where a slice of a file's JSON is in its text.
    pub(super) fn offset(&self, file: usize, at: &str) -> usize {
        let source = &self.sources[file];
        source.origin(offset_in(source.json(), at))
    }

    pub(super) fn file(&self, outline: &Outline<'_>) -> &'a std::path::Path {
        &self.sources[outline.file].path
    }

    /// The "did you mean" for an unknown name, if a known name is close.
    pub(super) fn suggestion<'n>(
        &self,
        word: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Option<String> {
        let nearest = (self.found.len() < MAX_SUGGESTIONS).then(|| nearest(word, known))??;
        Some(format!("did you mean {}?", excerpt(&nearest.into())))
    }

    /// Whether a file that could not be parsed mentions this id, and so may define it.
    pub(super) fn may_be_in_unread_file(&self, id: &str) -> bool {
        self.found.len() < MAX_SUGGESTIONS
            && self.unread.iter().any(|file| self.sources[*file].text.contains(id))
    }

    pub(super) fn finish(self) -> Result<(), CatalogError> {
        if self.found.is_empty() {
            Ok(())
        } else {
            Err(CatalogError::new(self.sources, self.found))
        }
    }

    /// The definitions of every file that can be read.
    pub(super) fn outlines(&mut self) -> Vec<Outline<'a>> {
        let mut outlines = Vec::new();
        for (file, source) in self.sources.iter().enumerate() {
            let definitions = match source.faults.is_empty().then(|| members(source.json())) {
                Some(Ok(definitions)) => definitions,
                failed => {
                    let syntax = failed
                        .and_then(Result::err)
                        .map(|error| syntax_fault(source.json(), &error));
                    let faults = source.faults.iter().cloned().chain(syntax);
                    self.found.extend(faults.map(|(offset, message)| Found {
                        file,
                        offset,
                        message,
                        keys: Vec::new(),
                    }));
                    self.unread.push(file);
                    continue;
                }
            };
            let definitions =
                Vec::from_iter(definitions.into_iter().filter(|(id, _)| id != "$schema"));
            // A definition is a table, so any id can still have one.
            let has = |wanted: &str| {
                definitions.iter().any(|(key, value)| {
                    key.eq_ignore_ascii_case(wanted) && value.starts_with(['"', '['])
                })
            };
            if definitions
                .iter()
                .any(|(key, value)| key.eq_ignore_ascii_case("language") && name(value).is_some())
            {
                self.refuse_others(file, &definitions, TRANSLATION_KEYS);
                self.translation_files.push((file, definitions));
                continue;
            } else if TAG_KEYS.into_iter().any(has) {
                self.refuse_others(file, &definitions, TAG_KEYS);
                self.tag_files.push(file);
                continue;
            }
            for (id, text) in definitions {
                match DefinitionId::new(&id) {
                    Ok(id) => outlines.push(self.outline(id, file, text)),
                    Err(error) => self.add_in(file, text, Vec::new(), error),
                }
            }
        }
        outlines
    }

    /// No definition is passed over in a file of translations or tags.
    fn refuse_others(&mut self, file: usize, keys: &[Named<'a>], known: [&str; 2]) {
        let is_known = |(key, value): &&Named<'_>| {
            known.iter().any(|own| own.eq_ignore_ascii_case(key))
                && (known == TRANSLATION_KEYS || !value.starts_with('{'))
        };
        if let Some((key, at)) = keys.iter().find(|member| !is_known(member)) {
            let cause = match known {
                TAG_KEYS => {
                    "a file that has `tags` or `unreal` at its top declares tags, and can have nothing else"
                }
                _ => {
                    "a file that has a `language` at its top has only translations, each under `text`, as in [text.iron_sword]"
                }
            };
            self.add_in(file, at, vec![Segment::Key(key.to_string())], cause);
        }
    }

    fn outline(&mut self, id: DefinitionId, file: usize, text: &'a str) -> Outline<'a> {
        let mut outline = Outline {
            id,
            file,
            text,
            is_abstract: false,
            is_data: None,
            aliases: Vec::new(),
            extends: None,
            without: Vec::new(),
            fragments: Vec::new(),
        };
        let keys = members(text).unwrap_or_else(|_| {
            self.add(&outline, text, [], mismatch("a definition, which is an object", text));
            Vec::new()
        });
        let mut spellings: [Option<Cow<'_, str>>; KEYS.len()] = Default::default();
        for (key, value) in keys {
            let path = || [Segment::Key(key.to_string())];
            let Some(index) = KEYS.iter().position(|known| known.eq_ignore_ascii_case(&key)) else {
                let advice = self
                    .suggestion(&key, KEYS)
                    .unwrap_or_else(|| "a fragment goes under `fragments`".to_owned());
                self.add(&outline, value, path(), format_args!("unknown key; {advice}"));
                continue;
            };
            if let Some(other) = spellings[index].replace(key.clone()).filter(|other| *other != key)
            {
                self.add(
                    &outline,
                    value,
                    path(),
                    format_args!("this key is also there as {other:?}"),
                );
            }
            let read = match KEYS[index] {
                _ if value == "null" => Ok(()),
                "abstract" => serde_json::from_str(value)
                    .map(|flag| outline.is_abstract = flag)
                    .map_err(|_| "true or false"),
                "data" => serde_json::from_str(value)
                    .map(|flag| outline.is_data = flag)
                    .map_err(|_| "true or false"),
                "aliases" => names(value)
                    .map(|names| outline.aliases = self.aliases(&outline, names))
                    .ok_or("a list of ids"),
                "extends" => {
                    name(value).map(|id| outline.extends = Some(id)).ok_or("the id of a definition")
                }
                "without" => names(value)
                    .map(|names| outline.without = names)
                    .ok_or("a list of fragments' names, or of paths to keys"),
                _ => members(value)
                    .map(|all| outline.fragments = all)
                    .map_err(|_| "an object with a key for each fragment"),
            };
            if let Err(expected) = read {
                self.add(&outline, value, path(), mismatch(expected, value));
            }
        }
        outline
    }

    fn aliases(
        &mut self,
        outline: &Outline<'_>,
        names: Vec<Named<'a>>,
    ) -> Vec<(DefinitionId, &'a str)> {
        let aliases = names.into_iter().filter_map(|(name, at)| {
            let report = |error| self.add(outline, at, [Segment::Key("aliases".to_owned())], error);
            DefinitionId::new(&name).map_err(report).ok().map(|id| (id, at))
        });
        aliases.collect()
    }
}

pub(super) fn mismatch(expected: &str, found: &str) -> String {
    let found = Json::parse(found)
        .map_or_else(|error| format!("text that cannot be read: {error}"), |json| excerpt(&json));
    format!("expected {expected}, found {found}")
}

fn syntax_fault(text: &str, error: &serde_json::Error) -> (Option<usize>, String) {
    let line_start: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let cause = if error.is_data() {
        message_of(error)
    } else {
        format!("not JSON: {}", message_of(error))
    };
    (Some(line_start + error.column().saturating_sub(1)), cause)
}

/// A string that is borrowed unless it has an escape.
struct Text<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Text<'de>, D::Error> {
        let quoted = <&RawValue>::deserialize(from)?.get();
        match quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(plain) if !plain.contains('\\') => Ok(Text(plain.into())),
            _ => serde_json::from_str::<String>(quoted)
                .map(|text| Text(text.into()))
                .map_err(|error| D::Error::custom(message_of(&error))),
        }
    }
}

pub(super) fn name(text: &str) -> Option<Named<'_>> {
    serde_json::from_str(text).ok().map(|Text(name)| (name, text))
}

fn names(text: &str) -> Option<Vec<Named<'_>>> {
    serde_json::from_str::<Vec<&RawValue>>(text)
        .ok()?
        .into_iter()
        .map(|raw| name(raw.get()))
        .collect()
}

/// The members of an object, repeats included.
pub(super) fn members(text: &str) -> serde_json::Result<Vec<Named<'_>>> {
    struct Members;

    impl<'de> Visitor<'de> for Members {
        type Value = Vec<Named<'de>>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object with a key for each definition")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut members = Vec::new();
            while let Some((Text(key), value)) = map.next_entry::<_, &RawValue>()? {
                members.push((key, value.get()));
            }
            Ok(members)
        }
    }
    let mut from = serde_json::Deserializer::from_str(text);
    let members = from.deserialize_map(Members)?;
    from.end().map(|()| members)
}
