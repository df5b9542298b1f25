//! Takes each entry of a list up to the newest version, and then down to the one that is wanted.

use std::borrow::Cow;

use item_core::LoadError;
use item_model::{
    Destination, Downgrade, Envelope, Fate, Json, Lineage, Listed, MAX_BYTES, Outcome, Problem,
    StrayKeys, Unread, Upgrade, Upgraded, decode, downgrade_list, excerpt, offset_in, upgrade_list,
};

use super::{Migrated, Rollback};
use crate::contract::History;
use crate::finding::{Finding, Kind};
use crate::{Contract, view};

pub(crate) struct Rewriter<'a> {
    pub contract: &'a Contract,
    /// Without one, each module is wanted at the version that the contract writes.
    pub rollback: Option<&'a Rollback>,
}

impl Rollback {
    /// Brings one list down. An entry that the older contract reads already stays as it came.
    ///
    /// # Errors
    ///
    /// If the input is not JSON, not a list, or past a limit.
    pub fn migrate(&self, payload: impl AsRef<[u8]>) -> Result<Migrated, LoadError> {
        Rewriter { contract: &self.current, rollback: Some(self) }.rewrite(payload.as_ref())
    }
}

impl<'a> Rewriter<'a> {
    pub(super) fn rewrite(&self, payload: &[u8]) -> Result<Migrated, LoadError> {
        let text = decode(payload)?;
        let outcomes = upgrade_list(&text, self)?;
        let fates = self.fates(&outcomes);
        let (mut entries, mut unmigrated) = (Vec::new(), Vec::new());
        let (mut counted, mut line) = (0, 1);
        for (Outcome { index, raw, mut name, value, .. }, fate) in outcomes.into_iter().zip(fates) {
            if let Cow::Borrowed(raw) = raw {
                let start = offset_in(&text, raw);
                line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
            }
            let rule = rule_of(&value, &fate);
            let reason = match (value, fate) {
                (_, Fate::Joined) => None,
                (Err(unread), _) => {
                    entries.push(raw.to_string());
                    self.why_unread(name.as_deref().unwrap_or_default(), &raw, unread)
                }
                (Ok((history, Upgraded { to, data, others, .. })), fate) => {
                    // A part is reported under its own name.
                    name = name
                        .filter(|name| history.spelling_of(name).is_some())
                        .or_else(|| Some(history.name.clone()));
                    let (entry, stays) = match fate {
                        Fate::Down(older) => (older, None),
                        Fate::Stays(reason) => {
                            (Envelope::seal(&history.name, to, data, others), Some(reason))
                        }
                        _ => (Envelope::seal(history.name_at(to), to, data, others), None),
                    };
                    entries.push(entry.to_string());
                    stays.or_else(|| self.why_unwanted(history, to))
                }
            };
            unmigrated.extend(reason.map(|reason| Finding {
                entry: Some(index),
                module: name,
                version:
                    serde_json::from_str(&raw).ok().and_then(|raw| Envelope::open(raw).version),
                line: Some(line),
                ..Finding::new(Kind::Unmigrated, rule, reason)
            }));
        }
        let json = format!("[{}]", entries.join(","));
        if json.len() > MAX_BYTES {
            Err(LoadError::TooLarge)
        } else {
            Ok(Migrated { json, unmigrated })
        }
    }

    fn fates(&self, outcomes: &[Outcome<'_, (&'a History, Upgraded)>]) -> Vec<Fate> {
        let listed = outcomes.iter().map(|outcome| match &outcome.value {
            Ok((history, Upgraded { to, data, others, .. })) => Listed {
                name: Some(history.name_at(*to)),
                value: (*to == history.latest().0).then_some((data, others)),
            },
            Err(_) => Listed { name: outcome.name.as_deref(), value: None },
        });
        let ways = outcomes.iter().enumerate().filter_map(|(index, outcome)| {
            Some((index, self.way_down(outcome.value.as_ref().ok()?.0)?))
        });
        downgrade_list(&listed.collect::<Vec<_>>(), ways.collect())
    }

    fn way_down(&self, history: &'a History) -> Option<&'a Downgrade> {
        self.rollback
            .map_or_else(|| self.contract.written(history), |rollback| rollback.way_down(history))
    }

    pub(crate) fn why_unread(&self, name: &str, raw: &str, unread: Unread) -> Option<String> {
        if let (Some(rollback), Unread::NoUpgrade(_) | Unread::Unknown | Unread::Clash(_)) =
            (self.rollback, &unread)
            && let Some(verdict) = rollback.older_reads(raw)
        {
            return verdict.err();
        }
        Some(match (unread, self.contract.stored(name)) {
            (Unread::Invalid(problem), _) => problem.to_string(),
            (Unread::Duplicate, _) => "an earlier entry has that name".to_owned(),
            (Unread::Clash(module), _) => format!("another entry has a different {module}"),
            (Unread::Newer { version, newest }, _) => {
                format!("it is at version {version}, and the contract at {newest}")
            }
            (Unread::NoUpgrade(version), Ok(history)) => why_it_stops(history, version),
            (Unread::NoUpgrade(_) | Unread::Unknown, found) => found.err().unwrap_or_default(),
        })
    }

    /// Why an entry that was read and is at `version` is still not at the version wanted, if it is not.
    pub(crate) fn why_unwanted(&self, history: &History, version: u8) -> Option<String> {
        match self.rollback {
            Some(rollback) if rollback.older(history).is_none() => {
                Some(Rollback::UNKNOWN.to_owned())
            }
            None if history.write == Some(version) => None,
            _ if version < history.latest().0 => Some(why_it_stops(history, version)),
            Some(_) => None,
            None => {
                let (_, parent) =
                    self.contract.joined_on_write().find(|(part, _)| *part == history.name)?;
                Some(format!(
                    "it is written inside {}, and there is none that can take it",
                    parent.name
                ))
            }
        }
    }
}

/// The `rule` of the finding about an entry, if it gets one.
pub(crate) fn rule_of(value: &Result<(&History, Upgraded), Unread>, fate: &Fate) -> &'static str {
    match value {
        Err(Unread::Unknown) => "unknown-module",
        Err(Unread::Newer { .. }) => "newer",
        Err(Unread::Invalid(_)) => "invalid",
        Err(Unread::Duplicate | Unread::Clash(_)) => "duplicate",
        Err(Unread::NoUpgrade(_)) => "stops",
        Ok((history, entry))
            if entry.to < history.latest().0 && !matches!(fate, Fate::Stays(_)) =>
        {
            "stops"
        }
        Ok(_) => "stays",
    }
}

pub(crate) fn why_it_stops(history: &History, version: u8) -> String {
    let cause = match history.lineage().after(version).iter().find_map(|migration| migration.hook())
    {
        Some(hook) => format!("only the game can run {}", excerpt(&hook.into())),
        None => "the contract has no migration from there".to_owned(),
    };
    format!("it stops at version {version}, since {cause}")
}

impl<'a> Destination for Rewriter<'a> {
    type Type = &'a History;
    type Value = (&'a History, Upgraded);

    fn find(&self, name: &str) -> Option<Self::Type> {
        self.contract.find(name).filter(|history| !self.contract.is_retired(&history.name))
    }

    fn lineage(&self, history: Self::Type) -> Lineage<'_> {
        history.lineage()
    }

    fn upgrade(&self, history: Self::Type, version: u8) -> Option<Upgrade<'_>> {
        // What the older contract reads stays as it is.
        let older = self.rollback.and_then(|rollback| rollback.older(history));
        if older.is_some_and(|older| version <= older.latest().0) {
            return None;
        }
        let migrations = history.runnable_from(version);
        let reached = migrations.last().map_or(version, |migration| migration.to);
        Some(Upgrade { migrations, layout: history.versions.get(&reached)? })
    }

    /// Steps take every spelling, and a program's function need not.
    fn prepare(&self, history: Self::Type, version: u8, data: &mut Json) {
        let has_hook = || history.runnable_from(version).iter().any(|one| one.hook().is_some());
        if let Some(layout) =
            history.versions.get(&version).filter(|_| history.has_supplied_hooks && has_hook())
        {
            let mut canonical = data.clone();
            if view::complete(layout, &mut canonical).is_ok() {
                *data = canonical;
            }
        }
    }

    fn stray_keys(&self, history: Self::Type, version: u8) -> &StrayKeys {
        history.stray_keys(version)
    }

    fn finish(&self, history: Self::Type, entry: Upgraded) -> Result<Self::Value, Problem> {
        let may_go_down = || {
            self.rollback.is_some()
                || history.write.is_some()
                || self.contract.joined_on_write().any(|(part, _)| part == history.name)
        };
        if !history.foreign_schemas().is_empty() && (entry.from < entry.to || may_go_down()) {
            history.foreign_schemas().check(entry.to, &entry.data)?;
        }
        Ok((history, entry))
    }
}
