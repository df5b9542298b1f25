//! The tags that a catalog declares, and the ones that it uses.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use item_core::__internal::Found;
use item_model::{Json, Text, nearest};

use super::folder::{Definitions, Note, locate, mentions};
use crate::files;

/// A suggestion looks at every declared tag, so only this many findings get one.
const MAX_SUGGESTIONS: usize = 100;

/// The empty `GameplayTag`.
const NONE: &str = "none";

/// Tags by their lower case.
pub(super) type Tags = BTreeMap<String, String>;

/// A place that states a tag.
struct Use<'a> {
    tag: &'a str,
    definition: usize,
    kind: usize,
    keys: Vec<&'a str>,
}

impl Definitions {
    /// The declared tags with their parents. `None` if no file declares any.
    pub(super) fn declared_tags(&self, notes: &mut Vec<Note>) -> Option<Tags> {
        let mut tags = Tags::new();
        for &file in &self.resolution.tag_files {
            let source = &self.files.0[file];
            for (key, value) in Json::parse(source.json())
                .unwrap_or_default()
                .members()
                .iter()
                .filter(|(key, _)| key != "$schema")
            {
                let values =
                    if let Json::Array(all) = value { all } else { std::slice::from_ref(value) };
                for value in values {
                    let found = match (key.to_ascii_lowercase().as_str(), value.as_str()) {
                        ("unreal", Some(path)) => {
                            unreal_tags(&source.path.parent().unwrap_or(Path::new("")).join(path))
                        }
                        ("tags", Some(tag)) if Text::Tag.admits(tag) => Ok(vec![tag.to_owned()]),
                        ("tags", _) => {
                            Err(format!("expected {}, found {value}", Text::Tag.expected()))
                        }
                        ("unreal", _) => {
                            Err(format!("expected the path of an `.ini` file, found {value}"))
                        }
                        _ => continue,
                    };
                    match found {
                        Ok(found) => found.iter().for_each(|tag| declare(&mut tags, tag)),
                        Err(cause) => {
                            let offset = Some(locate(source, 0..source.json().len(), &[key]));
                            let found = Found {
                                file,
                                offset,
                                message: format!("{key}: {cause}"),
                                keys: Vec::new(),
                            };
                            notes.push(Note {
                                found,
                                rule: "tags-invalid".to_owned(),
                                is_error: true,
                            });
                        }
                    }
                }
            }
        }
        (!self.resolution.tag_files.is_empty()).then_some(tags)
    }

    /// The declared tags, or else those in use.
    pub(crate) fn known_tags(&self) -> Vec<String> {
        match self.declared_tags(&mut Vec::new()) {
            Some(declared) => declared.into_values().collect(),
            None => self.tag_uses().into_values().map(|uses| uses[0].tag.to_owned()).collect(),
        }
    }

    /// By each tag's lower case.
    fn tag_uses(&self) -> BTreeMap<String, Vec<Use<'_>>> {
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for (definition, own) in self.all().iter().enumerate() {
            for stated in &own.stated {
                mentions(&self.kinds[stated.kind], &stated.data, Text::Tag, &mut |keys, tag| {
                    let place = Use { tag, definition, kind: stated.kind, keys: keys.to_vec() };
                    uses.entry(tag.to_ascii_lowercase()).or_default().push(place);
                });
            }
        }
        uses.remove(NONE);
        uses
    }

    pub(super) fn check_tags(&self, notes: &mut Vec<Note>) {
        let (uses, before) = (self.tag_uses(), notes.len());
        let note = |rule, at: &Use<'_>, cause: String| {
            self.note(rule, (at.definition, Some(at.kind), &at.keys), cause)
        };
        match self.declared_tags(notes) {
            // With a file that could not be read, every tag would be unknown.
            Some(_) if notes.len() > before => {}
            Some(declared) => {
                let unknown = uses.iter().filter(|(lower, _)| !declared.contains_key(*lower));
                for (count, (_, places)) in unknown.enumerate() {
                    let nearest = (count < MAX_SUGGESTIONS)
                        .then(|| nearest(places[0].tag, declared.values().map(String::as_str)));
                    let advice = match nearest.flatten() {
                        Some(tag) => format!("did you mean \"{tag}\"?"),
                        None => format!(
                            "add it to {}",
                            self.files.0[self.resolution.tag_files[0]].path.display()
                        ),
                    };
                    notes.extend(places.iter().map(|at| {
                        note(
                            "unknown-tag",
                            at,
                            format!("\"{}\" is not a declared tag; {advice}", at.tag),
                        )
                    }));
                }
            }
            None => {
                let mut common = HashMap::<_, Vec<_>>::new();
                for (lower, places) in uses.iter().filter(|(_, places)| places.len() > 1) {
                    shortenings(lower)
                        .for_each(|short| common.entry(short).or_default().push((lower, places)));
                }
                for (lower, places) in uses.iter().filter(|(_, places)| places.len() == 1) {
                    let near = shortenings(lower).filter_map(|short| common.get(&short)).flatten();
                    let near = near
                        .filter(|(other, _)| is_typo(lower, other))
                        .max_by_key(|(_, places)| places.len());
                    notes.extend(near.map(|(_, others)| {
                        let cause = format!("\"{}\" is used only here; did you mean \"{}\", which is used {} times?", places[0].tag, others[0].tag, others.len());
                        note("rare-tag", &places[0], cause).warning()
                    }));
                }
            }
        }
    }
}

fn declare(tags: &mut Tags, tag: &str) {
    for own in
        std::iter::successors(Some(tag), |tag| tag.rsplit_once('.').map(|(parent, _)| parent))
    {
        tags.entry(own.to_ascii_lowercase()).or_insert_with(|| own.to_owned());
    }
}

/// The word, and the word less each one of its letters. Two words that are one typo apart share one of these.
fn shortenings(word: &str) -> impl Iterator<Item = String> {
    const LONGEST: usize = 200;
    let letters = word.char_indices().filter(|_| word.len() <= LONGEST);
    letters
        .map(|(at, letter)| [&word[..at], &word[at + letter.len_utf8()..]].concat())
        .chain([word.to_owned()])
}

/// Tags that differ in a number, or in a part of one or two letters, are a series.
fn is_typo(rare: &str, common: &str) -> bool {
    let words = |tag: &str| {
        Vec::from_iter(
            tag.replace(|c: char| c.is_ascii_digit(), "")
                .split('.')
                .filter(|part| part.len() > 2)
                .map(str::to_owned),
        )
    };
    strsim::osa_distance(rare, common) == 1 && words(rare) != words(common)
}

/// The tags of `DefaultGameplayTags.ini`, or of a file in `Config/Tags`. Each is a line such as
/// `+GameplayTagList=(Tag="A.B",DevComment="")`, and a `-` in place of the `+` takes one away.
fn unreal_tags(path: &Path) -> Result<Vec<String>, String> {
    let bytes = files::read(path).map_err(|error| error.to_string())?;
    let text = files::decode(path, &bytes).map_err(|error| error.to_string())?;
    let mut tags = Tags::new();
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let Some((key, row)) = line.split_once('=') else { continue };
        let name = key.trim().trim_start_matches(['+', '-', '.']);
        if !["GameplayTagList", "RestrictedGameplayTagList"]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name))
        {
            continue;
        }
        let members = row.split(['(', ',', ')']).filter_map(|member| member.split_once('='));
        let mut found = members
            .filter(|(key, _)| key.trim().eq_ignore_ascii_case("Tag"))
            .map(|(_, tag)| tag.trim().trim_matches('"'));
        let Some(tag) = found.next().filter(|tag| Text::Tag.admits(tag)) else {
            return Err(format!(
                "{}:{number}: expected a row such as (Tag=\"A.B\")",
                path.display()
            ));
        };
        match line.starts_with('-') {
            true => tags.remove(&tag.to_ascii_lowercase()),
            false => tags.insert(tag.to_ascii_lowercase(), tag.to_owned()),
        };
    }
    match tags.is_empty() {
        true => Err(format!("{}: it has no `GameplayTagList`", path.display())),
        false => Ok(tags.into_values().collect()),
    }
}
