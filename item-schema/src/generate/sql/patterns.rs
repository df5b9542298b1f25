//! Patterns as `items_matches` takes them.

use item_model::Pattern;

/// PostgreSQL matches in linear time, but needs seconds to compile a pattern with many more than this.
const MAX_TRANSITIONS: usize = 20_000;

/// Whether to run the pattern in PostgreSQL's own engine.
pub(super) fn is_native(pattern: &Pattern) -> bool {
    pattern.transitions() <= MAX_TRANSITIONS
}

/// The pattern itself, which never starts with a brace, or else its automaton as JSON.
pub(super) fn spelled(pattern: &Pattern) -> String {
    if is_native(pattern) { pattern.as_str().to_owned() } else { pattern.automaton().to_string() }
}
