//! A key as a `UPROPERTY`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use item_model::{
    Among, Field, INTEGER_TYPES, Json, Length, Millionths, Precision, RESERVED_PREFIX, Shape, Text,
};

use super::Source;
use super::names::{error_in_identifier, is_engine_type};
use super::text::{comment, macro_call, quoted};
use crate::unreal::{TEXTS, key_of, meta, rounded_integer};

/// The integer types that Blueprints support.
const INTEGERS: [&str; 3] = ["u8", "i32", "i64"];

const PAST_INT64: &str = "the converter writes an integer from 2^63 as a negative one; give it a lower maximum, or make it a string";

/// The types that have a hash, besides enums and integers.
const HASHED: &str = "double float FColor FDateTime FGameplayTag FGuid FIntPoint FName FPrimaryAssetId FSoftObjectPath \
    FString FTimespan FVector FVector2D";

/// What a type needs besides its name.
#[derive(Default)]
struct Notes {
    metas: Vec<String>,
    is_hidden_from_blueprints: bool,
    /// What the engine can change in a value that the contract allows.
    cautions: Vec<&'static str>,
}

impl Notes {
    fn add(&mut self, key: &str, value: impl Display) {
        self.metas.push(format!("{key}={}", quoted(&value.to_string())));
    }

    fn clamp<T: PartialEq>(
        &mut self,
        range: &RangeInclusive<T>,
        all: &RangeInclusive<T>,
        print: impl Fn(&T) -> String,
    ) {
        let ends = [("ClampMin", range.start(), all.start()), ("ClampMax", range.end(), all.end())];
        ends.into_iter()
            .filter(|(_, end, own)| end != own)
            .for_each(|(key, end, _)| self.add(key, print(end)));
    }

    fn length(&mut self, Length { min, max }: Length) {
        let ends = [(meta::MIN_LEN, Some(min).filter(|min| *min > 0)), (meta::MAX_LEN, max)];
        ends.into_iter().for_each(|(key, end)| end.into_iter().for_each(|end| self.add(key, end)));
    }

    /// For the keys of a map or the elements of a set.
    fn compared(&mut self, shape: &Shape) {
        if matches!(shape, Shape::String(..)) {
            self.metas.push(meta::CASE_SENSITIVE.to_owned());
            self.cautions.push("Of two strings that differ only in case, the engine keeps one.");
        }
    }

    fn integer(&mut self, name: &str) -> String {
        self.is_hidden_from_blueprints |= !INTEGERS.contains(&name);
        name.replace('i', "int").replace('u', "uint")
    }
}

impl Source<'_> {
    /// The error is what Unreal cannot express.
    pub(super) fn property(&self, field: &Field, owner: &str) -> Result<String, String> {
        let is_flag =
            field.key.strip_prefix('b').is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let mut name = field.key.clone();
        name.get_mut(..1).filter(|_| !is_flag).into_iter().for_each(str::make_ascii_uppercase);
        let hides_a_type = name == owner
            || is_engine_type(&name)
            || self.identifiers.values().any(|identifier| *identifier == name);
        error_in_identifier(&name)
            .or(hides_a_type.then_some("a type has this name"))
            .map_or(Ok(()), Err)?;

        let mut notes = Notes::default();
        let (layout, held) = (&self.model.layout, field.held_shape());
        let default = field.default.as_ref().filter(|value| !value.is_null());
        let ty = match (layout.resolve(&held), layout.resolve_present(&held)) {
            // The converter cannot read a `TOptional` of a container, so an empty one stands for none.
            (
                Shape::Option(_),
                inner
                @ (Shape::List(_, length) | Shape::Set(_, length) | Shape::Map { length, .. }),
            ) => {
                let is_empty = |own: &Json| own.elements().is_empty() && own.members().is_empty();
                if length.min > 0 || !default.is_none_or(is_empty) {
                    Err(
                        "the engine has an empty container for a missing one, so that has to be valid, and the default",
                    )?
                }
                notes.metas.extend((!field.omit_none).then(|| meta::NULLABLE.to_owned()));
                notes.cautions.push("A missing or null value is saved back as an empty one.");
                self.type_of(inner, false, &mut notes)?
            }
            (Shape::Option(_), _) if default.is_some() || field.is_required() => Err(
                "the converter leaves out a TOptional that is not set, so its default has to be null",
            )?,
            _ => self.type_of(&held, false, &mut notes)?,
        };
        if let Some(number) = default.and_then(|own| rounded_integer(layout, &field.shape, own)) {
            Err(format!(
                "the converter holds a number as a double, which cannot be its default {number}"
            ))?
        }
        if key_of(&name) != field.key {
            notes.add(meta::KEY, &field.key);
        }
        if let Some(unit) = &field.unit {
            match unit.in_unreal() {
                Some(name) => notes.add(meta::UNITS, name),
                None => notes.add(meta::OTHER_UNIT, unit),
            }
        }
        let initializer = match &field.default {
            _ if field.omit_none => {
                notes.metas.push(meta::OMIT_NONE.to_owned());
                None
            }
            Some(Json::Null) => None,
            Some(value) => {
                Some(self.value(&field.shape, value).ok_or("no initializer gives its default")?)
            }
            // The engine wants every member initialized, though the key has no default.
            None => {
                notes.metas.push(meta::REQUIRED.to_owned());
                self.placeholder(&field.shape)
            }
        };
        // A comment that starts with `~` is no tooltip.
        let cautions: String = notes.cautions.iter().map(|own| format!("\t//~ {own}\n")).collect();
        let access = (!notes.is_hidden_from_blueprints).then_some("BlueprintReadWrite");
        let specifiers: Vec<&str> =
            ["EditAnywhere"].into_iter().chain(access).chain(["Category=\"Item\""]).collect();
        Ok(format!(
            "\n{cautions}{}\t{}\n\t{ty} {name}{};\n",
            comment(&field.docs, "\t"),
            macro_call("UPROPERTY", &specifiers, &notes.metas),
            initializer.map(|value| format!(" = {value}")).unwrap_or_default()
        ))
    }

    fn type_of(
        &self,
        shape: &Shape,
        is_element: bool,
        notes: &mut Notes,
    ) -> Result<String, String> {
        Ok(match shape {
            Shape::Bool => "bool".to_owned(),
            Shape::Integer(own) if matches!(own.among, Among::All | Among::Multiples(_)) => {
                let types = INTEGERS
                    .iter()
                    .filter_map(|name| INTEGER_TYPES.iter().find(|(own, _)| own == name));
                let mut fitting =
                    types.filter(|(_, all)| all.contains(own.start()) && all.contains(own.end()));
                let (name, all) = fitting.next().ok_or(PAST_INT64)?;
                if own.start().abs().max(own.end().abs()) > 1 << 53 {
                    notes.cautions.push("The converter rounds a value past 2^53.");
                }
                notes.clamp(&own.range, all, i128::to_string);
                (own.step() > 1).then(|| notes.add(meta::MULTIPLE_OF, own.step()));
                notes.integer(name)
            }
            Shape::Integer(own) if own.among == Among::NonZero => {
                Err("no clamp leaves out just 0")?
            }
            Shape::Integer(_) => {
                Err("the converter writes an enum by name, and not as its integer")?
            }
            Shape::Float(precision, range) => {
                // UnrealHeaderTool refuses an exponent, and `Display` writes none.
                notes.clamp(range, &precision.range(), |end| match precision {
                    Precision::Single => (*end as f32).to_string(),
                    Precision::Double => end.to_string(),
                });
                if *precision == Precision::Single { "float" } else { "double" }.to_owned()
            }
            Shape::Decimal(range, step) => {
                notes.add(meta::TYPE, "Decimal");
                notes.clamp(range, &(Millionths::MIN..=Millionths::MAX), Millionths::to_string);
                step.iter().for_each(|step| notes.add(meta::MULTIPLE_OF, step));
                "double".to_owned()
            }
            Shape::String(length, _) if is_element && *length != Length::ANY => {
                Err("the strings in a container have no length of their own")?
            }
            Shape::String(length, pattern) => {
                notes.length(*length);
                pattern.iter().for_each(|pattern| notes.add(meta::PATTERN, pattern.as_str()));
                "FString".to_owned()
            }
            Shape::Text(text) => text_type(*text, meta::TYPE, notes),
            Shape::Option(_) | Shape::List(..) | Shape::Set(..) | Shape::Map { .. }
                if is_element =>
            {
                Err("containers and optionals do not nest; put the inner one in a struct")?
            }
            Shape::Option(inner) => {
                notes.is_hidden_from_blueprints = true;
                let is_string = matches!(self.model.layout.resolve(inner), Shape::String(..));
                format!("TOptional<{}>", self.type_of(inner, !is_string, notes)?)
            }
            Shape::List(element, length) => {
                notes.length(*length);
                format!("TArray<{}>", self.type_of(element, true, notes)?)
            }
            Shape::Set(element, length) => {
                notes.length(*length);
                notes.compared(self.model.layout.resolve(element));
                let element = self.type_of(element, true, notes)?;
                let is_hashed = element.starts_with(['E', 'i', 'u'])
                    || HASHED.split_whitespace().any(|name| name == element);
                is_hashed
                    .then(|| format!("TSet<{element}>"))
                    .ok_or(format!("a TSet needs a hash, which {element} lacks"))?
            }
            Shape::Map { key, value, length } => {
                notes.length(*length);
                notes.compared(self.model.layout.resolve(key));
                format!(
                    "TMap<{}, {}>",
                    self.key_type(key, notes)?,
                    self.type_of(value, true, notes)?
                )
            }
            Shape::Named(key) => {
                match (self.identifiers.get(key.as_str()), &self.model.layout.types[key].shape) {
                    (Some(identifier), _) => identifier.clone(),
                    (None, Shape::Struct(_)) => key.replacen(RESERVED_PREFIX, "F", 1),
                    (None, inner) => self.type_of(inner, is_element, notes)?,
                }
            }
            Shape::Tuple(_) => Err("Unreal has no tuple")?,
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) => {
                Err("a UENUM has no data, and a USTRUCT no variants")?
            }
            Shape::Foreign(_) => Err("a foreign or raw value has no type in Unreal")?,
        })
    }

    fn key_type(&self, key: &Shape, notes: &mut Notes) -> Result<String, String> {
        match self.model.layout.resolve(key) {
            Shape::Text(Text::Tag) => Ok("FGameplayTag".to_owned()),
            Shape::Text(text) => Ok(text_type(*text, meta::KEY_TYPE, notes)),
            Shape::Integer(own) => match INTEGER_TYPES.iter().find(|(_, all)| *all == own.range) {
                Some(("u64", _)) => Err(PAST_INT64.to_owned()),
                Some((name, _)) => Ok(notes.integer(name)),
                None => self.type_of(key, true, notes),
            },
            limited @ Shape::String(..) if *limited != Shape::ANY_STRING => {
                Err("the keys of a TMap have no limits".to_owned())
            }
            _ => self.type_of(key, true, notes),
        }
    }
}

/// The C++ type for a kind of text. A kind that the engine lacks is an `FString`, or an `FName` if it ignores
/// case.
fn text_type(text: Text, key: &str, notes: &mut Notes) -> String {
    let own = TEXTS.iter().find(|(_, own)| *own == text).map(|(name, _)| *name);
    let stand_in = || {
        notes.add(key, text.name());
        if text == Text::Tag { "FName" } else { "FString" }
    };
    own.unwrap_or_else(stand_in).to_owned()
}
