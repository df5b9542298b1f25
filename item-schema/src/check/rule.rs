//! The rules of the check, with their stable names.

use crate::finding::{Finding, Kind};

macro_rules! rules {
    (breaking: $($breaking:ident $breaking_name:literal,)* ; warnings: $($warning:ident $warning_name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Rule {
            $($breaking,)*
            $($warning,)*
        }

        impl Rule {
            /// The stable name, and whether the rule is a breaking one.
            fn describe(self) -> (&'static str, bool) {
                match self {
                    $(Rule::$breaking => ($breaking_name, true),)*
                    $(Rule::$warning => ($warning_name, false),)*
                }
            }
        }
    };
}

rules! {
    breaking:
    KeyRequired "key-required",
    KeyRemoved "key-removed",
    KeyRenamed "key-renamed",
    TypeChanged "type-changed",
    RangeNarrowed "range-narrowed",
    LengthNarrowed "length-narrowed",
    PatternChanged "pattern-changed",
    VariantRemoved "variant-removed",
    VariantRenumbered "variant-renumbered",
    DefaultChanged "default-changed",
    SetRepeats "set-repeats",
    ForeignChanged "foreign-changed",
    UnitChanged "unit-changed",
    UnitDropped "unit-dropped",
    SpellingLost "spelling-lost",
    StepMisses "step-misses",
    StepStuck "step-stuck",
    StepValue "step-value",
    MigrationMissing "migration-missing",
    MigrationEdited "migration-edited",
    VersionEdited "version-edited",
    VersionDeleted "version-deleted",
    TypeRemoved "type-removed",
    NameReused "name-reused",
    NameMoved "name-moved",
    SplitTarget "split-target",
    MatchingUnstated "matching-unstated",
    HookFails "hook-fails",
    ClientBroken "client-broken",
    ;
    warnings:
    MatchingDiffers "matching-differs",
    HookUnproved "hook-unproved",
    HookRefuses "hook-refuses",
    VariantAdded "variant-added",
    RangeWidened "range-widened",
    LengthWidened "length-widened",
    TypeWidened "type-widened",
    VersionAdded "version-added",
    TypeAdded "type-added",
    TypeRetired "type-retired",
    NameFreed "name-freed",
    HiddenFromClient "hidden-from-client",
    SecretShown "secret-shown",
    BundleStale "bundle-stale",
}

impl Rule {
    /// A finding about the module or fragment `name` as a whole.
    pub(super) fn finding(self, name: &str, message: impl Into<String>) -> Finding {
        let (rule, is_breaking) = self.describe();
        let finding = Finding::new(Kind::Change { needs_steps: false }, rule, message);
        Finding { is_breaking, module: Some(name.to_owned()), ..finding }
    }
}
