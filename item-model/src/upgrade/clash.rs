//! Settles entries that give the same module.
//!
//! An old build can write a module under its old name, or unsplit, beside the newer entry that it holds. If the values
//! are equal, the entries collapse into one. Otherwise the entry under the new name is read, whatever the order, and
//! the other is left unread.

use std::collections::HashMap;

use super::destination::{Destination, Unread, lineage_of};
use super::entry::{Member, Reading, State, read};

pub(super) fn settle<D: Destination>(readings: &mut [Reading<'_, D>], destination: &D) {
    let gives_another_name = |reading: &Reading<'_, D>| match (&reading.state, &reading.name) {
        (State::Finished(_), _) | (_, None) => false,
        (State::Upgraded(members), _) if members.len() > 1 => true,
        (_, Some(name)) => {
            lineage_of(destination, name).is_some_and(|own| !own.name.eq_ignore_ascii_case(name))
        }
    };
    if readings.len() < 2 || !readings.iter().any(gives_another_name) {
        return;
    }
    let find = |name: &str| lineage_of(destination, name);
    let mut ranked: Vec<_> = (readings.iter_mut())
        .filter(|reading| !matches!(reading.state, State::Unread(Unread::Duplicate)))
        .filter_map(|reading| {
            let name = reading.name.as_deref()?;
            let (rank, module) = find(name)
                .map_or(((0, 0), name), |lineage| (lineage.rank(name, &find), lineage.name));
            Some((rank, module.to_owned(), reading))
        })
        .collect();
    ranked.sort_by_key(|(rank, ..)| *rank);

    // The modules given so far, by name in lower case. An unread entry takes its name, and has no value to compare.
    let mut taken: HashMap<String, Option<&Member<D::Type>>> = HashMap::new();
    for (_, module, reading) in ranked {
        if matches!(reading.state, State::Finished(_)) {
            reading.state = read(reading.raw, destination).1;
        }
        let rival = |name: &str| taken.get(&name.to_ascii_lowercase());
        let is_repeat = rival(&module).is_some();
        let differs = |member: &&Member<D::Type>| match rival(&member.name) {
            Some(rival) => rival.is_none_or(|rival| !is_same(member, rival, destination)),
            // An entry collapses as a whole or not at all.
            None => is_repeat,
        };
        let clash = match &reading.state {
            State::Upgraded(members) => members.iter().find(differs).map(|one| one.name.clone()),
            _ => is_repeat.then(|| module.clone()),
        };
        if let Some(name) = clash {
            reading.state =
                State::Unread(Unread::Clash(if is_repeat { module.clone() } else { name }));
        }
        if let State::Upgraded(members) = &mut reading.state {
            members.retain(|member| rival(&member.name).is_none());
            taken.extend(members.iter().map(|one| (one.name.to_ascii_lowercase(), Some(one))));
        }
        taken.entry(module.to_ascii_lowercase()).or_insert(None);
    }
}

fn is_same<D: Destination>(a: &Member<D::Type>, b: &Member<D::Type>, destination: &D) -> bool {
    let (layout, a, b) =
        (a.of.and_then(|of| destination.upgrade(of, a.entry.to)), &a.entry, &b.entry);
    match layout.map(|upgrade| upgrade.layout) {
        _ if a.to != b.to => false,
        Some(layout) if !a.has_unknown_keys && !b.has_unknown_keys => {
            layout.identity(&layout.root, &a.data) == layout.identity(&layout.root, &b.data)
        }
        _ => (&a.data, &a.others) == (&b.data, &b.others),
    }
}
