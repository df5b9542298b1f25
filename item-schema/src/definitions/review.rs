//! What a change to definitions does: to their values, and to the items that players hold.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use item_core::__internal::{DefinitionFiles, Unstated};
use item_core::DefinitionId;
use item_model::{Json, Role};

use super::changes::{Change, Pair, counted};
use super::compare::compare;
use super::displacing::{ACCEPTED_FILE, Displacement};
use super::folder::Definitions;
use super::release::Release;
use super::retired;
use super::stacks::{Stacks, Touched};
use crate::contract::History;
use crate::finding::Kind;
use crate::markdown::code;
use crate::{Contract, Error, Finding, Report, files};

/// How many new definitions are named.
const NAMED: usize = 10;

/// A table of this many changes stays within the size of a comment on GitHub.
const MAX_MARKDOWN_ROWS: usize = 200;

/// The difference between definitions and a release of them. It displays its [changes](Review::changes).
#[must_use]
pub struct Review {
    old: Definitions,
    new: Definitions,
    changes: Vec<Change>,
    added: Vec<DefinitionId>,
    /// The findings but for the displacements.
    others: Report,
    /// Each with whether it is accepted, and what it touches.
    displacements: Vec<(Displacement, bool, Option<Touched>)>,
}

/// Compares definitions with a release, as `items check --definitions` does. `release` is another folder of
/// definitions, or a git revision that has `dir`. A mistake in the files of `dir` is a finding.
///
/// # Errors
///
/// If `dir` or the release cannot be read, or both are the same folder.
pub fn check(contract: &Contract, dir: impl AsRef<Path>, release: &str) -> Result<Review, Error> {
    let dir = dir.as_ref();
    files::verify_differs(dir, release.as_ref())?;
    let is_folder = Path::new(release).is_dir();
    let (new_files, accepted) = read(dir, None)?;
    let (old_files, accepted_before) =
        if is_folder { read(release.as_ref(), None)? } else { read(dir, Some(release))? };
    let released = Release::of(&old_files).map_err(|error| {
        Error::file(release.as_ref(), format_args!("its definitions cannot be read:\n{error}"))
    })?;
    let ids = Release::of(&new_files)
        .map(|current| retired::read(dir).map(|retired| compare(&released, &current, &retired)));

    // The release's files are written for the release's schemas.
    let schemas = (!is_folder).then(|| contract.read_release(release).ok()).flatten();
    let unstated = |history: &History| {
        let known = schemas
            .as_ref()
            .and_then(|schemas| history.names().find_map(|name| schemas.find(name)));
        known.map_or(Unstated::Fitting, |known| Unstated::At(known.latest().0))
    };
    let (old, new) = rayon::join(
        || Definitions::at_versions(contract, dir, old_files, unstated),
        || Definitions::new(contract, dir, new_files),
    );
    let problems = new.problems();
    if contract.live(Role::Fragment).next().is_none()
        && problems.iter().any(|problem| problem.message().contains("no such fragment"))
    {
        return Err(Error::file(
            dir,
            "these have fragments, so it takes a schema folder with those to compare them",
        ));
    }
    let (Ok(ids), true) = (ids, problems.is_empty()) else {
        let (changes, added, displacements) = Default::default();
        return Ok(Review {
            old,
            new,
            changes,
            added,
            others: Report::of(problems),
            displacements,
        });
    };
    let mut review = Review::new(old, new);
    review.others = ids?;
    review.others.changes.extend(unread(&review.old));
    for (Displacement { name, .. }, is_accepted, _) in &mut review.displacements {
        // A line that the release has was for an earlier change.
        let count = |list: &str| list.lines().filter(|line| line.trim() == name).count();
        *is_accepted = count(&accepted) > count(&accepted_before);
    }
    Ok(review)
}

/// The definition files and the accepted changes of a folder, as it is or as a git revision has it.
fn read(dir: &Path, revision: Option<&str>) -> Result<(DefinitionFiles, String), Error> {
    dir.read_dir().map_err(Error::io(dir))?;
    let list = dir.join(ACCEPTED_FILE);
    let (files, accepted) = match revision {
        None => (
            DefinitionFiles::read_if_any(dir),
            list.exists().then(|| files::read(&list)).transpose()?,
        ),
        Some(revision) => {
            let is_wanted =
                |path: &Path| DefinitionFiles::includes(path) || path == Path::new(ACCEPTED_FILE);
            let (shown, mut files) = Contract::files_in_revision(dir, revision, is_wanted)?;
            let accepted = files.remove(&PathBuf::from(ACCEPTED_FILE));
            (
                DefinitionFiles::new(
                    files.into_iter().map(|(path, bytes)| (shown.join(path), bytes)),
                ),
                accepted,
            )
        }
    };
    let accepted = accepted.unwrap_or_default();
    Ok((files, crate::files::decode(&list, &accepted)?.into_owned()))
}

/// A warning for each fragment that the release has in a form that cannot be compared.
fn unread(old: &Definitions) -> impl Iterator<Item = Finding> {
    old.kinds.iter().enumerate().filter_map(|(kind, own)| {
        let mut all = old.concrete().filter(|(index, _)| old.fragment(*index, kind) == Some(None));
        let (index, first) = all.next()?;
        let message = format!(
            "the release's {} cannot be read with these schemas, so it was not compared in {}",
            own.name,
            counted(all.count() + 1, "item")
        );
        let finding = Finding::new(
            Kind::Id { id: first.id.clone(), suggestion: None, touched: None },
            "not-compared",
            message,
        );
        Some(Finding { is_breaking: false, file: Some(old.source(index).path.clone()), ..finding })
    })
}

impl Review {
    pub(super) fn new(old: Definitions, new: Definitions) -> Review {
        let pair = Pair { old: &old, new: &new };
        let (changes, displacements) = rayon::join(|| pair.changes(), || pair.displacements());
        let (added, displacements) =
            (pair.added(), displacements.into_iter().map(|one| (one, false, None)).collect());
        Review { old, new, changes, added, others: Report::default(), displacements }
    }

    /// Adds what has become of the ids and aliases, if any is gone or means another definition.
    #[cfg(feature = "sheets")]
    pub(super) fn with_names(mut self) -> Result<Review, Error> {
        let (old, new) = (&self.old, &self.new);
        let is_same = |(was, is): (usize, Option<usize>)| {
            is.is_some_and(|is| old.all()[was].id == new.all()[is].id)
        };
        if !self.pair().names().all(is_same) {
            let (released, current) = (Release::of(&old.files)?, Release::of(&new.files)?);
            self.others = compare(&released, &current, &retired::read(&new.dir)?);
        }
        Ok(self)
    }

    fn pair(&self) -> Pair<'_> {
        Pair { old: &self.old, new: &self.new }
    }

    /// What has become of the release's ids, and what would displace stored items.
    pub fn report(&self) -> Report {
        let displacements = self
            .displacements
            .iter()
            .map(|(one, is_accepted, touched)| self.pair().finding(one, *is_accepted, *touched));
        let mut report = self.others.clone();
        report.changes.extend(displacements);
        report
    }

    /// The change in effective values. Those that reach the most definitions come first.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The new definitions that are not abstract.
    pub fn added(&self) -> &[DefinitionId] {
        &self.added
    }

    /// Counts the stacks and owners that each change and each finding would touch.
    pub fn count(&mut self, stacks: &Stacks) {
        let (mut by_definition, mut by_id) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let indexes = |name: &str| self.old.find(name).zip(self.new.find(name));
        for stack in &stacks.all {
            by_id.entry(&*stack.definition).or_default().push(stack);
            if let Some(indexes) = indexes(&stack.definition) {
                by_definition.entry(indexes).or_default().push(stack);
            }
        }
        for change in &mut self.changes {
            let all = change
                .definitions
                .iter()
                .filter_map(|id| by_definition.get(&indexes(id.as_str())?));
            change.touched = Some(Touched::of(all.flatten().copied()));
        }
        for finding in
            self.others.changes.iter_mut().filter(|finding| finding.rule != "not-compared")
        {
            if let Kind::Id { id, touched, .. } = &mut finding.kind {
                *touched = Some(Touched::of(by_id.get(id.as_str()).into_iter().flatten().copied()));
            }
        }
        let pair = Pair { old: &self.old, new: &self.new };
        for (displacement, _, touched) in &mut self.displacements {
            *touched = Some(pair.displaced(displacement, stacks, &by_definition));
        }
    }

    /// The changes as a table, for a comment on a pull request.
    pub fn to_markdown(&self) -> String {
        let (mut page, is_counted) =
            (String::new(), self.changes.iter().any(|change| change.touched.is_some()));
        if !self.changes.is_empty() {
            let [heads, rules] =
                if is_counted { [" stacks | owners |", "---|---|"] } else { ["", ""] };
            page +=
                &format!("| value | before | after | items |{heads}\n|---|---|---|---|{rules}\n");
        }
        for change in self.changes.iter().take(MAX_MARKDOWN_ROWS) {
            let [before, after] = change.words().map(|words| code(&words));
            let name = code(&format!("{}.{}", change.cause, change.path));
            let touched =
                change.touched.map(|Touched { stacks, owners }| format!(" {stacks} | {owners} |"));
            _ = writeln!(
                page,
                "| {name} | {before} | {after} | {} |{}",
                change.definitions.len(),
                touched.unwrap_or_default()
            );
        }
        if let Some(more @ 1..) = self.changes.len().checked_sub(MAX_MARKDOWN_ROWS) {
            _ = write!(page, "\nAnd {} more.\n", counted(more, "change"));
        }
        page.extend(self.added_line(code).map(|line| format!("\n{line}\n")));
        page
    }

    fn added_line(&self, quote: fn(&str) -> String) -> Option<String> {
        let named = self.added.iter().take(NAMED).map(|id| quote(id.as_str()));
        let more =
            (self.added.len() > NAMED).then(|| format!("and {} more", self.added.len() - NAMED));
        let line = format!(
            "{}: {}",
            counted(self.added.len(), "new definition"),
            Vec::from_iter(named.chain(more)).join(", ")
        );
        (!self.added.is_empty()).then_some(line)
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))?;
        let quote = |id: &str| {
            if id.contains([',', ' ']) { Json::from(id).to_string() } else { id.to_owned() }
        };
        self.added_line(quote).iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
