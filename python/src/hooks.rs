//! Calls a Python function for the hook of a migration.

use std::cell::Cell;

use item_model::Json;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::plain;

thread_local! {
    /// What a hook has raised that is no failure of its entry, such as a `KeyboardInterrupt`.
    static INTERRUPT: Cell<Option<PyErr>> = const { Cell::new(None) };
}

pub fn call(function: &Py<PyAny>, data: &str) -> Result<String, String> {
    Python::attach(|py| {
        let data = Json::parse(data).map_err(|error| error.to_string())?;
        let result = plain::to_python(py, &data).and_then(|data| function.bind(py).call1((data,)));
        let result = result.map_err(|error| {
            let cause = error.to_string();
            if !error.is_instance_of::<PyException>(py) {
                INTERRUPT.set(Some(error));
            }
            cause
        });
        plain::from_python(&result?, 0)
            .map(|json| json.to_string())
            .map_err(|problem| problem.to_string())
    })
}

/// Lets other threads run during work that may call hooks.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let result = py.detach(work);
    INTERRUPT.take().map_or(Ok(result), Err)
}
