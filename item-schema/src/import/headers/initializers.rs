//! The value of a property's initializer, as the converter would write it.

use std::collections::HashMap;

use item_model::time::{NANOS, parse_instant, print_instant, print_timespan};
use item_model::{Json, Layout, RESERVED_PREFIX, Shape, Text};

use super::calls::Call;
use super::components::{components, family_of};
use super::declarations::qualified;
use super::numbers::Scope;
use super::tokens::{Kind, Token};
use crate::unreal::{TICKS_BEFORE_1970, starting_value};

/// The engine's names for an empty or zero value of a type that is no struct of numbers.
const EMPTY: &str = "EForceInit::ForceInit FGameplayTag::EmptyTag FGameplayTagContainer::EmptyContainer FText::GetEmpty \
    FTimespan::Zero FTransform::Identity ForceInit NAME_None NULL nullptr";

/// The values of a new struct or enum of the headers. A struct's lack the keys whose values are not known.
pub(super) struct Fresh {
    /// Its name in C++.
    pub name: String,
    /// Whether the engine declares it.
    pub is_of_engine: bool,
    /// What `{}` gives.
    pub braced: Option<Json>,
    /// What a member without an initializer has.
    pub bare: Option<Json>,
}

pub(super) struct Initializers<'a> {
    pub layout: &'a Layout,
    /// By the names of the types in the layout.
    pub fresh: &'a HashMap<String, Fresh>,
    pub scope: Scope<'a>,
}

impl Initializers<'_> {
    /// What `{}` gives.
    pub(super) fn zero(&self, shape: &Shape) -> Option<Json> {
        match shape {
            Shape::Named(name) if name == "item.Quat" => None,
            Shape::Named(name) if !name.starts_with(RESERVED_PREFIX) => {
                self.fresh.get(name)?.braced.clone()
            }
            _ => starting_value(self.layout, shape),
        }
    }

    /// `None` for an expression that is not fully understood. The value may not fit the shape.
    pub(super) fn value(&self, shape: &Shape, tokens: &[Token]) -> Option<Json> {
        let call = Call::new(tokens);
        let arguments = || call.as_ref()?.constructor_arguments();
        match shape {
            Shape::Named(name) => return self.named(name, shape, tokens),
            Shape::List(..) | Shape::Set(..) | Shape::Map { .. } => {}
            Shape::Option(_) => return is_unset(call.as_ref()?).then_some(Json::Null),
            _ if is_empty(tokens) => return self.zero(shape),
            _ => {}
        }
        match shape {
            Shape::Bool => Some((self.scope.number(tokens)?.real() != 0.0).into()),
            Shape::Integer(_) => Some(Json::integer(self.scope.number(tokens)?.whole()?)),
            Shape::Float(precision, _) => {
                self.real(tokens).map(|real| Json::Number(precision.print(real)))
            }
            Shape::Decimal(..) => self.real(tokens).map(|real| Json::Number(real.to_string())),
            Shape::Text(Text::Guid) if matches!(arguments(), Some([_, _, _, _])) => {
                let parts =
                    self.wholes(arguments()?)?.into_iter().map(|part| format!("{part:08X}"));
                Some(parts.collect::<String>().into())
            }
            Shape::Text(Text::Instant) => self.instant(&self.wholes(arguments()?)?).map(Json::from),
            Shape::Text(Text::Timespan) => self.timespan(&call?).map(Json::from),
            Shape::Text(Text::Name) if text(tokens)?.is_empty() => self.zero(shape),
            Shape::String(..) | Shape::Text(_) => text(tokens).map(Json::from),
            Shape::List(element, _) | Shape::Set(element, _) => arguments()?
                .iter()
                .map(|tokens| self.value(element, tokens))
                .collect::<Option<_>>()
                .map(Json::Array),
            Shape::Map { key, value, .. } => {
                let pairs = arguments()?.iter().map(|pair| match Call::new(pair)?.arguments?[..] {
                    [name, member] => {
                        let name = self.value(key, name)?;
                        Some((
                            name.as_str().map_or_else(|| name.to_string(), str::to_owned),
                            self.value(value, member)?,
                        ))
                    }
                    _ => None,
                });
                pairs.collect::<Option<_>>().map(Json::Object)
            }
            _ => None,
        }
    }

    fn named(&self, name: &str, shape: &Shape, tokens: &[Token]) -> Option<Json> {
        let (fresh, inner) = (self.fresh.get(name), &self.layout.types[name].shape);
        let of_engine = match fresh {
            Some(fresh) => fresh.is_of_engine.then(|| fresh.name.clone()),
            None => name.strip_prefix(RESERVED_PREFIX).map(|name| format!("F{name}")),
        };
        if let Some(family) = of_engine.as_deref().and_then(family_of) {
            let values = components(self.scope, family, inner.fields().len(), tokens)?;
            let members = inner.fields().iter().zip(values).map(|(field, value)| {
                let text = match field.shape {
                    Shape::Float(precision, _) => precision.print(value),
                    _ => value.to_string(),
                };
                (field.key.as_str(), Json::Number(text))
            });
            return Some(Json::object(members));
        }
        let call = Call::new(tokens);
        let arguments = call.as_ref().and_then(Call::constructor_arguments);
        match (fresh, inner, arguments) {
            (Some(_), Shape::Enum(_), Some([])) => self.zero(shape),
            (Some(_), Shape::Enum(_), Some([only])) => self.value(shape, only),
            (Some(_), Shape::Enum(_), _) => {
                call.filter(|call| call.arguments.is_none()).map(|call| call.name.into())
            }
            (Some(fresh), _, Some(arguments))
                if ["", &fresh.name].contains(&call.as_ref()?.name) =>
            {
                self.designated(fresh.braced.clone()?, inner, arguments)
            }
            (Some(_), ..) => None,
            (None, Shape::Foreign(_), _) => None,
            _ if name == "item.Transform" && matches!(arguments, Some([_, _, _])) => {
                let members = inner.fields().iter().zip(arguments?).map(|(field, tokens)| {
                    Some((field.key.clone(), self.value(&field.shape, tokens)?))
                });
                members.collect::<Option<_>>().map(Json::Object)
            }
            _ if is_empty(tokens) => self.zero(shape),
            _ if name == "item.GameplayTag" => {
                Some(Json::object([("tagName", text(tokens)?.into())]))
            }
            _ => None,
        }
    }

    /// Applies initializers such as `.Tier = 2` to a new struct. One for a member without a key has no effect.
    fn designated(&self, mut value: Json, shape: &Shape, arguments: &[&[Token]]) -> Option<Json> {
        for argument in arguments {
            let [dot, member, rest @ ..] = argument else { return None };
            let member = member.word().filter(|_| dot.is('.'))?;
            let tokens = if rest.first()?.is('=') { &rest[1..] } else { rest };
            let mut fields = shape.fields().iter();
            match fields.find(|field| field.key.eq_ignore_ascii_case(member)) {
                Some(field) if field.omit_none => return None,
                Some(field) => value.set(&field.key, self.value(&field.shape, tokens)?),
                None => {}
            }
        }
        Some(value)
    }

    fn real(&self, tokens: &[Token]) -> Option<f64> {
        Some(self.scope.number(tokens)?.real()).filter(|real| real.is_finite())
    }

    fn wholes(&self, arguments: &[&[Token]]) -> Option<Vec<i128>> {
        arguments.iter().map(|tokens| self.scope.number(tokens)?.whole()).collect()
    }

    fn instant(&self, arguments: &[i128]) -> Option<String> {
        let at = |index: usize| arguments.get(index).copied().unwrap_or(0);
        print_instant(match arguments {
            [ticks] => ticks.checked_sub(TICKS_BEFORE_1970)?.checked_mul(100)?,
            [year, month, day, ..] => {
                let (hour, minute, second) = (at(3), at(4), at(5));
                let whole = parse_instant(&format!(
                    "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z"
                ))?;
                whole.checked_add(at(6).checked_mul(NANOS / 1000)?)?
            }
            _ => return None,
        })
    }

    fn timespan(&self, call: &Call<'_>) -> Option<String> {
        let units = [
            ("FromSeconds", 1e7),
            ("FromMinutes", 6e8),
            ("FromHours", 3.6e10),
            ("FromDays", 8.64e11),
        ];
        let [only] = call.arguments.as_deref()? else { return None };
        print_timespan(match units.iter().find(|(name, _)| *name == call.name) {
            Some((_, ticks)) => (self.real(only)? * ticks).round() as i64,
            None => {
                self.scope.number(only).filter(|_| call.constructs)?.whole()?.try_into().ok()?
            }
        })
    }
}

/// Whether the expression gives the empty value of its type.
fn is_empty(tokens: &[Token]) -> bool {
    let Some(call) = Call::new(tokens) else { return false };
    match call.constructor_arguments() {
        Some([]) => true,
        Some([only]) => is_empty(only),
        Some(_) => false,
        None => EMPTY.split_whitespace().any(|own| own == qualified(call.owner, call.name)),
    }
}

/// Whether the expression leaves a `TOptional` without a value.
fn is_unset(call: &Call<'_>) -> bool {
    matches!(
        (call.name, call.arguments.as_deref()),
        ("" | "TOptional", Some([])) | ("NullOpt", None)
    )
}

/// A string literal, in any of the wrappers that keep its text.
fn text(tokens: &[Token]) -> Option<String> {
    let literal =
        |token: &Token| if let Kind::Text(text) = &token.kind { Some(text.clone()) } else { None };
    if let Some(text) = tokens.iter().map(literal).collect() {
        return Some(text);
    }
    let call = Call::new(tokens)?;
    match (call.name, call.arguments.as_deref()?) {
        ("LOCTEXT" | "NSLOCTEXT", [.., last]) => text(last),
        ("TEXT" | "INVTEXT" | "FromString" | "RequestGameplayTag", [first, ..]) => text(first),
        (_, [only]) if call.constructs => text(only),
        _ => None,
    }
}
