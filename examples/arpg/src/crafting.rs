//! Recipes that make an item a better one, which keeps its affixes and gems.

use std::collections::BTreeMap;

use item_core::{DefinitionId, Fragment, Handle, ItemData};
use item_inventory::replication::{Asker, Command};
use item_inventory::{Extensions, Refusal, Transaction};

use crate::Why;

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Recipe {
    base: DefinitionId,
    needs: BTreeMap<DefinitionId, u32>,
    makes: DefinitionId,
}

pub(crate) fn add(extensions: Extensions) -> Extensions {
    extensions.command::<Craft>()
}

/// Follows a recipe, with what the player has at hand.
#[derive(Debug, ItemData)]
pub struct Craft {
    /// A definition that has a Recipe.
    pub recipe: DefinitionId,
    /// The item to improve.
    pub base: Handle,
}

impl Command for Craft {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        asker.must_own(tx, self.base)?;
        let base = tx.item(self.base).map(|base| base.definition().id());
        let recipe = tx.catalog().get(&self.recipe).and_then(|definition| definition.recipe());
        let recipe = recipe.filter(|recipe| Some(&recipe.base) == base).cloned();
        let recipe = recipe.ok_or(Refusal::because(Why::WrongItem))?;
        for (material, count) in &recipe.needs {
            tx.consume_from(asker.owner(), material, *count)?;
        }
        tx.transform(self.base, &recipe.makes)
    }
}
