//! Unions of objects that are told apart by the value of one key.

use std::collections::BTreeSet;

use super::Reader;
use super::facets::Facets;
use super::node::{Node, Read};
use super::objects::Kind;
use super::references::last_key;
use crate::{Json, Shape, Union};

/// The values that a branch allows for the tag, and its schemas.
type Branch<'a> = (Vec<String>, Facets<'a>);

impl<'a> Reader<'a> {
    /// A `oneOf` or `anyOf` whose branches each fix one key, or which has OpenAPI's `discriminator`.
    pub(super) fn tagged_choice(
        &mut self,
        facets: &mut Facets<'a>,
        choices: &[Node<'a>],
    ) -> Read<Option<Shape>> {
        let mut branches = Vec::new();
        for choice in choices {
            branches.push(self.inlined(vec![choice.fresh()])?);
        }
        let discriminator = facets.nodes.iter().find_map(|node| node.json.get("discriminator"));
        let declared = discriminator.and_then(|one| one.get("propertyName")?.as_str());
        let keys = branches.first().into_iter().flat_map(|first| first.having("properties"));
        let keys = keys.filter_map(|node| node.json.get("properties")).flat_map(Json::members);
        let keys: Vec<&str> = declared.into_iter().chain(keys.map(|(key, _)| &**key)).collect();

        for tag in keys {
            let mut names = Vec::new();
            for (branch, choice) in branches.iter().zip(choices) {
                let mapped = discriminator.filter(|_| declared == Some(tag));
                let own =
                    self.values_of(branch, tag)?.filter(|own| own.len() == 1 || mapped.is_none());
                let own = match (own, mapped.and_then(|one| mapped_names(one, choice))) {
                    (None, Some(mapped)) => {
                        let change = format!("{tag:?} must be {}", Json::array(mapped.clone()));
                        self.tightened(&choice.pointer, change);
                        Some(mapped)
                    }
                    (own, _) => own,
                };
                let Some(own) = own else { break };
                names.push(own);
            }
            let different: BTreeSet<&String> = names.iter().flatten().collect();
            if names.len() == branches.len() && different.len() == names.iter().flatten().count() {
                return self
                    .tagged(facets, tag, names.into_iter().zip(branches).collect())
                    .map(Some);
            }
        }
        Ok(None)
    }

    /// An `if` for each value of one key, which is how a union is exported.
    pub(super) fn tagged_cases(&mut self, facets: &mut Facets<'a>) -> Read<Option<Shape>> {
        let is_case =
            |node: &&Node<'a>| node.is_unread("if") && node.has("then") && !node.has("else");
        let cases: Vec<Node<'a>> = facets.nodes.iter().filter(is_case).cloned().collect();
        let tests: Option<Vec<_>> = cases.iter().map(|case| tested(case.json.get("if")?)).collect();
        let Some(tests @ [(tag, _), ..]) = tests.as_deref() else { return Ok(None) };
        let names: BTreeSet<&str> = tests.iter().map(|(_, name)| *name).collect();
        let allowed = self.values_of(facets, tag)?.unwrap_or_default();
        if tests.iter().any(|(own, _)| own != tag)
            || names.len() < tests.len()
            || names != allowed.iter().map(String::as_str).collect()
        {
            return Ok(None);
        }
        let mut branches = Vec::new();
        for (node, (_, name)) in facets.nodes.iter().filter(is_case).zip(tests) {
            node.take("if");
            branches.push((vec![(*name).to_owned()], self.inlined(vec![node.child("then")?])?));
        }
        self.tagged(facets, tag, branches).map(Some)
    }

    pub(super) fn inlined(&mut self, nodes: Vec<Node<'a>>) -> Read<Facets<'a>> {
        let mut facets = self.facets(nodes)?;
        self.inline(&mut facets).map(|()| facets)
    }

    /// The strings that an object's `key` is limited to.
    pub(super) fn values_of(
        &mut self,
        object: &Facets<'a>,
        key: &str,
    ) -> Read<Option<Vec<String>>> {
        let mut nodes = Vec::new();
        for node in &object.nodes {
            let all = node.fresh().children("properties")?.into_iter();
            nodes.extend(all.filter(|(own, _)| *own == key).map(|(_, node)| node));
        }
        if nodes.is_empty() {
            return Ok(None);
        }
        let values = self.inlined(nodes)?.values()?.filter(|values| !values.is_empty());
        Ok(values.and_then(|all| all.iter().map(|one| one.as_str().map(str::to_owned)).collect()))
    }

    /// Builds the union. Each branch also has to pass the unread keywords of `facets`.
    pub(super) fn tagged(
        &mut self,
        facets: &mut Facets<'a>,
        tag: &str,
        branches: Vec<Branch<'a>>,
    ) -> Read<Shape> {
        let (shared, mut variants) = (std::mem::take(&mut facets.nodes), Vec::new());
        for (names, mut branch) in branches {
            self.schemas += shared.len();
            // A branch that extends its parent has the parent's schemas already, with nothing read.
            let inherited: Vec<Node<'a>> = branch
                .nodes
                .extract_if(.., |own| shared.iter().any(|node| node.pointer == own.pointer))
                .collect();
            let docs = branch.docs();
            let applies = |node: &&Node<'a>| {
                node.unread().is_some() || inherited.iter().any(|own| own.pointer == node.pointer)
            };
            branch.nodes.splice(..0, shared.iter().filter(applies).cloned());
            match branch.types()? {
                None => self.tightened(&branch.pointer, "there is no `type`; it must be an object"),
                Some(types) if types == ["object"] => {}
                Some(_) => return Err(branch.cannot_hold("type", "each variant is an object")),
            }
            let kind = Kind::Variant(tag);
            let shape = self.deeper(&facets.pointer, |reader| reader.structure(&branch, kind))?;
            branch.finish()?;
            let Shape::Struct(fields) = shape else { unreachable!("it was read as one") };
            variants.extend(names.into_iter().map(|name| (name, docs.clone(), fields.clone())));
        }
        Ok(Shape::Union(Union::new(tag, variants.into_iter())))
    }
}

/// The key and the string that an `if` asks for, if it asks for nothing else.
fn tested(condition: &Json) -> Option<(&str, &str)> {
    let [(tag, schema)] = condition.get("properties")?.members() else { return None };
    let [(keyword, name)] = schema.members() else { return None };
    let is_plain = |(keyword, value): &(String, Json)| match keyword.as_str() {
        "type" => *value == "object".into(),
        "required" => *value == Json::array([tag.as_str()]),
        other => other == "properties",
    };
    (keyword == "const" && condition.members().iter().all(is_plain))
        .then_some((tag, name.as_str()?))
}

/// The names that a `discriminator` gives a branch: those in its `mapping`, or that of the definition.
fn mapped_names(discriminator: &Json, choice: &Node<'_>) -> Option<Vec<String>> {
    let reference = choice.json.get("$ref")?.as_str()?;
    let own = last_key(reference);
    let mapping = discriminator.get("mapping").map_or(&[][..], Json::members).iter();
    let mapped =
        mapping.filter(|(_, to)| to.as_str().is_some_and(|to| to == reference || to == own));
    let names: Vec<String> = mapped.map(|(name, _)| name.clone()).collect();
    Some(if names.is_empty() { vec![own] } else { names })
}
