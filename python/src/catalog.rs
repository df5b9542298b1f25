//! The fragments of what `items gen catalog` writes.

use item_model::{Json, Problems};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::decode::Decoder;
use crate::types::Types;

/// For each definition in order, an instance of each fragment that the contract knows.
pub fn fragments<'py>(
    py: Python<'py>,
    types: &Types,
    text: &str,
) -> PyResult<Vec<Vec<Bound<'py, PyAny>>>> {
    let refuse = |cause: String| PyValueError::new_err(format!("catalog: {cause}"));
    let root = Json::parse(text).map_err(|error| refuse(format!("not JSON: {error}")))?;
    let [Some(format), Some(versions), Some(definitions)] =
        ["format", "versions", "definitions"].map(|key| root.get(key))
    else {
        return Err(refuse("this is not what `items gen catalog` writes".to_owned()));
    };
    if format.as_integer() != Some(1) {
        return Err(refuse("it has a newer format; update this package".to_owned()));
    }
    for (name, found) in versions.members() {
        if let Some(own) =
            types.modules.get(name).filter(|own| found.as_integer() != Some(own.version.into()))
        {
            return Err(refuse(format!(
                "{name}: the catalog has version {found}, and this code {}; generate both from the same schemas",
                own.version
            )));
        }
    }
    let each = definitions.members().iter().map(|(id, definition)| {
        let known = definition
            .get("fragments")
            .map_or(&[][..], Json::members)
            .iter()
            .filter_map(|(name, data)| Some((name, data, types.modules.get(name)?)));
        let values = known.map(|(name, data, of)| {
            let (mut data, mut problems) =
                (of.layout.completed(data).unwrap_or_else(|| data.clone()), Problems::default());
            of.layout.normalize(&of.layout.root, &mut data, &mut problems);
            match problems.first_fatal() {
                Some(problem) => Err(refuse(format!("{id}.{name}: {problem}"))),
                None => Decoder { py, of, is_lossy: false }.value(&of.layout.root, &data),
            }
        });
        values.collect()
    });
    each.collect()
}
