//! All the checks of one folder.

use std::collections::HashMap;
use std::path::Path;

use bumpalo::Bump;
use item_core::__internal::DefinitionFiles;
use item_model::Json;

use super::folder::{Definitions, Note};
use super::show::OPAQUE;
use crate::rules::{Cause, DEFINITION, Reader, Value};
use crate::{Contract, Error, Finding};

/// What [`validate`] has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Validation {
    /// The number of definitions that are not abstract.
    pub count: usize,
    /// Errors and warnings. What would keep the game from loading the files comes first.
    pub findings: Vec<Finding>,
}

impl Validation {
    /// Whether it has nothing but warnings.
    pub fn is_valid(&self) -> bool {
        !self.findings.iter().any(Finding::is_breaking)
    }
}

/// Makes every check of `items validate --definitions`: those of the game's loader, and those of rules, tags, ids,
/// translations and the inventory's fragments.
///
/// # Errors
///
/// If `dir` is not a folder that can be read.
pub fn validate(contract: &Contract, dir: impl AsRef<Path>) -> Result<Validation, Error> {
    let dir = dir.as_ref();
    dir.metadata().map_err(Error::io(dir))?;
    let all = Definitions::new(contract, dir, DefinitionFiles::read(dir));
    Ok(Validation { count: all.concrete().count(), findings: all.validate() })
}

impl Definitions {
    /// What would keep the game from loading the files.
    pub(super) fn problems(&self) -> Vec<Finding> {
        self.resolution.error.iter().flat_map(|error| error.problems()).map(Finding::from).collect()
    }

    /// Refuses what `validate` would fail.
    #[cfg(feature = "generate")]
    pub(crate) fn verify(&self) -> Result<(), Error> {
        let errors = Vec::from_iter(
            self.validate().iter().filter(|finding| finding.is_breaking).map(ToString::to_string),
        );
        if errors.is_empty() {
            Ok(())
        } else {
            Err(Error::file(&self.dir, format!("it is not valid:\n{}", errors.join("\n"))))
        }
    }

    pub(super) fn validate(&self) -> Vec<Finding> {
        let checks = [Self::check_shipped, Self::check_tags, Self::check_rules, Self::check_ids];
        let mut notes = Vec::new();
        checks.iter().for_each(|check| check(self, &mut notes));
        // A file that was not read would make orphans of its translations.
        if self.resolution.error.is_none() {
            self.check_translations(&mut notes);
        }
        [self.problems(), self.findings(notes)].concat()
    }

    fn check_ids(&self, notes: &mut Vec<Note>) {
        let mut seen = HashMap::new();
        for (index, own) in self.all().iter().enumerate() {
            let first = *seen.entry(own.id.as_str().trim().to_lowercase()).or_insert(index);
            let cause = match &self.all()[first].id {
                other if *other != own.id => {
                    let file = self.source(first).path.display();
                    format!(
                        "this id differs from {} in {file} only in case or outer spaces",
                        Json::from(other.as_str())
                    )
                }
                id if id.as_str().trim() != id.as_str() => {
                    "this id starts or ends with a space".to_owned()
                }
                _ => continue,
            };
            notes.push(self.note("similar-id", (index, None, &[]), cause).warning());
        }
    }

    fn check_rules(&self, notes: &mut Vec<Note>) {
        let Some(rules) = self.contract.rules.of_definitions.as_deref() else { return };
        let kinds = Vec::from_iter(rules.modules.iter().map(|named| self.kind(&named.name)));
        let (context, mut arena) = (rules.occasions[0].layout(), Bump::new());
        let has_mistakes = self.resolution.error.is_some();
        for (index, own) in self.concrete() {
            arena.reset();
            let arena = &arena;
            let values = rules.modules.iter().zip(&kinds).map(|(named, kind)| {
                match self.fragment(index, (*kind)?) {
                    None => Some(Value::Null),
                    Some(data) => Reader { layout: &named.layout, arena }.module(data?),
                }
            });
            let values = Vec::from_iter(values);
            let given =
                Json::object([("id", own.id.as_str().into()), ("data", own.is_data.into())]);
            let given = Reader { layout: &context, arena }
                .module(&given)
                .map(|values| (DEFINITION, values));
            for (rule, cause) in rules.broken(&values, true, given, arena) {
                let message = match cause {
                    Cause::False => rule.message.clone(),
                    Cause::Error => format!("{} (its check ends in an error)", rule.message),
                    Cause::Unread(_) if has_mistakes => continue,
                    Cause::Unread(named) => format!("{} cannot be checked: {OPAQUE}", named.name),
                };
                let kind = rule
                    .names
                    .iter()
                    .filter_map(|named| kinds[*named])
                    .find(|kind| self.stated(index, *kind).is_some());
                let kind = kind.filter(|_| rule.module.is_some() || rule.names.len() == 1);
                notes.push(self.note(&rule.name, (index, kind, &[]), message));
            }
        }
    }
}
