//! The life of a Remnant: it is made Sealed, is fed deeds, awakens, and then grants its echo mods.

use item_core::unreal::GameplayTag;
use item_core::{Item, Tag};
use item_inventory::{
    Contents, Creation, Dice, EquipmentState, Grant, OwnerId, Placed, Refusal, Site, Transaction,
};

use crate::modifier::RolledModifier;
use crate::remnant::{
    Desire, EchoMod, HasRemnantFragment, HasRemnantItemState, RemnantItemState, RemnantState,
};

/// The creation hook: an item whose definition has a `RemnantFragment` starts Sealed.
///
/// # Errors
///
/// If the item is a Remnant already.
pub fn seal(item: &mut Item, dice: &mut Dice, _: &Creation<'_>) -> Result<(), Refusal> {
    if item.definition().remnant_fragment().is_none() {
        return Ok(());
    }
    let value = if dice.chance(0.5) { 12.5 } else { 15.0 };
    let fire = RolledModifier { modifier_id: "Fire".to_owned(), tier: 2, value };
    item.add(RemnantItemState {
        state: RemnantState::Sealed,
        echo_mods: vec![EchoMod { rolled_modifier: fire, is_revealed: false, is_active: false }],
        active_desire: Desire { task_tag: "Desire.Kill.Any".parse()?, progress: 0, target: 3 },
        era: "Era.Debug".parse()?,
        pool_ref: "/Game/DataAssets/Items/Modifiers/RemnantItems.RemnantItems".parse()?,
    })?;
    Ok(())
}

/// Counts a deed for each Remnant that its doer has equipped and that desires it.
///
/// # Errors
///
/// If a container's rule would refuse the changed item.
pub fn record_deed(
    tx: &mut Transaction<'_>,
    doer: OwnerId,
    deed: &GameplayTag,
) -> Result<(), Refusal> {
    let desires = |item: &&Placed| {
        item.equipment_state().is_some()
            && item
                .remnant_item_state()
                .is_some_and(|remnant| remnant.active_desire.task_tag == *deed)
    };
    let remnants: Vec<_> =
        tx.items_within(doer).filter(desires).map(|item| item.handle()).collect();
    remnants.into_iter().try_for_each(|item| {
        tx.edit(item, |RemnantItemState { active_desire: desire, .. }: &mut _| {
            desire.progress = desire.progress.saturating_add(1).min(desire.target);
        })
    })
}

/// Awakens a Remnant, which reveals its echo mods.
///
/// # Errors
///
/// If it is no Remnant, or its Desire is not met.
pub fn awaken(tx: &mut Transaction<'_>, item: item_core::Handle) -> Result<(), Refusal> {
    tx.edit(item, |remnant: &mut RemnantItemState| {
        if remnant.active_desire.progress < remnant.active_desire.target {
            return Err(Refusal::new("Its Desire is not met."));
        }
        remnant.state = RemnantState::Awakened;
        for echo in &mut remnant.echo_mods {
            (echo.is_revealed, echo.is_active) = (true, true);
        }
        Ok(())
    })?
}

/// The source of grants: a worn Remnant gives its active echo mods.
#[must_use]
pub fn echo_grants(item: &Placed, _: Site<'_>, _: &Contents) -> Vec<Grant> {
    let worn =
        item.remnant_item_state().filter(|_| item.equipment_state() == Some(EquipmentState::Worn));
    let active =
        worn.into_iter().flat_map(|remnant| &remnant.echo_mods).filter(|echo| echo.is_active);
    let grant = |RolledModifier { modifier_id, value, .. }: &RolledModifier| {
        Some(Grant::Attribute(
            Tag::new(&format!("Attribute.{modifier_id}")).ok()?,
            f64::from(*value),
        ))
    };
    active.filter_map(|echo| grant(&echo.rolled_modifier)).collect()
}
