//! A JSON tree that loses nothing.
//!
//! `serde_json::Value` rounds long numbers, refuses `1e999`, and orders keys by whichever features
//! another crate turned on. This tree keeps each number's text and each object's order.

mod arithmetic;
mod escape;
mod lexer;
mod locate;
mod number;
mod parse;
mod path;
mod print;

pub(crate) use escape::in_any_word;
pub use escape::write_string;
pub use lexer::{Lexer, same_text};
pub use locate::{Locator, offset_in};
pub use number::Exact;
pub use parse::{Parsed, keep_last_of_each_key, nests_deeper_than};
pub use path::{Path, Segment};
pub use print::{excerpt, print_member};

/// Up to this many keys, a linear search is quicker than sorting or hashing.
const FEW_KEYS: usize = 16;

/// A JSON value. Equality is that of `jsonb`: numbers by value, keys in any order.
#[derive(Clone, Debug, Default)]
pub enum Json {
    /// `null`
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// The text of a valid JSON number.
    Number(String),
    /// A string, decoded.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object.
    Object(Members),
}

/// The members of an object, in order, with no key twice.
pub type Members = Vec<(String, Json)>;

impl Json {
    /// An object. The caller gives no key twice.
    pub fn object<'k>(members: impl IntoIterator<Item = (&'k str, Json)>) -> Json {
        Json::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// An array.
    pub fn array<T: Into<Json>>(elements: impl IntoIterator<Item = T>) -> Json {
        Json::Array(elements.into_iter().map(Into::into).collect())
    }

    /// A whole number.
    pub fn integer(value: impl Into<i128>) -> Json {
        Json::Number(value.into().to_string())
    }

    /// The members of an object; none for any other value.
    pub fn members(&self) -> &[(String, Json)] {
        match self {
            Json::Object(members) => members,
            _ => &[],
        }
    }

    /// The elements of an array; none for any other value.
    pub fn elements(&self) -> &[Json] {
        match self {
            Json::Array(elements) => elements,
            _ => &[],
        }
    }

    /// The member with exactly that key.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.members().iter().find(|(k, _)| k == key).map(|(_, value)| value)
    }

    /// As `get`, for editing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        let Json::Object(members) = self else { return None };
        members.iter_mut().find(|(k, _)| k == key).map(|(_, value)| value)
    }

    /// Sets a member of an object. A new key goes last.
    pub fn set(&mut self, key: &str, value: impl Into<Json>) {
        if let Some(slot) = self.get_mut(key) {
            *slot = value.into();
        } else if let Json::Object(members) = self {
            members.push((key.to_owned(), value.into()));
        }
    }

    /// Takes a member out, and keeps the order of the others.
    pub fn remove(&mut self, key: &str) -> Option<Json> {
        let Json::Object(members) = self else { return None };
        let index = members.iter().position(|(k, _)| k == key)?;
        Some(members.remove(index).1)
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Json::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a number that is exactly whole, however it is written.
    pub fn as_integer(&self) -> Option<i128> {
        match self {
            Json::Number(text) => Exact::new(text).to_integer(),
            _ => None,
        }
    }

    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Json::Null)
    }

    /// The deepest nesting of arrays and objects.
    pub fn depth(&self) -> usize {
        let deepest = self.children().map(|(_, child)| child.depth()).max();
        usize::from(self.is_container()) + deepest.unwrap_or(0)
    }

    /// Sorts the keys of every object.
    pub fn sort_keys(&mut self) {
        match self {
            Json::Array(elements) => elements.iter_mut().for_each(Json::sort_keys),
            Json::Object(members) => {
                members.sort_by(|a, b| a.0.cmp(&b.0));
                members.iter_mut().for_each(|(_, value)| value.sort_keys());
            }
            _ => {}
        }
    }

    /// The nearest `Value`, for libraries that take one. A number past a double's range is `null`.
    pub fn to_value(&self) -> serde_json::Value {
        match self {
            Json::Null => serde_json::Value::Null,
            Json::Bool(value) => (*value).into(),
            Json::Number(text) => text.parse().unwrap_or_default(),
            Json::String(text) => text.as_str().into(),
            Json::Array(elements) => elements.iter().map(Json::to_value).collect(),
            Json::Object(members) => members.iter().map(|(k, v)| (k, v.to_value())).collect(),
        }
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Json) -> bool {
        fn sorted(members: &Members) -> Vec<&(String, Json)> {
            let mut sorted: Vec<_> = members.iter().collect();
            sorted.sort_by_key(|member| &member.0);
            sorted
        }
        match (self, other) {
            (Json::Null, Json::Null) => true,
            (Json::Bool(a), Json::Bool(b)) => a == b,
            (Json::Number(a), Json::Number(b)) => a == b || Exact::new(a) == Exact::new(b),
            (Json::String(a), Json::String(b)) => a == b,
            (Json::Array(a), Json::Array(b)) => a == b,
            (Json::Object(a), Json::Object(b)) if a.len() != b.len() => false,
            (Json::Object(a), Json::Object(_)) if a.len() <= FEW_KEYS => {
                a.iter().all(|(key, value)| other.get(key) == Some(value))
            }
            (Json::Object(a), Json::Object(b)) => sorted(a) == sorted(b),
            _ => false,
        }
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Json {
        Json::Bool(value)
    }
}

impl From<usize> for Json {
    fn from(value: usize) -> Json {
        Json::Number(value.to_string())
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json::String(text.to_owned())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Json {
        Json::String(text)
    }
}
