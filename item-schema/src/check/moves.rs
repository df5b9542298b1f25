//! A `rename` that moves a key from one object to another.

use item_model::Json;

use super::evaluate::Run;
use super::flow::{Case, Flow, Kind, Slot, Source, open};

impl<'a> Run<'a, '_> {
    pub(super) fn relocate(&mut self, flow: &mut Flow<'a>, from: &[&str], to: &[&str]) {
        for case in flow {
            let mut alone = vec![case.clone()];
            let mut moved = Slot {
                key: String::new(),
                flow: Vec::new(),
                absent: Vec::new(),
                origin: Vec::new(),
                measure: None,
            };
            self.take(&mut alone, from, &mut moved);
            if !moved.flow.is_empty() {
                self.did_something = true;
                self.put(&mut alone, to, &moved);
                *case = alone.remove(0);
            }
        }
    }

    fn take(&mut self, flow: &mut Flow<'a>, keys: &[&str], moved: &mut Slot<'a>) {
        open(flow, self.old);
        for case in flow {
            let Kind::Object(slots) = &mut case.kind else {
                moved.absent.push(None);
                self.refuse(case, "a struct");
                continue;
            };
            match (self.find(slots, keys[0]), &keys[1..]) {
                (None, _) => moved.absent.push(None),
                (Some(index), []) => {
                    let Slot { mut flow, mut absent, origin, measure, .. } = slots.remove(index);
                    moved.flow.append(&mut flow);
                    moved.absent.append(&mut absent);
                    moved.origin = origin;
                    moved.measure = moved.measure.take().or(measure);
                }
                (Some(index), rest @ [inner @ .., last]) => {
                    for meaning in &mut slots[index].absent {
                        let parent = meaning
                            .as_mut()
                            .and_then(|m| inner.iter().try_fold(m, |m, key| m.get_mut(key)));
                        moved.absent.push(parent.and_then(|parent| parent.remove(last)));
                    }
                    self.take(&mut slots[index].flow, rest, moved);
                }
            }
        }
    }

    fn put(&mut self, flow: &mut Flow<'a>, keys: &[&str], moved: &Slot<'a>) {
        let (key, rest) = (keys[0], &keys[1..]);
        open(flow, self.old);
        for case in flow {
            let Kind::Object(slots) = &mut case.kind else {
                self.refuse(case, "a struct");
                continue;
            };
            let Some(index) = self.find(slots, key).filter(|_| !rest.is_empty()) else {
                self.insert(slots, wrapped(moved, keys));
                continue;
            };
            let slot = &mut slots[index];
            // Where the object was missing or null, the step makes one that holds nothing else.
            let mut bare_meanings = slot.absent.clone();
            self.put(&mut slot.flow, rest, moved);
            if slot.flow.iter().any(Case::is_null) {
                bare_meanings.push(None);
            }
            let always_there = Slot { absent: Vec::new(), ..moved.clone() };
            slot.flow.extend(
                bare_meanings.iter().map(|meaning| bare(&always_there, rest, meaning.as_ref())),
            );
            self.may_merge |= !bare_meanings.is_empty();

            if moved.absent.is_empty() {
                slot.flow.retain(|case| !case.is_null());
            }
            let meanings = slot
                .absent
                .iter()
                .flat_map(|own| moved.absent.iter().map(move |its| joined(own, rest, its)));
            slot.absent = meanings.fold(Vec::new(), |mut all, meaning| {
                all.extend((!all.contains(&meaning)).then_some(meaning));
                all
            });
        }
    }
}

/// The slot for `keys[0]` that holds a moved value at the end of `keys`, in objects of their own.
fn wrapped<'a>(moved: &Slot<'a>, keys: &[&str]) -> Slot<'a> {
    let (key, rest) = (keys[0].to_owned(), &keys[1..]);
    if rest.is_empty() {
        return Slot { key, ..moved.clone() };
    }
    let inner = bare(&Slot { absent: Vec::new(), ..moved.clone() }, rest, None);
    let absent = moved.absent.iter().map(|meaning| joined(&None, rest, meaning)).collect();
    Slot { key, flow: vec![inner], absent, origin: moved.origin.clone(), measure: None }
}

/// An object that holds only the moved value, where a missing object used to stand for `meaning`.
fn bare<'a>(moved: &Slot<'a>, keys: &[&str], meaning: Option<&Json>) -> Case<'a> {
    let mut slots = vec![wrapped(moved, keys)];
    if let [key, rest @ ..] = keys
        && !rest.is_empty()
    {
        slots[0].flow = vec![bare(moved, rest, meaning.and_then(|meaning| meaning.get(key)))];
    }
    let others = meaning.map_or(&[][..], Json::members).iter().filter(|(key, _)| key != keys[0]);
    slots.extend(others.map(|(key, value)| Slot {
        key: key.clone(),
        flow: Vec::new(),
        absent: vec![Some(value.clone())],
        origin: moved.origin.clone(),
        measure: None,
    }));
    Case { kind: Kind::Object(slots), origin: moved.origin.clone(), source: Source::Step }
}

/// The default of a missing object, after a key with the default `moved` has moved to `keys` inside it.
fn joined(own: &Option<Json>, keys: &[&str], moved: &Option<Json>) -> Option<Json> {
    let (Some(_), [key, rest @ ..]) = (moved, keys) else {
        return if keys.is_empty() { moved } else { own }.clone();
    };
    let mut object = own.clone().filter(|own| !own.is_null()).unwrap_or(Json::object([]));
    object.set(key, joined(&object.get(key).cloned(), rest, moved)?);
    Some(object)
}
