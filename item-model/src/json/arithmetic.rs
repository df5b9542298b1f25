//! Long arithmetic on decimal digits. The caller limits the number of digits.

use super::Exact;

impl Exact {
    /// Whether it has no more than `limit` digits before its point, and no more after it.
    pub(crate) fn has_at_most(&self, limit: i64) -> bool {
        self.exponent >= -limit && self.exponent <= limit - self.digits.len() as i64
    }

    /// How many digits it has after its point.
    pub fn places(&self) -> i64 {
        self.exponent.saturating_neg().max(0)
    }

    /// Whether it is below zero.
    pub(crate) fn is_negative(&self) -> bool {
        self.negative
    }

    /// Its text with no exponent and no needless zero.
    pub fn to_plain(&self) -> String {
        let (sign, (whole, fraction)) =
            (if self.negative { "-" } else { "" }, self.split_at_point());
        format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
    }

    /// The digits before and after the point. There is at least one before it.
    pub(crate) fn split_at_point(&self) -> (String, String) {
        let places = self.places() as usize;
        let digits = self.digits.clone() + &"0".repeat(self.exponent.max(0) as usize);
        let mut whole = format!("{digits:0>width$}", width = places + 1);
        let fraction = whole.split_off(whole.len() - places);
        (whole, fraction)
    }

    /// The product. `factor` is positive, and has at most 18 digits.
    pub(crate) fn times(&self, factor: &Exact) -> Exact {
        let digits =
            multiply_and_add(&self.digits, factor.digits.parse().expect("at most 18 digits"), 0);
        Exact::of(self.negative, &digits, self.exponent + factor.exponent)
    }

    /// The quotient, truncated to `places` decimal places. `places` is at least `self.places()`.
    pub(crate) fn divided(&self, divisor: u64, places: i64) -> Exact {
        let zeros = std::iter::repeat_n(b'0', (self.exponent + places) as usize);
        let mut rest = 0;
        let digits = self.digits.bytes().chain(zeros).map(|digit| {
            let part = rest * 10 + u64::from(digit - b'0');
            rest = part % divisor;
            char::from(b'0' + (part / divisor) as u8)
        });
        Exact::of(self.negative, &digits.collect::<String>(), -places)
    }

    /// The integer with these digits, or with `is_next` the next one further from zero.
    pub(crate) fn whole(negative: bool, digits: &str, is_next: bool) -> Exact {
        Exact::of(negative, &multiply_and_add(digits, 1, is_next.into()), 0)
    }

    fn of(negative: bool, digits: &str, exponent: i64) -> Exact {
        Exact::new(&format!("{}0{digits}e{exponent}", if negative { "-" } else { "" }))
    }
}

fn multiply_and_add(digits: &str, factor: u64, mut carry: u64) -> String {
    let low: Vec<char> = digits
        .bytes()
        .rev()
        .map(|digit| {
            let part = u64::from(digit - b'0') * factor + carry;
            carry = part / 10;
            char::from(b'0' + (part % 10) as u8)
        })
        .collect();
    carry.to_string().chars().chain(low.into_iter().rev()).collect()
}
