//! A contract with its validators.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use item_model::Json;
use item_schema::__internal::{self, Entry, Module};
use item_schema::{Client, ClientSave, Contract, Finding, Occasion, Validator};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::decode::Decoder;
use crate::encode::encode;
use crate::hooks::{self, detached};
use crate::plain::{self, ListError, payload};
use crate::types::Types;

pyo3::import_exception!(item_schema._errors, ContractError);
pyo3::import_exception!(item_schema._errors, ModuleError);

type Value<'a, 'py> = &'a Bound<'py, PyAny>;

/// Each finding as JSON and as text.
type Findings = Vec<(String, String)>;

fn findings<'a>(all: impl IntoIterator<Item = &'a Finding>) -> Findings {
    let json = |finding| serde_json::to_string(finding).expect("every key is a string");
    all.into_iter().map(|finding| (json(finding), finding.to_string())).collect()
}

fn contract_error(error: item_schema::Error) -> PyErr {
    ContractError::new_err(error.to_string())
}

fn list_error(error: impl ToString) -> PyErr {
    ListError::new_err(error.to_string())
}

/// A contract with its validators.
#[pyclass(frozen)]
pub struct Engine {
    contract: Contract,
    /// One for each mode.
    validators: [OnceLock<Validator>; 4],
}

impl Engine {
    fn of(contract: Result<Contract, item_schema::Error>) -> PyResult<Engine> {
        Ok(Engine { contract: contract.map_err(contract_error)?, validators: Default::default() })
    }

    fn validator(&self, open: bool, lenient: bool) -> &Validator {
        let make = || Validator::new(&self.contract).open(open).lenient(lenient);
        self.validators[usize::from(open) * 2 + usize::from(lenient)].get_or_init(make)
    }

    /// The entry for a module, with what its origin has that Python's types do not hold.
    fn entry(&self, types: &Types, module: Value<'_, '_>) -> PyResult<Entry> {
        let (py, name) = (module.py(), module.getattr("__struct_name__")?.extract::<String>()?);
        let refuse = |cause: String| ModuleError::new_err(format!("{name}: {cause}"));
        let of = types.modules.get(&name).ok_or_else(|| refuse("no such module".to_owned()))?;
        let json = |value| {
            encode(of, &of.layout.root, value, 0).map_err(|problem| refuse(problem.to_string()))
        };
        let origin =
            module.getattr_opt("_origin")?.map(|text| text.extract::<String>()).transpose()?;
        let origin =
            origin.map(|text| Module::parse(&self.contract, &text).map_err(refuse)).transpose()?;
        let seen = origin
            .as_ref()
            .map(|origin| Decoder { py, of, is_lossy: false }.value(&of.layout.root, &origin.data));
        let seen = seen.transpose()?;
        let origin = origin.zip(seen.as_ref().map(json).transpose()?);
        Module::edited(&self.contract, &name, origin, json(module)?)
            .map(Entry::Read)
            .map_err(refuse)
    }
}

#[pymethods]
impl Engine {
    #[staticmethod]
    fn read(py: Python<'_>, dir: PathBuf) -> PyResult<Engine> {
        Engine::of(py.detach(|| Contract::read(dir)))
    }

    #[staticmethod]
    fn from_files(py: Python<'_>, files: BTreeMap<String, String>) -> PyResult<Engine> {
        Engine::of(py.detach(|| Contract::from_files(files)))
    }

    fn with_hook(&self, module: &str, name: &str, function: Py<PyAny>) -> PyResult<Engine> {
        Engine::of(
            self.contract.clone().with_hook(module, name, move |data| hooks::call(&function, data)),
        )
    }

    fn names(&self) -> (Vec<&str>, Vec<&str>) {
        (self.contract.modules().collect(), self.contract.clients().collect())
    }

    fn source(&self) -> String {
        item_schema::generate::python_types(&self.contract)
    }

    fn bind(&self, table: &Bound<'_, PyDict>) -> PyResult<Types> {
        Types::new(&self.contract, table)
    }

    fn fragments<'py>(
        &self,
        py: Python<'py>,
        types: &Types,
        catalog: &str,
    ) -> PyResult<Vec<Vec<Bound<'py, PyAny>>>> {
        crate::catalog::fragments(py, types, catalog)
    }

    /// Each entry as a module, or else as the arguments of an `Unread`.
    fn parse<'py>(
        &self,
        types: &Types,
        list: Value<'_, 'py>,
        open: bool,
        lenient: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        let (py, list) = (list.py(), payload(list)?);
        let entries = detached(py, || __internal::read(self.validator(open, lenient), &list))?;
        let all = PyList::empty(py);
        for entry in entries.map_err(list_error)? {
            match entry {
                Entry::Read(module) => {
                    let of = &types.modules[&module.name];
                    let mut decoder = Decoder { py, of, is_lossy: false };
                    let value = decoder.value(&of.layout.root, &module.data)?;
                    if decoder.is_lossy || module.has_unknown_keys {
                        value.setattr(intern!(py, "_origin"), module.into_text())?;
                    }
                    all.append(value)?;
                }
                Entry::Unread(one) => {
                    all.append((
                        one.name,
                        one.text,
                        one.is_valid,
                        findings(&one.finding).remove(0),
                        one.stands_for,
                    ))?;
                }
            }
        }
        Ok(all)
    }

    /// `entries` has modules, and the text of each entry that was not read.
    fn write(
        &self,
        py: Python<'_>,
        types: &Types,
        entries: Vec<Bound<'_, PyAny>>,
    ) -> PyResult<(String, Findings)> {
        let entries = entries.iter().map(|entry| match entry.extract::<String>() {
            Ok(text) => Entry::unread(text).map_err(list_error),
            Err(_) => self.entry(types, entry),
        });
        let entries = entries.collect::<PyResult<Vec<_>>>()?;
        let written =
            detached(py, || __internal::write(&self.contract, entries))?.map_err(list_error)?;
        Ok((written.json().to_owned(), findings(written.unmigrated())))
    }

    /// `past` is `unknown`, `new`, or `known` with the list as it was. `mode` is whether to be open and lenient.
    fn validate(
        &self,
        past: (String, Bound<'_, PyAny>),
        list: Value<'_, '_>,
        mode: (bool, bool),
        occasion: Option<(String, Bound<'_, PyAny>)>,
    ) -> PyResult<(Findings, Findings)> {
        let ((past, before), (open, lenient)) = (past, mode);
        let (py, before, list) = (list.py(), payload(&before)?, payload(list)?);
        let on = occasion.map(|(name, values)| {
            let values = plain::from_python(&values, 0)
                .map_err(|problem| PyValueError::new_err(problem.to_string()))?;
            let with = |occasion: Occasion, (key, value): &(String, Json)| {
                occasion.with(key, value.to_value())
            };
            let occasion = values.members().iter().fold(Occasion::new(name), with);
            self.validator(open, lenient)
                .on(&occasion)
                .map_err(|error| PyValueError::new_err(error.to_string()))
        });
        let on = on.transpose()?;
        detached(py, || {
            let validator = on.as_ref().unwrap_or_else(|| self.validator(open, lenient));
            let verdict = match &*past {
                "known" => validator.validate_change(before, list),
                "new" => validator.validate_new(list),
                _ => validator.validate(list),
            };
            (findings(verdict.findings()), findings(verdict.violations()))
        })
    }

    fn migrate(&self, list: Value<'_, '_>) -> PyResult<(String, Findings)> {
        let (py, list) = (list.py(), payload(list)?);
        let migrated = detached(py, || self.contract.migrate(list))?.map_err(list_error)?;
        Ok((migrated.json().to_owned(), findings(migrated.unmigrated())))
    }

    fn client(&self, name: &str) -> PyResult<Build> {
        self.contract.client(name).map(Build).map_err(contract_error)
    }
}

/// One build of a client.
#[pyclass(frozen)]
pub struct Build(Client);

#[pymethods]
impl Build {
    fn serve(&self, stored: Value<'_, '_>) -> PyResult<(String, Findings)> {
        let (py, stored) = (stored.py(), payload(stored)?);
        let served = detached(py, || self.0.serve(stored))?.map_err(list_error)?;
        Ok((served.json().to_owned(), findings(served.hidden())))
    }

    fn merge(
        &self,
        stored: Value<'_, '_>,
        sent: Value<'_, '_>,
        incoming: Value<'_, '_>,
    ) -> PyResult<(String, bool, Findings)> {
        let (py, stored, save) = (
            stored.py(),
            payload(stored)?,
            ClientSave { sent: payload(sent)?, incoming: payload(incoming)? },
        );
        let merged = detached(py, || self.0.merge(stored, save))?.map_err(list_error)?;
        Ok((merged.json().to_owned(), merged.is_changed(), findings(merged.findings())))
    }
}
