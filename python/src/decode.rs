//! From valid, canonical data to instances of the generated classes.

use item_model::time::{NANOS, parse_duration, parse_instant, parse_timespan};
use item_model::{Field, Json, Native, Shape};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyFloat, PyList, PyString, PyTuple, PyType};

use crate::plain;
use crate::types::{Class, ModuleType};

/// The microseconds of the longest `timedelta`.
const MAX_MICROS: i128 = 1_000_000_000 * 86_400 * 1_000_000 - 1;

pub struct Decoder<'a, 'py> {
    pub py: Python<'py>,
    pub of: &'a ModuleType,
    /// Whether Python's types have lost a digit of a time.
    pub is_lossy: bool,
}

type Decoded<'py> = PyResult<Bound<'py, PyAny>>;

impl<'py> Decoder<'_, 'py> {
    pub fn value(&mut self, shape: &Shape, json: &Json) -> Decoded<'py> {
        let (py, (shape, classes)) = (self.py, self.of.resolve(shape));
        let member = |index: Option<usize>| {
            classes[index.expect("the data is valid")].object.bind(py).clone()
        };
        match (shape, json) {
            (Shape::Option(inner), json) if !json.is_null() => self.value(inner, json),
            (Shape::Struct(fields), _) => self.instance(&classes[0], fields, json),
            (Shape::Integer(all), _) if all.constants().is_some() => {
                Ok(member(all.iter().position(|own| Some(own) == integer(json))))
            }
            (Shape::Integer(_), _) => Ok(match integer(json).unwrap_or_default() {
                small if small.unsigned_abs() < 1 << 63 => {
                    (small as i64).into_pyobject(py)?.into_any()
                }
                large => large.into_pyobject(py)?.into_any(),
            }),
            (Shape::Float(..), Json::Number(text)) => {
                Ok(PyFloat::new(py, text.parse().unwrap_or_default()).into_any())
            }
            (Shape::Decimal(..), Json::Number(text)) => plain::decimal_type(py)?.call1((text,)),
            (Shape::Text(kind), Json::String(text)) => self.text(kind.native(), text),
            (Shape::List(element, _) | Shape::Set(element, _), Json::Array(elements)) => {
                let elements = elements.iter().map(|json| self.value(element, json));
                Ok(PyList::new(py, elements.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
            (Shape::Tuple(positions), Json::Array(elements)) => {
                let elements =
                    positions.iter().zip(elements).map(|(shape, json)| self.value(shape, json));
                Ok(PyTuple::new(py, elements.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
            (Shape::Map { key, value, .. }, Json::Object(members)) => {
                let dict = PyDict::new(py);
                for (name, json) in members {
                    dict.set_item(
                        self.value(key, &name.as_str().into())?,
                        self.value(value, json)?,
                    )?;
                }
                Ok(dict.into_any())
            }
            (Shape::Union(union), _) => {
                let name = json.get(&union.tag).and_then(Json::as_str);
                let mut cases = union.cases().zip(classes);
                let ((_, case), class) = cases
                    .find(|((own, _), _)| Some(&*own.name) == name)
                    .expect("the data is valid");
                self.instance(class, &case.fields()[1..], json)
            }
            (Shape::Enum(variants), _) => {
                let (name, data) = json
                    .members()
                    .first()
                    .map_or((json.as_str(), json), |(name, data)| (Some(name), data));
                let index = variants.iter().position(|own| Some(&*own.name) == name);
                if variants.iter().all(|own| own.data.is_none()) {
                    return Ok(member(index));
                }
                let index = index.expect("the data is valid");
                match &variants[index].data {
                    Some(Shape::Struct(fields)) => self.instance(&classes[index], fields, data),
                    Some(inner) => {
                        let (class, value) = (&classes[index], self.value(inner, data)?);
                        let instance = self.instance(class, &[], data)?;
                        instance.setattr(class.fields[0].bind(py), value).map(|()| instance)
                    }
                    None => self.instance(&classes[index], &[], data),
                }
            }
            _ => plain::to_python(py, json),
        }
    }

    /// It does not call `__init__`, which takes several times as long.
    fn instance(&mut self, class: &Class, fields: &[Field], json: &Json) -> Decoded<'py> {
        static NEW: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = self.py;
        let new = NEW
            .get_or_try_init(py, || py.get_type::<PyAny>().getattr("__new__").map(Bound::unbind))?;
        let instance = new.bind(py).call1((class.object.bind(py),))?;
        for (field, name) in fields.iter().zip(&class.fields) {
            match json.get(&field.key).or(field.default.as_ref()) {
                Some(json) => instance.setattr(name.bind(py), self.value(&field.shape, json)?)?,
                None => instance.setattr(name.bind(py), py.None())?,
            }
        }
        Ok(instance)
    }

    fn text(&mut self, native: Native, text: &str) -> Decoded<'py> {
        static TYPES: [PyOnceLock<Py<PyType>>; 2] = [const { PyOnceLock::new() }; 2];
        static EPOCH: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = self.py;
        match native {
            Native::String | Native::Tag => Ok(PyString::new(py, text).into_any()),
            Native::Integer => {
                Ok(text.parse::<i64>().unwrap_or_default().into_pyobject(py)?.into_any())
            }
            Native::Guid | Native::Uuid => TYPES[0].import(py, "uuid", "UUID")?.call1((text,)),
            Native::Date => TYPES[1]
                .import(py, "datetime", "date")?
                .call_method1(intern!(py, "fromisoformat"), (text,)),
            Native::Instant => EPOCH
                .import(py, "item_schema._model", "EPOCH")?
                .add(self.delta(parse_instant(text))?),
            Native::Duration => self.delta(parse_duration(text)),
            Native::Timespan => {
                self.delta(parse_timespan(text).map(|ticks| i128::from(ticks) * 100))
            }
        }
    }

    fn delta(&mut self, nanos: Option<i128>) -> Decoded<'py> {
        static TIMEDELTA: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        let nanos = nanos.expect("the data is valid");
        let micros = (nanos / 1000).min(MAX_MICROS);
        self.is_lossy |= micros * 1000 != nanos;
        let per_second = NANOS / 1000;
        let parts = (0, micros.div_euclid(per_second) as i64, micros.rem_euclid(per_second) as i64);
        TIMEDELTA.import(self.py, "datetime", "timedelta")?.call1(parts)
    }
}

/// A number, or the key of a map.
fn integer(json: &Json) -> Option<i128> {
    match json {
        Json::Number(text) | Json::String(text) => text.parse().ok().or_else(|| json.as_integer()),
        _ => None,
    }
}
