//! Reads a version's schema back into shapes: the inverse of `SchemaWriter`.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};

use item_core::__internal::{
    FOREIGN_PREFIX, Field, INTEGER_TYPES, Json, Layout, Length, NO_NUL_PATTERN, NamedType,
    Precision, Primitive, Shape, VERSION_KEY, Variant, foreign_references, referent,
};
use item_core::Decimal;

use super::node::{Node, Read};
use super::soundness;

/// Bounds the recursion of whatever follows references.
const MAX_TYPES: usize = 1000;

pub(crate) fn read(json: &Json, name: &str, version: u8) -> Read<Layout> {
    let root = Node::new(json, String::new())?;
    root.take("$schema");
    root.take("$id");
    let definitions: BTreeMap<_, _> = root.children("definitions")?.into_iter().collect();
    if definitions.len() > MAX_TYPES {
        return Err(root.flaw(format!("more definitions than the limit of {MAX_TYPES}")));
    }
    let mut reader = Reader { definitions: &definitions, wanted: Vec::new() };
    if !root.take_if("type", &"object".into()) {
        return Err(root.wrong("type", "\"object\""));
    }
    let own = NamedType { docs: root.docs(), shape: reader.structure(&root, Some(version))? };
    root.finish()?;

    let mut types = BTreeMap::new();
    while let Some(wanted) = reader.wanted.pop() {
        if let Entry::Vacant(slot) = types.entry(wanted) {
            let named = reader.definition(slot.key())?;
            slot.insert(named);
        }
    }
    // A type that contains itself is there twice, the second time without its version.
    if types.get(name).is_some_and(|inner| inner.shape != own.shape) {
        return Err(
            definitions[name].flaw("this has the root's name, so it must have the root's keys")
        );
    }
    types.insert(name.to_owned(), own);

    let layout = Layout { root: Shape::Named(name.to_owned()), types };
    soundness::check(&layout, name)?;
    Ok(layout)
}

struct Reader<'a> {
    definitions: &'a BTreeMap<&'a str, Node<'a>>,
    /// The definitions that have been referred to.
    wanted: Vec<String>,
}

impl Reader<'_> {
    fn definition(&mut self, name: &str) -> Read<NamedType> {
        let node = &self.definitions[name];
        if !name.starts_with(FOREIGN_PREFIX) {
            return Ok(NamedType { docs: node.docs(), shape: self.shape(node)? });
        }
        for target in foreign_references(node.json) {
            if !target.starts_with(FOREIGN_PREFIX) || !self.definitions.contains_key(&*target) {
                return Err(
                    node.flaw(format!("refers to {target}, which is no foreign definition"))
                );
            }
            self.wanted.push(target);
        }
        Ok(NamedType { docs: String::new(), shape: Shape::Foreign(node.json.clone()) })
    }

    fn shape(&mut self, node: &Node<'_>) -> Read<Shape> {
        let is = |name: &str| Json::object([("type", name.into())]);
        let shape = if node.has("$ref") {
            self.reference(node)?
        } else if node.take_if("if", &is("null")) {
            Shape::Option(self.shape(&node.child("else")?)?.into())
        } else if node.take_if("if", &is("string")) {
            match (self.shape(&node.child("then")?)?, self.shape(&node.child("else")?)?) {
                (Shape::Enum(names), Shape::Enum(with_data))
                    if names.iter().all(|v| v.data.is_none())
                        && with_data.iter().all(|v| v.data.is_some()) =>
                {
                    Shape::Enum([names, with_data].concat())
                }
                _ => {
                    return Err(node
                        .flaw("expected an `enum` in `then`, and an object of one key in `else`"));
                }
            }
        } else if node.has("allOf") && !node.has("type") {
            self.base(node)?
        } else {
            self.typed(node)?
        };
        node.finish()?;
        Ok(shape)
    }

    fn reference(&mut self, node: &Node<'_>) -> Read<Shape> {
        let name = node.take("$ref").and_then(Json::as_str).and_then(referent);
        let Some((name, target)) = name.and_then(|name| self.definitions.get_key_value(&*name))
        else {
            return Err(node.wrong("$ref", "a reference to one of this file's `definitions`"));
        };
        let Some(primitive) = Primitive::named(name) else {
            self.wanted.push((*name).to_owned());
            return Ok(Shape::Named((*name).to_owned()));
        };
        let constraints = |mut schema: Json| {
            schema.remove("description");
            schema
        };
        if constraints(target.json.clone()) != constraints(primitive.schema()) {
            return Err(target.flaw(format!("this name is reserved for {}", primitive.schema())));
        }
        if matches!(primitive, Primitive::IntegerKey(_))
            && !node.pointer.ends_with("/propertyNames")
        {
            return Err(node.flaw(format!("{name} is only for `propertyNames`")));
        }
        Ok(primitive.shape())
    }

    /// The one schema in `allOf`.
    fn base(&mut self, node: &Node<'_>) -> Read<Shape> {
        match node.take("allOf").map(Json::elements) {
            Some([only]) => self.shape(&Node::new(only, format!("{}/allOf/0", node.pointer))?),
            _ => Err(node.wrong("allOf", "a list of one schema")),
        }
    }

    fn typed(&mut self, node: &Node<'_>) -> Read<Shape> {
        let null = Json::from("null");
        let (name, is_nullable) = match node.take("type") {
            Some(Json::Array(names)) if !node.has("enum") && !node.has("allOf") => match &names[..]
            {
                [name, other] | [other, name] if *other == null => (name.as_str(), true),
                _ => (None, false),
            },
            name => (name.and_then(Json::as_str), false),
        };
        let shape = match name {
            Some("boolean") => Shape::Bool,
            Some("integer") => integer(node)?,
            Some("number") => self.number(node)?,
            Some("string") if node.has("enum") => names(node)?,
            Some("string") => {
                node.take_if("pattern", &NO_NUL_PATTERN.into());
                Shape::String(node.length("Length")?)
            }
            Some("array") => {
                let (element, length) =
                    (self.shape(&node.child("items")?)?.into(), node.length("Items")?);
                node.take_if("uniqueItems", &false.into());
                match node.take_if("uniqueItems", &true.into()) {
                    true => Shape::Set(element, length),
                    false => Shape::List(element, length),
                }
            }
            Some("object") => self.object(node)?,
            _ => return Err(node.wrong("type", "one type, alone or with \"null\"")),
        };
        Ok(if is_nullable { Shape::Option(shape.into()) } else { shape })
    }

    fn number(&mut self, node: &Node<'_>) -> Read<Shape> {
        let (min, max) = (node.number("minimum")?, node.number("maximum")?);
        let is_single_end =
            |text: &str| text.parse::<f64>().is_ok_and(|end| end.abs() == 3.402_823_5e38);
        let fits_single = [min, max].iter().all(|end| Precision::Single.parse(end).is_finite());
        let precision = match node.has("allOf").then(|| self.base(node)).transpose()? {
            Some(Shape::Decimal(_)) => {
                return match (min.parse::<Decimal>(), max.parse()) {
                    (Ok(min), Ok(max)) if min <= max => Ok(Shape::Decimal(min..=max)),
                    _ => Err(node.flaw("expected bounds in order, each a value of item.Decimal")),
                };
            }
            Some(base) if base == Primitive::F32.shape() => Precision::Single,
            Some(_) => return Err(node.wrong("allOf", "a reference to item.Decimal or item.f32")),
            None if fits_single && (is_single_end(min) || is_single_end(max)) => Precision::Single,
            None => Precision::Double,
        };
        let (min, max) = (precision.parse(min), precision.parse(max));
        if min.is_finite() && max.is_finite() && min <= max {
            return Ok(Shape::Float(precision, min..=max));
        }
        Err(node.flaw("expected bounds in order, within the range of the number's type"))
    }

    fn object(&mut self, node: &Node<'_>) -> Read<Shape> {
        if let Some(Json::Object(_)) = node.json.get("additionalProperties") {
            let key = match node.has("propertyNames") {
                true => self.shape(&node.child("propertyNames")?)?,
                false => Shape::String(Length::ANY),
            };
            let value = self.shape(&node.child("additionalProperties")?)?;
            return Ok(Shape::Map {
                key: key.into(),
                value: value.into(),
                length: node.length("Properties")?,
            });
        }
        let one = Json::integer(1);
        if node.json.get("maxProperties") != Some(&one) || !node.take_if("minProperties", &one) {
            return self.structure(node, None);
        }
        node.take("maxProperties");
        closed(node)?;
        let variants = node.children("properties")?.into_iter().map(|(name, data)| {
            Ok(Variant { name: name.to_owned(), docs: data.docs(), data: Some(self.shape(&data)?) })
        });
        variants.collect::<Read<_>>().map(Shape::Enum)
    }

    fn structure(&mut self, node: &Node<'_>, version: Option<u8>) -> Read<Shape> {
        closed(node)?;
        let mut required: HashSet<&str> = node.strings("required")?.into_iter().collect();
        let (mut fields, mut has_version) = (Vec::new(), false);
        for (key, property) in node.children("properties")? {
            let is_required = required.remove(key);
            if let Some(version) = version.filter(|_| key == VERSION_KEY) {
                property.take_if("type", &"integer".into());
                if !property.take_if("const", &Json::integer(version)) {
                    return Err(
                        property.wrong("const", &format!("{version}, as in the file's name"))
                    );
                }
                property.finish()?;
                has_version = is_required;
                continue;
            }
            let shape = self.shape(&property)?;
            let is_option = matches!(shape, Shape::Option(_));
            let default = property.json.get("default").cloned().or(is_option.then_some(Json::Null));
            if !is_required && default.is_none() {
                return Err(property
                    .flaw("a key that is not required needs a `default`, or must allow null"));
            }
            if is_required && is_option {
                return Err(property.flaw(
                    "a key that allows null may always be missing; take it out of `required`",
                ));
            }
            let default = default.filter(|_| !is_required);
            fields.push(Field { key: key.to_owned(), docs: property.docs(), shape, default });
        }
        match required.into_iter().min() {
            Some(key) => Err(node.flaw(format!("{key:?} is required, but is not in `properties`"))),
            None if version.is_some() && !has_version => {
                Err(node.flaw(format!("{VERSION_KEY:?} must be in `properties` and in `required`")))
            }
            None => Ok(Shape::Struct(fields)),
        }
    }
}

fn closed(node: &Node<'_>) -> Read<()> {
    match node.take_if("additionalProperties", &false.into()) {
        true => Ok(()),
        false => Err(node.wrong("additionalProperties", "false, since objects are closed")),
    }
}

fn integer(node: &Node<'_>) -> Read<Shape> {
    let end = |keyword| {
        let text = node.number(keyword)?;
        Json::Number(text.to_owned()).as_integer().ok_or_else(|| node.wrong(keyword, "an integer"))
    };
    let (min, max) = (end("minimum")?, end("maximum")?);
    if min <= max && INTEGER_TYPES.iter().any(|(_, all)| all.contains(&min) && all.contains(&max)) {
        return Ok(Shape::Integer(min..=max));
    }
    Err(node.flaw("expected bounds in order, which a 64-bit integer can hold"))
}

fn names(node: &Node<'_>) -> Read<Shape> {
    let docs: BTreeMap<_, _> = node.children("definitions")?.into_iter().collect();
    let variants = node.strings("enum")?.into_iter().map(|name| Variant {
        name: name.to_owned(),
        docs: docs.get(name).map(Node::docs).unwrap_or_default(),
        data: None,
    });
    Ok(Shape::Enum(variants.collect()))
}
