//! Finds generated names that a change would move. Code and queries that use one would go on
//! working, and read another key.

use std::collections::{BTreeMap, HashMap};

use super::rule::Rule;
use crate::Contract;
use crate::finding::Finding;
use crate::names::{Part, identifiers};

pub(super) fn moved_names(old: &Contract, new: &Contract) -> Vec<Finding> {
    let (before, after) = (identifiers(old), identifiers(new));
    let mut moves = BTreeMap::<(&str, &str), (bool, Vec<String>)>::new();
    for (scope, before) in &before {
        let Some(after) = after.get(scope).filter(|after| *after != before) else { continue };
        let owners: HashMap<&String, &Part> =
            after.iter().map(|(part, name)| (name, part)).collect();
        let has_lost_one = before.keys().any(|part| !after.contains_key(part));
        for (part @ (module, path), was) in before {
            let Some(is) = after.get(part).filter(|is| *is != was) else { continue };
            let mut what = format!("the {} `{was}` would become `{is}`", scope.kind);
            if let Some((other_module, other)) = owners.get(was) {
                let place =
                    if other_module == module { "" } else { &format!(" of {other_module}") };
                what +=
                    &format!(", and `{was}` would mean {:?}{place}", inside(other_module, other));
            }
            let (is_breaking, all) = moves.entry((module, inside(module, path))).or_default();
            // When a key is removed, a key that had a suffix because of it gets the plain name. That is only a
            // warning: it cannot be avoided, and code that uses the old name fails to compile.
            *is_breaking |= owners.contains_key(was) || !has_lost_one;
            all.push(what);
        }
    }
    let changes = moves.into_iter().map(|((module, path), (is_breaking, all))| {
        let (rule, advice) = match is_breaking {
            true => (
                Rule::NameMoved,
                "choose a new name that differs by more than case and punctuation",
            ),
            false => (Rule::NameFreed, "update the code that uses it"),
        };
        let change = rule.finding(module, format!("{}; {advice}", all.join("; ")));
        Finding { path: if path == module { "" } else { path }.to_owned(), ..change }
    });
    changes.collect()
}

/// A path without the module's own type at its start.
fn inside<'a>(module: &str, path: &'a str) -> &'a str {
    path.strip_prefix(module).and_then(|rest| rest.strip_prefix('.')).unwrap_or(path)
}
