//! Upgrades one entry, and the modules that are split off it.

use serde_json::value::RawValue;

use super::destination::{Destination, Unread, Upgraded, lineage_of};
use crate::envelope::Envelope;
use crate::format::{DATA_KEY, VERSION_KEY};
use crate::json::{Json, Segment};
use crate::problem::{Problem, ProblemKind, Problems};

/// One module that an entry gives: its own, or one that is split off it.
pub(super) struct Member<T> {
    /// The newest name of the module.
    pub name: String,
    /// `None` for a part whose module is unknown or retired. Such a part stays at version 1.
    pub of: Option<T>,
    pub entry: Upgraded,
}

pub(super) struct Reading<'a, D: Destination> {
    pub raw: &'a RawValue,
    pub name: Option<String>,
    pub state: State<D>,
}

pub(super) enum State<D: Destination> {
    Finished(D::Value),
    Upgraded(Vec<Member<D::Type>>),
    Unread(Unread),
}

pub(super) fn read<D: Destination>(raw: &RawValue, destination: &D) -> (Option<String>, State<D>) {
    let envelope = Envelope::open(raw);
    let (name, mut members) = (envelope.name.clone(), Vec::new());
    match upgrade_entry(envelope, destination, &mut members) {
        Ok(()) => (name, State::Upgraded(members)),
        Err(unread) => (name, State::Unread(unread)),
    }
}

fn upgrade_entry<D: Destination>(
    entry: Envelope,
    destination: &D,
    members: &mut Vec<Member<D::Type>>,
) -> Result<(), Unread> {
    let Envelope { name, version, data, others, mut problems } = entry;
    let found =
        name.as_ref().map(|name| destination.find(name).ok_or(Unread::Unknown)).transpose()?;
    if let (Some(name), Some(of), Some(version)) = (&name, found, version) {
        let (first, newest) = destination.lineage(of).versions_of(name).into_inner();
        if version > newest.into() {
            return Err(Unread::Newer { version, newest });
        }
        if version < first.into() {
            let expected = format!("a version from {first}, at which it got this name");
            let problem = Problem::new(expected, version.to_string());
            return Err(Unread::Invalid(problem.under(Segment::Key(VERSION_KEY.to_owned()))));
        }
    }
    let check = |problems: &Problems| {
        problems.first_fatal().cloned().map(Unread::Invalid).map_or(Ok(()), Err)
    };
    check(&problems)?;
    let (Some(of), Some(Ok(from)), Some(mut data)) = (found, version.map(u8::try_from), data)
    else {
        unreachable!("an envelope has a fatal problem for each part that it lacks")
    };

    let upgrade = destination.upgrade(of, from).ok_or(Unread::NoUpgrade(from))?;
    // A part has no version of its own to mix with, and the entry that holds it has been searched.
    if let Some(stray) =
        members.is_empty().then(|| destination.stray_keys(of, from).find(&data)).flatten()
    {
        return Err(Unread::Invalid(stray.under(Segment::Key(DATA_KEY.to_owned()))));
    }
    destination.prepare(of, from, &mut data);
    let parts = problems.under(DATA_KEY, |problems| upgrade.run_apart(&mut data, problems));
    check(&problems)?;
    let to = upgrade.migrations.last().map_or(from, |migration| migration.to);
    let has_unknown_keys = problems.count(ProblemKind::UnknownKey) > 0;
    let entry = Upgraded { from, to, data, others, has_unknown_keys };
    members.push(Member { name: destination.lineage(of).name.to_owned(), of: Some(of), entry });
    parts.into_iter().try_for_each(|(name, data)| upgrade_part(name, data, destination, members))
}

/// If a part cannot be read, neither can the entry that it is split off.
fn upgrade_part<D: Destination>(
    name: String,
    data: Json,
    destination: &D,
    members: &mut Vec<Member<D::Type>>,
) -> Result<(), Unread> {
    let known = lineage_of(destination, &name).map(|lineage| lineage.name);
    let newest_name = known.unwrap_or(&name);
    if members.iter().any(|member| member.name.eq_ignore_ascii_case(newest_name)) {
        return Err(Unread::Invalid(Problem::new("one of each module", format!("{name} twice"))));
    }
    if known.is_none() {
        let entry = Upgraded { from: 1, to: 1, data, others: Vec::new(), has_unknown_keys: true };
        members.push(Member { name, of: None, entry });
        return Ok(());
    }
    let (others, problems) = (Vec::new(), Problems::default());
    let entry =
        Envelope { name: Some(name.clone()), version: Some(1), data: Some(data), others, problems };
    upgrade_entry(entry, destination, members).map_err(|unread| {
        let mut problem = match unread {
            Unread::Invalid(problem) => problem,
            _ => Problem::new("a migration from version 1", "none"),
        };
        problem.expected += &format!(" (in the {name} that is split off)");
        Unread::Invalid(problem)
    })
}
