//! The order in which sets and maps are written. It comes from the JSON, so a type needs no `Ord`.

use std::cmp::Ordering;
use std::fmt;

/// The sort key of an element of a set, or of the key of a map.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Order<'a> {
    /// A number.
    Whole(i128),
    /// A string or a variant.
    Text(&'a str),
    /// A string that had to be formatted from the value.
    Printed(String),
    /// A tag.
    Folded(Folded<'a>),
    /// Anything else, which sorts by its JSON text.
    Composite,
}

impl<'a> Order<'a> {
    /// The sort key of a tag.
    #[inline]
    pub fn folded(text: &'a str) -> Order<'a> {
        Order::Folded(Folded(text))
    }

    /// An equivalent sort key that borrows nothing.
    pub fn into_owned(self) -> Order<'static> {
        match self {
            Order::Whole(value) => Order::Whole(value),
            Order::Text(text) => Order::Printed(text.to_owned()),
            Order::Printed(text) => Order::Printed(text),
            Order::Folded(Folded(text)) => Order::Printed(text.to_ascii_lowercase()),
            Order::Composite => Order::Composite,
        }
    }

    /// The sort key of a float. It does not print as the float, so it is not for the key of a map.
    pub fn of_float(value: f64) -> Order<'static> {
        let size = i128::from(value.abs().to_bits());
        Order::Whole(if value < 0.0 { -size } else { size })
    }
}

impl fmt::Display for Order<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Order::Whole(value) => value.fmt(f),
            Order::Text(text) | Order::Folded(Folded(text)) => f.write_str(text),
            Order::Printed(text) => f.write_str(text),
            Order::Composite => Ok(()),
        }
    }
}

/// Text that compares without regard to ASCII case.
pub struct Folded<'a>(pub &'a str);

impl Ord for Folded<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let pairs = self.0.bytes().zip(other.0.bytes()).filter(|(a, b)| a != b);
        let mut orders = pairs.map(|(a, b)| a.to_ascii_lowercase().cmp(&b.to_ascii_lowercase()));
        orders.find(|order| order.is_ne()).unwrap_or(self.0.len().cmp(&other.0.len()))
    }
}

impl PartialOrd for Folded<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Folded<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(other.0)
    }
}

impl Eq for Folded<'_> {}
