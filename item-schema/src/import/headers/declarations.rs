//! The reflected types and the constants of a set of headers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{Adjustment, Difference, MAX_BYTES};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::members::{Members, Specifiers, statements};
use super::tokens::{Kind, Token, listed, tokenize};
use crate::{Error, files};

#[derive(Clone)]
pub(super) struct Place {
    pub file: Arc<Path>,
    pub line: usize,
}

impl Place {
    pub(super) fn at(&self, line: usize) -> Place {
        Place { file: self.file.clone(), line }
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::file(&self.file, format!("line {}: {cause}", self.line))
    }

    pub(super) fn notice(&self, difference: Difference, change: String) -> Adjustment {
        Adjustment { pointer: format!("{}:{}", self.file.display(), self.line), difference, change }
    }
}

/// A `USTRUCT` or a `UENUM`.
pub(super) struct Declaration {
    pub name: String,
    pub place: Place,
    pub docs: String,
    pub specifiers: Specifiers,
    pub body: Body,
}

pub(super) enum Body {
    Struct { base: Option<String>, members: Members },
    Enum(Vec<Enumerator>),
}

pub(super) struct Enumerator {
    pub name: String,
    pub docs: String,
    /// What follows its `=`, if anything does.
    pub value: Vec<Token>,
}

#[derive(Default)]
pub(super) struct Declarations {
    /// By their names in C++. Two plugins can each have a type of one name.
    pub types: BTreeMap<String, Vec<Declaration>>,
    /// Keyed by the owning struct, or an empty string, and the constant's name. `None` if two constants share
    /// a key.
    pub constants: HashMap<(String, String), Option<Vec<Token>>>,
    /// The structs that the converter writes as a string, in a format of their own.
    pub exported_as_text: HashSet<String>,
    pub notices: Vec<Adjustment>,
}

/// Whether `path` is a header, or a folder to search for them.
pub fn holds_headers(path: &Path) -> bool {
    path.is_dir() || is_header(path)
}

fn is_header(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("h") || own.eq_ignore_ascii_case("hpp"))
}

impl Declarations {
    /// Reads one header, or all those under a folder.
    pub(super) fn read(source: &Path) -> Result<Declarations, Error> {
        fs::metadata(source).map_err(Error::io(source))?;
        let mut paths: Vec<PathBuf> = Vec::new();
        let walk = WalkDir::new(source).follow_links(true).sort_by_file_name().into_iter();
        for entry in
            walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "Intermediate")
        {
            let entry = entry.map_err(|error| Error::file(source, error))?;
            paths.extend(
                (entry.file_type().is_file() && is_header(entry.path())).then(|| entry.into_path()),
            );
        }
        let mut all = Declarations::default();
        for own in paths.par_iter().map(|path| Declarations::of_file(path)).collect::<Vec<_>>() {
            let Declarations { types, constants, exported_as_text, notices } = own?;
            types
                .into_iter()
                .for_each(|(name, own)| all.types.entry(name).or_default().extend(own));
            constants.into_iter().for_each(|(key, value)| all.add_constant(key, value));
            all.exported_as_text.extend(exported_as_text);
            all.notices.extend(notices);
        }
        Ok(all)
    }

    fn of_file(path: &Path) -> Result<Declarations, Error> {
        let (bytes, mut own) = (files::read(path)?, Declarations::default());
        if bytes.len() > MAX_BYTES {
            return Err(Error::file(
                path,
                format!("larger than the limit of {} MiB", MAX_BYTES >> 20),
            ));
        }
        let decoded = item_model::decode_text(&bytes);
        let (has_errors, text) = (decoded.is_err(), decoded.unwrap_or_else(|error| error.lossy));
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let place = Place { file: path.into(), line: 1 };
        if text.contains('\0') {
            return Err(Error::file(
                path,
                "it holds NUL; save it as UTF-8, or as UTF-16 with a byte-order mark",
            ));
        } else if !text.contains("USTRUCT") && !text.contains("UENUM") {
            return Ok(own);
        } else if has_errors {
            let line = text
                .lines()
                .position(|line| line.contains(char::REPLACEMENT_CHARACTER))
                .unwrap_or(0);
            let change = "bytes that are not UTF-8; a doc or default has U+FFFD in their place";
            own.notices.push(place.at(line + 1).notice(Difference::Skipped, change.to_owned()));
        }
        let tokens = tokenize(&text).map_err(|(line, cause)| place.at(line).error(cause))?;
        own.scan(&tokens, "", &place).map(|()| own)
    }

    /// The one type of that name, if there is any.
    pub(super) fn find(&self, name: &str) -> Result<Option<&Declaration>, Error> {
        match self.types.get(name).map(Vec::as_slice) {
            Some([first, second, ..]) => Err(second.place.error(format!(
                "{name} is also declared in {}, line {}; import a folder that has only one of them",
                first.place.file.display(),
                first.place.line
            ))),
            found => Ok(found.and_then(<[_]>::first)),
        }
    }

    fn add_constant(&mut self, key: (String, String), value: Option<Vec<Token>>) {
        self.constants.entry(key).and_modify(|known| *known = None).or_insert(value);
    }

    /// Collects the declarations in `tokens`. `owner` is the struct whose body they are, or empty.
    fn scan(&mut self, tokens: &[Token], owner: &str, file: &Place) -> Result<(), Error> {
        for statement in statements(tokens) {
            let find = |word| statement.iter().position(|token| token.word() == Some(word));
            let body = statement.iter().find_map(|token| token.group('{'));
            if let Some(start) = find("USTRUCT").or(find("UENUM")) {
                let place = file.at(statement[start].line);
                let found = declaration(&statement[start..], &place).ok_or_else(|| {
                    place.error("expected a struct or an enum, with its body, after this macro")
                })?;
                self.scan(body.unwrap_or_default(), &found.name, file)?;
                self.types.entry(found.name.clone()).or_default().push(found);
            } else if let Some(start) = find("TStructOpsTypeTraits") {
                let is_set = |words: &[Token]| {
                    words[0].word() == Some("WithExportTextItem") && words[2].word() == Some("true")
                };
                let mut flags = body.into_iter().flatten().filter_map(|token| token.group('{'));
                if flags.any(|flags| flags.windows(3).any(is_set)) {
                    self.exported_as_text
                        .extend(statement.get(start + 2).and_then(Token::word).map(str::to_owned));
                }
            } else if find("namespace").is_some() {
                self.scan(body.unwrap_or_default(), "", file)?;
            } else if find("constexpr").or(find("const")).is_some()
                && let Some(equals) = statement.iter().position(|token| token.is('='))
                && let ([.., name], [_, value @ .., _]) = statement.split_at(equals)
                && let Some(name) = name.word()
            {
                self.add_constant((owner.to_owned(), name.to_owned()), Some(value.to_vec()));
            }
        }
        Ok(())
    }
}

/// `tokens` start with the macro.
fn declaration(tokens: &[Token], place: &Place) -> Option<Declaration> {
    let [marker, specifiers, rest @ ..] = tokens else { return None };
    let specifiers = Specifiers::new(specifiers.group('(')?);
    let (head, [body, ..]) =
        rest.split_at(rest.iter().position(|token| token.group('{').is_some())?)
    else {
        return None;
    };
    let mut halves = head.splitn(2, |token| token.is(':'));
    let name =
        halves.next()?.iter().filter_map(Token::word).rfind(|word| *word != "final")?.to_owned();
    let body = body.group('{')?;
    let body = if marker.word() == Some("USTRUCT") {
        // Only the first base can be reflected.
        let base = halves
            .next()
            .and_then(|bases| bases.split(|token| token.is(',') || token.is('<')).next());
        let base = base.and_then(|base| base.last()?.word()).map(str::to_owned);
        Body::Struct { base, members: Members::new(&name, body, marker.conditions) }
    } else if head.first()?.word() == Some("namespace") {
        Body::Enum(enumerators(body.iter().find_map(|token| token.group('{'))?)?)
    } else {
        Body::Enum(enumerators(body)?)
    };
    let docs = specifiers.docs([&marker.above, &head.first()?.above]);
    Some(Declaration { name, place: place.clone(), docs, specifiers, body })
}

fn enumerators(body: &[Token]) -> Option<Vec<Enumerator>> {
    let each = body.split_inclusive(|token| token.is(',')).map(|with_comma| {
        let tokens = listed(with_comma).next()?;
        let (tokens, meta) = match tokens.iter().position(|token| token.word() == Some("UMETA")) {
            Some(start) => {
                let inside = tokens.get(start + 1)?.group('(')?;
                ([&tokens[..start], &tokens[start + 2..]].concat(), Specifiers::new(inside))
            }
            None => (tokens.to_vec(), Specifiers::default()),
        };
        let Kind::Word(name) = &tokens.first()?.kind else { return None };
        let docs = meta.docs(
            [&tokens[0].above].into_iter().chain(with_comma.iter().map(|token| &token.beside)),
        );
        let value = tokens.splitn(2, |token| token.is('=')).nth(1).unwrap_or_default().to_vec();
        Some(Enumerator { name: name.clone(), docs, value })
    });
    each.collect()
}
