//! Interprets an operation.

use super::{Operation, PatternSegment};
use crate::json::{Json, Members, Segment, excerpt};
use crate::problem::Problem;

impl Operation {
    /// Runs the operation on an entry's data. After an error, `data` may be partly changed.
    pub fn apply(&self, data: &mut Json) -> Result<(), Problem> {
        match self {
            Operation::Move { from, to } => {
                let (scope, from) = from.split_at_element();
                visit(data, scope, &mut |element| match (take(element, from)?, to) {
                    (Some(value), Some(to)) => put(element, to.split_at_element().1, value),
                    _ => Ok(()),
                })
            }
            Operation::Fill { path, value } => {
                let Some((last, parent)) = path.0.split_last() else { return Ok(()) };
                visit(data, parent, &mut |object| {
                    if let Some(members) = members_for(object, last)?
                        && find(members, last)?.is_none()
                    {
                        members.push((name(last).to_owned(), value.clone()));
                    }
                    Ok(())
                })
            }
            Operation::Replace { path, old, matching, new } => visit(data, &path.0, &mut |value| {
                if matching.matches(value, old) {
                    value.clone_from(new);
                }
                Ok(())
            }),
            Operation::Compute { path, function } => visit(data, &path.0, &mut |value| {
                *value = function
                    .apply(value)
                    .ok_or_else(|| Problem::new(function.expected(), excerpt(value)))?;
                Ok(())
            }),
            Operation::Call { at, function, .. } => visit(data, at, &mut |data| match function {
                _ if data.is_null() => Ok(()),
                Some(function) => function.0(data),
                None => Err(Problem::new("the game, which alone has this function", "a tool")),
            }),
        }
    }
}

type Visitor<'a> = dyn FnMut(&mut Json) -> Result<(), Problem> + 'a;

/// Calls `work` on each value at the end of the path. A null or missing value on the path is skipped.
fn visit(value: &mut Json, path: &[PatternSegment], work: &mut Visitor<'_>) -> Result<(), Problem> {
    match (path.split_first(), value) {
        (None, value) => work(value),
        (Some(_), Json::Null) => Ok(()),
        (Some((PatternSegment::Each, rest)), Json::Array(elements)) => {
            elements.iter_mut().enumerate().try_for_each(|(index, element)| {
                visit(element, rest, work).map_err(|problem| problem.under(Segment::Index(index)))
            })
        }
        (Some((PatternSegment::Each, _)), other) => Err(Problem::new("a list", excerpt(other))),
        (Some((PatternSegment::Values, rest)), value) => {
            members_of(value)?.into_iter().flatten().try_for_each(|(key, member)| {
                visit(member, rest, work)
                    .map_err(|problem| problem.under(Segment::Key(key.clone())))
            })
        }
        (Some((key, rest)), value) => {
            let Some(members) = members_for(value, key)? else { return Ok(()) };
            let Some(index) = find(members, key)? else { return Ok(()) };
            visit(&mut members[index].1, rest, work).map_err(under(key))
        }
    }
}

fn name(key: &PatternSegment) -> &str {
    key.key().unwrap_or_default()
}

fn under(key: &PatternSegment) -> impl FnOnce(Problem) -> Problem {
    move |problem| problem.under(Segment::Key(name(key).to_owned()))
}

fn members_of(value: &mut Json) -> Result<Option<&mut Members>, Problem> {
    match value {
        Json::Null => Ok(None),
        Json::Object(members) => Ok(Some(members)),
        other => Err(Problem::new("an object", excerpt(other))),
    }
}

/// The members in which to look for `key`. A variant without data is a string, and has none.
fn members_for<'a>(
    value: &'a mut Json,
    key: &PatternSegment,
) -> Result<Option<&'a mut Members>, Problem> {
    match (key, value) {
        (PatternSegment::Variant(_), Json::String(_)) => Ok(None),
        (_, value) => members_of(value),
    }
}

fn find(members: &Members, key: &PatternSegment) -> Result<Option<usize>, Problem> {
    let mut found = members.iter().enumerate().filter(|(_, (spelled, _))| key.matches(spelled));
    match (found.next(), found.next()) {
        (Some((_, (first, _))), Some((_, (second, _)))) => {
            let found = format!("both {first:?} and {second:?}");
            Err(under(key)(Problem::new("one spelling of the key", found)))
        }
        (first, _) => Ok(first.map(|(index, _)| index)),
    }
}

fn take(value: &mut Json, keys: &[PatternSegment]) -> Result<Option<Json>, Problem> {
    let [key, rest @ ..] = keys else { return Ok(None) };
    let Some(members) = members_for(value, key)? else { return Ok(None) };
    match find(members, key)? {
        None => Ok(None),
        Some(index) if rest.is_empty() => Ok(Some(members.remove(index).1)),
        Some(index) => take(&mut members[index].1, rest).map_err(under(key)),
    }
}

/// Stores `value` at `keys`, and makes an object wherever the path is missing or `null`.
fn put(target: &mut Json, keys: &[PatternSegment], value: Json) -> Result<(), Problem> {
    if target.is_null() {
        *target = Json::object([]);
    }
    let (Some(members), [key, rest @ ..]) = (members_of(target)?, keys) else { return Ok(()) };
    match find(members, key)? {
        Some(index) if rest.is_empty() => {
            Err(Problem::new("no such key yet", excerpt(&members[index].1)))
        }
        Some(index) => put(&mut members[index].1, rest, value),
        None => {
            let wrapped =
                rest.iter().rev().fold(value, |inner, key| Json::object([(name(key), inner)]));
            members.push((name(key).to_owned(), wrapped));
            Ok(())
        }
    }
    .map_err(under(key))
}
