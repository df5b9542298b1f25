//! The strings that have a syntax. Each is one row of a table, which every language works from.

use super::numbers::range_pattern;
use crate::spelling::integer_from_text;

/// PostgreSQL's `jsonb` refuses NUL.
pub const NO_NUL_PATTERN: &str = r"^[^\x00]*$";

/// All that is known of one kind of string.
pub struct TextRule {
    /// The name of its Rust type, and after `item.` of its definition in a schema.
    pub name: &'static str,
    /// The module of its Rust type.
    pub rust_module: &'static str,
    /// Completes "expected ..".
    pub expected: &'static str,
    /// A few words of Markdown, for the reference page.
    pub summary: &'static str,
    /// The rule, from `^` to `$`, in the syntax that JavaScript, Python, .NET and Rust share.
    pub pattern: fn() -> String,
    /// The same rule as code, so that a game links no regex engine.
    pub admits: fn(&str) -> bool,
    /// What it is in a language that has more types than strings.
    pub native: Native,
    /// Whether it can be the key of a map.
    pub is_key: bool,
    /// A valid value for each number. That for 0 is the one that people are shown.
    pub sample: fn(usize) -> String,
}

/// The type of a [`Text`] in C# and SQL, which also decides how two of them compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Native {
    /// A string.
    String,
    /// A string that compares without regard to ASCII case.
    Tag,
    /// A signed 64-bit integer.
    Integer,
    /// 128 bits.
    Guid,
}

macro_rules! table {
    ($($(#[$docs:meta])* $name:ident { $($row:tt)* })*) => {
        /// A string with a syntax of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Text {
            $($(#[$docs])* $name,)*
        }

        impl Text {
            /// Every kind.
            pub const ALL: &[Text] = &[$(Text::$name),*];

            /// Its row of the table.
            #[inline]
            pub const fn rule(self) -> &'static TextRule {
                match self {
                    $(Text::$name => &TextRule { name: stringify!($name), $($row)* },)*
                }
            }
        }
    };
}

table! {
    /// A dotted name.
    Tag {
        rust_module: "item_core",
        expected: "a tag such as \"A.B\", with no empty segment, space, quote or comma",
        summary: "tag, such as `\"A.B\"`",
        pattern: || r#"^[^\x00-\x20.,"']+(\.[^\x00-\x20.,"']+)*$"#.to_owned(),
        admits: is_tag,
        native: Native::Tag,
        is_key: true,
        sample: |number| numbered("Sample.Tag", number),
    }
    /// An item's identity.
    Handle {
        rust_module: "item_core",
        expected: "a handle: a decimal string below 2^63, such as \"42\"",
        summary: "handle, such as `\"42\"`",
        pattern: || format!("^{}$", range_pattern(&(0..=i64::MAX.into()))),
        admits: |text| integer_from_text(text).is_some_and(|n| (0..=i64::MAX.into()).contains(&n)),
        native: Native::Integer,
        is_key: true,
        sample: |number| (number + 1).to_string(),
    }
    /// The id of a definition.
    DefinitionId {
        rust_module: "item_core",
        expected: "a definition id: a string, not empty, with no control character",
        summary: "definition id",
        pattern: || r"^[^\x00-\x1F]+$".to_owned(),
        admits: |text| !text.is_empty() && text.bytes().all(|byte| byte >= b' '),
        native: Native::String,
        is_key: true,
        sample: |number| numbered("sample_item", number),
    }
    /// Unreal's `FSoftObjectPath`.
    SoftObjectPath {
        rust_module: "item_core::unreal",
        expected: "an object path, or \"None\"",
        summary: "object path, or `\"None\"`",
        pattern: || r"^[^\x00]+$".to_owned(),
        admits: |text| !text.is_empty() && !has_nul(text),
        native: Native::String,
        is_key: false,
        sample: |number| numbered("/Game/Sample.Sample", number),
    }
    /// Unreal's `FGuid`.
    Guid {
        rust_module: "item_core::unreal",
        expected: "32 upper-case hex digits",
        summary: "string of 32 upper-case hex digits",
        pattern: || "^[0-9A-F]{32}$".to_owned(),
        admits: |text| text.len() == 32 && text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'A'..=b'F')),
        native: Native::Guid,
        is_key: false,
        sample: |number| format!("{:032X}", number + 1),
    }
}

impl Text {
    /// See [`TextRule::name`].
    pub fn name(self) -> &'static str {
        self.rule().name
    }

    /// See [`TextRule::expected`].
    #[inline]
    pub fn expected(self) -> &'static str {
        self.rule().expected
    }

    /// Whether `text` keeps the rule.
    #[inline]
    pub fn admits(self, text: &str) -> bool {
        (self.rule().admits)(text)
    }

    /// See [`TextRule::native`].
    pub fn native(self) -> Native {
        self.rule().native
    }
}

fn numbered(stem: &str, number: usize) -> String {
    if number == 0 { stem.to_owned() } else { format!("{stem}{number}") }
}

/// Whether `text` holds the one character that no string may.
#[inline]
pub fn has_nul(text: &str) -> bool {
    memchr::memchr(0, text.as_bytes()).is_some()
}

#[inline]
fn is_tag(text: &str) -> bool {
    const DOT: u8 = 1;
    const FORBIDDEN: u8 = 2;
    const CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], 0);
        while byte < 128 {
            classes[byte as usize] = match byte {
                b'.' => DOT,
                0..=b' ' | b',' | b'"' | b'\'' => FORBIDDEN,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    // A dot is invalid only after a dot. The start and the end of the text count as dots.
    let (mut previous, mut invalid) = (DOT, 0);
    for byte in text.bytes() {
        let class = CLASSES[usize::from(byte)];
        invalid |= class & (previous | FORBIDDEN);
        previous = class;
    }
    invalid | previous == 0
}
