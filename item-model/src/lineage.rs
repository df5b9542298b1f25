//! One type through all its versions: the names that it has had, and the modules split off it.

use std::ops::RangeInclusive;

use crate::json::Json;
use crate::plan::part_key;
use crate::shape::{FOREIGN_PREFIX, Field, Layout, RESERVED_PREFIX, Shape, rename_references};
use crate::step::Migration;

/// A module or fragment, from a derive or from a schema folder.
#[derive(Clone, Copy)]
pub struct Lineage<'a> {
    /// Its newest name.
    pub name: &'a str,
    /// Its newest version.
    pub version: u8,
    /// The layout of that version.
    pub layout: &'a Layout,
    /// In order of version. Some may be missing.
    pub migrations: &'a [Migration],
}

/// Finds a type by any name that it has had, in any ASCII case.
pub type Find<'f, 'a> = &'f dyn Fn(&str) -> Option<Lineage<'a>>;

impl<'a> Lineage<'a> {
    /// The migrations that an entry at `version` still needs.
    pub fn after(self, version: u8) -> &'a [Migration] {
        &self.migrations[self.migrations.partition_point(|one| one.to <= version)..]
    }

    /// The name of its entries at `version`.
    pub fn name_at(self, version: u8) -> &'a str {
        self.after(version).iter().find_map(Migration::former_name).unwrap_or(self.name)
    }

    /// Each name that it has had, with the versions under that name. The newest comes first.
    pub fn names(self) -> Vec<(&'a str, RangeInclusive<u8>)> {
        let (mut names, mut name, mut last) = (Vec::new(), self.name, self.version);
        for migration in self.migrations.iter().rev() {
            if let Some(former) = migration.former_name() {
                names.push((name, migration.to..=last));
                (name, last) = (former, migration.to - 1);
            }
        }
        names.push((name, 1..=last));
        names
    }

    /// The versions under one of its names, in any ASCII case.
    pub fn versions_of(self, name: &str) -> RangeInclusive<u8> {
        let own = self.names().into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        own.map_or(1..=self.version, |(_, versions)| versions)
    }

    /// The newest names of the modules that migrating from `version` can split off, directly or through other parts.
    pub fn parts_after(self, version: u8, find: Find<'_, 'a>) -> Vec<&'a str> {
        let (mut found, mut waiting) = (Vec::new(), vec![self.after(version)]);
        while let Some(migrations) = waiting.pop() {
            for name in migrations.iter().flat_map(Migration::parts) {
                let part = find(name);
                let name = part.map_or(name, |part| part.name);
                if name != self.name && !found.contains(&name) {
                    found.push(name);
                    waiting.extend(part.map(|part| part.migrations));
                }
            }
        }
        found
    }

    /// The priority of an entry under `name` when entries clash. The lowest is read: a split-off module before the
    /// module that it came from, and a newer name before an older one.
    pub fn rank(self, name: &str, find: Find<'_, 'a>) -> (usize, u8) {
        (self.parts_after(0, find).len(), u8::MAX - self.versions_of(name).start())
    }
}

impl Layout {
    /// Adds an optional key to the root, which holds the split-off module `name` until that becomes an entry.
    pub fn attach(&mut self, name: &str, part: &Layout) {
        let renamed = |own: &str| {
            let is_shared = own.starts_with(RESERVED_PREFIX) && !own.starts_with(FOREIGN_PREFIX);
            if is_shared { own.to_owned() } else { format!("{own}#{name}") }
        };
        for (own, named) in &part.types {
            let mut named = named.clone();
            rename_references(&mut named.shape, &renamed);
            self.types.insert(renamed(own), named);
        }
        let mut shape = Shape::Option(Box::new(part.root.clone()));
        rename_references(&mut shape, &renamed);
        let place = Field { default: Some(Json::Null), ..Field::new(&part_key(name), shape) };
        self.root = Shape::Struct([self.fields(), &[place]].concat());
    }
}
