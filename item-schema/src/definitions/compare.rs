//! What has become of the ids that a released game may have saved.

use item_core::DefinitionId;
use item_model::Json;

use super::release::{Release, Written};
use super::retired::{self, Retired};
use crate::finding::{Finding, Kind, Report};

/// A suggestion looks at every new definition, so only this many findings get one.
const MAX_SUGGESTIONS: usize = 100;

/// The share of their letter pairs that two ids must have in common to be alike.
const MIN_LIKENESS: f64 = 0.4;

/// `at` is where the id is, or was if it is gone.
fn warning(rule: &'static str, id: &DefinitionId, at: &Written, message: String) -> Finding {
    let finding =
        Finding::new(Kind::Id { id: id.clone(), suggestion: None, touched: None }, rule, message);
    Finding { is_breaking: false, file: Some(at.file.clone()), ..finding }
}

pub(super) fn compare(released: &Release, current: &Release, retired: &Retired) -> Report {
    let (added, mut suggestions) = (Added::since(released, current), 0..MAX_SUGGESTIONS);
    let mut findings = Vec::new();
    for (name, before) in released.names() {
        findings.extend(match current.get(name) {
            Some(now) => kept(name, before, now, released, current),
            None if retired.ids.contains(name) => {
                let message = "it is retired, so saved items with this id go to recovery lists";
                Some(warning("id-retired", name, before, message.to_owned()))
            }
            None => {
                let successor = current
                    .get(&before.id)
                    .or_else(|| suggestions.next().and_then(|_| added.most_like(before)));
                Some(removed(name, before, successor, retired))
            }
        });
    }
    for (id, now) in retired.ids.iter().filter_map(|id| Some((id, current.get(id)?))) {
        let message = format!("it is retired, yet saved items with this id load as {}", now.id);
        findings.push(Finding {
            advice: Some(format!("if that is meant, take it out of {}", retired.file.display())),
            ..warning("retired-id-used", id, now, message)
        });
    }
    Report { changes: findings, is_release_empty: released.names().next().is_none() }
}

/// The warning, if any, for an id or alias that both releases have.
fn kept(
    name: &DefinitionId,
    before: &Written,
    now: &Written,
    released: &Release,
    current: &Release,
) -> Option<Finding> {
    if current.get(&before.id).is_some_and(|successor| successor.id != now.id) {
        let message = format!("it meant {}, and now means {}", before.id, now.id);
        return Some(warning("alias-moved", name, now, message));
    }
    (*name == before.id && released.get(&now.id).is_none()).then(|| {
        let message =
            format!("its items are now saved as {}, which a rollback would not know", now.id);
        Finding {
            advice: Some(format!(
                "to be able to roll back, first release {} as an alias of {name}",
                now.id
            )),
            ..warning("id-renamed", name, now, message)
        }
    })
}

fn removed(
    name: &DefinitionId,
    before: &Written,
    successor: Option<&Written>,
    retired: &Retired,
) -> Finding {
    let (rule, what) = match *name == before.id {
        true => ("id-removed", "this id".to_owned()),
        false => ("alias-removed", format!("this alias of {}", before.id)),
    };
    let message = format!("{what} is gone, so saved items that have it would go to recovery lists");
    let heir = successor.map_or("the definition that replaces it".to_owned(), |successor| {
        format!("{} in {}", successor.id, successor.file.display())
    });
    let fix = format!(
        "add {} to the `aliases` of {heir}, or the line `{}` to {}",
        Json::from(name.as_str()),
        retired::line(name),
        retired.file.display()
    );
    Finding {
        is_breaking: true,
        kind: Kind::Id {
            id: name.clone(),
            suggestion: successor.map(|new| new.id.clone()),
            touched: None,
        },
        advice: Some(fix),
        ..warning(rule, name, before, message)
    }
}

/// The definitions whose ids are new, each with its content.
struct Added<'a>(Vec<(&'a Written, Option<Json>)>);

impl<'a> Added<'a> {
    fn since(released: &Release, current: &'a Release) -> Added<'a> {
        let added =
            current.names().filter(|(name, now)| **name == now.id && released.get(name).is_none());
        Added(added.map(|(_, now)| (now, now.content())).collect())
    }

    /// The only new definition with the same content as `gone`, or else the one with the most similar id.
    fn most_like(&self, gone: &Written) -> Option<&'a Written> {
        let content = gone.content();
        let twins = self.0.iter().filter(|(_, own)| own.is_some() && *own == content);
        let twins: Vec<&Written> = twins.map(|(twin, _)| *twin).collect();
        match twins[..] {
            [only] => Some(only),
            _ => nearest(gone, twins).or_else(|| nearest(gone, self.0.iter().map(|(new, _)| *new))),
        }
    }
}

/// A rename mostly adds or changes a word, at either end, so this counts shared pairs of letters
/// where a search for a typo would count edits.
fn nearest<'a>(
    gone: &Written,
    among: impl IntoIterator<Item = &'a Written>,
) -> Option<&'a Written> {
    let id = gone.id.as_str().to_lowercase();
    let likeness = |new: &Written| strsim::sorensen_dice(&id, &new.id.as_str().to_lowercase());
    let scored = among.into_iter().map(|new| (likeness(new), new));
    let alike = scored.filter(|(score, _)| *score >= MIN_LIKENESS);
    alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, new)| new)
}
