//! Which whole numbers a shape admits.

use std::ops::RangeInclusive;

use crate::millionths::Millionths;

/// A range of whole numbers, or some of those in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Integers {
    /// The bounds, which need not be values themselves.
    pub range: RangeInclusive<i128>,
    /// Which numbers in the range are values.
    pub among: Among,
}

/// See [`Integers::among`].
#[derive(Clone, Debug, PartialEq)]
pub enum Among {
    /// All of them.
    All,
    /// All but zero, which lies strictly inside the range.
    NonZero,
    /// The multiples of this, which is above 1.
    Multiples(i128),
    /// The variants of an enum, least first.
    Named(Vec<Constant>),
}

/// A variant that is written as its number.
#[derive(Clone, Debug, PartialEq)]
pub struct Constant {
    /// For generated code. It is not in the JSON.
    pub name: String,
    /// Its doc comment.
    pub docs: String,
    /// Its number.
    pub value: i128,
}

impl From<RangeInclusive<i128>> for Integers {
    fn from(range: RangeInclusive<i128>) -> Integers {
        Integers { range, among: Among::All }
    }
}

impl Integers {
    /// The multiples of a positive `step` in a range.
    pub fn multiples(range: RangeInclusive<i128>, step: i128) -> Integers {
        Integers { range, among: if step > 1 { Among::Multiples(step) } else { Among::All } }
    }

    /// A range without zero.
    pub fn non_zero(range: RangeInclusive<i128>) -> Integers {
        match range.into_inner() {
            (0, max) => (1..=max).into(),
            (min, 0) => (min..=-1).into(),
            (min, max) if min > 0 || max < 0 => (min..=max).into(),
            (min, max) => Integers { range: min..=max, among: Among::NonZero },
        }
    }

    /// An enum, which has at least one variant.
    pub fn named(mut constants: Vec<Constant>) -> Integers {
        constants.sort_by_key(|constant| constant.value);
        let range = constants[0].value..=constants[constants.len() - 1].value;
        Integers { range, among: Among::Named(constants) }
    }

    /// The values of a decimal, in millionths.
    pub fn of_decimal(range: &RangeInclusive<Millionths>, step: Option<Millionths>) -> Integers {
        let step = step.map_or(1, |step| step.count().into());
        Integers::multiples(range.start().count().into()..=range.end().count().into(), step)
    }

    /// The start of the range.
    pub fn start(&self) -> &i128 {
        self.range.start()
    }

    /// The end of the range.
    pub fn end(&self) -> &i128 {
        self.range.end()
    }

    /// The distance between multiples, or 1.
    pub fn step(&self) -> i128 {
        if let Among::Multiples(step) = self.among { step } else { 1 }
    }

    /// The variants, if it is an enum.
    pub fn constants(&self) -> Option<&[Constant]> {
        if let Among::Named(constants) = &self.among { Some(constants) } else { None }
    }

    /// Whether `number` is one of the values.
    pub fn contains(&self, number: &i128) -> bool {
        self.at_least(*number) == Some(*number)
    }

    /// The least value that is not below `number`.
    pub fn at_least(&self, number: i128) -> Option<i128> {
        let number = number.max(*self.start());
        let found = match &self.among {
            Among::All => number,
            Among::NonZero => number.checked_add((number == 0).into())?,
            Among::Multiples(step) => number.checked_add((-number).rem_euclid(*step))?,
            Among::Named(all) => all.get(all.partition_point(|one| one.value < number))?.value,
        };
        (found <= *self.end()).then_some(found)
    }

    /// The values, least first.
    pub fn iter(&self) -> impl Iterator<Item = i128> {
        std::iter::successors(self.at_least(*self.start()), |last| self.at_least(last + 1))
    }

    /// The greatest value.
    pub fn last(&self) -> Option<i128> {
        self.at_least(self.end() - self.step() + 1)
    }
}
