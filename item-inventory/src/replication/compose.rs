//! Builds one client's update, from the present value of everything in its backlog.

use std::num::NonZeroU32;

use item_core::__internal::Audience;

use super::backlog::{Marks, Part};
use super::client::Client;
use super::filters::Filters;
use super::messages::{Entry, Field, Update};
use super::routing::root_of;
use super::wire::State;
use super::{Access, Viewer};
use crate::save::format::SavedContainer;
use crate::{Container, Contents, Placed};

pub(super) struct Composer<'a> {
    pub client: &'a Client,
    pub contents: &'a Contents,
    pub filters: &'a Filters,
}

impl Composer<'_> {
    pub(super) fn update(&self, sequence: u64) -> Update {
        let Client { backlog, owner, epoch, .. } = self.client;
        let base = (!backlog.needs_snapshot()).then_some(backlog.acknowledged);
        let mut entries = if base.is_some() { self.changes() } else { self.everything() };
        if base.is_none_or(|base| backlog.cooldowns > base) {
            let running = self.contents.cooldowns_of(Some(*owner));
            let running = running.map(|(definition, left)| (definition.clone(), left));
            entries.push(Entry::Cooldowns(owner.get(), running.collect()));
        }
        for answer in &backlog.answers {
            entries.push(match answer.outcome.clone() {
                Ok(Some(value)) => Entry::Value(answer.request, value),
                outcome => Entry::Answer(answer.request, outcome.map(drop)),
            });
        }
        for (item, &(_, cause)) in &backlog.departures {
            entries.push(Entry::Departure(item.get(), cause));
        }
        Update { epoch: *epoch, sequence, base, entries }
    }

    fn everything(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (id, audience) in &self.client.view {
            entries.push(self.container(&self.contents.containers[id]));
            let items = self.contents.items_within(*id);
            for item in items.filter(|item| !self.contents.is_in_hidden_bag(item)) {
                entries.push(self.item(item, *audience, None));
            }
        }
        entries
    }

    fn changes(&self) -> Vec<Entry> {
        let (Client { backlog, view, .. }, mut entries) = (self.client, Vec::new());
        for id in backlog.containers.keys() {
            entries.push(match self.contents.container(*id).filter(|_| view.contains_key(id)) {
                Some(container) => self.container(container),
                None => Entry::ContainerGone(id.handle().get()),
            });
        }
        for (handle, marks) in &backlog.items {
            let audience = root_of(*handle, self.contents).and_then(|root| view.get(&root));
            entries.push(match self.contents.item(*handle).zip(audience) {
                Some((item, audience)) => self.item(item, *audience, Some(marks)),
                None => Entry::ItemGone(handle.get()),
            });
        }
        entries.extend(backlog.notes.iter().map(|(at, note)| Entry::Note(*at, note.clone())));
        entries
    }

    fn container(&self, root: &Container) -> Entry {
        let may_touch = self.client.access(root) == Access::Touch;
        Entry::Container { json: describe(root), may_touch }
    }

    /// The parts of an item that `marks` says have changed, or without `marks`, the whole item.
    fn item(&self, item: &Placed, audience: Audience, marks: Option<&Marks>) -> Entry {
        let changed_at = |part| {
            marks.map(|marks| marks.of(part)).filter(|at| *at > self.client.backlog.acknowledged)
        };
        let is_whole = marks.is_none() || changed_at(Part::Whole).is_some();
        let wants = |part| is_whole || changed_at(part).is_some();
        // A filter of one part of the state may read the other two.
        let has_new_state = [Part::Numbers, Part::Tags, Part::Modules].into_iter().any(wants);
        let (filters, contents) = (self.filters, self.contents);
        let Client { owner, attributes, .. } = self.client;
        let viewer = Viewer { owner: *owner, audience, item, contents, attributes };

        let mut fields = Vec::new();
        if is_whole {
            let bag =
                item.inner_container().map(|inner| describe(&self.contents.containers[&inner]));
            fields.push(Field::Whole { definition: item.definition().id().clone(), bag });
        }
        if wants(Part::Position) {
            let container = item.container.handle().get();
            fields.push(Field::Position(container, item.slot.clone(), item.state.map(State)));
        }
        if wants(Part::Count) {
            fields.extend(NonZeroU32::new(item.count()).map(Field::Count));
        }
        // `Whole` empties these three, so after it an empty one need not be sent.
        if wants(Part::Numbers) || has_new_state && !filters.numbers.is_empty() {
            let numbers = Some(filters.numbers(&viewer));
            fields.extend(numbers.filter(|list| !is_whole || !list.is_empty()).map(Field::Numbers));
        }
        if wants(Part::Tags) || has_new_state && !filters.tags.is_empty() {
            let tags = Some(filters.tags(&viewer));
            fields.extend(tags.filter(|list| !is_whole || !list.is_empty()).map(Field::Tags));
        }
        if wants(Part::Modules) || has_new_state && !filters.modules.is_empty() {
            let shown = filters.modules(&viewer);
            fields
                .extend(shown.or_else(|| (!is_whole).then(|| "[]".to_owned())).map(Field::Modules));
        }
        fields.extend(changed_at(Part::Modules).map(Field::Dirty));
        Entry::Item(item.handle().get(), fields)
    }
}

fn describe(container: &Container) -> String {
    serde_json::to_string(&SavedContainer::of(container))
        .expect("an inventory admits nothing that it cannot save")
}
