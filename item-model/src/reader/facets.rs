//! The schemas that one value must all pass, read as one.

use std::collections::{BTreeSet, HashSet};

use crate::{Json, Length, Shape};

use super::node::{Node, Read, SchemaError, pointer_to};
use super::references::Target;
use super::{MAX_SCHEMAS, Reader};

#[derive(Clone)]
pub(super) struct Facets<'a> {
    /// The JSON Pointer of the first schema.
    pub pointer: String,
    pub nodes: Vec<Node<'a>>,
    /// Unread copies of the schemas that this started from, for falling back to a raw value.
    pub origin: Vec<Node<'a>>,
    /// The `$ref` targets that are not yet in `nodes`.
    pub references: Vec<Target<'a>>,
    /// The library's own type, if one of the schemas refers to one.
    pub primitive: Option<Shape>,
}

impl<'a> Reader<'a> {
    /// Counts a schema against the limit, and follows its `$ref`.
    pub(super) fn enter(&mut self, node: &Node<'a>) -> Read<Option<Target<'a>>> {
        self.schemas += 1;
        if self.schemas > MAX_SCHEMAS {
            let cause = format!(
                "with its `$ref`s expanded, this has more schemas than the limit of {MAX_SCHEMAS}"
            );
            return Err(SchemaError::new("", cause).mistake());
        }
        let starts_a_document = ["$id", "id"]
            .iter()
            .filter_map(|id| node.json.get(id)?.as_str())
            .any(|id| !id.starts_with('#'));
        if starts_a_document
            && !(node.pointer.is_empty() || node.pointer.ends_with('#'))
            && (node.has("$defs") || node.has("definitions"))
        {
            return Err(
                node.error("this is a document inside another; move its definitions to the root")
            );
        }
        for (keyword, effect) in [
            ("readOnly", "a client can change the value, unless a rule on `oldSelf` forbids it"),
            ("writeOnly", "the value is stored, and every reader of the list sees it"),
        ] {
            if node.json.get(keyword) == Some(&true.into()) {
                self.loosened(&node.pointer, format!("`{keyword}` is not kept: {effect}"));
            }
        }
        let Some(reference) = node.take("$ref") else { return Ok(None) };
        let target = self.references.follow(reference.as_str().unwrap_or_default(), &node.pointer);
        let target = target.map_err(|expected| node.wrong("$ref", &expected))?;
        let sibling = node.unread().filter(|keyword| *keyword != "nullable");
        if let Some(keyword) = sibling.filter(|_| !self.references.reads_siblings(&node.pointer)) {
            let change = format!("`{keyword}` counts beside `$ref`, where draft-07 ignores it");
            self.tightened(&node.pointer, change);
        }
        Ok(Some(target))
    }

    /// Adds a schema and those in its `allOf`.
    pub(super) fn add(&mut self, facets: &mut Facets<'a>, node: Node<'a>) -> Read<()> {
        facets.references.extend(self.enter(&node)?);
        let parts = node.list("allOf")?;
        facets.nodes.push(node);
        parts.into_iter().try_for_each(|part| self.add(facets, part))
    }

    /// Moves the targets of all references into `nodes`.
    pub(super) fn inline(&mut self, facets: &mut Facets<'a>) -> Read<()> {
        let mut seen = HashSet::new();
        while !facets.references.is_empty() {
            let mut more = Facets::at("");
            for target in std::mem::take(&mut facets.references) {
                match target {
                    Target::Schema(node) if seen.insert(node.pointer.clone()) => {
                        self.add(&mut more, node)?
                    }
                    Target::Schema(node) => self.refuse_own_base(&node)?,
                    Target::Primitive(primitive) => {
                        if facets
                            .primitive
                            .replace(primitive.shape())
                            .is_some_and(|other| other != primitive.shape())
                        {
                            return Err(facets.error("no value is of two of the library's types"));
                        }
                    }
                }
            }
            // A base schema goes before the schema that extends it, so that its keys come first.
            facets.nodes.splice(..0, more.nodes);
            facets.references = more.references;
        }
        self.settle_parents(facets);
        Ok(())
    }

    /// Takes a `type` that only repeats that of the one reference, so that the reference keeps its name.
    pub(super) fn drop_repeated_type(&mut self, facets: &Facets<'a>) -> Read<()> {
        let ([Target::Schema(target)], true) = (&facets.references[..], facets.has("type")) else {
            return Ok(());
        };
        let own = facets.clone();
        let Some(types) = own.types()?.filter(|_| own.only_reference().is_some()) else {
            return Ok(());
        };
        let target = self.inlined(vec![target.fresh()])?;
        let is_object = target.is_struct() || target.has("discriminator");
        let implied = target.types()?.or_else(|| is_object.then(|| vec!["object"]));
        let allows_null = |node: &Node<'a>| {
            node.json.get("type").is_some_and(|types| types.elements().contains(&"null".into()))
        };
        if implied == Some(types) && !target.nodes.iter().any(allows_null) {
            facets.nodes.iter().for_each(|node| _ = node.take("type"));
        }
        Ok(())
    }
}

impl<'a> Facets<'a> {
    pub(super) fn at(pointer: &str) -> Facets<'a> {
        Facets {
            pointer: pointer.to_owned(),
            nodes: Vec::new(),
            origin: Vec::new(),
            references: Vec::new(),
            primitive: None,
        }
    }

    /// The reference, if there is one and nothing else is left to read.
    pub(super) fn only_reference(&self) -> Option<&Target<'a>> {
        match &self.references[..] {
            [target]
                if self.primitive.is_none()
                    && self.nodes.iter().all(|node| node.unread().is_none()) =>
            {
                Some(target)
            }
            _ => None,
        }
    }

    pub(super) fn having(&self, keyword: &str) -> impl Iterator<Item = &Node<'a>> {
        self.nodes.iter().filter(move |node| node.has(keyword))
    }

    pub(super) fn has(&self, keyword: &str) -> bool {
        self.having(keyword).next().is_some()
    }

    pub(super) fn error(&self, cause: impl Into<String>) -> SchemaError {
        SchemaError::new(&self.pointer, cause)
    }

    pub(super) fn wrong(&self, keyword: &str, expected: &str) -> SchemaError {
        self.having(keyword).next().unwrap_or(&self.nodes[0]).wrong(keyword, expected)
    }

    pub(super) fn cannot_hold(&self, keyword: &str, reason: &str) -> SchemaError {
        let parent = self.having(keyword).next().map_or(&self.pointer, |node| &node.pointer);
        SchemaError::new(
            pointer_to(parent, keyword),
            format!("no type has this `{keyword}`: {reason}"),
        )
    }

    pub(super) fn docs(&self) -> String {
        self.nodes.iter().map(Node::docs).find(|docs| !docs.is_empty()).unwrap_or_default()
    }

    /// The types that every `type` allows, without null. `None` if there is no `type`.
    pub(super) fn types(&self) -> Read<Option<Vec<&'a str>>> {
        let mut common: Option<Vec<&str>> = None;
        for node in &self.nodes {
            let Some(mut own) = node.types()? else { continue };
            own.retain(|name| *name != "null");
            own.extend(own.contains(&"number").then_some("integer"));
            own.retain(|name| common.as_ref().is_none_or(|common| common.contains(name)));
            common = Some(own);
        }
        if let Some(types) = common.as_mut().filter(|types| types.contains(&"number")) {
            types.retain(|name| *name != "integer");
        }
        Ok(common)
    }

    /// The values that every `enum` and `const` allows, without null. `None` if there is neither.
    pub(super) fn values(&self) -> Read<Option<Vec<&'a Json>>> {
        let mut lists = Vec::new();
        for node in &self.nodes {
            lists.extend(node.take("const").map(std::slice::from_ref));
            lists.extend(node.listed_values()?);
        }
        Ok(lists.split_first().map(|(first, others)| {
            first
                .iter()
                .filter(|value| {
                    !value.is_null() && others.iter().all(|other| other.contains(value))
                })
                .collect()
        }))
    }

    /// The keys that any of the schemas requires.
    pub(super) fn required(&self) -> Read<BTreeSet<&'a str>> {
        let mut required = BTreeSet::new();
        for node in &self.nodes {
            required.extend(node.strings("required")?);
        }
        Ok(required)
    }

    pub(super) fn keyword_of_values(&self) -> &'static str {
        if self.has("const") { "const" } else { "enum" }
    }

    /// The bounds from `min{unit}` and `max{unit}`. `unit` is `Length`, `Items` or `Properties`.
    pub(super) fn length(&self, unit: &str) -> Read<Length> {
        let mut length = Length::ANY;
        let (min, max) = (format!("min{unit}"), format!("max{unit}"));
        for node in &self.nodes {
            length.min = length.min.max(node.count(&min)?.unwrap_or(0));
            length.max = [length.max, node.count(&max)?].into_iter().flatten().min();
        }
        if length.contains(length.min) {
            Ok(length)
        } else {
            Err(self.error(format!("`{min}` is above `{max}`")).mistake())
        }
    }

    /// Refuses any keyword that was not read, since its constraint would be lost.
    pub(super) fn finish(&self) -> Read<()> {
        SchemaError::gather(
            self.nodes.iter().filter_map(|node| node.finish().err()).collect(),
            Ok(()),
        )
    }
}
