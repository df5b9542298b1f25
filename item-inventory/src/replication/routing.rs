//! Takes each event to the backlogs of the clients who can see it, and to no others.

use std::collections::{BTreeMap, BTreeSet};

use item_core::__internal::Audience;
use item_core::Handle;
use rustc_hash::FxHashMap;

use super::backlog::Part;
use super::client::Client;
use super::messages::Note;
use super::{Access, ClientId};
use crate::{Container, ContainerId, Contents, DepartureCause, Event, OwnerId, Placed};

type ClientsByContainer = FxHashMap<ContainerId, BTreeSet<ClientId>>;

#[derive(Default)]
pub(super) struct Router {
    pub clients: BTreeMap<ClientId, Client>,
    by_owner: BTreeSet<(OwnerId, ClientId)>,
    /// The clients that see each top-level container.
    viewers: ClientsByContainer,
    /// The clients for which the game has set the access to each container.
    overridden: ClientsByContainer,
    /// The outermost container of each item that anyone sees, as of the last event.
    roots: FxHashMap<Handle, ContainerId>,
}

impl Router {
    /// `events` are all the events since the last call, and `contents` is the state after them.
    pub(super) fn follow(&mut self, events: &[Event], contents: &Contents) {
        // Notes come first, while `roots` still says where the items were.
        events.iter().for_each(|event| self.take_note(event, contents));
        events.iter().for_each(|event| self.follow_item(event, contents));
        for event in events {
            match *event {
                Event::ContainerAdded { container }
                | Event::ContainerChanged { container }
                | Event::ContainerRemoved { container } => {
                    self.follow_container(container, contents);
                }
                Event::CatalogChanged => {
                    for Client { view, backlog, .. } in self.clients.values_mut() {
                        backlog.start_over();
                        view.keys().for_each(|root| backlog.note_changed(*root));
                    }
                }
                _ => {}
            }
        }
    }

    fn take_note(&mut self, event: &Event, contents: &Contents) {
        let (item, note) = match *event {
            Event::Used { item, owner, ref action } => {
                self.mark_cooldowns(owner);
                let (owner, action) = (owner.map(OwnerId::get), action.clone());
                (item, Note::Used { item: item.get(), owner, action })
            }
            // A client that cannot see both stacks gets only a removal or a larger count.
            Event::Merged { item, into } => {
                let from = self.roots.get(&item).copied();
                let to = root_of(into, contents).or(self.roots.get(&into).copied());
                return self.for_viewers(from, |client| {
                    if to.is_some_and(|to| client.view.contains_key(&to)) {
                        client.backlog.note(Note::Merged { item: item.get(), into: into.get() });
                    }
                });
            }
            // A replica sees for itself that an item which stays is broken.
            Event::Broke { item } if contents.item(item).is_none() => {
                (item, Note::Broke { item: item.get() })
            }
            Event::Removed { ref last, cause, .. } => {
                return self.note_departure(last, cause, contents);
            }
            _ => return,
        };
        let root = self.roots.get(&item).copied().or_else(|| root_of(item, contents));
        self.for_viewers(root, |client| client.backlog.note(note.clone()));
    }

    /// Tells why an item was removed, to the clients that could see its last container.
    fn note_departure(&mut self, item: &Placed, cause: DepartureCause, contents: &Contents) {
        let root = self.roots.get(&item.container.handle()).copied().unwrap_or(item.container);
        let is_hidden = contents.container(item.container).is_some_and(Container::is_hidden_bag);
        if self.roots.contains_key(&item.handle()) && !is_hidden && cause != DepartureCause::Merged
        {
            self.for_viewers(Some(root), |client| {
                client.backlog.note_departure(item.handle(), cause);
                client.backlog.mark(item.handle(), Part::Whole);
            });
        }
    }

    fn follow_item(&mut self, event: &Event, contents: &Contents) {
        let (item, part) = match *event {
            Event::Added { item, .. }
            | Event::Removed { item, .. }
            | Event::Transformed { item } => (item, Part::Whole),
            Event::Moved { item, .. } | Event::EquipmentChanged { item, .. } => {
                (item, Part::Position)
            }
            Event::CountChanged { item, .. } => (item, Part::Count),
            Event::NumbersChanged { item } => (item, Part::Numbers),
            Event::TagsChanged { item } => (item, Part::Tags),
            Event::ModulesChanged { item } => (item, Part::Modules),
            Event::ContainerChanged { container }
                if contents.item(container.handle()).is_some() =>
            {
                (container.handle(), Part::Whole)
            }
            _ => return,
        };
        let root = self.seen_root(item, contents);
        let has_moved = self.roots.get(&item).copied() != root;
        // A bag with new rules may hide or show its contents.
        if has_moved || matches!(event, Event::ContainerChanged { .. }) {
            for inner in contents.unordered(ContainerId::of(item).into()) {
                let root = self.seen_root(inner.handle(), contents);
                self.relocate(inner.handle(), root);
            }
            self.relocate(item, root);
        }
        let is_hidden_now = matches!(*event, Event::ContainerChanged { container }
            if contents.container(container).is_some_and(Container::is_hidden_bag));
        self.for_viewers(root, |client| {
            if is_hidden_now {
                client.backlog.withdraw();
            }
            client.backlog.mark(item, part);
        });
    }

    /// An item's outermost container, if any client sees that container.
    fn seen_root(&self, item: Handle, contents: &Contents) -> Option<ContainerId> {
        root_of(item, contents).filter(|root| self.viewers.contains_key(root))
    }

    fn relocate(&mut self, item: Handle, to: Option<ContainerId>) {
        let from = match to {
            Some(to) => self.roots.insert(item, to),
            None => self.roots.remove(&item),
        };
        for root in [from, to] {
            self.for_viewers(root, |client| {
                let [before, now] = [from, to].map(|root| client.view.get(&root?).copied());
                // Between two containers of others, it may have changed owner, which a filter can read.
                if before != now || from != to && now == Some(Audience::Everyone) {
                    client.backlog.mark(item, Part::Whole);
                }
            });
        }
    }

    fn follow_container(&mut self, id: ContainerId, contents: &Contents) {
        let owner = contents.container(id).and_then(|container| container.spec.owner);
        let seeing = self.viewers.get(&id).into_iter().flatten().copied();
        // A container that the game opened to a client may have been unloaded and loaded since.
        let overridden = self.overridden.get(&id).into_iter().flatten().copied();
        let concerned: BTreeSet<ClientId> =
            seeing.chain(overridden).chain(self.clients_of(owner)).collect();
        concerned.into_iter().for_each(|client| self.refresh(client, id, contents));
        self.for_viewers(Some(id), |client| client.backlog.mark_container(id));
        self.mark_cooldowns(owner);
    }

    /// Makes a client's view of one container what its access says.
    pub(super) fn refresh(&mut self, id: ClientId, container: ContainerId, contents: &Contents) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        let root = contents.container(container).filter(|found| found.bag().is_none());
        if let Some(root) = root {
            client.overrides.note_present(root);
        } else if let Some(forgotten) = client.overrides.note_absent(container) {
            remove_from(&mut self.overridden, forgotten, id);
        }

        let before = client.view.get(&container).copied();
        let audience = root.and_then(|root| client.audience(root));
        if before == audience {
            return;
        }
        if before.is_some() && root.is_some() {
            client.backlog.withdraw();
        }
        if let Some(audience) = audience {
            client.view.insert(container, audience);
            client.backlog.note_changed(container);
            self.viewers.entry(container).or_default().insert(id);
        } else {
            client.view.remove(&container);
            client.backlog.changed.remove(&container);
            remove_from(&mut self.viewers, container, id);
        }
        let is_seen = self.viewers.contains_key(&container);
        client.backlog.mark_container(container);
        for item in contents.shown_within(container).map(|item| item.handle()) {
            client.backlog.mark(item, Part::Whole);
            _ = if is_seen { self.roots.insert(item, container) } else { self.roots.remove(&item) };
        }
    }

    pub(super) fn connect(&mut self, id: ClientId, client: Client, contents: &Contents) {
        let owner = client.owner;
        self.clients.insert(id, client);
        self.by_owner.insert((owner, id));
        contents
            .containers_of(owner)
            .for_each(|container| self.refresh(id, container.id(), contents));
    }

    #[track_caller]
    pub(super) fn set_access(
        &mut self,
        id: ClientId,
        container: ContainerId,
        access: Access,
        contents: &Contents,
    ) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        if !is_grant(client, container, access, contents) {
            return;
        }
        let before = contents.container(container).map(|root| client.access(root));
        if client.view.contains_key(&container) && before != Some(access) {
            client.backlog.mark_container(container);
        }
        client.overrides.set(container, contents.owner_of(container), access);
        self.overridden.entry(container).or_default().insert(id);
        self.refresh(id, container, contents);
    }

    /// Marks every item that a client sees, so that it is sent again.
    pub(super) fn resend(&mut self, id: ClientId, contents: &Contents) {
        let Some(Client { view, backlog, .. }) = self.clients.get_mut(&id) else { return };
        backlog.withdraw();
        for item in view.keys().flat_map(|root| contents.shown_within(*root)) {
            backlog.mark(item.handle(), Part::Whole);
        }
    }

    pub(super) fn disconnect(&mut self, id: ClientId, contents: &Contents) {
        let Some(client) = self.clients.remove(&id) else { return };
        self.by_owner.remove(&(client.owner, id));
        for container in client.overrides.containers() {
            remove_from(&mut self.overridden, container, id);
        }
        for container in client.view.into_keys() {
            remove_from(&mut self.viewers, container, id);
            if !self.viewers.contains_key(&container) {
                for item in contents.unordered(container.into()) {
                    self.roots.remove(&item.handle());
                }
            }
        }
    }

    fn clients_of(&self, owner: Option<OwnerId>) -> Vec<ClientId> {
        let range = owner.into_iter().flat_map(|owner| {
            self.by_owner.range((owner, ClientId(0))..=(owner, ClientId(u64::MAX)))
        });
        range.map(|(_, id)| *id).collect()
    }

    fn mark_cooldowns(&mut self, owner: Option<OwnerId>) {
        for id in self.clients_of(owner) {
            self.clients.get_mut(&id).expect("it is connected").backlog.mark_cooldowns();
        }
    }

    fn for_viewers(&mut self, root: Option<ContainerId>, mut act: impl FnMut(&mut Client)) {
        for id in root.and_then(|root| self.viewers.get(&root)).into_iter().flatten() {
            let client = self.clients.get_mut(id).expect("a viewer is connected");
            act(client);
            root.into_iter().for_each(|root| client.backlog.note_changed(root));
        }
    }
}

/// Whether `set_access` has a grant to make or take back. It panics at a limit that would not hold,
/// since an ignored error would leave the container open.
#[track_caller]
fn is_grant(client: &Client, id: ContainerId, access: Access, contents: &Contents) -> bool {
    let (was_granted, is_limit) = (client.overrides.get(id).is_some(), access != Access::Touch);
    match contents.container(id) {
        None if !was_granted => {
            log::warn!("`set_access` does nothing for container {id}, which is not there");
            false
        }
        Some(found) if found.bag().is_some() => {
            assert!(
                !is_limit,
                "`set_access` cannot limit a bag; set `access` in the rules of its NestedContainer"
            );
            false
        }
        Some(found) if found.spec.owner == Some(client.owner) => {
            assert!(
                !is_limit || was_granted,
                "a limit on a player's own container must outlast the connection; set it with \
                `ContainerSpec::access`, and not `set_access`"
            );
            was_granted
        }
        _ => true,
    }
}

/// Removes a client from a container's set, and the set if that empties it.
fn remove_from(index: &mut ClientsByContainer, container: ContainerId, id: ClientId) {
    if index.get_mut(&container).is_some_and(|clients| clients.remove(&id) && clients.is_empty()) {
        index.remove(&container);
    }
}

/// An item's outermost container. `None` if the item is gone, or is in a bag that hides its contents.
pub(super) fn root_of(item: Handle, contents: &Contents) -> Option<ContainerId> {
    contents.shown_root(contents.item(item)?.container).map(Container::id)
}

#[cfg(test)]
mod tests {
    use item_core::Catalog;

    use super::*;
    use crate::{ContainerSpec, Inventory};

    #[test]
    fn access_to_containers_that_are_gone_does_not_pile_up() {
        let mut world = Inventory::new(Catalog::from_files([("items.toml", "[rock]")]).unwrap());
        let (mut router, events, id) = (Router::default(), world.event_queue(), ClientId(1));
        router.connect(id, Client::new(OwnerId::new(1), 1), &world);
        for access in [Access::Hidden, Access::Look, Access::Touch].repeat(1000) {
            let chest = world.add_container(ContainerSpec::list(1)).unwrap();
            let rock = world.transact(|tx| tx.create("rock", 1, chest)).unwrap();
            router.follow(&events.drain(), &world);
            router.set_access(id, chest, access, &world);
            world
                .transact(|tx| tx.destroy(rock).and_then(|()| tx.remove_container(chest)))
                .unwrap();
        }
        router.follow(&events.drain(), &world);
        let kept = router.clients[&id].overrides.containers().count();
        assert_eq!([kept, router.overridden.len()], [1024; 2]);
        assert_eq!([router.viewers.len(), router.roots.len()], [0; 2]);
        router.disconnect(id, &world);
        assert!(router.overridden.is_empty());
    }
}
