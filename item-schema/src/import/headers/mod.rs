//! Adopts the `USTRUCT`s in Unreal headers.
//!
//! Text becomes `tokens`, those become `declarations` with their `members` and `constructors`, and those `layouts`.

mod calls;
mod components;
mod constructors;
mod declarations;
mod fields;
mod forms;
mod initializers;
mod layouts;
mod limits;
mod members;
mod numbers;
mod renames;
mod starts;
mod tokens;
mod types;

use std::collections::HashSet;
use std::path::Path;

use item_model::{Role, nearest, read_schema};

pub use self::declarations::holds_headers;
use self::declarations::{Body, Declaration, Declarations};
use self::layouts::Layouts;
use super::draft::{Draft, Imported};
use crate::Error;
use crate::compile::version_schema;
use crate::unreal::meta;

/// Which structs are to become modules or fragments.
#[derive(Clone, Copy, Debug)]
pub enum Structs<'a> {
    /// Each that derives from this one.
    DerivedFrom(&'a str),
    /// The one that has this name after its `F`.
    Named(&'a str),
}

/// What the headers in the file or folder `source` make of the folder `dir`.
///
/// # Errors
///
/// If a header cannot be understood, or the change would [break old saves](Error::Breaking).
pub fn import_headers(
    source: &Path,
    structs: Structs<'_>,
    role: Role,
    dir: &Path,
) -> Result<Imported, Error> {
    let mut draft = Draft::open(dir)?;
    let declarations = Declarations::read(source)?;
    let released = draft.released().clone();
    let mut layouts = Layouts::new(&declarations, &released);
    let chosen = chosen(source, &layouts, structs)?.into_iter();
    let chosen = Vec::from_iter(chosen.map(|own| (without_prefix(&own.name), own)));
    let mut names = HashSet::new();
    for &(name, declaration) in &chosen {
        let place = &declaration.place;
        if !names.insert(name.to_ascii_lowercase()) {
            return Err(
                place.error(format!("another struct has the name {name} too, ignoring case"))
            );
        }
        let (version, layout) = layouts.root(declaration, name)?;
        if let Some(former) = declaration.specifiers.get(meta::WAS) {
            draft.rename(former, name, role, version).map_err(|error| place.error(error))?;
        }
        draft.history(name, role).map_err(|error| place.error(error))?;
        // Read the layout back as a schema, so that it gets the same checks as any version file.
        let (layout, _) = read_schema(
            &version_schema(name, version, &layout, false),
            name,
            version,
        )
        .map_err(|error| {
            place.error(
                error.places().map(|(_, cause)| cause.as_str()).collect::<Vec<_>>().join("; "),
            )
        })?;
        draft.add(name, role, version, layout).map_err(|error| place.error(error))?;
    }

    let mut notices = layouts.notices;
    if let Structs::DerivedFrom(base) = structs {
        notices.extend(renames::types_without_structs(&draft, &chosen, role, (source, base))?);
    }
    let mut seen = HashSet::new();
    notices.retain(|notice| seen.insert(notice.to_string()));
    draft.finish(notices)
}

/// As `UScriptStruct::GetName` gives it.
fn without_prefix(name: &str) -> &str {
    name.strip_prefix('F').unwrap_or(name)
}

fn chosen<'a>(
    source: &Path,
    layouts: &Layouts<'a>,
    structs: Structs<'_>,
) -> Result<Vec<&'a Declaration>, Error> {
    let declarations = layouts.declarations;
    let all = || {
        declarations.types.values().flatten().filter(|own| matches!(own.body, Body::Struct { .. }))
    };
    let (Structs::DerivedFrom(wanted) | Structs::Named(wanted)) = structs;
    let is_wanted = |name: &str| name == wanted || without_prefix(name) == wanted;
    let mut chosen = Vec::new();
    for declaration in all() {
        let is_chosen = match structs {
            Structs::Named(_) => is_wanted(&declaration.name),
            Structs::DerivedFrom(_) => {
                let (known, last) = layouts.ancestry(declaration)?;
                known[1..].iter().map(|(own, _)| own.name.as_str()).chain(last).any(is_wanted)
            }
        };
        if is_chosen {
            chosen.extend(declarations.find(&declaration.name)?);
        }
    }
    if chosen.is_empty() {
        let nearest =
            nearest(wanted, all().map(|own| own.name.as_str())).filter(|name| !is_wanted(name));
        let advice = nearest.map(|name| format!("; did you mean {name}?")).unwrap_or_default();
        let what = if matches!(structs, Structs::Named(_)) { "is named" } else { "derives from" };
        return Err(Error::file(source, format!("no USTRUCT here {what} {wanted}{advice}")));
    }
    Ok(chosen)
}
