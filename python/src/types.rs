//! Which generated class stands for which type of a contract.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use item_model::{Layout, Shape};
use item_schema::{__internal, Contract};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

/// A dataclass with the names of its fields in order, or a member of an enum.
pub struct Class {
    pub object: Py<PyAny>,
    pub fields: Vec<Py<PyString>>,
}

/// The newest version of one module or fragment.
pub struct ModuleType {
    pub version: u8,
    pub layout: Arc<Layout>,
    /// For each named type that has any: its class, or one for each variant.
    pub classes: BTreeMap<String, Vec<Class>>,
}

/// The classes of every module and fragment.
#[pyclass(frozen)]
pub struct Types {
    pub modules: HashMap<String, ModuleType>,
}

impl Types {
    /// `table` is the `_TYPES` of generated code.
    pub fn new(contract: &Contract, table: &Bound<'_, PyDict>) -> PyResult<Types> {
        let modules = __internal::newest_layouts(contract).map(|(name, (version, layout))| {
            let own: BTreeMap<String, Vec<Bound<'_, PyAny>>> =
                table.as_any().get_item(name)?.extract()?;
            let classes = own.into_iter().map(|(name, objects)| {
                Ok((name, objects.into_iter().map(Class::new).collect::<PyResult<_>>()?))
            });
            let classes = classes.collect::<PyResult<_>>()?;
            Ok((name.to_owned(), ModuleType { version, layout: layout.clone(), classes }))
        });
        Ok(Types { modules: modules.collect::<PyResult<_>>()? })
    }
}

impl Class {
    fn new(object: Bound<'_, PyAny>) -> PyResult<Class> {
        let names = object.getattr_opt("__dataclass_fields__")?;
        let names = names.map(|names| {
            names.try_iter()?.map(|name| name?.extract()).collect::<PyResult<Vec<String>>>()
        });
        let names = names.transpose()?.unwrap_or_default();
        let fields =
            names.iter().map(|name| PyString::intern(object.py(), name).unbind()).collect();
        Ok(Class { object: object.unbind(), fields })
    }
}

impl ModuleType {
    /// Follows names to a shape, and gives the classes of the last name.
    pub fn resolve<'a>(&'a self, mut shape: &'a Shape) -> (&'a Shape, &'a [Class]) {
        let mut classes: &[Class] = &[];
        while let Shape::Named(name) = shape {
            shape = &self.layout.types[name].shape;
            classes = self.classes.get(name).map_or(&[], Vec::as_slice);
        }
        (shape, classes)
    }
}
