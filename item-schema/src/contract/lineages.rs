//! What ties the types of a contract together: former names, splits, and the ways down.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use item_model::{Downgrade, Layout, Operation, Role};

use super::{Contract, History};
use crate::error::RETIRED_FILE;

impl Contract {
    /// Gives the type that has one of the `former` names the name `name`.
    pub(crate) fn rename(&mut self, former: &[&str], name: &str) {
        let key = name.to_ascii_lowercase();
        for former in former {
            if !self.types.contains_key(&key)
                && let Some(mut history) = self.types.remove(&former.to_ascii_lowercase())
            {
                name.clone_into(&mut history.name);
                self.types.insert(key.clone(), history);
            }
        }
    }

    /// Merges the versions that were read from a former name's folder into the type that had that name.
    pub(super) fn merge_former_names(&mut self) {
        loop {
            let found = self.types.iter().find_map(|(key, history)| {
                let has_folder = |former: &String| {
                    former != key
                        && self.types.get(former).is_some_and(|own| own.role == history.role)
                };
                let former =
                    history.names().skip(1).map(str::to_ascii_lowercase).find(has_folder)?;
                Some((key.clone(), former))
            });
            let Some((key, former)) = found else { return };
            if let (Some(mut older), Some(history)) =
                (self.types.remove(&former), self.types.get_mut(&key))
            {
                history.versions.append(&mut older.versions);
                history.migrations.append(&mut older.migrations);
                history.migrations.sort_by_key(|migration| migration.to);
            }
        }
    }

    /// The first `was` or `split` that would give a name two meanings, as its type, its version and the cause.
    pub(crate) fn error_in_lineages(&self) -> Option<(&History, u8, String)> {
        let mut owners: HashMap<String, &str> =
            self.types.iter().map(|(key, history)| (key.clone(), &*history.name)).collect();
        let mut parents = HashMap::new();
        for history in self.types.values() {
            for migration in &history.migrations {
                let mut former_names = migration.steps.iter().filter_map(|step| step.former_name());
                let of_name = former_names.next().and_then(|name| {
                    match owners.insert(name.to_ascii_lowercase(), &history.name) {
                        _ if former_names.next().is_some() => Some("a version had one name; keep one `was`".to_owned()),
                        Some(owner) => Some(format!("{owner} has or had the name {name:?}, and a saved name must mean one thing")),
                        None => (self.is_retired(name) && !self.is_retired(&history.name))
                            .then(|| format!("{name:?} is in {RETIRED_FILE}, but a former name stays valid; take it out")),
                    }
                });
                let of_part = migration.parts().find_map(|name| {
                    let newest = self.find(name).map_or(name, |part| &part.name);
                    match parents.insert(newest.to_ascii_lowercase(), &history.name) {
                        Some(other) => Some(format!(
                            "{name} is already split off {other}, and an item can have only one"
                        )),
                        None => self.error_in_split(history, name),
                    }
                });
                if let Some(cause) = of_name.or(of_part) {
                    return Some((history, migration.to, cause));
                }
            }
        }
        None
    }

    fn error_in_split(&self, parent: &History, name: &str) -> Option<String> {
        let part = self.find(name);
        if parent.role == Role::Fragment || part.is_some_and(|part| part.role == Role::Fragment) {
            return Some(
                "a split is from one module into another, and knows no fragment".to_owned(),
            );
        }
        let (part, find) = (part?, |name: &str| self.find(name).map(History::lineage));
        if part.name == parent.name || part.lineage().parts_after(0, &find).contains(&&*parent.name)
        {
            return Some(format!(
                "the split into {name} leads back to {}, and would never end",
                parent.name
            ));
        }
        (part.name_at(1) != name).then(|| {
            format!("a split makes version 1, whose name is {:?}, not {name:?}", part.name_at(1))
        })
    }

    /// The way from a module's newest version down to `version`, which has `layout`.
    pub(crate) fn way_down(
        &self,
        history: &History,
        version: u8,
        layout: &Arc<Layout>,
    ) -> Downgrade {
        let mut way =
            Downgrade::new(history.lineage(), version, layout.clone(), &|name| self.lineage(name));
        let hook = way.up.iter().find_map(|operation| match operation {
            Operation::Call { name, function: None, .. } => {
                Some(format!("only the game can undo `{name}`"))
            }
            _ => None,
        });
        way.obstacle = way.obstacle.or(hook);
        way
    }

    /// The way down to the version that a module is written at, if that is not the newest.
    pub(crate) fn written<'a>(&self, history: &'a History) -> Option<&'a Downgrade> {
        let version = history.write?;
        let make = || Arc::new(self.way_down(history, version, &history.versions[&version]));
        Some(history.written.get_or_init(make))
    }

    /// The parts that a writer puts back into the module that they were split from, each with that module.
    pub(crate) fn joined_on_write(&self) -> impl Iterator<Item = (&str, &History)> {
        self.live(Role::Module).flat_map(|history| {
            let joins = self.written(history).into_iter().flat_map(|way| &way.joins);
            joins.map(move |join| (&*join.module, history))
        })
    }

    /// The names of the entries that `was` and `split` can make or change, each with its newest name.
    /// Where entries clash, the one whose name comes first here is read.
    pub(crate) fn related_names(&self) -> Vec<(&str, &str)> {
        let find = |name: &str| self.lineage(name);
        let changing = self.live(Role::Module).filter(|history| history.changes_entries());
        let related = changing.flat_map(|history| {
            history.lineage().parts_after(0, &find).into_iter().chain([&*history.name])
        });
        let mut names = Vec::new();
        for newest in related.collect::<BTreeSet<&str>>() {
            match find(newest) {
                Some(own) => names.extend(
                    own.names().into_iter().map(|(name, _)| (own.rank(name, &find), name, newest)),
                ),
                None => names.push(((0, 0), newest, newest)),
            }
        }
        names.sort_unstable();
        names.into_iter().map(|(_, name, newest)| (name, newest)).collect()
    }
}
