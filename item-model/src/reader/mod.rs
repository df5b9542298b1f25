//! Reads a JSON Schema, of any draft from 04 to 2020-12, into shapes. On an exported file it is the
//! inverse of `SchemaWriter`.
//!
//! Each keyword is read into the shape, is an annotation, or is an error. Wherever the shape admits
//! other values than the schema, there is an [`Adjustment`].

mod facets;
mod lists;
mod maps;
mod migration;
mod node;
mod numbers;
mod objects;
mod references;
mod settle;
mod soundness;
mod unions;

use std::collections::BTreeMap;
use std::fmt;

use crate::{
    FOREIGN_PREFIX, Json, Layout, MAX_DEPTH, NO_NUL_PATTERN, NamedType, Shape, foreign_references,
    reference,
};

use self::facets::Facets;
pub use self::migration::read_steps;
pub use self::node::SchemaError;
use self::node::{Node, Read};
use self::references::{References, Target};

/// Bounds the recursion of whatever follows references.
const MAX_TYPES: usize = 1000;
/// Bounds the work on a file whose `allOf`s and `$ref`s multiply.
const MAX_SCHEMAS: usize = 100_000;

/// A place where a shape admits other values than the schema that it was read from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Adjustment {
    /// The place, as a JSON Pointer.
    pub pointer: String,
    /// Whether the shape admits more.
    pub is_looser: bool,
    /// What differs, in words.
    pub change: String,
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.is_looser { "loosened" } else { "tightened" };
        let place = if self.pointer.is_empty() { "the root" } else { &self.pointer };
        write!(f, "{verb} {place}: {}", self.change)
    }
}

/// Reads the schema of the type `name` at one version. A foreign schema in it is not compiled.
pub fn read_schema(
    json: &Json,
    name: &str,
    version: u8,
) -> Result<(Layout, Vec<Adjustment>), SchemaError> {
    let mut reader = Reader {
        references: References::new(json, name),
        adjustments: Vec::new(),
        errors: Vec::new(),
        depth: 0,
        schemas: 0,
    };
    let types = reader.types(json, name, version);
    let types = SchemaError::gather(reader.errors, types)?;

    let mut layout = Layout { root: Shape::Named(name.to_owned()), types };
    let error = |(name, cause): (String, String)| {
        SchemaError::new(reader.references.pointer_of(&name), cause)
    };
    soundness::check_cycles(&layout).map_err(error)?;
    settle::simplify(&mut layout);
    soundness::check(&layout, name).map_err(error)?;
    settle::complete_defaults(&mut layout).map_err(error)?;
    settle::name_parts(&mut layout);
    if layout.types.len() > MAX_TYPES {
        return Err(too_many_types());
    }
    reader.adjustments.sort();
    reader.adjustments.dedup();
    Ok((layout, reader.adjustments))
}

fn too_many_types() -> SchemaError {
    SchemaError::new("", format!("more types than the limit of {MAX_TYPES}"))
}

struct Reader<'a> {
    references: References<'a>,
    adjustments: Vec<Adjustment>,
    /// Those that reading went on after, so that one run reports them all.
    errors: Vec<SchemaError>,
    depth: usize,
    schemas: usize,
}

impl<'a> Reader<'a> {
    fn types(
        &mut self,
        json: &'a Json,
        name: &str,
        version: u8,
    ) -> Read<BTreeMap<String, NamedType>> {
        let own = self.root(Node::new(json, String::new())?, version)?;
        let mut types = BTreeMap::new();
        while let Some((wanted, node)) = self.references.next_wanted() {
            if types.len() == MAX_TYPES {
                return Err(too_many_types());
            }
            let named = self.definition(&wanted, node);
            types.extend(self.recover(named)?.map(|named| (wanted, named)));
        }
        // A type that contains itself is there twice, the second time without its version.
        if types.get(name).is_some_and(|inner| inner.shape != own.shape) {
            let cause = format!("this is also named {name}, so it must have the root's keys");
            return Err(SchemaError::new(self.references.namesake_of_root(), cause));
        }
        types.insert(name.to_owned(), own);
        Ok(types)
    }

    fn root(&mut self, node: Node<'a>, version: u8) -> Read<NamedType> {
        let mut facets = Facets::at(&node.pointer);
        self.add(&mut facets, node)?;
        if let Some(target) = facets.only_reference() {
            self.references.stands_for_root(target);
        }
        self.inline(&mut facets)?;
        let docs = facets.nodes.iter().map(Node::docs).find(|docs| !docs.is_empty());
        if facets.types()?.is_some_and(|types| types != ["object"]) || !facets.is_struct() {
            return Err(facets.error("a module or fragment must be an object with `properties`"));
        }
        let shape = self.structure(&facets, Some(version))?;
        facets.finish()?;
        Ok(NamedType { docs: docs.unwrap_or_default(), shape })
    }

    fn definition(&mut self, name: &str, node: Node<'a>) -> Read<NamedType> {
        if !name.starts_with(FOREIGN_PREFIX) {
            return Ok(NamedType { docs: node.docs(), shape: self.shape(vec![node])? });
        }
        for inner in foreign_references(node.json) {
            match self.references.follow(&reference(&inner)) {
                Ok(target @ Target::Schema(_)) if inner.starts_with(FOREIGN_PREFIX) => {
                    self.references.shape_of(target);
                }
                _ => {
                    return Err(
                        node.error(format!("refers to {inner}, which is no foreign definition"))
                    );
                }
            }
        }
        Ok(NamedType { docs: String::new(), shape: Shape::Foreign(node.json.clone()) })
    }

    /// Keeps a error for the report, unless there is no going on.
    fn recover<T>(&mut self, result: Read<T>) -> Read<Option<T>> {
        match result {
            Err(error) if self.schemas <= MAX_SCHEMAS => {
                self.errors.push(error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn tightened(&mut self, pointer: &str, change: impl Into<String>) {
        self.adjustments.push(Adjustment {
            pointer: pointer.to_owned(),
            is_looser: false,
            change: change.into(),
        });
    }

    fn loosened(&mut self, pointer: &str, change: impl Into<String>) {
        self.adjustments.push(Adjustment {
            pointer: pointer.to_owned(),
            is_looser: true,
            change: change.into(),
        });
    }

    /// The shape of the values that pass all of `nodes`, of which there is at least one.
    fn shape(&mut self, nodes: Vec<Node<'a>>) -> Read<Shape> {
        let facets = self.facets(nodes)?;
        self.shape_of(facets)
    }

    fn facets(&mut self, nodes: Vec<Node<'a>>) -> Read<Facets<'a>> {
        let mut facets = Facets::at(&nodes[0].pointer);
        nodes.into_iter().try_for_each(|node| self.add(&mut facets, node))?;
        Ok(facets)
    }

    fn shape_of(&mut self, mut facets: Facets<'a>) -> Read<Shape> {
        if self.depth == MAX_DEPTH {
            // The same cause lies behind every other branch of it.
            self.schemas = usize::MAX / 2;
            return Err(facets.error(format!("this expands deeper than the limit of {MAX_DEPTH} levels; a `$ref` that recurs can have nothing but annotations beside it")));
        }
        self.depth += 1;
        let shape = self.nullable(&mut facets);
        self.depth -= 1;
        let shape = shape?;
        facets.finish()?;
        Ok(shape)
    }

    /// The shape of the values other than `null`, with no union or reference left in `facets`.
    fn plain(&mut self, facets: &Facets<'a>) -> Read<Shape> {
        let name = match facets.types()?.as_deref() {
            Some([name]) => *name,
            Some([]) => {
                return Err(facets.wrong("type", "a type that some value other than null has"));
            }
            Some(_) => return Err(facets.wrong("type", "one type, alone or with \"null\"")),
            None => self.implied_type(facets)?,
        };
        match (name, &facets.primitive) {
            ("integer", None) => self.integer(facets),
            ("number", _) => self.number(facets),
            ("string", Some(text @ Shape::Text(_))) => Ok(text.clone()),
            (_, Some(_)) => Err(facets.wrong("type", "the type of the library's definition")),
            ("boolean", _) if facets.values()?.is_some_and(|values| values.len() < 2) => {
                Err(facets.cannot_hold(facets.keyword_of_values(), "a boolean is true or false"))
            }
            ("boolean", _) => Ok(Shape::Bool),
            ("string", _) => string(facets),
            ("array", _) => self.list(facets),
            _ => self.object(facets),
        }
    }

    fn implied_type(&mut self, facets: &Facets<'a>) -> Read<&'static str> {
        let values = facets.values()?.unwrap_or_default();
        let all =
            |is: fn(&Json) -> bool| !values.is_empty() && values.iter().all(|value| is(value));
        let name = match &facets.primitive {
            Some(Shape::Text(_)) => return Ok("string"),
            Some(_) => return Ok("number"),
            None if all(|value| value.as_str().is_some()) => return Ok("string"),
            None if all(|value| value.as_integer().is_some()) => return Ok("integer"),
            None if all(|value| matches!(value, Json::Number(_))) => return Ok("number"),
            None if all(|value| matches!(value, Json::Bool(_))) => return Ok("boolean"),
            None if !values.is_empty() => {
                return Err(facets.cannot_hold(
                    facets.keyword_of_values(),
                    "the values must all be strings, or all integers",
                ));
            }
            None if facets.has("properties") || facets.has("additionalProperties") => "object",
            None if facets.has("items") || facets.has("prefixItems") => "array",
            None if facets.pointer.ends_with("/propertyNames") => return Ok("string"),
            None => {
                facets.finish()?;
                return Err(facets.error("this allows any value, and a field needs a `type`"));
            }
        };
        self.tightened(&facets.pointer, format!("there is no `type`; it must be an {name}"));
        Ok(name)
    }
}

fn string(facets: &Facets<'_>) -> Read<Shape> {
    for node in &facets.nodes {
        node.take_if("pattern", &NO_NUL_PATTERN.into());
    }
    let length = facets.length("Length")?;
    let Some(values) = facets.values()? else { return Ok(Shape::String(length)) };
    let names = values.iter().filter_map(|value| value.as_str());
    unions::names(facets, names.filter(|name| length.contains(name.chars().count())))
}
