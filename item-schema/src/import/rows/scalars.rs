//! Guesses the type of numbers and strings.

use item_model::{Precision, Shape, Text, Variant, errors_in_keys, spells_variant};

use super::counts::{Count, Counts};
use super::kind::{Family, Kind};
use super::notes::{Notes, quoted};
use super::place::Place;

/// The most variants of an enum.
const MAX_VARIANTS: usize = 32;
/// How often the average variant has to be seen.
const REPEATS: u64 = 10;

/// Each type of string, with its name in a message.
const TEXTS: [(Text, &str); 7] = [
    (Text::Instant, "an instant"),
    (Text::Date, "a date"),
    (Text::Duration, "a duration"),
    (Text::Timespan, "a timespan"),
    (Text::Guid, "a GUID"),
    (Text::Uuid, "a UUID"),
    (Text::Tag, "a tag"),
];

pub(super) fn is_string(kind: Kind) -> bool {
    kind.family() == Some(Family::String)
}

/// Whether strings of that kind are valid as `text`, or only load. `None` if they do neither.
fn is_valid_as(text: Text, kind: Kind) -> Option<bool> {
    match (text, kind) {
        (_, Kind::Valid(own)) if own == text => Some(true),
        (_, Kind::Respelled(own)) if own == text => Some(false),
        (Text::Tag, Kind::Word | Kind::Digits) => Some(true),
        (Text::Guid, Kind::Valid(Text::Uuid)) => Some(false),
        _ => None,
    }
}

/// Whether strings of that kind speak for `text`. A hash in lower case is no GUID, and `01:30:00` can be a time of day.
fn suggests(text: Text, kind: Kind) -> bool {
    kind == Kind::Valid(text)
        || kind == Kind::Respelled(text) && matches!(text, Text::Instant | Text::Tag)
}

/// A name without Unreal's `EEnumName::`.
fn unscoped(text: &str) -> &str {
    let name = text.split_once("::").map(|(_, name)| name);
    name.filter(|name| spells_variant(text, name)).unwrap_or(text)
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
        && errors_in_keys([text.to_owned()].iter(), false).flatten().next().is_none()
}

/// The strings at a place that are one variant in any spelling.
pub(super) struct Name<'a> {
    /// Its example is the canonical spelling.
    pub count: Count,
    spellings: Vec<&'a Count>,
}

/// The strings at a place, as an enum would have them.
pub(super) struct Names<'a> {
    pub common: Vec<Name<'a>>,
    rare: Vec<Count>,
    /// The strings that were not counted apart.
    others: Option<Count>,
    total: u64,
}

impl Names<'_> {
    /// How many strings are none of the common names.
    pub(super) fn misfits(&self) -> u64 {
        self.total - self.common.iter().map(|name| name.count.n).sum::<u64>()
    }
}

impl Notes {
    /// The widest type of its kind, since the rows cannot show a bound.
    pub(super) fn number(&mut self, kinds: &Counts<Kind>, path: &str) -> Shape {
        let total = kinds.n(|kind| kind.family() == Some(Family::Number));
        let is_common = |n: u64| n > 0 && !self.is_rare(n, total);
        let is_huge = is_common(kinds.n(|kind| kind == Kind::Huge));
        if is_common(kinds.n(|kind| matches!(kind, Kind::Pointed | Kind::Fraction)))
            || is_huge && is_common(kinds.n(|kind| kind == Kind::Negative))
        {
            if kinds.n(|kind| kind == Kind::Fraction) == 0 && !is_huge {
                self.guess(
                    path,
                    format!("a double, though all {total} are whole, since some have a point"),
                );
            }
            return Shape::Float(Precision::Double, Precision::Double.range());
        }
        self.guess(
            path,
            format!(
                "an integer, as {} of {total} numbers are",
                total - kinds.n(|kind| kind == Kind::Fraction)
            ),
        );
        let (range, outside) = match is_huge {
            true => (0..=u64::MAX.into(), Kind::Negative),
            false => (i64::MIN.into()..=i64::MAX.into(), Kind::Huge),
        };
        if let Some(count) = kinds.sum(|kind| kind == Kind::Fraction || kind == outside) {
            let what = format!("a number that is not such an integer, such as {}", count.example);
            self.dirt(path, &what, &count, total);
        }
        Shape::integer(range)
    }

    /// `peers` are the same place in the module's other versions.
    pub(super) fn string(&mut self, place: &Place, peers: &[&Place], path: &str) -> Shape {
        if let Some(text) = self.text(&place.kinds, path, "strings") {
            return Shape::Text(text);
        }
        let names = self.names(place);
        let is_among = |peer: &Names<'_>| {
            let is_known = |name: &Name<'_>| {
                peer.common
                    .iter()
                    .any(|own| own.count.example.eq_ignore_ascii_case(&name.count.example))
            };
            self.is_enum(peer) && names.misfits() == 0 && names.common.iter().all(is_known)
        };
        if self.is_enum(&names) || peers.iter().any(|peer| is_among(&self.names(peer))) {
            let listed =
                Vec::from_iter(names.common.iter().map(|name| quoted(&name.count.example)));
            let (fitting, total) = (names.total - names.misfits(), names.total);
            self.guess(
                path,
                format!("an enum of {}, as {fitting} of {total} strings are", listed.join(", ")),
            );
            return Shape::Enum(self.variants(names, path));
        }
        if let Some(count) = place.kinds.sum(|kind| kind == Kind::LocalTime) {
            let (n, total, example) = (count.n, names.total, quoted(&count.example));
            self.guess(path, format!("a string and no instant, since {n} of {total} are times with no offset like `Z` or `+01:00`, such as {example}"));
        } else if place.kinds.n(|kind| kind == Kind::Digits) == names.total {
            self.guess(path, format!("a string, though all {} hold an integer", names.total));
        }
        Shape::ANY_STRING
    }

    /// The type that all but a rare few of some strings have. `noun` is for messages.
    pub(super) fn text(&mut self, kinds: &Counts<Kind>, path: &str, noun: &str) -> Option<Text> {
        let total = kinds.n(is_string);
        let is_likely = |(text, _): &(Text, &str)| {
            let signs = kinds.n(|kind| suggests(*text, kind));
            let misfits = total - kinds.n(|kind| is_valid_as(*text, kind).is_some());
            // Any word is valid as a tag, so most have to look like one.
            let has_signs =
                if *text == Text::Tag { 2 * signs > total } else { !self.is_rare(signs, total) };
            signs > 0 && has_signs && (misfits == 0 || self.is_rare(misfits, total))
        };
        let (text, name) = TEXTS.into_iter().find(is_likely)?;
        self.adopt_text(kinds, (text, name), path, noun);
        Some(text)
    }

    /// Whether a key that Unreal gives its tags holds some.
    pub(super) fn holds_tags(&self, kinds: &Counts<Kind>) -> bool {
        let misfits = kinds.n(|kind| is_valid_as(Text::Tag, kind).is_none());
        misfits == 0 || self.is_rare(misfits, kinds.n(|_| true))
    }

    pub(super) fn adopt_text(
        &mut self,
        kinds: &Counts<Kind>,
        (text, name): (Text, &str),
        path: &str,
        noun: &str,
    ) {
        let (total, fitting) =
            (kinds.n(is_string), kinds.n(|kind| is_valid_as(text, kind).is_some()));
        self.guess(path, format!("{name}, as {fitting} of {total} {noun} are"));
        if let Some(count) = kinds.sum(|kind| is_valid_as(text, kind) == Some(false)) {
            self.spelling(
                path,
                &format!("{name} such as {}", quoted(&count.example)),
                &count,
                total,
            );
        }
        let misfits = kinds
            .0
            .iter()
            .filter(|(kind, _)| is_string(*kind) && is_valid_as(text, *kind).is_none());
        let (local, others): (Vec<_>, Vec<_>) =
            misfits.partition(|(kind, _)| *kind == Kind::LocalTime);
        for (what, group) in
            [("a time with no valid offset".to_owned(), local), (format!("not {name}"), others)]
        {
            if let Some(count) = Count::sum(group.into_iter().map(|(_, count)| count)) {
                self.dirt(
                    path,
                    &format!("{what}, such as {}", quoted(&count.example)),
                    &count,
                    total,
                );
            }
        }
    }

    pub(super) fn names<'a>(&self, place: &'a Place) -> Names<'a> {
        let total = place.kinds.n(is_string);
        let mut groups: Vec<Vec<&Count>> = Vec::new();
        let entries = place.strings.iter().flat_map(|table| &table.entries);
        let spellings = Vec::from_iter(entries.flat_map(|entry| &entry.spellings));
        // The variants of one enum have one prefix. With several, `Fire::Bolt` and `Ice::Bolt` are two values.
        let mut prefixes = spellings.iter().filter_map(|one| Some(one.example.split_once("::")?.0));
        let has_one_prefix =
            prefixes.next().is_none_or(|first| prefixes.all(|own| own.eq_ignore_ascii_case(first)));
        let unscoped = |text: &'a str| if has_one_prefix { unscoped(text) } else { text };
        for spelling in spellings {
            let name = unscoped(&spelling.example);
            match groups.iter_mut().find(|own| unscoped(&own[0].example).eq_ignore_ascii_case(name))
            {
                Some(group) => group.push(spelling),
                None => groups.push(vec![spelling]),
            }
        }
        let names = groups.into_iter().filter_map(|spellings| {
            let commonest = spellings.iter().rev().max_by_key(|one| one.n)?;
            let example = unscoped(&commonest.example).into();
            Some(Name {
                count: Count { example, ..Count::sum(spellings.iter().copied())? },
                spellings,
            })
        });
        let names = Vec::from_iter(names);
        // With many variants each has a small share, so a rare one is also far below the average.
        let average = total / names.iter().filter(|name| name.count.n > 1).count().max(1) as u64;
        let is_common = |Name { count, .. }: &Name<'_>| {
            is_name(&count.example) && !(self.is_rare(count.n, total) && 4 * count.n < average)
        };
        let (mut common, rare): (Vec<_>, Vec<_>) = names.into_iter().partition(is_common);
        common.sort_by(|a, b| a.count.example.cmp(&b.count.example));

        let typed =
            place.kinds.sum(|kind| is_string(kind) && !matches!(kind, Kind::Word | Kind::Prose));
        let uncounted = place.strings.as_ref().and_then(|table| table.others.sum(|_| true));
        let others = Count::sum(typed.iter().chain(&uncounted));
        Names { common, rare: rare.into_iter().map(|name| name.count).collect(), others, total }
    }

    fn is_enum(&self, names: &Names<'_>) -> bool {
        (2..=MAX_VARIANTS).contains(&names.common.len())
            && names.total >= REPEATS * names.common.len() as u64
            && (names.misfits() == 0 || self.is_rare(names.misfits(), names.total))
    }

    /// The common names as variants. It reports the others.
    pub(super) fn variants(&mut self, names: Names<'_>, path: &str) -> Vec<Variant> {
        let respelled = names.common.iter().flat_map(|name| {
            name.spellings.iter().copied().filter(|one| one.example != name.count.example)
        });
        if let Some(count) = Count::sum(respelled) {
            self.spelling(
                path,
                &format!("a variant such as {}", quoted(&count.example)),
                &count,
                names.total,
            );
        }
        self.rare_texts(path, "value", names.rare, names.others, names.total);
        names.common.iter().map(|name| Variant::new(&*name.count.example, "", None)).collect()
    }
}
