//! Writes a list of modules for a client, without what that client may not see.

use item_model::Role;

use crate::codec::Audience;
use crate::entry::{Entry, Typed};
use crate::type_info::TypeInfo;
use crate::{EntryRef, Registry, SaveError, StateModules, wire};

/// Writes the modules that `audience` may see and `is_wanted` accepts, with a default for each hidden
/// field. Held entries and unknown keys are left out, since only a newer build knows who may see them.
pub fn to_json_for(
    modules: &StateModules,
    audience: Audience,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<String, SaveError> {
    let shown = modules.iter().filter(|EntryRef(typed)| {
        typed.info.visible.is_none_or(|least| audience >= least) && is_wanted(typed.info.name)
    });
    let known_keys = |EntryRef(typed)| Typed::new(typed.info, typed.value.boxed_clone());
    let entries: Vec<Entry> = shown.map(known_keys).map(Entry::Typed).collect();
    audience.writing(|| wire::save(&entries, drop))
}

/// The names of the modules of which some client may not see everything.
pub fn restricted_modules(registry: &Registry) -> Vec<&'static str> {
    let modules = registry.types().filter(|info| info.role == Role::Module && is_restricted(info));
    let parts = undeclared_parts(registry, &[]).into_iter().map(|(part, _)| part);
    modules.map(|info| info.name).chain(parts).collect()
}

fn is_restricted(info: &TypeInfo) -> bool {
    info.visible > Some(Audience::Everyone) || info.described().hides_fields
}

/// The split-off modules that may hold a secret but do not declare who sees them. Such a part comes from a module that
/// is restricted, hides a field, is among `filtered`, or is itself such a part.
///
/// Each pair is the name of the part and the name of the module that it came from.
pub fn undeclared_parts(
    registry: &Registry,
    filtered: &[&'static TypeInfo],
) -> Vec<(&'static str, &'static str)> {
    let is_filtered = |info: &TypeInfo| filtered.iter().any(|own| own.name == info.name);
    let has_secrets =
        |info: &&TypeInfo| info.version > 1 && (is_filtered(info) || is_restricted(info));
    let types = registry.types().chain(filtered.iter().copied());
    let mut sources: Vec<&'static TypeInfo> = types.filter(has_secrets).collect();
    let mut parts = Vec::new();
    while let Some(source) = sources.pop() {
        let steps = source.described().migrations.iter().flat_map(|migration| &migration.steps);
        for part in steps.filter_map(|step| registry.find(step.part()?)) {
            let is_known = parts.iter().any(|(name, _)| *name == part.name);
            if part.visible.is_none() && !is_filtered(part) && !is_known {
                parts.push((part.name, source.name));
                sources.push(part);
            }
        }
    }
    parts
}
