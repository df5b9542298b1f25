//! Definitions, from the files that designers write.

mod aliases;
mod files;
mod fragment;
mod ids;
mod outline;
mod problem;
mod resolve;
#[doc(hidden)]
mod resolved;
#[doc(hidden)]
mod source;
mod syntax;
mod toml;
#[doc(hidden)]
mod translations;
mod versions;
mod written;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use item_model::{Role, fallbacks, language_key};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::files::{DefinitionFile, DefinitionFiles};
pub use self::fragment::{FragmentType, Unstated};
pub use self::problem::{CatalogError, CatalogProblem, Found};
pub use self::resolved::{Resolution, Resolved, Stated};
pub use self::source::Source;
pub use self::translations::{Translation, Translations};
pub use self::written::Written;
use crate::{Definition, DefinitionId, Fragment, Registry};

/// Every [`Definition`] of a game, by id. A clone shares the original.
///
/// ```
/// use item_core::{Catalog, Fragment};
///
/// #[derive(Clone, Debug, PartialEq, Fragment)]
/// struct Edible {
///     health: u16,
///     raw: bool,
/// }
///
/// let file = r#"
///     [fruit]
///     abstract = true
///     fragments.Edible = { raw = true }
///
///     [apple]
///     extends = "fruit"
///     fragments.Edible = { health = 5 }
/// "#;
/// let catalog = Catalog::from_files([("food.toml", file)])?;
/// assert_eq!(catalog.get("apple").unwrap().edible(), Some(&Edible { health: 5, raw: true }));
/// # Ok::<(), item_core::CatalogError>(())
/// ```
#[derive(Clone, Default)]
pub struct Catalog(Arc<Inner>);

#[derive(Clone, Default)]
struct Inner {
    definitions: FxHashMap<DefinitionId, Definition>,
    aliases: FxHashMap<DefinitionId, Definition>,
    /// The ids and aliases of the abstract definitions.
    abstracts: FxHashSet<DefinitionId>,
    translations: Translations,
}

impl Catalog {
    /// Reads every `.json` and `.toml` file in a folder and those below it.
    ///
    /// # Errors
    ///
    /// With everything that is wrong in the files, or if there are none.
    pub fn load(dir: impl AsRef<Path>) -> Result<Catalog, CatalogError> {
        Catalog::load_with(Registry::global()?, dir)
    }

    /// As `load`, with the fragments of `registry`.
    ///
    /// # Errors
    ///
    /// As for `load`.
    pub fn load_with(registry: &Registry, dir: impl AsRef<Path>) -> Result<Catalog, CatalogError> {
        DefinitionFiles::read(dir.as_ref()).catalog(&fragment_types(registry))
    }

    /// Reads files that are in memory, each with its name. The extension gives the format.
    ///
    /// # Errors
    ///
    /// With everything that is wrong in the files.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Catalog, CatalogError> {
        Catalog::from_files_with(Registry::global()?, files)
    }

    /// As `from_files`, with the fragments of `registry`.
    ///
    /// # Errors
    ///
    /// As for `from_files`.
    pub fn from_files_with(
        registry: &Registry,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Catalog, CatalogError> {
        DefinitionFiles::new(files).catalog(&fragment_types(registry))
    }

    /// For definitions that were written without the key `data`, or made in code: each that has this
    /// fragment becomes [data](Definition::is_data).
    #[must_use]
    pub fn assume_data<F: Fragment>(mut self) -> Catalog {
        let Inner { definitions, aliases, .. } = Arc::make_mut(&mut self.0);
        for definition in definitions.values_mut().filter(|definition| definition.has::<F>()) {
            *definition = Definition::from_parts(
                definition.id().clone(),
                definition.fragments().clone(),
                true,
            );
        }
        for definition in aliases.values_mut() {
            *definition = definitions[definition.id()].clone();
        }
        self
    }

    /// The definition with that id or alias, unless it is abstract.
    #[inline]
    pub fn get(&self, id: impl AsRef<str>) -> Option<&Definition> {
        self.0.definitions.get(id.as_ref()).or_else(|| self.0.aliases.get(id.as_ref()))
    }

    /// A definition's text for players, such as `Display.name`, in a language such as `pt-BR`.
    ///
    /// It falls back to `pt`, and then to the text in the definition. A translation is passed over once the text that it
    /// was made from has changed. `None` if there is no such definition, or it has no text at that path.
    ///
    /// ```
    /// use item_core::{Catalog, Fragment};
    ///
    /// #[derive(Clone, Debug, PartialEq, Fragment)]
    /// struct Label {
    ///     #[item(translate)]
    ///     name: String,
    /// }
    ///
    /// let portuguese = r#"
    ///     language = "pt"
    ///     text.sword."Label.name" = { text = "Espada", source = "Sword" }
    /// "#;
    /// let catalog = Catalog::from_files([("items.toml", "sword.fragments.Label.name = 'Sword'"), ("pt.toml", portuguese)])?;
    /// assert_eq!(catalog.text("sword", "Label.name", "pt-BR"), Some("Espada"));
    /// assert_eq!(catalog.text("sword", "Label.name", "de"), Some("Sword"));
    /// # Ok::<(), item_core::CatalogError>(())
    /// ```
    pub fn text(&self, id: impl AsRef<str>, path: &str, language: &str) -> Option<&str> {
        let definition = self.get(id)?;
        let (source, language) = (definition.text(path)?, language_key(language));
        let found = fallbacks(&language)
            .find_map(|key| self.0.translations.find(definition.id().as_str(), path, source, key));
        Some(found.map_or(source, |translation| &translation.text))
    }

    /// The languages that have a file of translations.
    pub fn languages(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.translations.languages.iter().map(|language| language.name.as_str())
    }

    /// Whether that id or alias is only for others to extend.
    pub fn is_abstract(&self, id: impl AsRef<str>) -> bool {
        self.0.abstracts.contains(id.as_ref())
    }

    /// The definitions that are not abstract, sorted by id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Definition> {
        let mut definitions: Vec<&Definition> = self.0.definitions.values().collect();
        definitions.sort_unstable_by_key(|definition| definition.id());
        definitions.into_iter()
    }

    /// The number of definitions that are not abstract.
    pub fn len(&self) -> usize {
        self.0.definitions.len()
    }

    /// Whether it has no definition that is not abstract.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Of two definitions with one id, the later is kept. Aliases and translations belong to a catalog and not to its
/// definitions, so the result has none.
impl FromIterator<Definition> for Catalog {
    fn from_iter<I: IntoIterator<Item = Definition>>(definitions: I) -> Catalog {
        let definitions =
            definitions.into_iter().map(|definition| (definition.id().clone(), definition));
        Catalog(Arc::new(Inner { definitions: definitions.collect(), ..Inner::default() }))
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog").field("len", &self.len()).finish_non_exhaustive()
    }
}

fn fragment_types(registry: &Registry) -> Vec<FragmentType<'static>> {
    registry.types().filter(|info| info.role == Role::Fragment).map(FragmentType::of).collect()
}
