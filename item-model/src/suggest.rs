//! "Did you mean ..?"

/// The likeness from which a candidate is suggested.
const NEAR: f64 = 0.8;

/// The candidate that `word` is most likely a typo for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // No name is this long, and comparing so long a word would be slow.
    if word.len() > 200 {
        return None;
    }
    let word = word.to_lowercase();
    let scored = candidates.into_iter().filter_map(|candidate| {
        let lower = candidate.to_lowercase();
        let likeness = strsim::jaro_winkler(&word, &lower);
        // Jaro-Winkler scores one slip in a short word low, as with `mx` for `max`.
        let is_slip = || (3..=5).contains(&lower.len()) && strsim::osa_distance(&word, &lower) == 1;
        (likeness > NEAR || is_slip()).then_some((likeness, candidate))
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn a_typo_gets_its_word_and_another_word_gets_none() {
        let known = ["max", "max_len", "min", "default", "rename", "remove", "crate", "is_found"];
        for (typo, word) in [
            ("mx", "max"),
            ("maxlen", "max_len"),
            ("defualt", "default"),
            ("renmae", "rename"),
            ("is_fuond", "is_found"),
        ] {
            assert_eq!(nearest(typo, known), Some(word));
        }
        assert_eq!([nearest("colour", known), nearest("known", known)], [None, None]);
    }
}
