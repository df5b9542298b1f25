//! The value of a property's initializer, as the converter would write it.

use item_model::time::{NANOS, parse_instant, print_instant, print_timespan};
use item_model::{Json, Layout, RESERVED_PREFIX, Shape, Text};

use super::numbers::Scope;
use super::tokens::{Kind, Token, listed};
use crate::unreal::{TICKS_BEFORE_1970, components, starting_value};

/// The engine's names for an empty or zero value.
const EMPTY: &str = "EmptyContainer EmptyTag ForceInit ForceInitToZero GetEmpty Identity NAME_None NULL NullOpt nullptr \
    Transparent Zero ZeroRotator ZeroValue ZeroVector";

/// The engine's names for other constant structs, with their components. A colour's components are from 0 to
/// 1.
const COMPONENTS: [(&str, [f64; 4]); 10] = [
    ("OneVector", [1.0; 4]),
    ("UnitVector", [1.0; 4]),
    ("ForwardVector", [1.0, 0.0, 0.0, 0.0]),
    ("RightVector", [0.0, 1.0, 0.0, 0.0]),
    ("UpVector", [0.0, 0.0, 1.0, 0.0]),
    ("White", [1.0; 4]),
    ("Black", [0.0, 0.0, 0.0, 1.0]),
    ("Red", [1.0, 0.0, 0.0, 1.0]),
    ("Green", [0.0, 1.0, 0.0, 1.0]),
    ("Blue", [0.0, 0.0, 1.0, 1.0]),
];

/// An expression such as `FText::FromString("a")`, `FVector{1, 2, 3}`, `{}` or `EKind::First`.
struct Call<'a> {
    /// The last name before any template arguments. It is empty for bare braces.
    name: &'a str,
    /// Whether it calls a constructor: it names a type, or is bare braces.
    constructs: bool,
    arguments: Option<Vec<&'a [Token]>>,
}

impl<'a> Call<'a> {
    fn new(tokens: &'a [Token]) -> Option<Call<'a>> {
        let (head, arguments) = match tokens.split_last()? {
            (Token { kind: Kind::Group('(' | '{', inside), .. }, head) => {
                (head, Some(listed(inside).collect()))
            }
            _ => (tokens, None),
        };
        let path = head.split(|token| token.is('<')).next()?;
        let name = path.last().map_or(Some(""), Token::word)?;
        let is_type =
            matches!(name.as_bytes(), [] | [b'F' | b'T', b'A'..=b'Z', ..]) && name != "TEXT";
        let is_path = path.iter().all(|token| token.word().is_some() || token.is(':'));
        is_path.then_some(Call { name, constructs: is_type && arguments.is_some(), arguments })
    }

    fn is_empty(&self) -> bool {
        match self.arguments.as_deref() {
            Some([]) if self.constructs => true,
            Some([only]) if self.constructs && !self.name.is_empty() => {
                Call::new(only).is_some_and(|call| call.is_empty())
            }
            Some([_, ..]) => false,
            _ => EMPTY.split_whitespace().any(|name| name == self.name),
        }
    }
}

pub(super) struct Initializers<'a> {
    pub layout: &'a Layout,
    pub scope: Scope<'a>,
}

impl Initializers<'_> {
    /// `None` for an expression that is not fully understood. The value may not fit the shape.
    pub(super) fn value(&self, shape: &Shape, tokens: &[Token]) -> Option<Json> {
        let call = Call::new(tokens);
        if call.as_ref().is_some_and(Call::is_empty) {
            return starting_value(self.layout, shape);
        }
        let arguments = || call.as_ref().filter(|call| call.constructs)?.arguments.as_deref();
        match (shape, self.layout.resolve(shape)) {
            (_, Shape::Bool) => Some((self.scope.number(tokens)?.real() != 0.0).into()),
            (_, Shape::Integer(_)) => Some(Json::integer(self.scope.number(tokens)?.whole()?)),
            (_, Shape::Float(precision, _)) => {
                self.real(tokens).map(|real| Json::Number(precision.print(real)))
            }
            (_, Shape::Decimal(..)) => self.real(tokens).map(|real| Json::Number(real.to_string())),
            (_, Shape::Text(Text::Guid)) if matches!(arguments(), Some([_, _, _, _])) => {
                let parts =
                    self.wholes(arguments()?)?.into_iter().map(|part| format!("{part:08X}"));
                Some(parts.collect::<String>().into())
            }
            (_, Shape::Text(Text::Instant)) => {
                self.instant(&self.wholes(arguments()?)?).map(Json::from)
            }
            (_, Shape::Text(Text::Timespan)) => self.timespan(&call?).map(Json::from),
            (_, Shape::String(..) | Shape::Text(_)) => text(tokens).map(Json::from),
            (_, Shape::Option(inner)) => match (&call, arguments()) {
                (Some(Call { name: "TOptional", .. }), Some([only])) => self.value(inner, only),
                _ => self.value(inner, tokens),
            },
            (_, Shape::List(element, _) | Shape::Set(element, _)) => arguments()?
                .iter()
                .map(|tokens| self.value(element, tokens))
                .collect::<Option<_>>()
                .map(Json::Array),
            (_, Shape::Map { key, value, .. }) => {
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
            (_, Shape::Enum(_)) => match arguments() {
                Some([only]) => self.value(shape, only),
                _ => call.filter(|call| call.arguments.is_none()).map(|call| call.name.into()),
            },
            (Shape::Named(name), _) if name == "item.GameplayTag" => {
                Some(Json::object([("tagName", text(tokens)?.into())]))
            }
            (Shape::Named(name), _) if name.starts_with(RESERVED_PREFIX) => {
                self.engine_struct(name, &call?)
            }
            _ => None,
        }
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

    fn engine_struct(&self, name: &str, call: &Call<'_>) -> Option<Json> {
        let (fields, full) = (
            self.layout.types[name].shape.fields(),
            if name == "item.Color" { 255.0 } else { 1.0 },
        );
        let Some(arguments) = call.arguments.as_deref() else {
            let (_, values) = COMPONENTS.iter().find(|(own, _)| *own == call.name)?;
            return Some(components(self.layout, name, &values.map(|value| value * full)));
        };
        let mut value = match arguments {
            _ if !call.constructs => return None,
            [only] if name.starts_with("item.Vector") => {
                return Some(components(self.layout, name, &[self.real(only)?; 3]));
            }
            [_, _, _] if name.ends_with("Color") => components(self.layout, name, &[full; 4]),
            _ if arguments.len() == fields.len() => Json::object([]),
            _ => return None,
        };
        for (field, tokens) in fields.iter().zip(arguments) {
            value.set(&field.key, self.value(&field.shape, tokens)?);
        }
        Some(value)
    }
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
