//! JSON as Python's plain values, with no digit lost.

use std::borrow::Cow;

use item_model::{Exact, Json, MAX_DEPTH, Problem, Segment};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyList, PyString, PyTuple, PyType};

pyo3::import_exception!(item_schema._errors, ListError);

pub fn decimal_type(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static DECIMAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    DECIMAL.import(py, "decimal", "Decimal")
}

/// A number that a float would round becomes a `Decimal`.
pub fn to_python<'py>(py: Python<'py>, json: &Json) -> PyResult<Bound<'py, PyAny>> {
    Ok(match json {
        Json::Null => py.None().into_bound(py),
        Json::Bool(flag) => PyBool::new(py, *flag).to_owned().into_any(),
        Json::String(text) => PyString::new(py, text).into_any(),
        Json::Number(text) => match (text.parse::<i128>(), text.parse::<f64>()) {
            (Ok(integer), _) => integer.into_pyobject(py)?.into_any(),
            (_, Ok(float))
                if float.is_finite() && Exact::new(&format!("{float:?}")) == Exact::new(text) =>
            {
                PyFloat::new(py, float).into_any()
            }
            _ => decimal_type(py)?.call1((text,))?,
        },
        Json::Array(elements) => {
            let elements = elements.iter().map(|element| to_python(py, element));
            PyList::new(py, elements.collect::<PyResult<Vec<_>>>()?)?.into_any()
        }
        Json::Object(members) => {
            let dict = PyDict::new(py);
            members
                .iter()
                .try_for_each(|(key, value)| dict.set_item(key, to_python(py, value)?))?;
            dict.into_any()
        }
    })
}

pub fn mismatch(expected: &str, found: &Bound<'_, PyAny>) -> Problem {
    let shown =
        found.repr().map(|text| text.to_string_lossy().chars().take(60).collect::<String>());
    Problem::new(expected, shown.unwrap_or_default())
}

pub fn too_deep() -> Problem {
    Problem::new(format!("at most {MAX_DEPTH} levels of nesting"), "more")
}

pub fn text(value: &Bound<'_, PyAny>) -> Result<String, Problem> {
    value.extract().map_err(|_| mismatch("a str of valid Unicode", value))
}

/// The digits of an `int`, a `float` or a `Decimal`.
pub fn number(value: &Bound<'_, PyAny>) -> Option<Json> {
    let is_exact = decimal_type(value.py()).and_then(|class| value.is_instance(class)).ok()?;
    let digits = match value.extract::<i128>() {
        _ if value.is_instance_of::<PyBool>() => return None,
        Ok(integer) => integer.to_string(),
        _ if is_exact || value.is_instance_of::<pyo3::types::PyInt>() => {
            value.str().ok()?.to_string()
        }
        _ => format!("{:?}", value.extract::<f64>().ok()?),
    };
    Json::parse(&digits).ok()
}

/// The elements of a list or tuple.
pub fn elements<'py>(value: &Bound<'py, PyAny>) -> Option<Vec<Bound<'py, PyAny>>> {
    let list = value.cast::<PyList>().map(|list| list.iter().collect());
    list.or_else(|_| value.cast::<PyTuple>().map(|tuple| tuple.iter().collect())).ok()
}

pub fn from_python(value: &Bound<'_, PyAny>, depth: usize) -> Result<Json, Problem> {
    if depth > MAX_DEPTH {
        Err(too_deep())
    } else if value.is_none() {
        Ok(Json::Null)
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if value.is_instance_of::<PyString>() {
        text(value).map(Json::String)
    } else if let Ok(dict) = value.cast::<PyDict>() {
        let members = dict.iter().map(|(key, member)| {
            let key = text(&key)?;
            let member = from_python(&member, depth + 1);
            Ok((key.clone(), member.map_err(|problem| problem.under(Segment::Key(key)))?))
        });
        members.collect::<Result<_, _>>().map(Json::Object)
    } else if let Some(elements) = elements(value) {
        let elements = elements.iter().enumerate().map(|(index, element)| {
            from_python(element, depth + 1).map_err(|problem| problem.under(Segment::Index(index)))
        });
        elements.collect::<Result<_, _>>().map(Json::Array)
    } else {
        number(value).ok_or_else(|| mismatch("a value that JSON can hold", value))
    }
}

/// The text of a list that is given as text, as bytes, or parsed.
pub fn payload<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Cow<'a, [u8]>> {
    if let Ok(text) = value.cast::<PyString>() {
        let text =
            text.to_str().map_err(|_| ListError::new_err("the text is not valid Unicode"))?;
        return Ok(text.as_bytes().into());
    }
    if let Ok(bytes) = value.cast::<PyBytes>() {
        return Ok(bytes.as_bytes().into());
    }
    let json = from_python(value, 0).map_err(|problem| ListError::new_err(problem.to_string()))?;
    Ok(json.to_string().into_bytes().into())
}
