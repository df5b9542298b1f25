//! The reflected types, the constants and the constructors in a set of source files.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use item_model::{Adjustment, Difference, MAX_BYTES, has_extension};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::constructors::{self, Constructor};
use super::members::{Members, Specifiers};
use super::tokens::{Kind, Token, listed, statements, tokenize};
use crate::unreal::OPTIONALS_SINCE;
use crate::{Error, files};

static ENGINE: LazyLock<Declarations> = LazyLock::new(|| {
    let place = Place { file: Path::new("the engine").into(), line: 1 };
    let mut engine = Declarations::default();
    let tokens = tokenize(include_str!("engine.h")).expect("its brackets match");
    engine.scan(&tokens, "", &place).expect("it has only whole structs");
    engine
});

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

impl Declaration {
    pub(super) fn base(&self) -> Option<&str> {
        if let Body::Struct { base, .. } = &self.body { base.as_deref() } else { None }
    }

    pub(super) fn is_of_engine(&self) -> bool {
        ENGINE.types.get(&self.name).is_some_and(|own| std::ptr::eq(&own[0], self))
    }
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
    pub is_hidden: bool,
}

#[derive(Default)]
pub(super) struct Declarations {
    /// By their names in C++. Two plugins can each have a type of one name.
    pub types: BTreeMap<String, Vec<Declaration>>,
    /// By their whole names, such as `Game::Limits::Max`. `None` if two constants have one name.
    pub constants: HashMap<String, Option<Vec<Token>>>,
    /// The namespaces that a `using namespace` names.
    pub used_namespaces: BTreeSet<String>,
    /// The default constructors that are defined outside their structs.
    constructors: HashMap<String, Vec<(Place, Constructor)>>,
    /// The enums whose values can be combined.
    pub flag_enums: HashSet<String>,
    /// Whether a header asserts an engine whose converter knows `TOptional`.
    pub needs_optionals: bool,
    /// The structs that the converter writes as a string, in a format of their own.
    pub exported_as_text: HashSet<String>,
    pub notices: Vec<Adjustment>,
}

/// Whether `path` is a header, or a folder to search for them.
pub fn holds_headers(path: &Path) -> bool {
    path.is_dir() || is_header(path)
}

fn is_header(path: &Path) -> bool {
    has_extension(path, &["h", "hpp"])
}

/// One header and the `.cpp` beside it, or all such files under a folder.
fn source_files(source: &Path) -> Result<Vec<PathBuf>, Error> {
    fs::metadata(source).map_err(Error::io(source))?;
    let mut paths = Vec::new();
    let walk = WalkDir::new(source).follow_links(true).sort_by_file_name().into_iter();
    for entry in
        walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != "Intermediate")
    {
        let entry = entry.map_err(|error| Error::file(source, error))?;
        let is_source = is_header(entry.path()) || has_extension(entry.path(), &["cpp"]);
        if entry.file_type().is_file() && is_source {
            paths.push(entry.into_path());
        }
    }
    let beside = source.with_extension("cpp");
    paths.extend((source.is_file() && is_header(source) && beside.is_file()).then_some(beside));
    Ok(paths)
}

impl Declarations {
    pub(super) fn read(source: &Path) -> Result<Declarations, Error> {
        let (paths, mut all) = (source_files(source)?, Declarations::default());
        for own in paths.par_iter().map(|path| Declarations::of_file(path)).collect::<Vec<_>>() {
            let own = own?;
            for (name, types) in own.types {
                all.types.entry(name).or_default().extend(types);
            }
            for (name, constructors) in own.constructors {
                all.constructors.entry(name).or_default().extend(constructors);
            }
            own.constants.into_iter().for_each(|(key, value)| all.add_constant(key, value));
            all.used_namespaces.extend(own.used_namespaces);
            all.flag_enums.extend(own.flag_enums);
            all.needs_optionals |= own.needs_optionals;
            all.exported_as_text.extend(own.exported_as_text);
            all.notices.extend(own.notices);
        }
        Ok(all)
    }

    /// A file without a reflected type can only add to what is known, so one that is not understood is passed
    /// over.
    fn of_file(path: &Path) -> Result<Declarations, Error> {
        let (bytes, mut own) = (files::read(path)?, Declarations::default());
        let refuse = |cause: &str| match is_header(path) {
            true => Err(Error::file(path, cause)),
            false => Ok(Declarations::default()),
        };
        if bytes.len() > MAX_BYTES {
            return refuse(&format!("larger than the limit of {} MiB", MAX_BYTES >> 20));
        }
        let decoded = item_model::decode_text(&bytes);
        let (has_errors, text) = (decoded.is_err(), decoded.unwrap_or_else(|error| error.lossy));
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if text.contains('\0') {
            return refuse("it holds NUL; save it as UTF-8, or as UTF-16 with a byte-order mark");
        }
        let has_any =
            |words: &[&str]| is_header(path) && words.iter().any(|own| text.contains(own));
        let (is_reflected, defines) =
            (has_any(&["USTRUCT", "UENUM"]), constructors::may_define(&text));
        if !is_reflected && !defines && !has_any(&["const", "static_assert", "ENUM_CLASS_FLAGS"]) {
            return Ok(own);
        }
        let place = Place { file: path.into(), line: 1 };
        if has_errors && (is_reflected || defines) {
            let line = text
                .lines()
                .position(|line| line.contains(char::REPLACEMENT_CHARACTER))
                .unwrap_or(0);
            let change = "bytes that are not UTF-8; a doc or default has U+FFFD in their place";
            own.notices.push(place.at(line + 1).notice(Difference::Skipped, change.to_owned()));
        }
        let tokens = tokenize(&text).map_err(|(line, cause)| place.at(line).error(cause));
        match tokens.and_then(|tokens| own.scan(&tokens, "", &place)) {
            Ok(()) if is_reflected => Ok(own),
            Ok(()) => Ok(Declarations { types: BTreeMap::new(), ..own }),
            Err(error) if is_reflected => Err(error),
            Err(_) => Ok(Declarations::default()),
        }
    }

    /// The struct's default constructor, if just one is defined outside it.
    pub(super) fn constructor_of(&self, name: &str) -> Option<(&Place, &Constructor)> {
        let [(place, constructor)] = &self.constructors.get(name)?[..] else { return None };
        Some((place, constructor))
    }

    /// The one type of that name in the headers, or else the engine's.
    pub(super) fn find(&self, name: &str) -> Result<Option<&Declaration>, Error> {
        match self.types.get(name).or_else(|| ENGINE.types.get(name)).map(Vec::as_slice) {
            Some([first, second, ..]) => Err(second.place.error(format!(
                "{name} is also declared in {}, line {}; import a folder that has only one of them",
                first.place.file.display(),
                first.place.line
            ))),
            found => Ok(found.and_then(<[_]>::first)),
        }
    }

    fn add_constant(&mut self, key: String, value: Option<Vec<Token>>) {
        self.constants.entry(key).and_modify(|known| *known = None).or_insert(value);
    }

    /// Collects the declarations in `tokens`. `scope` is the namespace or struct whose body they are, or empty.
    fn scan(&mut self, tokens: &[Token], scope: &str, file: &Place) -> Result<(), Error> {
        for pair in tokens.windows(2) {
            match (pair[0].word(), pair[1].group('(')) {
                (Some("ENUM_CLASS_FLAGS"), Some([name])) => {
                    self.flag_enums.extend(name.word().map(str::to_owned))
                }
                (Some("static_assert"), Some(condition)) if is_header(&file.file) => {
                    self.needs_optionals |= oldest_engine(condition) >= Some(OPTIONALS_SINCE)
                }
                _ => {}
            }
        }
        for statement in statements(tokens) {
            let find = |word| statement.iter().position(|token| token.word() == Some(word));
            let body = statement.iter().find_map(|token| token.group('{'));
            if let Some(start) = find("USTRUCT").or(find("UENUM")) {
                let place = file.at(statement[start].line);
                let found = declaration(&statement[start..], &place).ok_or_else(|| {
                    place.error("expected a struct or an enum, with its body, after this macro")
                })?;
                self.scan(body.unwrap_or_default(), &found.name, file)?;
                if found.specifiers.get("Bitflags").is_some() {
                    self.flag_enums.insert(found.name.clone());
                }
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
            } else if let Some(start) = find("namespace") {
                let names = Vec::from_iter(statement[start + 1..].iter().filter_map(Token::word));
                let whole = qualified(scope, &names.join("::"));
                if find("using").is_some() {
                    self.used_namespaces.insert(whole.clone());
                }
                // The members of an inline namespace are also those of the one around it.
                let is_inline = start > 0 && statement[start - 1].word() == Some("inline");
                self.scan(body.unwrap_or_default(), if is_inline { scope } else { &whole }, file)?;
            } else if let Some((name, constructor)) = constructors::definition(statement) {
                let known = self.constructors.entry(name.to_owned()).or_default();
                known.push((file.clone(), constructor));
            } else if find("constexpr").or(find("const")).is_some()
                && let Some(equals) = statement.iter().position(|token| token.is('='))
                && let ([.., ty, name], [_, value @ .., _]) = statement.split_at(equals)
                && let Some(name) = name.word().filter(|_| !ty.is(':'))
            {
                // The type stays as a cast, since it decides how the constant divides.
                let group = Token { kind: Kind::Group('(', value.to_vec()), ..ty.clone() };
                let ty = statement[..equals - 1].iter().rfind(|own| {
                    !matches!(own.word(), Some("const" | "constexpr" | "inline" | "static"))
                });
                let cast = ty.cloned().into_iter().chain([group]).collect();
                self.add_constant(qualified(scope, name), Some(cast));
            }
        }
        Ok(())
    }
}

/// A name within a scope. Either can be empty.
pub(super) fn qualified(scope: &str, name: &str) -> String {
    if scope.is_empty() || name.is_empty() {
        [scope, name].concat()
    } else {
        format!("{scope}::{name}")
    }
}

/// The major and minor version that the condition of a `static_assert` asks for.
fn oldest_engine(condition: &[Token]) -> Option<(u32, u32)> {
    let [not, name, version] = listed(condition).next()? else { return None };
    let mut numbers = listed(version.group('(')?).map(|part| match &part[0].kind {
        Kind::Number(text) => text.parse().ok(),
        _ => None,
    });
    let version = (numbers.next()??, numbers.next()??);
    (not.is('!') && name.word() == Some("UE_VERSION_OLDER_THAN")).then_some(version)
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
        Some(Enumerator {
            name: name.clone(),
            docs,
            value,
            is_hidden: meta.get("Hidden").is_some(),
        })
    });
    each.collect()
}
