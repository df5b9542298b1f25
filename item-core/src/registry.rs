//! Finds a type by its name.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::linked::{Registration, registrations};
use crate::type_info::TypeInfo;
use crate::{EntryRef, Fragment, RegistryError, StateModule};

/// Tells the [global](Registry::global) registry of modules that are gone for good.
///
/// Their entries stay in saves, but no longer count as [unreadable](crate::StateModules::unreadable),
/// so an inventory lets their items be traded and used. The schema test keeps these names equal to
/// those in `retired.json`.
///
/// ```
/// use item_core::StateModules;
///
/// item_core::retire!("WinterEvent");
///
/// let modules = StateModules::from_json(r#"[{"StructName": "WinterEvent", "Data": {}}]"#)?;
/// assert_eq!((modules.held().count(), modules.unreadable().count()), (1, 0));
/// # Ok::<(), item_core::LoadError>(())
/// ```
#[macro_export]
macro_rules! retire {
    ($($name:literal),+ $(,)?) => {
        const _: () = {
            $crate::__register!($crate::__private::Registration::Retired(&[$($name),+]));
        };
    };
}

/// The modules and fragments that a load can read.
///
/// Each derive puts its type in the [global](Registry::global) registry at link time. Tests and
/// plug-ins can build their own, and pass it to the functions whose names end in `_with`.
///
/// ```
/// use item_core::{Registry, StateModule, StateModules};
///
/// #[derive(Clone, Debug, PartialEq, StateModule)]
/// #[item(register = false)]
/// struct Soulbound;
///
/// let registry = Registry::builder().module::<Soulbound>().build()?;
/// let json = r#"[{"StructName": "Soulbound", "Data": {"schemaVersion": 1}}]"#;
/// assert!(StateModules::from_json_with(&registry, json)?.has::<Soulbound>());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Registry {
    by_name: FxHashMap<&'static str, &'static TypeInfo>,
    /// Each type by its name and its former names, in lower case.
    by_lower_case: BTreeMap<String, &'static TypeInfo>,
    retired: BTreeSet<String>,
}

impl Registry {
    /// Every type in the program, except those with `register = false`.
    ///
    /// A crate that is never named is not linked, and so registers nothing: `use my_game as _;`
    /// fixes that.
    ///
    /// # Errors
    ///
    /// If two types have one name, ignoring case.
    pub fn global() -> Result<&'static Registry, RegistryError> {
        static GLOBAL: LazyLock<Result<Registry, RegistryError>> =
            LazyLock::new(|| Registry::builder().linked().build());
        GLOBAL.as_ref().map_err(Clone::clone)
    }

    /// Starts an empty registry.
    pub fn builder() -> RegistryBuilder {
        RegistryBuilder { types: Vec::new(), retired: BTreeSet::new() }
    }

    /// The names of the modules and fragments, sorted.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.types().map(|info| info.name)
    }

    /// Whether a load would read this entry again, as a value of the same Rust type.
    pub fn reads(&self, entry: EntryRef<'_>) -> bool {
        self.find_exact(entry.name()).is_some_and(|info| std::ptr::eq(info, entry.0.info))
    }

    /// The names that are [gone for good](retire), sorted.
    pub fn retired(&self) -> impl Iterator<Item = &str> {
        self.retired.iter().map(String::as_str)
    }

    /// Whether that name is retired, in any ASCII case. The name of a registered type never is.
    pub fn is_retired(&self, name: &str) -> bool {
        self.retired().any(|own| own.eq_ignore_ascii_case(name)) && self.find(name).is_none()
    }

    /// For the sibling crates. No part of the public interface.
    #[doc(hidden)]
    pub fn types(&self) -> impl Iterator<Item = &'static TypeInfo> {
        let is_newest = |(name, info): &(&String, &&TypeInfo)| info.name.eq_ignore_ascii_case(name);
        self.by_lower_case.iter().filter(is_newest).map(|(_, info)| *info)
    }

    pub(crate) fn find(&self, name: &str) -> Option<&'static TypeInfo> {
        self.by_lower_case.get(&name.to_ascii_lowercase()).copied()
    }

    #[inline]
    pub(crate) fn find_exact(&self, name: &str) -> Option<&'static TypeInfo> {
        self.by_name.get(name).copied()
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

/// Chooses the types of a [`Registry`]. Adding one twice does no harm.
#[derive(Clone)]
#[must_use]
pub struct RegistryBuilder {
    types: Vec<&'static TypeInfo>,
    retired: BTreeSet<String>,
}

impl RegistryBuilder {
    /// Adds a module.
    pub fn module<T: StateModule>(mut self) -> RegistryBuilder {
        self.types.push(T::info());
        self
    }

    /// Adds a fragment.
    pub fn fragment<T: Fragment>(mut self) -> RegistryBuilder {
        self.types.push(T::info());
        self
    }

    /// Adds the name of a module that is gone for good, as [`retire!`] does for the global registry.
    pub fn retire(mut self, name: &str) -> RegistryBuilder {
        self.retired.insert(name.to_owned());
        self
    }

    /// Adds all that the [global](Registry::global) registry has.
    pub fn linked(mut self) -> RegistryBuilder {
        for registration in registrations() {
            match registration {
                Registration::Type(info) => self.types.push(info()),
                Registration::Retired(names) => {
                    self.retired.extend(names.iter().map(|name| name.to_string()))
                }
            }
        }
        self
    }

    /// Makes the registry.
    ///
    /// # Errors
    ///
    /// If two types have one name, ignoring case. Modules and fragments share their names, and a name that `was` gives stays taken.
    pub fn build(mut self) -> Result<Registry, RegistryError> {
        // The linker's order is arbitrary, and the error should not be.
        self.types.sort_by_key(|info| info.origin);
        let mut by_lower_case = BTreeMap::new();
        for (name, info) in
            self.types.iter().flat_map(|&info| info.names().map(move |name| (name, info)))
        {
            if let Some(other) = by_lower_case.insert(name.to_ascii_lowercase(), info)
                && !std::ptr::eq(other, info)
            {
                return Err(RegistryError::new(name, [other.origin, info.origin]));
            }
        }
        let by_name = self.types.iter().map(|&info| (info.name, info)).collect();
        Ok(Registry { by_name, by_lower_case, retired: self.retired })
    }
}

impl fmt::Debug for RegistryBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.types.iter().map(|info| info.name)).finish()
    }
}
