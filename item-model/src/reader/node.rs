//! One schema object, which remembers the keywords that were read from it.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use crate::{Json, excerpt};

/// These say nothing of which values are valid. Nor does a keyword that starts with `x-`.
const ANNOTATIONS: [&str; 23] = [
    "$anchor",
    "$comment",
    "$defs",
    "$dynamicAnchor",
    "$id",
    "$recursiveAnchor",
    "$schema",
    "$vocabulary",
    "default",
    "definitions",
    "deprecated",
    "description",
    "discriminator",
    "enumNames",
    "example",
    "examples",
    "externalDocs",
    "id",
    "markdownDescription",
    "readOnly",
    "title",
    "writeOnly",
    "xml",
];

/// Hints for editors, forms and code generators, such as VS Code, JSON Editor and json-schema-to-typescript.
static HINTS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let hints = "allowComments allowTrailingCommas defaultProperties defaultSnippets \
    deprecationMessage doNotSuggest enumDescriptions enumDetails enumItemLabels enumSortTexts enumTitles \
    enum_titles errorMessage existingJavaType headerTemplate javaEnumNames javaName javaType links \
    markdownDeprecationMessage markdownEnumDescriptions meta:enum options patternErrorMessage \
    propertyOrder suggestSortText tsEnumNames tsType watch";
    hints.split_whitespace().collect()
});

fn is_annotation(keyword: &str) -> bool {
    ANNOTATIONS.contains(&keyword)
        || keyword.starts_with("x-")
        || keyword.starts_with("ui:")
        || HINTS.contains(keyword)
}

const TYPES: [&str; 7] = ["object", "array", "string", "integer", "number", "boolean", "null"];

/// A report has no more errors than this.
const MAX_ERRORS: usize = 50;

/// What is wrong in a file: a pointer and a cause for each place, of which there is at least one.
#[derive(Debug)]
pub struct SchemaError {
    places: Vec<(String, String)>,
    /// Whether the schema itself is wrong. Otherwise no shape can express it, and a raw value still might.
    pub(crate) is_mistake: bool,
}

impl SchemaError {
    pub(crate) fn new(pointer: impl Into<String>, cause: impl Into<String>) -> SchemaError {
        SchemaError { places: vec![(pointer.into(), cause.into())], is_mistake: false }
    }

    pub(crate) fn mistake(self) -> SchemaError {
        SchemaError { is_mistake: true, ..self }
    }

    /// Joins the `earlier` errors and any error in `last`. With no earlier errors it returns `last`.
    pub(crate) fn gather<T>(earlier: Vec<SchemaError>, last: Read<T>) -> Read<T> {
        if earlier.is_empty() {
            return last;
        }
        let errors: Vec<SchemaError> = earlier.into_iter().chain(last.err()).collect();
        let is_mistake = errors.iter().any(|error| error.is_mistake);
        Err(SchemaError {
            places: errors.into_iter().flat_map(|one| one.places).collect(),
            is_mistake,
        })
    }

    /// The pointer and the cause of each error, without repeats.
    pub fn places(&self) -> impl Iterator<Item = &(String, String)> {
        let mut seen = HashSet::new();
        self.places.iter().filter(move |place| seen.insert(*place)).take(MAX_ERRORS)
    }
}

pub(crate) type Read<T> = Result<T, SchemaError>;

pub(crate) fn pointer_to(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

#[derive(Clone)]
pub(crate) struct Node<'a> {
    pub json: &'a Json,
    pub pointer: String,
    taken: RefCell<Vec<&'a str>>,
}

impl<'a> Node<'a> {
    pub(crate) fn new(json: &'a Json, pointer: String) -> Read<Node<'a>> {
        let node = Node { json, pointer, taken: RefCell::default() };
        match json {
            Json::Object(_) | Json::Bool(_) => Ok(node),
            _ => Err(node.error(format!("expected an object, found {}", excerpt(json)))),
        }
    }

    /// The same schema, with nothing read yet.
    pub(crate) fn fresh(&self) -> Node<'a> {
        Node { json: self.json, pointer: self.pointer.clone(), taken: RefCell::default() }
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> SchemaError {
        SchemaError::new(&self.pointer, cause)
    }

    pub(crate) fn wrong(&self, keyword: &str, expected: &str) -> SchemaError {
        let found = self.json.get(keyword).map_or("no such key".to_owned(), excerpt);
        SchemaError::new(
            pointer_to(&self.pointer, keyword),
            format!("expected {expected}, found {found}"),
        )
    }

    pub(crate) fn has(&self, keyword: &str) -> bool {
        self.json.get(keyword).is_some()
    }

    pub(crate) fn take(&self, keyword: &str) -> Option<&'a Json> {
        let (key, value) = self.json.members().iter().find(|(key, _)| key == keyword)?;
        self.taken.borrow_mut().push(key);
        Some(value)
    }

    /// Takes a keyword only if it has this value.
    pub(crate) fn take_if(&self, keyword: &str, value: &Json) -> bool {
        self.json.get(keyword) == Some(value) && self.take(keyword).is_some()
    }

    pub(crate) fn child(&self, keyword: &str) -> Read<Node<'a>> {
        let json = self.take(keyword).ok_or_else(|| self.wrong(keyword, "a schema"))?;
        Node::new(json, pointer_to(&self.pointer, keyword))
    }

    /// The schemas under a keyword such as `properties`, by name.
    pub(crate) fn children(&self, keyword: &str) -> Read<Vec<(&'a str, Node<'a>)>> {
        if !self.has(keyword) {
            return Ok(Vec::new());
        }
        let parent = self.child(keyword)?;
        if !matches!(parent.json, Json::Object(_)) {
            return Err(self.wrong(keyword, "an object"));
        }
        let members = parent.json.members().iter();
        members
            .map(|(key, json)| {
                Ok((key.as_str(), Node::new(json, pointer_to(&parent.pointer, key))?))
            })
            .collect()
    }

    pub(crate) fn strings(&self, keyword: &str) -> Read<Vec<&'a str>> {
        let strings = match self.take(keyword) {
            None => Some(Vec::new()),
            Some(Json::Array(elements)) => elements.iter().map(Json::as_str).collect(),
            Some(_) => None,
        };
        strings.ok_or_else(|| self.wrong(keyword, "a list of strings"))
    }

    /// The names that `type` gives. `None` if there is no `type`.
    pub(crate) fn types(&self) -> Read<Option<Vec<&'a str>>> {
        let types = match self.take("type") {
            None => return Ok(None),
            Some(Json::String(name)) => vec![name.as_str()],
            Some(_) => self.strings("type")?,
        };
        if types.iter().any(|name| !TYPES.contains(name)) {
            return Err(self.wrong("type", &format!("one of {}", TYPES.join(", "))));
        }
        Ok(Some(types))
    }

    /// The values that `enum` lists.
    pub(crate) fn listed_values(&self) -> Read<Option<&'a [Json]>> {
        match self.take("enum") {
            None => Ok(None),
            Some(Json::Array(values)) => Ok(Some(values)),
            Some(_) => Err(self.wrong("enum", "a list")),
        }
    }

    /// For a tuple, the keyword for its positions and the keyword for the elements after them, which differ by draft.
    pub(crate) fn tuple_keywords(&self) -> Option<(&'static str, &'static str)> {
        match self.json.get("items") {
            _ if self.has("prefixItems") => Some(("prefixItems", "items")),
            Some(Json::Array(_)) => Some(("items", "additionalItems")),
            _ => None,
        }
    }

    /// The schemas under a keyword such as `allOf`.
    pub(crate) fn list(&self, keyword: &str) -> Read<Vec<Node<'a>>> {
        let node = |(index, json)| Node::new(json, format!("{}/{keyword}/{index}", self.pointer));
        match self.take(keyword) {
            None => Ok(Vec::new()),
            Some(Json::Array(schemas)) => schemas.iter().enumerate().map(node).collect(),
            Some(_) => Err(self.wrong(keyword, "a list of schemas")),
        }
    }

    pub(crate) fn number(&self, keyword: &str) -> Read<Option<&'a str>> {
        match self.take(keyword) {
            None => Ok(None),
            Some(Json::Number(text)) => Ok(Some(text)),
            Some(_) => Err(self.wrong(keyword, "a number")),
        }
    }

    pub(crate) fn count(&self, keyword: &str) -> Read<Option<usize>> {
        let count = self.take(keyword).map(|json| usize::try_from(json.as_integer()?).ok());
        count.map(|count| count.ok_or_else(|| self.wrong(keyword, "a count"))).transpose()
    }

    /// Takes a keyword only if it is a boolean.
    pub(crate) fn flag(&self, keyword: &str) -> bool {
        !self.take_if(keyword, &false.into()) && self.take_if(keyword, &true.into())
    }

    /// The description, with no more white space than a doc comment keeps.
    pub(crate) fn docs(&self) -> String {
        let text = self.json.get("description").and_then(Json::as_str).unwrap_or_default();
        text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
    }

    pub(crate) fn is_unread(&self, keyword: &str) -> bool {
        self.has(keyword) && !self.taken.borrow().contains(&keyword)
    }

    /// The first constraint that has not been read.
    pub(crate) fn unread(&self) -> Option<&'a str> {
        if *self.json == false.into() {
            return Some("false");
        }
        let taken = self.taken.borrow();
        let mut keywords = self.json.members().iter().map(|(keyword, _)| keyword.as_str());
        keywords.find(|keyword| !taken.contains(keyword) && !is_annotation(keyword))
    }

    /// Refuses any keyword that was not read, since its constraint would be lost.
    pub(crate) fn finish(&self) -> Read<()> {
        let Some(keyword) = self.unread() else { return Ok(()) };
        let cause = format!("no type has `{keyword}` here");
        Err(SchemaError::new(pointer_to(&self.pointer, keyword), cause))
    }
}
