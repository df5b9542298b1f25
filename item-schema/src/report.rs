//! What the check finds.

use std::fmt;
use std::sync::Arc;

use item_model::{Json, Operation, PLACEHOLDER, Step};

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
    UnitChanged,
    UnitDropped,
    SpellingLost,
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
            Rule::UnitChanged => ("unit-changed", true),
            Rule::UnitDropped => ("unit-dropped", true),
            Rule::SpellingLost => ("spelling-lost", true),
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
    pub(crate) fix: Option<Arc<Fix>>,
    /// Whether other steps in a migration that the contract has would resolve it.
    pub(crate) needs_steps: bool,
}

/// A migration to declare, in both its forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    pub attribute: String,
    file_name: String,
    file: String,
    /// The paths whose values it drops.
    deleted: Vec<String>,
    /// One for each placeholder.
    pub questions: Vec<String>,
}

/// A step of a fix.
#[derive(Clone, Debug)]
pub(crate) struct Remedy {
    pub step: Step,
    pub question: Option<Question>,
}

/// An argument of a step that only a person can know. What the step has there means nothing.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    /// The argument's key in a migration file.
    pub key: &'static str,
    /// What can be written there.
    pub choices: String,
}

impl From<Step> for Remedy {
    fn from(step: Step) -> Remedy {
        Remedy { step, question: None }
    }
}

impl Remedy {
    pub(crate) fn asking(step: Step, key: &'static str, choices: impl Into<String>) -> Remedy {
        Remedy { step, question: Some(Question { key, choices: choices.into() }) }
    }
}

impl Fix {
    /// `options` go before `migrate` in the attribute.
    pub(crate) fn new(
        options: &str,
        to: u8,
        remedies: impl IntoIterator<Item = Remedy>,
    ) -> Arc<Fix> {
        let (mut attribute, mut steps) = (format!("#[item({options}migrate(to = {to}"), Vec::new());
        let (mut deleted, mut questions) = (Vec::new(), Vec::new());
        for Remedy { step, question } in remedies {
            let (rust, json) = match &question {
                Some(question) => step.with_placeholder(question.key),
                None => (step.to_rust(), step.to_json()),
            };
            questions
                .extend(question.map(|one| format!("in {rust}, {PLACEHOLDER} is {}", one.choices)));
            if let [Operation::Move { from, to: None }] = step.operations() {
                deleted.push(from.to_string());
            }
            attribute += &format!(", {rust}");
            steps.push(json);
        }
        Arc::new(Fix {
            attribute: attribute + "))]",
            file_name: format!("v{to}.migration.json"),
            file: Json::object([("steps", Json::Array(steps))]).to_string(),
            deleted,
            questions,
        })
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n  fix: {}\n  or as {}: {}", self.attribute, self.file_name, self.file)?;
        self.questions.iter().try_for_each(|question| write!(f, "\n  {question}"))?;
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
            needs_steps: false,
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

    /// The attribute to put on the type. It fixes all of that version's findings at once, but does not
    /// compile while it has a `TODO`: see [`fix_questions`](Change::fix_questions).
    pub fn fix(&self) -> Option<&str> {
        self.fix.as_ref().map(|fix| &*fix.attribute)
    }

    /// The same fix, as the JSON of the migration file.
    pub fn fix_json(&self) -> Option<&str> {
        self.fix.as_ref().map(|fix| &*fix.file)
    }

    /// What to write for each `TODO` in the fix, in order. The check leaves one where it would have to guess.
    pub fn fix_questions(&self) -> &[String] {
        self.fix.as_ref().map_or(&[], |fix| &fix.questions)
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

/// The text of each change. A fix that several in a row share comes once, after the last of them.
pub fn paragraphs(changes: &[Change]) -> impl Iterator<Item = String> {
    changes.iter().enumerate().map(|(index, change)| match changes.get(index + 1) {
        Some(next) if (&next.name, &next.fix) == (&change.name, &change.fix) => {
            Change { fix: None, ..change.clone() }.to_string()
        }
        _ => change.to_string(),
    })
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
        paragraphs(&self.changes).try_for_each(|text| writeln!(f, "{text}"))
    }
}
