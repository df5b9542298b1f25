//! Finds the ids in a fragment, and replaces each alias by its definition's id, which is what items have.

use item_model::{Field, Json, Layout, Path, Segment, Shape, Text};

use super::fragment::{Cause, FragmentProblem};

/// One walk through a fragment's data, which has been normalized.
pub(super) struct Aliases<'a> {
    pub layout: &'a Layout,
    /// Maps an alias to its definition's id, and any other text to `None`.
    pub resolve_alias: &'a dyn Fn(&str) -> Option<String>,
    /// Whether to write out an omitted key whose default has an alias.
    pub fills_defaults: bool,
    /// Each id that the walk has met, as it was written.
    pub ids: Vec<(Path, String)>,
    pub problems: Vec<FragmentProblem>,
}

const ID: Shape = Shape::Text(Text::DefinitionId);

impl Aliases<'_> {
    /// Replaces the aliases in `value`, and returns whether it had any.
    pub(super) fn follow(&mut self, shape: &Shape, value: &mut Json, path: &Path) -> bool {
        let layout = self.layout;
        let shape = layout.resolve_for(layout.resolve_present(shape), value);
        let mut child = |segment: Segment, value: &mut Json| {
            let inner = layout.child_at(shape, &segment);
            inner.is_some_and(|inner| self.follow(inner, value, &path.join(segment)))
        };
        let mut found = false;
        match value {
            Json::String(id) if *shape == ID => {
                self.ids.push((path.clone(), id.clone()));
                found = self.replace(id);
            }
            Json::Array(elements) => {
                for (index, element) in elements.iter_mut().enumerate() {
                    found |= child(Segment::Index(index), element);
                }
                // Two aliases of one definition are now a duplicate in the set.
                if found && let Shape::Set(element, _) = shape {
                    let mut seen = std::collections::BTreeSet::new();
                    elements.retain(|value| seen.insert(layout.identity(element, value)));
                }
            }
            Json::Object(members) => {
                for (key, member) in members.iter_mut() {
                    found |= child(Segment::Key(key.clone()), member);
                }
                found |= match shape {
                    Shape::Map { key, .. } if **key == ID => self.follow_keys(members, path),
                    Shape::Struct(fields) if self.fills_defaults => {
                        self.fill(fields, members, path)
                    }
                    _ => false,
                };
            }
            _ => {}
        }
        found
    }

    fn replace(&self, id: &mut String) -> bool {
        (self.resolve_alias)(id).map(|own| *id = own).is_some()
    }

    fn follow_keys(&mut self, members: &mut Vec<(String, Json)>, path: &Path) -> bool {
        self.ids.extend(
            members.iter().map(|(id, _)| (path.join(Segment::Key(id.clone())), id.clone())),
        );
        let (aliased, plain): (Vec<_>, _) = std::mem::take(members)
            .into_iter()
            .partition(|(key, _)| (self.resolve_alias)(key).is_some());
        *members = plain;
        let found = !aliased.is_empty();
        for (mut key, value) in aliased {
            let path = path.join(Segment::Key(key.clone()));
            self.replace(&mut key);
            if members.iter().any(|(other, _)| *other == key) {
                let cause = format!("this is an alias of {key}, which another key means too");
                self.problems.push(FragmentProblem { path, cause: Cause::Other(cause) });
            } else {
                members.push((key, value));
            }
        }
        found
    }

    fn fill(&mut self, fields: &[Field], members: &mut Vec<(String, Json)>, path: &Path) -> bool {
        let written = members.len();
        for field in fields {
            if members.iter().all(|(key, _)| *key != field.key)
                && let Some(mut default) = field.default.clone()
                && self.follow(
                    &field.shape,
                    &mut default,
                    &path.join(Segment::Key(field.key.clone())),
                )
            {
                members.push((field.key.clone(), default));
            }
        }
        members.len() > written
    }
}
