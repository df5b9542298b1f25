//! Checks a value against its shape, and brings it to canonical spelling.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::notes::quote;
use super::{DATA_KEY, NO_NUL, NoteKind, Notes};
use crate::Decimal;
use crate::codec::{Folded, Order};
use crate::json::{Json, Members, Segment, excerpt};
use crate::shape::{Field, Layout, Length, Shape, Text, Variant, find_variant, integer_from_text};

/// Mends an entry's data. Unknown keys stay where they are. If no note is fatal, the strict reader
/// takes the result, unless a `foreign` type refuses its part.
pub fn mend(layout: &Layout, data: &mut Json, notes: &mut Notes) {
    notes.under(DATA_KEY, |notes| layout.mend(&layout.root, data, notes));
}

/// The value of an integer within `range`, in any accepted spelling.
pub(super) fn mend_integer(
    value: &mut Json,
    range: &RangeInclusive<i128>,
    notes: &mut Notes,
) -> Option<i128> {
    let (Json::Number(text) | Json::String(text)) = value else { return None };
    let plain = integer_from_text(text);
    let integer = plain.or_else(|| value.as_integer()).filter(|integer| range.contains(integer))?;
    match value {
        Json::String(_) => notes.respell(value, Json::integer(integer)),
        // JSON Schema counts `15.0` as an integer, so it is rewritten without a note.
        _ if plain.is_none() => *value = Json::integer(integer),
        _ => {}
    }
    Some(integer)
}

impl Layout {
    /// Mends one value of this layout.
    pub fn mend(&self, shape: &Shape, value: &mut Json, notes: &mut Notes) {
        if !self.fits(shape, value, notes) {
            notes.fault(|| self.expected(shape), value);
        }
    }

    /// `false` if the value as a whole is wrong. Faults inside it are noted.
    fn fits(&self, shape: &Shape, value: &mut Json, notes: &mut Notes) -> bool {
        match (self.resolve(shape), &mut *value) {
            (Shape::Bool, Json::Bool(_)) | (Shape::Option(_), Json::Null) => {}
            (Shape::Option(inner), _) => return self.fits(inner, value, notes),
            (Shape::Integer(range), _) => return mend_integer(value, range, notes).is_some(),
            (Shape::Float(precision, range), Json::Number(text)) => {
                let number = precision.parse(text);
                if !range.contains(&number) {
                    return false;
                }
                *text = precision.print(number);
            }
            (Shape::Decimal(range), Json::Number(text)) => {
                match text.parse().ok().and_then(Decimal::from_f64) {
                    Some(decimal) if range.contains(&decimal) => *text = decimal.to_string(),
                    _ => return false,
                }
            }
            (Shape::String(_), Json::String(text)) if text.contains('\0') => {
                notes.fault(|| NO_NUL.to_owned(), value);
            }
            (Shape::String(length), Json::String(text)) => {
                return length.contains(text.chars().count());
            }
            (Shape::Text(kind), Json::String(text)) => return kind.admits(text),
            (
                shape @ (Shape::List(element, length) | Shape::Set(element, length)),
                Json::Array(list),
            ) => {
                check_count(shape, *length, list.len(), notes);
                let faults = notes.fatal_count();
                for (index, value) in list.iter_mut().enumerate() {
                    notes.inside(Segment::Index(index), |notes| self.mend(element, value, notes));
                }
                if matches!(shape, Shape::Set(..)) && notes.fatal_count() == faults {
                    self.mend_set(element, list, notes);
                }
            }
            (shape @ Shape::Map { key, value, length }, Json::Object(members)) => {
                check_count(shape, *length, members.len(), notes);
                self.mend_map(key, value, members, notes);
            }
            (Shape::Struct(fields), Json::Object(members)) => {
                self.mend_struct(fields, members, notes)
            }
            (Shape::Enum(variants), _) => return self.mend_enum(variants, value, notes),
            (Shape::Foreign(_), _) => refuse_nul(value, notes),
            _ => return false,
        }
        true
    }

    fn mend_struct(&self, fields: &[Field], members: &mut Members, notes: &mut Notes) {
        let mut known: Vec<Option<(String, Json)>> = vec![None; fields.len()];
        let mut unknown = Members::new();
        for (key, value) in members.drain(..) {
            match fields.iter().position(|field| field.key.eq_ignore_ascii_case(&key)) {
                None => unknown.push((key, value)),
                Some(index) => match &known[index] {
                    None => known[index] = Some((key, value)),
                    Some((first, _)) => {
                        notes.under(&fields[index].key, |notes| notes.ambiguous(first, &key));
                    }
                },
            }
        }
        for (field, member) in fields.iter().zip(known) {
            notes.under(&field.key, |notes| match member {
                Some((mut key, mut value)) => {
                    notes.respell_key(&mut key, &field.key);
                    self.mend(&field.shape, &mut value, notes);
                    members.push((key, value));
                }
                None if field.default.is_none() => notes.missing(|| self.expected(&field.shape)),
                None => {}
            });
        }
        unknown.iter().for_each(|(key, _)| notes.unknown(key));
        members.append(&mut unknown);
    }

    fn mend_enum(&self, variants: &[Variant], value: &mut Json, notes: &mut Notes) -> bool {
        match value {
            Json::String(text) => match find_variant(variants, text) {
                Some(Variant { name, data: None, .. }) if name == text => {}
                Some(Variant { name, data: None, .. }) => {
                    notes.respell(value, name.as_str().into())
                }
                _ => return false,
            },
            Json::Object(members) => {
                let [(key, value)] = &mut members[..] else { return false };
                let Some(Variant { name, data: Some(shape), .. }) = find_variant(variants, key)
                else {
                    return false;
                };
                notes.under(name, |notes| {
                    notes.respell_key(key, name);
                    self.mend(shape, value, notes);
                });
            }
            _ => return false,
        }
        true
    }

    fn mend_set(&self, element: &Shape, elements: &mut [Json], notes: &mut Notes) {
        let mut seen = HashMap::new();
        for (index, value) in elements.iter().enumerate() {
            if let Some(first) = seen.insert(self.identity(element, value), value) {
                let found = || format!("{} after {}", excerpt(value), excerpt(first));
                notes.inside(Segment::Index(index), |notes| {
                    notes.add(NoteKind::Fault, || ("no repeats in a set".to_owned(), found()));
                });
            }
        }
        if seen.len() == elements.len() {
            self.sort(element, elements, |element| element.clone());
        }
    }

    fn mend_map(&self, key: &Shape, value: &Shape, members: &mut Members, notes: &mut Notes) {
        let mut seen = HashMap::new();
        for (name, member) in members.iter_mut() {
            notes.under(&name.clone(), |notes| {
                match self.canonical_key(key, name) {
                    None => notes.add(NoteKind::Fault, || {
                        let has_nul = name.contains('\0');
                        let expected = if has_nul { NO_NUL.to_owned() } else { self.expected(key) };
                        (format!("a key that is {expected}"), quote(name))
                    }),
                    Some(canonical) => {
                        let identity = self.identity(key, &canonical.as_str().into());
                        match seen.insert(identity, name.clone()) {
                            Some(first) => notes.ambiguous(&first, name),
                            None => notes.respell_key(name, &canonical),
                        }
                    }
                }
                self.mend(value, member, notes);
            });
        }
        self.sort(key, members, |(name, _)| name.as_str().into());
    }

    fn canonical_key(&self, shape: &Shape, key: &str) -> Option<String> {
        let fits = match self.resolve(shape) {
            Shape::Enum(variants) => return Some(find_variant(variants, key)?.name.clone()),
            Shape::Integer(range) => integer_from_text(key).is_some_and(|key| range.contains(&key)),
            Shape::Text(kind) => kind.admits(key),
            _ => !key.contains('\0'),
        };
        fits.then(|| key.to_owned())
    }

    /// Sorts as the writer does.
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
            (
                Shape::Integer(_) | Shape::Text(Text::Handle),
                Json::Number(text) | Json::String(text),
            ) => Order::Whole(text.parse().unwrap_or_default()),
            (Shape::Float(..) | Shape::Decimal(_), Json::Number(text)) => {
                Order::of_float(text.parse().unwrap_or_default())
            }
            (Shape::Text(Text::Tag), Json::String(text)) => Order::Folded(Folded(text)),
            (Shape::Struct(_), _) if *shape == Shape::Named("item.GameplayTag".to_owned()) => {
                Order::Folded(Folded(
                    value.get("tagName").and_then(Json::as_str).unwrap_or_default(),
                ))
            }
            (Shape::String(_) | Shape::Text(_) | Shape::Enum(_), Json::String(text)) => {
                Order::Text(text)
            }
            _ => Order::Composite,
        }
    }
}

fn check_count(shape: &Shape, length: Length, count: usize, notes: &mut Notes) {
    if !length.contains(count) {
        let lacks_keys = matches!(shape, Shape::Map { .. }) && count < length.min;
        let kind = if lacks_keys { NoteKind::TooFewKeys } else { NoteKind::Fault };
        notes.add(kind, || (shape.expected(), count.to_string()));
    }
}

fn refuse_nul(value: &Json, notes: &mut Notes) {
    if value.as_str().is_some_and(|text| text.contains('\0')) {
        notes.fault(|| NO_NUL.to_owned(), value);
    }
    for (index, element) in value.elements().iter().enumerate() {
        notes.inside(Segment::Index(index), |notes| refuse_nul(element, notes));
    }
    for (key, member) in value.members() {
        notes.under(key, |notes| {
            refuse_nul(&key.as_str().into(), notes);
            refuse_nul(member, notes);
        });
    }
}
