//! Cuts text between characters. `str` has these only from Rust 1.91.

/// The last place at or before `index` where a character starts or the text ends.
pub fn floor_boundary(text: &str, index: usize) -> usize {
    (0..=index.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0)
}

/// The first place at or after `index` where a character starts, or else the end of the text.
pub fn ceil_boundary(text: &str, index: usize) -> usize {
    (index..text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len())
}
