//! What binds on equip stays with whoever first puts it on.

use item_core::{Fragment, StateModule};
use item_inventory::{Extensions, Refusal, Target};

use crate::Why;

#[derive(Clone, Debug, PartialEq, Fragment)]
struct BindsOnEquip;

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Soulbound;

pub(crate) fn add(extensions: Extensions) -> Extensions {
    let extensions = extensions.before_commit(|tx, changes| {
        let worn = changes.iter().filter(|change| change.equips()).flat_map(|change| &change.after);
        worn.filter(|item| item.definition().has::<BindsOnEquip>())
            .try_for_each(|item| tx.set_module(Target::WholeStack(item.handle()), Soulbound))
    });
    extensions.departure_rule(|departure| {
        match departure.item.has::<Soulbound>() && departure.changes_hands() {
            true => Err(Refusal::because(Why::Bound)),
            false => Ok(()),
        }
    })
}
