//! Typed classes for the Python package `item_schema`, with the contract that they stand for.

mod classes;
mod text;
mod values;

use self::text::literal;
use super::Generated;
use crate::Contract;

/// A package whose `__init__.py` has a class for each type, and the `contract` that reads lists into them.
pub fn python(contract: &Contract) -> Generated {
    let mut files = Generated::new("python", ("# ", ""));
    let end = "\ncontract = item_schema.Contract._generated(_schemas.FILES, _TYPES)\n\"\"\"Reads lists into these classes.\"\"\"\n";
    files.add("__init__.py", &(classes::file(contract, true) + end));
    let schemas = contract.to_files();
    let rows =
        schemas.iter().map(|(path, text)| format!("    {}: {},\n", literal(path), literal(text)));
    let text = format!(
        "\"\"\"The files of the schema folder.\"\"\"\n\nFILES = {{\n{}}}\n",
        rows.collect::<String>()
    );
    files.add("_schemas.py", &text);
    files
}

/// The classes alone, which the Python package defines for a contract that it reads from a folder.
#[doc(hidden)]
pub fn python_types(contract: &Contract) -> String {
    classes::file(contract, false)
}
