//! Finds a payload that was valid before a change and is not after. Each one is validated before it is shown.

use item_model::{
    Envelope, Json, Layout, Length, MAX_BYTES, PathPattern, ProblemKind, Segment, Shape,
};

use super::Transition;
use super::flow::OriginSegment;
use super::incompatibility::{Incompatibility, Witness};
use super::leaves::admits;
use super::rule::Rule;
use crate::sample::Sampler;

/// How many random payloads are tried where the built ones prove nothing.
const SEARCHES: u64 = 64;

impl Transition<'_> {
    pub(super) fn proof(&self, incompatibility: &Incompatibility) -> Option<String> {
        let (old, witnesses) = (self.old, incompatibility.witnesses.iter());
        let built =
            witnesses.filter_map(|witness| build(old, &old.root, &incompatibility.origin, witness));
        let searches = if incompatibility.witnesses.is_empty() { 0 } else { SEARCHES };
        let searched = (0..searches).filter_map(|seed| Sampler::random(old, seed).value(&old.root));
        let mut candidates = built.chain(searched).filter(|data| admits(old, &old.root, data));
        let proof =
            self.payload(candidates.find(|data| self.fails_at(data.clone(), incompatibility))?);
        (proof.len() <= MAX_BYTES).then_some(proof)
    }

    pub(super) fn payload(&self, data: Json) -> String {
        Json::array([Envelope::seal(self.old_name(), self.from, data, Vec::new())]).to_string()
    }

    fn fails_at(&self, mut data: Json, incompatibility: &Incompatibility) -> bool {
        let problems = self.run(&mut data);
        match incompatibility.rule {
            _ if problems.count(ProblemKind::Stuck) > 0 => incompatibility.rule == Rule::StepStuck,
            Rule::ForeignChanged => {
                let whole = self.whole(self.steps());
                !admits(&whole, &whole.root, &data)
            }
            _ => problems.iter().any(|problem| lies_under(&problem.path.0, &incompatibility.at)),
        }
    }
}

fn lies_under(path: &[Segment], pattern: &PathPattern) -> bool {
    path.iter().zip(&pattern.0).all(|(segment, wanted)| match (segment, wanted.key()) {
        (Segment::Key(key), wanted) => wanted.is_none_or(|wanted| key.eq_ignore_ascii_case(wanted)),
        pair => matches!(pair, (Segment::Index(_), None)),
    })
}

/// A sample of `shape`, with the witness at the end of `segments`.
fn build(
    layout: &Layout,
    shape: &Shape,
    segments: &[OriginSegment],
    witness: &Witness,
) -> Option<Json> {
    let sample = |shape: &Shape| Sampler::plain(layout).value(shape);
    let resolved = layout.resolve(shape);
    let sized = |count: &dyn Fn(Length) -> usize| {
        let mut shape = resolved.clone();
        if let Shape::String(length, _)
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
            build(layout, data, rest, if segments.is_empty() { &Witness::Any } else { witness })?,
        )]))
    };

    match (resolved, segments, witness) {
        (_, [], Witness::Value(value)) => Some(value.clone()),
        (Shape::Option(inner), ..) => build(layout, inner, segments, witness),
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
        (Shape::Enum(_), [OriginSegment::Key(name), rest @ ..], _) => variant(name, rest),
        (Shape::Union(union), [OriginSegment::Key(name), rest @ ..], _) => {
            build(layout, union.case(name)?, rest, witness)
        }
        (Shape::Tuple(positions), [OriginSegment::Position(index), rest @ ..], _) => {
            let Json::Array(mut elements) = sample(shape)? else { return None };
            elements[*index] = build(layout, &positions[*index], rest, witness)?;
            Some(Json::Array(elements))
        }
        (Shape::Struct(fields), [OriginSegment::Key(key), rest @ ..], _) => {
            let (mut object, field) =
                (sample(shape)?, fields.iter().find(|field| field.key == *key)?);
            match (rest, witness) {
                ([], Witness::Missing) => drop(object.remove(key)),
                _ => object.set(key, build(layout, &field.shape, rest, witness)?),
            }
            Some(object)
        }
        (
            Shape::List(element, _) | Shape::Set(element, _),
            [OriginSegment::Element, rest @ ..],
            _,
        ) => {
            let Json::Array(mut elements) = filled()? else { return None };
            elements[0] = build(layout, element, rest, witness)?;
            Some(Json::Array(elements))
        }
        (Shape::Map { key, value, .. }, [segment, rest @ ..], _) => {
            let Json::Object(mut members) = filled()? else { return None };
            if matches!(segment, OriginSegment::MapKey) {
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
