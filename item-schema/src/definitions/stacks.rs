//! The stacks that players hold, from saves or from rows.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use item_model::{Json, decode_text};

use super::shipped::Slot;
pub use crate::finding::Touched;

const ROTATIONS: [&str; 4] = ["None", "Quarter", "Half", "ThreeQuarters"];

/// Stored stacks, without their modules, for [`Review::count`](super::Review::count).
#[derive(Default)]
pub struct Stacks {
    pub(super) all: Vec<Stack>,
    /// The indexes of the stacks in each container or bag.
    by_container: HashMap<i64, Vec<usize>>,
    ids: HashSet<Arc<str>>,
}

pub(super) struct Stack {
    pub definition: Arc<str>,
    pub count: i128,
    pub slot: Slot,
    handle: i64,
    container: i64,
    owner: Option<i64>,
}

impl Touched {
    pub(super) fn of<'a>(stacks: impl IntoIterator<Item = &'a Stack>) -> Touched {
        let mut owners = HashSet::new();
        let stacks = stacks.into_iter().inspect(|stack| owners.extend(stack.owner)).count();
        Touched { stacks, owners: owners.len() }
    }
}

impl Stacks {
    /// Adds the items of a save, or of a delivery in a folder of saves.
    ///
    /// # Errors
    ///
    /// With the path and the cause, if this is not a save.
    pub fn add_save(&mut self, bytes: &[u8]) -> Result<(), String> {
        let save = parse(bytes)?;
        let list = |key| match save.get(key) {
            Some(Json::Array(all)) => Ok(all),
            _ => Err(format!("not a save: it has no list of `{key}`")),
        };
        let receiver = id(&save, "to").ok();
        let containers = if receiver.is_some() { &[][..] } else { list("containers")? };
        let owners =
            containers.iter().filter_map(|own| Some((id(own, "id").ok()?, id(own, "owner").ok())));
        let mut owners = HashMap::<_, _>::from_iter(owners);
        let items = list("items")?.iter().enumerate();
        let stacks = items.map(|(index, item)| {
            self.read(item).map_err(|cause| format!("items[{index}].{cause}"))
        });
        let stacks = stacks.collect::<Result<Vec<_>, _>>()?;
        let mut around =
            HashMap::<_, _>::from_iter(stacks.iter().map(|stack| (stack.handle, stack.container)));
        for mut stack in stacks {
            // Each bag is passed once, and has an owner from then on. That also ends a ring of bags.
            let (mut place, mut passed) = (stack.container, Vec::new());
            while let Some(outer) = around.remove(&place) {
                passed.push(std::mem::replace(&mut place, outer));
            }
            stack.owner = owners.get(&place).copied().flatten().or(receiver);
            owners.extend(passed.into_iter().map(|bag| (bag, stack.owner)));
            self.push(stack);
        }
        Ok(())
    }

    /// Adds a row of `persistence_items`, as `to_jsonb` gives it.
    ///
    /// # Errors
    ///
    /// With the cause, if it lacks a column.
    pub fn add_row(&mut self, bytes: &[u8]) -> Result<(), String> {
        let row = parse(bytes)?;
        let stack = self
            .read(&row)
            .and_then(|stack| Ok(Stack { owner: Some(id(&row, "character_id")?), ..stack }));
        self.push(stack.map_err(|cause| {
            format!("{cause}; a row is what `SELECT to_jsonb(i) FROM persistence_items i` gives")
        })?);
        Ok(())
    }

    /// Whether it has no stack.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// What lies directly in a bag.
    pub(super) fn inside(&self, bag: &Stack) -> impl Iterator<Item = &Stack> {
        self.by_container.get(&bag.handle).into_iter().flatten().map(|index| &self.all[*index])
    }

    fn push(&mut self, stack: Stack) {
        self.by_container.entry(stack.container).or_default().push(self.all.len());
        self.all.push(stack);
    }

    fn read(&mut self, item: &Json) -> Result<Stack, String> {
        let text =
            item.get("definition").and_then(Json::as_str).ok_or("definition: expected an id")?;
        let definition = self.ids.get(text).cloned().unwrap_or_else(|| text.into());
        self.ids.insert(definition.clone());
        Ok(Stack {
            definition,
            count: id(item, "count")?.into(),
            slot: item
                .get("slot")
                .and_then(slot)
                .ok_or("slot: expected a slot such as {\"Index\": 0}")?,
            handle: id(item, "handle")?,
            container: id(item, "container")?,
            owner: None,
        })
    }
}

fn parse(bytes: &[u8]) -> Result<Json, String> {
    let text = decode_text(bytes).map_err(|error| format!("not valid {}", error.encoding))?;
    Json::parse(&text).map_err(|error| format!("not JSON: {error}"))
}

/// A save has its ids in strings, and a row has numbers.
fn id(object: &Json, key: &str) -> Result<i64, String> {
    match object.get(key) {
        Some(Json::Number(text) | Json::String(text)) => text.parse().ok(),
        _ => None,
    }
    .ok_or_else(|| format!("{key}: expected an integer"))
}

fn slot(json: &Json) -> Option<Slot> {
    let [(kind, data)] = json.members() else { return None };
    match kind.as_str() {
        "Index" => data.as_integer().map(Slot::Index),
        "Named" => data.as_str().map(|name| Slot::Named(name.to_owned())),
        "Cell" => {
            let rotation = data.get("rotation").and_then(Json::as_str).unwrap_or(ROTATIONS[0]);
            let turns = ROTATIONS.iter().position(|own| *own == rotation)?;
            Some(Slot::Cell { x: id(data, "x").ok()?.into(), y: id(data, "y").ok()?.into(), turns })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Stacks;

    /// The owner of each item, given as its handle and its place. Container 0 belongs to owner 7.
    fn owners(items: impl IntoIterator<Item = (u32, u32)>) -> Vec<Option<i64>> {
        let items = Vec::from_iter(items.into_iter().map(|(handle, place)| {
            format!(
                r#"{{"handle":{handle},"container":{place},"definition":"bag","count":1,"slot":{{"Index":0}}}}"#
            )
        }));
        let save =
            format!(r#"{{"containers":[{{"id":0,"owner":7}}],"items":[{}]}}"#, items.join(","));
        let mut stacks = Stacks::default();
        stacks.add_save(save.as_bytes()).unwrap();
        stacks.all.iter().map(|stack| stack.owner).collect()
    }

    #[test]
    fn a_stack_has_the_owner_of_its_container_through_any_number_of_bags() {
        let chain = (1..=50_000).map(|handle| (handle, handle - 1));
        assert_eq!(owners(chain.clone()), [Some(7); 50_000]);
        assert_eq!(owners(chain.rev()), [Some(7); 50_000]);
    }

    #[test]
    fn a_ring_of_bags_has_no_owner() {
        assert_eq!(owners([(1, 2), (2, 1), (3, 2), (4, 0)]), [None, None, None, Some(7)]);
    }
}
