//! The functions of one value that every runtime has. All of them work on a number's digits, and
//! never on a double.

use std::ops::RangeInclusive;

use super::counting::Counting;
use super::number::{ANY_INTEGER, Rounding, integer, is_plain_number, number, scale, scale_whole};
use crate::json::{Exact, Json};
use crate::shape::Text;

/// The one key of a gameplay tag.
pub const TAG_KEY: &str = "tagName";

/// See [`Operation::Compute`](super::Operation::Compute). Null stays null, unless it becomes a list.
#[derive(Clone, Debug, PartialEq)]
pub enum Function {
    /// Multiplies a number, or an integer that is spelled as a string.
    Scale {
        /// Positive, with at most 18 digits.
        by: Exact,
        /// The divisor: from 1 to a billion, and up to 10^15 on the way down.
        per: u64,
        /// How to round the result to an integer, if at all.
        round: Option<Rounding>,
    },
    /// Gives the same value as another type.
    Convert {
        /// The new type.
        to: Target,
        /// The result for a value that the new type cannot hold.
        otherwise: Option<Json>,
    },
}

/// What a value is converted to.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// From a string, a boolean, or a number, whose text has no exponent and no needless zero.
    String,
    /// From a whole number, its decimal string or a boolean, if that is in this range.
    Integer(RangeInclusive<i128>),
    /// From `true`, `false`, 1 and 0, also as strings.
    Boolean,
    /// A list of the one value. Null gives an empty one.
    List,
    /// Undoes `String`: reads a number from its plain text.
    Number,
    /// Undoes `List`: the one element of a list, or null for an empty one.
    Element,
    /// A duration, a timespan or an instant, from a number.
    Time(Text, Counting),
    /// A number, from a time of any of those kinds. With a range, an integer in it.
    Count(Counting, Option<RangeInclusive<i128>>),
    /// From a string that is not empty, or a gameplay tag.
    Name,
    /// From a string that is a valid tag, or a gameplay tag.
    Tag,
    /// As `Tag`, in an object under [`TAG_KEY`].
    GameplayTag,
}

impl Target {
    /// The targets that a step can name with no `unit`.
    pub(crate) const PLAIN: [Target; 7] = [
        Target::String,
        Target::Integer(ANY_INTEGER),
        Target::Boolean,
        Target::List,
        Target::Name,
        Target::Tag,
        Target::GameplayTag,
    ];

    /// The targets that a step can name with a `unit`.
    pub(crate) fn counted(counting: &Counting) -> [Target; 5] {
        let time = |kind| Target::Time(kind, counting.clone());
        let count = |range| Target::Count(counting.clone(), range);
        [
            time(Text::Duration),
            time(Text::Timespan),
            time(Text::Instant),
            count(Some(ANY_INTEGER)),
            count(None),
        ]
    }

    /// How it counts, if it is a time or the count of one.
    pub fn counting(&self) -> Option<&Counting> {
        if let Target::Time(_, own) | Target::Count(own, _) = self { Some(own) } else { None }
    }

    /// The range of its results, if they are integers.
    pub fn range(&self) -> Option<&RangeInclusive<i128>> {
        if let Target::Integer(own) | Target::Count(_, Some(own)) = self { Some(own) } else { None }
    }

    /// Its name in a step.
    pub fn word(&self) -> &'static str {
        match self {
            Target::String => "string",
            Target::Integer(_) | Target::Count(_, Some(_)) => "integer",
            Target::Boolean => "boolean",
            Target::List => "list",
            Target::Number | Target::Count(_, None) => "number",
            Target::Element => "element",
            Target::Time(Text::Duration, _) => "duration",
            Target::Time(Text::Timespan, _) => "timespan",
            Target::Time(..) => "instant",
            Target::Name => "name",
            Target::Tag => "tag",
            Target::GameplayTag => "gameplay_tag",
        }
    }

    fn convert(&self, value: &Json) -> Option<Json> {
        match (self, value) {
            (Target::List, value) => Some(Json::array((!value.is_null()).then(|| value.clone()))),
            (_, Json::Null) | (Target::String, Json::String(_)) => Some(value.clone()),
            (Target::Element, Json::Array(list)) if list.len() <= 1 => {
                Some(list.first().cloned().unwrap_or_default())
            }
            (Target::Number, Json::String(text)) if is_plain_number(text) => {
                Some(Json::Number(text.clone()))
            }
            (Target::Element | Target::Number, _) => None,
            (Target::Time(kind, counting), value) => counting.time(*kind, value).map(Json::from),
            (Target::Count(counting, range), value) => {
                let count = counting.count(value.as_str()?)?;
                match range {
                    Some(range) => {
                        count.to_integer().filter(|n| range.contains(n)).map(Json::integer)
                    }
                    None => Some(Json::Number(count.to_plain())),
                }
            }
            (Target::Name, value) => Some(name_in(value)?.0.into()),
            (Target::Tag, value) => {
                name_in(value).filter(|(_, is_tag)| *is_tag).map(|(tag, _)| tag.into())
            }
            (Target::GameplayTag, value) => {
                Some(Json::object([(TAG_KEY, Target::Tag.convert(value)?)]))
            }
            (Target::String, Json::Bool(flag)) => Some(flag.to_string().into()),
            (Target::String, value) => Some(number(value)?.to_plain().into()),
            (Target::Integer(range), value) => {
                integer(value).filter(|n| range.contains(n)).map(Json::integer)
            }
            (Target::Boolean, Json::String(text)) if text == "true" || text == "false" => {
                Some((text == "true").into())
            }
            (Target::Boolean, value) => {
                integer(value).filter(|n| matches!(n, 0 | 1)).map(|n| (n == 1).into())
            }
        }
    }
}

impl Function {
    /// `None` if it has no result for this value.
    pub fn apply(&self, value: &Json) -> Option<Json> {
        match self {
            Function::Scale { .. } if value.is_null() => Some(Json::Null),
            Function::Scale { by, per, round } => scale_whole(value, by, *per).or_else(|| {
                Some(Json::Number(scale(&number(value)?, by, *per, *round).to_plain()))
            }),
            Function::Convert { to, otherwise } => to.convert(value).or_else(|| otherwise.clone()),
        }
    }

    /// Completes "expected ..", for a value that it has no result for.
    pub fn expected(&self) -> String {
        match self {
            Function::Scale { .. } => "a number".to_owned(),
            Function::Convert { to, .. } => format!("a value that converts to {}", to.word()),
        }
    }
}

/// The text of a name, a tag or a gameplay tag, and whether it is a valid tag.
fn name_in(value: &Json) -> Option<(String, bool)> {
    let mut members = value.members().iter().filter(|(key, _)| key.eq_ignore_ascii_case(TAG_KEY));
    let text = match (members.next(), members.next()) {
        (Some((_, only)), None) => only.as_str()?,
        _ => value.as_str()?,
    };
    let tag = Text::Tag.admits(text).then(|| text.to_owned());
    match tag.or_else(|| Text::Tag.read_unreal(text)) {
        Some(tag) => Some((tag, true)),
        None => Text::Name.admits(text).then(|| (text.to_owned(), false)),
    }
}
