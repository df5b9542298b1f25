//! Gives the rules the modules of a list, as the game would read them.

use std::borrow::Cow;
use std::iter::from_fn;
use std::sync::Arc;

use bumpalo::Bump;
use item_model::{Envelope, Json, Outcome, Upgraded, decode, upgrade_list};
use jsonschema::json::{Array, JsonTextNode, Node, Object};

use super::exact::text_of;
use super::{Occasion, Passing, Validator, Verdict};
use crate::Error;
use crate::contract::History;
use crate::finding::{Finding, Kind};
use crate::migrate::Rewriter;
use crate::rules::{Cause, Named, Reader, Source, Value};

/// Enough for the modules of most items.
const ARENA_BYTES: usize = 3000;

/// What the caller has said of the item as it was stored.
#[derive(Clone, Copy)]
pub(super) enum Past<'a> {
    /// The caller has said nothing, so a rule that needs the old item fails.
    Unknown,
    New,
    Was(&'a [u8]),
}

/// The modules of a list at their newest versions.
#[derive(Default)]
struct Loaded<'a> {
    read: Vec<(&'a str, Json)>,
    /// The modules that an unread entry may hold. `None` stands for all modules.
    withheld: Option<Vec<&'a str>>,
}

impl<'a> Loaded<'a> {
    fn value(
        &'a self,
        Named { name, layout, .. }: &'a Named,
        arena: &'a Bump,
    ) -> Option<Value<'a>> {
        match self.read.iter().find(|(own, _)| own == name) {
            Some((_, data)) => Reader { layout, arena }.module(data),
            None => (!self.withheld.as_ref()?.contains(&name.as_str())).then_some(Value::Null),
        }
    }
}

impl Validator {
    /// A validator that also runs the rules that are `on` this occasion. It shares all that this one has compiled, so
    /// make one for each request.
    ///
    /// # Errors
    ///
    /// If `rules.toml` has no such occasion, or a value is missing, unknown or not valid for its type.
    pub fn on(&self, occasion: &Occasion) -> Result<Validator, Error> {
        let occasion = Some(Arc::new(occasion.checked(&self.contract.rules)?));
        Ok(Validator { occasion, ..self.share() })
    }

    /// The names of its rules that compare an item with what it was.
    pub fn rules_on_change(&self) -> impl Iterator<Item = &str> {
        let occasion = self.occasion.as_ref().map(|given| given.name.as_str());
        let rules = self.contract.rules.rules.iter();
        rules
            .filter(move |rule| rule.is_about_change && rule.is_for(occasion))
            .map(|rule| rule.name.as_str())
    }

    /// The same validator, on no occasion.
    fn share(&self) -> Validator {
        let (contract, modules) = (self.contract.clone(), self.modules.clone());
        Validator { contract, modules, occasion: None, ..*self }
    }

    /// The violations of a valid list, from its text alone. `None` if an entry has to be upgraded first.
    pub(super) fn violations_from_text(
        &self,
        entries: &[Passing<'_>],
        past: Past<'_>,
    ) -> Option<Vec<Finding>> {
        let rules = &self.contract.rules;
        if rules.rules.is_empty() {
            return Some(Vec::new());
        }
        let matters = |entry: &Passing<'_>| {
            self.has_lineages || rules.modules.iter().any(|named| named.name == entry.name)
        };
        if entries.iter().any(|entry| !entry.is_plain && matters(entry)) {
            return None;
        }
        let arena = &Bump::with_capacity(ARENA_BYTES);
        let modules = arena.alloc_slice_fill_copy(rules.modules.len(), Some(Value::Null));
        for (value, Named { name, is_old, layout }) in modules.iter_mut().zip(&rules.modules) {
            if *is_old {
                *value = None;
            } else if let Some(entry) = entries.iter().find(|entry| entry.name == name) {
                *value = Some(Reader { layout, arena }.module(entry.data)?);
            }
        }
        Some(self.broken(modules, past, arena))
    }

    /// The violations of any list. The old list is always read in open and lenient mode, as the game reads it.
    pub(super) fn violations(&self, text: &str, verdict: &Verdict, past: Past<'_>) -> Vec<Finding> {
        if self.contract.rules.rules.is_empty() || !verdict.is_of_a_list() {
            return Vec::new();
        }
        let new = self.load(text, verdict);
        let before = if let Past::Was(before) = past { decode(before).ok() } else { None };
        let old = before.map_or_else(Loaded::default, |text| {
            let game = self.share().open(true).lenient(true).latest(false);
            self.load(&text, &game.explain(&text))
        });
        let arena = &Bump::with_capacity(ARENA_BYTES);
        let modules = self.contract.rules.modules.iter();
        let modules =
            modules.map(|named| if named.is_old { &old } else { &new }.value(named, arena));
        self.broken(&Vec::from_iter(modules), past, arena)
    }

    fn load<'a>(&'a self, text: &str, verdict: &Verdict) -> Loaded<'a> {
        let reader = Rewriter { contract: &self.contract, rollback: None };
        let Ok(mut outcomes) = upgrade_list(text, &reader) else { return Loaded::default() };
        let (mut read, mut withheld) = (Vec::new(), Vec::new());
        // An entry is read with all the modules that are split off it, or not at all.
        for given in outcomes.chunk_by_mut(|a, b| a.index == b.index) {
            let stops = |outcome: &Outcome<'_, (&History, Upgraded)>| match &outcome.value {
                Ok((history, entry)) => entry.to < history.latest().0,
                Err(_) => !outcome.stands_for.is_empty(),
            };
            if verdict.entries()[given[0].index].is_valid() && !given.iter().any(stops) {
                let values = given.iter_mut().filter_map(|outcome| outcome.value.as_mut().ok());
                read.extend(values.map(|(history, entry)| {
                    let history: &'a History = history;
                    (history.name.as_str(), std::mem::take(&mut entry.data))
                }));
            } else {
                withheld.extend(self.could_give(&given[0].raw));
            }
        }
        Loaded { read, withheld: Some(withheld) }
    }

    /// The newest names of an entry's module, and of those that can be split off it.
    pub(crate) fn could_give(&self, raw: &str) -> Vec<&str> {
        let find = |name: &str| self.contract.lineage(name);
        let found = serde_json::from_str(raw).ok().map(Envelope::open).and_then(|entry| {
            Some((find(&entry.name?)?, entry.version.unwrap_or(1).try_into().unwrap_or(u8::MAX)))
        });
        let Some((own, version)) = found else { return Vec::new() };
        [vec![own.name], own.parts_after(version, &find)].concat()
    }

    fn broken(&self, modules: &[Option<Value<'_>>], past: Past<'_>, arena: &Bump) -> Vec<Finding> {
        let occasion = self.occasion.as_deref().map(|given| {
            let values = Reader { layout: &given.layout, arena }.module(&given.values);
            (given.name.as_str(), values.expect("the values were checked when they were given"))
        });
        let broken =
            self.contract.rules.broken(modules, matches!(past, Past::New), occasion, arena);
        let violations = broken.map(|(rule, cause)| {
            let cause = match cause {
                Cause::False => None,
                Cause::Error => Some("its check ends in an error".to_owned()),
                Cause::Unread(Named { is_old: true, .. }) if matches!(past, Past::Unknown) => Some(
                    "it needs the old item: call `validate_change`, or `validate_new` if there is none"
                        .to_owned(),
                ),
                Cause::Unread(Named { name, is_old, .. }) => {
                    Some(format!("the {}{name} was not read", if *is_old { "old " } else { "" }))
                }
            };
            let finding = Finding::new(Kind::Violation { cause }, rule.name.clone(), &rule.message);
            Finding { module: rule.module.clone(), ..finding }
        });
        violations.collect()
    }
}

impl<'a> Source<'a> for JsonTextNode<'a> {
    fn is_null(self) -> bool {
        Node::is_null(&self)
    }

    fn boolean(self) -> Option<bool> {
        self.as_boolean()
    }

    fn number(self) -> Option<&'a str> {
        text_of(&self)
    }

    fn string(self) -> Option<Cow<'a, str>> {
        self.as_string()
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        let mut elements = self.as_array().map(|list| list.elements());
        from_fn(move || elements.as_mut()?.next())
    }

    fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let mut members = self.as_object().map(|object| object.members());
        from_fn(move || members.as_mut()?.next())
    }

    fn identity(self) -> Option<String> {
        Some(Json::parse(text_of(&self)?).ok()?.identity())
    }
}
