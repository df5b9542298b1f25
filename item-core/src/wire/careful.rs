//! The careful path: reads any entry in any spelling, or finds the reason to hold it.

use std::sync::atomic::Ordering;

use item_model::{
    Destination, Lineage, Outcome, Problem, StrayKeys, Unread, Upgrade, Upgraded, upgrade_list,
};
use serde_json::value::RawValue;

use super::{Loader, fast};
use crate::codec::Context;
use crate::codec::direct::Parser;
use crate::entry::{Entry, Typed};
use crate::type_info::TypeInfo;
use crate::{Held, HoldReason, LoadError, Mismatch};

pub(super) fn list(text: &str, loader: Loader<'_>) -> Result<Vec<Entry>, LoadError> {
    let entries = upgrade_list(text, &loader)?.into_iter().map(
        |Outcome { raw, name, value, stands_for, .. }| match value {
            Ok(mut typed) => {
                typed.after_load();
                Entry::Typed(typed)
            }
            Err(_) if name.as_deref().is_some_and(|name| loader.registry.is_retired(name)) => {
                Entry::Held(Held::new(name, &raw, HoldReason::Retired, stands_for))
            }
            Err(unread) => {
                let held = Held::new(name, &raw, reason(unread), stands_for);
                log::warn!("{held:#}");
                Entry::Held(held)
            }
        },
    );
    Ok(entries.collect())
}

fn reason(unread: Unread) -> HoldReason {
    match unread {
        Unread::Unknown => HoldReason::Unknown,
        Unread::Newer { version, newest } => HoldReason::Newer { version, supported: newest },
        Unread::Invalid(problem) => HoldReason::Malformed(Mismatch::new(problem)),
        Unread::Duplicate => HoldReason::Duplicate,
        Unread::Clash(module) => HoldReason::Clash { module },
        Unread::NoUpgrade(_) => unreachable!("the game has every migration"),
    }
}

impl Destination for Loader<'_> {
    type Type = &'static TypeInfo;
    type Value = Typed;

    fn find(&self, name: &str) -> Option<Self::Type> {
        self.registry.find(name).filter(|info| info.role == self.role)
    }

    fn lineage(&self, info: Self::Type) -> Lineage<'_> {
        info.lineage()
    }

    fn upgrade(&self, info: Self::Type, version: u8) -> Option<Upgrade<'_>> {
        let described = info.described();
        Some(Upgrade {
            migrations: &described.migrations[usize::from(version) - 1..],
            layout: &described.layout,
        })
    }

    fn stray_keys(&self, info: Self::Type, version: u8) -> &StrayKeys {
        &info.described().stray_keys[usize::from(version) - 1]
    }

    fn finish(&self, info: Self::Type, entry: Upgraded) -> Result<Self::Value, Problem> {
        let mut text = String::with_capacity(info.room.load(Ordering::Relaxed));
        entry.data.print(&mut text);
        let mut typed = Typed::read(info, &text, Context::lenient())?;
        if entry.has_unknown_keys {
            typed.keep_unknown_keys(entry.data, entry.others);
        }
        Ok(typed)
    }

    fn read_quickly(&self, entry: &RawValue) -> Option<(String, Self::Value)> {
        let read = fast::entry(&mut Parser::new(entry.get(), true), *self)?;
        Some((read.name.into_owned(), read.typed))
    }
}
