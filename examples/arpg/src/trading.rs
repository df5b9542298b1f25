//! A trade window. Each player fills a container of their own that the other can look at. One confirms and waits, and the
//! trade is made when the other confirms too. Any change to either offer takes a confirmation back.

use item_core::{Handle, ItemData};
use item_inventory::replication::{Asker, Command, Seen};
use item_inventory::{
    ContainerId, ContainerSpec, Contents, Extensions, OwnerId, Refusal, Transaction,
};

/// A container has a tag of its own for each state, so that it is saved and replicated with the offer.
fn tag(partner: OwnerId, is_confirmed: bool) -> String {
    format!("Offer.{partner}.{}", if is_confirmed { "Confirmed" } else { "Open" })
}

/// A player's offer to a partner.
pub fn offer(contents: &Contents, player: OwnerId, partner: OwnerId) -> Option<ContainerId> {
    [false, true]
        .into_iter()
        .find_map(|is_confirmed| contents.find_container(player, &tag(partner, is_confirmed)))
}

/// Opens the window, and gives both offers. Let each client look at the other's.
pub fn open(tx: &mut Transaction<'_>, [a, b]: [OwnerId; 2]) -> Result<[ContainerId; 2], Refusal> {
    let spec = |player, partner| {
        ContainerSpec::list(6).owner(player).tag(&tag(partner, false)).set_apart()
    };
    Ok([tx.add_container(spec(a, b))?, tx.add_container(spec(b, a))?])
}

pub(crate) fn add(extensions: Extensions) -> Extensions {
    extensions.command::<Confirm>().command::<Cancel>().before_commit(|tx, changes| {
        let items = changes.iter().flat_map(|change| [&change.before, &change.after]).flatten();
        let outermost = |inner| {
            std::iter::successors(Some(inner), |id: &ContainerId| {
                Some(tx.item(id.handle())?.container())
            })
            .last()
        };
        let sides =
            Vec::from_iter(items.filter_map(|item| parties(tx, outermost(item.container())?)));
        sides
            .into_iter()
            .try_for_each(|[a, b]| mark(tx, a, b, false).and_then(|()| mark(tx, b, a, false)))
    })
}

/// The player whose offer this is, and the partner.
fn parties(contents: &Contents, offer: ContainerId) -> Option<[OwnerId; 2]> {
    let partner =
        contents.container(offer)?.tag()?.as_str().strip_prefix("Offer.")?.split('.').next()?;
    Some([contents.owner_of(offer)?, OwnerId::new(partner.parse().ok()?)])
}

fn mark(
    tx: &mut Transaction<'_>,
    player: OwnerId,
    partner: OwnerId,
    is_confirmed: bool,
) -> Result<(), Refusal> {
    let Some(offer) = tx.find_container(player, &tag(partner, !is_confirmed)) else {
        return Ok(());
    };
    tx.change_container(offer, |spec| spec.tag(&tag(partner, is_confirmed)))
}

/// Gives all that is in an offer to a player, and removes the offer.
fn close(tx: &mut Transaction<'_>, offer: ContainerId, to: OwnerId) -> Result<(), Refusal> {
    let items: Vec<Handle> = tx.items_in(offer).map(|item| item.handle()).collect();
    items.into_iter().try_for_each(|item| tx.move_to(item, to).map(drop))?;
    tx.remove_container(offer)
}

/// Agrees to the partner's offer, exactly as the player saw it.
#[derive(Debug, ItemData)]
pub struct Confirm {
    /// The partner's offer.
    pub theirs: Seen,
}

impl Command for Confirm {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        asker.must_be_unchanged(tx, &self.theirs)?;
        let (player, theirs) = (asker.owner(), self.theirs.container);
        let [partner, _] =
            parties(tx, theirs).filter(|[_, to]| *to == player).ok_or(Refusal::OutOfReach)?;
        let mine = offer(tx, player, partner).ok_or(Refusal::OutOfReach)?;
        if tx.find_container(partner, &tag(player, true)) != Some(theirs) {
            return mark(tx, player, partner, true);
        }
        tx.acting_for(partner, |tx| {
            close(tx, mine, partner).and_then(|()| close(tx, theirs, player))
        })
    }
}

/// Takes the player's offer back, which ends the trade.
#[derive(Debug, ItemData)]
pub struct Cancel {
    /// With whom it was.
    pub partner: OwnerId,
}

impl Command for Cancel {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        let mine = offer(tx, asker.owner(), self.partner).ok_or(Refusal::OutOfReach)?;
        close(tx, mine, asker.owner())?;
        tx.acting_for(self.partner, |tx| mark(tx, self.partner, asker.owner(), false))
    }
}
