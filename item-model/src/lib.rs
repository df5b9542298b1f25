//! The meaning of a contract, independent of derives, registries and files.
//!
//! The game (`item-core`), its derives and the tools (`item-schema`) all work on this one model, and
//! that is why they agree. It is not a public interface, so they pin its exact version.
//!
//! | to | use |
//! |---|---|
//! | hold JSON without losing a digit or the order of keys | [`Json`] |
//! | describe a type, with its constraints | [`Layout`], [`Shape`], [`Text`], [`Pattern`] |
//! | read that from a JSON Schema | [`read_schema`] |
//! | validate a value, and bring it to canonical spelling | [`Layout::normalize`] |
//! | parse and print a declared step | [`Step`], [`STEP_FORMS`] |
//! | lower steps to the primitives that every runtime runs | [`Operation`], [`resolve_in_contract`], [`resolve_in_game`] |
//! | migrate and normalize one value, or a whole list | [`Upgrade`], [`upgrade_list`] |
//! | take it back to an older version | [`Downgrade`], [`downgrade_list`] |
//!
//! ```
//! use item_model::{Json, Step};
//!
//! let step = Step::from_json(&Json::parse(r#"{"op": "rename", "from": "hp", "to": "health.now"}"#)?)?;
//! let mut data = Json::parse(r#"{"HP": 7}"#)?;
//! step.apply(&mut data).map_err(|problem| problem.to_string())?;
//! assert_eq!(data.to_string(), r#"{"health":{"now":7}}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accessors;
mod defaults;
mod downgrade;
mod envelope;
mod error;
mod format;
mod json;
mod lineage;
mod list;
mod millionths;
mod mixed;
mod names;
mod normalize;
mod order;
mod pattern;
mod plan;
mod problem;
mod reader;
mod shape;
mod source;
mod spelling;
mod step;
mod suggest;
mod texts;
pub mod time;
mod unknown_keys;
mod upgrade;

pub use self::accessors::{can_name_accessor, is_taken_accessor, taken_accessors};
pub use self::downgrade::{
    DIFFERS, Downgrade, Fate, Join, Listed, NEWER_KEY, Narrowed, RIVAL, downgrade_list,
};
pub use self::envelope::{Envelope, take_version};
pub use self::error::{LoadError, RegistryError, message_of};
pub use self::format::*;
pub use self::json::*;
pub use self::lineage::{Find, Lineage};
pub use self::list::{decode, split};
pub use self::millionths::Millionths;
pub use self::mixed::StrayKeys;
pub use self::names::{Scope, error_in_name, errors_in_keys, pascal_case, snake_case};
pub use self::order::{Folded, Order};
pub use self::pattern::Pattern;
pub use self::plan::*;
pub use self::problem::{Problem, ProblemKind, Problems, within_data};
pub use self::reader::{
    Adjustment, Difference, SchemaError, Source, import_schema, read_schema, read_steps,
    referenced_files, unconfirmed_step,
};
pub use self::shape::*;
pub use self::source::{
    Excerpt, Excerpter, NotText, ceil_boundary, decode_text, floor_boundary, has_extension,
};
pub use self::spelling::{integer_from_text, spells_variant};
pub use self::step::*;
pub use self::suggest::nearest;
pub use self::texts::{error_in_language, fallbacks, language_key};
pub use self::unknown_keys::{carry_unknown_keys, is_carry_ambiguous, plausible_pairings};
pub use self::upgrade::{Destination, Outcome, Unread, Upgrade, Upgraded, upgrade_list};
