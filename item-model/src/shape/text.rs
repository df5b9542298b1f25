//! The strings that have a syntax. Each is one row of a table, which every language works from.

use std::ops::RangeInclusive;

use super::numbers::range_pattern;
use super::unreal_spellings::{self, UnrealSpellings};
use crate::json::in_any_word;
use crate::spelling::{integer_from_text, is_uuid};
use crate::time::{self, NANOS};

/// PostgreSQL's `jsonb` refuses NUL.
pub const NO_NUL_PATTERN: &str = r"^[^\x00]*$";

type Respell = fn(&str) -> Option<String>;

/// All that is known of one kind of string.
pub struct TextRule {
    /// The name of its definition in a schema, without the `item.` prefix.
    pub name: &'static str,
    /// The module and the name of its Rust type.
    pub rust: (&'static str, &'static str),
    /// Completes "expected ..".
    pub expected: &'static str,
    /// A few words of Markdown, for the reference page.
    pub summary: &'static str,
    /// The rule, from `^` to `$`, in the syntax that JavaScript, Python, .NET and Rust share.
    pub pattern: fn() -> String,
    /// What a string that fits the pattern must not start with, in the same syntax.
    pub except: Option<&'static str>,
    /// Gives the canonical spelling, for a kind that has several valid ones. It gives `None` for an invalid text.
    pub canonical: Option<Respell>,
    /// The spellings of Unreal and of backends' libraries, which are not valid but still load.
    pub unreal: Option<UnrealSpellings>,
    /// The JSON Schema `format` that an import reads as this kind.
    pub format: Option<&'static str>,
    /// The same rule as code, so that a game links no regex engine.
    pub admits: fn(&str) -> bool,
    /// Its type in a language that has more types than strings.
    pub native: Native,
    /// Whether it can be the key of a map.
    pub is_key: bool,
    /// Makes a different valid value from each number. Messages and docs show the value for 0.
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
    /// 128 bits, as Unreal writes them.
    Guid,
    /// 128 bits, with hyphens.
    Uuid,
    /// A point in time.
    Instant,
    /// A day of the calendar.
    Date,
    /// A length of time.
    Duration,
    /// A length of time with a sign, as Unreal writes it.
    Timespan,
}

/// The defaults of a row.
const PLAIN: TextRule = TextRule {
    name: "",
    rust: ("", ""),
    expected: "",
    summary: "",
    pattern: String::new,
    except: None,
    canonical: None,
    unreal: None,
    format: None,
    admits: |_| false,
    native: Native::String,
    is_key: false,
    sample: |_| String::new(),
};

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
                    $(Text::$name => &TextRule { name: stringify!($name), $($row)* ..PLAIN },)*
                }
            }
        }
    };
}

table! {
    /// A dotted name.
    Tag {
        rust: ("item_core", "Tag"),
        expected: "a tag such as \"A.B\", with no empty segment, space, quote or comma",
        summary: "tag, such as `\"A.B\"`",
        pattern: || r#"^[^\x00-\x20.,"']+(\.[^\x00-\x20.,"']+)*$"#.to_owned(),
        unreal: Some(unreal_spellings::TAG),
        admits: is_tag,
        native: Native::Tag,
        is_key: true,
        sample: |number| numbered("Sample.Tag", number),
    }
    /// An item's identity.
    Handle {
        rust: ("item_core", "Handle"),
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
        rust: ("item_core", "DefinitionId"),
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
        rust: ("item_core::unreal", "SoftObjectPath"),
        expected: "an object path, or \"None\"",
        summary: "object path, or `\"None\"`",
        pattern: || r"^[^\x00]+$".to_owned(),
        admits: |text| !text.is_empty() && !has_nul(text),
        native: Native::String,
        is_key: true,
        sample: |number| numbered("/Game/Sample.Sample", number),
    }
    /// Unreal's `FGuid`.
    Guid {
        rust: ("item_core::unreal", "Guid"),
        expected: "32 upper-case hex digits",
        summary: "string of 32 upper-case hex digits",
        pattern: || "^[0-9A-F]{32}$".to_owned(),
        admits: |text| text.len() == 32 && text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'A'..=b'F')),
        unreal: Some(unreal_spellings::GUID),
        native: Native::Guid,
        is_key: true,
        sample: |number| format!("{:032X}", number + 1),
    }
    /// Unreal's `FName`.
    Name {
        rust: ("item_core::unreal", "Name"),
        expected: "a name that is not empty, or \"None\"",
        summary: "name, or `\"None\"`",
        pattern: || r"^[^\x00]+$".to_owned(),
        admits: |text| !text.is_empty() && !has_nul(text),
        native: Native::Tag,
        is_key: true,
        sample: |number| numbered("Sample", number),
    }
    /// Unreal's `FText`.
    Text {
        rust: ("item_core::unreal", "Text"),
        expected: "a text without NUL",
        summary: "text for players",
        pattern: || NO_NUL_PATTERN.to_owned(),
        admits: |text| !has_nul(text),
        sample: |number| numbered("Sample text", number),
    }
    /// Unreal's `FPrimaryAssetId`.
    PrimaryAssetId {
        rust: ("item_core::unreal", "PrimaryAssetId"),
        expected: "an asset id such as \"Weapon:Sword\", or \"\"",
        summary: "asset id, such as `\"Weapon:Sword\"`",
        pattern: || r"^([^\x00\n:]+:[^\x00\n]+)?$".to_owned(),
        admits: is_asset_id,
        native: Native::Tag,
        is_key: true,
        sample: |number| numbered("Item:Sample", number),
    }
    /// Unreal's `FTimespan`. The engine imports no other spelling.
    Timespan {
        rust: ("item_core::unreal", "Timespan"),
        expected: "a timespan such as \"+00000001.02:30:00.000000000\", in whole ticks and under ten million days",
        summary: "timespan, such as `\"+00000001.02:30:00.000000000\"`",
        pattern: || time::TIMESPAN_PATTERN.to_owned(),
        except: Some("-[0.:]*$"),
        admits: |text| time::parse_timespan(text).is_some(),
        native: Native::Timespan,
        sample: |number| time::print_timespan(54_000_000_000 + number as i64 * 12_345_678).unwrap_or_default(),
    }
    /// The id of an owner of containers.
    OwnerId {
        rust: ("item_inventory", "OwnerId"),
        expected: "an owner id: a 64-bit integer in a string, such as \"42\"",
        summary: "owner id, such as `\"42\"`",
        pattern: || format!("^{}$", range_pattern(&(i64::MIN.into()..=i64::MAX.into()))),
        admits: |text| integer_from_text(text).is_some_and(|n| i64::try_from(n).is_ok()),
        native: Native::Integer,
        is_key: true,
        sample: |number| (number + 1).to_string(),
    }
    /// As in RFC 9562.
    Uuid {
        rust: ("item_core", "Uuid"),
        expected: "a UUID with hyphens, such as \"123e4567-e89b-42d3-a456-426614174000\"",
        summary: "UUID",
        pattern: || "^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$".to_owned(),
        canonical: Some(|text| is_uuid(text).then(|| text.to_ascii_lowercase())),
        format: Some("uuid"),
        admits: is_uuid,
        native: Native::Uuid,
        is_key: true,
        sample: |number| format!("123e4567-e89b-42d3-a456-{:012x}", 0x4266_1417_4000 + number as u64),
    }
    /// As in RFC 3339.
    Instant {
        rust: ("std::time", "SystemTime"),
        expected: "an instant with an offset, such as \"2026-01-31T12:00:00Z\", in whole nanoseconds of the years 1 to 9999",
        summary: "instant, such as `\"2026-01-31T12:00:00Z\"`",
        pattern: || format!("^{}{}$", time::DATE_PATTERN, time::TIME_PATTERN),
        except: Some(time::INSTANT_EXCEPTIONS),
        canonical: Some(|text| time::print_instant(time::parse_instant(text)?)),
        unreal: Some(unreal_spellings::INSTANT),
        format: Some("date-time"),
        admits: |text| time::parse_instant(text).is_some(),
        native: Native::Instant,
        sample: |number| time::print_instant(1_769_860_800 * NANOS + sample_nanos(number)).unwrap_or_default(),
    }
    /// As in RFC 3339.
    Date {
        rust: ("item_core", "Date"),
        expected: "a date such as \"2026-01-31\", in the years 1 to 9999",
        summary: "date, such as `\"2026-01-31\"`",
        pattern: || format!("^{}$", time::DATE_PATTERN),
        except: Some("0000"),
        format: Some("date"),
        admits: |text| time::parse_date(text).is_some(),
        native: Native::Date,
        is_key: true,
        sample: |number| time::print_date(20_484 + number as i128).unwrap_or_default(),
    }
    /// As in ISO 8601.
    Duration {
        rust: ("std::time", "Duration"),
        expected: "a duration such as \"P1DT2H30M\", not negative, with no months or years, in whole nanoseconds",
        summary: "duration, such as `\"P1DT2H30M\"`",
        pattern: time::duration_pattern,
        except: Some(time::DURATION_EXCEPTIONS),
        canonical: Some(|text| time::print_duration(time::parse_duration(text)?)),
        unreal: Some(unreal_spellings::DURATION),
        format: Some("duration"),
        admits: |text| time::parse_duration(text).is_some(),
        native: Native::Duration,
        sample: |number| time::print_duration(5400 * NANOS + sample_nanos(number)).unwrap_or_default(),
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

    /// The canonical spelling, if `text` is valid and is spelled another way.
    pub fn respelled(self, text: &str) -> Option<String> {
        (self.rule().canonical?)(text).filter(|canonical| canonical != text)
    }

    /// Converts a text in one of Unreal's spellings to a valid one.
    pub fn read_unreal(self, text: &str) -> Option<String> {
        (self.rule().unreal.as_ref()?.read)(text).filter(|valid| self.admits(valid))
    }

    /// The pattern with its exceptions, for an engine that has lookahead.
    pub fn whole_pattern(self) -> String {
        let pattern = (self.rule().pattern)();
        self.rule()
            .except
            .map_or(pattern.clone(), |except| format!("^(?!{except}){}", &pattern[1..]))
    }

    /// The numbers that it stands for, if it is a decimal string.
    pub fn integers(self) -> Option<RangeInclusive<i128>> {
        let min = if self.admits("-1") { i64::MIN } else { 0 };
        (self.native() == Native::Integer).then_some(min.into()..=i64::MAX.into())
    }
}

/// A count of nanoseconds with a digit in every place, for samples.
fn sample_nanos(number: usize) -> i128 {
    number as i128 * 1_234_567_891
}

fn is_asset_id(text: &str) -> bool {
    let has_both =
        text.split_once(':').is_some_and(|(kind, name)| !kind.is_empty() && !name.is_empty());
    text.is_empty() || has_both && !text.contains(['\0', '\n'])
}

fn numbered(stem: &str, number: usize) -> String {
    if number == 0 { stem.to_owned() } else { format!("{stem}{number}") }
}

/// Whether `text` contains NUL, which no stored string may.
#[inline]
pub fn has_nul(text: &str) -> bool {
    const ONES: u64 = u64::MAX / 0xFF;
    // A call to `memchr` pays only for a long text.
    if text.len() > 64 {
        return memchr::memchr(0, text.as_bytes()).is_some();
    }
    in_any_word(text, |word| {
        let word = u64::from_le_bytes(word);
        word.wrapping_sub(ONES) & !word & (ONES << 7)
    })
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
