//! Makes values of a shape.

mod foreign;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use item_model::{Integers, Json, Layout, Length, Millionths, Pattern, Shape, Text, Union};

use crate::compile::ValueSchema;

/// A list cannot hold more values than this, whatever a schema asks for.
const MAX_VALUES: usize = 1 << 20;
/// Deeper than this many named types, values are made as small as possible.
const FULL_DEPTH: usize = 6;
/// How often a string for a pattern, or a value for a foreign schema, is tried.
const TRIES: usize = 64;

/// Makes values. Those of a `foreign` type are a guess, which its schema may refuse.
pub struct Sampler<'a> {
    layout: &'a Layout,
    /// For each named type, the nesting depth of its smallest value. A type with no finite value is absent.
    heights: BTreeMap<&'a str, usize>,
    open: Vec<&'a str>,
    schemas: HashMap<*const Json, ValueSchema>,
    values_left: usize,
    state: u64,
    is_random: bool,
}

impl<'a> Sampler<'a> {
    /// Gives a value that is easy to read, and shows every key.
    pub fn plain(layout: &'a Layout) -> Sampler<'a> {
        Sampler { is_random: false, ..Sampler::random(layout, 0) }
    }

    /// Gives varied values, the ends of ranges among them. One seed always gives the same.
    pub fn random(layout: &'a Layout, seed: u64) -> Sampler<'a> {
        let (heights, open) = (BTreeMap::new(), Vec::new());
        let mut sampler = Sampler {
            layout,
            heights,
            open,
            schemas: HashMap::new(),
            values_left: MAX_VALUES,
            state: seed,
            is_random: true,
        };
        loop {
            let new = layout
                .types
                .iter()
                .filter(|(name, _)| !sampler.heights.contains_key(name.as_str()));
            let new = new.filter_map(|(name, named)| {
                Some((name.as_str(), sampler.height(&named.shape)? + 1))
            });
            let new: Vec<_> = new.collect();
            if new.is_empty() {
                return sampler;
            }
            sampler.heights.extend(new);
        }
    }

    fn height(&self, shape: &Shape) -> Option<usize> {
        match shape {
            Shape::Named(name) => self.heights.get(name.as_str()).copied(),
            Shape::List(inner, length)
            | Shape::Set(inner, length)
            | Shape::Map { value: inner, length, .. }
                if length.min > 0 =>
            {
                self.height(inner)
            }
            Shape::Struct(fields) => {
                let mut fields = fields.iter().filter(|field| !field.omit_none);
                fields.try_fold(0, |most, field| Some(most.max(self.height(&field.shape)?)))
            }
            Shape::Tuple(positions) => {
                positions.iter().try_fold(0, |most, shape| Some(most.max(self.height(shape)?)))
            }
            Shape::Enum(variants) | Shape::Union(Union { variants, .. }) => variants
                .iter()
                .filter_map(|v| v.data.as_ref().map_or(Some(0), |data| self.height(data)))
                .min(),
            _ => Some(0),
        }
    }

    /// One of `count` choices: the first, unless this sampler is random. SplitMix64.
    fn choose(&mut self, count: usize) -> usize {
        if !self.is_random {
            return 0;
        }
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % count as u64) as usize
    }

    /// Whether to keep values small: deep down, and inside a type that is inside itself.
    fn is_deep(&self) -> bool {
        let is_repeat = |(index, name)| self.open[..index].contains(name);
        self.open.len() > FULL_DEPTH || self.open.iter().enumerate().any(is_repeat)
    }

    /// `None` if the shape has no value, or only huge ones.
    pub fn value(&mut self, shape: &'a Shape) -> Option<Json> {
        self.values_left = self.values_left.checked_sub(1)?;
        Some(match shape {
            Shape::Bool => (self.choose(2) == 0).into(),
            Shape::Integer(range) => Json::integer(self.integer(range, 1)?),
            Shape::Float(precision, range) => {
                let (min, max, share) =
                    (*range.start(), *range.end(), self.choose(1 << 16) as f64 / 65536.0);
                let choices =
                    [1.5, 0.1, min, max, share * 100.0, min * (1.0 - share) + max * share];
                Json::Number(precision.print(choices[self.choose(choices.len())].clamp(min, max)))
            }
            Shape::Decimal(range, step) => {
                let count = self.integer(&Integers::of_decimal(range, *step), 1_500_000)?;
                Json::Number(Millionths::new(count as i64)?.to_string())
            }
            Shape::String(length, None) => self.string(*length)?.into(),
            Shape::String(length, Some(pattern)) => self.matching(pattern, *length)?.into(),
            Shape::Text(kind) => self.text(*kind)?.into(),
            Shape::Tuple(positions) => {
                Json::Array(positions.iter().map(|shape| self.value(shape)).collect::<Option<_>>()?)
            }
            Shape::Option(inner) if self.leaves_out(inner) => Json::Null,
            Shape::Option(inner) => self.value(inner)?,
            Shape::List(element, length) => {
                let count = self.count(element, *length);
                Json::Array((0..count).map(|_| self.value(element)).collect::<Option<_>>()?)
            }
            Shape::Set(element, length) => {
                let count = self.count(element, *length);
                Json::Array(self.distinct(element, length.min..=count)?)
            }
            Shape::Map { key, value, length } => {
                let count = self.count(value, *length);
                let members = self.distinct(key, length.min..=count)?.into_iter().map(|key| {
                    Some((
                        key.as_str().map_or_else(|| key.to_string(), str::to_owned),
                        self.value(value)?,
                    ))
                });
                Json::Object(members.collect::<Option<_>>()?)
            }
            Shape::Struct(fields) => {
                let mut members = Vec::new();
                for field in fields {
                    let value = match (&field.default, self.layout.resolve(&field.shape)) {
                        (Some(_), _) if self.choose(4) == 1 => continue,
                        _ if field.omit_none && self.leaves_out(&field.shape) => continue,
                        (Some(default), Shape::Foreign(_)) => default.clone(),
                        _ => self.value(&field.shape)?,
                    };
                    members.push((field.key.clone(), value));
                }
                Json::Object(members)
            }
            Shape::Enum(variants) | Shape::Union(Union { variants, .. }) => {
                let limit = if self.is_deep() { self.height(shape)? } else { usize::MAX };
                let fits = |data: &Shape| self.height(data).is_some_and(|height| height <= limit);
                let choices: Vec<_> =
                    variants.iter().filter(|v| v.data.as_ref().is_none_or(fits)).collect();
                let variant = *choices.get(self.choose(choices.len().max(1)))?;
                match &variant.data {
                    None => variant.name.as_str().into(),
                    Some(data) if matches!(shape, Shape::Union(_)) => self.value(data)?,
                    Some(data) => Json::object([(variant.name.as_str(), self.value(data)?)]),
                }
            }
            Shape::Named(name) => {
                self.heights.get(name.as_str())?;
                self.open.push(name);
                let value = self.value(&self.layout.types[name].shape);
                self.open.pop();
                value?
            }
            Shape::Foreign(schema) => self.foreign(shape, schema),
        })
    }

    fn leaves_out(&mut self, optional: &Shape) -> bool {
        self.count(optional, Length { min: 0, max: Some(1) }) == 0
    }

    fn count(&mut self, element: &Shape, length: Length) -> usize {
        let is_empty = self.is_deep() || self.height(element).is_none();
        let wanted = if is_empty { 0 } else { [1, 0, 2, 3][self.choose(4)] };
        wanted.clamp(length.min, length.max.unwrap_or(usize::MAX))
    }

    fn distinct(&mut self, shape: &'a Shape, count: RangeInclusive<usize>) -> Option<Vec<Json>> {
        let (was_random, mut seen, mut values) = (self.is_random, HashSet::new(), Vec::new());
        for _ in 0..count.end().saturating_mul(64) {
            let Some(value) = self.value(shape) else { break };
            if seen.insert(self.layout.identity(shape, &value)) {
                values.push(value);
            }
            if values.len() == *count.end() {
                break;
            }
            self.is_random = true;
        }
        self.is_random = was_random;
        count.contains(&values.len()).then_some(values)
    }

    fn integer(&mut self, integers: &Integers, usual: i128) -> Option<i128> {
        let (min, max) = (*integers.start(), *integers.end());
        let anywhere = min + self.choose(usize::MAX) as i128 % (max - min + 1);
        let wanted = [usual, min, max, self.choose(10) as i128, anywhere, anywhere][self.choose(6)];
        integers.at_least(wanted).or_else(|| integers.last())
    }

    fn string(&mut self, length: Length) -> Option<String> {
        self.values_left = self.values_left.checked_sub(length.min / 16)?;
        let numbered = self.choose(1 << 20).to_string();
        let text = ["text", "", "Ünï \"q\" \\ 🗡", "TEXT", &numbered, &numbered][self.choose(6)];
        let count = text.chars().count().clamp(length.min, length.max.unwrap_or(usize::MAX));
        Some(text.chars().chain(std::iter::repeat('x')).take(count).collect())
    }

    /// A string that matches `pattern`. Each try repeats more or less, depending on whether the last was too
    /// short or too long.
    fn matching(&mut self, pattern: &Pattern, length: Length) -> Option<String> {
        self.values_left = self.values_left.checked_sub(length.min / 16)?;
        let (was_random, mut rounds) = (self.is_random, [2, 0, 1, 5][self.choose(4)]);
        let found = (0..TRIES).find_map(|_| {
            let text = pattern.sample(rounds, &mut |count| self.choose(count));
            let count = text.chars().count();
            let (short, filler) = (length.min.saturating_sub(count), |count| "x".repeat(count));
            rounds = if short > 0 {
                (rounds + short.div_ceil(2)).min(length.min)
            } else {
                rounds.saturating_sub(1)
            };
            self.is_random = true;
            // Text can be added at an end of the pattern that has no anchor.
            let padded = [format!("{text}{}", filler(short)), format!("{}{text}", filler(short))];
            padded
                .into_iter()
                .find(|text| length.contains(text.chars().count()) && pattern.admits(text))
        });
        self.is_random = was_random;
        found
    }

    fn text(&mut self, kind: Text) -> Option<String> {
        let number = self.choose(2) * self.choose(1 << 20);
        Some(match kind.integers() {
            Some(range) => self.integer(&range.into(), 1)?.to_string(),
            None => (kind.rule().sample)(number),
        })
    }
}
