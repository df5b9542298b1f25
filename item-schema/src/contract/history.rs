//! One type in a contract, under all the names that it has had.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use item_model::{
    Downgrade, Layout, Lineage, Migration, Operation, Role, StrayKeys, resolve_in_contract,
};

use crate::compile::ForeignSchemas;

pub(super) const SCHEMA_SUFFIX: &str = ".schema.json";
pub(super) const MIGRATION_SUFFIX: &str = ".migration.json";

pub(super) fn folder_of(role: Role) -> &'static str {
    if role == Role::Module { "modules" } else { "fragments" }
}

/// The versions of one type. There is at least one, but the first need not be 1.
#[derive(Clone, Debug)]
pub(crate) struct History {
    /// Its newest name.
    pub name: String,
    pub role: Role,
    pub versions: BTreeMap<u8, Arc<Layout>>,
    /// In order, with their matching resolved. A folder written by hand may have gaps.
    pub migrations: Vec<Migration>,
    /// The older version that writers write.
    pub write: Option<u8>,
    /// Whether it has a value that some client may not see.
    pub is_restricted: bool,
    /// Whether `Contract::with_hook` has given one of its hooks a function.
    pub has_supplied_hooks: bool,
    /// The way down to the `write` version, made when it is first needed.
    pub(super) written: OnceLock<Arc<Downgrade>>,
    /// For each version from 1, the keys that only other versions have, found when they are first needed.
    stray_keys: OnceLock<Arc<[StrayKeys]>>,
    /// The validators of foreign values, compiled when they are first needed.
    foreign: OnceLock<Arc<ForeignSchemas>>,
}

impl History {
    pub(crate) fn new(name: &str, role: Role) -> History {
        History {
            name: name.to_owned(),
            role,
            versions: BTreeMap::new(),
            migrations: Vec::new(),
            write: None,
            is_restricted: false,
            has_supplied_hooks: false,
            written: OnceLock::new(),
            stray_keys: OnceLock::new(),
            foreign: OnceLock::new(),
        }
    }

    pub(crate) fn foreign_schemas(&self) -> &ForeignSchemas {
        self.foreign.get_or_init(|| ForeignSchemas::new(&self.versions).into())
    }

    /// `version` is not past the newest.
    pub(crate) fn stray_keys(&self, version: u8) -> &StrayKeys {
        let find = |version| StrayKeys::of_layouts(self.lineage(), version, &self.versions);
        let all = self.stray_keys.get_or_init(|| (1..=self.latest().0).map(find).collect());
        &all[usize::from(version) - 1]
    }

    pub(crate) fn lineage(&self) -> Lineage<'_> {
        let (version, layout) = self.latest();
        Lineage { name: &self.name, version, layout, migrations: &self.migrations }
    }

    /// All its names, newest first.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let former = self.migrations.iter().rev().filter_map(Migration::former_name);
        [&*self.name].into_iter().chain(former)
    }

    /// The exact spelling of a current or former name, given in any case.
    pub(crate) fn spelling_of(&self, name: &str) -> Option<&str> {
        self.names().find(|own| own.eq_ignore_ascii_case(name))
    }

    pub(crate) fn name_at(&self, version: u8) -> &str {
        let later = self.migrations.iter().filter(|migration| migration.to > version);
        later.filter_map(Migration::former_name).next().unwrap_or(&self.name)
    }

    /// The versions that have a schema under one of its names.
    pub(crate) fn versions_named(&self, name: &str) -> impl Iterator<Item = (u8, &Arc<Layout>)> {
        let versions = self.versions.iter().map(|(version, layout)| (*version, layout));
        versions.filter(move |(version, _)| self.name_at(*version) == name)
    }

    /// Whether clients may see it, though it is split off one of these that is restricted.
    pub(crate) fn is_public_part_among<'a>(&self, all: impl Iterator<Item = &'a History>) -> bool {
        let migrations = all.filter(|own| own.is_restricted).flat_map(|own| &own.migrations);
        !self.is_restricted
            && migrations.flat_map(Migration::parts).any(|part| part == self.name_at(1))
    }

    /// Whether a migration changes its name or splits a module off it.
    pub(crate) fn changes_entries(&self) -> bool {
        let changes = |one: &Migration| one.former_name().or(one.parts().next()).is_some();
        self.migrations.iter().any(changes)
    }

    pub(crate) fn version_path(&self, version: u8) -> PathBuf {
        self.file(version, SCHEMA_SUFFIX)
    }

    pub(crate) fn migration_path(&self, to: u8) -> PathBuf {
        self.file(to, MIGRATION_SUFFIX)
    }

    fn file(&self, version: u8, suffix: &str) -> PathBuf {
        [folder_of(self.role), self.name_at(version), &format!("v{version}{suffix}")]
            .iter()
            .collect()
    }

    pub(crate) fn migration_to(&self, version: u8) -> Option<&Migration> {
        self.migrations.iter().find(|migration| migration.to == version)
    }

    /// The migrations that can be run on an entry at `version`. They stop before a gap or a function
    /// that only the game has, at the last version that has a schema.
    pub(crate) fn runnable_from(&self, version: u8) -> &[Migration] {
        let later = self.lineage().after(version);
        let is_next = |(migration, from): &(&Migration, u8)| {
            migration.to - 1 == *from && !migration.operations().any(lacks_function)
        };
        let unbroken = &later[..later.iter().zip(version..=u8::MAX).take_while(is_next).count()];
        let last = unbroken.iter().rposition(|migration| self.versions.contains_key(&migration.to));
        &unbroken[..last.map_or(0, |index| index + 1)]
    }

    /// To be called whenever a version or a migration has been added.
    pub(crate) fn resolve(&mut self) {
        self.migrations.sort_by_key(|migration| migration.to);
        resolve_in_contract(&mut self.migrations, &self.versions);
        (self.written, self.stray_keys) = Default::default();
    }

    /// The oldest version that has a schema, or that a migration starts from.
    pub(crate) fn first(&self) -> u8 {
        let migrated = self.migrations.first().map(|migration| migration.to - 1);
        self.versions.keys().copied().take(1).chain(migrated).min().unwrap_or(1)
    }

    pub(crate) fn latest(&self) -> (u8, &Arc<Layout>) {
        let (version, layout) = self.versions.last_key_value().expect("a history has a version");
        (*version, layout)
    }
}

fn lacks_function(operation: &Operation) -> bool {
    matches!(operation, Operation::Call { function: None, .. })
}
