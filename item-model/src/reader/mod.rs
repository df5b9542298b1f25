//! Reads a JSON Schema, of any draft from 04 to 2020-12, into shapes. On an exported file it is the
//! inverse of `SchemaWriter`.
//!
//! Each keyword is read into a shape, is kept in the schema of a raw value, is an annotation, or is an
//! error. Wherever the result admits other values than the schema, there is an [`Adjustment`].

mod adjustment;
mod facets;
mod inheritance;
mod lists;
mod maps;
mod migration;
mod node;
mod numbers;
mod objects;
mod raw;
mod references;
mod settle;
mod soundness;
mod strings;
mod tagged;
mod unions;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::{
    ANY_JSON, FOREIGN_PREFIX, Json, Layout, MAX_DEPTH, NamedType, Shape, foreign_references,
    reference,
};

pub use self::adjustment::{Adjustment, Difference};
use self::facets::Facets;
pub use self::migration::{read_steps, unconfirmed_step};
pub use self::node::SchemaError;
use self::node::{Node, Read};
pub use self::references::referenced_files;
use self::references::{References, Target};

/// Bounds the recursion of whatever follows references.
const MAX_TYPES: usize = 1000;
/// Bounds the work on a file whose `allOf`s and `$ref`s expand exponentially.
const MAX_SCHEMAS: usize = 100_000;

/// The schema to read, with the files around it.
pub struct Source<'a> {
    /// The content of the main file.
    pub document: &'a Json,
    /// The main file's name, by which the other files may refer to it.
    pub file: &'a str,
    /// The place of the schema in the main file, as a JSON Pointer.
    pub pointer: &'a str,
    /// The files that the main file refers to, by their paths from its folder.
    pub others: &'a BTreeMap<String, Json>,
}

/// Reads the version file of the type `name`. A foreign schema in it is not compiled.
pub fn read_schema(
    json: &Json,
    name: &str,
    version: u8,
) -> Result<(Layout, Vec<Adjustment>), SchemaError> {
    read(
        &Source { document: json, file: "", pointer: "", others: &BTreeMap::new() },
        name,
        version,
        None,
    )
}

/// As [`read_schema`], for a schema written by another tool. An optional key becomes `omit_none`, unless it allowed
/// null in the type's `earlier` layout.
pub fn import_schema(
    source: &Source<'_>,
    name: &str,
    version: u8,
    earlier: Option<&Layout>,
) -> Result<(Layout, Vec<Adjustment>), SchemaError> {
    read(source, name, version, Some(earlier.map(objects::nullable_keys).unwrap_or_default()))
}

fn read(
    source: &Source<'_>,
    name: &str,
    version: u8,
    import: Option<BTreeSet<String>>,
) -> Result<(Layout, Vec<Adjustment>), SchemaError> {
    let mut reader = Reader {
        references: References::new(source, name),
        import,
        types: BTreeMap::new(),
        raw_names: HashMap::new(),
        children: None,
        adjustments: Vec::new(),
        adjusted: HashMap::new(),
        errors: Vec::new(),
        depth: 0,
        schemas: 0,
    };
    let read = reader.types(source, name, version);
    SchemaError::gather(reader.errors, read)?;

    let mut layout = Layout { root: Shape::Named(name.to_owned()), types: reader.types };
    // A type is unused if the schema that refers to it became a raw value.
    settle::drop_unused(&mut layout);
    let adjusted = layout.types.keys().filter_map(|name| reader.adjusted.remove(name));
    let mut adjustments: Vec<Adjustment> = adjusted.flatten().collect();
    let error = |(name, cause): (String, String)| {
        let raw = reader.raw_names.iter().find(|(_, own)| **own == name);
        let raw = raw.map(|(pointers, _)| pointers[0].as_str());
        SchemaError::new(raw.unwrap_or(reader.references.pointer_of(&name)), cause)
    };
    soundness::check_cycles(&layout).map_err(error)?;
    settle::simplify(&mut layout);
    soundness::check(&layout, name).map_err(error)?;
    settle::complete_defaults(&mut layout).map_err(error)?;
    settle::name_parts(&mut layout);
    for (name, key) in objects::drop_misplaced_units(&mut layout) {
        adjustments.push(Adjustment {
            pointer: reader.references.pointer_of(&name).to_owned(),
            difference: Difference::Skipped,
            change: format!(
                "the unit of {key:?}, which is not a number or a list or map of numbers"
            ),
        });
    }
    if layout.types.len() > MAX_TYPES {
        return Err(too_many_types());
    }
    adjustments.sort();
    adjustments.dedup();
    Ok((layout, adjustments))
}

fn too_many_types() -> SchemaError {
    SchemaError::new("", format!("more types than the limit of {MAX_TYPES}"))
}

struct Reader<'a> {
    references: References<'a>,
    /// `Some` in an import, with the optional keys that should allow null.
    import: Option<BTreeSet<String>>,
    /// The types read so far.
    types: BTreeMap<String, NamedType>,
    /// The name of each raw definition, by the pointers of its schemas.
    raw_names: HashMap<Vec<String>, String>,
    /// The definitions that extend each schema, by its pointer. Built at first need.
    children: Option<HashMap<String, Vec<Node<'a>>>>,
    /// The adjustments of the types that are still being read.
    adjustments: Vec<Adjustment>,
    /// The adjustments of each finished type.
    adjusted: HashMap<String, Vec<Adjustment>>,
    /// The errors that reading continued after, so that one run reports them all.
    errors: Vec<SchemaError>,
    depth: usize,
    schemas: usize,
}

impl<'a> Reader<'a> {
    fn types(&mut self, source: &Source<'a>, name: &str, version: u8) -> Read<()> {
        let root = self.references.find(source.document, source.pointer);
        let root =
            root.ok_or_else(|| SchemaError::new(source.pointer, "there is no such schema"))?;
        let own = self.root(Node::new(root, source.pointer.to_owned())?, version)?;
        self.keep_adjustments(name, 0);
        while let Some((wanted, node)) = self.references.next_wanted() {
            if self.types.len() >= MAX_TYPES {
                return Err(too_many_types());
            }
            let named = self.definition(&wanted, node);
            self.keep_adjustments(&wanted, 0);
            let named = self.recover(named)?;
            self.types.extend(named.map(|named| (wanted, named)));
        }
        // A recursive root is read twice: as the root, and as a definition without `schemaVersion`.
        if self.types.get(name).is_some_and(|inner| inner.shape != own.shape) {
            let cause = format!("this is also named {name}, so it must have the root's keys");
            return Err(SchemaError::new(self.references.namesake_of_root(), cause));
        }
        self.types.insert(name.to_owned(), own);
        Ok(())
    }

    fn root(&mut self, node: Node<'a>, version: u8) -> Read<NamedType> {
        let mut facets = Facets::at(&node.pointer);
        self.add(&mut facets, node)?;
        if let Some(target) = facets.only_reference() {
            self.references.stands_for_root(target);
        }
        self.inline(&mut facets)?;
        if facets.types()?.is_some_and(|types| types != ["object"]) || !facets.is_struct() {
            return Err(facets.error("a module or fragment must be an object with `properties`"));
        }
        self.report_subtypes_of_root(&facets)?;
        let shape = self.structure(&facets, objects::Kind::Root(version))?;
        self.drop_constraints(&facets)?;
        Ok(NamedType { docs: facets.docs(), shape })
    }

    fn definition(&mut self, name: &str, node: Node<'a>) -> Read<NamedType> {
        if !name.starts_with(FOREIGN_PREFIX) {
            return Ok(NamedType { docs: node.docs(), shape: self.shape(vec![node])? });
        }
        for inner in foreign_references(node.json) {
            match self.references.follow(&reference(&inner), &node.pointer) {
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
        let mut schema = node.json.clone();
        if self.import.is_some() {
            self.drop_formats_in(&mut schema, &node.pointer);
        }
        Ok(NamedType { docs: String::new(), shape: Shape::Foreign(schema) })
    }

    /// Records an error and continues, unless a limit has been passed.
    fn recover<T>(&mut self, result: Read<T>) -> Read<Option<T>> {
        match result {
            Err(error) if self.schemas <= MAX_SCHEMAS => {
                self.errors.push(error);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// The raw value that can be anything.
    fn any_json(&mut self) -> Shape {
        let named = NamedType { docs: String::new(), shape: Shape::Foreign(Json::object([])) };
        self.types.insert(ANY_JSON.to_owned(), named);
        Shape::Named(ANY_JSON.to_owned())
    }

    /// The shape of the values that pass all of `nodes`, of which there is at least one.
    fn shape(&mut self, nodes: Vec<Node<'a>>) -> Read<Shape> {
        let facets = self.facets(nodes)?;
        self.shape_of(facets)
    }

    fn facets(&mut self, nodes: Vec<Node<'a>>) -> Read<Facets<'a>> {
        let mut facets = Facets::at(&nodes[0].pointer);
        facets.origin = nodes.iter().map(Node::fresh).collect();
        nodes.into_iter().try_for_each(|node| self.add(&mut facets, node))?;
        Ok(facets)
    }

    /// Reads a shape, and falls back to a raw value for a schema that no shape can express.
    fn shape_of(&mut self, mut facets: Facets<'a>) -> Read<Shape> {
        let before = self.adjustments.len();
        let origin = std::mem::take(&mut facets.origin);
        match self.typed(facets) {
            Err(reason) if !reason.is_mistake => {
                self.adjustments.truncate(before);
                self.raw(origin, &reason).map_err(SchemaError::mistake)
            }
            result => result,
        }
    }

    fn typed(&mut self, mut facets: Facets<'a>) -> Read<Shape> {
        let shape = self.deeper(&facets.pointer.clone(), |reader| reader.nullable(&mut facets))?;
        facets.nodes.iter().for_each(|node| self.drop_formats(node));
        facets.finish()?;
        soundness::error_in_own_keys(&shape).map_or(Ok(shape), |cause| Err(facets.error(cause)))
    }

    fn deeper<T>(&mut self, pointer: &str, work: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == MAX_DEPTH {
            // Passing the limit on schemas stops the read. Every other branch would fail for the same cause.
            self.schemas = usize::MAX / 2;
            return Err(SchemaError::new(pointer, format!("this expands deeper than the limit of {MAX_DEPTH} levels; a `$ref` that recurs can have nothing but annotations beside it")).mistake());
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// The shape of the values other than `null`, with no union or reference left in `facets`.
    fn plain(&mut self, facets: &Facets<'a>) -> Read<Shape> {
        let name = match facets.types()?.as_deref() {
            Some([name]) => *name,
            Some([]) => {
                return Err(facets.cannot_hold("type", "it allows no value but null"));
            }
            Some(types) => self
                .number_or_its_text(facets, types)
                .ok_or_else(|| facets.cannot_hold("type", "a value has one type, or is null"))?,
            None => match self.implied_type(facets)? {
                Some(name) => name,
                None => return Ok(self.any_json()),
            },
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
            ("string", _) => self.string(facets),
            ("array", _) => self.list(facets),
            _ => self.object(facets),
        }
    }

    /// The type that the keywords of a schema without `type` imply. `None` if any value is allowed.
    fn implied_type(&mut self, facets: &Facets<'a>) -> Read<Option<&'static str>> {
        let values = facets.values()?.unwrap_or_default();
        let all =
            |is: fn(&Json) -> bool| !values.is_empty() && values.iter().all(|value| is(value));
        let name = match &facets.primitive {
            Some(Shape::Text(_)) => return Ok(Some("string")),
            Some(_) => return Ok(Some("number")),
            None if all(|value| value.as_str().is_some()) => return Ok(Some("string")),
            None if all(|value| value.as_integer().is_some()) => return Ok(Some("integer")),
            None if all(|value| matches!(value, Json::Number(_))) => return Ok(Some("number")),
            None if all(|value| matches!(value, Json::Bool(_))) => return Ok(Some("boolean")),
            None if facets.has("enum") || facets.has("const") => {
                return Err(facets.cannot_hold(
                    facets.keyword_of_values(),
                    "the values must all be strings, or all integers",
                ));
            }
            None if facets.has("properties") || facets.has("additionalProperties") => "object",
            None if facets.has("items") || facets.has("prefixItems") => "array",
            None if facets.pointer.ends_with("/propertyNames") => return Ok(Some("string")),
            None => return Ok(None),
        };
        self.tightened(&facets.pointer, format!("there is no `type`; it must be an {name}"));
        Ok(Some(name))
    }
}
