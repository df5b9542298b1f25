//! The modules of the folder that no struct has the name of.

use std::collections::HashSet;
use std::path::Path;

use item_model::{Adjustment, Difference, Role};

use super::declarations::Declaration;
use crate::Error;
use crate::contract::History;
use crate::error::RETIRED_FILE;
use crate::import::draft::Draft;
use crate::unreal::meta;

/// A notice for each type of the folder that has no struct among `chosen`, which are named as in the contract.
///
/// If a struct is new as well, it may be that type under another name, and importing it would leave every old
/// entry behind. That is an error.
pub(super) fn types_without_structs(
    draft: &Draft<'_>,
    chosen: &[(&str, &Declaration)],
    role: Role,
    (source, base): (&Path, &str),
) -> Result<Vec<Adjustment>, Error> {
    let (released, contract) = (draft.released(), draft.contract());
    let names: HashSet<&str> = chosen.iter().map(|(name, _)| *name).collect();
    let gone: Vec<&History> =
        contract.live(role).filter(|own| !names.contains(&*own.name)).collect();
    let new = chosen.iter().filter_map(|(name, declaration)| {
        let history = contract.find(name)?;
        history.names().all(|name| released.find(name).is_none()).then_some((history, declaration))
    });
    let pairs = new.flat_map(|new| gone.iter().map(move |old| (*old, new)));
    if let Some((old, (new, declaration))) = pairs.max_by_key(|(old, (new, _))| shared(old, new)) {
        let (old, next, new) = (&old.name, u16::from(old.latest().0) + 1, &new.name);
        return Err(declaration.place.error(format!(
            "the {role} {new} is new, and {old} has no struct any more. \
            If it was renamed, write `USTRUCT(meta=({}=\"{old}\"))` and set its SchemaVersion to {next}, \
            and the import writes a migration with `was`. If {old} is gone for good, list it in {RETIRED_FILE}. \
            If {old} comes from elsewhere, import this struct once with `--name {new}`",
            meta::WAS
        )));
    }
    let notice = |own: &&History| Adjustment {
        pointer: source.display().to_string(),
        difference: Difference::Skipped,
        change: format!(
            "the {role} {} stays as it is, since no struct of that name derives from {base}",
            own.name
        ),
    };
    Ok(gone.iter().map(notice).collect())
}

/// How many keys the newest versions of two types share.
fn shared(old: &History, new: &History) -> usize {
    let (before, after) = (old.latest().1.fields(), new.latest().1.fields());
    before.iter().filter(|field| after.iter().any(|own| own.key == field.key)).count()
}
