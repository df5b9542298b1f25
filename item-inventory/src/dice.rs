//! Random numbers that a seed decides.

use std::ops::RangeInclusive;

use item_core::Decimal;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::fragments::StatRange;

/// The random numbers for one new item, or from [`Transaction::dice`](crate::Transaction::dice).
///
/// They follow from the inventory's seed and from how many dice have rolled before, and are the
/// same on every platform. A refusal spends them too, and a dry run has others.
#[derive(Debug)]
pub struct Dice {
    seed: u64,
    stream: u64,
    is_dry_run: bool,
    /// Most items roll nothing, so this is made on first use.
    generator: Option<Box<ChaCha8Rng>>,
}

impl Dice {
    pub(crate) fn new(seed: u64, stream: u64) -> Dice {
        Dice { seed, stream, is_dry_run: false, generator: None }
    }

    /// Dice from another key, so that a dry run does not reveal the real rolls.
    pub(crate) fn for_dry_run(seed: u64, stream: u64) -> Dice {
        Dice { is_dry_run: true, ..Dice::new(seed, stream) }
    }

    pub(crate) fn has_rolled(&self) -> bool {
        self.generator.is_some()
    }

    /// Any 64 bits, as for seeding a generator of your own.
    pub fn bits(&mut self) -> u64 {
        let generator = self.generator.get_or_insert_with(|| {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&self.seed.to_le_bytes());
            key[8] = self.is_dry_run.into();
            let mut generator = ChaCha8Rng::from_seed(key);
            generator.set_stream(self.stream);
            Box::new(generator)
        });
        generator.next_u64()
    }

    /// A number in the range, each as likely as another. An empty range gives its start.
    pub fn roll(&mut self, range: RangeInclusive<i64>) -> i64 {
        let (start, end) = range.into_inner();
        let choices = u128::from(end.max(start).abs_diff(start)) + 1;
        // With twice the bits of any range, no choice is measurably likelier.
        let bits = u128::from(self.bits()) << 64 | u128::from(self.bits());
        start.wrapping_add_unsigned((bits % choices) as u64)
    }

    /// True with that probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.bits() >> 11) as f64) < probability * (1_u64 << 53) as f64
    }

    /// One of the options, each as likely as its weight says, or `None` if they weigh nothing.
    pub fn choose<'a, T>(&mut self, options: &'a [T], weight: impl Fn(&T) -> u32) -> Option<&'a T> {
        let total: i64 = options.iter().map(|option| i64::from(weight(option))).sum();
        let mut left = self.roll(0..=total - 1);
        options.iter().find(|option| {
            left -= i64::from(weight(option));
            left < 0
        })
    }

    pub(crate) fn stat(&mut self, range: &StatRange) -> Decimal {
        let (min, step) = (range.min.millionths(), range.step.millionths().max(1));
        let steps = self.roll(0..=(range.max.millionths() - min) / step);
        Decimal::from_millionths(min + steps * step).expect("it is between two decimals")
    }
}
