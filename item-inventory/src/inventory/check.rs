//! The mistakes in definitions that only the game can see.

use item_core::Definition;

use crate::Inventory;
use crate::fragments::{
    NestedContainerFragment, SizeFragment, StackFragment, StatRollsFragment, UsableFragment,
};

impl Inventory {
    /// What is wrong in the catalog that its files alone cannot show, a line for each: a layout,
    /// rule, action or behaviour that is not registered, a range that is empty, a shape with a stray
    /// character or no cell, a bag that would stack, and what each
    /// [`catalog_check`](crate::Extensions::catalog_check) finds. Assert in a test that there is none.
    pub fn check_catalog(&self) -> Vec<String> {
        let of = |definition: &Definition| {
            let action = definition
                .get::<UsableFragment>()
                .and_then(|usable| self.extensions.actions.require("action", &usable.action).err());
            let problems = self.extensions.verify_definition(definition).err().into_iter();
            let problems = problems.chain(action).map(|refusal| refusal.to_string());
            let checks = self.extensions.catalog_checks.iter();
            let custom = checks.flat_map(|check| check(definition, self.catalog()));
            let problems = problems.chain(fragment_mistakes(definition)).chain(custom);
            problems.map(|problem| format!("{}: {problem}", definition.id())).collect::<Vec<_>>()
        };
        self.catalog().iter().flat_map(of).collect()
    }
}

fn fragment_mistakes(definition: &Definition) -> Vec<String> {
    let mut found = Vec::new();
    for (stat, range) in definition.get::<StatRollsFragment>().iter().flat_map(|rolls| &rolls.stats)
    {
        if range.min > range.max {
            found.push(format!("the min of {stat} is above its max"));
        }
    }
    if let Some(cells) = definition.get::<SizeFragment>().map(|size| size.shape.concat())
        && (!cells.contains('#') || cells.contains(|cell| !matches!(cell, '#' | '.' | ' ')))
    {
        found.push("its shape should have `#` for each cell, and `.` for each gap".to_owned());
    }
    if definition.has::<NestedContainerFragment>()
        && definition.get::<StackFragment>().is_some_and(|stack| stack.max > 1)
    {
        found.push("it has a Stack, but a bag never stacks".to_owned());
    }
    found
}
