//! The way from one contract down to an older one.

use std::collections::BTreeMap;

use item_core::Registry;
use item_model::{Downgrade, Envelope, Role};

use crate::contract::History;
use crate::{Contract, Error};

/// Brings lists down to what an older contract reads, as `items migrate --to` does.
///
/// It loses nothing: an entry goes down only if it is valid at the older version, and migrating it
/// up again gives the same value. Any other stays at the newest version, and is reported.
///
/// ```no_run
/// use item_schema::{Contract, Rollback};
///
/// let released = Contract::read_revision("schemas", "v1.4")?;
/// let rollback = Rollback::new(&Contract::read("schemas")?, &released)?;
/// let list = rollback.migrate(std::fs::read("list.json")?)?;
/// for entry in list.unmigrated() {
///     println!("version 1.4 will hold {entry}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rollback {
    pub(crate) current: Contract,
    older: Contract,
    /// For each module that has a newer version, by its newest name.
    ways_down: BTreeMap<String, Downgrade>,
}

impl Rollback {
    /// Why an entry of a newer module stays.
    pub(crate) const UNKNOWN: &str =
        "the older contract has no such module, and no entry can take it back in";

    /// The rollback from `current` to `older`.
    ///
    /// # Errors
    ///
    /// If `older` is empty, or has a version that `current` does not.
    pub fn new(current: &Contract, older: &Contract) -> Result<Rollback, Error> {
        if older.types.is_empty() {
            return Err(Error::of_type("the older contract", "it has no schemas"));
        }
        let mut rollback =
            Rollback { current: current.clone(), older: older.clone(), ways_down: BTreeMap::new() };
        let is_later = |old: &&History| {
            current.find(&old.name).is_none()
                && old.names().any(|name| current.find(name).is_some())
        };
        if let Some(old) = older.live(Role::Module).find(is_later) {
            return Err(is_not_older(old));
        }
        for history in current.live(Role::Module) {
            let Some(old) = rollback.older(history) else { continue };
            let (version, layout) = old.latest();
            if version > history.latest().0 || history.name_at(version) != old.name {
                return Err(is_not_older(old));
            } else if version < history.latest().0 {
                let way = current.way_down(history, version, layout);
                rollback.ways_down.insert(history.name.clone(), way);
            }
        }
        Ok(rollback)
    }

    /// The rollback from `current` to a release: another folder, or a git revision that has the folder of `current`.
    ///
    /// # Errors
    ///
    /// If the release cannot be read, and as for [`new`](Rollback::new).
    pub fn to_release(current: &Contract, release: &str) -> Result<Rollback, Error> {
        Rollback::new(current, &current.read_release(release)?)
    }

    /// Lets it run the `with` and `down` functions of these types. Without them, an entry that needs
    /// one stays.
    ///
    /// # Errors
    ///
    /// If a type is at another version than in the current contract.
    pub fn with_functions(mut self, registry: &Registry) -> Result<Rollback, Error> {
        attach_functions(&mut self.current, registry)?;
        Rollback::new(&self.current, &self.older)
    }

    /// A module of the current contract as the older one has it.
    pub(crate) fn older(&self, history: &History) -> Option<&History> {
        let old = history.names().find_map(|name| self.older.find(name))?;
        (old.role == Role::Module && !self.older.is_retired(&old.name)).then_some(old)
    }

    pub(crate) fn way_down(&self, history: &History) -> Option<&Downgrade> {
        self.ways_down.get(&history.name)
    }

    /// If the older contract has the entry's name and version, whether it reads the entry. It may not, since a
    /// type can be widened within a version.
    pub(super) fn older_reads(&self, raw: &str) -> Option<Result<(), String>> {
        let Envelope { name, version, data, mut problems, .. } =
            Envelope::open(serde_json::from_str(raw).ok()?);
        let old = self.older.module(&name?).ok()?;
        let version = version?.try_into().ok().filter(|version| *version <= old.latest().0)?;
        let mut stray = None;
        if let Some(layout) = old.versions.get(&version) {
            let mut data = data?;
            stray = old.stray_keys(version).find(&data);
            layout.normalize(&layout.root, &mut data, &mut problems);
        }
        let problem = problems.first_fatal().or(stray.as_ref());
        Some(problem.map_or(Ok(()), |problem| Err(format!("in the older contract, {problem}"))))
    }
}

fn is_not_older(old: &History) -> Error {
    let version = old.latest().0;
    Error::of_type(
        &old.name,
        format!(
            "the contract to roll back to has it at version {version}, and this one does not; is that the older of the two?"
        ),
    )
}

/// Gives a contract that was read from files the `with` and `down` functions of the game.
fn attach_functions(contract: &mut Contract, registry: &Registry) -> Result<(), Error> {
    for info in registry.types() {
        let Some(history) = contract.types.get_mut(&info.name.to_ascii_lowercase()) else {
            continue;
        };
        if history.latest().0 != info.version {
            let cause = format!(
                "the contract has version {}, and this build {}",
                history.latest().0,
                info.version
            );
            return Err(Error::of_type(info.name, cause));
        }
        history.migrations.clone_from(&info.described().migrations);
        history.resolve();
    }
    contract.prove()
}
