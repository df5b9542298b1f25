//! A contract whose files no derive wrote, for the readers in other languages.

use std::sync::LazyLock;

use item_schema::{Contract, Validator};

use crate::mutate::mutated;
use crate::tree;

pub static BY_HAND: LazyLock<Contract> = LazyLock::new(|| {
    Contract::read(concat!(env!("CARGO_MANIFEST_DIR"), "/round_trip/by_hand")).unwrap()
});

/// Samples, whole and damaged.
pub fn lists() -> Vec<String> {
    let samples = BY_HAND.modules().map(|name| tree(&BY_HAND.sample(name).unwrap()));
    mutated(&samples.collect::<Vec<_>>(), 900, true)
}

/// `written` is what a strict reader wrote back, if it found all of `list` valid.
pub fn assert_judged_alike(lists: &[String], written: impl Iterator<Item = Option<String>>) {
    let (validator, mut valid) = (Validator::new(&BY_HAND), 0);
    for (list, written) in lists.iter().zip(written) {
        assert_eq!(validator.validate(list).is_valid(), written.is_some(), "{list}");
        if let Some(written) = written {
            assert!(validator.validate(&written).is_valid(), "{list}\n{written}");
            valid += 1;
        }
    }
    assert!((lists.len() / 10..lists.len()).contains(&valid), "{valid}");
}
