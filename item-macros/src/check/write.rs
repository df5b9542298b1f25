//! Checks `write = N`: that version needs a schema, and every later step an inverse.

use std::path::PathBuf;

use item_model::{Json, decode, read_schema};
use syn::spanned::Spanned;

use crate::model::{Derive, OlderSchema, Step, Stored, Write};

pub fn checked(write: Write, stored: &Stored, name: &str, derive: Derive) -> syn::Result<Write> {
    let Write { version, span, schema } = write;
    if derive == Derive::Fragment {
        return Err(syn::Error::new(
            span,
            "a fragment is not saved with an item, so it has no `write`",
        ));
    }
    if stored.version.is_some_and(|(newest, _)| version >= newest) {
        return Err(syn::Error::new(
            span,
            "`write` is for a version before the type's own; remove it",
        ));
    }
    let later = stored.migrations.iter().filter(|migration| migration.to > Some(version));
    for step in later.flat_map(|migration| &migration.steps) {
        if let Step::Hook { up, down: None } = step {
            let message = format!(
                "to save version {version}, this function needs its inverse; add `down = function` after it"
            );
            return Err(syn::Error::new(up.span(), message));
        }
    }
    let name = stored.former_names().find(|(to, _)| *to > version).map_or(name, |(_, name)| name);
    let schema = match schema {
        OlderSchema::Folder(folder) => {
            let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
            let shown = format!("{}/modules/{name}/v{version}.schema.json", folder.text);
            let path = root.join(&shown);
            let bytes = std::fs::read(&path).map_err(|error| {
                format!("{error}; `history` is the schema folder as seen from this crate's `Cargo.toml`, with version {version} exported to it")
            });
            let read = bytes.and_then(|bytes| read(&bytes, name, version));
            read.map_err(|cause| syn::Error::new(folder.span, format!("{shown}: {cause}")))?;
            OlderSchema::File(path.to_string_lossy().into_owned())
        }
        OlderSchema::Text(text) => {
            read(text.text.as_bytes(), name, version)
                .map_err(|cause| syn::Error::new(text.span, cause))?;
            OlderSchema::Text(text)
        }
        file @ OlderSchema::File(_) => file,
    };
    Ok(Write { version, span, schema })
}

fn read(bytes: &[u8], name: &str, version: u8) -> Result<(), String> {
    let text =
        decode(bytes).map_err(|_| "not text, or past the limit of a schema's size".to_owned())?;
    let json = Json::parse(&text).map_err(|error| format!("not JSON: {error}"))?;
    read_schema(&json, name, version).map(drop).map_err(|error| {
        let places = error.places().map(|(pointer, cause)| format!("at {pointer:?}: {cause}"));
        places.collect::<Vec<_>>().join("\n")
    })
}
