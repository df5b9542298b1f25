//! What the body of a `USTRUCT` declares.

use std::collections::{HashMap, HashSet};

use super::constructors::{Constructor, takes_no_arguments};
use super::tokens::{Kind, MAX_NESTING, Token, listed, statements};

/// What a reflection macro says, with its `meta=(..)` spread out. Keys are in lower case.
#[derive(Default)]
pub(super) struct Specifiers(HashMap<String, String>);

impl Specifiers {
    pub(super) fn new(tokens: &[Token]) -> Specifiers {
        let mut all = HashMap::new();
        for specifier in listed(tokens) {
            let key = specifier[0].word().unwrap_or_default().to_ascii_lowercase();
            match specifier.last().and_then(|last| last.group('(')) {
                Some(inner) if key == "meta" => all.extend(Specifiers::new(inner).0),
                _ => _ = all.insert(key, specifier.iter().skip(2).map(text_of).collect()),
            }
        }
        Specifiers(all)
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.0.get(&key.to_ascii_lowercase()).map(String::as_str)
    }

    /// Its tooltip, or else the first of `comments` that there is.
    pub(super) fn docs<'a>(&self, comments: impl IntoIterator<Item = &'a String>) -> String {
        let comment = || comments.into_iter().find(|comment| !comment.is_empty()).cloned();
        self.get("ToolTip").map(str::to_owned).or_else(comment).unwrap_or_default()
    }
}

fn text_of(token: &Token) -> String {
    match &token.kind {
        Kind::Word(text) | Kind::Number(text) | Kind::Text(text) => text.clone(),
        Kind::Mark(mark) => mark.to_string(),
        Kind::Group(_, inside) => inside.iter().map(text_of).collect(),
    }
}

/// Such as `TMap<FName, UObject*>`.
pub(super) struct Type {
    pub name: String,
    pub arguments: Vec<Type>,
    pub is_pointer: bool,
}

impl Type {
    /// Takes a type from the front of `tokens`.
    fn take(tokens: &mut &[Token], depth: usize) -> Option<Type> {
        let mut own = Type { name: String::new(), arguments: Vec::new(), is_pointer: false };
        loop {
            *tokens = match *tokens {
                [first, rest @ ..]
                    if matches!(
                        first.word(),
                        Some("const" | "mutable" | "class" | "struct" | "enum")
                    ) =>
                {
                    rest
                }
                [first, rest @ ..] if own.name.is_empty() => {
                    own.name = first.word()?.to_owned();
                    rest
                }
                // In `EKind::Type` the namespace names the enum.
                [first, second, inner, rest @ ..] if first.is(':') && second.is(':') => {
                    if inner.word()? != "Type" {
                        own.name = inner.word()?.to_owned();
                    }
                    rest
                }
                [first, rest @ ..] if first.is('<') && depth < MAX_NESTING => {
                    let mut rest = rest;
                    loop {
                        own.arguments.push(Type::take(&mut rest, depth + 1)?);
                        if !rest
                            .split_off_first()
                            .filter(|next| next.is(',') || next.is('>'))?
                            .is(',')
                        {
                            break rest;
                        }
                    }
                }
                [first, rest @ ..] if first.is('*') => {
                    own.is_pointer = true;
                    rest
                }
                _ => return Some(own),
            };
        }
    }
}

/// A `UPROPERTY`.
pub(super) struct Property {
    pub name: String,
    pub line: usize,
    pub docs: String,
    pub specifiers: Specifiers,
    pub ty: Type,
    /// What is between the brackets of a C array.
    pub count: Option<Vec<Token>>,
    pub is_bit: bool,
    pub initializer: Option<Vec<Token>>,
    /// Whether it is in an `#if` of its own, so that some builds lack it.
    pub is_conditional: bool,
}

impl Property {
    /// `tokens` go from `UPROPERTY` through the semicolon.
    fn new(tokens: &[Token], conditions: usize) -> Option<Property> {
        let [marker, specifiers, declaration @ .., end] = tokens else { return None };
        let (specifiers, mut rest) =
            (Specifiers::new(specifiers.group('(')?), without_macros(declaration));
        let docs =
            specifiers.docs([&marker.above, &rest.first()?.above, &end.beside, &tokens[1].beside]);
        let ty = Type::take(&mut rest, 0)?;
        let name = rest.split_off_first()?.word()?.to_owned();
        let count = rest.first().and_then(|next| next.group('[')).map(<[_]>::to_vec);
        let is_bit = rest.first().is_some_and(|next| next.is(':'));
        let initializer =
            match rest.get(usize::from(count.is_some()) + 2 * usize::from(is_bit)..)? {
                [] => None,
                [equals, value @ ..] if equals.is('=') => Some(value.to_vec()),
                braces @ [only] if only.group('{').is_some() => Some(braces.to_vec()),
                _ => return None,
            };
        let (line, is_conditional) = (marker.line, marker.conditions > conditions);
        Some(Property {
            name,
            line,
            docs,
            specifiers,
            ty,
            count,
            is_bit,
            initializer,
            is_conditional,
        })
    }
}

fn why_unreadable(property: &[Token]) -> String {
    if property.iter().filter(|token| token.is('<')).count() > MAX_NESTING {
        return format!("this type nests deeper than the limit of {MAX_NESTING} levels");
    }
    "expected one type and one name after this UPROPERTY".to_owned()
}

/// Leaves out the labels and the calls of macros, such as `GENERATED_BODY()`, before a declaration.
fn without_macros(mut tokens: &[Token]) -> &[Token] {
    while let [first, second, rest @ ..] = tokens
        && let Some(word) = first.word()
    {
        let is_label = matches!(word, "public" | "protected" | "private");
        let is_macro =
            word.contains('_') && !word.contains(char::is_lowercase) || word == "alignas";
        if !(is_label || is_macro && second.group('(').is_some()) {
            break;
        }
        tokens = rest;
    }
    tokens
}

/// Whether it has parentheses, other than in a type such as `TFunction<void()>`.
fn is_function(head: &[Token]) -> bool {
    let before = head.iter().take_while(|token| !token.is('<'));
    let after = head.iter().rev().take_while(|token| !token.is('>'));
    before.chain(after).any(|token| token.group('(').is_some())
}

#[derive(Default)]
pub(super) enum DefaultConstructor {
    #[default]
    Implicit,
    Inline(Constructor),
    /// It is declared on this line, and defined outside the struct.
    Elsewhere(usize),
}

#[derive(Default)]
pub(super) struct Members {
    pub properties: Vec<Property>,
    pub constructor: DefaultConstructor,
    /// The names of the members without `UPROPERTY`.
    pub unreflected: HashSet<String>,
    /// What the contract will leave out, each with its line.
    pub skipped: Vec<(usize, String)>,
    /// The line of a `UPROPERTY` that could not be read, and why.
    pub unreadable: Option<(usize, String)>,
}

impl Members {
    /// `conditions` is the number of `#if`s around the struct itself.
    pub(super) fn new(name: &str, body: &[Token], conditions: usize) -> Members {
        let mut members = Members::default();
        for statement in statements(body).map(without_macros) {
            let head =
                statement.split(|token| token.is('=') || token.is(';')).next().unwrap_or_default();
            if let Some(start) =
                statement.iter().position(|token| token.word() == Some("UPROPERTY"))
            {
                match Property::new(&statement[start..], conditions) {
                    Some(property) => members.properties.push(property),
                    None => {
                        _ = members
                            .unreadable
                            .get_or_insert((statement[start].line, why_unreadable(statement)))
                    }
                }
            } else if let Some(start) = head.windows(2).position(|pair| {
                pair[0].word() == Some(name) && pair[1].group('(').is_some_and(takes_no_arguments)
            }) && !head[..start]
                .iter()
                .any(|token| token.is('~') || token.word() == Some("operator"))
            {
                let rest = &statement[start + 1..];
                members.constructor = match Constructor::new(rest) {
                    Some(constructor) => DefaultConstructor::Inline(constructor),
                    None if rest.iter().any(|token| token.is('=')) => DefaultConstructor::Implicit,
                    None => DefaultConstructor::Elsewhere(statement[start].line),
                };
            } else if !is_function(head)
                && let [first, rest @ ..] = head
                && let Some(last) = rest.iter().rfind(|token| token.word().is_some())
                && !matches!(
                    first.word(),
                    None | Some(
                        "static"
                            | "inline"
                            | "constexpr"
                            | "using"
                            | "typedef"
                            | "friend"
                            | "template"
                            | "enum"
                            | "struct"
                            | "class"
                    )
                )
                && let Some(member) = last.word().filter(|word| *word != "operator")
            {
                members.skipped.push((last.line, format!("{member} is no UPROPERTY")));
                members.unreflected.insert(member.to_owned());
            }
        }
        members
    }
}

/// These are written as a path, or as `None`.
const REFERENCES: &str = "FSoftClassPath TLazyObjectPtr TObjectPtr TScriptInterface TSoftClassPtr TSoftObjectPtr TSubclassOf TWeakObjectPtr";

impl Type {
    pub(super) fn is_reference(&self) -> bool {
        self.is_pointer || REFERENCES.split(' ').any(|name| name == self.name)
    }

    pub(super) fn is_container(&self) -> bool {
        matches!(self.name.as_str(), "TArray" | "TSet" | "TMap")
    }
}
