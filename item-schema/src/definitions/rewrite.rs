//! Brings the fragments in definition files to their newest versions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use item_core::__internal::{DefinitionFile, DefinitionFiles, Unstated, Written};
use item_model::{Json, Problems, Role, Upgrade};

use super::Definitions;
use super::toml::{self, Revision};
use crate::contract::History;
use crate::{Contract, Error, files};

/// Rewrites the files of `dir` that have an old fragment, as `items migrate --definitions` does. It gives each
/// file with the number of those fragments.
///
/// `origin` has the schemas that fragments without `schemaVersion` are written for: another folder, or a git
/// revision that has the folder of `contract`.
///
/// # Errors
///
/// [`Error::Definitions`] has what is wrong in the files. Nothing is written unless the new files are valid
/// and say what the old ones did.
pub fn migrate(
    contract: &Contract,
    dir: impl AsRef<Path>,
    origin: Option<&str>,
) -> Result<Vec<(PathBuf, usize)>, Error> {
    let dir = dir.as_ref();
    dir.metadata().map_err(Error::io(dir))?;
    let origin = origin.map(|name| match contract.read_release(name)? {
        origin if origin.fragments().next().is_some() => Ok(origin),
        _ => Err(Error::file(
            name.as_ref(),
            format!("it has no fragment at {}", contract.dir.display()),
        )),
    });
    let origin = origin.transpose()?;
    let unstated = |history: &History| {
        let known =
            origin.as_ref().and_then(|origin| history.names().find_map(|name| origin.find(name)));
        known.map_or(Unstated::Fitting, |known| Unstated::At(known.latest().0))
    };
    let old_files = DefinitionFiles::read(dir);
    let old = old_files.clone().into_written(&contract.fragment_types(unstated))?;
    let rewritten = old.iter().map(rewrite).collect::<Result<Vec<_>, Error>>()?;

    let texts = old.iter().zip(&rewritten).map(|(file, (text, _))| (&*file.path, &**text));
    let new_files = DefinitionFiles::new(texts);
    let new = new_files.clone().into_written(&contract.fragment_types(|_| Unstated::Newest));
    let new = new.map_err(|error| {
        Error::file(dir, format_args!("nothing was written, since this would be wrong:\n{error}"))
    })?;
    if let Some((file, _)) = old.iter().zip(&new).find(|(old, new)| meaning(old) != meaning(new)) {
        return Err(Error::file(&file.path, "nothing was written, since a value would change"));
    }
    if let Some(origin) = &origin {
        let before = Definitions::new(origin, dir, old_files);
        verify_values_in_effect(&before, &Definitions::new(contract, dir, new_files))?;
    }

    let changed =
        Vec::from_iter(old.into_iter().zip(rewritten).filter(|(_, (_, count))| *count > 0));
    files::replace_all(changed.iter().map(|(file, (text, _))| (&*file.path, &**text)))?;
    Ok(changed.into_iter().map(|(file, (_, count))| (file.path, count)).collect())
}

/// Steps run on each definition's own data, and so miss what it takes from its parent by `without` or a null. This holds the
/// result to the steps run on the whole value. `before` has the same definitions, as the older schemas read them.
fn verify_values_in_effect(before: &Definitions, after: &Definitions) -> Result<(), Error> {
    let kinds = after.contract.live(Role::Fragment).enumerate().filter_map(|(kind, history)| {
        Some((history.names().find_map(|name| before.kind(name))?, kind, history))
    });
    let kinds = Vec::from_iter(kinds);
    // A `without` that the older schemas cannot read is written for the newer ones.
    let drops_alike =
        |own: usize| before.all()[own].without.len() == after.all()[own].without.len();
    for (index, own) in after.concrete().filter(|(own, _)| after.lineage(*own).all(drops_alike)) {
        for &(old_kind, kind, history) in &kinds {
            let (Some(Some(old)), Some(Some(new))) =
                (before.fragment(index, old_kind), after.fragment(index, kind))
            else {
                continue;
            };
            let (mut meant, mut problems) = (old.clone(), Problems::default());
            let migrations = history.lineage().after(before.kinds[old_kind].version);
            let layout = &after.kinds[kind].layout;
            Upgrade { migrations, layout }.run(&mut meant, &mut problems);
            let identity = |data| layout.identity(&layout.root, data);
            if problems.first_fatal().is_none() && identity(&meant) != identity(new) {
                let [meant, new] =
                    [&meant, new].map(|data| layout.completed(data).unwrap_or_default());
                let cause = format!(
                    "nothing was written, since {}.{} would be {new} and not {meant}; state its values, in place of its `without` or null",
                    own.id, history.name
                );
                return Err(Error::file(&after.files.0[own.file].path, cause));
            }
        }
    }
    Ok(())
}

/// What each definition's fragments say, in no order.
fn meaning(file: &DefinitionFile) -> BTreeMap<&str, Vec<Option<String>>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for Written { id, meaning, .. } in &file.fragments {
        all.entry(id.as_str()).or_default().push(meaning.as_ref().map(Json::identity));
    }
    all.values_mut().for_each(|meanings| meanings.sort());
    all
}

/// The new text, and the number of fragments that have changed.
fn rewrite(file: &DefinitionFile) -> Result<(String, usize), Error> {
    // A fragment whose new value TOML cannot hold, such as null, keeps its version and gets a `schemaVersion`.
    let revisions = file.fragments.iter().filter_map(|old| {
        match old.newest.as_ref().filter(|new| !file.is_toml || toml::can_hold(&new.data)) {
            Some(new) => {
                Some(Revision { old, name: &new.name, data: &new.data, renames: &new.renames })
            }
            None => {
                Some(Revision { old, name: &old.name, data: old.dated.as_ref()?, renames: &[] })
            }
        }
    });
    let mut revisions = Vec::from_iter(revisions);
    revisions.sort_by_key(|revision| revision.old.span.start);
    let text = match file.is_toml {
        _ if revisions.is_empty() => return Ok((file.text.clone(), 0)),
        true => toml::revise(&file.text, &revisions).map_err(|why| Error::file(&file.path, why))?,
        false => revise_json(&file.text, &revisions),
    };
    Ok((files::with_line_ends_of(&file.text, text), revisions.len()))
}

fn revise_json(text: &str, revisions: &[Revision<'_>]) -> String {
    let (mut new, mut copied, mut indent) = (String::new(), 0, "");
    for Revision { old, name, data, .. } in revisions {
        let between = &text[std::mem::replace(&mut copied, old.span.end)..old.span.start];
        if let Some((_, line)) = between.rsplit_once('\n') {
            indent = &line[..line.len() - line.trim_start().len()];
        }
        let data = data.pretty().trim_end().replace('\n', &format!("\n{indent}"));
        new += &format!("{between}{}: {data}", Json::from(*name));
    }
    new + &text[copied..]
}
