//! Reads numbers as text, and the common forms straight to their values.

use super::Lexer;

/// A number with at most this many digits fits a `u64`.
const MAX_DIGITS: usize = u64::MAX.ilog10() as usize;

/// A double holds each of these exactly.
const POWERS_OF_TEN: [f64; MAX_DIGITS] = {
    let (mut powers, mut index) = ([1.0; MAX_DIGITS], 1);
    while index < MAX_DIGITS {
        powers[index] = powers[index - 1] * 10.0;
        index += 1;
    }
    powers
};

/// Skips one or more digits, and returns the rest.
#[inline(always)]
fn after_digits(text: &[u8]) -> Option<&[u8]> {
    let [b'0'..=b'9', rest @ ..] = text else { return None };
    let mut rest = rest;
    while let [b'0'..=b'9', after @ ..] = rest {
        rest = after;
    }
    Some(rest)
}

/// Appends the leading digits of `text` to `value`, and returns the rest.
#[inline(always)]
fn add_digits<'a>(value: &mut u64, mut text: &'a [u8]) -> &'a [u8] {
    while let [digit @ b'0'..=b'9', after @ ..] = text {
        *value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        text = after;
    }
    text
}

/// The value of the digits before the point, and the rest of the text.
#[inline(always)]
fn whole_part(text: &[u8]) -> Option<(u64, &[u8])> {
    match text {
        [b'0', rest @ ..] => Some((0, rest)),
        [digit @ b'1'..=b'9', rest @ ..] => {
            let mut value = u64::from(digit - b'0');
            let rest = add_digits(&mut value, rest);
            Some((value, rest))
        }
        _ => None,
    }
}

impl<'a> Lexer<'a> {
    /// Takes a number, as its text.
    pub fn number(&mut self) -> Option<&'a str> {
        let length = self.number_bytes()?.len();
        self.text.get(self.offset() - length..self.offset())
    }

    pub(super) fn number_bytes(&mut self) -> Option<&'a [u8]> {
        self.peek();
        let mut rest = match self.rest.strip_prefix(b"-").unwrap_or(self.rest) {
            [b'0', rest @ ..] => rest,
            digits => after_digits(digits)?,
        };
        if let [b'.', digits @ ..] = rest {
            rest = after_digits(digits)?;
        }
        if let [b'e' | b'E', b'+' | b'-', digits @ ..] | [b'e' | b'E', digits @ ..] = rest {
            rest = after_digits(digits)?;
        }
        let all = std::mem::replace(&mut self.rest, rest);
        all.get(..all.len() - rest.len())
    }

    /// Takes a number that is only digits and fits a `u64`. On failure it has skipped only white space.
    #[inline(always)]
    pub fn natural(&mut self) -> Option<u64> {
        self.peek();
        let (value, rest) = whole_part(self.rest)?;
        if self.rest.len() - rest.len() > MAX_DIGITS || matches!(rest, [b'.' | b'e' | b'E', ..]) {
            return None;
        }
        self.rest = rest;
        Some(value)
    }

    /// Takes a number, as the nearest double. One that is too large is refused.
    pub fn double(&mut self) -> Option<f64> {
        self.short_decimal().or_else(|| self.number()?.parse().ok().filter(|n: &f64| n.is_finite()))
    }

    /// As `double`, with a single rounding to an `f32`.
    pub fn single(&mut self) -> Option<f32> {
        const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
        let start = self.rest;
        // Rounding twice is wrong only if the double lies halfway between two `f32` values.
        match self.short_decimal() {
            Some(double) if double.to_bits().trailing_zeros() != EXTRA_BITS - 1 => {
                Some(double as f32)
            }
            _ => {
                self.rest = start;
                self.number()?.parse().ok().filter(|single: &f32| single.is_finite())
            }
        }
    }

    /// Takes a number with no exponent whose digits a double holds exactly, so that one division rounds it correctly.
    /// On failure it has skipped only white space.
    #[inline(always)]
    fn short_decimal(&mut self) -> Option<f64> {
        let is_negative = self.peek() == b'-';
        let unsigned = &self.rest[usize::from(is_negative)..];
        let ((mut digits, mut rest), mut places) = (whole_part(unsigned)?, 0);
        if let [b'.', fraction @ ..] = rest {
            rest = add_digits(&mut digits, fraction);
            places = Some(fraction.len() - rest.len()).filter(|places| *places > 0)?;
        }
        let is_exact =
            unsigned.len() - rest.len() <= MAX_DIGITS && digits >> f64::MANTISSA_DIGITS == 0;
        if !is_exact || matches!(rest, [b'e' | b'E', ..]) {
            return None;
        }
        let size = digits.cast_signed() as f64 / POWERS_OF_TEN.get(places)?;
        self.rest = rest;
        Some(if is_negative { -size } else { size })
    }
}

#[cfg(test)]
mod tests {
    use super::Lexer;

    #[test]
    fn a_float_is_the_one_that_the_standard_library_reads() {
        let mut texts =
            ["-0", "-0.0", "0.1", "1e39", "9007199254740993", "16777217", "1.00000005960464478"]
                .map(str::to_owned)
                .to_vec();
        // On and next to the points halfway between two singles.
        for bits in (0x3000_0000..0x5800_0000).step_by(100_003) {
            let [low, high] = [bits, bits + 1].map(|bits| f64::from(f32::from_bits(bits)));
            texts.extend((0..18).map(|places| format!("{:.places$}", low.midpoint(high))));
        }
        for text in texts {
            let single = text.parse().ok().filter(|single: &f32| single.is_finite());
            assert_eq!(
                Lexer::new(&text).single().map(f32::to_bits),
                single.map(f32::to_bits),
                "{text}"
            );
            assert_eq!(
                Lexer::new(&text).double().map(f64::to_bits),
                text.parse().map(f64::to_bits).ok(),
                "{text}"
            );
        }
    }
}
