//! The shape of a C++ type, as `FJsonObjectConverter` writes its values.

use item_model::{
    ANY_JSON, Difference, Json, Length, NamedType, Precision, RESERVED_PREFIX, Shape, Text,
    Variant, references, reserved_type,
};

use super::declarations::{Body, Declaration, Enumerator, Place};
use super::initializers::Fresh;
use super::layouts::Layouts;
use super::members::{DefaultConstructor, Type};
use super::numbers::{Scope, integer_range};
use super::tokens::MAX_NESTING;
use crate::Error;
use crate::unreal::{TEXTS, meta};

impl<'a> Layouts<'a> {
    pub(super) fn shape(&mut self, ty: &Type, place: &Place) -> Result<Shape, Error> {
        let name = match ty.name.as_str() {
            "FVector3d" => "FVector",
            "FVector2d" => "FVector2D",
            name if name.starts_with("FVector_NetQuantize") => "FVector",
            name => name,
        };
        let reserved = name.strip_prefix('F').map(|name| format!("{RESERVED_PREFIX}{name}"));
        if ty.is_reference() {
            return Ok(Shape::Text(Text::SoftObjectPath));
        }
        if name == "uint64" {
            let change = "a uint64 has the range of an int64, since the converter writes it as one";
            self.notices.push(place.notice(Difference::Looser, change.to_owned()));
            return Ok(Shape::integer(i64::MIN.into()..=i64::MAX.into()));
        }
        if let Some(range) = integer_range(name) {
            return Ok(Shape::integer(range));
        }
        if let Some((_, text)) = TEXTS.iter().find(|(own, _)| *own == name) {
            return Ok(Shape::Text(*text));
        }
        if let Some(name) = reserved.filter(|name| reserved_type(name).is_some()) {
            return Ok(self.reserved(name));
        }
        Ok(match (name, &ty.arguments[..]) {
            ("bool", _) => Shape::Bool,
            ("int", _) => Shape::integer(i32::MIN.into()..=i32::MAX.into()),
            ("float", _) => Shape::Float(Precision::Single, Precision::Single.range()),
            ("double", _) => Shape::Float(Precision::Double, Precision::Double.range()),
            ("FString", _) => Shape::ANY_STRING,
            ("FPrimaryAssetType", _) => Shape::Text(Text::Name),
            ("TEnumAsByte", [inner]) => self.shape(inner, place)?,
            ("TOptional", [inner]) => Shape::Option(self.shape(inner, place)?.into()),
            ("TArray", [element, ..]) => {
                Shape::List(self.shape(element, place)?.into(), Length::ANY)
            }
            ("TSet", [element, ..]) => Shape::Set(self.shape(element, place)?.into(), Length::ANY),
            ("TMap", [key, value, ..]) => Shape::Map {
                key: self.key(key, place)?.into(),
                value: self.shape(value, place)?.into(),
                length: Length::ANY,
            },
            ("FInstancedStruct" | "TInstancedStruct", _) => {
                self.raw(place, format!("{name} can hold any struct"))
            }
            _ if self.declarations.exported_as_text.contains(name) => {
                self.raw(place, format!("{name} exports a text of its own"))
            }
            _ => match self.declarations.find(name)? {
                Some(declaration) if self.is_only_a_tag(declaration)? => {
                    self.reserved(format!("{RESERVED_PREFIX}GameplayTag"))
                }
                Some(declaration) => self.declared(declaration)?,
                None => self.raw(place, format!("{name} is not in these headers")),
            },
        })
    }

    /// Whether the struct derives from `FGameplayTag`, and changes neither its keys nor its starting value.
    fn is_only_a_tag(&self, declaration: &'a Declaration) -> Result<bool, Error> {
        let (ancestry, _) = self.ancestry(declaration)?;
        let Some(((base, _), derived)) = ancestry.split_last() else { return Ok(false) };
        Ok(base.name == "FGameplayTag"
            && derived.iter().all(|(_, members)| {
                let sets_nothing = match &members.constructor {
                    DefaultConstructor::Implicit => true,
                    DefaultConstructor::Inline(own) => own.list.is_empty() && own.body.is_empty(),
                    DefaultConstructor::Elsewhere(_) => false,
                };
                sets_nothing && members.properties.is_empty() && members.unreadable.is_none()
            }))
    }

    fn key(&mut self, ty: &Type, place: &Place) -> Result<Shape, Error> {
        let declaration = self.declarations.find(&ty.name)?;
        let is_struct = declaration.is_some_and(|own| matches!(own.body, Body::Struct { .. }));
        let shape = if is_struct && ty.name != "FPrimaryAssetId" {
            None
        } else {
            Some(self.shape(ty, place)?)
        };
        Ok(match shape {
            _ if ty.name == "FGameplayTag" => Shape::Text(Text::Tag),
            Some(Shape::Text(text)) if text.rule().is_key => Shape::Text(text),
            Some(shape)
                if matches!(
                    self.all.resolve(&shape),
                    Shape::String(..) | Shape::Integer(_) | Shape::Enum(_)
                ) =>
            {
                shape
            }
            _ => {
                let change =
                    format!("a key can be any string, and is not checked as a {}", ty.name);
                self.notices.push(place.notice(Difference::Looser, change));
                Shape::ANY_STRING
            }
        })
    }

    fn reserved(&mut self, name: String) -> Shape {
        if let Some(named) = reserved_type(&name).filter(|_| !self.all.types.contains_key(&name)) {
            references(&named.shape).into_iter().for_each(|inner| _ = self.reserved(inner));
            self.all.types.insert(name.clone(), named);
        }
        Shape::Named(name)
    }

    pub(super) fn raw(&mut self, place: &Place, reason: String) -> Shape {
        self.notices.push(place.notice(Difference::Raw, format!("{reason}; it is raw JSON")));
        let any = NamedType { docs: String::new(), shape: Shape::Foreign(Json::object([])) };
        self.all.types.insert(ANY_JSON.to_owned(), any);
        Shape::Named(ANY_JSON.to_owned())
    }

    /// A type's name without its prefix. An enum keeps its `E` if a struct would otherwise have the same name.
    pub(super) fn name_of(&self, declaration: &Declaration) -> String {
        let name = &declaration.name;
        let bare = match (&declaration.body, name.split_at_checked(1)) {
            (Body::Struct { .. }, Some(("F", rest))) => rest,
            (Body::Enum(_), Some(("E", rest)))
                if rest.starts_with(char::is_uppercase)
                    && !self.declarations.types.contains_key(&format!("F{rest}")) =>
            {
                rest
            }
            _ => name,
        };
        declaration.specifiers.get(meta::NAME).unwrap_or(bare).to_owned()
    }

    fn declared(&mut self, declaration: &'a Declaration) -> Result<Shape, Error> {
        let (name, place) = (self.name_of(declaration), &declaration.place);
        match self.sources.insert(name.clone(), &declaration.name) {
            Some(source) if source == declaration.name => return Ok(Shape::Named(name)),
            Some(other) => return Err(place.error(format!("{other} has the name {name} too"))),
            None if self.depth == MAX_NESTING => {
                return Err(place
                    .error(format!("structs nest deeper than the limit of {MAX_NESTING} levels")));
            }
            None => {}
        }
        // Register a placeholder first, since a struct can refer to itself.
        let mut named =
            NamedType { docs: declaration.docs.clone(), shape: Shape::Struct(Vec::new()) };
        self.all.types.insert(name.clone(), named.clone());
        self.depth += 1;
        let (braced, bare);
        (named.shape, braced, bare) = match &declaration.body {
            Body::Struct { .. } => {
                let own = self.structure(declaration)?;
                (Shape::Struct(own.fields), Some(own.braced), Some(own.bare))
            }
            Body::Enum(all) => {
                let enumerators = self.without_sentinel(declaration, &name, all);
                (Shape::Enum(self.variants(enumerators)), self.zero_of(enumerators), None)
            }
        };
        self.depth -= 1;
        let is_of_engine = declaration.is_of_engine();
        let fresh = Fresh { name: declaration.name.clone(), is_of_engine, braced, bare };
        self.fresh.insert(name.clone(), fresh);
        self.all.types.insert(name.clone(), named);
        Ok(Shape::Named(name))
    }

    /// Leaves out a hidden last enumerator that only counts the others. It stays if saves can hold it: if an
    /// initializer names it, or the folder has it as a variant.
    fn without_sentinel(
        &self,
        declaration: &Declaration,
        name: &str,
        all: &'a [Enumerator],
    ) -> &'a [Enumerator] {
        let [others @ .., last] = all else { return all };
        let word = last.name.rsplit('_').next().unwrap_or_default().to_ascii_lowercase();
        let is_sentinel = last.is_hidden && matches!(&*word, "max" | "count" | "num");
        let is_held = [name, &declaration.name, ""]
            .into_iter()
            .any(|owner| self.held_variants.contains(&(owner, &last.name)));
        if is_sentinel && !is_held && !others.is_empty() { others } else { all }
    }

    fn number_of(&self, enumerator: &Enumerator) -> Option<i64> {
        let scope = Scope { declarations: self.declarations, owners: &[] };
        scope.number(&enumerator.value)?.whole()?.try_into().ok()
    }

    /// The name of the enumerator that is 0.
    fn zero_of(&self, enumerators: &[Enumerator]) -> Option<Json> {
        let mut next = 0;
        for one in enumerators {
            let number = if one.value.is_empty() { next } else { self.number_of(one)? };
            if number == 0 {
                return Some(one.name.as_str().into());
            }
            next = number.checked_add(1)?;
        }
        None
    }

    /// The variants get numbers only if every enumerator states its own. An implicit number changes when an
    /// enumerator is inserted before it.
    fn variants(&self, enumerators: &[Enumerator]) -> Vec<Variant> {
        let numbers = enumerators.iter().map(|one| self.number_of(one));
        let numbers: Vec<i64> = numbers.collect::<Option<_>>().unwrap_or_default();
        let variant = |(index, one): (usize, &Enumerator)| Variant {
            number: numbers.get(index).copied(),
            ..Variant::new(&one.name, &one.docs, None)
        };
        enumerators.iter().enumerate().map(variant).collect()
    }
}
