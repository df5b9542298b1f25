//! Edits what one definition says of one fragment, so that the values in effect are those of its cells.

use item_model::{Json, Shape};

use super::cells::cell_of;
use super::grid::Place;
use crate::definitions::toml::{can_hold, without_nulls};
use crate::definitions::values::FragmentKind;

/// The keys of a value, and what it is to be. Null takes it away.
pub(super) type Wish<'a> = (&'a [String], &'a Json, Place);

pub(super) struct Layer<'a> {
    pub kind: &'a FragmentKind,
    /// What its parent has in effect.
    pub parent: Option<&'a Json>,
    /// The keys that it drops from that. No keys is the fragment.
    pub without: Vec<Vec<String>>,
    pub own: Option<Json>,
}

impl Layer<'_> {
    fn inherited(&self) -> Option<Json> {
        let mut data = self.parent.filter(|_| !self.without.iter().any(Vec::is_empty))?.clone();
        self.without.iter().for_each(|keys| self.remove(&mut data, keys));
        Some(data)
    }

    /// Stops dropping what the parent no longer has.
    pub(super) fn drop_less(&mut self) {
        self.without
            .retain(|keys| self.parent.is_some_and(|data| self.kind.stated(data, keys).is_some()));
    }

    /// Without defaults.
    pub(super) fn in_effect(&self) -> Option<Json> {
        match (self.inherited(), self.own.clone()) {
            (Some(mut data), Some(own)) => {
                self.kind.layout.override_with(&self.kind.layout.root, &mut data, own);
                Some(data)
            }
            (inherited, own) => inherited.or(own),
        }
    }

    /// Whether TOML, which leaves out a key that is null, can say what it states.
    pub(super) fn fits_toml(&self) -> bool {
        let Some(own) = &self.own else { return true };
        let (layout, bare) = (&self.kind.layout, without_nulls(own.clone()));
        let meaning = |own: &Json| {
            let mut data = self.inherited().unwrap_or_default();
            layout.override_with(&layout.root, &mut data, own.clone());
            layout.identity(&layout.root, &data)
        };
        can_hold(&bare) && (bare == *own || meaning(&bare) == meaning(own))
    }

    /// Gives each cell that cannot have its wish, with the cause.
    pub(super) fn grant(&mut self, wishes: &[Wish<'_>]) -> Vec<(Place, &'static str)> {
        let is_removal = |(keys, value, _): &Wish<'_>| {
            value.is_null() || keys.is_empty() && **value == Json::Bool(false)
        };
        let (removals, values): (Vec<Wish<'_>>, Vec<_>) =
            wishes.iter().copied().partition(is_removal);
        if removals.iter().any(|(keys, ..)| keys.is_empty()) {
            self.take_away(&[], true);
            return values
                .iter()
                .map(|(.., place)| (*place, "this row also takes the fragment away"))
                .collect();
        }
        let (before, mut refused, mut going) = (self.in_effect(), Vec::new(), Vec::new());
        for (keys, _, place) in &removals {
            let Some(before) =
                before.as_ref().filter(|before| self.kind.value(before, keys).is_some())
            else {
                continue;
            };
            let emptied = (0..keys.len())
                .find(|length| self.is_emptied(before, &keys[..*length], &removals, &values));
            let gone = &keys[..emptied.unwrap_or(keys.len())];
            let is_own = self.own.as_ref().is_some_and(|own| self.kind.stated(own, keys).is_some());
            match self.kind.stated(before, gone) {
                Some(_) => going.push((gone, !is_own)),
                None => {
                    refused.push((*place, "this value is a default, which cannot be taken away"))
                }
            }
        }
        going.into_iter().for_each(|(keys, is_inherited)| self.take_away(keys, is_inherited));
        values.iter().for_each(|(keys, value, _)| self.set(keys, value));
        refused
    }

    fn starts_with(&self, keys: &[impl AsRef<str>], start: &[String]) -> bool {
        keys.len() >= start.len()
            && self.kind.folded(&keys[..start.len()]) == self.kind.folded(start)
    }

    /// Whether these keys are the fragment, an entry of a map or an option, and its cells are now empty. Those that show
    /// defaults may stay, if it could not do without one of the others.
    fn is_emptied(
        &self,
        data: &Json,
        part: &[String],
        removals: &[Wish<'_>],
        values: &[Wish<'_>],
    ) -> bool {
        let (kind, layout) = (self.kind, &self.kind.layout);
        let field = |keys: &[String]| {
            keys.split_last().and_then(|(last, outer)| kind.field(kind.shape_at(outer), last))
        };
        let can_go = field(part).is_none_or(|field| {
            field.omit_none || matches!(layout.resolve(&field.shape), Shape::Option(_))
        });
        let removals = Vec::from_iter(
            removals.iter().map(|(keys, ..)| *keys).filter(|keys| self.starts_with(keys, part)),
        );
        let is_broken = removals.iter().any(|keys| {
            (part.len() + 1..=keys.len())
                .all(|end| field(&keys[..end]).is_some_and(|field| field.is_required()))
        });
        can_go
            && !values.iter().any(|(keys, ..)| self.starts_with(keys, part))
            && kind.values(data).iter().filter(|(keys, _)| self.starts_with(keys, part)).all(
                |(keys, value)| {
                    value.is_default && is_broken
                        || cell_of(layout, value.shape, value.json).is_none()
                        || removals.iter().any(|own| self.starts_with(keys, own))
                },
            )
    }

    /// Its own value gives way to the parent's, unless that is to go too.
    fn take_away(&mut self, keys: &[String], is_inherited: bool) {
        let (inherited, mut own) = (self.inherited(), self.own.take().filter(|_| !keys.is_empty()));
        let inherits = |keys: &[String]| {
            inherited.as_ref().is_some_and(|data| self.kind.stated(data, keys).is_some())
        };
        if let Some(data) = &mut own {
            self.remove(data, keys);
            let is_idle = |data: &Json, keys: &[String]| {
                inherits(keys) && self.kind.stated(data, keys) == Some(&Json::object([]))
            };
            for length in (1..keys.len()).rev() {
                if is_idle(data, &keys[..length]) {
                    self.remove(data, &keys[..length]);
                }
            }
            own = own.filter(|data| !is_idle(data, &[]));
        }
        if is_inherited && inherits(keys) {
            let mut without = std::mem::take(&mut self.without);
            without.retain(|other| !self.starts_with(other, keys));
            without.push(keys.to_vec());
            self.without = without;
        }
        self.own = own;
    }

    fn remove(&self, data: &mut Json, keys: &[String]) {
        let (mut shape, mut value) = (&self.kind.layout.root, data);
        for (level, key) in keys.iter().enumerate() {
            let (Some(at), Json::Object(members)) = (self.kind.position(shape, value, key), value)
            else {
                return;
            };
            if level + 1 == keys.len() {
                return drop(members.remove(at));
            }
            (shape, value) =
                (self.kind.layout.child(shape, Some(key)).unwrap_or(shape), &mut members[at].1);
        }
    }

    /// States a value, unless it is in effect without that.
    fn set(&mut self, keys: &[String], value: &Json) {
        let (kind, layout) = (self.kind, &self.kind.layout);
        let has_it = |data: &Json| {
            kind.value(data, keys).is_some_and(|own| {
                own.json == value
                    || layout.identity(own.shape, own.json) == layout.identity(own.shape, value)
            })
        };
        if self.in_effect().is_some_and(|data| has_it(&data)) {
            return;
        }
        if !keys.is_empty() {
            self.without.retain(|other| kind.folded(other) != kind.folded(keys));
        }
        let data = self.in_effect().unwrap_or_else(|| self.own.insert(Json::object([])).clone());
        if has_it(&data) {
            return;
        }
        let (mut shape, mut own) = (&layout.root, self.own.get_or_insert_with(|| Json::object([])));
        for (level, key) in keys.iter().enumerate() {
            if !matches!(own, Json::Object(_)) {
                *own = Json::object([]);
            }
            let at = kind.position(shape, own, key).unwrap_or_else(|| {
                // A default applies only while nothing is stated of its key, so its other values are written out.
                let default = kind.value(&data, &keys[..=level]).filter(|value| value.is_default);
                own.set(key, default.map_or(Json::Null, |value| value.json.clone()));
                own.members().len() - 1
            });
            let Json::Object(members) = own else { unreachable!("it was made one") };
            (shape, own) = (layout.child(shape, Some(key)).unwrap_or(shape), &mut members[at].1);
        }
        *own = value.clone();
    }
}
