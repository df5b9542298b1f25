//! Brings the fragments in definition files to their newest versions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use item_core::__internal::{DefinitionFile, DefinitionFiles, Unstated, Written};
use item_model::Json;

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
    let old = DefinitionFiles::read(dir).into_written(&contract.fragment_types(unstated))?;
    let rewritten = old.iter().map(rewrite).collect::<Result<Vec<_>, Error>>()?;

    let texts = old.iter().zip(&rewritten).map(|(file, (text, _))| (&*file.path, &**text));
    let new =
        DefinitionFiles::new(texts).into_written(&contract.fragment_types(|_| Unstated::Newest));
    let new = new.map_err(|error| {
        Error::file(dir, format_args!("nothing was written, since this would be wrong:\n{error}"))
    })?;
    if let Some((file, _)) = old.iter().zip(&new).find(|(old, new)| meaning(old) != meaning(new)) {
        return Err(Error::file(&file.path, "nothing was written, since a value would change"));
    }

    let changed =
        Vec::from_iter(old.into_iter().zip(rewritten).filter(|(_, (_, count))| *count > 0));
    files::replace_all(changed.iter().map(|(file, (text, _))| (&*file.path, &**text)))?;
    Ok(changed.into_iter().map(|(file, (_, count))| (file.path, count)).collect())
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
