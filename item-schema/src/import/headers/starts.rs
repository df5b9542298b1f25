//! The expression that gives each member of a new struct its value.

use std::collections::HashMap;

use item_model::{Adjustment, Difference};

use super::constructors::{Constructor, Effect};
use super::declarations::{Declaration, Declarations, Place};
use super::members::{DefaultConstructor, Members};
use super::tokens::Token;

#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    /// Nothing sets the member.
    Unset,
    Expression(&'a [Token]),
    /// Code that is not understood may set it.
    Unknown,
}

pub(super) struct Starts<'a> {
    /// By the name of each property so far.
    members: HashMap<&'a str, Start<'a>>,
    /// Whether the struct or a base has a constructor, without which `{}` sets its members to zero first.
    pub has_constructor: bool,
    pub notices: Vec<Adjustment>,
}

impl<'a> Starts<'a> {
    /// Follows C++'s order: the bases, the initializers, the constructor's list, and then its body. `ancestry`
    /// starts with the struct itself.
    pub(super) fn new(
        declarations: &'a Declarations,
        ancestry: &[(&'a Declaration, &'a Members)],
    ) -> Starts<'a> {
        let mut starts =
            Starts { members: HashMap::new(), has_constructor: false, notices: Vec::new() };
        for &(own, members) in ancestry.iter().rev() {
            let constructor = match &members.constructor {
                DefaultConstructor::Implicit => None,
                DefaultConstructor::Inline(constructor) => Some((&own.place, constructor)),
                DefaultConstructor::Elsewhere(_) => declarations.constructor_of(&own.name),
            };
            starts.has_constructor |= !matches!(members.constructor, DefaultConstructor::Implicit);

            // Arguments choose another constructor, of the base or of the struct itself.
            let call_of = |names: &[Option<&str>]| {
                let (place, Constructor { list, .. }) = constructor?;
                list.iter().find_map(|(line, effect)| match effect {
                    Effect::Sets(name, value) if names.contains(&Some(name)) => {
                        value.iter().any(|own| own.group('{') != Some(&[])).then(|| place.at(*line))
                    }
                    _ => None,
                })
            };
            let passed = "what the constructor passes to another";
            if let Some(place) = call_of(&[own.base(), Some("Super")]) {
                starts.forget_all(&place, passed);
            }
            starts.members.extend(members.properties.iter().map(|property| {
                let start = property.initializer.as_deref().map_or(Start::Unset, Start::Expression);
                (property.name.as_str(), start)
            }));
            if let Some(place) = call_of(&[Some(&own.name)]) {
                starts.forget_all(&place, passed);
            }
            match (constructor, &members.constructor) {
                (Some((place, constructor)), _) => starts.run(constructor, members, place),
                (None, DefaultConstructor::Elsewhere(line)) => starts.forget_all(
                    &own.place.at(*line),
                    "what the constructor sets, since no file here has just one definition of it",
                ),
                (None, _) => {}
            }
        }
        starts
    }

    pub(super) fn of(&self, member: &str) -> Option<Start<'a>> {
        self.members.get(member).copied()
    }

    fn run(&mut self, constructor: &'a Constructor, members: &Members, place: &Place) {
        let in_list = constructor.list.iter().map(|effect| (effect, true));
        for ((line, effect), is_in_list) in
            in_list.chain(constructor.body.iter().map(|effect| (effect, false)))
        {
            match effect {
                // The member can belong to a base that is not in the headers.
                Effect::Sets(name, value) => {
                    _ = self.members.insert(name, Start::Expression(value))
                }
                Effect::Changes(name) if self.members.contains_key(name.as_str()) => {
                    self.members.insert(name, Start::Unknown);
                }
                Effect::Changes(name) if is_in_list || members.unreflected.contains(name) => {}
                _ => {
                    self.forget_all(&place.at(*line), "what this statement of the constructor sets")
                }
            }
        }
    }

    fn forget_all(&mut self, place: &Place, what: &str) {
        self.members.values_mut().for_each(|start| *start = Start::Unknown);
        let change = format!("{what}; no default that it can change is known");
        self.notices.push(place.notice(Difference::Skipped, change));
    }
}
