//! Identifiers that fit, and differ.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

/// PostgreSQL cuts a longer one short, and says so only in a notice.
pub(super) const MAX_IDENTIFIER: usize = 63;

/// An identifier for each name: `prefix` and the name in snake case.
///
/// Names that would share one all keep their own spelling instead. Had one of them won, a new key
/// could take over an old one's column, and change what a query means without breaking it.
pub(super) fn identifiers(prefix: &str, names: &[&str], reserved: &[&str]) -> Vec<String> {
    let snakes: Vec<String> = names.iter().map(|name| name.to_snake_case()).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    snakes.iter().for_each(|snake| *uses.entry(snake).or_default() += 1);

    let mut taken: HashSet<String> = reserved.iter().map(|name| (*name).to_owned()).collect();
    let choose = |(name, snake): (&&str, &String)| {
        let is_clear = uses[snake.as_str()] == 1 && !snake.is_empty();
        let mut whole = format!("{prefix}{}", if is_clear { snake } else { *name });
        while whole.is_empty() || !taken.insert(shorten(&whole)) {
            whole.push('_');
        }
        shorten(&whole)
    };
    names.iter().zip(&snakes).map(choose).collect()
}

/// A name that is too long ends in a hash of the whole.
pub(super) fn shorten(name: &str) -> String {
    if name.len() <= MAX_IDENTIFIER {
        return name.to_owned();
    }
    // FNV-1a, since the standard library's hasher may change between releases.
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let suffix = format!("_{:08x}", name.bytes().fold(0x811c_9dc5, mix));
    format!("{}{suffix}", &name[..item_model::floor_boundary(name, MAX_IDENTIFIER - suffix.len())])
}

#[cfg(test)]
mod tests {
    use super::identifiers;

    #[test]
    fn names_that_would_share_an_identifier_keep_their_spelling() {
        assert_eq!(
            identifiers("", &["maxHp", "max_hp", "minHp", "handle", "$", ""], &["handle"]),
            ["maxHp", "max_hp", "min_hp", "handle_", "$", "_"]
        );
    }

    #[test]
    fn long_names_fit_and_still_differ() {
        let stem = "é".repeat(40);
        let names = identifiers("x", &[&format!("{stem}a"), &format!("{stem}b")], &[]);
        assert_ne!(names[0], names[1]);
        assert!(names.iter().all(|name| name.len() <= 63), "{names:?}");
    }
}
