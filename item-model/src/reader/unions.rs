//! The ways to say "or null", and enums.

use std::collections::{HashMap, HashSet};

use crate::{Among, Integers, Json, Primitive, Shape, Variant, pascal_case};

use super::Reader;
use super::facets::Facets;
use super::node::{Node, Read};
use super::numbers::enumerated;
use super::references::Target;

const UNION: &str = "its alternatives can be null with one other, names, integers, or objects that one key tells apart";

/// A choice between schemas.
struct Union<'a> {
    keyword: &'static str,
    /// How many of them allow only null.
    nulls: usize,
    others: Vec<Node<'a>>,
}

impl<'a> Reader<'a> {
    pub(super) fn nullable(&mut self, facets: &mut Facets<'a>) -> Read<Shape> {
        // Whether null is allowed outright, as by OpenAPI's `nullable`. Otherwise every schema has to allow it.
        let mut is_marked = false;
        // Whether any schema has a verdict on null, and whether none forbids it.
        let (mut says_null, mut admits_null) = (false, true);
        let mut alternatives = Vec::new();
        let shape = loop {
            is_marked |= facets.nodes.iter().filter(|node| node.flag("nullable")).count() > 0;
            self.drop_repeated_type(facets)?;
            if let Some(target) = facets.only_reference() {
                if matches!(target, Target::Primitive(Primitive::IntegerKey(_)))
                    && !facets.pointer.ends_with("/propertyNames")
                {
                    return Err(facets.error("this definition is only for `propertyNames`"));
                }
                break self.references.shape_of(facets.references.remove(0));
            }
            self.inline(facets)?;
            is_marked |= facets.nodes.iter().filter(|node| node.flag("nullable")).count() > 0;
            admits_null &= facets.primitive.is_none();
            for verdict in facets
                .nodes
                .iter()
                .filter(|node| !alternatives.contains(&node.pointer))
                .filter_map(verdict_on_null)
            {
                (says_null, admits_null) = (true, admits_null && verdict);
            }
            if let Some(shape) = self.tagged_cases(facets)? {
                break shape;
            }
            let Some(mut union) = take_union(facets)? else {
                match self.tagged_subtypes(facets)? {
                    Some(shape) => break shape,
                    None => break self.plain(facets)?,
                }
            };
            self.prefer_decimal_text(&facets.pointer, &mut union.others);
            if union.keyword == "oneOf" && union.nulls > 0 {
                self.report_second_null(&facets.pointer, &union)?;
            }
            if union.others.len() != 1 {
                (says_null, admits_null) = (true, admits_null && union.nulls > 0);
                match self.tagged_choice(facets, &union.others)? {
                    Some(shape) => break shape,
                    None => break self.variants(facets, union)?,
                }
            }
            let first = facets.nodes.len();
            self.add(facets, union.others.remove(0))?;
            if union.nulls > 0 {
                // Null passes through the null branch, whatever this branch says.
                is_marked |= admits_null;
                alternatives.extend(facets.nodes[first..].iter().map(|node| node.pointer.clone()));
            }
        };
        Ok(if is_marked || says_null && admits_null { Shape::Option(shape.into()) } else { shape })
    }

    /// Reports a `oneOf` in which two branches allow null: the schema refuses null, and the shape allows it.
    fn report_second_null(&mut self, pointer: &str, union: &Union<'a>) -> Read<()> {
        let mut is_twice = union.nulls > 1;
        for other in &union.others {
            let branch = self.inlined(vec![other.fresh()])?;
            let says_null = |node: &Node<'a>| {
                let inner =
                    ["anyOf", "oneOf"].iter().flat_map(|keyword| node.list(keyword)).flatten();
                node.flag("nullable")
                    || inner.chain([node.fresh()]).any(|one| verdict_on_null(&one) == Some(true))
            };
            is_twice |= branch.nodes.iter().any(says_null)
                || branch.references.is_empty()
                    && branch.nodes.iter().all(|node| node.unread().is_none())
                    && branch.primitive.is_none();
        }
        if is_twice {
            self.loosened(pointer, "it may be null, though two branches of its `oneOf` take that");
        }
        Ok(())
    }

    fn variants(&mut self, facets: &Facets<'a>, union: Union<'a>) -> Read<Shape> {
        let types = facets.types()?;
        let (mut variants, mut integers) = (Vec::new(), Vec::new());
        for node in union.others {
            let title = node.json.get("title").and_then(Json::as_str).map(pascal_case);
            let branch = self.inlined(vec![node])?;
            let docs = branch.docs();
            let documented = |variant: Variant| Variant {
                docs: if variant.docs.is_empty() { docs.clone() } else { variant.docs },
                ..variant
            };
            let keys: usize = branch
                .having("properties")
                .filter_map(|node| node.json.get("properties"))
                .map(|keys| keys.members().len())
                .sum();
            if keys > 1 && !branch.has("maxProperties") {
                return Err(facets.cannot_hold(union.keyword, UNION));
            }
            match self.typed(branch)? {
                Shape::Enum(mut only) if only.len() == 1 => {
                    variants.extend(only.pop().map(documented).map(unnumbered))
                }
                Shape::Integer(range)
                    if types.as_ref().is_none_or(|types| *types == ["integer"]) =>
                {
                    integers.push((range, title, docs.clone()))
                }
                Shape::Enum(several) => variants.extend(several.into_iter().map(unnumbered)),
                Shape::Struct(mut fields) if fields.len() == 1 && fields[0].is_required() => {
                    let field = fields.remove(0);
                    variants.push(documented(Variant::new(
                        field.key,
                        field.docs,
                        Some(field.shape),
                    )));
                }
                _ => return Err(facets.cannot_hold(union.keyword, UNION)),
            }
        }
        if !integers.is_empty() {
            let joined = self
                .joined(&facets.pointer, union.keyword, integers)
                .filter(|_| variants.is_empty());
            return joined
                .map(Shape::Integer)
                .ok_or_else(|| facets.cannot_hold(union.keyword, UNION));
        }
        let kind = |variant: &Variant| if variant.data.is_some() { "object" } else { "string" };
        variants
            .retain(|variant| types.as_ref().is_none_or(|types| types.contains(&kind(variant))));
        variants.sort_by_key(|variant| variant.data.is_some());
        Ok(Shape::Enum(variants))
    }

    /// Joins alternatives, each with its title and docs, into one range or an enum of single values.
    fn joined(
        &mut self,
        pointer: &str,
        keyword: &str,
        mut parts: Vec<(Integers, Option<String>, String)>,
    ) -> Option<Integers> {
        parts.sort_by_key(|(range, ..)| *range.start());
        let (min, max) = (*parts[0].0.start(), parts.iter().map(|(range, ..)| *range.end()).max()?);
        if parts.iter().any(|(range, ..)| range.among != Among::All)
            || min < 0 && max > i64::MAX.into()
        {
            return None;
        }
        if keyword == "oneOf" && parts.windows(2).any(|pair| pair[1].0.start() <= pair[0].0.end()) {
            self.loosened(pointer, "it may be a number that two branches of its `oneOf` take");
        }
        let join = |end: i128, (next, ..): &(Integers, _, _)| {
            (*next.start() <= end + 1).then_some(end.max(*next.end()))
        };
        if parts.iter().try_fold(min, join).is_some() {
            return Some((min..=max).into());
        }
        parts.dedup_by(|a, b| a.0 == b.0);
        let single = |(range, name, docs): (Integers, _, _)| {
            (range.start() == range.end()).then(|| (*range.start(), name, docs))
        };
        enumerated(parts.into_iter().map(single).collect::<Option<_>>()?, false)
    }
}

fn unnumbered(variant: Variant) -> Variant {
    Variant { number: None, ..variant }
}

/// An enum of these names. `enum` has no room for docs and numbers, so an exported schema has them in `definitions`.
pub(super) fn names<'n>(facets: &Facets<'_>, names: impl Iterator<Item = &'n str>) -> Read<Shape> {
    let mut notes = HashMap::new();
    for node in facets.having("enum") {
        notes.extend(node.children("definitions")?);
    }
    let variant = |name: &str| {
        let note = notes.get(name);
        let number = note.and_then(|note| note.json.get("const")?.as_integer()?.try_into().ok());
        Variant { number, ..Variant::new(name, note.map(Node::docs).unwrap_or_default(), None) }
    };
    let variants: Vec<Variant> = names.map(variant).collect();
    let numbers: HashSet<i64> = variants.iter().filter_map(|variant| variant.number).collect();
    Ok(Shape::Enum(match numbers.len() == variants.len() {
        true => variants,
        false => variants.into_iter().map(unnumbered).collect(),
    }))
}

/// Whether `type`, `enum` and `const` let null through. `None` if there is none of them.
fn verdict_on_null(node: &Node<'_>) -> Option<bool> {
    let allows = |keyword, null: Json| {
        node.json
            .get(keyword)
            .map(|value| *value == null || keyword != "const" && value.elements().contains(&null))
    };
    let verdicts =
        [allows("type", "null".into()), allows("enum", Json::Null), allows("const", Json::Null)];
    verdicts.into_iter().flatten().reduce(|a, b| a && b)
}

fn is_only_null(node: &Node<'_>) -> bool {
    let is = |keyword, null: Json| {
        node.json
            .get(keyword)
            .is_some_and(|value| *value == null || keyword != "const" && value.elements() == [null])
    };
    is("type", "null".into()) || is("enum", Json::Null) || is("const", Json::Null)
}

fn take_union<'a>(facets: &Facets<'a>) -> Read<Option<Union<'a>>> {
    let is = |name: &str| Json::object([("type", name.into())]);
    for node in &facets.nodes {
        if node.is_unread("if") && node.take_if("if", &is("null")) {
            return Ok(Some(Union { keyword: "if", nulls: 1, others: vec![node.child("else")?] }));
        }
        if node.is_unread("if") && node.take_if("if", &is("string")) {
            let others = vec![node.child("then")?, node.child("else")?];
            let has_type =
                |node: &Node<'_>, name: &str| node.json.get("type") == Some(&name.into());
            if !has_type(&others[0], "string") || !has_type(&others[1], "object") {
                return Err(facets.cannot_hold("if", UNION));
            }
            return Ok(Some(Union { keyword: "if", nulls: 0, others }));
        }
        if let Some(keyword) =
            ["anyOf", "oneOf"].into_iter().find(|keyword| node.is_unread(keyword))
        {
            let (nulls, mut others): (Vec<_>, Vec<_>) =
                node.list(keyword)?.into_iter().partition(is_only_null);
            if let Some(null) =
                nulls.iter().find(|null| verdict_on_null(null) == Some(false) || null.has("not"))
            {
                return Err(null.error("this allows no value, not even null"));
            }
            // This is how some tools say `undefined`.
            let nothing = Json::object([("not", Json::object([]))]);
            others.retain(|other| *other.json != nothing);
            if keyword == "anyOf" {
                others.dedup_by(|a, b| a.json == b.json);
            }
            return Ok(Some(Union { keyword, nulls: nulls.len(), others }));
        }
    }
    Ok(None)
}
