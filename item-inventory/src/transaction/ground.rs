//! Dropping and picking up.

use item_core::Handle;

use super::Transaction;
use crate::fragments::WorldModelFragment;
use crate::{ContainerId, Destination, Placed, Refusal};

impl Transaction<'_> {
    /// Moves a stack to the ground, where it keeps its handle.
    pub fn drop_item(&mut self, item: Handle, ground: ContainerId) -> Result<(), Refusal> {
        self.verify_ground(ground)?;
        self.move_to(item, ground).map(drop)
    }

    /// Moves a whole stack from the ground, as [`move_to`](Transaction::move_to) does.
    pub fn pick_up(&mut self, item: Handle, to: impl Into<Destination>) -> Result<Handle, Refusal> {
        self.verify_ground(self.items[self.key(item)?].container)?;
        self.move_to(item, to)
    }

    /// Picks up as much as fits of each stack that is within the pickup radius of its WorldModel, and
    /// returns how many items that was. The game knows where things lie, so it gives the `distance`.
    pub fn pick_up_nearby(
        &mut self,
        ground: ContainerId,
        to: impl Into<Destination>,
        mut distance: impl FnMut(&Placed) -> f64,
    ) -> Result<u64, Refusal> {
        self.verify_ground(ground)?;
        let radius = |item: &Placed| item.definition().get::<WorldModelFragment>()?.pickup_radius;
        let near = self
            .items_in(ground)
            .filter(|item| radius(item).is_some_and(|radius| distance(item) <= radius));
        let (near, to): (Vec<Handle>, _) = (near.map(|item| item.handle()).collect(), to.into());
        let moved = near.into_iter().map(|item| self.move_up_to(item, u32::MAX, to.clone()));
        Ok(moved.flatten().map(u64::from).sum())
    }

    fn verify_ground(&self, container: ContainerId) -> Result<(), Refusal> {
        if self.existing(container)?.is_ground() { Ok(()) } else { Err(Refusal::NotGround) }
    }
}
