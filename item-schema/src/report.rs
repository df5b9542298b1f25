//! What the check finds.

use std::fmt;

use item_model::{Migration, Operation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    KeyRequired,
    KeyRemoved,
    KeyRenamed,
    TypeChanged,
    RangeNarrowed,
    LengthNarrowed,
    PatternChanged,
    VariantRemoved,
    VariantRenumbered,
    DefaultChanged,
    SetRepeats,
    ForeignChanged,
    StepMisses,
    StepStuck,
    StepValue,
    MigrationMissing,
    MigrationEdited,
    VersionEdited,
    VersionDeleted,
    TypeRemoved,
    NameReused,
    NameMoved,
    SplitTarget,
    MatchingUnstated,
    HookFails,
    HookUnproved,
    HookRefuses,
    VariantAdded,
    RangeWidened,
    LengthWidened,
    TypeWidened,
    VersionAdded,
    TypeAdded,
    TypeRetired,
    NameFreed,
    MatchingDiffers,
    BundleStale,
}

impl Rule {
    /// The stable name, and whether the rule is a breaking one.
    fn describe(self) -> (&'static str, bool) {
        match self {
            Rule::KeyRequired => ("key-required", true),
            Rule::KeyRemoved => ("key-removed", true),
            Rule::KeyRenamed => ("key-renamed", true),
            Rule::TypeChanged => ("type-changed", true),
            Rule::RangeNarrowed => ("range-narrowed", true),
            Rule::LengthNarrowed => ("length-narrowed", true),
            Rule::PatternChanged => ("pattern-changed", true),
            Rule::VariantRemoved => ("variant-removed", true),
            Rule::VariantRenumbered => ("variant-renumbered", true),
            Rule::DefaultChanged => ("default-changed", true),
            Rule::SetRepeats => ("set-repeats", true),
            Rule::ForeignChanged => ("foreign-changed", true),
            Rule::StepMisses => ("step-misses", true),
            Rule::StepStuck => ("step-stuck", true),
            Rule::StepValue => ("step-value", true),
            Rule::MigrationMissing => ("migration-missing", true),
            Rule::MigrationEdited => ("migration-edited", true),
            Rule::VersionEdited => ("version-edited", true),
            Rule::VersionDeleted => ("version-deleted", true),
            Rule::TypeRemoved => ("type-removed", true),
            Rule::NameReused => ("name-reused", true),
            Rule::NameMoved => ("name-moved", true),
            Rule::SplitTarget => ("split-target", true),
            Rule::MatchingUnstated => ("matching-unstated", true),
            Rule::MatchingDiffers => ("matching-differs", false),
            Rule::HookFails => ("hook-fails", true),
            Rule::HookUnproved => ("hook-unproved", false),
            Rule::HookRefuses => ("hook-refuses", false),
            Rule::VariantAdded => ("variant-added", false),
            Rule::RangeWidened => ("range-widened", false),
            Rule::LengthWidened => ("length-widened", false),
            Rule::TypeWidened => ("type-widened", false),
            Rule::VersionAdded => ("version-added", false),
            Rule::TypeAdded => ("type-added", false),
            Rule::TypeRetired => ("type-retired", false),
            Rule::NameFreed => ("name-freed", false),
            Rule::BundleStale => ("bundle-stale", false),
        }
    }
}

/// One change between two contracts that breaks old saves, or that deserves a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub(crate) rule: Rule,
    pub(crate) name: String,
    pub(crate) path: String,
    pub(crate) message: String,
    pub(crate) proof: Option<String>,
    pub(crate) fix: Option<Fix>,
}

/// A migration to declare, in both its forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    pub attribute: String,
    file_name: String,
    file: String,
    /// The paths whose values it drops.
    deleted: Vec<String>,
}

impl Fix {
    /// `options` go before `migrate` in the attribute.
    pub(crate) fn new(options: &str, migration: &Migration) -> Fix {
        let steps: String =
            migration.steps.iter().map(|step| format!(", {}", step.to_rust())).collect();
        let deleted = migration.operations().filter_map(|operation| match operation {
            Operation::Move { from, to: None } => Some(from.to_string()),
            _ => None,
        });
        Fix {
            attribute: format!("#[item({options}migrate(to = {}{steps}))]", migration.to),
            file_name: format!("v{}.migration.json", migration.to),
            file: migration.to_json().to_string(),
            deleted: deleted.collect(),
        }
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n  fix: {}\n  or as {}: {}", self.attribute, self.file_name, self.file)?;
        if !self.deleted.is_empty() {
            write!(f, "\n  this fix deletes what players have in: {}", self.deleted.join(", "))?;
        }
        Ok(())
    }
}

impl Change {
    pub(crate) fn new(rule: Rule, name: &str, message: impl Into<String>) -> Change {
        Change {
            rule,
            name: name.to_owned(),
            path: String::new(),
            message: message.into(),
            proof: None,
            fix: None,
        }
    }

    /// A stable name for the kind of change, such as `key-removed`.
    pub fn rule(&self) -> &'static str {
        self.rule.describe().0
    }

    /// Whether an old save could fail to load or lose a value, or a generated name would move. If not,
    /// this is a warning.
    pub fn is_breaking(&self) -> bool {
        self.rule.describe().1
    }

    /// The name of the module or fragment, or for a stale bundle its file.
    pub fn module(&self) -> &str {
        &self.name
    }

    /// The place in it, such as `echoMods[].tier`. Empty for the type as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What changed, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A list that was valid before, and is not valid after, once it has been migrated. For
    /// `version-added`, one that cannot go down to the released version.
    pub fn proof(&self) -> Option<&str> {
        self.proof.as_deref()
    }

    /// The attribute to put on the type. It fixes all of that version's findings at once.
    pub fn fix(&self) -> Option<&str> {
        self.fix.as_ref().map(|fix| &*fix.attribute)
    }

    /// The same fix, as the JSON of the migration file.
    pub fn fix_json(&self) -> Option<&str> {
        self.fix.as_ref().map(|fix| &*fix.file)
    }

    /// Whether the fix has a step that deletes stored values.
    pub fn fix_deletes_data(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| !fix.deleted.is_empty())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_breaking() { "breaking" } else { "warning" };
        write!(f, "{severity}[{}] {}: ", self.rule(), self.name)?;
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)?;
        self.proof.iter().try_for_each(|proof| write!(f, "\n  proof: {proof}"))?;
        self.fix.iter().try_for_each(|fix| write!(f, "{fix}"))
    }
}

/// The outcome of [`Contract::check`](crate::Contract::check).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Report {
    pub(crate) changes: Vec<Change>,
}

impl Report {
    /// Whether any change is breaking.
    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(Change::is_breaking)
    }

    /// The breaking changes and the warnings, type by type.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))
    }
}
