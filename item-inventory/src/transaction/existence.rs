//! Creating and destroying items.

use std::num::NonZeroU32;

use item_core::{Definition, Handle, Item};

use super::Transaction;
use super::held::is_unreadable;
use super::placement::Transfer;
use super::rolling::Overflow;
use crate::contents::Key;
use crate::fragments::StatRollsFragment;
use crate::item_ext::{display_name, max_stack};
use crate::limits::MAX_STACKS;
use crate::refusal::refusal;
use crate::{Creation, Destination, Placed, Refusal, Scope};

type Prepare<'a> = dyn FnMut(&mut Item) -> Result<(), Refusal> + 'a;

impl Transaction<'_> {
    /// Creates `count` items, or none. Returns the stack that took the last of them, which may be
    /// one that was there.
    ///
    /// Each new stack rolls its StatRolls and passes the creation hooks. To give it more state, use
    /// [`create_with`](Transaction::create_with). After a [roll](Transaction::dice), what does not
    /// fit goes to the owner's recovery list.
    #[inline]
    pub fn create(
        &mut self,
        definition: impl AsRef<str>,
        count: u32,
        to: impl Into<Destination>,
    ) -> Result<Handle, Refusal> {
        self.create_exactly(definition.as_ref(), count, &to.into(), None)
    }

    /// As [`create`](Transaction::create), with `prepare` run on each new stack after the creation
    /// hooks, and before it is placed or merged.
    pub fn create_with(
        &mut self,
        definition: impl AsRef<str>,
        count: u32,
        to: impl Into<Destination>,
        mut prepare: impl FnMut(&mut Item) -> Result<(), Refusal>,
    ) -> Result<Handle, Refusal> {
        self.create_exactly(definition.as_ref(), count, &to.into(), Some(&mut prepare))
    }

    /// Creates as many as fit, up to `count`, and returns how many. It is refused if none does,
    /// but after a [roll](Transaction::dice) it returns 0.
    pub fn create_up_to(
        &mut self,
        definition: impl AsRef<str>,
        count: u32,
        to: impl Into<Destination>,
    ) -> Result<u32, Refusal> {
        let to = to.into();
        self.up_to(count, |tx, count| tx.create_exactly(definition.as_ref(), count, &to, None))
    }

    fn create_exactly(
        &mut self,
        id: &str,
        count: u32,
        to: &Destination,
        mut prepare: Option<&mut Prepare<'_>>,
    ) -> Result<Handle, Refusal> {
        let definition = self.item_definition(id)?.clone();
        let limit = max_stack(&definition);
        if count > limit && count.div_ceil(limit) > MAX_STACKS {
            return Err(Refusal::TooManyStacks);
        }
        let (rolls, mut overflow) = (self.ledger.rolls, self.after_a_roll(Overflow::OnAnyMisfit));
        let mut first = self.make(definition, count.min(limit))?;
        if self.ledger.rolls != rolls
            && !self.ledger.has_rolled
            && self.may_fit_by_state(&first, to)
        {
            // This roll only decides whether there is a place, and a second roll makes the item. So a
            // refusal is as likely for a good item as for a bad one.
            let definition = first.definition().clone();
            // The game's `prepare` may run only once for each stack, so the trial leaves it out. It might
            // give the item what a rule or a layout asks for, so those refusals then do not count.
            let is_exact = prepare.is_none() || self.options.is_arrival;
            let tried = prepare.as_deref_mut().filter(|_| is_exact);
            match self.try_and_undo(|tx| tx.put_new(first, count, to, tried, Overflow::Never)) {
                Err(Refusal::DoesNotFit { .. }) if !is_exact => {}
                Err(refusal) if is_exact || refusal.is_for_room() => return Err(refusal),
                _ => {}
            }
            overflow = Overflow::OnAnyMisfit;
            first = self.make(definition, count.min(limit))?;
        }
        let stack = self.atomically(|tx| tx.put_new(first, count, to, prepare, overflow))?;
        self.ledger.has_rolled |= self.ledger.rolls != rolls;
        Ok(stack)
    }

    /// Puts down a new stack, and as many more as it takes to make `count` items.
    #[inline]
    fn put_new(
        &mut self,
        mut item: Item,
        mut count: u32,
        to: &Destination,
        mut prepare: Option<&mut Prepare<'_>>,
        overflow: Overflow,
    ) -> Result<Handle, Refusal> {
        loop {
            count -= item.count();
            let next = (count > 0).then(|| (item.definition().clone(), count.min(item.count())));
            if let Some(prepare) = &mut prepare {
                let made = item.clone();
                prepare(&mut item)?;
                self.finish_edit(&made, &mut item)?;
            }
            let mut transfer = Transfer::new(item, None);
            transfer.overflow = overflow;
            let stack = self.put(transfer, to)?;
            let Some((definition, size)) = next else { return Ok(stack) };
            item = self.make(definition, size)?;
        }
    }

    #[inline]
    fn definition(&self, id: &str) -> Result<&Definition, Refusal> {
        self.catalog.get(id).ok_or_else(|| Refusal::NoSuchDefinition { id: id.to_owned() })
    }

    /// Looks up a definition, and refuses one of which no item can be made.
    #[inline]
    pub(crate) fn item_definition(&self, id: &str) -> Result<&Definition, Refusal> {
        let definition = self.definition(id)?;
        if definition.is_data() {
            return Err(Refusal::NoSuchDefinition { id: id.to_owned() });
        }
        self.extensions().verify_definition(definition).map(|()| definition)
    }

    #[inline]
    fn make(&mut self, definition: Definition, count: u32) -> Result<Item, Refusal> {
        let Some(count) = NonZeroU32::new(count) else { return Err(Refusal::ZeroCount) };
        let mut item = Item::new(self.ledger.next_handle()?, definition);
        item.set_count(count);
        if self.extensions().hooks.is_empty() && !item.definition().has::<StatRollsFragment>() {
            return Ok(item);
        }
        // The dice count as spent while the hooks run, since a hook may refuse or panic after a roll.
        let (blank, mut dice, rolls) = (item.clone(), self.ledger.dice(), self.ledger.rolls);
        self.ledger.spend_dice();
        for (stat, range) in
            blank.definition().get::<StatRollsFragment>().iter().flat_map(|rolls| &rolls.stats)
        {
            item.set_number(stat.clone(), dice.stat(range).to_f64())?;
        }
        let creation = Creation { catalog: &self.catalog, context: self.options.context };
        let mut hooks = self.extensions().hooks.iter();
        let outcome = hooks.try_for_each(|hook| hook.prepare(&mut item, &mut dice, &creation));
        if !dice.has_rolled() {
            self.ledger.rolls = rolls;
        }
        outcome?;
        self.finish_edit(&blank, &mut item)?;
        Ok(item)
    }

    /// Destroys a whole stack, or a bag with all that is in it.
    pub fn destroy(&mut self, item: Handle) -> Result<(), Refusal> {
        let key = self.key(item)?;
        self.verify_all_readable(&self.items[key])?;
        self.ledger.remove(key);
        Ok(())
    }

    /// Destroys `count` of a stack. The stack ends with its last item. A bag must be empty.
    pub fn consume(&mut self, item: Handle, count: u32) -> Result<(), Refusal> {
        let key = self.key(item)?;
        self.verify_readable(&self.items[key])?;
        match self.left_after(key, count)? {
            0 => {
                self.require_empty(key)?;
                self.ledger.remove(key);
            }
            left => self.ledger.set_count(key, left),
        }
        Ok(())
    }

    /// Destroys `count` items of a definition, or none. It takes nothing that is equipped or has a
    /// module: [`consume_where`](Transaction::consume_where) does.
    ///
    /// The stacks with the fewest numbers and tags go first, and of those the last. It passes over a
    /// bag that is not empty, and all that is not [at hand](crate::Contents::at_hand).
    pub fn consume_from(
        &mut self,
        scope: impl Into<Scope>,
        definition: impl AsRef<str>,
        count: u32,
    ) -> Result<(), Refusal> {
        self.consume_where(scope, definition, count, |item| {
            item.state.is_none() && item.modules().iter().next().is_none() && !is_unreadable(item)
        })
    }

    /// As [`consume_from`](Transaction::consume_from), among the stacks that `may_take` accepts. The
    /// plainest go first: those with modules come late, and equipped ones last.
    pub fn consume_where(
        &mut self,
        scope: impl Into<Scope>,
        definition: impl AsRef<str>,
        count: u32,
        mut may_take: impl FnMut(&Placed) -> bool,
    ) -> Result<(), Refusal> {
        let definition = self.definition(definition.as_ref())?;
        let is_spare = |item: &&Placed| {
            item.definition().id() == definition.id()
                && !self.holds_anything(item)
                && self.verify_readable(item).is_ok()
                && may_take(item)
        };
        let mut stacks: Vec<_> = self.at_hand(scope).filter(is_spare).collect();
        stacks.reverse();
        stacks.sort_by_key(|item| {
            let marks = item.numbers().count() + item.tags().iter().count();
            (item.state.is_some(), item.modules().iter().count(), marks)
        });
        let stacks: Vec<_> = stacks.iter().map(|item| (item.handle(), item.count())).collect();
        let held = stacks.iter().fold(0, |held: u32, (_, count)| held.saturating_add(*count));
        if count == 0 {
            return Err(Refusal::ZeroCount);
        }
        if held < count {
            let name = display_name(definition).to_owned();
            return Err(Refusal::NotEnough {
                definition: definition.id().clone(),
                name,
                needed: count,
                held,
            });
        }
        let mut left = count;
        for (stack, count) in stacks {
            let taken = left.min(count);
            left -= taken;
            if taken > 0 {
                self.consume(stack, taken)?;
            }
        }
        Ok(())
    }

    /// How many of a stack stay when `count` are taken.
    #[inline]
    pub(super) fn left_after(&self, key: Key, count: u32) -> Result<u32, Refusal> {
        let item = &self.items[key];
        if count == 0 {
            return Err(Refusal::ZeroCount);
        }
        item.count()
            .checked_sub(count)
            .ok_or_else(|| refusal!(NotEnough, item, needed: count, held: item.count()))
    }
}
