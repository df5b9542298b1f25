use std::fmt;
use std::sync::{Arc, OnceLock};

use item_model::{Json, LINK_HINT, excerpt};

use crate::Mismatch;

/// An entry that this build could not read.
///
/// It is invisible to `get`, and is written back as it came: skipping it would erase a player's
/// state at the next save. Two are equal if their JSON is.
///
/// ```
/// use item_core::{HoldReason, StateModules};
///
/// let json = r#"[{"StructName":"FromNextPatch","Data":{"schemaVersion":1}}]"#;
/// let modules = StateModules::from_json(json)?;
/// assert_eq!(modules.held().next().unwrap().reason(), &HoldReason::Unknown);
/// assert_eq!(modules.to_json()?, json);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, thiserror::Error)]
pub struct Held(Arc<Inner>);

struct Inner {
    name: Option<String>,
    json: Box<str>,
    reason: HoldReason,
    /// The newest name of its type, if that is known, and then the names of the modules that it could split off.
    stands_for: Vec<String>,
    identity: OnceLock<String>,
}

impl Held {
    pub(crate) fn new(
        name: Option<String>,
        json: &str,
        reason: HoldReason,
        stands_for: Vec<String>,
    ) -> Held {
        Held(Arc::new(Inner {
            name,
            json: json.into(),
            reason,
            stands_for,
            identity: OnceLock::new(),
        }))
    }

    pub(crate) fn stands_for(&self) -> &[String] {
        &self.0.stands_for
    }

    /// The entry's `StructName`, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// Why it could not be read.
    pub fn reason(&self) -> &HoldReason {
        &self.0.reason
    }

    /// The whole entry, exactly as it came.
    pub fn json(&self) -> &str {
        &self.0.json
    }

    /// A text that is equal for two entries exactly when they are equal.
    pub(crate) fn identity(&self) -> &str {
        self.0.identity.get_or_init(|| match Json::parse(self.json()) {
            Ok(json) => json.identity(),
            Err(_) => format!("unparsed {}", self.json()),
        })
    }
}

impl PartialEq for Held {
    fn eq(&self, other: &Held) -> bool {
        self.json() == other.json() || self.identity() == other.identity()
    }
}

impl Eq for Held {}

/// `{}` quotes nothing of the entry's data, since the text of an error may reach a player. `{:#}` says
/// what is wrong in a malformed entry, for a log.
impl fmt::Display for Held {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => write!(f, "the entry {} is held: ", excerpt(&name.into()))?,
            None => f.write_str("an entry without a name is held: ")?,
        }
        match self.reason() {
            HoldReason::Malformed(_) if !f.alternate() => f.write_str("malformed"),
            reason => write!(f, "{reason}"),
        }
    }
}

impl fmt::Debug for Held {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut held = f.debug_struct("Held");
        held.field("name", &self.name()).field("reason", self.reason()).finish_non_exhaustive()
    }
}

/// A value was not added, because another entry has its name. The value is handed back.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct AddError<T> {
    value: T,
    name: &'static str,
    held: Option<Held>,
}

impl<T> AddError<T> {
    pub(crate) fn new(value: T, name: &'static str, held: Option<Held>) -> AddError<T> {
        AddError { value, name, held }
    }

    /// The value that was not added.
    pub fn into_value(self) -> T {
        self.value
    }

    /// The held entry that has the name. `None` if the name belongs to a value of another Rust type.
    pub fn held(&self) -> Option<&Held> {
        self.held.as_ref()
    }
}

impl<T> fmt::Display for AddError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.held {
            Some(held) => write!(f, "cannot add {}, since {held}", self.name),
            None => write!(f, "cannot add {}, since another type of that name is there", self.name),
        }
    }
}

/// Why an entry is [`Held`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HoldReason {
    /// No type of that name is registered.
    Unknown,
    /// A newer build wrote it.
    #[non_exhaustive]
    Newer {
        /// The entry's `schemaVersion`.
        version: u32,
        /// The newest version that this build knows.
        supported: u8,
    },
    /// Something inside it is wrong.
    Malformed(Mismatch),
    /// An earlier entry, readable or not, has the same name.
    Duplicate,
    /// It is under an old name or unsplit, and another entry has the same module with another value.
    #[non_exhaustive]
    Clash {
        /// The name of that module.
        module: String,
    },
    /// Its type is [gone for good](crate::retire), so it means nothing any more.
    Retired,
}

impl fmt::Display for HoldReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            HoldReason::Unknown => write!(f, "unknown: no such type is registered ({LINK_HINT})"),
            HoldReason::Newer { version, supported } => {
                write!(f, "newer: it is at version {version}, and this build at {supported}")
            }
            HoldReason::Malformed(mismatch) => write!(f, "malformed: {mismatch}"),
            HoldReason::Retired => f.write_str("retired: its type is gone for good"),
            HoldReason::Duplicate => f.write_str("duplicate: an earlier entry has that name"),
            HoldReason::Clash { module } => {
                write!(f, "clash: another entry has a different {module}")
            }
        }
    }
}
