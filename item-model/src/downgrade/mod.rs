//! The way from a module's newest version down to an older one.
//!
//! An inverse is only a guess. Nothing is lost because each result is tested: the
//! result has to be valid at the older version, and to give the same value when it is migrated up.

mod inverse;
mod list;
mod narrowed;

use std::sync::Arc;

pub(crate) use self::inverse::fields_of;
use self::inverse::{Stage, inverse};
pub use self::list::{Fate, Listed, RIVAL, downgrade_list};
pub use self::narrowed::Narrowed;
use crate::format::{ENTRY_DEPTH, MAX_DEPTH};
use crate::json::Json;
use crate::lineage::{Find, Lineage};
use crate::plan::{Operation, PathPattern, is_part_key, part_key};
use crate::problem::{ProblemKind, Problems};
use crate::shape::{Layout, Shape};

/// How one module goes down to one version, with the modules that have been split off it since.
///
/// It works on the *whole*: the module's data, with the data of each such part under its [`part_key`].
#[derive(Clone, Debug)]
pub struct Downgrade {
    /// The module's name at that version.
    pub name: String,
    /// The version that it goes down to.
    pub version: u8,
    /// The layout of that version.
    pub layout: Arc<Layout>,
    /// The layout of the whole.
    pub whole: Layout,
    /// The parts, each before those split off it.
    pub joins: Vec<Join>,
    /// The names, in lower case, that no other entry of the list may have, because the older build would read that
    /// entry in place of this one.
    pub rivals: Vec<String>,
    /// Writes out the defaults of the whole.
    pub fill: Vec<Operation>,
    /// Sets each part that is missing to null, for a comparison as plain JSON.
    pub blank: Vec<Operation>,
    /// Turns the whole into the older data.
    pub down: Vec<Operation>,
    /// Turns the older data into the whole.
    pub up: Vec<Operation>,
    /// Whether `down` drops every key that only the newer version has. If so, any other key that the older version
    /// lacks was already unknown. False for a layout with a recursive type, a union or a tuple.
    pub drops_all_new_keys: bool,
    /// The reason, if no value at all can go down.
    pub obstacle: Option<String>,
    has_changed_foreign: bool,
}

/// A module that goes back into the one that it was split off.
#[derive(Clone, Debug)]
pub struct Join {
    /// Its newest name.
    pub module: String,
    /// The keys that lead to its place in the whole.
    pub keys: Vec<String>,
}

impl Downgrade {
    /// The way down to `version`, which has `layout`. `find` gives the modules that were split off.
    pub fn new<'a>(
        of: Lineage<'a>,
        version: u8,
        layout: Arc<Layout>,
        find: Find<'_, 'a>,
    ) -> Downgrade {
        let name = of.name_at(version);
        let mut gatherer = Gatherer {
            seen: vec![of.name],
            find,
            joins: Vec::new(),
            rivals: Vec::new(),
            obstacle: None,
        };
        if name != of.name {
            gatherer.rivals.extend(of.names().iter().map(|(name, _)| name.to_ascii_lowercase()));
        }
        let (whole, stages) = gatherer.gather(of, version, &[]);
        let (fields, is_complete) = fields_of(&whole);
        let is_part =
            |path: &PathPattern| path.split_last_key().is_some_and(|(_, key)| is_part_key(key));
        let defaults = fields.iter().filter_map(|(path, default)| {
            Some(Operation::Fill { path: path.clone(), value: default.cloned()? })
        });
        let (blank, fill) = defaults.partition(|one| one.path().is_some_and(is_part));
        Downgrade {
            name: name.to_owned(),
            version,
            down: inverse(&stages, &layout, &fields),
            up: stages.into_iter().map(|stage| stage.operation).collect(),
            drops_all_new_keys: is_complete,
            joins: gatherer.joins,
            rivals: gatherer.rivals,
            obstacle: gatherer.obstacle,
            // A foreign type that was only removed does not count: its key gets its `restore` value, or stays missing.
            has_changed_foreign: has_foreign_that_other_lacks(&layout, &whole)
                && has_foreign_that_other_lacks(&whole, &layout),
            layout,
            whole,
            fill,
            blank,
        }
    }

    /// The downgrade as JSON, for the other languages. It omits `up`, since their readers already migrate.
    pub fn to_table(&self) -> Json {
        let operations = |all: &[Operation]| Json::array(all.iter().map(Operation::to_table));
        let texts = |all: &[String]| Json::array(all.iter().map(String::as_str));
        let joins = self.joins.iter().map(|join| {
            Json::object([("module", join.module.as_str().into()), ("keys", texts(&join.keys))])
        });
        Json::object([
            ("name", self.name.as_str().into()),
            ("version", Json::integer(self.version)),
            ("joins", Json::array(joins)),
            ("rivals", texts(&self.rivals)),
            ("obstacle", self.obstacle.as_deref().map_or(Json::Null, Json::from)),
            ("down", operations(if self.obstacle.is_none() { &self.down } else { &[] })),
        ])
    }

    /// Why no value can go down in a runtime that cannot validate against a foreign type's JSON Schema.
    pub fn obstacle_without_schemas(&self) -> Option<&str> {
        let changed = "a foreign type has changed, and its value cannot be validated here";
        self.obstacle.as_deref().or(self.has_changed_foreign.then_some(changed))
    }

    /// Takes a valid, canonical whole down to the older data, or says why it cannot.
    pub fn run(&self, mut whole: Json) -> Result<Json, String> {
        if let Some(obstacle) = self.obstacle_without_schemas() {
            return Err(obstacle.to_owned());
        }
        let apply = |operations: &[Operation], data: &mut Json| {
            operations
                .iter()
                .try_for_each(|one| one.apply(data))
                .map_err(|problem| problem.to_string())
        };
        let unknown_keys = |layout: &Layout, data: &mut Json| {
            let mut problems = Problems::default();
            layout.normalize(&layout.root, data, &mut problems);
            match problems.first_fatal() {
                Some(problem) => Err(problem.to_string()),
                None => Ok(problems.count(ProblemKind::UnknownKey)),
            }
        };
        let identity = |data: &Json| self.whole.identity(&self.whole.root, data);
        let (unknown_before, before) = (unknown_keys(&self.whole, &mut whole)?, whole.clone());

        apply(&self.fill, &mut whole)?;
        apply(&self.down, &mut whole)?;
        if unknown_keys(&self.layout, &mut whole)? > unknown_before {
            return Err(NEWER_KEY.to_owned());
        }
        if whole.depth() > MAX_DEPTH - ENTRY_DEPTH {
            return Err(format!("it would nest over {MAX_DEPTH} levels deep"));
        }
        let mut again = whole.clone();
        // Most values come back as identical JSON, which is much quicker to check than identity.
        let is_same = apply(&self.up, &mut again).is_ok()
            && (again == before
                || unknown_keys(&self.whole, &mut again) == Ok(unknown_before)
                    && identity(&again) == identity(&before));
        match is_same {
            true => Ok(whole),
            false => Err(DIFFERS.to_owned()),
        }
    }
}

/// Why a value does not go down if the inverses leave a key behind.
pub const NEWER_KEY: &str = "it has a key that only a newer version has";

/// Why a value that is valid at the older version does not go down.
pub const DIFFERS: &str = "it would come back up as another value";

fn has_foreign_that_other_lacks(own: &Layout, other: &Layout) -> bool {
    own.types.values().map(|named| &named.shape).any(|shape| {
        matches!(shape, Shape::Foreign(_))
            && other.types.values().all(|named| named.shape != *shape)
    })
}

/// Gathers a module and its parts into one whole.
struct Gatherer<'f, 'a> {
    find: Find<'f, 'a>,
    seen: Vec<&'a str>,
    joins: Vec<Join>,
    rivals: Vec<String>,
    obstacle: Option<String>,
}

impl<'a> Gatherer<'_, 'a> {
    /// The layout of a module with its parts, and the operations from `version` up to it. `keys` is the module's place
    /// in the whole.
    fn gather(&mut self, of: Lineage<'a>, version: u8, keys: &[String]) -> (Layout, Vec<Stage>) {
        let (migrations, mut layout) = (of.after(version), of.layout.clone());
        if migrations.len() < usize::from(of.version - version) {
            self.obstacle = Some(format!("the contract lacks a migration of {}", of.name));
        }
        let mut stages = Vec::new();
        for step in migrations.iter().flat_map(|migration| &migration.steps) {
            let declared = step.declared_inverse();
            if let (Some(hook), None) = (step.hook_name(), &declared) {
                self.obstacle = Some(format!("`with = {hook}` has no `down`"));
            }
            let stage = |operation: &Operation| Stage {
                operation: operation.clone(),
                declared: declared.clone(),
            };
            stages.extend(step.plan().map(stage));

            let Some(name) = step.part() else { continue };
            let part = (self.find)(name).filter(|part| !self.seen.contains(&part.name));
            // A save sees a part's own parts only if the item has that part, so only direct parts are rivals.
            if keys.is_empty() {
                let names = part.map_or(vec![(name, 1..=1)], Lineage::names);
                self.rivals.extend(names.iter().map(|(name, _)| name.to_ascii_lowercase()));
            }
            let Some(part) = part else {
                // The part is absent or retired. The layout still needs its key, which then holds null.
                layout.attach(
                    name,
                    &Layout { root: Shape::Struct(Vec::new()), types: Default::default() },
                );
                continue;
            };
            self.seen.push(part.name);
            let (key, keys) = (part_key(name), [keys, &[part_key(name)]].concat());
            self.joins.push(Join { module: part.name.to_owned(), keys: keys.clone() });
            let (inner, later) = self.gather(part, 1, &keys);
            layout.attach(name, &inner);
            stages.extend(later.into_iter().map(|Stage { operation, declared }| Stage {
                operation: operation.under(&key),
                declared: declared.map(|one| one.under(&key)),
            }));
        }
        (layout, stages)
    }
}
