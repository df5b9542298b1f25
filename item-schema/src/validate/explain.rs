//! Explains a list that failed the quick validation, with one finding for each mistake.

use std::collections::{HashMap, HashSet};

use item_model::{
    DATA_KEY, Envelope, FOREIGN_PREFIX, Json, Locator, NAME_KEY, Path, Problem, ProblemKind,
    Problems, Segment, Unread, VERSION_KEY, excerpt, nearest, split, upgrade_list,
};
use jsonschema::json::JsonText;
use serde_json::value::RawValue;

use super::{EntryVerdict, Validator, Verdict, Version};
use crate::contract::History;
use crate::finding::Finding;
use crate::migrate::Rewriter;

const SPELLING_ADVICE: &str =
    "`--lenient` accepts this spelling, and `items migrate` normalizes it";

impl Validator {
    /// Each finding has its span in `text`, and no line yet.
    pub(crate) fn explain(&self, text: &str) -> Verdict {
        let entries = match split(text) {
            Ok(entries) => entries,
            Err(error) => return Verdict::of_list(Finding::unreadable(&error, text)),
        };
        if text.trim_ascii() == "null" && !self.lenient {
            let mut finding = Finding::mistake("spelling", Path::default(), "[]", "null")
                .with_advice(SPELLING_ADVICE);
            finding.mark(text, text.trim_ascii());
            return Verdict::of_list(finding);
        }
        let (mut names, clashes) = (HashSet::new(), self.clashes(text));
        let verdicts = entries.into_iter().enumerate().map(|(index, raw)| {
            let (name, version, mut findings) = self.explain_entry(raw);
            if let Some(name) =
                name.as_ref().filter(|name| !names.insert(name.to_ascii_lowercase()))
            {
                let found = format!("{} again", excerpt(&name.as_str().into()));
                findings = vec![Finding::mistake(
                    "duplicate",
                    Path::key(NAME_KEY),
                    "one entry of each name",
                    &found,
                )];
            } else if let Some(module) = clashes.get(&index).filter(|_| findings.is_empty()) {
                let (expected, found) =
                    (format!("one value of {module}"), "another in a newer entry");
                findings.push(Finding::mistake("duplicate", Path::key(NAME_KEY), &expected, found));
            }
            let mut locator = Locator::new(raw.get());
            for finding in &mut findings {
                finding.locate(text, &mut locator);
                (finding.entry, finding.version) = (Some(index), version);
                finding.module = name.as_ref().map(|name| name.chars().take(200).collect());
            }
            findings.sort_by_key(|finding| finding.span().map(|span| span.start));
            EntryVerdict::new(name, findings)
        });
        Verdict::of_entries(verdicts.collect())
    }

    /// The entries that the game would hold beside a newer one, each with the module that both have.
    /// An older build can save such a list, so open mode lets it pass.
    fn clashes(&self, text: &str) -> HashMap<usize, String> {
        let reader = Rewriter { contract: &self.contract, rollback: None };
        let outcomes =
            (self.has_lineages && !self.open).then(|| upgrade_list(text, &reader).ok()).flatten();
        let clashes = outcomes.into_iter().flatten().filter_map(|outcome| match outcome.value {
            Err(Unread::Clash(module)) => Some((outcome.index, module)),
            _ => None,
        });
        clashes.collect()
    }

    /// The entry's name and version, as far as it has them, and what is wrong with it.
    fn explain_entry(&self, raw: &RawValue) -> (Option<String>, Option<u32>, Vec<Finding>) {
        if let Ok(document) = JsonText::parse(raw.get().as_bytes())
            && let Some(entry) = self.passing_entry(&document.root())
        {
            return (Some(entry.name.to_owned()), Some(entry.version.into()), Vec::new());
        }
        let mut entry = Envelope::open(raw);
        let mut findings = Vec::new();
        let module = entry.name.as_deref().and_then(|name| self.module(name, &mut findings));
        let version = module
            .zip(entry.version)
            .and_then(|(m, number)| self.version(m, number, &mut findings));

        if let (Some((number, version)), Some(data)) = (version, &mut entry.data) {
            let as_it_came = data.clone();
            let layout = &version.layout;
            entry
                .problems
                .under(DATA_KEY, |problems| layout.normalize(&layout.root, data, problems));
            if let Some(stray) = version.stray_keys.find(&as_it_came).filter(|_| self.open) {
                let Problem { path, expected, found, .. } =
                    stray.under(Segment::Key(DATA_KEY.into()));
                findings.push(
                    Finding::mistake("mixed-versions", path, &expected, &found).about_key(true),
                );
            }
            // In open mode, the schema takes a key in another case for an unknown one, and lets it pass.
            if self.open
                && !self.lenient
                && self.only_respelled_keys_count(&entry.problems)
                && self.schema_findings(version, number, as_it_came.clone(), false).is_empty()
            {
                return (entry.name, entry.version, findings);
            }
            // If normalizing found no problem, the schema must see the data exactly as it came.
            let is_explained = entry.problems.iter().any(|problem| self.counts(problem));
            let data = if self.lenient || is_explained { data.clone() } else { as_it_came };
            findings.extend(self.schema_findings(version, number, data, is_explained));
        }

        let version_is_settled = module.is_none() || findings.iter().any(|f| f.rule() == "version");
        let problems = entry.problems.iter().filter(|problem| self.counts(problem));
        let problems =
            problems.filter(|problem| !(version_is_settled && problem.path == version_path()));
        findings.extend(from_problems(problems.collect()));
        (entry.name, entry.version, findings)
    }

    fn counts(&self, problem: &Problem) -> bool {
        match problem.kind {
            ProblemKind::UnknownKey => !self.open,
            ProblemKind::Spelling => !self.lenient,
            kind => kind.is_fatal(),
        }
    }

    /// Whether there are problems, and all of them lie under keys that are not in canonical spelling.
    fn only_respelled_keys_count(&self, problems: &Problems) -> bool {
        let is_respelled = |key: &&Problem| {
            let is_in_data = key.path.0.len() > 1 && key.path != version_path();
            key.kind == ProblemKind::Spelling && key.is_about_key && is_in_data
        };
        let is_under_one = |problem: &Problem| {
            problems.iter().filter(is_respelled).any(|key| problem.path.0.starts_with(&key.path.0))
        };
        let mut counting = problems.iter().filter(|problem| self.counts(problem)).peekable();
        counting.peek().is_some() && counting.all(is_under_one)
    }

    /// The name as the contract spells it, and its module.
    fn module(&self, name: &str, findings: &mut Vec<Finding>) -> Option<(&str, &History)> {
        let finding = |rule, expected: &str| {
            Finding::mistake(rule, Path::key(NAME_KEY), expected, &excerpt(&name.into()))
        };
        let found = self
            .contract
            .module(name)
            .map(|module| (module.spelling_of(name).unwrap_or_default(), module));
        match found {
            Ok(module) if module.0 == name || self.lenient => return Some(module),
            _ if self.open => {}
            Ok(module) => {
                findings.push(
                    finding("spelling", &format!("{:?}", module.0)).with_advice(SPELLING_ADVICE),
                );
                return Some(module);
            }
            Err(cause) => {
                findings.push(finding("unknown-module", "the name of a module").with_advice(&cause))
            }
        }
        None
    }

    fn version(
        &self,
        (name, module): (&str, &History),
        number: u32,
        findings: &mut Vec<Finding>,
    ) -> Option<(u8, &Version)> {
        let (latest, _) = module.latest();
        let known =
            u8::try_from(number).ok().and_then(|n| Some((n, self.modules.get(name)?.get(&n)?)));
        let finding = |expected: &str| {
            Finding::mistake("version", version_path(), expected, &number.to_string())
        };
        let written = module
            .write
            .map(|write| format!(", or the one that is written, {write}"))
            .unwrap_or_default();
        if self.latest && number < latest.into() && known.is_none_or(|(_, own)| !own.is_current) {
            findings.push(
                finding(&format!("the newest version, {latest}{written}"))
                    .with_advice("`items migrate` brings it there"),
            );
        } else if known.is_none() && (!self.open || number < module.first().into()) {
            let all: Vec<String> =
                module.versions_named(name).map(|(own, _)| own.to_string()).collect();
            findings.push(match all.is_empty() {
                true => finding(&format!(
                    "a version of {}, since none of this name has a schema",
                    module.name
                )),
                false => finding(&format!("version {}", all.join(" or "))),
            });
        }
        known
    }

    /// The findings of the JSON Schema validator. If normalizing has explained the data, only those in foreign
    /// types.
    fn schema_findings(
        &self,
        version: &Version,
        number: u8,
        data: Json,
        is_explained: bool,
    ) -> Vec<Finding> {
        if is_explained && !version.layout.has_foreign() {
            return Vec::new();
        }
        let data = Envelope::stamp(data, number);
        let text = data.to_value().to_string();
        let document = match JsonText::parse(text.as_bytes()) {
            Ok(document) => document,
            Err(error) => {
                return vec![Finding::mistake(
                    "value",
                    Path::key(DATA_KEY),
                    "JSON",
                    &error.to_string(),
                )];
            }
        };
        let errors = version.compiled(number, self.open).iter_errors(document.root());
        let errors = errors
            .filter(|error| !is_explained || error.schema_path().as_str().contains(FOREIGN_PREFIX));
        let findings = errors.take(100).filter_map(|error| {
            let (path, value) = follow(&data, error.instance_path().as_str());
            let expected =
                format!("a value that its schema allows ({})", error.masked_with("this"));
            // The schema saw a rounded double where normalizing has seen the exact integer.
            let is_rounded =
                value.as_integer().is_some_and(|whole| (1 << 53..1 << 64).contains(&whole.abs()))
                    && !error.schema_path().as_str().contains(FOREIGN_PREFIX);
            (!is_rounded).then(|| Finding::mistake("value", path, &expected, &excerpt(value)))
        });
        let mut findings: Vec<Finding> = findings.collect();
        findings.dedup_by(|a, b| a.path() == b.path());
        findings
    }
}

fn version_path() -> Path {
    Path::key(DATA_KEY).join(Segment::Key(VERSION_KEY.into()))
}

/// A JSON Pointer as a path from the entry, and the value there.
fn follow<'a>(mut value: &'a Json, pointer: &str) -> (Path, &'a Json) {
    let mut path = Path::key(DATA_KEY);
    for token in pointer.split('/').skip(1) {
        let key = token.replace("~1", "/").replace("~0", "~");
        let element =
            key.parse().ok().and_then(|index: usize| Some((index, value.elements().get(index)?)));
        let (segment, child) = match (element, value.get(&key)) {
            (Some((index, child)), _) => (Segment::Index(index), child),
            (None, Some(child)) => (Segment::Key(key), child),
            (None, None) => break,
        };
        path.0.push(segment);
        value = child;
    }
    (path, value)
}

/// Turns problems into findings. A mistyped key is both missing and unknown, and gives one finding.
fn from_problems(problems: Vec<&Problem>) -> Vec<Finding> {
    fn key_of(problem: &Problem) -> Option<(&[Segment], &str)> {
        match problem.path.0.split_last()? {
            (Segment::Key(key), parent) => Some((parent, key)),
            _ => None,
        }
    }
    let (mut missing, others): (Vec<&Problem>, Vec<&Problem>) =
        problems.into_iter().partition(|problem| problem.kind == ProblemKind::MissingKey);
    let plain = |rule, problem: &Problem| {
        Finding::mistake(rule, problem.path.clone(), &problem.expected, &problem.found)
            .about_key(problem.is_about_key)
    };

    let mut findings = Vec::new();
    for problem in others {
        findings.push(match (problem.kind, key_of(problem)) {
            (ProblemKind::UnknownKey, Some((parent, key))) => {
                let siblings = missing
                    .iter()
                    .filter_map(|problem| key_of(problem))
                    .filter(|(other, _)| *other == parent);
                match nearest(key, siblings.map(|(_, key)| key)).map(str::to_owned) {
                    Some(meant) => {
                        missing.retain(|problem| key_of(problem) != Some((parent, &meant)));
                        Finding::mistake(
                            "unknown-key",
                            problem.path.clone(),
                            &format!("the key {meant:?}"),
                            &problem.found,
                        )
                    }
                    None => plain("unknown-key", problem),
                }
            }
            (ProblemKind::Spelling, _) => plain("spelling", problem).with_advice(SPELLING_ADVICE),
            _ => plain("value", problem),
        });
    }
    findings.extend(missing.into_iter().map(|problem| plain("missing-key", problem)));
    findings
}
