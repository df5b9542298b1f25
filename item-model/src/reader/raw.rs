//! Keeps a schema that no shape can express, rewritten in the part of draft-07 that Ajv's strict mode loads.
//!
//! That mode wants each keyword beside the one type that it is for, and no `type` that the enclosing
//! schema rules out. So each group of keywords becomes a schema of its own, in an `allOf`.

use super::facets::Facets;
use super::node::{Node, Read, SchemaError, pointer_to};
use super::references::Target;
use super::strings::FORMAT_KEYWORDS;
use super::{Difference, Reader};
use crate::{FOREIGN_PREFIX, Json, NamedType, Pattern, Precision, Shape, nearest, reference};

/// Every keyword that constrains a value, apart from the formats.
const KEYWORDS: &str = "$dynamicRef $recursiveRef $ref additionalItems additionalProperties allOf anyOf \
    const contains dependencies dependentRequired dependentSchemas else enum exclusiveMaximum \
    exclusiveMinimum if items maxContains maxItems maxLength maxProperties maximum minContains minItems \
    minLength minProperties minimum multipleOf not nullable oneOf pattern patternProperties prefixItems \
    properties propertyNames required then type unevaluatedItems unevaluatedProperties uniqueItems";

/// The most positions of a tuple. Each allowed length needs a schema of its own.
const MAX_POSITIONS: usize = 32;

impl<'a> Reader<'a> {
    /// A raw value that has to pass all of `nodes`. `reason` says why they have no shape.
    pub(super) fn raw(&mut self, nodes: Vec<Node<'a>>, reason: &SchemaError) -> Read<Shape> {
        let pointer = nodes[0].pointer.clone();
        let name = self.raw_definition(nodes)?;
        let cause = reason.places().next().map_or("", |(_, cause)| cause);
        let change =
            format!("{cause}; it is raw JSON, which validators check and the game does not");
        self.adjust(&pointer, Difference::Raw, change);
        Ok(Shape::Named(name))
    }

    fn raw_definition(&mut self, nodes: Vec<Node<'a>>) -> Read<String> {
        let pointers: Vec<String> = nodes.iter().map(|node| node.pointer.clone()).collect();
        if let Some(name) = self.raw_names.get(&pointers) {
            return Ok(name.clone());
        }
        let (name, before) = (self.references.name_raw(&pointers[0]), self.adjustments.len());
        self.raw_names.insert(pointers, name.clone());
        let schema = all_of(self.portable_list(nodes)?);
        self.keep_adjustments(&name, before);
        self.types
            .insert(name.clone(), NamedType { docs: String::new(), shape: Shape::Foreign(schema) });
        Ok(name)
    }

    /// Takes the unread keywords of a root, which cannot fall back to a raw value, and reports them as not checked.
    pub(super) fn drop_constraints(&mut self, facets: &Facets<'a>) -> Read<()> {
        facets.nodes.iter().try_for_each(|node| self.drop_unread(node))
    }

    fn drop_unread(&mut self, node: &Node<'a>) -> Read<()> {
        while let Some(keyword) = node.unread() {
            let mut known = KEYWORDS.split_whitespace().chain(FORMAT_KEYWORDS);
            if !known.clone().any(|own| own == keyword) {
                let hint =
                    nearest(keyword, &mut known).map(|own| format!("; did you mean `{own}`?"));
                let cause = format!("`{keyword}` is no keyword{}", hint.unwrap_or_default());
                return Err(SchemaError::new(pointer_to(&node.pointer, keyword), cause));
            }
            self.not_checked(&node.pointer, keyword, node.take(keyword));
        }
        Ok(())
    }

    fn portable_list(&mut self, nodes: Vec<Node<'a>>) -> Read<Vec<Json>> {
        nodes.iter().map(|node| self.portable(node)).collect()
    }

    fn portable_child(&mut self, node: &Node<'a>, keyword: &str) -> Read<Option<Json>> {
        node.has(keyword).then(|| self.portable(&node.child(keyword)?)).transpose()
    }

    fn portable(&mut self, node: &Node<'a>) -> Read<Json> {
        if *node.json == false.into() {
            return Ok(nothing());
        }
        self.deeper(&node.pointer, |reader| {
            let mut parts = reader.typed_parts(node)?;
            parts.extend(reader.other_parts(node)?);
            let is_nullable = node.flag("nullable");
            reader.drop_unread(node)?;
            let schema = all_of(parts);
            Ok(if is_nullable { any_of(vec![schema, typed("null", vec![])]) } else { schema })
        })
    }

    /// `type`, and the keywords that are for one type.
    fn typed_parts(&mut self, node: &Node<'a>) -> Read<Vec<Json>> {
        let types = node.types()?;
        let mut string = counts(node, "Length")?;
        string.extend(self.pattern_of(node)?.map(|pattern| ("pattern", pattern.as_str().into())));
        let groups = [
            ("string", string),
            ("number", bounds(node)?),
            ("array", self.array_keywords(node)?),
            ("object", self.object_keywords(node)?),
        ];
        let Some(types) = types else {
            let groups = groups.into_iter().filter(|(_, keywords)| !keywords.is_empty());
            let only_if = |(name, keywords)| when(typed(name, vec![]), typed(name, keywords));
            return Ok(groups.map(only_if).collect());
        };
        let option = |name: &str| {
            let group = groups.iter().find(|(own, _)| *own == name.replace("integer", "number"));
            typed(name, group.map(|(_, keywords)| keywords.clone()).unwrap_or_default())
        };
        Ok(vec![any_of(types.into_iter().map(option).collect())])
    }

    fn array_keywords(&mut self, node: &Node<'a>) -> Read<Keywords> {
        let mut keywords = counts(node, "Items")?;
        keywords.extend(node.flag("uniqueItems").then(|| ("uniqueItems", true.into())));
        // With a minimum of 0, all that is left of `contains` is a maximum, which draft-07 lacks.
        let contains = self.portable_child(node, "contains")?;
        let contains = contains.filter(|_| !node.take_if("minContains", &Json::integer(0)));
        keywords.extend(contains.map(|schema| ("contains", schema)));

        let Some((listed, rest)) = node.tuple_keywords() else {
            node.take("additionalItems");
            keywords.extend(self.portable_child(node, "items")?.map(|schema| ("items", schema)));
            return Ok(keywords);
        };
        let positions = self.portable_list(node.list(listed)?)?;
        if positions.len() > MAX_POSITIONS {
            return Err(node.wrong(listed, &format!("at most {MAX_POSITIONS} schemas")));
        }
        let of_length = |count: usize| {
            let items = (count > 0).then(|| ("items", Json::array(positions[..count].to_vec())));
            let ends = [("minItems", count.into()), ("maxItems", count.into())];
            typed("array", items.into_iter().chain(ends).collect())
        };
        let mut lengths: Vec<Json> = (0..=positions.len()).map(of_length).collect();
        let rest = self.portable_child(node, rest)?.unwrap_or(Json::object([]));
        if rest != nothing() && node.count("maxItems")?.is_none_or(|max| max > positions.len()) {
            let count = positions.len();
            let change = format!("with over {count} elements, any can be of any position's type");
            self.loosened(&node.pointer, change);
            let items = any_of(positions.into_iter().chain([rest]).collect());
            lengths.push(typed("array", vec![("minItems", (count + 1).into()), ("items", items)]));
        }
        keywords.push(("anyOf", Json::Array(lengths)));
        Ok(keywords)
    }

    fn object_keywords(&mut self, node: &Node<'a>) -> Read<Keywords> {
        let mut keywords = counts(node, "Properties")?;
        let (mut named, mut patterns) = (Json::object([]), Json::object([]));
        for (source, inner) in node.children("patternProperties")? {
            let pattern = Pattern::new(source).map_err(|cause| inner.error(cause))?;
            let others = patterns.remove(pattern.as_str());
            let all = others.into_iter().chain([self.portable(&inner)?]).collect();
            patterns.set(pattern.as_str(), all_of(all));
        }
        // Ajv refuses a property that a pattern also matches, so beside patterns each property becomes a pattern.
        let has_patterns = !patterns.members().is_empty();
        for (key, inner) in node.children("properties")? {
            let schema = self.portable(&inner)?;
            match has_patterns {
                true => patterns.set(&format!("^(?:{})$", escaped(key)), schema),
                false => named.set(key, schema),
            }
        }
        let required = node.strings("required")?;
        if required.iter().any(|key| named.get(key).is_none()) {
            keywords.push(("allOf", Json::array([having(&required)])));
        } else if !required.is_empty() {
            keywords.push(("required", Json::array(required)));
        }
        let lists = [("properties", named), ("patternProperties", patterns)];
        keywords.extend(lists.into_iter().filter(|(_, all)| !all.members().is_empty()));

        let applies_others = ["$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas"];
        let is_alone =
            !node.has("additionalProperties") && !applies_others.iter().any(|k| node.has(k));
        let rest = if is_alone { "unevaluatedProperties" } else { "additionalProperties" };
        keywords
            .extend(self.portable_child(node, rest)?.map(|rest| ("additionalProperties", rest)));
        if node.has("propertyNames") {
            // Behind a `$ref`, Ajv does not mind a `type` that no key can have.
            let names = self.raw_definition(vec![node.child("propertyNames")?])?;
            keywords.push(("propertyNames", Json::object([("$ref", reference(&names).into())])));
        }
        Ok(keywords)
    }

    /// The keywords that are for any type, and those that apply other schemas to the same value.
    fn other_parts(&mut self, node: &Node<'a>) -> Read<Vec<Json>> {
        let mut parts = Vec::from_iter(self.raw_reference(node)?);
        parts.extend(node.take("const").map(|value| Json::object([("const", value.clone())])));
        parts.extend(node.listed_values()?.map(|values| match values {
            [] => nothing(),
            _ => Json::object([("enum", Json::Array(values.to_vec()))]),
        }));
        parts.extend(self.portable_list(node.list("allOf")?)?);
        for keyword in ["anyOf", "oneOf"].into_iter().filter(|keyword| node.has(keyword)) {
            let options = self.portable_list(node.list(keyword)?)?;
            parts.push(Json::object([(keyword, Json::Array(options))]));
        }
        parts.extend(
            self.portable_child(node, "not")?.map(|schema| Json::object([("not", schema)])),
        );

        let mut condition = Json::object([]);
        for keyword in ["if", "then", "else"] {
            if let Some(schema) = self.portable_child(node, keyword)? {
                condition.set(keyword, schema);
            }
        }
        parts.extend((node.has("if") && condition.members().len() > 1).then_some(condition));

        for keyword in ["dependencies", "dependentRequired", "dependentSchemas"] {
            let Some(needs) = node.has(keyword).then(|| node.child(keyword)).transpose()? else {
                continue;
            };
            for (key, need) in needs.json.members() {
                let then = match need {
                    Json::Array(_) => having(&needs.strings(key)?),
                    _ => self.portable(&needs.child(key)?)?,
                };
                parts.push(when(having(&[key]), then));
            }
        }
        Ok(parts)
    }

    fn raw_reference(&mut self, node: &Node<'a>) -> Read<Option<Json>> {
        // An unread copy lets `enter` report the keywords beside the `$ref`.
        let target = self.enter(&node.fresh())?;
        node.take("$ref");
        let name = match target {
            None => return Ok(None),
            Some(Target::Primitive(primitive)) => return Ok(Some(primitive.schema())),
            Some(Target::Schema(inner)) if inner.pointer.contains(FOREIGN_PREFIX) => {
                match self.references.shape_of(Target::Schema(inner.fresh())) {
                    Shape::Named(name) if name.starts_with(FOREIGN_PREFIX) => name,
                    _ => self.raw_definition(vec![inner])?,
                }
            }
            Some(Target::Schema(inner)) => self.raw_definition(vec![inner])?,
        };
        Ok(Some(Json::object([("$ref", reference(&name).into())])))
    }
}

type Keywords = Vec<(&'static str, Json)>;

fn counts(node: &Node<'_>, unit: &str) -> Read<Keywords> {
    let mut keywords = Keywords::new();
    let is_count = |keyword: &&str| matches!(keyword.strip_suffix(unit), Some("min" | "max"));
    for keyword in KEYWORDS.split_whitespace().filter(is_count) {
        keywords.extend(node.count(keyword)?.map(|count| (keyword, count.into())));
    }
    Ok(keywords)
}

fn bounds(node: &Node<'_>) -> Read<Keywords> {
    if node.number("multipleOf")?.is_some_and(|step| Precision::Double.parse(step) <= 0.0) {
        return Err(node.wrong("multipleOf", "a number above 0"));
    }
    let mut keywords = Keywords::new();
    let mut copy = |to, from| {
        node.number(from)
            .map(|text| keywords.extend(text.map(|text| (to, Json::Number(text.into())))))
    };
    copy("multipleOf", "multipleOf")?;
    for (plain, exclusive) in [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")] {
        // In draft-04, the exclusive keyword is a boolean that modifies the plain one.
        if matches!(node.json.get(exclusive), Some(Json::Bool(_))) {
            copy(if node.flag(exclusive) { exclusive } else { plain }, plain)?;
        } else {
            copy(plain, plain).and_then(|()| copy(exclusive, exclusive))?;
        }
    }
    Ok(keywords)
}

fn typed(name: &str, keywords: Keywords) -> Json {
    Json::object([("type", name.into())].into_iter().chain(keywords))
}

fn nothing() -> Json {
    Json::object([("not", Json::object([]))])
}

fn when(condition: Json, then: Json) -> Json {
    Json::object([("if", condition), ("then", then)])
}

/// A schema that requires these keys. Ajv wants each of them in `properties` as well.
fn having(keys: &[&str]) -> Json {
    let mut named = Json::object([]);
    keys.iter().for_each(|key| named.set(key, Json::object([])));
    let required = Json::array(named.members().iter().map(|(key, _)| key.as_str()));
    typed("object", vec![("properties", named), ("required", required)])
}

fn all_of(mut parts: Vec<Json>) -> Json {
    match parts.len() {
        0 => Json::object([]),
        1 => parts.remove(0),
        _ => Json::object([("allOf", Json::Array(parts))]),
    }
}

fn any_of(mut options: Vec<Json>) -> Json {
    match options.len() {
        0 => nothing(),
        1 => options.remove(0),
        _ => Json::object([("anyOf", Json::Array(options))]),
    }
}

fn escaped(key: &str) -> String {
    let is_special = |character: &char| r"^$\.*+?()[]{}|".contains(*character);
    key.chars().flat_map(|one| is_special(&one).then_some('\\').into_iter().chain([one])).collect()
}
