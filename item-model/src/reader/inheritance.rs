//! OpenAPI's inheritance: a parent with a `discriminator`, and children that extend it by `allOf`.

use std::collections::{HashMap, HashSet};

use super::facets::Facets;
use super::node::{Node, Read, SchemaError, pointer_to};
use super::references::{Target, last_key};
use super::soundness::ENDLESS;
use super::{Difference, Reader};
use crate::{Json, Shape};

/// A schema that a discriminator can choose, with the values that its `mapping` gives it.
type Subtype<'a> = (Node<'a>, Vec<String>);

/// The key that a parent's `discriminator` names. In Swagger 2.0 the keyword is only that key.
fn tag_of<'a>(node: &Node<'a>) -> Option<&'a str> {
    let discriminator = node.json.get("discriminator")?;
    discriminator.get("propertyName").unwrap_or(discriminator).as_str()
}

impl<'a> Reader<'a> {
    /// The union of a parent's subtypes. `None` if `facets` has no parent, or is one of its subtypes.
    pub(super) fn tagged_subtypes(&mut self, facets: &mut Facets<'a>) -> Read<Option<Shape>> {
        let Some((tag, subtypes)) = self.undecided(facets)? else { return Ok(None) };
        let mut branches = Vec::new();
        for (node, mapped) in subtypes {
            let branch = self.inlined(vec![node.fresh()])?;
            let names = match self.values_of(&branch, tag)? {
                Some(own) if own.len() == 1 => own,
                _ => {
                    let stated = node.json.get("x-discriminator-value").and_then(Json::as_str);
                    let own = stated.map_or_else(|| last_key(&node.pointer), str::to_owned);
                    let names = if mapped.is_empty() { vec![own] } else { mapped };
                    let change = format!("{tag:?} must be {}", Json::array(names.clone()));
                    self.tightened(&node.pointer, change);
                    names
                }
            };
            branches.push((names, branch));
        }
        self.tagged(facets, tag, branches).map(Some)
    }

    pub(super) fn report_subtypes_of_root(&mut self, facets: &Facets<'a>) -> Read<()> {
        if let Some((_, subtypes)) = self.undecided(facets)? {
            let names = Json::array(subtypes.iter().map(|(node, _)| last_key(&node.pointer)));
            let change = format!(
                "a module is one struct, so it lacks the keys of the subtypes {names}; import each of those, or a schema that has this one under a key"
            );
            self.tightened(&facets.pointer, change);
        }
        Ok(())
    }

    /// The tag and the subtypes of a parent in `facets` that has none of its subtypes beside it.
    fn undecided(&mut self, facets: &Facets<'a>) -> Read<Option<(&'a str, Vec<Subtype<'a>>)>> {
        for parent in &facets.nodes {
            let Some(tag) = tag_of(parent) else { continue };
            let subtypes = self.subtypes(parent)?;
            let is_chosen = |(node, _): &Subtype<'a>| {
                node.pointer != parent.pointer && facets.includes(&node.pointer)
            };
            if subtypes.is_empty() && !parent.has("oneOf") && !parent.has("anyOf") {
                let change = "its `discriminator`, since no schema extends this one".to_owned();
                self.adjust(&parent.pointer, Difference::Skipped, change);
            } else if !subtypes.is_empty() && !subtypes.iter().any(is_chosen) {
                return Ok(Some((tag, subtypes)));
            }
        }
        Ok(None)
    }

    /// The schemas in a parent's `mapping`, and then every other definition that extends the parent.
    fn subtypes(&mut self, parent: &Node<'a>) -> Read<Vec<Subtype<'a>>> {
        let (mut found, mut places) = (Vec::<Subtype<'a>>::new(), HashMap::new());
        let mut add = |node: Node<'a>, name: Option<&String>| {
            let place = *places.entry(node.pointer.clone()).or_insert(found.len());
            if place == found.len() {
                found.push((node, Vec::new()));
            }
            found[place].1.extend(name.cloned());
        };
        let mapping = parent.json.get("discriminator").and_then(|one| one.get("mapping"));
        for (name, to) in mapping.into_iter().flat_map(Json::members) {
            let to = to.as_str().unwrap_or_default();
            let forms = ["", "#/components/schemas/", "#/definitions/", "#/$defs/"];
            let target = forms
                .iter()
                .find_map(|start| self.schema_at(&format!("{start}{to}"), &parent.pointer));
            let missing = || {
                let pointer =
                    pointer_to(&format!("{}/discriminator/mapping", parent.pointer), name);
                SchemaError::new(pointer, format!("there is no schema {to:?}")).mistake()
            };
            add(target.ok_or_else(missing)?, Some(name));
        }
        let children = self.children();
        let mut seen = HashSet::from([parent.pointer.as_str()]);
        let mut waiting = vec![parent.pointer.as_str()];
        while let Some(pointer) = waiting.pop() {
            for child in children.get(pointer).into_iter().flatten() {
                if seen.insert(&child.pointer) {
                    waiting.push(&child.pointer);
                    add(child.fresh(), None);
                }
            }
        }
        self.schemas += found.len();
        Ok(found)
    }

    fn children(&mut self) -> &HashMap<String, Vec<Node<'a>>> {
        let children = self.children.take().unwrap_or_else(|| {
            let mut children = HashMap::<String, Vec<Node<'a>>>::new();
            // A definition that is only a `$ref` is another name for its target, and no subtype.
            for child in self.references.definitions() {
                let is_alias = !child.has("allOf") && !child.has("properties");
                for base in self.bases(&child).into_iter().filter(|_| !is_alias) {
                    children.entry(base.pointer).or_default().push(child.fresh());
                }
            }
            children
        });
        self.children.insert(children)
    }

    /// Takes the `oneOf` or `anyOf` of each parent that has one of those choices beside it. The choice is made, and
    /// reading it would lead back to the parent.
    pub(super) fn settle_parents(&mut self, facets: &Facets<'a>) {
        for parent in facets.nodes.iter().filter(|node| tag_of(node).is_some()) {
            for keyword in ["oneOf", "anyOf"] {
                let choices = parent.json.get(keyword).into_iter().flat_map(Json::elements);
                let mut targets = choices
                    .filter_map(|choice| choice.get("$ref")?.as_str())
                    .filter_map(|reference| self.schema_at(reference, &parent.pointer));
                if targets
                    .any(|node| node.pointer != parent.pointer && facets.includes(&node.pointer))
                {
                    parent.take(keyword);
                }
            }
        }
    }

    /// Refuses a schema that is among its own bases, or theirs.
    pub(super) fn refuse_own_base(&mut self, node: &Node<'a>) -> Read<()> {
        let (mut seen, mut waiting) = (HashSet::new(), self.bases(node));
        while let Some(base) = waiting.pop() {
            if base.pointer == node.pointer {
                return Err(node.error(ENDLESS).mistake());
            } else if seen.insert(base.pointer.clone()) {
                self.schemas += 1;
                waiting.extend(self.bases(&base));
            }
        }
        Ok(())
    }

    /// The targets of a schema's `$ref`, and of those in its `allOf`.
    fn bases(&mut self, node: &Node<'a>) -> Vec<Node<'a>> {
        let (mut bases, mut parts) = (Vec::new(), vec![node.json]);
        while let Some(part) = parts.pop() {
            parts.extend(part.get("allOf").into_iter().flat_map(Json::elements));
            let reference = part.get("$ref").and_then(Json::as_str);
            bases.extend(reference.and_then(|reference| self.schema_at(reference, &node.pointer)));
        }
        bases
    }

    fn schema_at(&mut self, reference: &str, from: &str) -> Option<Node<'a>> {
        match self.references.follow(reference, from) {
            Ok(Target::Schema(node)) => Some(node),
            _ => None,
        }
    }
}

impl Facets<'_> {
    fn includes(&self, pointer: &str) -> bool {
        self.nodes.iter().any(|node| node.pointer == pointer)
    }
}
