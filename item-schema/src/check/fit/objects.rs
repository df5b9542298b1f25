//! Fits the keys of an object to a struct, or to a variant of a union.

use std::collections::{HashMap, HashSet};

use item_model::{Field, Json, PathPattern, PatternSegment, Shape, Union, excerpt};

use super::{Fit, text};
use crate::check::flow::{Case, Inputs, Slot, Source, meaning_if_missing, open};
use crate::check::incompatibility::{Incompatibility, Witness};
use crate::check::leaves::{admits, keeps_meaning};
use crate::check::remedy::Remedy;
use crate::check::remedy::step;
use crate::check::rule::Rule;
use crate::check::units;

impl<'a> Fit<'a> {
    /// An object without a valid tag is compared with the first variant, so that the findings say what it
    /// lacks.
    pub(super) fn union(&mut self, case: &Case<'a>, slots: &[Slot<'a>], union: &'a Union) {
        let all: Vec<&[Field]> = union.cases().map(|(_, shape)| shape.fields()).collect();
        let Some(index) = slots.iter().position(|slot| slot.key == union.tag) else {
            let (before, tag) = (self.found.len(), self.path_to(&union.tag));
            self.variant(case, slots, all[0], &all);
            for found in self.found[before..].iter_mut().filter(|found| found.at == tag) {
                found.remedy = Vec::from_iter(add_any(&tag, union.names().expected()));
            }
            return;
        };
        let (mut tags, mut slots) = (slots[index].flow.clone(), slots.to_vec());
        open(&mut tags, self.old);
        for tag in tags.into_iter().filter(|tag| tag.source != Source::Spelling) {
            let name = tag.constant().filter(|name| name.as_str().is_some());
            match (name, name.and_then(|name| union.case(name.as_str()?))) {
                (Some(name), None) => self.inside(PatternSegment::Key(union.tag.clone()), |fit| {
                    let Shape::Enum(names) = union.names() else { return };
                    fit.variant_removed(&tag, fit.successor_variant(name, &names));
                }),
                (_, shape) => {
                    slots[index].flow = vec![tag];
                    self.variant(case, &slots, shape.map_or(all[0], Shape::fields), &all);
                }
            }
        }
    }

    /// Fits one variant. A step applies to every variant, so a remedy is dropped if it would add or remove a
    /// key wrongly in another.
    fn variant(
        &mut self,
        case: &Case<'a>,
        slots: &[Slot<'a>],
        fields: &'a [Field],
        all: &[&[Field]],
    ) {
        let before = self.found.len();
        self.object(case, slots, fields);
        for found in &mut self.found[before..] {
            let [PatternSegment::Key(key)] = &found.at.0[self.at.len()..] else { continue };
            let having = all.iter().filter(|own| own.iter().any(|field| field.key == *key)).count();
            let is_harmful = match found.rule {
                Rule::KeyRequired | Rule::DefaultChanged => having < all.len(),
                Rule::KeyRemoved | Rule::KeyRenamed => having > 0,
                _ => having > 1,
            };
            if is_harmful {
                found.remedy.clear();
            }
        }
    }

    pub(super) fn path_to(&self, key: &str) -> PathPattern {
        PathPattern([&self.at[..], &[PatternSegment::Key(key.to_owned())]].concat())
    }

    pub(super) fn object(&mut self, case: &Case<'a>, slots: &[Slot<'a>], fields: &'a [Field]) {
        let by_key: HashMap<&str, &Field> =
            fields.iter().map(|field| (&*field.key, field)).collect();
        let kept: HashSet<&str> = slots.iter().map(|slot| &*slot.key).collect();
        let gone: Vec<&Slot<'a>> =
            slots.iter().filter(|slot| !by_key.contains_key(&*slot.key)).collect();
        let added: Vec<&Field> =
            fields.iter().filter(|field| !kept.contains(&*field.key)).collect();
        let (losses, unclaimed) = self.pair(&gone, &added);

        let mut losses = losses.into_iter();
        for slot in slots {
            match by_key.get(&*slot.key) {
                Some(field) => {
                    self.inside(PatternSegment::Key(slot.key.clone()), |fit| fit.slot(slot, field))
                }
                None => self.found.extend(losses.next()),
            }
        }
        for field in unclaimed {
            let path = self.path_to(&field.key);
            if field.is_required() {
                let message = "this key is required, and old entries lack it".to_owned();
                self.found.push(
                    Incompatibility::new(Rule::KeyRequired, &path.0, message)
                        .shown_by(&case.origin, [Witness::Any])
                        .fixed_by(add_any(&path, self.new.expected(&field.shape))),
                );
            }
            self.new_keys.push(path);
        }
    }

    fn slot(&mut self, slot: &Slot<'a>, field: &'a Field) {
        // Comparing ranges and defaults makes sense only once the numbers are in the new unit.
        let unscaled = || units::unscaled_rename(slot, self.new, field, &self.at);
        let changed = units::change(slot, (self.old, self.new), field, &self.at);
        if let Some(found) = changed.or_else(|| (self.inputs == Inputs::All).then(unscaled)?) {
            let is_changed = found.rule == Rule::UnitChanged;
            self.found.push(found);
            if is_changed {
                return;
            }
        }
        let before = self.found.len();
        let unscaled = slot.measure.as_ref().filter(|measure| !measure.is_scaled);
        self.units = [unscaled.and_then(|measure| measure.unit.clone()), field.unit.clone()];
        self.flow(&slot.flow, &field.shape);
        let has_changed_inside = self.found[before..]
            .iter()
            .any(|one| !matches!(one.rule, Rule::SpellingLost | Rule::UnitDropped));

        let default = meaning_if_missing(self.new, field);
        for meaning in &slot.absent {
            let (rule, message) = match (meaning, &default) {
                (_, None) => (
                    Rule::KeyRequired,
                    "this key is now required, and old entries can lack it".to_owned(),
                ),
                // A change inside the type also changes its default. Report it only once.
                (Some(old), Some(new))
                    if !has_changed_inside && !keeps_meaning(self.new, &field.shape, old, new) =>
                {
                    (
                        Rule::DefaultChanged,
                        format!(
                            "a missing key meant {}, and now means {}",
                            excerpt(old),
                            excerpt(new)
                        ),
                    )
                }
                _ => continue,
            };
            let can_be_written =
                |value: &&Json| !value.is_null() || admits(self.new, &field.shape, value);
            let path = PathPattern(self.at.clone());
            let remedy = match meaning.as_ref().filter(can_be_written) {
                Some(meant) => step("add", [text(&path), meant.clone()]).map(Remedy::from),
                None => add_any(&path, self.new.expected(&field.shape)),
            };
            let witness = (rule == Rule::KeyRequired).then_some(Witness::Missing);
            self.found.push(
                Incompatibility::new(rule, &self.at, message)
                    .shown_by(&slot.origin, witness)
                    .fixed_by(remedy),
            );
        }
    }
}

/// An `add` step with a placeholder, for a value that old entries do not have.
fn add_any(path: &PathPattern, expected: String) -> Option<Remedy> {
    let choices = format!("what old entries get: {expected}");
    Some(Remedy::asking(step("add", [text(path), Json::Null])?, "value", choices))
}
