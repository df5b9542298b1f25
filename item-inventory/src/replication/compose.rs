//! Reads, for one client, the present value of all in its backlog.

use std::num::NonZeroU32;

use super::backlog::{Marks, Part};
use super::client::Client;
use super::filters::Filters;
use super::packet::{Details, Entry, Field, Message, More, State, Update};
use super::routing::root_of;
use super::{Access, Audience};
use crate::save::format::SavedContainer;
use crate::{Container, Contents, Placed};

pub(super) struct Composer<'a> {
    pub client: &'a Client,
    pub contents: &'a Contents,
    pub filters: &'a Filters,
}

impl Composer<'_> {
    pub(super) fn packet(&self, sequence: u64) -> Vec<u8> {
        let update = self.update(sequence);
        let details = Some(self.details(&update)).filter(|own| *own != Details::default());
        update.encode(details.map(More::Details).as_ref())
    }

    fn details(&self, update: &Update) -> Details {
        let Client { backlog, view, .. } = self.client;
        let refusals =
            backlog.answers.iter().filter_map(|own| Some((own.request, own.json.clone()?)));
        let described = update.describes_a_container().then_some(view.keys()).into_iter().flatten();
        let untouchable = described
            .filter(|id| self.client.access(&self.contents.containers[id]) != Access::Touch);
        let departures =
            backlog.departures.iter().map(|(item, (_, is_unload))| (item.get(), *is_unload));
        Details {
            refusals: refusals.collect(),
            untouchable: untouchable.map(|id| id.handle().get()).collect(),
            departures: departures.collect(),
        }
    }

    fn update(&self, sequence: u64) -> Update {
        let Client { backlog, owner, epoch, .. } = self.client;
        let base = (!backlog.needs_snapshot()).then_some(backlog.acknowledged);
        let mut entries = if base.is_some() { self.changes() } else { self.everything() };
        if base.is_none_or(|base| backlog.cooldowns > base) {
            let running = self
                .contents
                .cooldowns_of(Some(*owner))
                .map(|(definition, left)| (definition.clone(), left));
            entries.push(Entry::Cooldowns(owner.get(), running.collect()));
        }
        entries.extend(
            backlog
                .answers
                .iter()
                .map(|answer| Entry::Answer(answer.request, answer.outcome.clone())),
        );
        Update { epoch: *epoch, sequence, base, entries }
    }

    fn everything(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (id, audience) in &self.client.view {
            entries.push(Entry::Container(describe(&self.contents.containers[id])));
            for item in self.contents.items_within(*id) {
                entries.push(self.item(item, *audience, None));
            }
        }
        entries
    }

    fn changes(&self) -> Vec<Entry> {
        let (Client { backlog, view, .. }, mut entries) = (self.client, Vec::new());
        for id in backlog.containers.keys() {
            entries.push(match self.contents.container(*id).filter(|_| view.contains_key(id)) {
                Some(container) => Entry::Container(describe(container)),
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

    /// Without `marks`, all of it.
    fn item(&self, item: &Placed, audience: Audience, marks: Option<&Marks>) -> Entry {
        let changed_at = |part| {
            marks.map(|marks| marks.of(part)).filter(|at| *at > self.client.backlog.acknowledged)
        };
        let is_whole = marks.is_none() || changed_at(Part::Whole).is_some();
        let wants =
            |part, is_empty: bool| if is_whole { !is_empty } else { changed_at(part).is_some() };

        let mut fields = Vec::new();
        if is_whole {
            let bag =
                item.inner_container().map(|inner| describe(&self.contents.containers[&inner]));
            fields.push(Field::Whole { definition: item.definition().id().clone(), bag });
        }
        if wants(Part::Position, false) {
            fields.push(Field::Position(
                item.container.handle().get(),
                item.slot.clone(),
                item.state.map(State),
            ));
        }
        if wants(Part::Count, false) {
            fields.extend(NonZeroU32::new(item.count()).map(Field::Count));
        }
        if wants(Part::Numbers, item.numbers().next().is_none()) {
            fields.push(Field::Numbers(
                item.numbers().map(|(key, value)| (key.clone(), value)).collect(),
            ));
        }
        if wants(Part::Tags, item.tags().is_empty()) {
            fields.push(Field::Tags(item.tags().iter().cloned().collect()));
        }
        if wants(Part::Modules, item.modules().is_empty()) {
            let shown = self.filters.apply(item, audience);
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
