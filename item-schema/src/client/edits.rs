//! Applies the difference between two values to a third.
//!
//! All three are valid and canonical, and have their defaults written out. `None` is a key that is missing.

use std::collections::HashMap;

use item_model::{Json, Layout, Path, Segment, Shape, plausible_pairings};

/// Why the edits cannot be applied.
#[derive(Clone)]
pub(crate) struct Refusal {
    pub rule: &'static str,
    pub path: Path,
    pub message: String,
}

impl Refusal {
    pub(super) fn new(rule: &'static str, message: impl Into<String>) -> Refusal {
        Refusal { rule, path: Path::default(), message: message.into() }
    }

    fn under(mut self, segment: Segment) -> Refusal {
        self.path.0.insert(0, segment);
        self
    }
}

/// How the value that is edited differs from the one that the client started with.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Difference {
    /// Someone else has changed it. Both cannot change one value.
    Changed,
    /// It has what the client cannot see: more keys, or more exact values.
    Hidden,
}

#[derive(Clone, Copy)]
pub(crate) struct Edits<'a> {
    pub layout: &'a Layout,
    pub difference: Difference,
}

type Value<'a> = Option<&'a Json>;

impl Edits<'_> {
    /// `own`, with the edits that turn `before` into `after`.
    pub(crate) fn apply(
        self,
        shape: &Shape,
        [before, after, own]: [Value<'_>; 3],
    ) -> Result<Option<Json>, Refusal> {
        let is_same = |a, b| is_same(self.layout, shape, a, b);
        if is_same(before, after) {
            return Ok(own.cloned());
        }
        if let (Some(before), Some(after), Some(own)) = (before, after, own)
            && let Some(edited) = self.apply_inside(shape, [before, after, own])?
        {
            return Ok(Some(edited));
        }
        let is_nothing = |value: Value<'_>| value.is_none_or(Json::is_null);
        match self.difference {
            Difference::Changed if !is_same(own, before) && !is_same(own, after) => {
                Err(Refusal::new("conflict", "it has been changed since the client was sent it"))
            }
            Difference::Hidden if is_nothing(before) && !is_nothing(own) => {
                Err(Refusal::new("hidden", "it would overwrite a value that this build cannot see"))
            }
            _ => Ok(after.cloned()),
        }
    }

    /// `None` if the values have no parts, or not the same ones.
    fn apply_inside(self, shape: &Shape, all: [&Json; 3]) -> Result<Option<Json>, Refusal> {
        let (layout, [before, after, own]) = (self.layout, all);
        let [shape, others @ ..] =
            all.map(|value| layout.resolve_for(layout.resolve_present(shape), value));
        if all.iter().any(|one| one.is_null())
            || others.iter().any(|one| !std::ptr::eq(*one, shape))
        {
            return Ok(None);
        }
        let variant = |value: &Json| value.members().first().map(|(name, _)| name.clone());
        Ok(Some(match shape {
            Shape::Enum(_)
                if all.iter().any(|one| variant(one).is_none_or(|it| Some(it) != variant(own))) =>
            {
                return Ok(None);
            }
            Shape::Struct(_) | Shape::Map { .. } | Shape::Enum(_) => {
                self.apply_to_members(shape, all)?
            }
            Shape::Tuple(positions) => {
                let edited = positions.iter().enumerate().map(|(index, shape)| {
                    self.apply_at(
                        Segment::Index(index),
                        shape,
                        all.map(|one| one.elements().get(index)),
                    )
                });
                Json::array(edited.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?)
            }
            Shape::List(element, _) | Shape::Set(element, _)
                if self.difference == Difference::Hidden && own != before =>
            {
                let is_set = matches!(shape, Shape::Set(..));
                self.apply_to_elements(element, is_set, [before, after, own].map(Json::elements))?
            }
            _ => return Ok(None),
        }))
    }

    fn apply_at(
        self,
        at: Segment,
        shape: &Shape,
        all: [Value<'_>; 3],
    ) -> Result<Option<Json>, Refusal> {
        self.apply(shape, all).map_err(|refusal| refusal.under(at))
    }

    fn apply_to_members(self, shape: &Shape, all: [&Json; 3]) -> Result<Json, Refusal> {
        let identity = |key: &str| match shape {
            Shape::Map { key: shape, .. } => self.layout.identity(shape, &key.into()),
            _ => key.to_owned(),
        };
        let by_key: [HashMap<String, &Json>; 3] = all.map(|value| {
            value.members().iter().map(|(key, member)| (identity(key), member)).collect()
        });
        let [before, after, own] = all.map(Json::members);
        let (mut seen, mut edited) = (std::collections::HashSet::new(), Vec::new());
        for (key, _) in own.iter().chain(after).chain(before) {
            let identity = identity(key);
            let values = by_key.each_ref().map(|members| members.get(&identity).copied());
            let value = match self.layout.child(shape, Some(key)) {
                _ if !seen.insert(identity) => None,
                Some(child) => self.apply_at(Segment::Key(key.clone()), child, values)?,
                None => values[2].cloned(),
            };
            edited.extend(value.map(|value| (key.clone(), value)));
        }
        Ok(Json::Object(edited))
    }

    /// `own` has at each index the whole of the element that `before` has there.
    fn apply_to_elements(
        self,
        element: &Shape,
        is_set: bool,
        [before, after, own]: [&[Json]; 3],
    ) -> Result<Json, Refusal> {
        let unmatched = || {
            let message = "an element has values that this build cannot see, and the edit does not tell which element it is now";
            Refusal::new("unmatched", message)
        };
        if own.len() != before.len() {
            return Err(unmatched());
        }
        // For each element of `after`, the index of the one with hidden values that it was.
        let sources = |places: Vec<Option<usize>>| {
            let mut sources = vec![None; after.len()];
            for (index, place) in places.into_iter().enumerate() {
                if let Some(place) = place.filter(|_| own[index] != before[index]) {
                    sources[place] = Some(index);
                }
            }
            sources
        };
        let likeliest = if is_set {
            let identity = |value| self.layout.identity(element, value);
            let now: HashMap<String, usize> = after.iter().map(identity).zip(0..).collect();
            let places =
                Vec::from_iter(before.iter().map(|value| now.get(&identity(value)).copied()));
            let has_new = places.iter().flatten().count() < after.len();
            if has_new
                && places
                    .iter()
                    .enumerate()
                    .any(|(at, place)| place.is_none() && own[at] != before[at])
            {
                return Err(unmatched());
            }
            sources(places)
        } else {
            let [likeliest, rivals @ ..] =
                plausible_pairings(self.layout, element, before, after).map(sources);
            let values = |sources: &[Option<usize>]| {
                Vec::from_iter(sources.iter().map(|at| Some(&own[(*at)?])))
            };
            if rivals.iter().any(|rival| values(rival) != values(&likeliest)) {
                return Err(unmatched());
            }
            likeliest
        };
        let edited =
            after.iter().zip(likeliest).enumerate().map(|(place, (value, source))| match source {
                Some(at) => self.apply_at(
                    Segment::Index(place),
                    element,
                    [&before[at], value, &own[at]].map(Some),
                ),
                None => Ok(Some(value.clone())),
            });
        Ok(Json::array(edited.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?))
    }
}

/// Whether two values load as equal.
pub(super) fn is_same(layout: &Layout, shape: &Shape, a: Value<'_>, b: Value<'_>) -> bool {
    a == b || a.zip(b).is_some_and(|(a, b)| layout.identity(shape, a) == layout.identity(shape, b))
}
