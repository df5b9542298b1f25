//! Finds a payload that was valid before a change and is not after. None is given on trust.

use item_core::__internal::{
    Envelope, Json, Layout, Length, MAX_BYTES, Migration, Notes, Route, Segment, Shape, Turn,
};

use super::Transition;
use super::flow::Hop;
use super::leaves::admits;
use super::misfit::{Misfit, Witness};
use super::report::Rule;
use crate::sample::Sampler;

/// How many random payloads are tried where the built ones prove nothing.
const SEARCHES: u64 = 64;

impl Transition<'_> {
    pub(super) fn proof(&self, misfit: &Misfit) -> Option<String> {
        let (old, witnesses) = (self.old, misfit.witnesses.iter());
        let built = witnesses.filter_map(|witness| build(old, &old.root, &misfit.origin, witness));
        let searches = if misfit.witnesses.is_empty() { 0 } else { SEARCHES };
        let searched = (0..searches).filter_map(|seed| Sampler::random(old, seed).value(&old.root));
        let mut candidates = built.chain(searched).filter(|data| admits(old, &old.root, data));
        let proof = self.payload(candidates.find(|data| self.fails_at(data.clone(), misfit))?);
        (proof.len() <= MAX_BYTES).then_some(proof)
    }

    pub(super) fn payload(&self, data: Json) -> String {
        Json::array([Envelope::seal(self.name, self.from, data, Vec::new())]).to_string()
    }

    fn fails_at(&self, mut data: Json, misfit: &Misfit) -> bool {
        if self
            .migrations
            .iter()
            .try_for_each(|migration: &Migration| migration.apply(&mut data))
            .is_err()
        {
            return misfit.rule == Rule::StepStuck;
        }
        if misfit.rule == Rule::ForeignChanged {
            return !admits(self.new, &self.new.root, &data);
        }
        let mut notes = Notes::default();
        self.new.mend(&self.new.root, &mut data, &mut notes);
        notes.iter().any(|note| lies_under(&note.path.0, &misfit.at))
    }
}

fn lies_under(path: &[Segment], Route(route): &Route) -> bool {
    path.iter().zip(route).all(|pair| match pair {
        (Segment::Key(key), Turn::Key(turn)) => key.eq_ignore_ascii_case(turn) || turn == "*",
        (segment, turn) => matches!((segment, turn), (Segment::Index(_), Turn::Each)),
    })
}

/// A sample of `shape`, with the witness at the end of `hops`.
fn build(layout: &Layout, shape: &Shape, hops: &[Hop], witness: &Witness) -> Option<Json> {
    let sample = |shape: &Shape| Sampler::plain(layout).value(shape);
    let resolved = layout.resolve(shape);
    let sized = |count: &dyn Fn(Length) -> usize| {
        let mut shape = resolved.clone();
        if let Shape::String(length)
        | Shape::List(_, length)
        | Shape::Set(_, length)
        | Shape::Map { length, .. } = &mut shape
        {
            *length = Length::exactly(count(*length));
        }
        sample(&shape)
    };
    let filled = || sized(&|length| length.min.max(1));
    let variant = |name: &str, rest| {
        let Shape::Enum(variants) = resolved else { return None };
        let data = variants.iter().find(|variant| variant.name == name)?.data.as_ref()?;
        Some(Json::object([(
            name,
            build(layout, data, rest, if hops.is_empty() { &Witness::Any } else { witness })?,
        )]))
    };

    match (resolved, hops, witness) {
        (_, [], Witness::Value(value)) => Some(value.clone()),
        (Shape::Option(inner), ..) => build(layout, inner, hops, witness),
        (_, [], Witness::Length(count)) => sized(&|_| *count),
        (_, [], Witness::Variant(name)) => variant(name, &[]),
        (_, [], Witness::Repeat) => {
            let Json::Array(mut elements) = sized(&|length| length.min.max(2))? else {
                return None;
            };
            elements[1] = elements[0].clone();
            Some(Json::Array(elements))
        }
        (_, [], _) => sample(shape),
        (Shape::Enum(_), [Hop::Key(name), rest @ ..], _) => variant(name, rest),
        (Shape::Struct(fields), [Hop::Key(key), rest @ ..], _) => {
            let (mut object, field) =
                (sample(shape)?, fields.iter().find(|field| field.key == *key)?);
            match (rest, witness) {
                ([], Witness::Missing) => drop(object.remove(key)),
                _ => object.set(key, build(layout, &field.shape, rest, witness)?),
            }
            Some(object)
        }
        (Shape::List(element, _) | Shape::Set(element, _), [Hop::Element, rest @ ..], _) => {
            let Json::Array(mut elements) = filled()? else { return None };
            elements[0] = build(layout, element, rest, witness)?;
            Some(Json::Array(elements))
        }
        (Shape::Map { key, value, .. }, [hop, rest @ ..], _) => {
            let Json::Object(mut members) = filled()? else { return None };
            if matches!(hop, Hop::MapKey) {
                let key = build(layout, key, rest, witness)?;
                let key = key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                if members.iter().all(|(other, _)| *other != key) {
                    members[0].0 = key;
                }
            } else {
                members[0].1 = build(layout, value, rest, witness)?;
            }
            Some(Json::Object(members))
        }
        _ => None,
    }
}
