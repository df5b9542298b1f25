//! Runs steps on an entry's data.

use super::{Migration, Step, Turn};
use crate::Mismatch;
use crate::json::{Json, Members, Path, Segment, excerpt};
use crate::shape::spells_variant;

/// Why a step could not apply.
#[derive(Debug)]
pub struct Stuck {
    pub path: Path,
    pub expected: String,
    pub found: String,
    /// Whether a hook returned an error, which it is free to do.
    pub is_refusal: bool,
}

impl Stuck {
    pub(super) fn new(expected: impl Into<String>, found: impl Into<String>) -> Stuck {
        Stuck {
            path: Path::default(),
            expected: expected.into(),
            found: found.into(),
            is_refusal: false,
        }
    }

    fn under(mut self, segment: Segment) -> Stuck {
        self.path.0.insert(0, segment);
        self
    }

    fn under_key(key: &str) -> impl FnOnce(Stuck) -> Stuck {
        move |stuck| stuck.under(Segment::Key(key.to_owned()))
    }

    pub fn to_mismatch(&self) -> Mismatch {
        Mismatch::new(&self.path, &self.expected, &self.found)
    }
}

impl Migration {
    /// After an error `data` is half done, so the caller keeps the original.
    pub fn apply(&self, data: &mut Json) -> Result<(), Stuck> {
        self.steps.iter().try_for_each(|step| {
            step.apply(data).map_err(|stuck| {
                let expected = format!(
                    "{} (for `{}`, on the way to version {})",
                    stuck.expected,
                    step.to_rust(),
                    self.to
                );
                Stuck { expected, ..stuck }
            })
        })
    }
}

impl Step {
    pub fn apply(&self, data: &mut Json) -> Result<(), Stuck> {
        match self {
            Step::Rename { from, to } => {
                let ((scope, from), (_, to)) = (from.split_at_element(), to.split_at_element());
                visit(data, scope, &mut |element| match take(element, &from)? {
                    Some(value) => put(element, &to, value),
                    None => Ok(()),
                })
            }
            Step::Add { path, value } => {
                let Some((parent, key)) = path.split_last_key() else { return Ok(()) };
                visit(data, parent, &mut |object| {
                    if let Some(members) = members_of(object)?
                        && find(members, key)?.is_none()
                    {
                        members.push((key.to_owned(), value.clone()));
                    }
                    Ok(())
                })
            }
            Step::Replace { path, old, new, matching } => visit(data, &path.0, &mut |value| {
                if matching.matches(value, old) {
                    value.clone_from(new);
                }
                Ok(())
            }),
            Step::Remove { path } => {
                let (scope, keys) = path.split_at_element();
                visit(data, scope, &mut |element| take(element, &keys).map(drop))
            }
            Step::Hook { hook: Some(hook), .. } => hook(data),
            Step::Hook { hook: None, .. } => {
                Err(Stuck::new("the game, which alone has this function", "a tool"))
            }
        }
    }
}

type Visitor<'a> = dyn FnMut(&mut Json) -> Result<(), Stuck> + 'a;

/// Calls `work` on each value at the end of the route. A way through nothing leads nowhere.
fn visit(value: &mut Json, route: &[Turn], work: &mut Visitor<'_>) -> Result<(), Stuck> {
    match (route.split_first(), value) {
        (None, value) => work(value),
        (Some(_), Json::Null) => Ok(()),
        (Some((Turn::Each, rest)), Json::Array(elements)) => {
            elements.iter_mut().enumerate().try_for_each(|(index, element)| {
                visit(element, rest, work).map_err(|stuck| stuck.under(Segment::Index(index)))
            })
        }
        (Some((Turn::Each, _)), other) => Err(Stuck::new("a list", excerpt(other))),
        (Some((Turn::Key(key), rest)), value) => {
            let Some(members) = members_of(value)? else { return Ok(()) };
            let Some(index) = find(members, key)? else { return Ok(()) };
            visit(&mut members[index].1, rest, work).map_err(Stuck::under_key(key))
        }
    }
}

fn members_of(value: &mut Json) -> Result<Option<&mut Members>, Stuck> {
    match value {
        Json::Null => Ok(None),
        Json::Object(members) => Ok(Some(members)),
        other => Err(Stuck::new("an object", excerpt(other))),
    }
}

/// Finds a key in any spelling that loads. The only key of an object may be a variant's name.
fn find(members: &Members, key: &str) -> Result<Option<usize>, Stuck> {
    let spells = |other: &str| {
        other.eq_ignore_ascii_case(key) || members.len() == 1 && spells_variant(other, key)
    };
    let mut found = members.iter().enumerate().filter(|(_, (other, _))| spells(other));
    match (found.next(), found.next()) {
        (Some((_, (first, _))), Some((_, (second, _)))) => Err(Stuck::under_key(key)(Stuck::new(
            "one spelling of the key",
            format!("both {first:?} and {second:?}"),
        ))),
        (first, _) => Ok(first.map(|(index, _)| index)),
    }
}

fn take(value: &mut Json, keys: &[&str]) -> Result<Option<Json>, Stuck> {
    let (Some(members), [key, rest @ ..]) = (members_of(value)?, keys) else { return Ok(None) };
    match find(members, key)? {
        None => Ok(None),
        Some(index) if rest.is_empty() => Ok(Some(members.remove(index).1)),
        Some(index) => take(&mut members[index].1, rest).map_err(Stuck::under_key(key)),
    }
}

/// Makes the objects on the way, also in place of `null`: doing nothing there would strand the value.
fn put(target: &mut Json, keys: &[&str], value: Json) -> Result<(), Stuck> {
    if target.is_null() {
        *target = Json::object([]);
    }
    let (Some(members), [key, rest @ ..]) = (members_of(target)?, keys) else { return Ok(()) };
    match find(members, key)? {
        Some(index) if rest.is_empty() => {
            Err(Stuck::new("no such key yet", excerpt(&members[index].1)))
        }
        Some(index) => put(&mut members[index].1, rest, value),
        None => {
            let wrapped = rest.iter().rev().fold(value, |inner, key| Json::object([(*key, inner)]));
            members.push(((*key).to_owned(), wrapped));
            Ok(())
        }
    }
    .map_err(Stuck::under_key(key))
}
