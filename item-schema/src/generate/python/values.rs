//! Annotations, and the expressions for defaults.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use item_model::time::{parse_duration, parse_timespan};
use item_model::{Field, Json, Layout, Native, Shape};

use super::text::literal;
use crate::names::model::{variant_of, variants_of};
use crate::names::python::{Names, field_names, member_names};

pub(super) struct Writer<'a> {
    pub layout: &'a Layout,
    pub names: Names<'a>,
    /// The names that the code so far needs, by their module. Those under the empty one are modules themselves.
    pub imports: RefCell<BTreeMap<&'static str, BTreeSet<&'static str>>>,
}

impl Writer<'_> {
    /// Notes that the code needs `name`, and returns it.
    pub(super) fn import(&self, module: &'static str, name: &'static str) -> &'static str {
        self.imports.borrow_mut().entry(module).or_default().insert(name);
        name
    }

    pub(super) fn annotation(&self, shape: &Shape) -> String {
        let of = |shape| self.annotation(shape);
        match shape {
            Shape::Bool => "bool".to_owned(),
            Shape::Integer(_) => "int".to_owned(),
            Shape::Float(..) => "float".to_owned(),
            Shape::Decimal(..) => self.import("decimal", "Decimal").to_owned(),
            Shape::String(..) => "str".to_owned(),
            Shape::Text(text) => {
                let time = |class: &str| {
                    self.import("", "datetime as dt");
                    format!("dt.{class}")
                };
                match text.native() {
                    Native::String | Native::Tag => "str".to_owned(),
                    Native::Integer => "int".to_owned(),
                    Native::Guid | Native::Uuid => self.import("uuid", "UUID").to_owned(),
                    Native::Instant => time("datetime"),
                    Native::Date => time("date"),
                    Native::Duration | Native::Timespan => time("timedelta"),
                }
            }
            Shape::Option(inner)
                if self.is_foreign(inner) || matches!(**inner, Shape::Option(_)) =>
            {
                of(inner)
            }
            Shape::Option(inner) => format!("{} | None", of(inner)),
            Shape::List(element, _) | Shape::Set(element, _) => format!("list[{}]", of(element)),
            Shape::Tuple(positions) => {
                format!("tuple[{}]", Vec::from_iter(positions.iter().map(of)).join(", "))
            }
            Shape::Map { key, value, .. } => format!("dict[{}, {}]", of(key), of(value)),
            Shape::Named(key) if !self.is_foreign(shape) => self.names.types[key.as_str()].clone(),
            Shape::Named(_) | Shape::Foreign(_) => "item_schema.Json".to_owned(),
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) => {
                unreachable!("the model names these")
            }
        }
    }

    fn is_foreign(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Named(key) if matches!(self.layout.types[key].shape, Shape::Foreign(_)))
    }

    /// An expression for a valid, canonical value. It has a time to the microsecond.
    pub(super) fn value(&self, shape: &Shape, json: &Json) -> String {
        let all = |parts: &mut dyn Iterator<Item = String>| Vec::from_iter(parts).join(", ");
        match (shape, json) {
            (_, Json::Null) => "None".to_owned(),
            // A type checker would give the literal a narrower type, which no `Json` takes.
            (Shape::Named(key), Json::Array(_) | Json::Object(_)) if self.is_foreign(shape) => {
                let cast = self.import("typing", "cast");
                format!("{cast}(\"item_schema.Json\", {})", self.named(key, json))
            }
            (Shape::Named(key), _) => self.named(key, json),
            (Shape::Option(inner), _) => self.value(inner, json),
            (Shape::Integer(_), Json::String(digits)) => digits.clone(),
            (Shape::Integer(_), _) => json.as_integer().unwrap_or_default().to_string(),
            (Shape::Float(..), Json::Number(text)) => {
                format!("{:?}", text.parse::<f64>().unwrap_or_default())
            }
            (Shape::Decimal(..), Json::Number(text)) if !text.contains('.') => {
                format!("Decimal({text})")
            }
            (Shape::Decimal(..), Json::Number(text)) => format!("Decimal(\"{text}\")"),
            (Shape::Text(kind), Json::String(text)) => text_value(kind.native(), text),
            (Shape::Tuple(positions), Json::Array(elements)) => {
                format!(
                    "({})",
                    all(&mut positions
                        .iter()
                        .zip(elements)
                        .map(|(shape, json)| self.value(shape, json)))
                )
            }
            (_, Json::Array(elements)) => {
                let element = shape.parts().pop().unwrap_or(shape);
                format!("[{}]", all(&mut elements.iter().map(|json| self.value(element, json))))
            }
            (_, Json::Object(members)) => {
                let (key, value) = if let Shape::Map { key, value, .. } = shape {
                    (&**key, &**value)
                } else {
                    (shape, shape)
                };
                let pair = |(name, json): &(String, Json)| {
                    format!(
                        "{}: {}",
                        self.value(key, &name.as_str().into()),
                        self.value(value, json)
                    )
                };
                format!("{{{}}}", all(&mut members.iter().map(pair)))
            }
            (_, Json::Bool(flag)) => if *flag { "True" } else { "False" }.to_owned(),
            (_, Json::String(text)) => literal(text),
            (_, Json::Number(text))
                if text.parse::<i128>().is_ok()
                    || text.len() < 16 && !text.contains(['e', 'E']) =>
            {
                text.clone()
            }
            (_, Json::Number(text)) => format!("{}(\"{text}\")", self.import("decimal", "Decimal")),
        }
    }

    fn named(&self, key: &str, json: &Json) -> String {
        let (shape, name) = (&self.layout.types[key].shape, &self.names.types[key]);
        let number = json
            .as_str()
            .and_then(|key| key.parse::<i128>().ok())
            .filter(|_| matches!(shape, Shape::Integer(_)));
        let json = &number.map_or_else(|| json.clone(), Json::integer);
        match (
            shape,
            variants_of(shape).and_then(|all| Some((all, variant_of(shape, json)?))),
            self.names.cases.get(key),
        ) {
            (Shape::Struct(fields), ..) => self.call(name, fields, json),
            (_, Some((variants, (index, _))), None) => {
                format!("{name}.{}", member_names(&variants)[index])
            }
            (_, Some((variants, (index, data))), Some(cases)) => match &variants[index].data {
                Some(Shape::Struct(fields)) => self.call(&cases[index], fields, data),
                Some(inner) => format!("{}({})", cases[index], self.value(inner, data)),
                None => format!("{}()", cases[index]),
            },
            _ => self.value(shape, json),
        }
    }

    fn call(&self, class: &str, fields: &[Field], json: &Json) -> String {
        let arguments = fields.iter().zip(field_names(fields)).filter_map(|(field, name)| {
            let value = json
                .get(&field.key)
                .filter(|value| Some(*value) != self.layout.full_default(field).as_ref())?;
            Some(format!("{name}={}", self.value(&field.shape, value)))
        });
        format!("{class}({})", Vec::from_iter(arguments).join(", "))
    }
}

fn text_value(native: Native, text: &str) -> String {
    let numbers = |text: &str| {
        let numbers = text
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|digits| digits.parse::<u32>().ok());
        Vec::from_iter(numbers.map(|number| number.to_string())).join(", ")
    };
    let delta = |nanos: Option<i128>| match nanos.unwrap_or_default() / 1000 {
        micros if micros % 1_000_000 == 0 => {
            format!("dt.timedelta(seconds={})", micros / 1_000_000)
        }
        micros => format!("dt.timedelta(microseconds={micros})"),
    };
    match native {
        Native::String | Native::Tag => literal(text),
        Native::Integer => text.to_owned(),
        Native::Guid | Native::Uuid => format!("UUID({})", literal(text)),
        Native::Date => format!("dt.date({})", numbers(text)),
        Native::Instant => {
            let text = text.trim_end_matches('Z');
            let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
            // Python 3.10 lacks `dt.UTC`, and a linter for 3.11 refuses the older name.
            format!("dt.datetime.fromisoformat(\"{whole}.{fraction:0<6.6}+00:00\")")
        }
        Native::Duration => delta(parse_duration(text)),
        Native::Timespan => delta(parse_timespan(text).map(|ticks| i128::from(ticks) * 100)),
    }
}
