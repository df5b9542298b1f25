//! Follows `$ref`s within one file, and names what they point to.

use std::collections::HashMap;

use crate::{Json, Primitive, RESERVED_PREFIX, Shape};
use percent_encoding::percent_decode_str;

use super::node::Node;
use crate::names::error_in_name;
use crate::names::{Scope, pascal_case};

pub(super) enum Target<'a> {
    Primitive(Primitive),
    Schema(Node<'a>),
}

pub(super) struct References<'a> {
    document: &'a Json,
    root: String,
    /// The members of each object that a pointer has passed through.
    indexes: HashMap<*const Json, HashMap<&'a str, &'a Json>>,
    /// By pointer.
    names: HashMap<String, String>,
    scope: Scope,
    wanted: Vec<(String, Node<'a>)>,
    namesake: Option<String>,
}

impl<'a> References<'a> {
    pub(super) fn new(document: &'a Json, root: &str) -> References<'a> {
        References {
            document,
            root: root.to_owned(),
            indexes: HashMap::new(),
            names: [(String::new(), root.to_owned())].into(),
            scope: Scope::new([root]),
            wanted: Vec::new(),
            namesake: None,
        }
    }

    /// The error completes "expected ..".
    pub(super) fn follow(&mut self, reference: &str) -> Result<Target<'a>, String> {
        let id = ["$id", "id"].iter().find_map(|keyword| self.document.get(keyword)?.as_str());
        let (base, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        if reference.is_empty()
            || !base.is_empty() && Some(base) != id.map(|id| id.trim_end_matches('#'))
        {
            return Err("a reference into this file, since nothing is fetched; copy that schema into `definitions`".to_owned());
        }
        let pointer = percent_decode_str(fragment).decode_utf8_lossy().into_owned();
        let node = self.find(&pointer).and_then(|json| Node::new(json, pointer).ok());
        let node = node.ok_or("a JSON Pointer to a schema in this file")?;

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

    fn find(&mut self, pointer: &str) -> Option<&'a Json> {
        let mut keys = pointer.split('/').map(unescaped);
        keys.next().filter(String::is_empty)?;
        keys.try_fold(self.document, |json, key| match json {
            Json::Array(elements) => elements.get(key.parse::<usize>().ok()?),
            _ => {
                let index =
                    || json.members().iter().map(|(key, value)| (key.as_str(), value)).collect();
                self.indexes.entry(json).or_insert_with(index).get(&*key).copied()
            }
        })
    }

    /// The root is nothing but this reference.
    pub(super) fn stands_for_root(&mut self, target: &Target<'a>) {
        if let Target::Schema(node) = target {
            self.names.insert(node.pointer.clone(), self.root.clone());
        }
    }

    /// A name for the target, which is then wanted.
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

    pub(super) fn next_wanted(&mut self) -> Option<(String, Node<'a>)> {
        self.wanted.pop()
    }

    /// Where the definition with the root's name is.
    pub(super) fn namesake_of_root(&self) -> &str {
        self.namesake.as_deref().unwrap_or_default()
    }

    /// Where the type of that name was read from.
    pub(super) fn pointer_of(&self, name: &str) -> &str {
        let pointers = self.names.iter().filter(|(_, own)| *own == name);
        pointers.map(|(pointer, _)| pointer.as_str()).min().unwrap_or_default()
    }
}

fn last_key(pointer: &str) -> String {
    unescaped(pointer.rsplit('/').next().unwrap_or_default())
}

fn unescaped(key: &str) -> String {
    key.replace("~1", "/").replace("~0", "~")
}
