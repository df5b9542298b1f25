//! A hero finds a Remnant and awakens it.

use std::fmt::Write;

use item_core::{Handle, Item, Tag};
use item_inventory::{ContainerSpec, Event, Grant, Inventory, ItemExt, OwnerId, Refusal};
use remnant::corrupted::CorruptedState;
use remnant::modifier::RolledModifier;
use remnant::remnant::HasRemnantItemState;
use remnant::veiled::VeiledState;
use remnant::{awakening, crafting};

use crate::Outcome;

/// Returns the blade that the hero ends up wearing.
pub fn play(world: &mut Inventory, hero: OwnerId) -> Outcome<Handle> {
    let pack = world
        .add_container(ContainerSpec::grid(6, 3).owner(hero).tag("Backpack").max_weight(50))?;
    let worn =
        world.add_container(ContainerSpec::slots(["Slot.MainHand"]).owner(hero).tag("Worn"))?;
    let ground = world.add_container(ContainerSpec::ground())?;
    let strength = Tag::new("Attribute.Strength")?;
    world.set_attribute(hero, strength.clone(), 12.0);
    world.observe(|event, _| match event {
        Event::Granted { grant: Grant::Attribute(name, by), .. } => {
            println!("  Granted: {name} +{by}");
        }
        Event::Revoked { grant: Grant::Attribute(name, by), .. } => {
            println!("  Revoked: {name} +{by}");
        }
        _ => {}
    });

    println!("The hero loots a chest.");
    let blade = world.transact(|tx| {
        let blade = tx.create("ember_blade", 1, hero)?;
        tx.set_module(blade, VeiledState::default())?;
        tx.create("satchel", 1, hero)?;
        tx.create("arrow", 20, hero)?;
        Ok(blade)
    })?;
    print!("{}", world.view(pack));

    if let Err(refusal) = world.dry_run(|tx| tx.equip(blade)) {
        println!("\nThe blade will not be wielded: {refusal}");
    }
    println!("The hero trains, and equips it.");
    world.set_attribute(hero, strength, 15.0);
    world.transact(|tx| tx.equip(blade))?;
    print!("{}", world.view(worn));

    let tooltip = world.watch(blade, |blade| println!("  Tooltip: {}", describe(blade)));
    let kill = "Desire.Kill.Any".parse()?;
    println!();
    for foe in ["A rat", "A wolf", "A troll"] {
        println!("{foe} falls.");
        world.transact(|tx| awakening::record_deed(tx, hero, &kill))?;
    }
    println!("The blade awakens.");
    world.transact(|tx| awakening::awaken(tx, blade))?;
    world.cancel(tooltip);

    println!("\nThe hero drops it.");
    world.transact(|tx| tx.drop_item(blade, ground))?;
    print!("{}", world.view(ground));
    println!("The hero picks it up, and equips it again.");
    world.transact(|tx| {
        tx.pick_up(blade, hero)?;
        tx.equip(blade)
    })?;

    let corruption = CorruptedState {
        corrupted: true,
        corruption_type: "Corruption.Void".parse()?,
        corrupted_mod: RolledModifier::default(),
    };
    let craft = |blade: &mut Item| crafting::corrupt(blade, corruption).map_err(Refusal::new);
    if let Err(refusal) = world.transact(|tx| tx.edit_item(blade, craft)) {
        println!("Craft refused: {refusal}");
    }
    Ok(blade)
}

/// The text of a tooltip.
pub fn describe(item: &Item) -> String {
    let mut text = item.display_name().to_owned();
    if let Some(remnant) = item.remnant_item_state() {
        let desire = &remnant.active_desire;
        _ = write!(text, ", {:?}, {} of {}", remnant.state, desire.progress, desire.target);
        for echo in remnant.echo_mods.iter().filter(|echo| echo.is_revealed) {
            _ = write!(
                text,
                ", +{} {}",
                echo.rolled_modifier.value, echo.rolled_modifier.modifier_id
            );
        }
    }
    text
}
