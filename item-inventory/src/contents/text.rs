//! A container as text.

use std::fmt;

use super::{Container, Contents, Placed};
use crate::{ContainerId, ContainerLayout, EquipmentState, ItemExt, Slot};

struct View<'a>(&'a Contents, ContainerId);

impl fmt::Display for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let View(contents, container) = *self;
        let Some(container) = contents.container(container) else {
            return writeln!(f, "Container {container} is gone");
        };
        match container.tag() {
            Some(tag) => write!(f, "{tag}")?,
            None if container.is_recovery() => f.write_str("Recovered")?,
            None if container.is_ground() => f.write_str("Ground")?,
            None => write!(f, "Container {}", container.id())?,
        }
        if let Some(limit) = container.rules().max_weight {
            write!(f, " (weight {} of {limit})", container.weight())?;
        }
        writeln!(f)?;
        contents.write_items(f, container, 2)
    }
}

impl Contents {
    /// A container as text, for logs and tests. Bags' contents are indented.
    ///
    /// ```text
    /// Backpack (weight 4.5 of 50)
    ///   A A . .
    ///   A . B .
    ///   A: Boomerang
    ///   B: Arrow x20
    /// ```
    pub fn view(&self, container: ContainerId) -> impl fmt::Display {
        View(self, container)
    }

    fn write_items(
        &self,
        f: &mut fmt::Formatter<'_>,
        container: &Container,
        indent: usize,
    ) -> fmt::Result {
        let items: Vec<&Placed> = self.items_in(container.id()).collect();
        let mut lines: Vec<(String, Option<&Placed>)> =
            items.iter().map(|item| (address(item.slot()), Some(*item))).collect();
        match container.layout() {
            ContainerLayout::Grid { width, height } => {
                let mut grid = vec!["."; usize::from(*width) * usize::from(*height)];
                for (index, (label, _)) in lines.iter_mut().enumerate() {
                    *label = if items.len() <= 26 {
                        char::from(b'A' + index as u8).to_string()
                    } else {
                        (index + 1).to_string()
                    };
                }
                for (item, (label, _)) in items.iter().zip(&lines) {
                    let Some(cells) = self.cells(container, item, item.slot()) else { continue };
                    cells.iter().for_each(|cell| grid[*cell as usize] = label);
                }
                let wide = lines.last().map_or(1, |(label, _)| label.len());
                for row in grid.chunks(usize::from(*width)) {
                    let row: Vec<String> =
                        row.iter().map(|label| format!("{label:>wide$}")).collect();
                    writeln!(f, "{:indent$}{}", "", row.join(" "))?;
                }
            }
            ContainerLayout::Slots(names) => {
                let at = |name| self.item_at(container.id(), &Slot::Named(name));
                lines = names.iter().map(|name| (name.to_string(), at(name.clone()))).collect();
            }
            _ if items.is_empty() => writeln!(f, "{:indent$}empty", "")?,
            _ => {}
        }
        for (label, item) in lines {
            writeln!(f, "{:indent$}{label}: {}", "", item.map_or_else(|| "-".to_owned(), caption))?;
            if let Some(inner) = item.and_then(Placed::inner_container) {
                self.write_items(f, &self.containers[&inner], indent + 2)?;
            }
        }
        Ok(())
    }
}

fn address(slot: &Slot) -> String {
    match slot {
        Slot::Index(index) => index.to_string(),
        Slot::Cell { x, y, .. } => format!("{x},{y}"),
        Slot::Named(name) => name.to_string(),
    }
}

fn caption(item: &Placed) -> String {
    let count = if item.count() > 1 { format!(" x{}", item.count()) } else { String::new() };
    let broken = if item.is_broken() { " (broken)" } else { "" };
    let holstered =
        if item.equipment_state() == Some(EquipmentState::Holstered) { " (holstered)" } else { "" };
    format!("{}{count}{broken}{holstered}", item.display_name())
}
