//! Fits the keys of an object to a struct, or to a variant of a union.

use item_model::{Field, Json, PathPattern, PatternSegment, Shape, Step, Union, excerpt};

use super::{Fit, step, text};
use crate::check::flow::{Case, Slot, meaning_if_missing, open};
use crate::check::incompatibility::{Incompatibility, Witness};
use crate::check::leaves::{admits, keeps_meaning};
use crate::report::Rule;
use crate::sample::Sampler;

impl<'a> Fit<'a> {
    /// An object whose tag is no name is held against the first variant, which tells what it lacks.
    pub(super) fn union(&mut self, case: &Case<'a>, slots: &[Slot<'a>], union: &'a Union) {
        let all: Vec<&[Field]> = union.cases().map(|(_, shape)| shape.fields()).collect();
        let Some(index) = slots.iter().position(|slot| slot.key == union.tag) else {
            return self.variant(case, slots, all[0], &all);
        };
        let (mut tags, mut slots) = (slots[index].flow.clone(), slots.to_vec());
        open(&mut tags, self.old);
        for tag in tags {
            let name = tag.constant().filter(|name| name.as_str().is_some());
            match (name, name.and_then(|name| union.case(name.as_str()?))) {
                (Some(name), None) => self.inside(PatternSegment::Key(union.tag.clone()), |fit| {
                    let Shape::Enum(names) = union.names() else { return };
                    let successor = fit.successor_variant(&names);
                    fit.variant_removed(
                        &tag,
                        successor.and_then(|new| fit.replace(name, new.into())),
                    );
                }),
                (_, shape) => {
                    slots[index].flow = vec![tag];
                    self.variant(case, &slots, shape.map_or(all[0], Shape::fields), &all);
                }
            }
        }
    }

    /// A step works on every variant, so it is no remedy if it adds or takes a key against another's will.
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
            found.remedy.take_if(|_| is_harmful);
        }
    }

    fn path_to(&self, key: &str) -> PathPattern {
        PathPattern([&self.at[..], &[PatternSegment::Key(key.to_owned())]].concat())
    }

    pub(super) fn object(&mut self, case: &Case<'a>, slots: &[Slot<'a>], fields: &'a [Field]) {
        let mut arrived: Vec<&Field> =
            fields.iter().filter(|f| slots.iter().all(|slot| slot.key != f.key)).collect();
        for slot in slots {
            let path = self.path_to(&slot.key);
            if let Some(field) = fields.iter().find(|field| field.key == slot.key) {
                self.inside(PatternSegment::Key(slot.key.clone()), |fit| fit.slot(slot, field));
                continue;
            }
            let (rule, message, remedy) = match self.successor(slot, &arrived) {
                Some(index) => {
                    let key = &arrived.remove(index).key;
                    let message = format!(
                        "this key is gone and {key:?} is new, so old entries would lose the value"
                    );
                    (
                        Rule::KeyRenamed,
                        message,
                        step("rename", [text(&path), text(&self.path_to(key))]),
                    )
                }
                None => {
                    let message = "this key is gone, and old entries can have it".to_owned();
                    (Rule::KeyRemoved, message, step("remove", [text(&path)]))
                }
            };
            self.found.push(
                Incompatibility::new(rule, &path.0, message)
                    .shown_by(&slot.origin, [Witness::Any])
                    .fixed_by(remedy),
            );
        }
        for field in arrived.into_iter().filter(|field| field.is_required()) {
            let (path, message) = (
                self.path_to(&field.key),
                "this key is required, and old entries lack it".to_owned(),
            );
            let remedy = Sampler::plain(self.new)
                .value(&field.shape)
                .and_then(|value| add(path.clone(), value));
            self.found.push(
                Incompatibility::new(Rule::KeyRequired, &path.0, message)
                    .shown_by(&case.origin, [Witness::Any])
                    .fixed_by(remedy),
            );
        }
    }

    /// The key that arrived with the type of one that left. Of several, that with the nearest name.
    fn successor(&self, slot: &Slot<'a>, arrived: &[&'a Field]) -> Option<usize> {
        let fits = |field: &'a Field| {
            let mut trial = Fit { pairs_keys: false, ..Fit::new(self.old, self.new) };
            trial.flow(&slot.flow, &field.shape);
            trial.found.is_empty()
        };
        let candidates =
            arrived.iter().enumerate().filter(|(_, field)| self.pairs_keys && fits(field));
        let likeness = |field: &Field| strsim::jaro_winkler(&slot.key, &field.key);
        candidates.max_by(|a, b| likeness(a.1).total_cmp(&likeness(b.1))).map(|(index, _)| index)
    }

    fn slot(&mut self, slot: &Slot<'a>, field: &'a Field) {
        let before = self.found.len();
        self.flow(&slot.flow, &field.shape);
        let has_changed_inside = self.found.len() > before;

        let default = meaning_if_missing(self.new, field);
        for meaning in &slot.absent {
            let (rule, message) = match (meaning, &default) {
                (_, None) => (
                    Rule::KeyRequired,
                    "this key is now required, and old entries can lack it".to_owned(),
                ),
                // A change inside the type shows in its default too, and is one mistake.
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
            let value = meaning.iter().chain(&default).find(can_be_written).cloned();
            let value = value.or_else(|| Sampler::plain(self.new).value(&field.shape));
            let remedy = value.and_then(|value| add(PathPattern(self.at.clone()), value));
            let witness = (rule == Rule::KeyRequired).then_some(Witness::Missing);
            self.found.push(
                Incompatibility::new(rule, &self.at, message)
                    .shown_by(&slot.origin, witness)
                    .fixed_by(remedy),
            );
        }
    }
}

fn add(path: PathPattern, value: Json) -> Option<Step> {
    step("add", [text(&path), value])
}
