//! Takes a client's edits up into the stored list.

use std::collections::BTreeMap;

use item_core::LoadError;
use item_model::{Envelope, Json, Path, Problem, ProblemKind, decode, split, within_data};

use super::edits::{Difference, Edits, Refusal, is_same};
use super::row::{Row, Sight};
use super::serve::Client;
use crate::finding::{Finding, Kind};
use crate::view::{Values, View};

/// A client's save of one item, as text or bytes.
#[derive(Clone, Copy, Debug)]
pub struct ClientSave<T> {
    /// The list that the client was sent, and has edited. For an item that it has made, `[]`.
    ///
    /// Keep it, or have the client send it back. To serve the stored list again in its place would take each change
    /// since then for an edit that undoes it.
    pub sent: T,
    /// The list that the client has saved.
    pub incoming: T,
}

/// A stored list after [`Client::merge`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Merged {
    json: String,
    is_changed: bool,
    findings: Vec<Finding>,
}

impl Merged {
    /// The list to store.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// Whether any edit was taken up. If not, [`json`](Merged::json) is the stored text.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    /// Each entry that stays as it was stored though the client has saved another. One that is not
    /// [breaking](Finding::is_breaking) was taken up, but the client will be sent other values than it saved.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

/// One of the lists of a merge is not JSON, not a list, or past a limit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// The stored list.
    #[error("the stored list: {0}")]
    Stored(LoadError),
    /// [`ClientSave::sent`].
    #[error("the list that was sent: {0}")]
    Sent(LoadError),
    /// [`ClientSave::incoming`], or the result of its edits.
    #[error("the incoming list: {0}")]
    Incoming(LoadError),
}

/// A list in the build's own terms.
#[derive(Default)]
struct Own {
    /// By the index of its view, each entry's index and its data.
    entries: BTreeMap<usize, (usize, Result<Json, Refusal>)>,
    /// The index and the name of each entry that is no module of the build.
    strangers: Vec<(usize, Option<String>)>,
}

impl Client {
    /// Takes up what the client has changed, and keeps the rest of `stored`, as `items merge` does.
    ///
    /// # Errors
    ///
    /// If a list is not JSON, not a list, or past a limit. Only `stored` may be `null`.
    pub fn merge<T: AsRef<[u8]>>(
        &self,
        stored: impl AsRef<[u8]>,
        ClientSave { sent, incoming }: ClientSave<T>,
    ) -> Result<Merged, MergeError> {
        let stored = stored.as_ref();
        let mut row = Row::read(&self.contract, stored).map_err(MergeError::Stored)?;
        let sent = self.own(sent.as_ref()).map_err(MergeError::Sent)?;
        let incoming = self.own(incoming.as_ref()).map_err(MergeError::Incoming)?;
        let stranger = || Refusal::new("unknown-module", "this build has no such module");
        let strangers = incoming.strangers.iter();
        let mut findings = Vec::from_iter(
            strangers.map(|(index, name)| finding(stranger(), Some(*index), name.clone())),
        );

        let mut is_changed = false;
        for (number, view) in self.views.iter().enumerate() {
            let (sent, came) = (sent.entries.get(&number), incoming.entries.get(&number));
            let edited = match (sent.map(|(_, data)| data), came.map(|(_, data)| data)) {
                (_, Some(Err(refusal))) => Err(refusal.clone()),
                (Some(Err(Refusal { path, message, .. })), _) => Err(Refusal {
                    path: path.clone(),
                    ..Refusal::new("sent", format!("this build was not sent that entry: {message}"))
                }),
                // The stranger may be this module, damaged.
                (Some(_), None) if !incoming.strangers.is_empty() => Err(Refusal::new(
                    "invalid",
                    "it is not removed, since the list has an entry that is no module of this build",
                )),
                (sent, came) => edit(&row, view, [sent, came].map(|data| data?.as_ref().ok())),
            };
            let (index, name) = (came.map(|(index, _)| *index), || Some(view.way.name.clone()));
            match edited {
                Ok(None) => {}
                Ok(Some(Edited { values, is_exact })) => {
                    is_changed |= values.is_some();
                    values.into_iter().for_each(|values| row.set(view, values));
                    let message = "the newest version cannot hold all of this, so the client will be sent other values";
                    let inexact = || finding(Refusal::new("inexact", message), index, name());
                    findings
                        .extend((!is_exact).then(|| Finding { is_breaking: false, ..inexact() }));
                }
                Err(refusal) => findings.push(finding(refusal, index, name())),
            }
        }
        let json = match is_changed {
            true => self.contract.migrate(row.into_text()).map_err(MergeError::Incoming)?.json,
            false => decode(stored).map_err(MergeError::Stored)?.into_owned(),
        };
        Ok(Merged { json, is_changed, findings })
    }

    fn own(&self, list: &[u8]) -> Result<Own, LoadError> {
        let (text, mut own) = (decode(list)?, Own::default());
        // A request that lacks its list must not remove every module.
        if text.trim_ascii() == "null" {
            return Err(LoadError::NULL);
        }
        for (index, raw) in split(&text)?.into_iter().enumerate() {
            let entry = Envelope::open(raw);
            let is_named = |view: &View| {
                entry.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&view.way.name))
            };
            match self.views.iter().position(is_named) {
                None => own.strangers.push((index, entry.name)),
                Some(number) => {
                    let data = match own.entries.contains_key(&number) {
                        true => Err(Refusal::new("duplicate", "an earlier entry has that name")),
                        false => data_of(&self.views[number], entry),
                    };
                    own.entries.insert(number, (index, data));
                }
            }
        }
        Ok(own)
    }
}

fn data_of(view: &View, entry: Envelope) -> Result<Json, Refusal> {
    let Envelope { version, data, problems, .. } = entry;
    let wrong = problems.iter().find(|problem| problem.kind != ProblemKind::Spelling);
    match (wrong, version.zip(data)) {
        (Some(problem), _) => Err(invalid(problem.clone())),
        (_, Some((version, data))) if version == u32::from(view.way.version) => {
            view.read(data).map_err(invalid)
        }
        _ => {
            let (claimed, known) = (version.unwrap_or_default(), view.way.version);
            let message =
                format!("it claims version {claimed}, and this build has version {known}");
            Err(Refusal::new("version", message))
        }
    }
}

struct Edited {
    /// `None` if the edits come to nothing at the newest version.
    values: Option<Values>,
    /// Whether the build is sent what it saved.
    is_exact: bool,
}

/// What becomes of the stored values. `None` if the client has changed nothing.
fn edit(
    row: &Row,
    view: &View,
    [sent, came]: [Option<&Json>; 2],
) -> Result<Option<Edited>, Refusal> {
    let layout = &*view.way.layout;
    let is_same_here = |a: Option<&Json>, b: Option<&Json>| is_same(layout, &layout.root, a, b);
    if is_same_here(sent, came) {
        return Ok(None);
    }
    let hidden = |cause: &str| {
        Refusal::new(
            "hidden",
            format!("it would overwrite an entry that this build cannot see: {cause}"),
        )
    };
    let (stored, shown) = match row.sight(view) {
        Sight::Absent => (vec![None; view.members.len()], None),
        Sight::Hidden(cause) => return Err(hidden(&cause)),
        Sight::Shown(values, data) => (values, Some(data)),
    };
    // First the edits go onto what the build would be sent now, and then from there up to the stored values.
    let edits = Edits { layout, difference: Difference::Changed };
    let wanted = edits.apply(&layout.root, [sent, came, shown.as_ref()])?;
    if is_same_here(shown.as_ref(), wanted.as_ref()) {
        return Ok(None);
    }
    let upgrade = |data: Option<Json>| match data {
        Some(data) => view.read(data).and_then(|data| view.upgrade(data)).map_err(invalid),
        None => Ok(vec![None; view.members.len()]),
    };
    let (before, after) = (upgrade(shown)?, upgrade(wanted.clone())?);
    let values = view.members.iter().enumerate().map(|(index, member)| {
        let (layout, all) =
            (member.latest().1, [&before, &after, &stored].map(|one| one[index].as_ref()));
        match (Edits { layout, difference: Difference::Hidden }).apply(&layout.root, all)? {
            None if row.withholds(&member.name) => {
                Err(hidden("a second entry would take its place"))
            }
            value => Ok(value),
        }
    });
    let values = view.complete(values.collect::<Result<_, _>>()?).map_err(invalid)?;
    let is_exact = is_same_here(view.show(&values).ok().as_ref(), wanted.as_ref());
    Ok(Some(Edited { values: (values != stored).then_some(values), is_exact }))
}

fn invalid(Problem { path, expected, found, .. }: Problem) -> Refusal {
    let path: Path = within_data(&path);
    Refusal { path, ..Refusal::new("invalid", format!("expected {expected}, found {found}")) }
}

fn finding(
    Refusal { rule, path, message }: Refusal,
    entry: Option<usize>,
    module: Option<String>,
) -> Finding {
    Finding {
        entry,
        module,
        path: path.to_string(),
        ..Finding::new(Kind::Unmigrated, rule, message)
    }
}
