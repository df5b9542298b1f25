//! The limits that keep the work of one operation bounded.

/// How many bags may be around an item.
pub(crate) const MAX_NESTING: usize = 16;

/// How many stacks one operation may make.
pub(crate) const MAX_STACKS: u32 = 10_000;
