//! Fills in the keys that data leaves to defaults, or to what it inherits.

use crate::format::MAX_DEPTH;
use crate::json::Json;
use crate::problem::Problems;
use crate::shape::{Field, Layout, Shape};

/// Bounds the work on defaults that grow exponentially as they are filled in.
const MAX_DEFAULT_VALUES: usize = 1_000_000;

impl Layout {
    /// The default of `field`, with the defaults of its own missing keys filled in where that is possible.
    pub fn full_default(&self, field: &Field) -> Option<Json> {
        Filler::new(self).default_of(field).or_else(|| field.default.clone())
    }

    /// Valid data of the root with all of its keys, as the game would write it. `None` if a required key is missing.
    pub fn completed(&self, data: &Json) -> Option<Json> {
        let mut data = data.clone();
        Filler::new(self).fill(&self.root, &mut data, 0)?;
        self.normalize(&self.root, &mut data, &mut Problems::default());
        Some(data)
    }

    /// Lays canonical data over what it inherits. Structs and maps are overridden key by key, and anything else as a whole.
    pub fn override_with(&self, shape: &Shape, base: &mut Json, own: Json) {
        let shape = self.resolve_present(shape);
        match (base, own) {
            (Json::Object(base), Json::Object(own))
                if matches!(shape, Shape::Struct(_) | Shape::Map { .. }) =>
            {
                let ignores_case = matches!(shape, Shape::Map { key, .. } if key.is_tag());
                let inherited = base.len();
                for (key, value) in own {
                    let is_same = |other: &str| {
                        other == key || ignores_case && other.eq_ignore_ascii_case(&key)
                    };
                    let slot = base[..inherited].iter_mut().find(|(other, _)| is_same(other));
                    match slot.zip(self.child(shape, Some(&key))) {
                        Some(((_, slot), shape)) => self.override_with(shape, slot, value),
                        None => base.push((key, value)),
                    }
                }
            }
            (base, own) => *base = own,
        }
    }
}

/// Fills in values of one layout, with one limit on the work for all of them.
pub(crate) struct Filler<'a> {
    layout: &'a Layout,
    values_left: usize,
}

impl<'a> Filler<'a> {
    pub(crate) fn new(layout: &'a Layout) -> Filler<'a> {
        Filler { layout, values_left: MAX_DEFAULT_VALUES }
    }

    /// The default of `field` with all of its keys, in the spelling and order in which the game writes it.
    /// `None` if there is no default, or it contains itself or is past the limits.
    pub(crate) fn default_of(&mut self, field: &Field) -> Option<Json> {
        let mut default = field.default.clone()?;
        self.fill(&field.shape, &mut default, 0)?;
        self.layout.normalize(&field.shape, &mut default, &mut Problems::default());
        Some(default)
    }

    fn fill(&mut self, shape: &Shape, value: &mut Json, depth: usize) -> Option<()> {
        self.values_left = self.values_left.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        let mut inside = |shape: &Shape, value: &mut Json| self.fill(shape, value, depth + 1);
        match (shape, value) {
            (_, Json::Null) => {}
            (Shape::Named(_), value) => self.fill(self.layout.resolve(shape), value, depth)?,
            (Shape::Option(inner), value) => self.fill(inner, value, depth)?,
            (Shape::List(element, _) | Shape::Set(element, _), Json::Array(elements)) => {
                elements.iter_mut().try_for_each(|value| inside(element, value))?;
            }
            (Shape::Map { value: shape, .. }, Json::Object(members)) => {
                members.iter_mut().try_for_each(|(_, value)| inside(shape, value))?;
            }
            (Shape::Tuple(positions), Json::Array(elements)) => {
                positions
                    .iter()
                    .zip(elements)
                    .try_for_each(|(shape, value)| inside(shape, value))?;
            }
            (Shape::Union(union), value) => self.fill(union.case_of(value)?, value, depth)?,
            (Shape::Struct(fields), value) => {
                let present =
                    fields.iter().filter(|one| !one.omit_none || value.get(&one.key).is_some());
                let members = present.map(|field| {
                    let mut member = value.get(&field.key).or(field.default.as_ref())?.clone();
                    inside(&field.shape, &mut member).map(|()| (field.key.clone(), member))
                });
                *value = Json::Object(members.collect::<Option<_>>()?);
            }
            (Shape::Enum(variants), value) => {
                for variant in variants {
                    if let Some((shape, data)) =
                        variant.data.as_ref().zip(value.get_mut(&variant.name))
                    {
                        inside(shape, data)?;
                    }
                }
            }
            _ => {}
        }
        Some(())
    }
}
