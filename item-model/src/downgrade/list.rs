//! Takes the entries of a list down. A module and those split off it go down together or not at all.

use std::borrow::Borrow;

use super::Downgrade;
use crate::envelope::Envelope;
use crate::json::{Json, Members};

/// An entry of a list that has been upgraded.
pub struct Listed<'a> {
    /// Its `StructName`, if it has one.
    pub name: Option<&'a str>,
    /// Its data and the keys beside `Data`, if it has been read and is at its newest version.
    pub value: Option<(&'a Json, &'a Members)>,
}

/// What becomes of an entry.
#[derive(Clone, Debug)]
pub enum Fate {
    /// It was not meant to go down.
    Unchanged,
    /// It is replaced by this older entry.
    Down(Json),
    /// It has been merged back into the module that it was split off.
    Joined,
    /// It stays at its newest version, for this reason.
    Stays(String),
}

/// The fate of each entry. `plans` has the index and the downgrade of each entry that should go down.
pub fn downgrade_list(
    entries: &[Listed<'_>],
    mut plans: Vec<(usize, impl Borrow<Downgrade>)>,
) -> Vec<Fate> {
    let mut fates = vec![Fate::Unchanged; entries.len()];
    // A module goes before its parts, which go down separately only if the module stays.
    plans.sort_by_key(|(_, plan)| std::cmp::Reverse(plan.borrow().joins.len()));
    for (index, plan) in plans {
        let (plan, Fate::Unchanged, Some((data, others))) =
            (plan.borrow(), &fates[index], entries[index].value)
        else {
            continue;
        };
        let older = gather(plan, data, entries, index)
            .and_then(|(whole, parts)| Ok((plan.run(whole)?, parts)));
        fates[index] = match older {
            Ok((data, parts)) => {
                parts.into_iter().for_each(|part| fates[part] = Fate::Joined);
                Fate::Down(Envelope::seal(&plan.name, plan.version, data, others.clone()))
            }
            Err(cause) => Fate::Stays(plan.stays(&cause)),
        };
    }
    fates
}

impl Downgrade {
    /// The message for an entry that does not go down.
    pub fn stays(&self, cause: &str) -> String {
        format!("it cannot go down to version {}: {cause}", self.version)
    }
}

/// Why an entry does not go down if the list has one of its [`rivals`](Downgrade::rivals).
pub const RIVAL: &str =
    "another entry, which cannot go with it, has its old name or is a part of it";

/// The data of the entry at `own` with its parts merged in, and the indices of those parts.
fn gather(
    plan: &Downgrade,
    data: &Json,
    entries: &[Listed<'_>],
    own: usize,
) -> Result<(Json, Vec<usize>), String> {
    let (mut whole, mut parts) = (data.clone(), Vec::new());
    for join in &plan.joins {
        let found = entries.iter().enumerate().find_map(|(index, entry)| {
            let (data, others) = entry.value.filter(|_| entry.name == Some(&join.module))?;
            others.is_empty().then_some((index, data))
        });
        let (last, outer) = join.keys.split_last().expect("a part lies under a key");
        let parent = outer.iter().try_fold(&mut whole, |data, key| data.get_mut(key));
        if let Some(((index, data), parent)) =
            found.zip(parent.filter(|parent| parent.get(last).is_none()))
        {
            parent.set(last, data.clone());
            parts.push(index);
        }
    }
    let is_rival = |(index, entry): (usize, &Listed<'_>)| {
        let is_named =
            |name: &str| plan.rivals.iter().any(|rival| rival.eq_ignore_ascii_case(name));
        index != own && !parts.contains(&index) && entry.name.is_some_and(is_named)
    };
    if entries.iter().enumerate().any(is_rival) {
        Err(RIVAL.to_owned())
    } else {
        Ok((whole, parts))
    }
}
