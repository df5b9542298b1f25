//! A stored list, with each entry that can be read at its newest version.

use item_core::LoadError;
use item_model::{Envelope, Json, Members, Upgraded, decode, upgrade_list};

use crate::Contract;
use crate::migrate::Rewriter;
use crate::view::{Values, View};

pub(super) struct Row(Vec<Entry>);

enum Entry {
    Read {
        name: String,
        version: u8,
        data: Json,
        others: Members,
    },
    /// `stands_for` has the newest names of the modules that it would give.
    Unread {
        text: String,
        stands_for: Vec<String>,
    },
}

/// What a build sees of one module.
pub(super) enum Sight {
    Absent,
    /// The item has the module, and the build is not sent it for this reason.
    Hidden(String),
    /// The stored values, and the data that the build is sent.
    Shown(Values, Json),
}

impl Row {
    pub(super) fn read(contract: &Contract, stored: &[u8]) -> Result<Row, LoadError> {
        let (text, reader) = (decode(stored)?, Rewriter { contract, rollback: None });
        let entries =
            upgrade_list(&text, &reader)?.into_iter().map(|outcome| match outcome.value {
                Ok((history, Upgraded { to, data, others, .. })) if to == history.latest().0 => {
                    Entry::Read { name: history.name.clone(), version: to, data, others }
                }
                Ok((history, Upgraded { to, data, others, .. })) => {
                    let parts = history.lineage().parts_after(to, &|name| contract.lineage(name));
                    Entry::Unread {
                        text: Envelope::seal(history.name_at(to), to, data, others).to_string(),
                        stands_for: parts
                            .into_iter()
                            .chain([&*history.name])
                            .map(str::to_owned)
                            .collect(),
                    }
                }
                Err(_) => {
                    Entry::Unread { text: outcome.raw.into_owned(), stands_for: outcome.stands_for }
                }
            });
        Ok(Row(entries.collect()))
    }

    pub(super) fn sight(&self, view: &View) -> Sight {
        let values =
            view.members.iter().map(|member| match &self.0[self.position(&member.name)?] {
                Entry::Read { data, .. } => Some(data.clone()),
                Entry::Unread { .. } => None,
            });
        let values: Values = values.collect();
        let mut missing = view.members.iter().zip(&values).filter(|(_, value)| value.is_none());
        if let Some((member, _)) = missing.find(|(member, _)| self.withholds(&member.name)) {
            return Sight::Hidden(format!("the stored {} cannot be read", member.name));
        }
        if values.iter().all(Option::is_none) {
            return Sight::Absent;
        }
        let shown = view.complete(values).map_err(|problem| problem.to_string());
        match shown.and_then(|values| Ok((view.show(&values)?, values))) {
            Ok((data, values)) => Sight::Shown(values, data),
            Err(cause) => Sight::Hidden(cause),
        }
    }

    /// The index of the entry of that newest name that was read.
    pub(super) fn position(&self, module: &str) -> Option<usize> {
        self.0.iter().position(|entry| matches!(entry, Entry::Read { name, .. } if name == module))
    }

    /// Whether an entry that was not read would give that module.
    pub(super) fn withholds(&self, module: &str) -> bool {
        self.0.iter().any(|entry| {
            matches!(entry, Entry::Unread { stands_for, .. } if stands_for.iter().any(|name| name == module))
        })
    }

    /// Sets, adds or removes each member of the view.
    pub(super) fn set(&mut self, view: &View, values: Values) {
        for (member, value) in view.members.iter().zip(values) {
            match (self.position(&member.name), value) {
                (Some(index), Some(value)) => {
                    if let Entry::Read { data, .. } = &mut self.0[index] {
                        *data = value;
                    }
                }
                (Some(index), None) => drop(self.0.remove(index)),
                (None, Some(data)) => {
                    let (name, version) = (member.name.clone(), member.latest().0);
                    self.0.push(Entry::Read { name, version, data, others: Vec::new() });
                }
                (None, None) => {}
            }
        }
    }

    pub(super) fn into_text(self) -> String {
        let texts = self.0.into_iter().map(|entry| match entry {
            Entry::Read { name, version, data, others } => {
                Envelope::seal(&name, version, data, others).to_string()
            }
            Entry::Unread { text, .. } => text,
        });
        format!("[{}]", Vec::from_iter(texts).join(","))
    }
}
