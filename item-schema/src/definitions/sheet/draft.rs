//! The definitions as the edits leave them, in the form that their files have.

use std::collections::{BTreeMap, HashMap, HashSet};

use item_model::{Json, VERSION_KEY};

use super::columns::Column;
use super::edits::Edited;
use super::grid::Place;
use super::layer::{Layer, Wish};
use crate::definitions::Definitions;
use crate::definitions::show::OPAQUE;
use crate::definitions::toml::can_hold;

/// What a definition has in effect, without defaults.
#[derive(Clone, Default)]
pub(super) struct InEffect {
    is_data: bool,
    pub fragments: BTreeMap<usize, Json>,
}

/// What becomes of one definition.
pub(super) struct Draft<'a> {
    pub id: &'a str,
    /// `None` if it is new.
    pub index: Option<usize>,
    /// The id that it extends after the edits.
    pub parent: Option<&'a str>,
    /// It is higher than that of each ancestor.
    pub rank: usize,
    /// `None` if it only follows an edit of its parent.
    pub row: Option<&'a Edited<'a>>,
    /// The definition as its file has it. Null if it is new.
    pub old: Json,
    pub new: Json,
    pub in_effect: InEffect,
    pub refused: Vec<(Place, String)>,
    /// The cells that ask for what only a JSON file can hold.
    pub needs_json: Vec<Place>,
}

/// A draft for each row that is new or has edits, in the order of the rows, and then for each other definition that drops
/// something of its parent's.
pub(super) fn drafts<'a>(all: &'a Definitions, rows: &'a [Edited<'a>]) -> Vec<Draft<'a>> {
    // A node is the index of a definition, or past those of a new one.
    let rows = rows.iter().filter(|row| row.index.is_none() || !row.edits.is_empty());
    let rows = Vec::from_iter(
        rows.enumerate().map(|(at, row)| (row.index.unwrap_or(all.all().len() + at), row)),
    );
    let by_node = HashMap::<_, _>::from_iter(rows.iter().copied());
    let by_id = HashMap::<_, _>::from_iter(rows.iter().map(|(node, row)| (row.id.as_str(), *node)));
    let parent = |node: usize| {
        let edit = by_node
            .get(&node)
            .and_then(|row| row.edits.iter().find(|edit| *edit.column == Column::Extends));
        match edit {
            Some(edit) => {
                edit.value.as_str().and_then(|id| all.find(id).or_else(|| by_id.get(id).copied()))
            }
            None => all.all().get(node)?.parent,
        }
    };
    let id = |node: usize| {
        all.all().get(node).map_or_else(|| by_node[&node].id.as_str(), |own| own.id.as_str())
    };
    let dropping = (0..all.all().len()).filter(|index| !all.all()[*index].without.is_empty());
    let wanted = Vec::from_iter(rows.iter().map(|(node, _)| *node).chain(dropping));
    let (mut seen, mut drafts) = (HashSet::new(), HashMap::<_, Draft<'_>>::new());
    for start in &wanted {
        let line = std::iter::successors(Some(*start), |node| parent(*node))
            .take_while(|node| seen.insert(*node));
        for node in Vec::from_iter(line).into_iter().rev() {
            let inherited =
                parent(node).and_then(|parent| drafts.get(&parent)).map(|draft| &draft.in_effect);
            let draft = Editor::new(all, node, inherited).draft(
                id(node),
                by_node.get(&node).copied(),
                parent(node).map(id),
                drafts.len(),
            );
            drafts.insert(node, draft);
        }
    }
    wanted.iter().filter_map(|node| drafts.remove(node)).collect()
}

/// The key as an object spells it.
pub(super) fn spelled(object: &Json, key: &str) -> String {
    let find = |is_it: fn(&str, &str) -> bool| {
        object.members().iter().map(|(own, _)| own.as_str()).find(|own| is_it(own, key))
    };
    find(str::eq).or_else(|| find(str::eq_ignore_ascii_case)).unwrap_or(key).to_owned()
}

/// `None` removes the key.
fn put(object: &mut Json, key: &str, value: Option<Json>) {
    let key = spelled(object, key);
    match value {
        Some(value) => object.set(&key, value),
        None => drop(object.remove(&key)),
    }
}

/// Makes in what is `written` the changes from `old`, its canonical form, to `new`. All else keeps its spelling.
fn follow(written: &mut Json, old: &Json, new: &Json) {
    let has_all =
        old.members().iter().all(|(key, _)| written.get(&spelled(written, key)).is_some());
    if old == new {
    } else if has_all && [&*written, old, new].iter().all(|json| matches!(json, Json::Object(_))) {
        old.members()
            .iter()
            .filter(|(key, _)| new.get(key).is_none())
            .for_each(|(key, _)| put(written, key, None));
        for (key, new) in new.members() {
            let own = spelled(written, key);
            match old.get(key).zip(written.get_mut(&own)) {
                Some((old, written)) => follow(written, old, new),
                None => written.set(key, new.clone()),
            }
        }
    } else {
        *written = new.clone();
    }
}

struct Editor<'a> {
    all: &'a Definitions,
    /// The definition as its file has it.
    written: Json,
    index: Option<usize>,
    inherits_data: bool,
    /// One for each kind.
    layers: Vec<Layer<'a>>,
    needs_json: Vec<Place>,
}

impl<'a> Editor<'a> {
    fn new(all: &'a Definitions, node: usize, inherited: Option<&'a InEffect>) -> Editor<'a> {
        let own = all.all().get(node);
        let layers = all.kinds.iter().enumerate().map(|(index, kind)| Layer {
            kind,
            parent: inherited.and_then(|inherited| inherited.fragments.get(&index)),
            without: own
                .iter()
                .flat_map(|own| &own.without)
                .filter(|(kind, _)| *kind == index)
                .map(|(_, keys)| keys.clone())
                .collect(),
            own: own.and_then(|_| all.stated(node, index)).map(|stated| stated.data.clone()),
        });
        let written = own
            .and_then(|own| Json::parse(&all.source(node).json()[own.span.clone()]).ok())
            .unwrap_or_default();
        let inherits_data = inherited.is_some_and(|inherited| inherited.is_data);
        Editor {
            all,
            written,
            index: own.map(|_| node),
            inherits_data,
            layers: layers.collect(),
            needs_json: Vec::new(),
        }
    }

    fn in_effect(&self) -> InEffect {
        let is_data =
            self.written.get(&spelled(&self.written, "data")).filter(|flag| !flag.is_null());
        let fragments = self
            .layers
            .iter()
            .enumerate()
            .filter_map(|(kind, layer)| Some((kind, layer.in_effect()?)));
        InEffect {
            is_data: is_data.map_or(self.inherits_data, |flag| *flag == Json::Bool(true)),
            fragments: fragments.collect(),
        }
    }

    fn draft<'r>(
        mut self,
        id: &'r str,
        row: Option<&'r Edited<'r>>,
        parent: Option<&'r str>,
        rank: usize,
    ) -> Draft<'r> {
        let (all, old) = (self.all, self.written.clone());
        if old.is_null() {
            self.written = Json::object([]);
        }
        let (own, mut wishes) =
            (self.index.map(|index| &all.all()[index]), BTreeMap::<_, Vec<Wish<'_>>>::new());
        let dropped = self.dropped();
        for edit in row.iter().flat_map(|row| &row.edits) {
            let is_yes = edit.value == Json::Bool(true);
            let is_same_parent = parent.is_some()
                && parent == own.and_then(|own| Some(all.all()[own.parent?].id.as_str()));
            match edit.column {
                Column::Extends if is_same_parent => {}
                Column::Extends => put(
                    &mut self.written,
                    "extends",
                    Some(edit.value.clone()).filter(|id| !id.is_null()),
                ),
                Column::Abstract if is_yes == own.is_some_and(|own| own.is_abstract) => {}
                Column::Abstract => put(&mut self.written, "abstract", is_yes.then(|| true.into())),
                Column::Data if is_yes == self.in_effect().is_data => {}
                Column::Data => put(
                    &mut self.written,
                    "data",
                    (is_yes != self.inherits_data).then(|| is_yes.into()),
                ),
                Column::Aliases => put(
                    &mut self.written,
                    "aliases",
                    Some(edit.value.clone()).filter(|ids| !ids.elements().is_empty()),
                ),
                Column::Value { kind, keys } => {
                    wishes.entry(*kind).or_default().push((keys, &edit.value, edit.place))
                }
                Column::Translation { .. } => {}
            }
        }
        let refused =
            wishes.into_iter().flat_map(|(kind, wishes)| self.fragment(kind, &wishes)).collect();
        // What only the game can read may still have the key.
        let is_opaque = |kind| {
            own.and_then(|own| own.parent)
                .is_some_and(|parent| all.fragment(parent, kind) == Some(None))
        };
        self.layers
            .iter_mut()
            .enumerate()
            .filter(|(kind, _)| !is_opaque(*kind))
            .for_each(|(_, layer)| layer.drop_less());
        if self.dropped() != dropped {
            let paths =
                Some(Json::array(self.dropped())).filter(|paths| !paths.elements().is_empty());
            put(&mut self.written, "without", paths);
        }
        let in_effect = self.in_effect();
        let mut new = std::mem::take(&mut self.written);
        // A new table's own keys read best above its fragments.
        if let (true, Json::Object(members)) = (old.is_null(), &mut new) {
            members.sort_by_key(|(key, _)| key == "fragments");
        }
        let Editor { index, needs_json, .. } = self;
        Draft { id, index, parent, rank, row, old, new, in_effect, refused, needs_json }
    }

    fn dropped(&self) -> Vec<String> {
        self.layers
            .iter()
            .flat_map(|layer| layer.without.iter().map(|keys| layer.kind.path(keys)))
            .collect()
    }

    fn fragment(&mut self, index: usize, wishes: &[Wish<'_>]) -> Vec<(Place, String)> {
        let (all, layer) = (self.all, &mut self.layers[index]);
        let (kind, old) = (layer.kind, layer.own.clone());
        let refuse_all =
            |cause: &str| wishes.iter().map(|(.., place)| (*place, cause.to_owned())).collect();
        if self.index.is_some_and(|own| all.fragment(own, index) == Some(None)) {
            return refuse_all(OPAQUE);
        }
        let refused = layer
            .grant(wishes)
            .into_iter()
            .map(|(place, cause)| (place, cause.to_owned()))
            .collect();
        if layer.own != old {
            if !layer.fits_toml() {
                // If no cell has such a value, a default that is written out has it.
                let wish = wishes.iter().find(|(_, value, _)| !value.is_null() && !can_hold(value));
                self.needs_json.push(wish.unwrap_or(&wishes[0]).2);
            }
            let key = spelled(&self.written, "fragments");
            let mut fragments = self
                .written
                .get(&key)
                .filter(|all| !all.is_null())
                .cloned()
                .unwrap_or_else(|| Json::object([]));
            let name = spelled(&fragments, &kind.name);
            let is_old = self
                .index
                .and_then(|own| all.stated(own, index))
                .is_some_and(|stated| stated.version != kind.version);
            match (fragments.get_mut(&name), &old, &layer.own) {
                (written, Some(_), _) if is_old || written.is_none() => {
                    return refuse_all(
                        "its file has this fragment at an old version; run `items migrate --definitions` first",
                    );
                }
                (Some(written), Some(old), Some(new)) => follow(written, old, new),
                (_, _, Some(new)) => {
                    let version = (kind.version > 1)
                        .then(|| (VERSION_KEY.to_owned(), Json::integer(kind.version)));
                    fragments.set(
                        &name,
                        Json::Object(version.into_iter().chain(new.members().to_vec()).collect()),
                    );
                }
                (_, _, None) => drop(fragments.remove(&name)),
            }
            put(&mut self.written, &key, Some(fragments).filter(|all| !all.members().is_empty()));
        }
        refused
    }
}
