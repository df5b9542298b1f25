//! Follows `$ref`s within a file and to those beside it, and names what they point to.

use std::collections::HashMap;

use crate::{Json, Primitive, RAW_PREFIX, RESERVED_PREFIX, Shape};
use percent_encoding::percent_decode_str;

use super::Source;
use super::node::{Node, pointer_to};
use crate::names::error_in_name;
use crate::names::{Scope, pascal_case};

#[derive(Clone)]
pub(super) enum Target<'a> {
    Primitive(Primitive),
    Schema(Node<'a>),
}

pub(super) struct References<'a> {
    source: &'a Source<'a>,
    root: String,
    /// The members of each object that a pointer has passed through.
    indexes: HashMap<*const Json, HashMap<&'a str, &'a Json>>,
    /// The name of each type, by the pointer of its schema.
    names: HashMap<String, String>,
    scope: Scope,
    wanted: Vec<(String, Node<'a>)>,
    namesake: Option<String>,
}

impl<'a> References<'a> {
    pub(super) fn new(source: &'a Source<'a>, root: &str) -> References<'a> {
        References {
            source,
            root: root.to_owned(),
            indexes: HashMap::new(),
            names: [(source.pointer.to_owned(), root.to_owned())].into(),
            scope: Scope::new([root, crate::ANY_JSON]),
            wanted: Vec::new(),
            namesake: None,
        }
    }

    /// The name and the root of the file that a pointer is in. A pointer into another file than the main
    /// one starts with that file's name and `#`.
    fn file_of(&self, pointer: &str) -> (&'a str, &'a Json) {
        let name = pointer.split_once('#').filter(|_| !pointer.starts_with('/'));
        let other = name.and_then(|(name, _)| self.source.others.get_key_value(name));
        other.map_or((self.source.file, self.source.document), |(name, json)| (name, json))
    }

    /// Whether the file at `pointer` is of a draft in which keywords beside `$ref` count.
    pub(super) fn reads_siblings(&self, pointer: &str) -> bool {
        let says = |keyword| self.file_of(pointer).1.get(keyword).and_then(Json::as_str);
        says("$schema").is_some_and(|draft| draft.contains("/draft/20"))
            || says("openapi").is_some_and(|version| !version.starts_with("3.0"))
    }

    /// Finds the target of a `$ref` in the schema at `from`. The error completes "expected ..".
    pub(super) fn follow(&mut self, reference: &str, from: &str) -> Result<Target<'a>, String> {
        let (own, document) = self.file_of(from);
        let id = ["$id", "id"].iter().find_map(|keyword| document.get(keyword)?.as_str());
        let (base, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let is_own =
            reference.starts_with('#') || Some(base) == id.map(|id| id.trim_end_matches('#'));
        let file = if is_own { Some(own.to_owned()) } else { beside(own, base) };
        let prefix = match file {
            Some(file) if file == self.source.file => String::new(),
            Some(file) if self.source.others.contains_key(&file) => file + "#",
            _ => return Err("a reference into this file, or in an import to a JSON or YAML file beside it, since nothing is fetched".to_owned()),
        };
        let pointer = percent_decode_str(fragment).decode_utf8_lossy();
        let json = self.find(self.file_of(&prefix).1, &pointer);
        let node = json.and_then(|json| Node::new(json, prefix + &pointer).ok());
        let node = node.ok_or("a JSON Pointer to a schema")?;

        let name = last_key(&node.pointer);
        let Some(primitive) = Primitive::named(&name) else { return Ok(Target::Schema(node)) };
        let constraints = |mut schema: Json| {
            schema.remove("description");
            schema
        };
        if constraints(node.json.clone()) != constraints(primitive.schema()) {
            return Err(format!(
                "the definition that the name {name} is reserved for, {}",
                primitive.schema()
            ));
        }
        Ok(Target::Primitive(primitive))
    }

    pub(super) fn find(&mut self, document: &'a Json, pointer: &str) -> Option<&'a Json> {
        let mut keys = pointer.split('/').map(unescaped);
        keys.next().filter(String::is_empty)?;
        keys.try_fold(document, |json, key| match json {
            Json::Array(elements) => elements.get(key.parse::<usize>().ok()?),
            _ => {
                let index =
                    || json.members().iter().map(|(key, value)| (key.as_str(), value)).collect();
                self.indexes.entry(json).or_insert_with(index).get(&*key).copied()
            }
        })
    }

    /// The named schemas of every file, in the places where JSON Schema and OpenAPI keep them.
    pub(super) fn definitions(&mut self) -> Vec<Node<'a>> {
        let others = self.source.others.iter().map(|(name, json)| (format!("{name}#"), json));
        let mut found = Vec::new();
        for (prefix, document) in [(String::new(), self.source.document)].into_iter().chain(others)
        {
            for place in ["/components/schemas", "/definitions", "/$defs"] {
                let members = self.find(document, place).map_or(&[][..], Json::members).iter();
                found.extend(members.filter_map(|(key, json)| {
                    Node::new(json, pointer_to(&format!("{prefix}{place}"), key)).ok()
                }));
            }
        }
        found
    }

    /// Gives `target` the root's name, for a root that is only a reference to it.
    pub(super) fn stands_for_root(&mut self, target: &Target<'a>) {
        if let Target::Schema(node) = target {
            self.names.insert(node.pointer.clone(), self.root.clone());
        }
    }

    /// The shape that refers to `target`. A schema that is seen for the first time gets a name, and is queued to be
    /// read.
    pub(super) fn shape_of(&mut self, target: Target<'a>) -> Shape {
        let node = match target {
            Target::Primitive(primitive) => return primitive.shape(),
            Target::Schema(node) => node,
        };
        if let Some(name) = self.names.get(&node.pointer) {
            return Shape::Named(name.clone());
        }
        let key = last_key(&node.pointer);
        let is_definition =
            matches!(node.pointer.rsplit('/').nth(1), Some("definitions" | "$defs"));
        let name = if is_definition && key == self.root && self.namesake.is_none() {
            self.namesake = Some(node.pointer.clone());
            key
        } else if is_definition && key == crate::ANY_JSON && *node.json == Json::object([]) {
            key
        } else if is_definition
            && (key.starts_with(RESERVED_PREFIX) || error_in_name(&key).is_none())
        {
            self.scope.claim(&key)
        } else {
            self.scope.claim_short(&pascal_case(&key))
        };
        self.names.insert(node.pointer.clone(), name.clone());
        self.wanted.push((name.clone(), node));
        Shape::Named(name)
    }

    /// A free name for a raw value at that place.
    pub(super) fn name_raw(&mut self, pointer: &str) -> String {
        let mut wanted = pascal_case(&last_key(pointer));
        wanted.truncate(crate::source::floor_boundary(&wanted, 60));
        let taken = |name: &str| self.source.document.get("definitions")?.get(name);
        let mut names =
            std::iter::repeat_with(|| self.scope.claim(&format!("{RAW_PREFIX}{wanted}")));
        names.find(|name| taken(name).is_none()).unwrap_or_default()
    }

    pub(super) fn next_wanted(&mut self) -> Option<(String, Node<'a>)> {
        self.wanted.pop()
    }

    /// The pointer of the definition that has the same name as the root.
    pub(super) fn namesake_of_root(&self) -> &str {
        self.namesake.as_deref().unwrap_or_default()
    }

    /// The pointer of the schema that the type `name` was read from.
    pub(super) fn pointer_of(&self, name: &str) -> &str {
        let pointers = self.names.iter().filter(|(_, own)| *own == name);
        pointers.map(|(pointer, _)| pointer.as_str()).min().unwrap_or_default()
    }
}

/// The file that a relative reference in the file `own` names. Both are paths from the main file's folder.
fn beside(own: &str, base: &str) -> Option<String> {
    let base = percent_decode_str(base).decode_utf8_lossy();
    if base.is_empty() || base.starts_with('/') || base.contains([':', '\\', '#']) {
        return None;
    }
    let mut path: Vec<&str> = own.split('/').collect();
    path.pop();
    for part in base.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match (part, path.last()) {
            ("..", Some(&last)) if last != ".." => _ = path.pop(),
            _ => path.push(part),
        }
    }
    Some(path.join("/"))
}

/// The files that `$ref`s and discriminators in `json`, the content of the file `own`, lead to.
pub fn referenced_files(json: &Json, own: &str) -> Vec<String> {
    let mapping = json.get("discriminator").and_then(|one| one.get("mapping"));
    let mapped = mapping.into_iter().flat_map(Json::members).map(|(_, to)| to);
    let references = json.get("$ref").into_iter().chain(mapped).filter_map(Json::as_str);
    let files = references.filter_map(|text| beside(own, text.split('#').next()?));
    let inner = json.members().iter().map(|(_, value)| value).chain(json.elements());
    files.chain(inner.flat_map(|json| referenced_files(json, own))).collect()
}

/// The last key of a pointer. For a whole file, that is its name without extensions.
pub(super) fn last_key(pointer: &str) -> String {
    let last = pointer.rsplit('/').next().unwrap_or_default();
    match last.strip_suffix('#').filter(|_| !pointer.starts_with('/')) {
        Some(file) => file.split('.').next().unwrap_or_default().to_owned(),
        None => unescaped(last),
    }
}

fn unescaped(key: &str) -> String {
    key.replace("~1", "/").replace("~0", "~")
}
