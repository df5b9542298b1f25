//! A `USTRUCT`, with what it inherits and holds, as a layout.

use std::collections::{BTreeMap, HashMap, HashSet};

use item_model::{
    Adjustment, Difference, Field, Json, Layout, NamedType, Shape, VERSION_KEY, references,
};

use super::calls::Call;
use super::constructors::Effect;
use super::declarations::{Body, Declaration, Declarations};
use super::initializers::Fresh;
use super::members::{DefaultConstructor, Members};
use super::numbers::{Number, Scope};
use super::starts::{Start, Starts};
use super::tokens::MAX_NESTING;
use crate::{Contract, Error};

const NO_VERSION: &str = "its SchemaVersion must be a constant from 1 to 255";

pub(super) struct Layouts<'a> {
    pub declarations: &'a Declarations,
    /// Every type that has been used so far. Its root is a dummy.
    pub all: Layout,
    /// The C++ name of each.
    pub sources: HashMap<String, &'a str>,
    /// How each of them starts, once it is complete.
    pub fresh: HashMap<String, Fresh>,
    /// The variants that saves can hold, each after the name of its enum, where that is stated.
    pub held_variants: HashSet<(&'a str, &'a str)>,
    pub notices: Vec<Adjustment>,
    pub depth: usize,
}

pub(super) struct Structure {
    pub fields: Vec<Field>,
    /// The known values of the keys after `{}`, and without an initializer.
    pub braced: Json,
    pub bare: Json,
    /// The value of its `SchemaVersion`, or why that is not known.
    version: Result<i128, String>,
}

/// A struct and its bases, as far as the headers declare them, and the name of the first undeclared base.
type Ancestry<'a> = (Vec<(&'a Declaration, &'a Members)>, Option<&'a str>);

impl<'a> Layouts<'a> {
    pub(super) fn new(declarations: &'a Declarations, released: &'a Contract) -> Layouts<'a> {
        let (all, notices) =
            (Layout { root: Shape::Bool, types: BTreeMap::new() }, declarations.notices.clone());
        let (sources, fresh) = Default::default();
        let held_variants = held_variants(declarations, released);
        Layouts { declarations, all, sources, fresh, held_variants, notices, depth: 0 }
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
        let Structure { mut fields, version, .. } = self.structure(declaration)?;
        let version = version.and_then(|version| {
            u8::try_from(version)
                .ok()
                .filter(|version| *version > 0)
                .ok_or_else(|| NO_VERSION.into())
        });
        let version = version.map_err(|cause| declaration.place.error(cause))?;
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
        if let (Some(base), Some((last, _))) = (unknown_base, ancestry.last()) {
            let change =
                format!("any properties of the base {base}, which is not in these headers");
            self.notices.push(last.place.notice(Difference::Skipped, change));
        }
        let owners: Vec<&str> = ancestry.iter().map(|(own, _)| own.name.as_str()).collect();
        let scope = Scope { declarations: self.declarations, owners: &owners };

        let mut starts = Starts::new(self.declarations, &ancestry);
        let properties = ancestry.iter().flat_map(|(_, members)| &members.properties);
        let mut names = properties.map(|property| property.name.as_str());
        let name = names.find(|name| name.eq_ignore_ascii_case(VERSION_KEY));
        let version = match (starts.of(name.unwrap_or("SchemaVersion")), unknown_base) {
            (Some(Start::Expression(tokens)), _) => {
                scope.number(tokens).and_then(Number::whole).ok_or_else(|| NO_VERSION.to_owned())
            }
            (Some(Start::Unset), _) => Err(format!("{NO_VERSION}, and nothing sets it")),
            (Some(Start::Unknown), _) => {
                let cause =
                    starts.notices.last().map(|own| format!(" ({}: {})", own.pointer, own.change));
                let cause = cause.unwrap_or_default();
                Err(format!(
                    "its SchemaVersion is not known{cause}; import a folder that has the constructor's definition, \
                    and make its last statement `SchemaVersion = N;`"
                ))
            }
            (None, Some(base)) => Err(format!(
                "its SchemaVersion is not known, since its base {base} is not in these headers; \
                import a folder that has both, or set SchemaVersion in this struct"
            )),
            (None, None) => Ok(1),
        };
        self.notices.append(&mut starts.notices);

        let (mut fields, mut braced, mut bare) = (Vec::new(), Vec::new(), Vec::new());
        for (own, members) in ancestry.iter().rev() {
            if let Some((line, why)) = &members.unreadable {
                return Err(own.place.at(*line).error(why));
            }
            let skipped = members
                .skipped
                .iter()
                .map(|(line, what)| own.place.at(*line).notice(Difference::Skipped, what.clone()));
            self.notices.extend(skipped);
            for property in &members.properties {
                let start = starts.of(&property.name).unwrap_or(Start::Unknown);
                let place = own.place.at(property.line);
                let Some(member) = self.member(property, start, &place, scope)? else { continue };
                let key = &member.field.key;
                let after_braces =
                    if starts.has_constructor { &member.value } else { &member.zeroed };
                braced.extend(after_braces.clone().map(|value| (key.clone(), value)));
                bare.extend(member.value.map(|value| (key.clone(), value)));
                fields.push(member.field);
            }
        }
        Ok(Structure { fields, braced: Json::Object(braced), bare: Json::Object(bare), version })
    }
}

/// The variants of the folder's newest layouts, and those that a struct starts with.
fn held_variants<'a>(
    declarations: &'a Declarations,
    released: &'a Contract,
) -> HashSet<(&'a str, &'a str)> {
    let mut held = HashSet::new();
    for (name, named) in released.types.values().flat_map(|history| &history.latest().1.types) {
        if let Shape::Enum(variants) = &named.shape {
            held.extend(variants.iter().map(|variant| (name.as_str(), variant.name.as_str())));
        }
    }
    for own in declarations.types.values().flatten() {
        let Body::Struct { members, .. } = &own.body else { continue };
        let constructor = match &members.constructor {
            DefaultConstructor::Inline(constructor) => Some(constructor),
            _ => declarations.constructor_of(&own.name).map(|(_, constructor)| constructor),
        };
        let effects = constructor.into_iter().flat_map(|own| own.list.iter().chain(&own.body));
        let assigned = effects.filter_map(|(_, effect)| match effect {
            Effect::Sets(_, value) => Some(&value[..]),
            _ => None,
        });
        let initializers = members.properties.iter().filter_map(|own| own.initializer.as_deref());
        let mut waiting = Vec::from_iter(initializers.chain(assigned));
        while let Some(tokens) = waiting.pop() {
            match Call::new(tokens) {
                Some(Call { arguments: Some(arguments), .. }) => waiting.extend(arguments),
                Some(call) => _ = held.insert((call.owner, call.name)),
                None => {}
            }
        }
    }
    held
}
