//! The strings that Unreal writes or imports in another way than the contract has them.

use crate::spelling::{exported_tag, is_uuid};
use crate::time::{parse_instant, print_instant};

/// The other spellings of one kind of string.
pub struct UnrealSpellings {
    /// For generated readers: a pattern from `^` to `$`, and what a match is replaced with. A
    /// replacement that starts with `\U` is put in upper case.
    pub rewrites: &'static [(&'static str, &'static str)],
    /// The same as code, so that a game links no regex engine.
    pub read: fn(&str) -> Option<String>,
}

/// The key of a `TMap<FGameplayTag, T>` is the struct's exported text.
pub(super) const TAG: UnrealSpellings = UnrealSpellings {
    rewrites: &[
        (r#"^\([Tt][Aa][Gg][Nn][Aa][Mm][Ee]="([^"]+)"\)$"#, "$1"),
        (r#"^\(([Tt][Aa][Gg][Nn][Aa][Mm][Ee]="")?\)$"#, "None"),
    ],
    read: |text| match exported_tag(text).or((text == "()").then_some(""))? {
        "" => Some("None".to_owned()),
        name => Some(name.to_owned()),
    },
};

/// `FGuid::Parse` takes either case, with or without hyphens.
pub(super) const GUID: UnrealSpellings = UnrealSpellings {
    rewrites: &[
        ("^([0-9A-Fa-f]{32})$", r"\U$1"),
        (
            "^([0-9A-Fa-f]{8})-([0-9A-Fa-f]{4})-([0-9A-Fa-f]{4})-([0-9A-Fa-f]{4})-([0-9A-Fa-f]{12})$",
            r"\U$1$2$3$4$5",
        ),
    ],
    read: |text| {
        let upper = text.to_ascii_uppercase();
        Some(if is_uuid(text) { upper.replace('-', "") } else { upper })
    },
};

/// An `FDateTime` is exported as `2026.01.31-12.00.00`. It has no zone, and is taken for UTC.
pub(super) const INSTANT: UnrealSpellings = UnrealSpellings {
    rewrites: &[(
        r"^([0-9]{4})\.([0-9]{2})\.([0-9]{2})-([0-9]{2})\.([0-9]{2})\.([0-9]{2})$",
        "$1-$2-$3T$4:$5:$6Z",
    )],
    read: |text| {
        let marks = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        let (date, time) = text.split_once('-').filter(|_| marks.eq(*b"0000.00.00-00.00.00"))?;
        let instant = format!("{}T{}Z", date.replace('.', "-"), time.replace('.', ":"));
        print_instant(parse_instant(&instant)?)
    },
};
