//! The native part of the Python package. `item_schema/_native.pyi` has its types, and the rest of that folder the
//! public API.

mod catalog;
mod decode;
mod encode;
mod engine;
mod hooks;
mod plain;
mod types;

use pyo3::prelude::*;

/// Runs the `items` command, and gives its exit status.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| item_cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<engine::Build>()?;
    module.add_class::<types::Types>()?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
