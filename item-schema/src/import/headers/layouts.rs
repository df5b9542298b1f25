//! A `USTRUCT`, with what it inherits and holds, as a layout.

use std::collections::{BTreeMap, HashMap};

use item_model::{
    Adjustment, Difference, Field, Json, Layout, Length, NamedType, Problems, Shape, Unit,
    VERSION_KEY, references,
};

use super::declarations::{Body, Declaration, Declarations, Place};
use super::initializers::Initializers;
use super::limits::{add_rules, clamped};
use super::members::{Members, Property, Type};
use super::numbers::Scope;
use super::tokens::{MAX_NESTING, Token};
use crate::Error;
use crate::unreal::{key_of, meta};

/// An engine base struct that has no properties.
const EMPTY_BASE: &str = "FTableRowBase";

pub(super) struct Layouts<'a> {
    pub declarations: &'a Declarations,
    /// Every type that has been used so far. Its root is a dummy.
    pub all: Layout,
    /// The C++ name of each.
    pub sources: HashMap<String, &'a str>,
    pub notices: Vec<Adjustment>,
    pub depth: usize,
}

pub(super) struct Structure {
    pub fields: Vec<Field>,
    /// `None` if the value of its `SchemaVersion` is unknown.
    version: Option<i128>,
}

/// A struct and its bases, as far as the headers declare them, and the name of the first undeclared base.
type Ancestry<'a> = (Vec<(&'a Declaration, &'a Members)>, Option<&'a str>);

impl<'a> Layouts<'a> {
    pub(super) fn new(declarations: &'a Declarations) -> Layouts<'a> {
        let (all, notices) =
            (Layout { root: Shape::Bool, types: BTreeMap::new() }, declarations.notices.clone());
        Layouts { declarations, all, sources: HashMap::new(), notices, depth: 0 }
    }

    pub(super) fn ancestry(&self, declaration: &'a Declaration) -> Result<Ancestry<'a>, Error> {
        let (mut known, mut next, mut name) = (Vec::new(), Some(declaration), None);
        while let Some(own @ Declaration { body: Body::Struct { base, members }, .. }) = next {
            if known.len() == MAX_NESTING {
                return Err(declaration
                    .place
                    .error(format!("it has more bases than the limit of {MAX_NESTING}")));
            }
            known.push((own, members));
            name = base.as_deref();
            next = name.map(|name| self.declarations.find(name)).transpose()?.flatten();
        }
        Ok((known, name))
    }

    /// The version and the layout of a module or fragment of that name.
    pub(super) fn root(
        &mut self,
        declaration: &'a Declaration,
        name: &str,
    ) -> Result<(u8, Layout), Error> {
        let Structure { mut fields, version } = self.structure(declaration)?;
        let version =
            version.and_then(|version| u8::try_from(version).ok()).filter(|version| *version > 0);
        let version = version.ok_or_else(|| {
            declaration.place.error("its SchemaVersion must be a constant from 1 to 255")
        })?;
        fields.retain(|field| !field.key.eq_ignore_ascii_case(VERSION_KEY));

        let root = NamedType { docs: declaration.docs.clone(), shape: Shape::Struct(fields) };
        let mut waiting = references(&root.shape);
        let mut types = BTreeMap::from([(name.to_owned(), root)]);
        while let Some(inner) = waiting.pop() {
            if inner == name && self.sources[name] != declaration.name {
                return Err(declaration
                    .place
                    .error(format!("{} has the name {name} too", self.sources[name])));
            }
            let named = &self.all.types[&inner];
            types.entry(inner).or_insert_with(|| {
                waiting.extend(references(&named.shape));
                named.clone()
            });
        }
        Ok((version, Layout { root: Shape::Named(name.to_owned()), types }))
    }

    pub(super) fn structure(&mut self, declaration: &'a Declaration) -> Result<Structure, Error> {
        let (ancestry, unknown_base) = self.ancestry(declaration)?;
        if let (Some(base), Some((last, _))) =
            (unknown_base.filter(|base| *base != EMPTY_BASE), ancestry.last())
        {
            let change =
                format!("any properties of the base {base}, which is not in these headers");
            self.notices.push(last.place.notice(Difference::Skipped, change));
        }
        let owners: Vec<&str> = ancestry.iter().map(|(own, _)| own.name.as_str()).collect();
        let scope = Scope { declarations: self.declarations, owners: &owners };

        // A constructor overrides an initializer, and a struct its base.
        let mut values: HashMap<String, &[Token]> = HashMap::new();
        for (own, members) in ancestry.iter().rev() {
            if let Some((line, why)) = &members.unreadable {
                return Err(own.place.at(*line).error(why));
            }
            let initializers = members
                .properties
                .iter()
                .filter_map(|one| Some((&one.name, one.initializer.as_ref()?)));
            let assignments = members.assignments.iter().map(|(name, value)| (name, value));
            values.extend(
                initializers
                    .chain(assignments)
                    .map(|(name, value)| (name.to_ascii_lowercase(), &value[..])),
            );
            let skipped = members
                .skipped
                .iter()
                .map(|(line, what)| own.place.at(*line).notice(Difference::Skipped, what.clone()));
            self.notices.extend(skipped);
        }
        let bases = owners.iter().copied().chain(unknown_base).chain(["Super"]);
        if bases
            .filter_map(|base| values.get(&base.to_ascii_lowercase()))
            .any(|value| value[0].group('{') != Some(&[]))
        {
            let change = "what the constructor passes to another".to_owned();
            self.notices.push(declaration.place.notice(Difference::Skipped, change));
        }

        let mut fields = Vec::new();
        for (own, members) in ancestry.iter().rev() {
            for property in &members.properties {
                let value = values.get(&property.name.to_ascii_lowercase()).copied();
                fields.extend(self.field(property, value, &own.place.at(property.line), scope)?);
            }
        }
        let version = values.get(&VERSION_KEY.to_ascii_lowercase());
        Ok(Structure {
            fields,
            version: version.map_or(Some(1), |value| scope.number(value)?.whole()),
        })
    }

    /// `None` for a property that the converter leaves out.
    fn field(
        &mut self,
        property: &Property,
        value: Option<&[Token]>,
        place: &Place,
        scope: Scope<'_>,
    ) -> Result<Option<Field>, Error> {
        let Property { name, specifiers, .. } = property;
        let has = |specifier| specifiers.get(specifier).is_some();
        if has("Transient") || name.ends_with("_DEPRECATED") {
            let change =
                format!("{name} is {}", if has("Transient") { "transient" } else { "deprecated" });
            self.notices.push(place.notice(Difference::Skipped, change));
            return Ok(None);
        }
        let mut shape = self.property_shape(property, place, scope)?;
        add_rules(&mut shape, specifiers).map_err(|cause| place.error(cause))?;
        let key = specifiers.get(meta::KEY).map_or_else(|| key_of(name), str::to_owned);
        if !key.eq_ignore_ascii_case(name) {
            return Err(place.error(format!("{} can change only the case of {name}", meta::KEY)));
        }

        let mut field = Field { docs: property.docs.clone(), ..Field::new(&key, shape) };
        if let Some(tokens) = value.filter(|_| !has(meta::REQUIRED)) {
            field.default = self.default(&field.shape, tokens, scope);
            if field.default.is_none() {
                let change = format!(
                    "{name} has no default, since its initializer is no constant that is known and fits"
                );
                self.notices.push(place.notice(Difference::Tighter, change));
            }
        }
        self.clamp(&mut field, property, place);
        field.unit = self.unit(&field.shape, property, place);
        match field.shape {
            Shape::Option(inner) if has(meta::OMIT_NONE) => {
                field = Field { shape: *inner, omit_none: true, default: None, ..field }
            }
            // The converter leaves out an optional that is not set.
            Shape::Option(_) => _ = field.default.get_or_insert(Json::Null),
            _ if property.is_conditional => {
                let change =
                    format!("{name} is inside an #if, so it can be missing, and then stays so");
                self.notices.push(place.notice(Difference::Looser, change));
                (field.omit_none, field.default) = (true, None);
            }
            _ => {}
        }
        Ok(Some(field))
    }

    fn unit(&mut self, shape: &Shape, property: &Property, place: &Place) -> Option<Unit> {
        let mut keys = [meta::OTHER_UNIT, "ForceUnits", meta::UNITS].into_iter();
        let (key, text) = keys.find_map(|key| Some((key, property.specifiers.get(key)?)))?;
        let unit = Unit::new(text.trim()).ok().filter(|_| self.all.numbers_in(shape).is_some());
        if unit.is_none() {
            let change = format!(
                "{key}={text:?} of {}, since only numbers have a unit, of one word",
                property.name
            );
            self.notices.push(place.notice(Difference::Skipped, change));
        }
        unit
    }

    fn property_shape(
        &mut self,
        property: &Property,
        place: &Place,
        scope: Scope<'_>,
    ) -> Result<Shape, Error> {
        let Property { name, ty, specifiers, .. } = property;
        let holds_objects = ty.is_reference() || ty.arguments.iter().any(Type::is_reference);
        let element = if property.is_bit {
            Shape::Bool
        } else if holds_objects && specifiers.get("Instanced").is_some() {
            self.raw(place, format!("{name} holds whole objects"))
        } else {
            self.shape(ty, place)?
        };
        let Some(count) = &property.count else { return Ok(element) };
        let count = scope.number(count).and_then(|count| count.whole()?.try_into().ok());
        if count.is_none() {
            self.notices.push(place.notice(
                Difference::Looser,
                format!("{name} can have any length, since its own is not known"),
            ));
        }
        // The converter writes an array of one as that element.
        Ok(if count == Some(1) {
            element
        } else {
            Shape::List(element.into(), count.map_or(Length::ANY, Length::exactly))
        })
    }

    fn default(&self, shape: &Shape, tokens: &[Token], scope: Scope<'_>) -> Option<Json> {
        self.fitted(shape, Initializers { layout: &self.all, scope }.value(shape, tokens)?)
    }

    fn fitted(&self, shape: &Shape, mut value: Json) -> Option<Json> {
        let mut problems = Problems::default();
        self.all.normalize(shape, &mut value, &mut problems);
        problems.first_fatal().is_none().then_some(value)
    }

    /// Applies the clamps, unless the default is outside them. Only the editor clamps, so such a bound would
    /// refuse every new struct.
    fn clamp(&mut self, field: &mut Field, property: &Property, place: &Place) {
        for key in ["ClampMin", "ClampMax"] {
            let Some(bound) = property.specifiers.get(key) else { continue };
            let fits = |shape: &Shape| {
                field.default.iter().all(|value| self.fitted(shape, value.clone()).is_some())
            };
            match clamped(&field.shape, key == "ClampMin", bound).filter(fits) {
                Some(shape) => field.shape = shape,
                None => {
                    let change = format!(
                        "{key}={bound:?} is not kept, since it does not fit the type or the default of {}",
                        property.name
                    );
                    self.notices.push(place.notice(Difference::Looser, change));
                }
            }
        }
    }
}
