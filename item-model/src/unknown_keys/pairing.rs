//! Works out which element of an edited list is which element of the list that was loaded.
//!
//! Only the values before and after are known, and `[1, 2]` to `[2, 3]` can be two edits or a
//! removal and a push. So both explanations are tried, and the one that needs fewer edits is taken.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::json::Json;
use crate::shape::{Layout, Shape};

/// For each old element, the index of the new one that it has become.
type Pairs = Vec<Option<usize>>;

/// An element's fields, each as its [identity](Layout::identity).
type Fields = BTreeMap<Field, String>;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Field {
    path: String,
    /// How strongly a change in this field suggests that two elements are different ones.
    weight: usize,
}

/// A string, tag or handle is far more often an element's name than something that gets edited.
const TEXT_WEIGHT: usize = 100;

/// Which explanation of an edit to take.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Explanation {
    /// The one with the fewest edits.
    Likeliest,
    /// The other explanation, unless that is far less likely.
    RunnerUp,
    /// The likeliest, with each tie broken from the end of the list instead of its start.
    FromTheEnd,
}

pub(super) fn pair(
    layout: &Layout,
    element: &Shape,
    old: &[Json],
    new: &[Json],
    explanation: Explanation,
) -> Pairs {
    let [mut old, mut new] = [old, new].map(|list| {
        let flattened = list.iter().map(|value| {
            let mut fields = Fields::new();
            flatten(layout, element, value, "", &mut fields);
            fields
        });
        flattened.collect::<Vec<_>>()
    });
    if explanation != Explanation::FromTheEnd {
        return choose(&old, &new, explanation);
    }
    old.reverse();
    new.reverse();
    let mirrored = choose(&old, &new, explanation).into_iter().rev();
    mirrored.map(|pair| pair.map(|index| new.len() - 1 - index)).collect()
}

fn choose(old: &[Fields], new: &[Fields], explanation: Explanation) -> Pairs {
    let in_place: Pairs =
        (0..old.len()).map(|index| (index < new.len()).then_some(index)).collect();
    if old == new {
        return in_place;
    }
    let mut by_value = equal_elements(old, new);
    // Elements were only removed, only added or only reordered.
    let is_one_step = by_value.iter().flatten().count() == old.len().min(new.len());
    add_similar_elements(old, new, &mut by_value);
    add_neighbours(new.len(), &mut by_value);
    let [by_value_cost, in_place_cost] = [&by_value, &in_place].map(|pairs| cost(old, new, pairs));
    let prefers_values = by_value_cost < in_place_cost;
    let is_clear =
        prefers_values && is_one_step || by_value_cost.abs_diff(in_place_cost) > TEXT_WEIGHT / 2;
    let takes_other = explanation == Explanation::RunnerUp && !is_clear;
    if prefers_values != takes_other { by_value } else { in_place }
}

fn flatten(layout: &Layout, shape: &Shape, value: &Json, path: &str, out: &mut Fields) {
    let mut child = |key: &str, shape: &Shape, value: &Json| {
        flatten(layout, shape, value, &format!("{path}{key:?}"), out);
    };
    match (layout.resolve_for(shape, value), value) {
        (Shape::Option(inner), _) => flatten(layout, inner, value, path, out),
        (Shape::Struct(fields), Json::Object(_)) if !fields.is_empty() => {
            for field in fields {
                if let Some(value) = value.get(&field.key).or(field.default.as_ref()) {
                    child(&field.key, &field.shape, value);
                }
            }
        }
        (Shape::Tuple(positions), Json::Array(elements)) => {
            for (index, (shape, value)) in positions.iter().zip(elements).enumerate() {
                child(&index.to_string(), shape, value);
            }
        }
        (Shape::Enum(variants), Json::Object(_)) => {
            for variant in variants {
                if let Some((shape, data)) = variant.data.as_ref().zip(value.get(&variant.name)) {
                    child(&variant.name, shape, data);
                }
            }
        }
        (leaf, _) => {
            let weight =
                if matches!(leaf, Shape::String(..) | Shape::Text(_)) { TEXT_WEIGHT } else { 1 };
            out.insert(Field { path: path.to_owned(), weight }, layout.identity(shape, value));
        }
    }
}

fn equal_elements(old: &[Fields], new: &[Fields]) -> Pairs {
    // Equal elements that did not move must not trade places.
    let stayed = |index: usize| old.len() == new.len() && old[index] == new[index];
    let mut free: HashMap<&Fields, VecDeque<usize>> = HashMap::new();
    for (index, element) in new.iter().enumerate().filter(|(index, _)| !stayed(*index)) {
        free.entry(element).or_default().push_back(index);
    }
    let find = |(index, element)| match stayed(index) {
        true => Some(index),
        false => free.get_mut(element)?.pop_front(),
    };
    old.iter().enumerate().map(find).collect()
}

/// Pairs edited elements that share a field value which no other element has, such as an id.
fn add_similar_elements(old: &[Fields], new: &[Fields], pairs: &mut Pairs) {
    fn sole_owners(list: &[Fields]) -> HashMap<(&Field, &String), Option<usize>> {
        let mut owners = HashMap::new();
        for (index, element) in list.iter().enumerate() {
            for field in element {
                owners.entry(field).and_modify(|owner| *owner = None).or_insert(Some(index));
            }
        }
        owners
    }
    let (old_owners, new_owners) = (sole_owners(old), sole_owners(new));
    let mut votes = BTreeMap::<(usize, usize), usize>::new();
    for (from, element) in old.iter().enumerate() {
        for field in element.iter().filter(|field| old_owners[field].is_some()) {
            if let Some(to) = new_owners.get(&field).copied().flatten() {
                *votes.entry((from, to)).or_default() += field.0.weight;
            }
        }
    }
    let mut votes: Vec<_> = votes.into_iter().collect();
    votes.sort_by_key(|(_, weight)| Reverse(*weight));
    let mut is_taken = taken(new.len(), pairs);
    for ((from, to), _) in votes {
        if pairs[from].is_none() && !is_taken[to] {
            (pairs[from], is_taken[to]) = (Some(to), true);
        }
    }
}

/// An element that is still unpaired takes the free place right after its predecessor's.
fn add_neighbours(new_length: usize, pairs: &mut Pairs) {
    let (mut is_taken, mut next) = (taken(new_length, pairs), 0);
    for pair in pairs {
        if pair.is_none() && is_taken.get(next) == Some(&false) {
            (*pair, is_taken[next]) = (Some(next), true);
        }
        next = pair.map_or(next, |index| index + 1);
    }
}

fn taken(new_length: usize, pairs: &Pairs) -> Vec<bool> {
    let mut is_taken = vec![false; new_length];
    pairs.iter().flatten().for_each(|index| is_taken[*index] = true);
    is_taken
}

/// How many edits a pairing implies. Sorting the list counts as one, as does changing many elements
/// in the same way.
fn cost(old: &[Fields], new: &[Fields], pairs: &Pairs) -> usize {
    let paired = old.iter().zip(pairs).filter_map(|(old, pair)| Some((old, &new[(*pair)?])));
    let removed_and_added = old.len() + new.len() - 2 * paired.clone().count();
    let mut changes = BTreeMap::<&Field, Vec<_>>::new();
    for (old, new) in paired {
        for path in old.keys().chain(new.keys().filter(|path| !old.contains_key(*path))) {
            if old.get(path) != new.get(path) {
                changes.entry(path).or_default().push([old.get(path), new.get(path)]);
            }
        }
    }
    let edits = changes.iter().map(|(field, all)| match field.weight {
        1 if is_one_edit(all) => 1,
        weight => weight * all.len(),
    });
    removed_and_added + usize::from(!pairs.iter().flatten().is_sorted()) + edits.sum::<usize>()
}

/// Whether each of one field's changes sets the same value, adds the same amount or multiplies by
/// the same factor.
fn is_one_edit(changes: &[[Option<&String>; 2]]) -> bool {
    /// About the rounding of an `f32`.
    const TOLERANCE: f64 = 1e-5;
    let all_share = |measure: fn(f64, f64) -> f64| {
        let number = |text: Option<&String>| text.and_then(|text| text.parse().ok());
        let of = |[old, new]: &[Option<&String>; 2]| Some(measure(number(*old)?, number(*new)?));
        let is_near = |(a, b): (f64, f64)| (a - b).abs() <= TOLERANCE * a.abs().min(b.abs());
        changes.iter().all(|change| of(change).zip(of(&changes[0])).is_some_and(is_near))
    };
    changes.iter().all(|[_, new]| *new == changes[0][1])
        || all_share(|old, new| new - old)
        || all_share(|old, new| new / old)
}
