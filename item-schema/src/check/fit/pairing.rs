//! Tells what has become of the keys that are gone, and asks where it cannot know.

use std::collections::HashMap;

use item_model::{Field, PathPattern, Unit};

use super::{Fit, text};
use crate::check::flow::{Inputs, Slot};
use crate::check::incompatibility::{Incompatibility, Witness};
use crate::check::remedy::Remedy;
use crate::check::remedy::{MOST_CHOICES, one_of, step};
use crate::check::rule::Rule;
use crate::check::units;

/// The words of a key, apart from a unit at its end.
fn stem(key: &str) -> Vec<String> {
    Unit::split_key(key).0
}

/// Whether one key has all the words of the other, as `activeDesire` has those of `desire`.
fn is_related(a: &str, b: &str) -> bool {
    let has_all = |whole: &[String], part: &[String]| {
        !part.is_empty() && part.iter().all(|word| whole.contains(word))
    };
    let (a, b) = (stem(a), stem(b));
    has_all(&a, &b) || has_all(&b, &a)
}

/// For each key that is gone, the index of the only new key with the same stem.
fn same_stem(gone: &[&Slot<'_>], added: &[&Field]) -> Vec<Option<usize>> {
    let mut by_stem = HashMap::<_, [Vec<usize>; 2]>::new();
    for (index, slot) in gone.iter().enumerate() {
        by_stem.entry(stem(&slot.key)).or_default()[0].push(index);
    }
    for (index, field) in added.iter().enumerate() {
        by_stem.entry(stem(&field.key)).or_default()[1].push(index);
    }
    let mut pairs = vec![None; gone.len()];
    for [old, new] in by_stem.values() {
        if let ([old], [new]) = (&old[..], &new[..]) {
            pairs[*old] = Some(*new);
        }
    }
    pairs
}

impl<'a> Fit<'a> {
    /// The finding for each key that is gone, and the new keys that none of them can have become.
    ///
    /// A rename is certain if the names differ only in case, punctuation or a unit. A name that extends
    /// another can mean its opposite, as `nonTradable` does.
    pub(super) fn pair(
        &self,
        gone: &[&Slot<'a>],
        added: &[&'a Field],
    ) -> (Vec<Incompatibility>, Vec<&'a Field>) {
        if gone.is_empty() || !self.pairs_keys {
            return (gone.iter().map(|slot| self.removal(slot, &[])).collect(), added.to_vec());
        }
        let pairs = same_stem(gone, added);
        let mut is_claimed = vec![false; added.len()];
        pairs.iter().flatten().for_each(|new| is_claimed[*new] = true);
        let free: Vec<usize> = (0..added.len()).filter(|new| !is_claimed[*new]).collect();
        let unpaired: Vec<usize> = (0..gone.len()).filter(|old| pairs[*old].is_none()).collect();

        let mut candidates = vec![Vec::new(); gone.len()];
        for &old in &unpaired {
            let fitting = free.iter().filter(|new| self.fits(gone[old], added[**new]));
            candidates[old] = fitting.copied().take(MOST_CHOICES + 1).collect();
        }
        let fields = |indexes: &[usize]| -> Vec<&Field> {
            indexes.iter().take(MOST_CHOICES + 1).map(|new| added[*new]).collect()
        };
        let findings = gone.iter().enumerate().map(|(old, slot)| match pairs[old] {
            Some(new) => self.rename(slot, added[new]),
            None if candidates[old].is_empty() => self.removal(slot, &fields(&free)),
            None => self.possible_rename(slot, &fields(&candidates[old])),
        });
        let findings = findings.collect();

        // A new key that may be a rename gets no `add` yet. The check asks for that once the renames are
        // filled in.
        let undecided: Vec<usize> =
            unpaired.into_iter().filter(|old| !candidates[*old].is_empty()).collect();
        let is_candidate =
            |field: &'a Field| undecided.iter().any(|old| self.fits(gone[*old], field));
        (
            findings,
            free.into_iter().map(|new| added[new]).filter(|field| !is_candidate(field)).collect(),
        )
    }

    fn fits(&self, slot: &Slot<'a>, field: &'a Field) -> bool {
        let mut trial = Fit { pairs_keys: false, ..Fit::new(self.old, self.new, Inputs::Usual) };
        trial.flow(&slot.flow, &field.shape);
        trial.found.iter().all(|one| matches!(one.rule, Rule::UnitChanged | Rule::UnitDropped))
    }

    fn loss(&self, rule: Rule, slot: &Slot<'a>, message: String) -> Incompatibility {
        Incompatibility::new(rule, &self.path_to(&slot.key).0, message)
            .shown_by(&slot.origin, [Witness::Any])
    }

    fn rename(&self, slot: &Slot<'a>, field: &Field) -> Incompatibility {
        let (from, to) = (self.path_to(&slot.key), self.path_to(&field.key));
        let message = format!(
            "this key is gone and {:?} is new, so old entries would lose the value",
            field.key
        );
        let rename = step("rename", [text(&from), text(&to)]).map(Remedy::from);
        let scale = units::questions_for_rename(slot, self.new, field, &to);
        self.loss(Rule::KeyRenamed, slot, message).fixed_by(rename.into_iter().chain(scale))
    }

    fn possible_rename(&self, slot: &Slot<'a>, candidates: &[&Field]) -> Incompatibility {
        let names = one_of(candidates.iter().map(|field| format!("{:?}", field.key)));
        let message = format!(
            "this key is gone and may have become {names}, so old entries would lose the value"
        );
        self.loss(Rule::KeyRenamed, slot, message).fixed_by(self.ask_for_key(slot, candidates))
    }

    /// `others` are new keys of another type. The key may have become one of them, so the fix then asks.
    fn removal(&self, slot: &Slot<'a>, others: &[&Field]) -> Incompatibility {
        let remedy = match others {
            [] => {
                Vec::from_iter(step("remove", [text(&self.path_to(&slot.key))]).map(Remedy::from))
            }
            _ => self.ask_for_key(slot, others),
        };
        let message = "this key is gone, and old entries can have it".to_owned();
        self.loss(Rule::KeyRemoved, slot, message).fixed_by(remedy)
    }

    /// Asks which of `fields` the key has become. If one of them has another unit in its name, a `scale` comes first.
    fn ask_for_key(&self, slot: &Slot<'a>, fields: &[&Field]) -> Vec<Remedy> {
        let from = self.path_to(&slot.key);
        let scales =
            fields.iter().map(|field| units::questions_for_rename(slot, self.new, field, &from));
        let mut remedies = scales.into_iter().find(|scales| !scales.is_empty()).unwrap_or_default();
        let choices = fields.iter().map(|field| text(&self.path_to(&field.key)).to_string());
        remedies.extend(ask_for_path(&from, one_of(choices)));
        remedies
    }

    /// Turns a `remove` into a question where another object has a new key of a similar name.
    pub(super) fn ask_about_moves(&mut self) {
        let key = |path: &PathPattern| path.split_last_key().map_or("", |(_, key)| key).to_owned();
        for found in self.found.iter_mut().filter(|found| found.rule == Rule::KeyRemoved) {
            if !matches!(found.remedy[..], [Remedy { question: None, .. }]) {
                continue;
            }
            let places = self.new_keys.iter().filter(|new| {
                new.split_at_element().0 == found.at.split_at_element().0
                    && is_related(&key(new), &key(&found.at))
            });
            let choices = one_of(places.map(|new| text(new).to_string()));
            if !choices.is_empty() {
                found.remedy = Vec::from_iter(ask_for_path(&found.at, choices));
            }
        }
    }
}

fn ask_for_path(from: &PathPattern, choices: String) -> Option<Remedy> {
    let choices = format!("{choices}; to delete the values instead, write remove({})", text(from));
    Some(Remedy::asking(step("rename", [text(from), text(from)])?, "to", choices))
}
