//! A `UPROPERTY` as a key, with its default.

use item_model::{Difference, Field, Json, Length, Problems, RESERVED_PREFIX, Shape, Text, Unit};

use super::declarations::Place;
use super::forms;
use super::initializers::Initializers;
use super::layouts::Layouts;
use super::limits::{add_rules, clamped};
use super::members::{Property, Type};
use super::numbers::Scope;
use super::starts::Start;
use crate::Error;
use crate::unreal::{key_of, meta, rounded_integer, starting_value};

/// The limits of a default. Without them, each level of structs that hold two of the next would double it.
const MAX_DEFAULT_BYTES: usize = 1 << 16;
const MAX_DEFAULT_DEPTH: usize = 16;

fn is_small(value: &Json) -> bool {
    value.depth() <= MAX_DEFAULT_DEPTH && value.to_string().len() <= MAX_DEFAULT_BYTES
}

/// A key, with the value that C++ gives it, if that is known. The key can be required all the same.
pub(super) struct Member {
    pub field: Field,
    pub value: Option<Json>,
    /// The value where the struct is set to zero before its initializers run.
    pub zeroed: Option<Json>,
}

impl Layouts<'_> {
    /// `None` for a property that the converter leaves out.
    pub(super) fn member(
        &mut self,
        property: &Property,
        start: Start<'_>,
        place: &Place,
        scope: Scope<'_>,
    ) -> Result<Option<Member>, Error> {
        let Property { name, specifiers, .. } = property;
        let has = |specifier| specifiers.get(specifier).is_some();
        if has("Transient") || name.ends_with("_DEPRECATED") {
            let change =
                format!("{name} is {}", if has("Transient") { "transient" } else { "deprecated" });
            self.notices.push(place.notice(Difference::Skipped, change));
            return Ok(None);
        }
        forms::verify_type(self.declarations, property).map_err(|cause| place.error(cause))?;
        let mut shape = self.property_shape(property, place, scope)?;
        add_rules(&mut shape, specifiers).map_err(|cause| place.error(cause))?;
        if forms::ignore_case(&mut shape, property) {
            let change = format!(
                "{name} can have strings that differ only in case, of which the engine keeps one"
            );
            self.notices.push(place.notice(Difference::Looser, change));
        }
        let key = specifiers.get(meta::KEY).map_or_else(|| key_of(name), str::to_owned);
        if !key.eq_ignore_ascii_case(name) {
            return Err(place.error(format!("{} can change only the case of {name}", meta::KEY)));
        }

        let initializers = Initializers { layout: &self.all, fresh: &self.fresh, scope };
        let (value, zeroed) = match start {
            Start::Expression(tokens) => (initializers.value(&shape, tokens), None),
            Start::Unset if property.count.is_some() => (None, None),
            Start::Unset => {
                (self.without_initializer(&shape, &property.ty), initializers.zero(&shape))
            }
            Start::Unknown => (None, None),
        };
        let [value, zeroed] =
            [value, zeroed].map(|value| self.fitted(&shape, value.filter(is_small)?));
        if matches!(shape, Shape::Option(_)) && value.is_none() {
            return Err(place.error(format!(
                "the TOptional {name} has to be known to start without a value: the converter leaves out one that \
                was cleared, and so reads it back as it started; remove what sets it"
            )));
        }
        if let Some(number) =
            value.as_ref().and_then(|value| rounded_integer(&self.all, &shape, value))
        {
            return Err(place.error(format!(
                "the converter writes {name} by way of a double, which cannot hold its default {number}; \
                use one up to 2^53"
            )));
        }

        let mut field = Field { docs: property.docs.clone(), ..Field::new(&key, shape) };
        field.default = value.clone().filter(|_| !has(meta::REQUIRED));
        if value.is_none() && !has(meta::REQUIRED) && !matches!(start, Start::Unset) {
            let change = format!(
                "{name} has no default, since it starts as no constant that is known and fits"
            );
            self.notices.push(place.notice(Difference::Tighter, change));
        }
        self.clamp(&mut field, property, place);
        field.unit = self.unit(&field.shape, property, place);
        let is_container = property.ty.is_container();
        match field.shape {
            Shape::Option(inner) if has(meta::OMIT_NONE) => {
                field = Field { shape: *inner, omit_none: true, default: None, ..field }
            }
            // The converter leaves out an optional that is not set.
            Shape::Option(_) => field.default = Some(Json::Null),
            _ if is_container && has(meta::OMIT_NONE) => {
                (field.omit_none, field.default) = (true, None)
            }
            _ if property.is_conditional => {
                let change =
                    format!("{name} is inside an #if, so it can be missing, and then stays so");
                self.notices.push(place.notice(Difference::Looser, change));
                (field.omit_none, field.default) = (true, None);
            }
            shape if is_container && has(meta::NULLABLE) => {
                let is_null = matches!(start, Start::Unset) && !has(meta::REQUIRED);
                let default = if is_null { Some(Json::Null) } else { field.default };
                field = Field { shape: Shape::Option(shape.into()), default, ..field };
                let value = field.default.clone().or(value);
                return Ok(Some(Member { field, zeroed: value.clone(), value }));
            }
            _ => {}
        }
        let [value, zeroed] =
            [value.clone(), value.or(zeroed)].map(|own| own.filter(|_| !field.omit_none));
        Ok(Some(Member { field, value, zeroed }))
    }

    /// The value of a member that nothing sets, if its type has a constructor that gives it one.
    fn without_initializer(&self, shape: &Shape, ty: &Type) -> Option<Json> {
        let has_constructor = match shape {
            Shape::Named(name) => match name.strip_prefix(RESERVED_PREFIX) {
                Some(name) => matches!(name, "GameplayTag" | "GameplayTagContainer" | "Transform"),
                None => return self.fresh.get(name)?.bare.clone(),
            },
            Shape::Text(Text::SoftObjectPath) => !ty.is_pointer && ty.name != "TObjectPtr",
            Shape::Text(Text::Timespan) => false,
            Shape::Bool | Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..) => false,
            _ => true,
        };
        starting_value(&self.all, shape).filter(|_| has_constructor)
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
