//! Carries the keys that a layout does not know from a value to its edited copy.

mod pairing;

use std::collections::HashMap;

use self::pairing::{Explanation, pair};
use crate::json::{Json, Members, Path, Segment};
use crate::shape::{Layout, Shape};

/// Copies the keys in `base` that `layout` does not know to `now`. It returns the paths of those that have no place
/// there.
pub fn carry_unknown_keys(layout: &Layout, base: &Json, now: &mut Json) -> Vec<Path> {
    carry(layout, base, now, Explanation::Likeliest)
}

/// Whether another plausible explanation of the edits would put an unknown key on another list element.
pub fn is_carry_ambiguous(layout: &Layout, base: &Json, now: &Json) -> bool {
    let [likeliest, rivals @ ..] = EXPLANATIONS.map(|explanation| {
        let mut now = now.clone();
        carry(layout, base, &mut now, explanation);
        now
    });
    rivals.iter().any(|rival| *rival != likeliest)
}

/// For each element of `old`, the index that it has in `new`: by the likeliest explanation of the edits, and then by
/// each that is plausible too.
pub fn plausible_pairings(
    layout: &Layout,
    element: &Shape,
    old: &[Json],
    new: &[Json],
) -> [Vec<Option<usize>>; 3] {
    EXPLANATIONS.map(|explanation| pair(layout, element, old, new, explanation))
}

const EXPLANATIONS: [Explanation; 3] =
    [Explanation::Likeliest, Explanation::RunnerUp, Explanation::FromTheEnd];

fn carry(layout: &Layout, base: &Json, now: &mut Json, explanation: Explanation) -> Vec<Path> {
    let mut merge = Merge { layout, explanation, at: Path::default(), lost: Vec::new() };
    merge.copy_unknown(&layout.root, base, Some(now));
    merge.lost
}

struct Merge<'a> {
    layout: &'a Layout,
    explanation: Explanation,
    at: Path,
    lost: Vec<Path>,
}

impl Merge<'_> {
    /// Copies the unknown keys in `base` to `now`, which is `None` if an edit removed the value.
    fn copy_unknown(&mut self, shape: &Shape, base: &Json, mut now: Option<&mut Json>) {
        let layout = self.layout;
        match layout.resolve(shape) {
            Shape::Option(inner) => self.copy_unknown(inner, base, now),
            Shape::Struct(fields) => {
                // A hook may have written a key that its old type did not know.
                let written = now.as_deref().map_or(0, |now| now.members().len());
                let is_free = |now: &Members, key: &str| {
                    now[..written].iter().all(|(k, _)| !k.eq_ignore_ascii_case(key))
                };
                for (key, value) in base.members() {
                    match (fields.iter().find(|field| field.key == *key), now.as_deref_mut()) {
                        (Some(field), now) => self.member(&field.shape, key, value, now),
                        (None, Some(Json::Object(now))) if is_free(now, key) => {
                            now.push((key.clone(), value.clone()))
                        }
                        (None, _) => self.lost.push(self.at.join(Segment::Key(key.clone()))),
                    }
                }
            }
            // The keys of one variant mean nothing in another.
            Shape::Union(union) => {
                let now = now.filter(|now| now.get(&union.tag) == base.get(&union.tag));
                if let Some(case) = union.case_of(base) {
                    self.copy_unknown(case, base, now);
                }
            }
            Shape::Tuple(positions) => {
                for (index, (shape, value)) in positions.iter().zip(base.elements()).enumerate() {
                    let now = match now.as_deref_mut() {
                        Some(Json::Array(now)) => now.get_mut(index),
                        _ => None,
                    };
                    self.child(Segment::Index(index), shape, value, now);
                }
            }
            Shape::Enum(variants) => {
                for variant in variants {
                    if let Some((shape, data)) = variant.data.as_ref().zip(base.get(&variant.name))
                    {
                        self.member(shape, &variant.name, data, now.as_deref_mut());
                    }
                }
            }
            Shape::Map { key, value, .. } => {
                let identity = |name: &str| layout.identity(key, &name.into());
                let mut slots: HashMap<String, &mut Json> = match now {
                    Some(Json::Object(now)) => {
                        now.iter_mut().map(|(k, v)| (identity(k), v)).collect()
                    }
                    _ => HashMap::new(),
                };
                for (name, member) in base.members() {
                    self.child(
                        Segment::Key(name.clone()),
                        value,
                        member,
                        slots.remove(&identity(name)),
                    );
                }
            }
            Shape::List(element, _) | Shape::Set(element, _) => {
                let now = match now {
                    Some(Json::Array(now)) => &mut now[..],
                    _ => &mut [],
                };
                let places = pair(layout, element, base.elements(), now, self.explanation);
                for (index, (value, place)) in base.elements().iter().zip(places).enumerate() {
                    self.child(Segment::Index(index), element, value, place.map(|at| &mut now[at]));
                }
            }
            _ => {}
        }
    }

    fn member(&mut self, shape: &Shape, key: &str, base: &Json, now: Option<&mut Json>) {
        self.child(Segment::Key(key.to_owned()), shape, base, now.and_then(|now| now.get_mut(key)));
    }

    fn child(&mut self, segment: Segment, shape: &Shape, base: &Json, now: Option<&mut Json>) {
        self.at.0.push(segment);
        self.copy_unknown(shape, base, now);
        self.at.0.pop();
    }
}
