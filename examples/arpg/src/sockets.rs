//! Coloured sockets, of which each sword has its own.

use item_core::{Fragment, Item, ItemData, StateModule};
use item_inventory::{Creation, Dice, Extensions, Layout, Refusal, Site, Slot};

/// A gem fits a socket of its colour.
#[derive(Clone, Copy, Debug, PartialEq, ItemData)]
#[expect(missing_docs, reason = "they are colours")]
pub enum Colour {
    Red,
    Blue,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Gem {
    colour: Colour,
}

/// The sockets of one item.
#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Sockets {
    /// The colour of each.
    #[item(max_len = 6)]
    pub colours: Vec<Colour>,
}

pub(crate) fn add(extensions: Extensions) -> Extensions {
    extensions.layout("Layout.Sockets", ByColour).creation_hook(drill)
}

fn drill(item: &mut Item, dice: &mut Dice, _: &Creation<'_>) -> Result<(), Refusal> {
    if item.definition().by_name("NestedContainer").is_some() {
        let count = dice.roll(3..=5);
        let colour = |_| if dice.chance(0.5) { Colour::Red } else { Colour::Blue };
        item.add(Sockets { colours: (0..count).map(colour).collect() })?;
    }
    Ok(())
}

struct ByColour;

fn colours(site: Site<'_>) -> &[Colour] {
    site.host.and_then(|host| host.sockets()).map_or(&[], |sockets| &sockets.colours)
}

impl Layout for ByColour {
    fn slots(&self, _: &Item, site: Site<'_>) -> Vec<Slot> {
        (0..colours(site).len() as u32).map(Slot::Index).collect()
    }

    fn cells(&self, item: &Item, slot: &Slot, site: Site<'_>) -> Option<Vec<u32>> {
        let &Slot::Index(socket) = slot else { return None };
        let fits = item.definition().gem()?.colour == *colours(site).get(socket as usize)?;
        fits.then(|| vec![socket])
    }

    fn equips(&self) -> bool {
        true
    }
}
