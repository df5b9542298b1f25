//! An archer shoots an arrow in each frame, and other systems react to the events.

use bevy_app::{App, Last, Startup, Update};
use bevy_ecs::prelude::*;
use item_core::{Catalog, CatalogError};
use item_inventory::{ContainerSpec, Event, Grant, OwnerId, Refusal};

use crate::plugin::{ItemEvent, Items, ItemsPlugin};

/// Ties an entity to its containers. An `Entity` cannot be the owner's id, since it is not saved.
#[derive(Component)]
pub struct Owner(pub OwnerId);

/// The sum of what an entity's items grant to its attack.
#[derive(Component, Default)]
pub struct Attack(pub f64);

/// What the player has been told.
#[derive(Resource, Default)]
pub struct Hud(pub Vec<String>);

pub fn app() -> Result<App, CatalogError> {
    let catalog = Catalog::from_files([("items.toml", include_str!("../items.toml"))])?;
    let mut app = App::new();
    app.add_plugins(ItemsPlugin(catalog))
        .init_resource::<Hud>()
        .add_systems(Startup, spawn_archer)
        .add_systems(Update, shoot)
        .add_systems(Last, (show_ammunition, apply_grants));
    Ok(app)
}

fn spawn_archer(mut commands: Commands, mut items: ResMut<Items>) -> Result {
    let archer = OwnerId::new(1);
    items.0.transact(|tx| {
        tx.add_container(ContainerSpec::list(8).owner(archer))?;
        tx.add_container(ContainerSpec::slots(["Slot.MainHand"]).owner(archer))?;
        tx.create("arrow", 4, archer)?;
        let bow = tx.create("bow", 1, archer)?;
        tx.equip(bow)
    })?;
    commands.spawn((Owner(archer), Attack::default()));
    Ok(())
}

fn shoot(archers: Query<&Owner>, mut items: ResMut<Items>, mut hud: ResMut<Hud>) {
    for &Owner(archer) in &archers {
        // Without a bow the whole shot is undone, so no arrow is spent and no event is sent.
        let shot = items.0.transact(|tx| {
            tx.consume_from(archer, "arrow", 1)?;
            let bow = tx.items_within(archer).find(|item| item.equipment_state().is_some());
            let bow = bow.ok_or_else(|| Refusal::new("You have no bow."))?.handle();
            tx.wear(bow, 1.0)
        });
        if let Err(refusal) = shot {
            hud.0.push(refusal.to_string());
        }
    }
}

fn show_ammunition(mut events: MessageReader<ItemEvent>, items: Res<Items>, mut hud: ResMut<Hud>) {
    for ItemEvent(event) in events.read() {
        if let Event::CountChanged { item, to, .. } = event
            && let Some(item) = items.0.item(*item)
        {
            hud.0.push(format!("{}: {to} left", item.definition().id()));
        }
    }
}

fn apply_grants(mut events: MessageReader<ItemEvent>, mut fighters: Query<(&Owner, &mut Attack)>) {
    for ItemEvent(event) in events.read() {
        let (owner, attribute, change) = match event {
            Event::Granted { owner, grant: Grant::Attribute(name, by), .. } => (owner, name, *by),
            Event::Revoked { owner, grant: Grant::Attribute(name, by), .. } => (owner, name, -by),
            _ => continue,
        };
        for (Owner(fighter), mut attack) in &mut fighters {
            if fighter == owner && attribute.as_str() == "Attribute.Attack" {
                attack.0 += change;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn systems_hear_once_of_each_commit_in_its_own_frame_and_never_of_a_refusal() {
        let mut app = app().unwrap();
        let frames = [(); 4].map(|()| {
            app.update();
            let world = app.world_mut();
            let told = std::mem::take(&mut world.resource_mut::<Hud>().0).join(" ");
            (told, world.query::<&Attack>().single(world).unwrap().0)
        });
        let expected = [
            ("arrow: 3 left", 5.0),
            ("arrow: 2 left", 5.0),
            ("arrow: 1 left", 0.0),
            ("You have no bow.", 0.0),
        ];
        assert_eq!(frames, expected.map(|(told, attack)| (told.to_owned(), attack)));
        assert_eq!(app.world().resource::<Items>().0.total(OwnerId::new(1), "arrow"), 1);
    }
}
