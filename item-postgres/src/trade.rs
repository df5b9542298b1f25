//! Trades between two characters.

use item_core::Handle;
use item_inventory::__internal::{Document, Outbox, SavedContainer, SavedItem};
use item_inventory::history::{Entry, Record, State};
use item_inventory::{
    ContainerId, ContainerSpec, Contents, Counter, Inventory, OwnerId, Placed, Refusal, Transaction,
};
use rustc_hash::FxHashSet;
use sqlx::PgConnection;

use crate::changes::Changes;
use crate::character::{Next, Touched, new_ticket};
use crate::statement::{Statement, finish};
use crate::{Character, Store, StoreError, TradeRefusal};

/// The first of the temporary handles that a trade's inventory uses. None is stored, and no lease or
/// clock reaches them.
const FIRST_SCRATCH_HANDLE: u64 = 15 << 59;

const CAUSE: &str = "Trade";

/// Locks the lower id first, so that opposite trades cannot deadlock.
const LOCK: &str = "
    SELECT FROM persistence_characters WHERE character_id IN ($1, $2)
    ORDER BY character_id FOR NO KEY UPDATE";

/// Gives no row if the trade has been made already.
const RECORD: &str = "
    INSERT INTO persistence_trades (first_character_id, second_character_id, ticket)
    VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING ticket";

/// An exchange of whole stacks between two characters. A bag goes with all that is in it.
///
/// Each item keeps its handle and merges with nothing. It goes where the inventory would put it,
/// and passes the gate there.
///
/// ```no_run
/// # use item_core::{Catalog, Handle};
/// # use item_inventory::{Inventory, OwnerId, Refusal};
/// use item_postgres::{Offered, Trade};
///
/// fn rule(offered: &Offered<'_>) -> Result<(), Refusal> {
///     if offered.item.tags().matches(&"Item.Soulbound".parse()?) {
///         return Err(Refusal::new("That is bound to you."));
///     }
///     Ok(())
/// }
///
/// # async fn swap(store: item_postgres::Store, catalog: Catalog, [ada, bo]: [OwnerId; 2],
/// # [sword, coins]: [Handle; 2]) -> Result<(), item_postgres::StoreError> {
/// let trade = Trade::new((ada, [sword]), (bo, [coins]));
/// store.trade(&trade, Inventory::new(catalog), rule).await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Trade {
    sides: [(OwnerId, Vec<Handle>); 2],
    /// A random number that tells a retry from a second, equal trade.
    ticket: i64,
}

/// What a trade's rule is asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Offered<'a> {
    /// An offered item, or one in an offered bag, as it is now. None of its entries is held.
    pub item: &'a Placed,
    /// Who gives it.
    pub from: OwnerId,
    /// Who is to get it.
    pub to: OwnerId,
    /// All that both have, before anything moves.
    pub contents: &'a Contents,
}

impl Trade {
    /// Each side is a character with what it gives. One may give nothing.
    pub fn new(
        first: (OwnerId, impl IntoIterator<Item = Handle>),
        second: (OwnerId, impl IntoIterator<Item = Handle>),
    ) -> Trade {
        let sides = [(first.0, Vec::from_iter(first.1)), (second.0, Vec::from_iter(second.1))];
        Trade { sides, ticket: new_ticket() }
    }

    /// Does the trade in memory, all or nothing, for two characters who are playing on this server.
    /// The next autosave stores them together.
    pub fn apply(
        &self,
        world: &mut Inventory,
        rule: impl FnMut(&Offered<'_>) -> Result<(), Refusal>,
    ) -> Result<(), TradeRefusal> {
        self.verify()?;
        self.check_offers(world, rule)?;
        Ok(world.transact(|tx| self.exchange(tx.because(CAUSE)))?)
    }

    fn verify(&self) -> Result<(), TradeRefusal> {
        let is_empty = self.sides[0].0 == self.sides[1].0 || self.moves().next().is_none();
        if is_empty { Err(TradeRefusal::Empty) } else { Ok(()) }
    }

    /// Each item, with its giver and its receiver.
    fn moves(&self) -> impl Iterator<Item = (Handle, OwnerId, OwnerId)> {
        let [first, second] = &self.sides;
        [(first, second.0), (second, first.0)]
            .into_iter()
            .flat_map(|((from, items), to)| items.iter().map(move |item| (*item, *from, to)))
    }

    fn check_offers(
        &self,
        contents: &Contents,
        mut rule: impl FnMut(&Offered<'_>) -> Result<(), Refusal>,
    ) -> Result<(), TradeRefusal> {
        for (item, from, to) in self.moves() {
            let is_owned = |item: &&Placed| contents.owner_of(item.container()) == Some(from);
            let top =
                contents.item(item).filter(is_owned).ok_or(TradeRefusal::NotOwned { item })?;
            for placed in with_contents(top, contents) {
                let item = placed.handle();
                if let Some(entry) = placed.modules().unreadable().next() {
                    return Err(TradeRefusal::Held { item, entry: entry.clone() });
                }
                rule(&Offered { item: placed, from, to, contents })
                    .map_err(|refusal| TradeRefusal::Rule { item, refusal })?;
            }
        }
        Ok(())
    }

    /// The items first go to a temporary container, so that what a character gives makes room for what
    /// it gets.
    fn exchange(&self, tx: &mut Transaction<'_>) -> Result<(), Refusal> {
        // Splitting off a whole stack moves it without merging.
        let count = |tx: &Transaction<'_>, item| tx.item(item).map_or(0, |item| item.count());
        let staging = tx.add_container(ContainerSpec::endless())?;
        for (item, ..) in self.moves() {
            tx.split(item, count(tx, item), staging)?;
        }
        for (item, _, to) in self.moves() {
            tx.split(item, count(tx, item), to)?;
        }
        tx.remove_container(staging)
    }
}

fn with_contents<'a>(item: &'a Placed, contents: &'a Contents) -> impl Iterator<Item = &'a Placed> {
    let inside = item.inner_container().into_iter().flat_map(|bag| contents.items_within(bag));
    std::iter::once(item).chain(inside)
}

impl Store {
    /// Does a trade between two characters as they are stored, in one transaction. It changes only
    /// the rows of what was offered, and raises both revisions. A server that has either loaded gets
    /// a conflict at its next save, and goes back to what the trade has stored.
    ///
    /// Both are loaded into `world`, which is an empty inventory with the game's catalog and
    /// extensions, and any attributes that it takes to hold an item.
    ///
    /// A trade happens once: if this `Trade` has been committed already, the answer is `Ok` again.
    pub async fn trade(
        &self,
        trade: &Trade,
        world: Inventory,
        rule: impl FnMut(&Offered<'_>) -> Result<(), Refusal>,
    ) -> Result<(), StoreError> {
        trade.verify()?;
        let world = world.with_handles(Counter::starting_at(FIRST_SCRATCH_HANDLE));
        let mut tx = self.begin().await?;
        let outcome = apply_to_rows(&mut tx, trade, world, rule).await;
        finish(tx, outcome).await
    }
}

async fn apply_to_rows(
    tx: &mut PgConnection,
    trade: &Trade,
    mut world: Inventory,
    rule: impl FnMut(&Offered<'_>) -> Result<(), Refusal>,
) -> Result<(), StoreError> {
    let [first, second] = [trade.sides[0].0, trade.sides[1].0];
    Statement::new(LOCK, &[&first.get(), &second.get()]).run(&mut *tx).await?;
    let record = Statement::new(RECORD, &[&first.get(), &second.get(), &trade.ticket]);
    if record.row::<()>(&mut *tx).await?.is_none() {
        return Ok(());
    }

    let both = [Character::read(tx, first).await?, Character::read(tx, second).await?];
    for character in &both {
        let unreadable = |source| StoreError::Unreadable { character: character.id(), source };
        world.load(&character.to_save()).map_err(unreadable)?;
    }
    let misloaded = misloaded(&both, &world);
    trade.check_offers(&world, rule)?;
    let containers = |world: &Inventory| Vec::from_iter(world.containers().map(SavedContainer::of));
    let containers_before = containers(&world);
    let ((), done) =
        world.transact_with_record(|tx| trade.exchange(tx)).map_err(TradeRefusal::from)?;
    if containers(&world) != containers_before {
        return Err(beyond_the_offer().into());
    }
    let mut entries = Vec::new();

    let mut documents: [Document; 2] = both.each_ref().map(|character| character.rows.head.clone());
    let mut touched = Touched::default();
    for (offered, from, to) in trade.moves() {
        let [giver, receiver] = [from, to].map(|id| &both[usize::from(id == second)].rows);
        let top = world.item(offered).ok_or_else(beyond_the_offer)?;
        for placed in with_contents(top, &world) {
            let item = placed.handle();
            let stored = both.iter().find_map(|character| character.rows.items.get(&item));
            let around =
                || ContainerId::of(item).outwards(|bag| world.item(bag).map(Placed::container));
            let is_sound = |stored: &&SavedItem| {
                stored.count.get() == placed.count() && !around().any(|id| misloaded.contains(&id))
            };
            let stored = stored.filter(is_sound).ok_or(TradeRefusal::Misfit { item })?;
            // A hook may have moved it.
            let root = around().last();
            if !giver.items.contains_key(&item)
                || !receiver.head.containers.iter().any(|own| Some(own.id) == root)
            {
                return Err(beyond_the_offer().into());
            }
            // An item that was placed in an offered bag is visited twice.
            if touched.insert(item) {
                let mut moved = SavedItem {
                    container: placed.container(),
                    slot: placed.slot().clone(),
                    equipment_state: placed.equipment_state(),
                    ..stored.clone()
                };
                let entry = done
                    .entries
                    .binary_search_by_key(&item, |entry| entry.item)
                    .ok()
                    .map(|at| &done.entries[at]);
                // A hook may have edited it. If none has, its list stays as it is stored.
                if let Some((before, after)) = entry.and_then(|entry| {
                    Some((&entry.before.as_ref()?.item, &entry.after.as_ref()?.item))
                }) {
                    let state = |own: &SavedItem| {
                        (
                            own.definition.clone(),
                            own.numbers.clone(),
                            own.tags.clone(),
                            own.state_modules.clone(),
                        )
                    };
                    moved = if state(before) == state(after) { moved } else { after.clone() };
                }
                entries.push(Entry::new(
                    item,
                    Some(State::stored(from, stored.clone())),
                    Some(State::stored(to, moved.clone())),
                ));
                documents[usize::from(to == second)].items.push(moved);
            }
        }
    }
    if done.entries.iter().any(|entry| !touched.contains(&entry.item)) {
        return Err(beyond_the_offer().into());
    }
    entries.sort_by_key(|entry| entry.item);
    let outbox = Outbox {
        is_recorded: true,
        records: vec![Record::new(done.at, CAUSE, entries)],
        ..Outbox::default()
    };
    let next =
        |side: usize| (&both[side], Next { document: &documents[side], touched: Some(&touched) });
    Changes::of(&[next(0), next(1)], &outbox).write(tx, false).await
}

fn beyond_the_offer() -> TradeRefusal {
    Refusal::new(
        "This trade would change more than what is offered, so both must be in the game for it.",
    )
    .into()
}

/// The containers and bags whose items did not load as they are stored. For these, the inventory's free
/// slots and weight do not match the rows.
fn misloaded(both: &[Character; 2], world: &Inventory) -> FxHashSet<ContainerId> {
    let is_displaced = |stored: &&SavedItem| {
        !world.item(stored.handle).is_some_and(|loaded| {
            (loaded.container(), loaded.slot(), loaded.count())
                == (stored.container, &stored.slot, stored.count.get())
        })
    };
    let mut misloaded = FxHashSet::default();
    for items in both.iter().map(|character| &character.rows.items) {
        for stored in items.values().filter(is_displaced) {
            misloaded.extend(stored.container.outwards(|bag| Some(items.get(&bag)?.container)));
        }
    }
    misloaded
}
