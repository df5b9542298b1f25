//! One schema object, which remembers the keywords that were read from it.

use std::cell::RefCell;
use std::path::Path;

use item_core::__internal::{Json, Length, excerpt};

use crate::Error;

/// These say nothing of which values are valid.
const ANNOTATIONS: [&str; 8] = [
    "$comment",
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
];

/// What is wrong at one place in a file.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub pointer: String,
    pub cause: String,
}

impl Flaw {
    pub(crate) fn in_file(self, path: &Path) -> Error {
        Error::File { path: path.to_owned(), pointer: self.pointer, cause: self.cause }
    }
}

pub(crate) type Read<T> = Result<T, Flaw>;

pub(crate) fn pointer_to(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

pub(crate) struct Node<'a> {
    pub json: &'a Json,
    pub pointer: String,
    taken: RefCell<Vec<&'a str>>,
}

impl<'a> Node<'a> {
    pub(crate) fn new(json: &'a Json, pointer: String) -> Read<Node<'a>> {
        let node = Node { json, pointer, taken: RefCell::default() };
        match json {
            Json::Object(_) => Ok(node),
            _ => Err(node.flaw(format!("expected an object, found {}", excerpt(json)))),
        }
    }

    pub(crate) fn flaw(&self, cause: impl Into<String>) -> Flaw {
        Flaw { pointer: self.pointer.clone(), cause: cause.into() }
    }

    pub(crate) fn wrong(&self, keyword: &str, expected: &str) -> Flaw {
        let found = self.json.get(keyword).map_or("no such key".to_owned(), excerpt);
        Flaw {
            pointer: pointer_to(&self.pointer, keyword),
            cause: format!("expected {expected}, found {found}"),
        }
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

    pub(crate) fn number(&self, keyword: &str) -> Read<&'a str> {
        match self.take(keyword) {
            Some(Json::Number(text)) => Ok(text),
            _ => Err(self.wrong(keyword, "a number, since every number has both its bounds")),
        }
    }

    /// `unit` is `Length`, `Items` or `Properties`.
    pub(crate) fn length(&self, unit: &str) -> Read<Length> {
        let count = |keyword: String| {
            let count = self.take(&keyword).map(|json| usize::try_from(json.as_integer()?).ok());
            count.map(|count| count.ok_or_else(|| self.wrong(&keyword, "a count"))).transpose()
        };
        let length = Length {
            min: count(format!("min{unit}"))?.unwrap_or(0),
            max: count(format!("max{unit}"))?,
        };
        if length.contains(length.min) {
            Ok(length)
        } else {
            Err(self.flaw(format!("`min{unit}` is above `max{unit}`")))
        }
    }

    pub(crate) fn docs(&self) -> String {
        self.json.get("description").and_then(Json::as_str).unwrap_or_default().to_owned()
    }

    /// Refuses any keyword that was not read, since its constraint would be lost.
    pub(crate) fn finish(&self) -> Read<()> {
        let taken = self.taken.borrow();
        let mut keywords = self.json.members().iter().map(|(keyword, _)| keyword.as_str());
        match keywords.find(|keyword| !taken.contains(keyword) && !ANNOTATIONS.contains(keyword)) {
            None => Ok(()),
            Some(keyword) => Err(Flaw {
                pointer: pointer_to(&self.pointer, keyword),
                cause: format!("`{keyword}` says something here that a contract cannot hold"),
            }),
        }
    }
}
