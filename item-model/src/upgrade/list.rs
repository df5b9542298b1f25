//! Upgrades each entry of a list.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::value::RawValue;

use super::clash;
use super::destination::{Destination, Unread, lineage_of};
use super::entry::{Member, Reading, State, read};
use crate::envelope::Envelope;
use crate::error::LoadError;
use crate::format::MAX_ENTRIES;
use crate::list::split;
use crate::problem::Problem;

/// An entry of the upgraded list. One input entry may give several, or none if it only repeats another.
pub struct Outcome<'a, T> {
    /// The index of the input entry.
    pub index: usize,
    /// The text of the input entry. A split-off part whose module is unknown gets a text of its own.
    pub raw: Cow<'a, str>,
    /// The `StructName` in that text, if it has one.
    pub name: Option<String>,
    /// Its value, or why there is none.
    pub value: Result<T, Unread>,
    /// For an unread entry of a known type, the newest names of that type and of the modules that could be split off
    /// it.
    pub stands_for: Vec<String>,
}

/// Upgrades each entry of a list. One that cannot be read never spoils another.
pub fn upgrade_list<'a, D: Destination>(
    text: &'a str,
    destination: &D,
) -> Result<Vec<Outcome<'a, D::Value>>, LoadError> {
    let mut names = HashSet::new();
    let readings = split(text)?.into_iter().map(|raw| {
        let (name, state) = match destination.read_quickly(raw) {
            Some((name, value)) => (Some(name), State::Finished(value)),
            None => read(raw, destination),
        };
        let is_first = name.as_ref().is_none_or(|name| names.insert(name.to_ascii_lowercase()));
        Reading {
            raw,
            name,
            state: if is_first { state } else { State::Unread(Unread::Duplicate) },
        }
    });
    let mut readings: Vec<Reading<'_, D>> = readings.collect();
    clash::settle(&mut readings, destination);

    let (mut room, mut outcomes) = (MAX_ENTRIES - readings.len(), Vec::new());
    for (index, Reading { raw, name, state }) in readings.into_iter().enumerate() {
        let own = |value, stands_for| Outcome {
            index,
            raw: raw.get().into(),
            name: name.clone(),
            value,
            stands_for,
        };
        let unread = match state {
            State::Finished(value) => {
                outcomes.push(own(Ok(value), Vec::new()));
                continue;
            }
            State::Upgraded(members) if members.len() > room + 1 => Unread::Invalid(Problem::new(
                format!("at most {MAX_ENTRIES} entries in the list"),
                "more, once this one is split",
            )),
            State::Upgraded(members) => {
                let finished = members.into_iter().map(|Member { name, of, entry }| match of {
                    Some(of) => Ok(own(Ok(destination.finish(of, entry)?), Vec::new())),
                    None => Ok(Outcome {
                        raw: Envelope::seal(&name, 1, entry.data, entry.others).to_string().into(),
                        name: Some(name),
                        ..own(Err(Unread::Unknown), Vec::new())
                    }),
                });
                match finished.collect::<Result<Vec<_>, Problem>>() {
                    Ok(mut finished) => {
                        room -= finished.len().saturating_sub(1);
                        outcomes.append(&mut finished);
                        continue;
                    }
                    Err(problem) => Unread::Invalid(problem),
                }
            }
            State::Unread(unread) => unread,
        };
        let stands_for = stands_for(raw, name.as_deref(), &unread, destination);
        outcomes.push(own(Err(unread), stands_for));
    }
    Ok(outcomes)
}

fn stands_for(
    raw: &RawValue,
    name: Option<&str>,
    unread: &Unread,
    destination: &impl Destination,
) -> Vec<String> {
    let Some(lineage) = name.and_then(|name| lineage_of(destination, name)) else {
        return Vec::new();
    };
    let find = |name: &str| lineage_of(destination, name);
    let mut parts = lineage.parts_after(0, &find);
    if !parts.is_empty() {
        // A repeat of a name is never read, and so splits nothing off.
        let is_repeat = matches!(unread, Unread::Duplicate);
        let version = if is_repeat { u32::MAX } else { Envelope::open(raw).version.unwrap_or(1) };
        parts = lineage.parts_after(version.try_into().unwrap_or(u8::MAX), &find);
    }
    [lineage.name].into_iter().chain(parts).map(str::to_owned).collect()
}
