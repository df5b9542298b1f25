//! A module or fragment type, and its values, with the Rust type erased.

use std::any::Any;
use std::fmt::Debug;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use item_model::{Layout, Lineage, Migration, Role, Shape, Step, StrayKeys, resolve_in_game};

use crate::codec::direct::{self, Parser};
use crate::codec::{Audience, Context, FieldType, Limits, print};
use crate::describe::Builder;
use crate::hook::{DeclaredStep, from_declared};
use crate::older::Older;

type Read = Result<Box<dyn Erased>, direct::Error>;
/// The steps to version 2, then those to 3, and so on.
type DeclaredMigrations = &'static [&'static [DeclaredStep]];
type AfterLoad = fn(&mut dyn Any);

/// A module or fragment type. Each derive makes one, in a `static`.
pub struct TypeInfo {
    pub name: &'static str,
    pub version: u8,
    pub role: Role,
    /// The Rust path, file and line.
    pub origin: &'static str,
    /// The names from `was`, which the registry needs before any type is described.
    pub former_names: &'static [&'static str],
    pub write: Option<&'static Older>,
    /// The widest audience of a module that states one.
    pub(crate) visible: Option<Audience>,
    pub(crate) after_load: Option<AfterLoad>,
    pub(crate) read: fn(&mut Parser<'_>, &Context) -> Read,
    shape: fn(&mut Builder, &Limits) -> Shape,
    migrations: DeclaredMigrations,
    described: OnceLock<Described>,
    /// How many bytes to set aside for an entry. It grows with the entries that are saved.
    pub(crate) room: AtomicUsize,
}

pub trait Declared {
    fn info() -> &'static TypeInfo;
}

pub struct Described {
    pub layout: Layout,
    /// One for each version from 2.
    pub migrations: Vec<Migration>,
    /// For each version from 1, the keys that only other versions have.
    pub(crate) stray_keys: Vec<StrayKeys>,
    /// Mistakes in the types that keep them out of a contract.
    pub problems: Vec<String>,
    /// Whether the fast path checks all that the shape requires. It cannot see into a foreign type, and it trusts
    /// defaults.
    pub(crate) reads_fast: bool,
    /// Whether a value can hold more than is saved. A foreign type always may.
    pub(crate) may_skip_fields: bool,
    /// Whether a field at any depth is hidden from some client.
    pub(crate) hides_fields: bool,
    /// The oldest version from which every step only edits the entry's own data: no step is a hook, a `was` or a
    /// `split`.
    pub(crate) plain_since: u8,
}

/// What the derive knows of a type beyond its trait.
pub struct Declaration {
    pub origin: &'static str,
    pub former_names: &'static [&'static str],
    pub write: Option<&'static Older>,
    pub visible: Option<Audience>,
    pub after_load: Option<AfterLoad>,
    pub migrations: DeclaredMigrations,
}

impl TypeInfo {
    pub(crate) const fn new<T: FieldType + Erased>(
        name: &'static str,
        version: u8,
        role: Role,
        Declaration { origin, former_names, write, visible, after_load, migrations }: Declaration,
    ) -> TypeInfo {
        let (read, shape) = (read::<T>, T::shape);
        TypeInfo {
            name,
            version,
            role,
            origin,
            former_names,
            write,
            visible,
            after_load,
            read,
            shape,
            migrations,
            described: OnceLock::new(),
            room: AtomicUsize::new(256),
        }
    }

    pub fn lineage(&self) -> Lineage<'_> {
        let Described { layout, migrations, .. } = self.described();
        Lineage { name: self.name, version: self.version, layout, migrations }
    }

    /// Its name, and those that it has had.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.former_names.iter().copied())
    }

    /// The layout and migrations. They are built on first use, since that runs the user's `Default` impls.
    #[inline]
    pub fn described(&self) -> &Described {
        self.described.get_or_init(|| {
            let (mut skips_fields, mut hides_fields) = (false, false);
            let (layout, problems) = Builder::build(|builder| {
                // The first use may come while a list is being written for a client.
                let root = Audience::Server.writing(|| (self.shape)(builder, &Limits::NONE));
                (skips_fields, hides_fields) = (builder.skips_fields, builder.hides_fields);
                root
            });
            let mut migrations = from_declared(self.migrations);
            resolve_in_game(&mut migrations, &layout);
            let is_plain =
                |step: &Step| step.hook_name().or(step.former_name()).or(step.part()).is_none();
            let last_other = migrations.iter().rfind(|one| !one.steps.iter().all(is_plain));
            let (name, version) = (self.name, self.version);
            let lineage = Lineage { name, version, layout: &layout, migrations: &migrations };
            Described {
                stray_keys: (1..=version).map(|at| StrayKeys::of_steps(lineage, at)).collect(),
                plain_since: last_other.map_or(1, |migration| migration.to),
                reads_fast: problems.is_empty() && !layout.has_foreign(),
                may_skip_fields: skips_fields || layout.has_foreign(),
                hides_fields,
                layout,
                migrations,
                problems,
            }
        })
    }
}

fn read<T: FieldType + Erased>(from: &mut Parser<'_>, cx: &Context) -> Read {
    match T::read(from, cx, &Limits::NONE) {
        Ok(value) => Ok(Box::new(value)),
        Err(error) => Err(error),
    }
}

/// Calls an `after_load` function on an erased value.
pub fn after_load<T: Any>(value: &mut dyn Any, hook: fn(&mut T)) {
    if let Some(value) = value.downcast_mut() {
        hook(value);
    }
}

pub(crate) trait Erased: Any + Debug + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn Erased>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn write(&self, out: &mut String, cx: &Context) -> serde_json::Result<()>;
}

impl<T: FieldType + Clone + Debug + PartialEq + Send + Sync> Erased for T {
    fn boxed_clone(&self) -> Box<dyn Erased> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        matches!(other.downcast_ref::<T>(), Some(other) if *self == *other)
    }

    fn write(&self, out: &mut String, cx: &Context) -> serde_json::Result<()> {
        print(self, out, cx)
    }
}
