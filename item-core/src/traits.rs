//! The three traits. Each comes only from its derive.

use std::fmt::Debug;

use item_model::Role;

use crate::codec::FieldType;
use crate::type_info::{Declaration, Declared, TypeInfo};

/// A type that can be a field of a module or fragment.
///
/// Derive it with [`ItemData`](macro@crate::ItemData). It cannot be implemented by hand; another
/// crate's type goes in a field marked `#[item(via = ..)]` or `#[item(foreign)]`.
///
/// ```
/// use item_core::ItemData;
///
/// #[derive(Clone, Debug, PartialEq, ItemData)]
/// enum Rune {
///     Blank,
///     Heal(#[item(max = 500)] u32),
/// }
///
/// assert_eq!(serde_json::to_string(&[Rune::Blank, Rune::Heal(20)])?, r#"["Blank",{"Heal":20}]"#);
/// assert!(serde_json::from_str::<Rune>(r#"{"Heal":501}"#).is_err());
/// # Ok::<(), serde_json::Error>(())
/// ```
pub trait ItemData: FieldType {}

impl<T: FieldType> ItemData for T {}

/// What one item has become: mutable, and saved with the item.
///
/// Derive it with [`StateModule`](macro@crate::StateModule).
///
/// ```
/// use item_core::StateModule;
///
/// #[derive(Clone, Debug, PartialEq, StateModule)]
/// #[item(name = "Kills", version = 2, migrate(to = 2, rename("count", "total")))]
/// struct KillCounter {
///     total: u32,
/// }
///
/// assert_eq!((KillCounter::NAME, KillCounter::VERSION), ("Kills", 2));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state module",
    note = "add `#[derive(StateModule)]` to it; a fragment is read from the item's `definition()`"
)]
pub trait StateModule: ItemData + Declared + Clone + Debug + PartialEq + Send + Sync {
    /// The `StructName` in JSON, and the name in schemas.
    const NAME: &'static str;
    /// The newest `schemaVersion`, which this build writes unless the type has `write`.
    const VERSION: u8;
}

/// What an item is: immutable, and shared through its [`Definition`](crate::Definition).
///
/// Derive it with [`Fragment`](macro@crate::Fragment).
///
/// ```
/// use item_core::{Fragment, Fragments};
///
/// #[derive(Clone, Debug, PartialEq, Fragment)]
/// struct Nourishing {
///     health: u16,
/// }
///
/// let fragments = Fragments::from_json(r#"[{"StructName": "Nourishing", "Data": {"health": 5}}]"#)?;
/// assert_eq!(fragments.nourishing(), Some(&Nourishing { health: 5 }));
/// # Ok::<(), item_core::LoadError>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a fragment",
    note = "add `#[derive(Fragment)]` to it; a state module is read from the item itself"
)]
pub trait Fragment: ItemData + Declared + Clone + Debug + PartialEq + Send + Sync {
    /// The `StructName` in JSON, and the name in schemas.
    const NAME: &'static str;
    /// The `schemaVersion` that this build writes.
    const VERSION: u8;
}

impl TypeInfo {
    #[doc(hidden)]
    pub const fn module<T: StateModule>(declaration: Declaration) -> TypeInfo {
        TypeInfo::new::<T>(T::NAME, T::VERSION, Role::Module, declaration)
    }

    #[doc(hidden)]
    pub const fn fragment<T: Fragment>(declaration: Declaration) -> TypeInfo {
        TypeInfo::new::<T>(T::NAME, T::VERSION, Role::Fragment, declaration)
    }
}
