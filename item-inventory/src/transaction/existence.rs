//! Items begin and end.

use std::num::NonZeroU32;

use item_core::{Definition, Handle, Item};

use super::editing::verify;
use super::placement::Load;
use super::{MAX_STACKS, Transaction};
use crate::contents::Key;
use crate::fragments::StatRollsFragment;
use crate::item_ext::{display_name, max_stack};
use crate::refusal::refusal;
use crate::{Container, Creation, Destination, Dice, Refusal, Scope};

type Prepare<'a> = dyn FnMut(&mut Item) -> Result<(), Refusal> + 'a;

impl Transaction<'_> {
    /// Creates `count` items, or none. Returns the stack that took the last of them, which may be
    /// one that was there.
    ///
    /// Each new stack rolls its StatRolls and passes the creation hooks. To give it more state, use
    /// [`create_with`](Transaction::create_with): an edit afterwards would also change the items that
    /// it has merged with.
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

    /// Creates as many as fit, up to `count`, and returns how many. It is refused if none does.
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
        let mut definition = self.item_definition(id)?.clone();
        let limit = max_stack(&definition);
        if count > limit && count.div_ceil(limit) > MAX_STACKS {
            return Err(Refusal::TooManyStacks);
        }
        self.attempt(|tx| {
            let mut left = count;
            loop {
                let count = NonZeroU32::new(left.min(limit)).ok_or(Refusal::ZeroCount)?;
                left -= count.get();
                let next = (left > 0).then(|| definition.clone());
                let mut item = tx.make(definition, count)?;
                if let Some(prepare) = &mut prepare {
                    let made = item.clone();
                    prepare(&mut item)?;
                    verify(&made, &item)?;
                }
                let stack = tx.put(Load::new(item, None), to)?;
                let Some(next) = next else { return Ok(stack) };
                definition = next;
            }
        })
    }

    #[inline]
    fn definition(&self, id: &str) -> Result<&Definition, Refusal> {
        self.catalog.get(id).ok_or_else(|| Refusal::NoSuchDefinition { id: id.to_owned() })
    }

    /// A definition that an item can have.
    #[inline]
    pub(super) fn item_definition(&self, id: &str) -> Result<&Definition, Refusal> {
        let definition = self.definition(id)?;
        if self.extensions.data.iter().any(|is_data| is_data(definition)) {
            return Err(Refusal::NoSuchDefinition { id: id.to_owned() });
        }
        self.extensions.verify_definition(definition).map(|()| definition)
    }

    #[inline]
    fn make(&mut self, definition: Definition, count: NonZeroU32) -> Result<Item, Refusal> {
        let mut item = Item::new(self.ledger.next_handle()?, definition);
        item.set_count(count);
        if self.extensions.hooks.is_empty() && !item.definition().has::<StatRollsFragment>() {
            return Ok(item);
        }
        let (blank, mut dice) = (item.clone(), Dice::new(self.ledger.seed, self.ledger.rolls));
        for (stat, range) in
            blank.definition().get::<StatRollsFragment>().iter().flat_map(|rolls| &rolls.stats)
        {
            item.set_number(stat.clone(), dice.stat(range).to_f64())?;
        }
        let creation = Creation { catalog: &self.catalog, context: self.context };
        for hook in &self.extensions.hooks {
            hook.prepare_with(&mut item, &mut dice, &creation)?;
        }
        verify(&blank, &item)?;
        if dice.has_rolled() {
            self.ledger.set_rolls(self.ledger.rolls.wrapping_add(1));
        }
        Ok(item)
    }

    /// Destroys a whole stack, or a bag with all that is in it.
    pub fn destroy(&mut self, item: Handle) -> Result<(), Refusal> {
        self.ledger.remove(self.key(item)?);
        Ok(())
    }

    /// Destroys `count` of a stack. The stack ends with its last item. A bag must be empty.
    pub fn consume(&mut self, item: Handle, count: u32) -> Result<(), Refusal> {
        let key = self.key(item)?;
        match self.left_after(key, count)? {
            0 if self.holds_anything(&self.items[key]) => return Err(Refusal::NotEmpty),
            0 => self.ledger.remove(key),
            left => self.ledger.set_count(key, left),
        }
        Ok(())
    }

    /// Destroys `count` items of a definition, or none, whatever their state. It takes from the last
    /// stacks first and from equipped ones last. It passes over a bag that is not empty, and all that
    /// is not [at hand](crate::Contents::at_hand).
    pub fn consume_from(
        &mut self,
        scope: impl Into<Scope>,
        definition: impl AsRef<str>,
        count: u32,
    ) -> Result<(), Refusal> {
        let definition = self.definition(definition.as_ref())?;
        let scope = scope.into();
        let is_barred =
            |root: &Container| matches!(scope, Scope::Owner(_)) && self.barred.contains(&root.id());
        let is_spare = |item: &&crate::Placed| {
            item.definition().id() == definition.id()
                && !self.holds_anything(item)
                && !self.root(item.container).is_some_and(is_barred)
        };
        let mut stacks: Vec<_> = self.at_hand(scope).filter(is_spare).collect();
        stacks.sort_by_key(|item| item.state.is_none());
        let stacks: Vec<_> = stacks.iter().map(|item| (item.handle(), item.count())).collect();
        let held = stacks.iter().fold(0, |held: u32, (_, count)| held.saturating_add(*count));
        if count == 0 {
            return Err(Refusal::ZeroCount);
        }
        if held < count {
            return Err(Refusal::NotEnough {
                name: display_name(definition).to_owned(),
                needed: count,
                held,
            });
        }
        let mut left = count;
        for (stack, count) in stacks.into_iter().rev() {
            let taken = left.min(count);
            left -= taken;
            if taken > 0 {
                self.consume(stack, taken)?;
            }
        }
        Ok(())
    }

    /// How many of a stack stay when `count` are taken.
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
