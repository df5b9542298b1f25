//! From instances of the generated classes to JSON. It trusts no annotation, and leaves bounds to the validator.

use item_model::time::{NANOS, print_duration, print_instant, print_timespan};
use item_model::{Field, Json, MAX_DEPTH, Members, Native, Problem, Segment, Shape};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use crate::plain::{self, mismatch};
use crate::types::{Class, ModuleType};

type Value<'a, 'py> = &'a Bound<'py, PyAny>;

pub fn encode(
    of: &ModuleType,
    shape: &Shape,
    value: Value<'_, '_>,
    depth: usize,
) -> Result<Json, Problem> {
    if depth > MAX_DEPTH {
        return Err(plain::too_deep());
    }
    let (shape, classes) = of.resolve(shape);
    let inner = |shape: &Shape, value: Value<'_, '_>, at: Segment| {
        encode(of, shape, value, depth + 1).map_err(|problem| problem.under(at))
    };
    let expected = |what: &str| mismatch(what, value);
    // The index of the class that it is an instance of, or of the member that it is.
    let index = || {
        let is_own = |class: &Class| {
            value.is(&class.object) && !value.is_instance_of::<pyo3::types::PyType>()
                || value.get_type().is_subclass(class.object.bind(value.py())).unwrap_or(false)
        };
        classes.iter().position(is_own).ok_or_else(|| {
            let name = |class: &Class| {
                let object = class.object.bind(value.py());
                object.getattr("__name__").unwrap_or_else(|_| object.clone()).to_string()
            };
            expected(&Vec::from_iter(classes.iter().take(12).map(name)).join(" or "))
        })
    };
    let attribute = |name: &Py<pyo3::types::PyString>| {
        value
            .getattr(name.bind(value.py()))
            .map_err(|_| expected("an instance with all its fields"))
    };
    let members = |class: &Class, fields: &[Field]| {
        let mut members = Members::new();
        for (field, name) in fields.iter().zip(&class.fields) {
            let member = attribute(name)?;
            if !(field.omit_none && member.is_none()) {
                members.push((
                    field.key.clone(),
                    inner(&field.shape, &member, Segment::Key(field.key.clone()))?,
                ));
            }
        }
        Ok::<_, Problem>(members)
    };
    match shape {
        Shape::Option(_) if value.is_none() => Ok(Json::Null),
        Shape::Option(inner) => encode(of, inner, value, depth),
        Shape::Bool => {
            value.cast::<PyBool>().map(|flag| flag.is_true().into()).map_err(|_| expected("a bool"))
        }
        Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..) => {
            plain::number(value).ok_or_else(|| expected("a finite number"))
        }
        Shape::String(..) => plain::text(value).map(Json::String),
        Shape::Text(kind) => text(kind.native(), value).map(Json::String),
        Shape::List(element, _) | Shape::Set(element, _) => {
            let elements = plain::elements(value).ok_or_else(|| expected("a list"))?;
            let elements = elements
                .iter()
                .enumerate()
                .map(|(at, one)| inner(element, one, Segment::Index(at)));
            elements.collect::<Result<_, _>>().map(Json::Array)
        }
        Shape::Tuple(positions) => {
            let elements = plain::elements(value).filter(|all| all.len() == positions.len());
            let elements =
                elements.ok_or_else(|| expected(&format!("a tuple of {}", positions.len())))?;
            let elements = elements
                .iter()
                .enumerate()
                .map(|(at, one)| inner(&positions[at], one, Segment::Index(at)));
            elements.collect::<Result<_, _>>().map(Json::Array)
        }
        Shape::Map { key, value: of_value, .. } => {
            let members = value.cast::<PyDict>().map_err(|_| expected("a dict"))?.iter().map(
                |(name, member)| {
                    let (Json::String(name) | Json::Number(name)) = encode(of, key, &name, depth)?
                    else {
                        return Err(mismatch("a key", &name));
                    };
                    Ok((name.clone(), inner(of_value, &member, Segment::Key(name))?))
                },
            );
            members.collect::<Result<_, _>>().map(Json::Object)
        }
        Shape::Struct(fields) => members(&classes[index()?], fields).map(Json::Object),
        Shape::Union(union) => {
            let index = index()?;
            let (variant, case) = union.cases().nth(index).expect("each variant has a class");
            let tag = (union.tag.clone(), variant.name.as_str().into());
            Ok(Json::Object([vec![tag], members(&classes[index], &case.fields()[1..])?].concat()))
        }
        Shape::Enum(variants) => {
            let index = index()?;
            let (name, class) = (variants[index].name.as_str(), &classes[index]);
            let at = || Segment::Key(name.to_owned());
            let data = match &variants[index].data {
                None => return Ok(name.into()),
                Some(Shape::Struct(fields)) => {
                    Json::Object(members(class, fields).map_err(|problem| problem.under(at()))?)
                }
                Some(shape) => inner(shape, &attribute(&class.fields[0])?, at())?,
            };
            Ok(Json::object([(name, data)]))
        }
        Shape::Foreign(_) | Shape::Named(_) => plain::from_python(value, depth),
    }
}

fn text(native: Native, value: Value<'_, '_>) -> Result<String, Problem> {
    let py = value.py();
    let is = |module: &str, class: &str| {
        py.import(module)
            .and_then(|module| value.is_instance(&module.getattr(class)?))
            .unwrap_or(false)
    };
    let (expected, text) = match native {
        Native::String | Native::Tag => return plain::text(value),
        Native::Integer => (
            "an int",
            plain::number(value).and_then(|json| json.as_integer()).map(|id| id.to_string()),
        ),
        Native::Uuid => ("a UUID", is("uuid", "UUID").then(|| value.to_string())),
        Native::Guid => (
            "a UUID",
            is("uuid", "UUID").then(|| value.to_string().replace('-', "").to_uppercase()),
        ),
        Native::Date => (
            "a date",
            (is("datetime", "date") && !is("datetime", "datetime")).then(|| value.to_string()),
        ),
        Native::Instant => {
            let since = py
                .import("item_schema._model")
                .and_then(|module| value.sub(module.getattr("EPOCH")?));
            (
                "a datetime with a time zone",
                since.ok().and_then(|since| print_instant(nanos(&since)?)),
            )
        }
        Native::Duration => {
            ("a timedelta that is not negative", nanos(value).and_then(print_duration))
        }
        Native::Timespan => (
            "a timedelta",
            nanos(value).and_then(|nanos| print_timespan((nanos / 100).try_into().ok()?)),
        ),
    };
    text.ok_or_else(|| mismatch(expected, value))
}

/// The length of a `timedelta`. That of pandas has nanoseconds too.
fn nanos(delta: Value<'_, '_>) -> Option<i128> {
    let part = |name: &str| delta.getattr(name).ok()?.extract::<i64>().ok().map(i128::from);
    let seconds = part("days")? * 86_400 + part("seconds")?;
    Some(seconds * NANOS + part("microseconds")? * 1000 + part("nanoseconds").unwrap_or(0))
}
