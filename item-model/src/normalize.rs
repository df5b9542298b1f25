//! Validates a value against its shape, and brings it to canonical spelling.

use std::collections::HashMap;

use crate::format::NO_NUL;
use crate::json::{Json, Members, Segment, excerpt, same_text};
use crate::millionths::Millionths;
use crate::order::Order;
use crate::problem::{ProblemKind, Problems, quote};
use crate::shape::{Field, Integers, Layout, Length, Native, Shape, Union, Variant, find_variant};
use crate::spelling::integer_from_text;

/// The value of an integer within `range`, in any accepted spelling.
pub(crate) fn normalize_integer(
    value: &mut Json,
    range: &Integers,
    problems: &mut Problems,
) -> Option<i128> {
    let (Json::Number(text) | Json::String(text)) = value else { return None };
    let plain = integer_from_text(text);
    let integer = plain.or_else(|| value.as_integer()).filter(|integer| range.contains(integer))?;
    match value {
        Json::String(_) => problems.respell(value, Json::integer(integer)),
        // JSON Schema counts `15.0` as an integer, so rewriting it is not reported.
        _ if plain.is_none() => *value = Json::integer(integer),
        _ => {}
    }
    Some(integer)
}

impl Layout {
    /// Validates one value of this layout, and brings it to canonical spelling. Unknown keys stay where
    /// they are. If no problem is fatal, the game reads the result, unless a `foreign` type refuses its part.
    pub fn normalize(&self, shape: &Shape, value: &mut Json, problems: &mut Problems) {
        if !self.fits(shape, value, problems) {
            problems.invalid(|| self.expected(shape), value);
        }
    }

    /// `false` if the value as a whole is wrong. Problems inside it are added to `problems`.
    fn fits(&self, shape: &Shape, value: &mut Json, problems: &mut Problems) -> bool {
        match (self.resolve(shape), &mut *value) {
            (Shape::Bool, Json::Bool(_)) | (Shape::Option(_), Json::Null) => {}
            (Shape::Option(inner), _) => return self.fits(inner, value, problems),
            (Shape::Integer(range), _) => {
                return normalize_integer(value, range, problems).is_some();
            }
            (Shape::Float(precision, range), Json::Number(text)) => {
                let number = precision.parse(text);
                if !range.contains(&number) {
                    return false;
                }
                *text = precision.print(number);
            }
            (Shape::Decimal(range, step), Json::Number(text)) => {
                let all = Integers::of_decimal(range, *step);
                match text.parse().ok().and_then(Millionths::from_f64) {
                    Some(decimal) if all.contains(&decimal.count().into()) => {
                        *text = decimal.to_string()
                    }
                    _ => return false,
                }
            }
            (Shape::String(..), Json::String(text)) if text.contains('\0') => {
                problems.invalid(|| NO_NUL.to_owned(), value);
            }
            (Shape::String(length, pattern), Json::String(text)) => {
                return length.contains(text.chars().count())
                    && pattern.as_ref().is_none_or(|pattern| pattern.admits(text));
            }
            // Every spelling that the text's standard allows is valid, so rewriting it is not reported.
            (Shape::Text(kind), Json::String(text)) => match kind.respelled(text) {
                Some(canonical) => *text = canonical,
                None if kind.admits(text) => {}
                None => match kind.read_unreal(text) {
                    Some(valid) => problems.respell(value, valid.into()),
                    None => return false,
                },
            },
            (Shape::Tuple(positions), Json::Array(list)) if list.len() == positions.len() => {
                for (index, (shape, value)) in positions.iter().zip(list).enumerate() {
                    problems.inside(Segment::Index(index), |problems| {
                        self.normalize(shape, value, problems)
                    });
                }
            }
            (Shape::Union(union), Json::Object(_)) => self.normalize_union(union, value, problems),
            (
                shape @ (Shape::List(element, length) | Shape::Set(element, length)),
                Json::Array(list),
            ) => {
                check_count(shape, *length, list.len(), problems);
                let before = problems.fatal_count();
                for (index, value) in list.iter_mut().enumerate() {
                    problems.inside(Segment::Index(index), |problems| {
                        self.normalize(element, value, problems)
                    });
                }
                if matches!(shape, Shape::Set(..)) && problems.fatal_count() == before {
                    self.normalize_set(element, list, problems);
                }
            }
            (shape @ Shape::Map { key, value, length }, Json::Object(members)) => {
                check_count(shape, *length, members.len(), problems);
                self.normalize_map(key, value, members, problems);
            }
            (Shape::Struct(fields), Json::Object(members)) => {
                self.normalize_struct(fields, members, problems)
            }
            (Shape::Enum(variants), _) => return self.normalize_enum(variants, value, problems),
            (Shape::Foreign(_), _) => refuse_nul(value, problems),
            _ => return false,
        }
        true
    }

    fn normalize_struct(&self, fields: &[Field], members: &mut Members, problems: &mut Problems) {
        let is_in_order = |(field, (key, _)): (&Field, &(String, Json))| same_text(&field.key, key);
        if fields.len() == members.len() && fields.iter().zip(&*members).all(is_in_order) {
            for (Field { key, shape, .. }, (_, value)) in fields.iter().zip(members) {
                problems.under(key, |problems| self.normalize(shape, value, problems));
            }
            return;
        }
        let mut known: Vec<Option<(String, Json)>> = vec![None; fields.len()];
        let mut unknown = Members::new();
        for (key, value) in members.drain(..) {
            match fields.iter().position(|field| field.key.eq_ignore_ascii_case(&key)) {
                None => unknown.push((key, value)),
                Some(index) => match &known[index] {
                    None => known[index] = Some((key, value)),
                    Some((first, _)) => {
                        problems
                            .under(&fields[index].key, |problems| problems.ambiguous(first, &key));
                    }
                },
            }
        }
        for (field, member) in fields.iter().zip(known) {
            problems.under(&field.key, |problems| match member {
                Some((mut key, mut value)) => {
                    problems.respell_key(&mut key, &field.key);
                    self.normalize(&field.shape, &mut value, problems);
                    members.push((key, value));
                }
                None if field.is_required() => problems.missing(|| self.expected(&field.shape)),
                None => {}
            });
        }
        unknown.iter().for_each(|(key, _)| problems.unknown(key));
        members.append(&mut unknown);
    }

    fn normalize_union(&self, union: &Union, value: &mut Json, problems: &mut Problems) {
        let tag = value.members().iter().find(|(key, _)| key.eq_ignore_ascii_case(&union.tag));
        let (tag, expected) = (tag.map(|(_, tag)| tag), || union.names().expected());
        match tag.and_then(|tag| find_variant(&union.variants, tag.as_str()?)?.data.as_ref()) {
            Some(case) => self.normalize(case, value, problems),
            None => problems.under(&union.tag, |problems| match tag {
                Some(tag) => problems.invalid(expected, tag),
                None => problems.missing(expected),
            }),
        }
    }

    fn normalize_enum(
        &self,
        variants: &[Variant],
        value: &mut Json,
        problems: &mut Problems,
    ) -> bool {
        match value {
            Json::String(text) => match find_variant(variants, text) {
                Some(Variant { name, data: None, .. }) if name == text => {}
                Some(Variant { name, data: None, .. }) => {
                    problems.respell(value, name.as_str().into())
                }
                _ => return false,
            },
            Json::Number(_) => {
                let number = value.as_integer().and_then(|number| number.try_into().ok());
                match variants.iter().find(|one| number.is_some() && one.number == number) {
                    Some(variant) => problems.respell(value, variant.name.as_str().into()),
                    None => return false,
                }
            }
            Json::Object(members) => {
                let [(key, value)] = &mut members[..] else { return false };
                let Some(Variant { name, data: Some(shape), .. }) = find_variant(variants, key)
                else {
                    return false;
                };
                problems.under(name, |problems| {
                    problems.respell_key(key, name);
                    self.normalize(shape, value, problems);
                });
            }
            _ => return false,
        }
        true
    }

    fn normalize_set(&self, element: &Shape, elements: &mut [Json], problems: &mut Problems) {
        let mut seen = HashMap::new();
        for (index, value) in elements.iter().enumerate() {
            if let Some(first) = seen.insert(self.identity(element, value), value) {
                let found = || format!("{} after {}", excerpt(value), excerpt(first));
                problems.inside(Segment::Index(index), |problems| {
                    problems
                        .add(ProblemKind::Invalid, || ("no repeats in a set".to_owned(), found()));
                });
            }
        }
        if seen.len() == elements.len() && !problems.keeps_order {
            self.sort(element, elements, |element| element.clone());
        }
    }

    fn normalize_map(
        &self,
        key: &Shape,
        value: &Shape,
        members: &mut Members,
        problems: &mut Problems,
    ) {
        let mut seen = HashMap::new();
        for (name, member) in members.iter_mut() {
            problems.under(&name.clone(), |problems| {
                match self.canonical_key(key, name) {
                    None => problems.add(ProblemKind::Invalid, || {
                        let has_nul = name.contains('\0');
                        let expected = if has_nul { NO_NUL.to_owned() } else { self.expected(key) };
                        (format!("a key that is {expected}"), quote(name))
                    }),
                    Some(canonical) => {
                        let identity = self.identity(key, &canonical.as_str().into());
                        match seen.insert(identity, name.clone()) {
                            Some(first) => problems.ambiguous(&first, name),
                            None if matches!(key, Shape::Text(kind) if kind.admits(name)) => {
                                *name = canonical
                            }
                            None => problems.respell_key(name, &canonical),
                        }
                    }
                }
                self.normalize(value, member, problems);
            });
        }
        self.sort(key, members, |(name, _)| name.as_str().into());
    }

    fn canonical_key(&self, shape: &Shape, key: &str) -> Option<String> {
        let fits = match self.resolve(shape) {
            Shape::Enum(variants) => return Some(find_variant(variants, key)?.name.clone()),
            Shape::Integer(range) => integer_from_text(key).is_some_and(|key| range.contains(&key)),
            shape => {
                let (mut key, mut problems) = (Json::from(key), Problems::default());
                self.normalize(shape, &mut key, &mut problems);
                return key.as_str().filter(|_| problems.fatal_count() == 0).map(str::to_owned);
            }
        };
        fits.then(|| key.to_owned())
    }

    /// Sorts a set or map in the order in which the game writes it.
    fn sort<T: Default>(&self, shape: &Shape, items: &mut [T], key: impl Fn(&T) -> Json) {
        let keys: Vec<Json> = items.iter().map(key).collect();
        let mut sorted: Vec<_> = keys
            .iter()
            .map(|key| match self.order(shape, key) {
                Order::Composite => (Order::Composite, key.to_string()),
                order => (order, String::new()),
            })
            .zip(items.iter_mut().map(std::mem::take))
            .collect();
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        items.iter_mut().zip(sorted).for_each(|(slot, (_, item))| *slot = item);
    }

    fn order<'a>(&self, shape: &Shape, value: &'a Json) -> Order<'a> {
        match (self.resolve(shape), value) {
            (Shape::Integer(_), Json::Number(text) | Json::String(text)) => {
                Order::Whole(text.parse().unwrap_or_default())
            }
            (Shape::Text(kind), Json::String(text)) if kind.native() == Native::Integer => {
                Order::Whole(text.parse().unwrap_or_default())
            }
            (Shape::Float(..) | Shape::Decimal(..), Json::Number(text)) => {
                Order::of_float(text.parse().unwrap_or_default())
            }
            (shape, Json::String(text)) if shape.is_tag() => Order::folded(text),
            (Shape::Struct(_), _) if *shape == Shape::Named("item.GameplayTag".to_owned()) => {
                Order::folded(value.get("tagName").and_then(Json::as_str).unwrap_or_default())
            }
            (Shape::String(..) | Shape::Text(_) | Shape::Enum(_), Json::String(text)) => {
                Order::Text(text)
            }
            _ => Order::Composite,
        }
    }
}

fn check_count(shape: &Shape, length: Length, count: usize, problems: &mut Problems) {
    if !length.contains(count) {
        let lacks_keys = matches!(shape, Shape::Map { .. }) && count < length.min;
        let kind = if lacks_keys { ProblemKind::TooFewKeys } else { ProblemKind::Invalid };
        problems.add(kind, || (shape.expected(), count.to_string()));
    }
}

fn refuse_nul(value: &Json, problems: &mut Problems) {
    if value.as_str().is_some_and(|text| text.contains('\0')) {
        problems.invalid(|| NO_NUL.to_owned(), value);
    }
    for (index, element) in value.elements().iter().enumerate() {
        problems.inside(Segment::Index(index), |problems| refuse_nul(element, problems));
    }
    for (key, member) in value.members() {
        problems.under(key, |problems| {
            refuse_nul(&key.as_str().into(), problems);
            refuse_nul(member, problems);
        });
    }
}
